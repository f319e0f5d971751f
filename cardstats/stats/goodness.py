"""Does a tally fit exact chances, or another tally?

The statistic is d' C+ d, where d is the difference in rates, C its covariance and C+ the
pseudo-inverse. The degrees of freedom are C's rank. A part of d outside C's range is something
that the model cannot produce, which the pseudo-inverse alone would overlook.
"""

from dataclasses import dataclass
from math import inf
from typing import NamedTuple

import numpy as np
from numpy import ndarray

from cardstats import checks
from cardstats.results.chances import Chances
from cardstats.results.runs import joined
from cardstats.results.tally import Tally
from cardstats.stats.moments import pairs_of
from cardstats.stats.small_fits import log_small_fit
from cardstats.stats.tails import log_chi_square
from cardstats.stats.verdicts import Significance, as_log10, evidence, written_pvalue

ENOUGH_VARIANCE = 40  # With less than this in a count, the chi-square tail is too rough.
ROUNDING = 1e-11  # A variance per trial below this is a rounded 0.


@dataclass(frozen=True, kw_only=True, eq=False)
class Fit(Significance):
    """A test of fit, with each seat's `residuals`: tally minus model, in standard errors."""

    residuals: ndarray


class Gap(NamedTuple):
    """How two sides differ. If both expect `centre`, its variance is `covariance` over `size`."""

    difference: ndarray
    centre: ndarray
    covariance: ndarray
    size: float
    method: str
    of_rates: bool


def fit(tally: Tally, model: Chances | Tally) -> Fit:
    """Test whether a tally could have come from a model.

    Rates are compared, allowing for the covariance that ties put between seats. A side without pair
    counts borrows the other's. If neither has them, or a number of trials is unknown, shares are
    compared instead. Small counts get exact tests of each seat and of the total instead.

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
    >>> round(result.statistic), result.df
    (7696, 10)
    """
    checks.instance("tally", tally, Tally)
    checks.instance("model", model, Chances, Tally)
    if tally.players != model.players or (tally.game and model.game and tally.event != model.event):
        raise ValueError(
            f"the tally counts {tally.words.plural} at {tally.players} seats, "
            f"but the model {model.words.plural} at {model.players}"
        )
    if isinstance(model, Tally):
        joined(tally.runs + model.runs)  # Refuses shared trials.

    gap = _gap_in_rates(tally, model) or _gap_in_shares(tally, model)
    variances, directions = np.linalg.eigh(gap.covariance)
    free, along = variances > ROUNDING, gap.difference @ directions
    statistic, df = float(gap.size * np.sum(along[free] ** 2 / variances[free])), int(free.sum())
    errors = np.sqrt((gap.centre * (1 - gap.centre)).clip(0) / gap.size)
    beyond = np.where(gap.difference == 0, 0, np.copysign(inf, gap.difference))
    residuals = np.divide(gap.difference, errors, out=beyond, where=errors > 0)
    residuals.flags.writeable = False

    method = gap.method
    if _ruled_out(tally, model) or (
        isinstance(model, Chances) and np.any(np.abs(along[~free]) > 100 * ROUNDING)
    ):
        statistic, log10_p = inf, -inf
        sentence = "These counts are impossible under the model, so they do not fit it."
    else:
        spreads = np.append(gap.covariance.diagonal(), gap.covariance.sum())
        if np.any((spreads > ROUNDING) & (gap.size * spreads < ENOUGH_VARIANCE)):
            log10_p = as_log10(log_small_fit(tally, model, gap.of_rates))
            method = shown = method.replace("chi-square", "exact tests for small counts")
        else:
            log10_p = as_log10(log_chi_square(statistic, df))
            shown = f"{method}: {statistic:,.1f} on {df} degrees of freedom"
        finding = {
            "clear": "do not fit the model",
            "some": "stray a little further from the model than chance usually does",
            None: "are consistent with the model",
        }[evidence(log10_p)]
        worst = int(np.abs(residuals).argmax())
        sentence = (
            f"The {'counts' if gap.of_rates else 'shares'} {finding}: the largest gap is "
            f"{abs(residuals[worst]):,.1f} standard errors, for {tally.seat_name(worst)} "
            f"({shown}, {written_pvalue(log10_p)})."
        )
    return Fit(
        statistic=statistic,
        df=df,
        log10_pvalue=log10_p,
        method=method,
        residuals=residuals,
        sentence=sentence,
    )


def _gap_in_rates(tally: Tally, model: Chances | Tally) -> Gap | None:
    """Compare rates, if both sides have them and at least one has pair counts."""
    sides = [tally, model] if isinstance(model, Tally) else [tally]
    trials = tuple(side.trials for side in sides if side.trials)
    if len(trials) < len(sides):
        return None
    method = "chi-square on rates"
    if isinstance(model, Chances):
        centre, size = model.probabilities, float(trials[0])
        difference, pairs = tally.rates - centre, pairs_of(model)
        if pairs is not None:
            return Gap(difference, centre, pairs - np.outer(centre, centre), size, method, True)
    else:
        centre = (tally.counts + model.counts) / sum(trials)
        difference, size = tally.rates - model.rates, 1 / (1 / trials[0] + 1 / trials[1])
    lenders = [side for side in sides if pairs_of(side) is not None]
    if not lenders:
        return None
    # Scatter is measured about what the null hypothesis expects, not about a side's own mean.
    # That makes this a score test; a Wald test would raise far too many false alarms.
    lent = sum(side.trials or 0 for side in lenders)
    mean = np.sum([side.counts for side in lenders], axis=0) / lent
    pairs = np.sum([np.asarray(pairs_of(side)) for side in lenders], axis=0) / lent
    covariance = pairs - np.outer(mean, mean) + np.outer(mean - centre, mean - centre)
    if len(lenders) == 1:
        method += f", with the {'tally' if lenders[0] is tally else 'model'}'s pair counts"
    return Gap(difference, centre, covariance, size, method, True)


def _gap_in_shares(tally: Tally, model: Chances | Tally) -> Gap:
    """Compare shares as if events fell independently, which ties make cautious."""
    difference = tally.shares - model.shares
    centre, size = model.shares, float(tally.counts.sum())
    if isinstance(model, Tally):
        both = tally.counts + model.counts
        centre, size = both / both.sum(), 1 / (1 / size + 1 / model.counts.sum())
    known = tally.trials and (isinstance(model, Chances) or model.trials)
    needed = "pair counts, as from solve(game, joint=True)" if known else "the number of trials"
    method = f"chi-square on shares alone, since rates need {needed}"
    return Gap(difference, centre, np.diag(centre) - np.outer(centre, centre), size, method, False)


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
