"""How many trials it takes to tell two seats apart, and the chance that so many will."""

from math import ceil, sqrt
from typing import NamedTuple

import numpy as np
from scipy.stats import binom, norm

from cardstats import checks
from cardstats.errors import BadValue
from cardstats.results.chances import Chances
from cardstats.results.tally import Tally
from cardstats.stats._worst_seats import SAME_RATE
from cardstats.stats.contrasts import between, two_seats
from cardstats.stats.tails import normal_quantile
from cardstats.stats.ties import pairs_of
from cardstats.stats.verdicts import CONVENTIONAL

# A pilot's difference is taken as it stands once its confidence limit is this close to it.
CLOSE_ENOUGH = 0.95
MOST_SUMMED = 10**4  # With more discordant trials than this, the normal approximation will do.


class Effect(NamedTuple):
    """The size of a difference in two seats' rates, and the chance of a discordant trial."""

    difference: float
    discordant: float


def trials_needed(
    model: Chances | Tally, a: int | str, b: int | str, *, power: float = 0.8, alpha: float = 0.05
) -> int:
    """Return the number of trials at which `compare` finds the difference between two seats.

    This is Connor's formula for McNemar's test, with a continuity correction because the test is
    exact. A model without pair counts gives the larger number that suffices however seats tie.

    Parameters
    ----------
    model : Chances or Tally
        The true chances, or a pilot. A pilot that happens to show a difference tends to overstate
        it, so the plan is for the smallest difference that its 95% interval allows. One whose
        interval includes 0 is refused.
    a, b : int or str
        The seats.
    power : float, default 0.8
        The chance of finding the difference.
    alpha : float, default 0.05
        The level of the two-sided test.

    Examples
    --------
    >>> import cardstats as cs
    >>> round(trials_needed(cs.solve(cs.ChaseTheAce(10), joint=True), 8, 9), -3)
    896000
    """
    power, alpha = checks.level("power", power), checks.level("alpha", alpha)
    if power <= alpha:
        raise BadValue(f"power must be above alpha ({alpha}), not {power}")
    difference, discordant = _effect(model, a, b)
    if not difference:
        raise BadValue("those seats have the same chance, so no number of trials tells them apart")
    spread = sqrt(max(0.0, discordant - difference**2))
    errors = normal_quantile(alpha) * sqrt(discordant) + norm.ppf(power) * spread
    plain = (errors / difference) ** 2
    return ceil(plain / 4 * (1 + sqrt(1 + 4 / (plain * difference))) ** 2)


def power(
    model: Chances | Tally, a: int | str, b: int | str, trials: float, *, alpha: float = 0.05
) -> float:
    """Return the chance that `compare` tells two seats apart in so many trials.

    Parameters
    ----------
    model : Chances or Tally
        The true chances, or a pilot, which is read as `trials_needed` reads it.
    a, b : int or str
        The seats.
    trials : int
    alpha : float, default 0.05
        The level of the two-sided test.

    Examples
    --------
    >>> import cardstats as cs
    >>> round(power(cs.solve(cs.ChaseTheAce(10), joint=True), 8, 9, 1e5), 2)
    0.15
    """
    trials = checks.whole("trials", trials, 1, checks.MOST_TRIALS)
    alpha = checks.level("alpha", alpha)
    difference, discordant = _effect(model, a, b)
    if discordant <= 0:
        return 0.0
    expected = trials * discordant
    if expected > MOST_SUMMED:
        needed = normal_quantile(alpha) * sqrt(expected) + 1
        spread = sqrt(trials * max(SAME_RATE, discordant - difference**2))
        leads = np.array([trials * difference, -trials * difference])
        return float(norm.sf((needed - leads) / spread).sum())

    # Sum over the number of discordant trials. The test rejects if either seat has too few of them.
    numbers = np.arange(min(trials, ceil(expected + 10 * sqrt(expected) + 30)) + 1)
    too_few = binom.ppf(alpha / 2, numbers, 0.5) - 1
    higher_share = min(1.0, (1 + difference / discordant) / 2)
    rejects = sum(binom.cdf(too_few, numbers, share) for share in (higher_share, 1 - higher_share))
    return min(1.0, float(binom.pmf(numbers, trials, discordant) @ rejects))


def _effect(model: Chances | Tally, a: int | str, b: int | str) -> Effect:
    checks.instance("model", model, Chances, Tally)
    a, b = two_seats(a, b, tuple(model.labels))
    if isinstance(model, Chances):
        first, second = model.probabilities[[a, b]]
        pairs = pairs_of(model)
        both = max(0.0, first + second - 1) if pairs is None else pairs[a, b]
        difference = abs(first - second) if abs(first - second) > SAME_RATE else 0.0
        return Effect(difference, min(1.0, first + second - 2 * both))

    if model.trials is None:
        raise BadValue("rates are unknown without the number of trials, so no plan can be made")
    contrast = between(model, a, b)
    estimate, low, high = contrast.interval(model.trials, CONVENTIONAL)
    if low <= 0 <= high:
        raise BadValue(
            f"this tally does not show that {model.seat_name(a)} and {model.seat_name(b)} differ, "
            "so it sets no limit on the trials needed; use a larger tally, or exact chances"
        )
    smallest = min(abs(low), abs(high))
    discordant = float(contrast.b + contrast.c) / model.trials
    return Effect(min(abs(estimate), smallest / CLOSE_ENOUGH), discordant)
