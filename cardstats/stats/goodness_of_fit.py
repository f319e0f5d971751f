"""Does a tally fit exact chances, or another tally?

The statistic is d' C+ d, where d is the difference in rates, C its covariance and C+ the
pseudo-inverse. The degrees of freedom are C's rank. A part of d outside C's range is something
that the model cannot produce, which the pseudo-inverse alone would overlook.
"""

from dataclasses import dataclass, field
from math import inf, log
from typing import NamedTuple

import numpy as np
from numpy import ndarray
from scipy.special import rel_entr

from cardstats import checks
from cardstats.results.chances import Chances
from cardstats.results.column_kinds import Difference
from cardstats.results.tally import Tally
from cardstats.stats import ties
from cardstats.stats._difference import check_comparable, newcombe
from cardstats.stats._intervals import share_design_effects
from cardstats.stats.tails import LOG_2, clopper_pearson, log_chi_square, log_fisher, log_two_sided
from cardstats.stats.verdicts import CONVENTIONAL, Outcome, Significance, bound_in_points, evidence

ENOUGH_VARIANCE = 40  # With less than this in a count, the chi-square tail is too rough.
ROUNDING = 1e-11  # A variance per trial below this is a rounded 0.
RISK_ON_SHARES = 0.95  # Of the false alarms allowed, when shares and rates are tested apart.
SEAT_TESTS = "exact tests of each seat"
FINDINGS = {
    "clear": "do not fit the model",
    "some": "stray a little further from the model than chance usually does",
    None: "are consistent with the model",
}


@dataclass(frozen=True, kw_only=True, eq=False)
class Fit(Significance):
    """A test of fit.

    Attributes
    ----------
    residuals : ndarray
        For each seat, the tally minus the model, in standard errors.
    low, high : float
        95% limits for the largest difference at any seat between the truth and the model.
    measure : str
        ``"rate"``, or ``"share"`` if a number of trials is unknown.
    dealer : int or None
        The seat that deals, if one does.
    labels : tuple of str
        The tally's seats.
    """

    residuals: ndarray
    low: Difference
    high: Difference
    measure: str
    labels: tuple[str, ...] = field(repr=False)
    dealer: int | None = field(repr=False)


class Misfit(NamedTuple):
    """How two sides differ. If both expect `centre`, its variance is `covariance` over `size`.

    The covariance of rates is None if neither side has pair counts.
    """

    difference: ndarray
    centre: ndarray
    covariance: ndarray | None
    size: float

    def residuals(self) -> ndarray:
        """Return each seat's difference in standard errors."""
        errors = np.sqrt((self.centre * (1 - self.centre)).clip(0) / self.size)
        beyond = np.where(self.difference == 0, 0, np.copysign(np.inf, self.difference))
        return np.divide(self.difference, errors, out=beyond, where=errors > 0)


def fit(tally: Tally, model: Chances | Tally, *, first_seat: int = 0) -> Fit:
    """Test whether a tally could have come from a model, and bound how far from it the truth is.

    Rates are compared, allowing for the covariance that ties put between seats. If neither side has
    pair counts, or the counts are small, each seat and the total get a test that needs no
    covariance. If a number of trials is unknown, shares are compared instead.

    Parameters
    ----------
    tally : Tally
    model : Chances or Tally
        Exact chances, or a tally that shares no trials with `tally`.
    first_seat : {0, 1}, default 0
        The first seat's number in the sentence. Arguments and attributes still count from 0.

    Returns
    -------
    Fit

    Examples
    --------
    >>> import cardstats as cs
    >>> result = cs.stats.fit(cs.datasets.blog(), cs.solve(cs.ChaseTheAce(10), joint=True))
    >>> round(result.statistic), result.df, round(result.high, 4)
    (7696, 10, 0.0048)
    """
    checks.instance("tally", tally, Tally)
    checks.instance("model", model, Chances, Tally)
    check_comparable(tally, model)
    of_rates = bool(tally.trials and (isinstance(model, Chances) or model.trials))
    gap = in_rates(tally, model) if of_rates else in_shares(tally, model)
    if not of_rates:
        outcome = _test_shares(tally, model, gap)
    elif gap.covariance is None:
        outcome = _test_without_covariance(tally, model, gap)
    else:
        outcome = _test(tally, model, gap, of_rates)
    if _ruled_out(tally, model):
        outcome = outcome._replace(statistic=inf, log_p=-inf)

    residuals = gap.residuals()
    residuals.flags.writeable = False
    worst = int(np.abs(residuals).argmax())
    name = tally.seats.counted_from(first_seat).name(worst)
    low, high = largest_misfit(tally, model, gap, of_rates, worst)
    log10_p, measure = outcome.log10_p, "rate" if of_rates else "share"
    if not evidence(log10_p):  # One seat's limit may exclude 0, but the test is of them all.
        low = 0.0
    if outcome.log_p == -inf:
        sentence = "These counts are impossible under the model, so they do not fit it."
    else:
        least, most = bound_in_points(low, high)
        amount = f"between {least} and {most}" if float(least) else f"at most {most}"
        sentence = (
            f"The {'counts' if of_rates else 'shares'} {FINDINGS[evidence(log10_p)]}: the largest "
            f"gap is {abs(residuals[worst]):,.1f} standard errors, for {name} "
            f"({outcome.written}). With 95% confidence, the largest true "
            f"difference in a seat's {measure} is {amount} percentage points."
        )
    return outcome.as_result(
        Fit,
        labels=tuple(tally.labels),
        dealer=tally.seats.dealer,
        residuals=residuals,
        low=low,
        high=high,
        measure=measure,
        sentence=sentence,
    )


def _test(tally: Tally, model: Chances | Tally, gap: Misfit, of_rates: bool) -> Outcome:
    """Take the chi-square's tail, or for small counts test each seat."""
    assert gap.covariance is not None
    variances, directions = np.linalg.eigh(gap.covariance)
    free, along = variances > ROUNDING, gap.difference @ directions
    statistic, df = float(gap.size * np.sum(along[free] ** 2 / variances[free])), int(free.sum())
    method = "chi-square on rates" if of_rates else "chi-square on shares"
    if np.any(np.abs(along[~free]) > 100 * ROUNDING) and isinstance(model, Chances):
        return Outcome(method, inf, df, -inf)
    spreads = np.append(gap.covariance.diagonal(), gap.covariance.sum())
    if np.any((spreads > ROUNDING) & (gap.size * spreads < ENOUGH_VARIANCE)):
        method = f"{SEAT_TESTS}'s {'rate' if of_rates else 'share'}, for small counts"
        return Outcome(method, statistic, df, log_seat_tests(tally, model, gap, of_rates), False)
    if of_rates and ties.pairs_of(model) is None:
        method += ", with the tally's pair counts"
    elif of_rates and isinstance(model, Tally) and ties.pairs_of(tally) is None:
        method += ", with the model's pair counts"
    return Outcome(method, statistic, df, log_chi_square(statistic, df))


def _test_shares(tally: Tally, model: Chances | Tally, gap: Misfit) -> Outcome:
    """Test the shares, which are all that can be compared without the number of trials."""
    outcome = _test(tally, model, gap, of_rates=False)
    if outcome.df and (_shows_much_tying(tally) or _shows_much_tying(model)):
        # At worst, ties put all of the statistic's variance on one degree of freedom.
        log_p = max(outcome.log_p, log_chi_square(outcome.statistic / outcome.df, 1))
        outcome = outcome._replace(method=f"{outcome.method}, allowing for any ties", log_p=log_p)
    return outcome._replace(method=f"{outcome.method}, since rates need the number of trials")


def _test_without_covariance(tally: Tally, model: Chances | Tally, gap: Misfit) -> Outcome:
    """Test each seat's rate, and if ties are few the shares too, by weighted Bonferroni."""
    method, log_p = f"{SEAT_TESTS}'s rate", log_seat_tests(tally, model, gap, of_rates=True)
    counted = tally.counts.any() and (isinstance(model, Chances) or model.counts.any())
    tying = ties.much_tying(gap.centre.sum(), tally.players) or ties.shows_teams(tally)
    if counted and not tying:
        shares = _test(tally, model, in_shares(tally, model), of_rates=False)
        log_p = min(0.0, shares.log_p - log(RISK_ON_SHARES), log_p - log(1 - RISK_ON_SHARES))
        method += ", and a test of the shares"
    return Outcome(method, float(np.sum(gap.residuals() ** 2)), tally.players, log_p, False)


def _shows_much_tying(side: Tally | Chances) -> bool:
    if isinstance(side, Chances):
        return ties.much_tying(side.probabilities.sum(), side.players)
    if side.trials:
        return ties.much_tying(side.counts.sum() / ties.fewest_decided(side), side.players)
    sums = ties.sums_of(side)
    return sums is not None and ties.much_tying(sums.tt / sums.t, side.players)


def _ruled_out(tally: Tally, model: Chances | Tally) -> bool:
    """Say whether the tally holds even one event, tie or total that the model cannot produce."""
    if model.game and tally.trials:
        fewest, most = model.game.seats_per_trial
        if not fewest * tally.trials <= tally.counts.sum() <= most * tally.trials:
            return True
    if tally.joint is not None and not model.can_tie and np.triu(tally.joint, 1).any():
        return True
    if isinstance(model, Tally):
        return False
    if tally.joint is not None and model.joint is not None and tally.joint[model.joint == 0].any():
        return True
    return bool(tally.counts[model.probabilities == 0].any())


def in_rates(tally: Tally, model: Chances | Tally) -> Misfit:
    """Compare rates. A side without pair counts borrows the other's."""
    assert tally.trials is not None
    if isinstance(model, Chances):
        centre, size = model.probabilities, float(tally.trials)
        difference, sides = tally.rates - centre, [tally]
        if (pairs := ties.pairs_of(model)) is not None:
            return Misfit(difference, centre, pairs - np.outer(centre, centre), size)
    else:
        assert model.trials is not None
        centre = (tally.counts + model.counts) / (tally.trials + model.trials)
        size = 1 / (1 / tally.trials + 1 / model.trials)
        difference, sides = tally.rates - model.rates, [tally, model]
    lenders = [side for side in sides if ties.pairs_of(side) is not None]
    if not lenders:
        return Misfit(difference, centre, None, size)
    # Scatter is measured about what the null hypothesis expects, not about a side's own mean.
    # That makes this a score test; a Wald test would raise far too many false alarms.
    lent = sum(side.trials or 0 for side in lenders)
    mean = np.sum([side.counts for side in lenders], axis=0) / lent
    pairs = np.sum([np.asarray(ties.pairs_of(side)) for side in lenders], axis=0) / lent
    covariance = pairs - np.outer(mean, mean) + np.outer(mean - centre, mean - centre)
    return Misfit(difference, centre, covariance, size)


def in_shares(tally: Tally, model: Chances | Tally) -> Misfit:
    """Compare shares, with the covariance that they would have without ties."""
    centre, size = model.shares, float(tally.counts.sum())
    difference = tally.shares - centre
    if isinstance(model, Tally):
        both = tally.counts + model.counts
        centre, size = both / both.sum(), 1 / (1 / size + 1 / model.counts.sum())
    return Misfit(difference, centre, np.diag(centre) - np.outer(centre, centre), size)


def largest_misfit(
    tally: Tally, model: Chances | Tally, gap: Misfit, of_rates: bool, suspect: int
) -> tuple[float, float]:
    """Bound the largest difference at any seat between the tally's true chance and the model's.

    The upper limit need only hold at the seat where that is largest. The lower limit is from the
    `suspect` seat, which the counts chose, so it takes Bonferroni's correction.
    """

    def effective_counts(side: Tally) -> ndarray:
        effects = np.ones(side.players) if of_rates else share_design_effects(side, CONVENTIONAL)[1]
        return np.column_stack([side.counts / effects, _out_of(side, of_rates) / effects])

    own = effective_counts(tally)
    other = effective_counts(model) if isinstance(model, Tally) else None

    def limits(seat: int, risk: float) -> tuple[float, float]:
        count, out_of = own[seat]
        if other is not None:
            return newcombe(count, out_of, other[seat, 0], other[seat, 1], risk)
        low, high = clopper_pearson(count, out_of, risk)
        return low - gap.centre[seat], high - gap.centre[seat]

    most = np.abs([limits(seat, CONVENTIONAL) for seat in range(tally.players)]).max()
    low, high = limits(suspect, CONVENTIONAL / tally.players)
    return float(max(0.0, low, -high)), float(most)


def log_seat_tests(tally: Tally, model: Chances | Tally, gap: Misfit, of_rates: bool) -> float:
    """Return the log p-value, comparing rates or else shares, with no need of a covariance.

    Each seat and their total get a test that is exact or cautious whatever the ties. So
    Bonferroni's correction of the least p-value is valid.
    """
    own = _out_of(tally, of_rates)
    if isinstance(model, Chances):
        tests = [log_two_sided(n, own, p) for n, p in zip(tally.counts, gap.centre, strict=True)]
    else:
        other, pairs = _out_of(model, of_rates), zip(tally.counts, model.counts, strict=True)
        tests = [log_fisher(int(first), own, int(second), other) for first, second in pairs]
    if of_rates and model.can_tie:
        tests.append(_log_total(tally, model, gap.centre.sum()))
    return min(0.0, min(tests) + log(len(tests)))


def _out_of(tally: Tally, of_rates: bool) -> int:
    return (of_rates and tally.trials) or int(tally.counts.sum())


def _log_total(tally: Tally, model: Chances | Tally, expected: float) -> float:
    """Test the seats that have the event per trial, by Hoeffding's bound for a bounded mean."""
    sides = [tally, model] if isinstance(model, Tally) else [tally]
    fewest, most = model.game.seats_per_trial if model.game else (0, model.players)
    smaller = min(sides, key=lambda side: side.trials or 0)
    seen, due = (
        min(1.0, max(0.0, (mean - fewest) / (most - fewest)))
        for mean in (smaller.rates.sum(), expected)
    )
    # Rounding must not make an expected total of just the fewest look like a certain one.
    due = min(1 - 1e-12, max(1e-12, due))
    return LOG_2 - (smaller.trials or 0) * float(rel_entr(seen, due) + rel_entr(1 - seen, 1 - due))
