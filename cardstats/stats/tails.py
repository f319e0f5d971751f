"""Tail areas as natural logarithms, so that none underflows, and the intervals that invert them."""

from collections.abc import Callable
from functools import cache, partial
from math import log, sqrt
from typing import Any

import numpy as np
from scipy import special, stats
from scipy.optimize import brentq

LOG_2 = log(2)
NEAR_UNDERFLOW = 1e-290


@cache
def _chi_square() -> Any:
    return stats.make_distribution(stats.chi2)


def log_chi_square(statistic: float, df: int) -> float:
    """Return the log of the chi-square distribution's upper tail."""
    if df == 0:
        return 0.0
    tail = stats.chi2.sf(statistic, df)
    if tail > NEAR_UNDERFLOW:
        return log(tail)
    return float(_chi_square()(df=df).logccdf(statistic, method="quadrature"))


def log_at_least(count: float, trials: float, chance: float) -> float:
    """Return the log of the binomial chance of `count` or more. Counts may be fractional."""
    if count <= 0 or chance >= 1:
        return 0.0
    if chance <= 0:
        return -np.inf
    tail = special.betainc(count, trials - count + 1, chance)
    if tail > NEAR_UNDERFLOW:
        return log(tail)
    # This far out, the terms fall so nearly geometrically that the sum is right to 1 part in 1,000.
    first = count * log(chance) + special.xlog1py(trials - count, -chance)
    first -= special.betaln(count + 1, trials - count + 1) + log(trials + 1)
    ratio = (trials - count) * chance / ((count + 1) * (1 - chance))
    return float(first - np.log1p(-ratio))


def log_two_sided(count: float, trials: float, chance: float) -> float:
    """Return the log p-value of the exact binomial test: twice the smaller tail."""
    tails = log_at_least(count, trials, chance), log_at_least(trials - count, trials, 1 - chance)
    return min(0.0, LOG_2 + min(tails))


def clopper_pearson(count: float, trials: float, alpha: float) -> tuple[float, float]:
    """Return the chances that `log_two_sided` does not reject at `alpha`.

    The tails are inverted here because scipy's beta quantile, which statsmodels calls, goes wrong
    at this package's sizes: for 1,000 in 10**9 it puts the lower limit above the upper.
    """
    rest, estimate = trials - count, count / trials

    # Hoeffding's inequality puts both limits within this of the estimate.
    reach = sqrt(log(2 / alpha) / trials)
    lowest, highest = max(0.0, estimate - reach), min(1.0, estimate + reach)

    def limit(tail: Callable[[float], float]) -> float:
        return brentq(
            lambda p: tail(p) - alpha / 2, lowest, highest, xtol=1e-300, rtol=1e-13, maxiter=2000
        )

    low = limit(partial(special.betainc, count, rest + 1)) if count > 0 else 0.0
    high = limit(partial(special.betaincc, count + 1, rest)) if rest > 0 else 1.0
    return low, high
