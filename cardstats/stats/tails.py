"""Tail areas as natural logarithms, so that none underflows, and the intervals that invert them."""

from collections.abc import Callable
from functools import lru_cache, partial
from math import copysign, factorial, lgamma, log, log1p, sqrt

import numpy as np
from scipy import special
from scipy.optimize import brentq

LOG_2 = log(2)
NEAR_UNDERFLOW = 1e-290
# With this many of each outcome a binomial is normal to five digits. Far beyond it, scipy's
# incomplete beta function returns NaN near the mean.
NEARLY_NORMAL = 10**10
MOST_FOR_FISHER = 10**5  # scipy's hypergeometric tail takes time in proportion to the trials.


def log_chi_square(statistic: float, df: float) -> float:
    """Return the log of the chi-square distribution's upper tail."""
    if df == 0 or statistic <= 0:
        return 0.0
    tail = special.chdtrc(df, statistic)
    if tail > NEAR_UNDERFLOW:
        return log(tail)
    # The tail is x**a * exp(-x) * U(1, 1 + a, x) / gamma(a), where U is Tricomi's function.
    a, x = df / 2, statistic / 2
    return a * log(x) - x + log(special.hyperu(1, 1 + a, x)) - lgamma(a) if x < np.inf else -np.inf


def normal_quantile(alpha: float) -> float:
    """Return the number of standard errors that is passed, either way, with chance `alpha`."""
    return float(-special.ndtri(alpha / 2))


def log_at_least(count: float, trials: float, chance: float) -> float:
    """Return the log of the binomial chance of `count` or more. Counts may be fractional."""
    if count <= 0 or chance >= 1:
        return 0.0
    if chance <= 0:
        return -np.inf
    if min(count, trials - count) > NEARLY_NORMAL:
        return float(special.log_ndtr(-_signed_root_deviance(count, trials, chance)))
    tail = special.betainc(count, trials - count + 1, chance)
    if tail > NEAR_UNDERFLOW:
        return log(tail)
    # This far out, the terms fall so nearly geometrically that the sum is right to 1 part in 1,000.
    first = count * log(chance) + special.xlog1py(trials - count, -chance)
    first -= special.betaln(count + 1, trials - count + 1) + log(trials + 1)
    ratio = (trials - count) * chance / ((count + 1) * (1 - chance))
    return float(first - np.log1p(-ratio))


def _signed_root_deviance(count: float, trials: float, chance: float) -> float:
    """Return a binomial count's z-score, in the form that stays right far into the tail."""
    expected, excess = trials * chance, count - trials * chance
    if abs(excess) < 1e-6 * min(expected, trials - expected):  # The logarithms would cancel.
        return excess / sqrt(expected * (1 - chance))
    deviance = count * log1p(excess / expected)
    deviance += (trials - count) * log1p(-excess / (trials - expected))
    return copysign(sqrt(2 * deviance), excess)


def log_two_sided(count: float, trials: float, chance: float) -> float:
    """Return the log p-value of the exact binomial test: twice the smaller tail."""
    tails = log_at_least(count, trials, chance), log_at_least(trials - count, trials, 1 - chance)
    return min(0.0, LOG_2 + min(tails))


def log_fisher(count: int, trials: int, other_count: int, other_trials: int) -> float:
    """Return the log p-value of Fisher's test of two proportions: twice the smaller tail."""
    total, both = trials + other_trials, count + other_count
    if total <= MOST_FOR_FISHER:
        from scipy.stats import hypergeom  # It is slow to import, and few tests need it.

        below = hypergeom.cdf(count, total, both, trials)
        above = hypergeom.sf(count - 1, total, both, trials)
        if min(below, above) > NEAR_UNDERFLOW:
            return min(0.0, LOG_2 + log(min(below, above)))
    # Otherwise take a binomial on the table's smallest margin, with the hypergeometric's variance.
    margins = [
        (count, both, trials / total),
        (trials - count, total - both, trials / total),
        (count, trials, both / total),
        (other_count, other_trials, both / total),
    ]
    cell, margin, chance = min(margins, key=lambda each: each[1])
    finite_population = 1 - margin / total
    return log_two_sided(cell / finite_population, margin / finite_population, chance)


@lru_cache(maxsize=4096)
def log_coincidences(events: int, seats: int, at_least: int) -> float:
    """Return the log chance that `at_least` pairs of events share a seat, if all fall at random.

    Pearson's statistic rises with that number of pairs, so this is its exact multinomial tail.
    """
    at_least = min(at_least, events * (events - 1) // 2)
    if at_least <= 0:
        return 0.0
    # ways[events placed, pairs so far], over the factorials of the counts. The last column gathers
    # every number of pairs that is high enough.
    ways = np.zeros((events + 1, at_least + 1))
    ways[0, 0] = 1
    for _ in range(seats):
        enough = ways[:, ::-1].cumsum(axis=1)
        following = np.zeros_like(ways)
        for count in range(events + 1):
            pairs, rows = min(count * (count - 1) // 2, at_least), events + 1 - count
            weight = 1 / factorial(count)
            following[count:, pairs:-1] += weight * ways[:rows, : at_least - pairs]
            following[count:, -1] += weight * enough[:rows, pairs]
        ways = following
    return min(0.0, log(ways[-1, -1]) + lgamma(events + 1) - events * log(seats))


@lru_cache(maxsize=2**14)  # Repeated experiments meet the same counts again and again.
def clopper_pearson(count: float, trials: float, alpha: float) -> tuple[float, float]:
    """Return the chances that `log_two_sided` does not reject at `alpha`.

    The tails are inverted here because scipy's beta quantile, which statsmodels calls, goes wrong
    at this package's sizes: for 1,000 in 10**9 it puts the lower limit above the upper.
    """
    rest, estimate = trials - count, count / trials
    if min(count, rest) > NEARLY_NORMAL:
        margin = normal_quantile(alpha) * sqrt(estimate * (rest / trials) / trials)
        return estimate - margin, estimate + margin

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
