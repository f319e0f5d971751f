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

from cardstats import checks
from cardstats.results.chances import Chances
from cardstats.results.tally import Tally
from cardstats.stats import misfit, ties
from cardstats.stats.seat_tests import log_seat_tests
from cardstats.stats.tails import log_chi_square
from cardstats.stats.two_samples import check_comparable
from cardstats.stats.verdicts import (
    CONVENTIONAL,
    Significance,
    as_log10,
    bound_in_points,
    evidence,
    written_pvalue,
)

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
    labels : tuple of str
        The tally's seats.
    """

    residuals: ndarray
    low: float
    high: float
    measure: str
    labels: tuple[str, ...] = field(repr=False)


class Outcome(NamedTuple):
    """A test's name, statistic and degrees of freedom, and the natural log of its p-value."""

    method: str
    statistic: float
    df: int
    log_p: float


def fit(tally: Tally, model: Chances | Tally) -> Fit:
    """Test whether a tally could have come from a model, and bound how far from it the truth is.

    Rates are compared, allowing for the covariance that ties put between seats. If neither side has
    pair counts, or the counts are small, each seat and the total get a test that needs no
    covariance. If a number of trials is unknown, shares are compared instead.

    Parameters
    ----------
    tally : Tally
    model : Chances or Tally
        Exact chances, or a tally that shares no trials with `tally`.

    Returns
    -------
    Fit

    Examples
    --------
    >>> import cardstats as cs
    >>> result = fit(cs.datasets.blog(), cs.solve(cs.ChaseTheAce(10), joint=True))
    >>> round(result.statistic), result.df, round(result.high, 4)
    (7696, 10, 0.0048)
    """
    checks.instance("tally", tally, Tally)
    checks.instance("model", model, Chances, Tally)
    check_comparable(tally, model)
    of_rates = bool(tally.trials and (isinstance(model, Chances) or model.trials))
    gap = misfit.in_rates(tally, model) if of_rates else misfit.in_shares(tally, model)
    if not of_rates:
        outcome = _test_shares(tally, model)
    elif gap.covariance is None:
        outcome = _test_without_covariance(tally, model, gap)
    else:
        outcome = _test(tally, model, gap, of_rates)
    if _ruled_out(tally, model):
        outcome = outcome._replace(statistic=inf, log_p=-inf)

    residuals = gap.residuals()
    residuals.flags.writeable = False
    worst = int(np.abs(residuals).argmax())
    low, high = misfit.largest_misfit(tally, model, of_rates, worst, CONVENTIONAL)
    log10_p, measure = as_log10(outcome.log_p), "rate" if of_rates else "share"
    if outcome.log_p == -inf:
        sentence = "These counts are impossible under the model, so they do not fit it."
    else:
        shown = outcome.method
        if SEAT_TESTS not in shown:
            shown += f": {outcome.statistic:,.1f} on {outcome.df} degrees of freedom"
        least, most = bound_in_points(low, high)
        amount = f"between {least} and {most}" if float(least) else f"at most {most}"
        sentence = (
            f"The {'counts' if of_rates else 'shares'} {FINDINGS[evidence(log10_p)]}: the largest "
            f"gap is {abs(residuals[worst]):,.1f} standard errors, for {tally.seat_name(worst)} "
            f"({shown}, {written_pvalue(log10_p)}). With 95% confidence, the largest true "
            f"difference in a seat's {measure} is {amount} percentage points."
        )
    return Fit(
        labels=tuple(tally.labels),
        statistic=outcome.statistic,
        df=outcome.df,
        log10_pvalue=log10_p,
        method=outcome.method,
        residuals=residuals,
        low=low,
        high=high,
        measure=measure,
        sentence=sentence,
    )


def _test(tally: Tally, model: Chances | Tally, gap: misfit.Misfit, of_rates: bool) -> Outcome:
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
        return Outcome(method, statistic, df, log_seat_tests(tally, model, of_rates))
    if of_rates and ties.pairs_of(model) is None:
        method += ", with the tally's pair counts"
    elif of_rates and isinstance(model, Tally) and ties.pairs_of(tally) is None:
        method += ", with the model's pair counts"
    return Outcome(method, statistic, df, log_chi_square(statistic, df))


def _test_shares(tally: Tally, model: Chances | Tally) -> Outcome:
    """Test the shares, which are all that can be compared without the number of trials."""
    outcome = _test(tally, model, misfit.in_shares(tally, model), of_rates=False)
    if outcome.df and (_shows_much_tying(tally) or _shows_much_tying(model)):
        # At worst, ties put all of the statistic's variance on one degree of freedom.
        log_p = max(outcome.log_p, log_chi_square(outcome.statistic / outcome.df, 1))
        outcome = outcome._replace(method=f"{outcome.method}, allowing for any ties", log_p=log_p)
    return outcome._replace(method=f"{outcome.method}, since rates need the number of trials")


def _test_without_covariance(tally: Tally, model: Chances | Tally, gap: misfit.Misfit) -> Outcome:
    """Test each seat's rate, and if ties are few the shares too, by weighted Bonferroni."""
    method, log_p = f"{SEAT_TESTS}'s rate", log_seat_tests(tally, model, of_rates=True)
    counted = tally.counts.any() and (isinstance(model, Chances) or model.counts.any())
    if counted and not ties.much_tying(gap.centre.sum(), tally.players):
        shares = _test(tally, model, misfit.in_shares(tally, model), of_rates=False)
        log_p = min(0.0, shares.log_p - log(RISK_ON_SHARES), log_p - log(1 - RISK_ON_SHARES))
        method += ", and a test of the shares"
    return Outcome(method, float(np.sum(gap.residuals() ** 2)), tally.players, log_p)


def _shows_much_tying(side: Tally | Chances) -> bool:
    if isinstance(side, Chances):
        return ties.much_tying(side.probabilities.sum(), side.players)
    if side.trials:
        return ties.much_tying(side.rates.sum(), side.players)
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
