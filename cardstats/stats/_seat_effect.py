"""Does a seat lose more, at a night whose table changes and whose players differ in skill?

The model is a conditional logit. In each hand, person i in the seat of interest has the weight
exp(skill_i + effect), and in any other seat exp(skill_i). Given how many lost, each possible set of
losers has a chance in proportion to the product of their weights. The test is the score test of
effect = 0 with the skills fitted, and the interval holds the effects that it does not reject.
"""

from collections.abc import Callable
from dataclasses import dataclass
from math import copysign, exp, inf, nan, sqrt
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy import ndarray
from scipy.optimize import brentq

from cardstats import checks
from cardstats.errors import BadValue
from cardstats.stats.tails import log_chi_square, normal_quantile
from cardstats.stats.verdicts import Significance, as_log10, evidence, written_pvalue

NIGHT_COLUMNS = ("trial", "players", "seat", "person", "loses")
METHOD = "conditional logit score test"
RIDGE = 1e-5  # This keeps finite the skill of someone who never loses.
NO_INFORMATION = 1e-2
FEW_EXPECTED = 5  # With fewer losses expected, the score gets a continuity correction.
WIDEST = 8.0  # A log odds ratio beyond this is taken to be unbounded.


@dataclass(frozen=True, kw_only=True, eq=False)
class SeatEffect(Significance):
    """A test of one seat over a night.

    Attributes
    ----------
    hands, observed : int
        The hands that had this seat, and how many of them it lost.
    expected : float
        How many it would lose at a fair table of equal players.
    adjusted : float
        The same, allowing for how often each person who sat there loses.
    odds_ratio, low, high : float
        How the seat multiplies a person's odds of losing, with limits. If seat and person cannot
        be told apart, these are NaN, 0 and infinity.
    """

    hands: int
    observed: int
    expected: float
    adjusted: float
    odds_ratio: float
    low: float
    high: float


class Strata(NamedTuple):
    """A night's hands, grouped by who played, who had the seat and how many lost."""

    playing: ndarray  # [stratum, person]
    seated: ndarray  # [stratum, person]
    losers: ndarray
    hands: ndarray
    losses: ndarray  # Each person's losses, and then the seat's.

    def moments(self, terms: ndarray) -> tuple[ndarray, ndarray]:
        """Return the mean and covariance of `losses`, given the skills and then the effect."""
        weights = self.playing * np.exp(terms[:-1] + terms[-1] * self.seated)
        people = weights.shape[1]
        chance, both = np.zeros(weights.shape), np.zeros((len(weights), people, people))
        # Chen's recursion gives each person's and each pair's chance, for one more loser at a time.
        for losers in range(1, self.losers.max() + 1):
            at = self.losers >= losers
            odds = weights[at] * (1 - chance[at])
            scale = losers / odds.sum(axis=1, keepdims=True)
            both[at] = (scale * weights[at])[:, :, None] * (chance[at][:, None, :] - both[at])
            chance[at] = scale * odds
            both[:, range(people), range(people)] = chance
        within = both - chance[:, :, None] * chance[:, None, :]
        with_seat = np.einsum("s,sij,sj->si", self.hands, within, self.seated)
        covariance = np.empty((people + 1, people + 1))
        covariance[:-1, :-1] = np.einsum("s,sij->ij", self.hands, within)
        covariance[-1, :-1] = covariance[:-1, -1] = with_seat.sum(axis=0)
        covariance[-1, -1] = np.sum(with_seat * self.seated)
        return self.hands @ np.column_stack(
            [chance, (chance * self.seated).sum(axis=1)]
        ), covariance

    def score(self, effect: float) -> tuple[float, float]:
        """Fit the skills by Newton's method. Return the seat's excess losses and their variance."""
        terms = np.append(np.zeros(len(self.losses) - 1), effect)
        for _ in range(100):
            mean, covariance = self.moments(terms)
            curvature = covariance[:-1, :-1] + RIDGE * np.eye(len(terms) - 1)
            step = np.linalg.solve(curvature, (self.losses - mean)[:-1] - RIDGE * terms[:-1])
            if np.abs(step).max() < 1e-7:
                break
            terms[:-1] += step / max(1, np.abs(step).max())
        explained = covariance[-1, :-1] @ np.linalg.solve(curvature, covariance[-1, :-1])
        return float(self.losses[-1] - mean[-1]), float(covariance[-1, -1] - explained)

    def expected(self) -> float:
        """Return the seat's losses at a fair table of equal players."""
        return float(
            self.hands @ (self.seated.sum(axis=1) * self.losers / self.playing.sum(axis=1))
        )

    def z_score(self, effect: float) -> float:
        """Return how many standard errors the seat's losses are above what this effect predicts."""
        excess, variance = self.score(effect)
        if self.expected() < FEW_EXPECTED:
            excess = copysign(max(0.0, abs(excess) - 0.5), excess)
        return excess / sqrt(variance) if variance > NO_INFORMATION * exp(-abs(effect)) else 0.0


def strata_of(night: pd.DataFrame, seat: int) -> Strata:
    """Check a night, and group its hands."""
    checks.frame("night", night, NIGHT_COLUMNS, "read_night")
    most = int(night["players"].max())
    seat = checks.whole("seat", seat, -most, most - 1)
    if night[list(NIGHT_COLUMNS)].isna().any(axis=None) or not night["loses"].isin([0, 1]).all():
        raise BadValue("night must have no missing values, and true or false under loses")
    if night.duplicated(["trial", "person"]).any() or night.duplicated(["trial", "seat"]).any():
        raise BadValue("night has a person or a seat twice in one trial; number each hand once")
    trial, person = (pd.factorize(night[column])[0] for column in ("trial", "person"))
    checks.whole("the number of people", person.max() + 1, 2, checks.MOST_PLAYERS)
    in_seat = (night["seat"] == (seat if seat >= 0 else night["players"] + seat)).to_numpy()
    loses = night["loses"].to_numpy(bool)
    roles = np.zeros((trial.max() + 1, person.max() + 2), np.int8)  # The last column is the losers.
    roles[trial, person], roles[:, -1] = 1 + in_seat, np.bincount(trial, loses)
    kinds, hands = np.unique(roles, axis=0, return_counts=True)
    losses = np.append(np.bincount(person, loses), np.sum(loses & in_seat))
    return Strata(kinds[:, :-1] > 0, kinds[:, :-1] == 2, kinds[:, -1].astype(int), hands, losses)


def seat_effect(
    night: pd.DataFrame, seat: int = -1, *, confidence_level: float = 0.95
) -> SeatEffect:
    """Test whether a seat loses more, allowing for each hand's table and for worse players.

    Parameters
    ----------
    night : DataFrame
        From `read_night`.
    seat : int, default -1
        Counted from the dealer's left, or if negative back from the dealer, in each hand.
    confidence_level : float, default 0.95

    Returns
    -------
    SeatEffect

    Examples
    --------
    >>> import cardstats as cs
    >>> sheet = pd.DataFrame({"dealer": list("ABC") * 4, "loser": list("ABCABCABABCA")})
    >>> result = seat_effect(cs.read_night(sheet, ["A", "B", "C"]))
    >>> result.observed, round(result.expected, 1)
    (8, 4.0)
    """
    strata = strata_of(night, seat)
    alpha = 1 - checks.level("confidence_level", confidence_level)
    hands, observed = int(strata.hands @ strata.seated.sum(axis=1)), int(strata.losses[-1])
    (excess, variance), expected = strata.score(0), strata.expected()
    name = {-1: "the dealer", -2: "the second-to-last seat"}.get(seat, f"seat {seat}")
    record = (
        f"{name[0].upper()}{name[1:]} lost {observed:,} of {hands:,} hands, and {expected:,.1f} "
        "were expected at a fair table"
    )
    statistic = strata.z_score(0) ** 2
    log10_p = as_log10(log_chi_square(statistic, 1))
    if variance <= NO_INFORMATION:
        odds_ratio, low, high = nan, 0.0, inf
        sentence = (
            f"{record}. But seat and person cannot be told apart here: the losses could as well "
            "be down to who sat there. That takes hands in which others have the seat, and lose."
        )
    else:
        z = normal_quantile(alpha)
        odds_ratio = _crossing(lambda effect: strata.score(effect)[0])
        low = _crossing(lambda effect: strata.z_score(effect) - z, 0, odds_ratio)
        high = _crossing(lambda effect: strata.z_score(effect) + z, odds_ratio, inf)
        if grade := evidence(log10_p, alpha):
            finding = (
                f"there is {grade} evidence that it loses {'more' if excess > 0 else 'less'} often"
            )
        else:
            finding = "there is no evidence that the seat matters"
        sentence = (
            f"{record} ({observed - excess:,.1f}, allowing for who sat there). So {finding}: it "
            f"multiplies a player's odds of losing by {odds_ratio:.2f} "
            f"({100 * confidence_level:g}% interval {low:.2f} to {high:.2f}; {METHOD}, "
            f"{written_pvalue(log10_p)})."
        )
    return SeatEffect(
        statistic=statistic,
        df=1,
        log10_pvalue=log10_p,
        method=METHOD,
        hands=hands,
        observed=observed,
        expected=expected,
        adjusted=observed - excess,
        odds_ratio=odds_ratio,
        low=low,
        high=high,
        sentence=sentence,
    )


def _crossing(falling: Callable[[float], float], least: float = 0, most: float = inf) -> float:
    """Return the odds ratio, within these bounds, at which a function of its log falls past 0."""
    ends = np.log(np.clip([least, most], exp(-WIDEST), exp(WIDEST)))
    if falling(ends[0]) <= 0:
        return least
    return most if falling(ends[1]) >= 0 else exp(brentq(falling, *ends, xtol=1e-7))


def by_person(night: pd.DataFrame) -> pd.DataFrame:
    """Count each person's hands, deals and losses, and the losses expected at a fair table."""
    checks.frame("night", night, NIGHT_COLUMNS, "read_night")
    fair = night.groupby("trial")["loses"].transform("mean")
    dealt = night["seat"] == night["players"] - 1
    parts = {"hands": 1, "dealt": dealt, "losses": night["loses"], "expected": fair}
    return pd.DataFrame(parts).groupby(night["person"], observed=True).sum()
