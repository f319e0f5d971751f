"""How far a tally is from a model, and how far chance would put it."""

from typing import NamedTuple

import numpy as np
from numpy import ndarray

from cardstats.results.chances import Chances
from cardstats.results.tally import Tally
from cardstats.stats.estimates import share_design_effects
from cardstats.stats.tails import clopper_pearson
from cardstats.stats.ties import pairs_of
from cardstats.stats.two_samples import newcombe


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


def in_rates(tally: Tally, model: Chances | Tally) -> Misfit:
    """Compare rates. A side without pair counts borrows the other's."""
    assert tally.trials is not None
    if isinstance(model, Chances):
        centre, size = model.probabilities, float(tally.trials)
        difference, sides = tally.rates - centre, [tally]
        if (pairs := pairs_of(model)) is not None:
            return Misfit(difference, centre, pairs - np.outer(centre, centre), size)
    else:
        assert model.trials is not None
        centre = (tally.counts + model.counts) / (tally.trials + model.trials)
        size = 1 / (1 / tally.trials + 1 / model.trials)
        difference, sides = tally.rates - model.rates, [tally, model]
    lenders = [side for side in sides if pairs_of(side) is not None]
    if not lenders:
        return Misfit(difference, centre, None, size)
    # Scatter is measured about what the null hypothesis expects, not about a side's own mean.
    # That makes this a score test; a Wald test would raise far too many false alarms.
    lent = sum(side.trials or 0 for side in lenders)
    mean = np.sum([side.counts for side in lenders], axis=0) / lent
    pairs = np.sum([np.asarray(pairs_of(side)) for side in lenders], axis=0) / lent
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
    tally: Tally, model: Chances | Tally, of_rates: bool, suspect: int, alpha: float
) -> tuple[float, float]:
    """Bound the largest difference at any seat between the tally's true chance and the model's.

    The upper limit need only hold at the seat where that is largest. The lower limit is from the
    `suspect` seat, which the counts chose, so it takes Bonferroni's correction.
    """

    def effective_counts(side: Tally) -> ndarray:
        effects = np.ones(side.players) if of_rates else share_design_effects(side, alpha)[1]
        out_of = side.trials if of_rates and side.trials else side.counts.sum()
        return np.column_stack([side.counts / effects, out_of / effects])

    own = effective_counts(tally)
    other = effective_counts(model) if isinstance(model, Tally) else None

    def limits(seat: int, risk: float) -> tuple[float, float]:
        count, out_of = own[seat]
        if other is not None:
            return newcombe(count, out_of, other[seat, 0], other[seat, 1], risk)
        assert isinstance(model, Chances)
        expected = (model.probabilities if of_rates else model.shares)[seat]
        low, high = clopper_pearson(count, out_of, risk)
        return low - expected, high - expected

    most = np.abs([limits(seat, alpha) for seat in range(tally.players)]).max()
    low, high = limits(suspect, alpha / tally.players)
    return float(max(0.0, low, -high)), float(most)
