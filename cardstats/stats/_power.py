"""The chance that a test finds a difference, and how many trials that takes.

A plan is for the test that a tally would get if it knew as much as the model does: with pair
counts if the model has them, and otherwise on counts alone.
"""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import ceil, sqrt
from typing import Any

import numpy as np
from numpy import ndarray
from scipy.optimize import brentq
from scipy.stats import binom, chi2, norm

from cardstats import checks
from cardstats.errors import BadValue
from cardstats.results.chances import SAME_RATE, Chances
from cardstats.results.tally import Tally
from cardstats.stats import ties
from cardstats.stats.contrasts import chosen
from cardstats.stats.tails import normal_quantile
from cardstats.stats.verdicts import CONVENTIONAL

SeatArgument = int | str | None
# A pilot's difference is taken as it stands once its confidence limit is this close to it.
CLOSE_ENOUGH = 0.95
MOST_SUMMED = 10**4  # With more scores than this, the normal approximation will do.
IDEAL_TRIALS = 10**15  # Exact chances are read as a tally this large.
LARGER_PILOT = "so it sets no limit on the trials needed; use a larger tally, or exact chances"


def power(
    model: Chances | Tally,
    a: SeatArgument = None,
    b: SeatArgument = None,
    trials: float | Sequence[float] | None = None,
    *,
    alpha: float = 0.05,
) -> Any:
    """Return the chance that a test finds the model's difference in so many trials.

    Parameters
    ----------
    model : Chances or Tally
        The true chances, best from ``solve(game, joint=True)``, or a pilot. A pilot that happens
        to show a difference tends to overstate it, so the plan is for the smallest difference that
        it allows at 95% confidence. One that shows none is refused.
    a, b : int or str, optional
        The seats to `compare`. Without `b`, seat `a` is compared with the rest. Without either,
        the test is `equal_seats`.
    trials : int or list of int
    alpha : float, default 0.05
        The level of the test.

    Returns
    -------
    float, or an array for a list of `trials`

    Examples
    --------
    >>> import cardstats as cs
    >>> exact = cs.solve(cs.ChaseTheAce(10), joint=True)
    >>> round(cs.stats.power(exact, 8, 9, 1e5), 2)
    0.15
    >>> cs.stats.power(exact, trials=[100, 500, 1000]).round(1)
    array([0.1, 0.5, 0.9])
    """
    several = np.ndim(trials) > 0  # type: ignore[arg-type]
    given = checks.in_order("trials", trials) if several else [trials]
    sizes = [checks.whole("trials", each, 1, checks.MOST_TRIALS) for each in given]
    alpha, effect = checks.level("alpha", alpha), _effect(model, a, b)
    powers = [effect.power(size, alpha) for size in sizes]
    return np.array(powers) if several else powers[0]


def trials_needed(
    model: Chances | Tally,
    a: SeatArgument = None,
    b: SeatArgument = None,
    *,
    power: float = 0.8,
    alpha: float = 0.05,
) -> int:
    """Return the number of trials at which a test finds the model's difference.

    For two seats this is Connor's formula for McNemar's test, with a continuity correction because
    the test is exact. Otherwise it is where `power` reaches the chance that is asked for.

    Parameters
    ----------
    model, a, b, alpha
        As for `power`.
    power : float, default 0.8
        The chance of finding the difference.

    Examples
    --------
    >>> import cardstats as cs
    >>> exact = cs.solve(cs.ChaseTheAce(10), joint=True)
    >>> round(cs.stats.trials_needed(exact, 8, 9), -3), round(cs.stats.trials_needed(exact), -2)
    (896000, 800)
    """
    power, alpha = checks.level("power", power), checks.level("alpha", alpha)
    if power <= alpha:
        raise BadValue(f"power must be above alpha ({alpha}), not {power}")
    effect = _effect(model, a, b)
    if effect.size <= SAME_RATE:
        raise BadValue("those seats have the same chance, so no number of trials tells them apart")
    if isinstance(effect, SeatDifference) and b is not None:
        spread = sqrt(max(0.0, effect.frequency - effect.size**2))
        errors = normal_quantile(alpha) * sqrt(effect.frequency) + norm.ppf(power) * spread
        plain = (errors / effect.size) ** 2
        return ceil(plain / 4 * (1 + sqrt(1 + 4 / (plain * effect.size))) ** 2)
    most = 1
    while effect.power(most, alpha) < power:
        if (most := 2 * most) > checks.MOST_TRIALS:
            raise BadValue(
                f"the difference is too small to find in {checks.MOST_TRIALS:.0e} trials"
            )
    return bisect_left(range(most), power, most // 2 + 1, key=lambda n: effect.power(n, alpha))


@dataclass(frozen=True)
class SeatDifference:
    """A `Contrast` to be expected: scores of +`u` and -`v`, with a `mean` and `frequency`."""

    mean: float
    frequency: float
    u: float
    v: float
    per_trial: int

    @property
    def size(self) -> float:
        """How large the difference is."""
        return abs(self.mean)

    def power(self, trials: int, alpha: float) -> float:
        """Return the chance that the binomial test of the scores rejects."""
        if self.frequency <= 0:
            return 0.0
        u, v, expected = self.u, self.v, trials * self.frequency
        fair, true = v / (u + v), float(np.clip((self.mean / self.frequency + v) / (u + v), 0, 1))
        if expected > MOST_SUMMED:
            needed = normal_quantile(alpha) * sqrt(expected * u * v) + (u + v) / 2
            squares = self.frequency * (true * u**2 + (1 - true) * v**2)
            spread = sqrt(trials * max(SAME_RATE, squares - self.mean**2))
            return float(norm.sf((needed - trials * self.mean * np.array([1, -1])) / spread).sum())

        # Sum over the number of scores. The test rejects if too few have either sign.
        room = trials * self.per_trial
        numbers = np.arange(min(room, ceil(expected + 10 * sqrt(expected) + 30)) + 1)
        rejects = sum(
            binom.cdf(binom.ppf(alpha / 2, numbers, if_fair) - 1, numbers, chance)
            for if_fair, chance in [(fair, true), (1 - fair, 1 - true)]
        )
        return min(1.0, float(binom.pmf(numbers, room, min(1.0, expected / room)) @ rejects))


@dataclass(frozen=True)
class Inequality:
    """How all the seats differ. `equal_seats` goes by S, the sum of the counts' squared deviations.

    Attributes
    ----------
    deviations, covariance : ndarray
        The mean and covariance of one trial's deviations.
    if_fair : float
        The S that a trial adds on average, as the test reckons it.
    freedom : float
        The degrees of freedom that the ties leave.
    """

    deviations: ndarray
    covariance: ndarray
    if_fair: float
    freedom: float

    @property
    def size(self) -> float:
        """How large the differences are."""
        return float(np.ptp(self.deviations))

    def power(self, trials: int, alpha: float) -> float:
        """Return the chance that S passes both of the tails that the test uses."""
        critical = max(chi2.isf(alpha, df) / df for df in (self.freedom, len(self.deviations) - 1))
        return self.chance_above(critical * self.if_fair, trials)

    def chance_above(self, level: float, trials: int) -> float:
        """Return the chance that S over the trials passes a level.

        S is a quadratic form in normal counts. It is taken to be a shifted and scaled chi-square
        with the same first three cumulants (Pearson's approximation).
        """
        variances, directions = np.linalg.eigh(self.covariance)
        shifts = trials * (self.deviations @ directions) ** 2
        first, second, third = (
            np.sum(variances**k + k * variances ** (k - 1) * shifts) for k in (1, 2, 3)
        )
        if second <= SAME_RATE**2:
            return float(first > level)
        df = second**3 / third**2
        return float(chi2.sf((level - first) * sqrt(df / second) + df, df))


def _effect(
    model: Chances | Tally, a: SeatArgument, b: SeatArgument
) -> SeatDifference | Inequality:
    checks.instance("model", model, Chances, Tally)
    tally, is_pilot = (model, True) if isinstance(model, Tally) else (_ideal_tally(model), False)
    if tally.trials is None:
        raise BadValue("rates are unknown without the number of trials, so no plan can be made")
    if a is None and b is not None:
        raise BadValue("b is the seat that a is compared with, so give a too")
    if a is not None:
        return _seat_difference(tally, tally.trials, a, b, is_pilot)
    inequality = _inequality(tally, tally.trials)
    if inequality.freedom < 1 + 1e-6:  # Two seats or two teams get the sign test.
        discordant = ties.discordant_counts(tally) + np.triu(np.ones((tally.players,) * 2), 1)
        first, second = np.unravel_index(discordant.argmax(), discordant.shape)
        return _seat_difference(tally, tally.trials, int(first), int(second), is_pilot)
    return _least_inequality(inequality, tally.trials) if is_pilot else inequality


def _ideal_tally(chances: Chances) -> Tally:
    """Return the counts that very many trials would be expected to give."""
    pairs = ties.pairs_of(chances)
    joint = None if pairs is None else (pairs * IDEAL_TRIALS).astype(np.int64)
    counts = (chances.probabilities * IDEAL_TRIALS).astype(np.int64)
    # A few spare trials keep rounding from making the counts impossible.
    return Tally.from_counts(counts, IDEAL_TRIALS + 100, joint=joint, event=chances.event)


def _seat_difference(
    tally: Tally, trials: int, a: int | str, b: SeatArgument, is_pilot: bool
) -> SeatDifference:
    contrast, seat, rival = chosen(tally, a, b, tally.seats)
    mean = contrast.total() / trials
    if is_pilot:
        _, low, high = contrast.interval(trials, CONVENTIONAL)
        if low <= 0 <= high:
            raise BadValue(
                f"this tally does not show that {seat} and {rival} differ, {LARGER_PILOT}"
            )
        mean = min(mean, low / CLOSE_ENOUGH, high / CLOSE_ENOUGH, key=abs)
    frequency = float(contrast.b + contrast.c) / trials
    return SeatDifference(mean, frequency, float(contrast.u), float(contrast.v), contrast.per_trial)


def _inequality(tally: Tally, trials: int) -> Inequality:
    centring = np.eye(tally.players) - 1 / tally.players
    if (pairs := ties.pairs_of(tally)) is not None:
        rates, squares = tally.rates, centring @ pairs @ centring / trials
        covariance = squares - np.outer(centring @ rates, centring @ rates)
        freedom = squares.trace() ** 2 / np.sum(squares**2) if squares.trace() > SAME_RATE else 1.0
    elif ties.may_tie_much(tally) and tally.players > 2:
        raise BadValue(
            "with so many ties, the power depends on which seats tie; use a model with pair "
            "counts, such as solve(game, joint=True)"
        )
    else:  # As if each event had a trial to itself.
        rates, freedom = np.array(ties.rarer_counts(tally)) / trials, tally.players - 1
        squares = centring @ np.diag(rates) @ centring
        covariance = squares - np.outer(centring @ rates, centring @ rates) / max(1, rates.sum())
    return Inequality(centring @ rates, covariance, float(squares.trace()), float(freedom))


def _least_inequality(seen: Inequality, trials: int) -> Inequality:
    """Shrink a pilot's deviations to the least that could, once in 20 times, look so large."""

    def excess(scale: float) -> float:
        shrunk = replace(seen, deviations=scale * seen.deviations)
        return shrunk.chance_above(trials * np.sum(seen.deviations**2), trials) - CONVENTIONAL

    if seen.size <= SAME_RATE or excess(0) >= 0:
        raise BadValue(f"this tally does not show that the seats differ, {LARGER_PILOT}")
    scale = brentq(excess, 0, 1) / CLOSE_ENOUGH if excess(CLOSE_ENOUGH) > 0 else 1.0
    return replace(seen, deviations=scale * seen.deviations)
