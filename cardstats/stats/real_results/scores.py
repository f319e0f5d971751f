"""Which of the two tests some games get, and how well it can tell seat from person."""

from math import copysign, nan, sqrt

import numpy as np
from numpy import ndarray

from cardstats import checks
from cardstats.results.games import Games
from cardstats.stats.real_results.conditional_logit import PRECISION, ConditionalLogit
from cardstats.stats.real_results.mantel_haenszel import MantelHaenszel
from cardstats.stats.tails import log_chi_square
from cardstats.stats.verdicts import Outcome

Model = ConditionalLogit | MantelHaenszel
# Amounts of information. The prior on skills alone can supply the first.
NO_INFORMATION, LITTLE, AMPLE = PRECISION + 1e-6, 2, 20
COARSE = 3.8  # A count with less variance than this needs a continuity correction.
IF_RANDOM = (
    " If seats were drawn, or went round, with no regard to skill or results, random_seats=True "
    "(--random-seats) can tell more."
)


class Scores:
    """The evidence about each group of seats in some games.

    Attributes
    ----------
    model : ConditionalLogit or MantelHaenszel
        Either has the groups' `excess` of events, and its `covariance`, if seats do not matter, and
        their `information`, which is 1 over the variance of a log odds ratio. For the first group,
        `given` returns the excess and its variance at any log odds ratio, and `bias` is the
        standard errors by which an estimate is off, for each unit of that.
    informed, confounded : ndarray
        Whether the games say anything of each group, and whether its people hide most of that.
    adjusted : ndarray
        The events to expect of each group from skill alone, or NaN if that is mostly unknown.
    doubt, caveats : str
        Any verdict to give if no effect is found, and any sentences to follow it.
    """

    def __init__(self, games: Games, group: ndarray, random_seats: bool) -> None:
        fair, random_seats = games.fair_variances(group), checks.flag("random_seats", random_seats)
        model: Model = ConditionalLogit(games, group, fair[0], random_seats)
        if games.people:  # The logit wins a close contest, but counts for less if it may be biased.
            exact, discount = MantelHaenszel(games, group, fair[0]), min(3, 0.8 + model.bias**2)
            model = exact if exact.information.sum() > model.information.sum() / discount else model
        self.model, information = model, model.information
        self.informed = information > NO_INFORMATION
        hidden = (information < np.minimum(fair / 4, AMPLE)) & (fair > LITTLE)
        self.confounded = (hidden | (not self.informed.any())) & bool(games.people)
        # The excess holds only a part of a seat's effect, and the rest would pass for skill.
        held = np.sqrt((information * model.covariance.diagonal()).clip(0))
        known = ~self.confounded & (held.sum() >= 0.6 * fair.sum() or not games.people)
        self.adjusted = np.where(known, np.bincount(group, games.had) - model.excess, nan)

        self.doubt, self.caveats = "", ""
        if self.confounded.any():
            how = "can hardly" if self.informed[self.confounded].all() else "cannot"
            self.doubt = f"Seat and person {how} be told apart"
            self.caveats = " There is little information until the same people play other seats."
            self.caveats += "" if random_seats else IF_RANDOM
        elif information.max() < LITTLE:
            self.caveats = f" There is little information in so few {games.trial_name}s."

    def z_score(self, effect: float) -> float:
        """Return how many standard errors the first group is above what this effect predicts."""
        excess, variance = self.model.given(effect)
        if self.model.covariance[0, 0] < COARSE:
            excess = copysign(max(0.0, abs(excess) - 0.5), excess)
        return excess / sqrt(max(variance, 1e-12))

    def test(self) -> Outcome:
        """Test all the groups at once, by the quadratic form of their excesses."""
        if len(self.informed) == 2:
            statistic = float(self.z_score(0) ** 2) if self.informed[0] else 0.0
            return Outcome(self.model.method, statistic, 1, log_chi_square(statistic, 1))
        variances, directions = np.linalg.eigh(self.model.covariance)
        known = (variances > NO_INFORMATION) & self.informed.any()
        along, df = self.model.excess @ directions[:, known], int(known.sum())
        statistic = float(np.sum(along**2 / variances[known]))
        return Outcome(self.model.method, statistic, df, log_chi_square(statistic, df))
