"""Seats in real results, where tables change and people differ in skill."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from math import copysign, exp, inf, nan, sqrt
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy import ndarray
from scipy.optimize import brentq

from cardstats import checks
from cardstats.errors import BadValue
from cardstats.results.column_kinds import declared
from cardstats.results.games import Games, Groups
from cardstats.results.wording import plural
from cardstats.stats._equal_rates import equal_rates
from cardstats.stats.conditional_logit import PRECISION, ConditionalLogit, Scores, tie_correction
from cardstats.stats.permutation import Reorderings, runs_of
from cardstats.stats.tails import clopper_pearson, log_chi_square, normal_quantile
from cardstats.stats.verdicts import (
    Outcome,
    Significance,
    evidence,
    people_or_seats,
    written_pvalue,
)

LOGIT, PERMUTATION = "conditional logit score test", "permutation test within tables"
# Bounds on the variance of a seat's count. The prior alone gives it up to the first, so that is no
# information at all. Below the second there is little, and below the third its steps matter.
NO_INFORMATION, LITTLE_INFORMATION, COARSE = PRECISION + 1e-6, 2, 3.8
FEW_GAMES = 10  # With fewer than this, a person's fitted skill is largely the prior's.
WIDEST = 8.0  # A log odds ratio beyond this is taken to be unbounded.


@dataclass(frozen=True, kw_only=True, eq=False)
class SeatEffect(Significance):
    """A test of one seat over some games.

    Attributes
    ----------
    hands, observed : int
        The trials that had this seat, and in how many of them it had the event.
    expected : float
        How many it would at a fair table of equal players.
    adjusted : float
        The same, allowing for how often each person who sat there has the event.
    odds_ratio, low, high : float
        How the seat multiplies a person's odds of the event, with limits. If the games say
        nothing about that, these are NaN, 0 and infinity.
    """

    hands: int
    observed: int
    expected: float
    adjusted: float
    odds_ratio: float
    low: float
    high: float


class Model(NamedTuple):
    """A test's name, and its `scores` if seats do not matter.

    For two groups, `given` returns the first's excess and its variance at any log odds ratio.
    """

    method: str
    scores: Scores
    given: Callable[[float], tuple[float, float]]

    def z_score(self, effect: float) -> float:
        """Return how many standard errors the first group is above what this effect predicts."""
        excess, variance = self.given(effect)
        if self.scores.covariance[0, 0] < COARSE:  # The continuity correction.
            excess = copysign(max(0.0, abs(excess) - 0.5), excess)
        return excess / sqrt(max(variance, 1e-12))


def model_of(games: Games, group: ndarray) -> Model:
    """Choose the test that is valid for these games, and fit it."""
    if (runs := runs_of(games)) is None:
        logit = ConditionalLogit(games, group)
        scores = logit.scores()

        @cache
        def refitted(effect: float) -> tuple[float, float]:
            excess, covariance = logit.scores(np.array([effect, 0])) if effect else scores
            return excess[0], covariance[0, 0]

        return Model(LOGIT, scores, refitted)

    reorderings = Reorderings(games, group, runs)
    return Model(PERMUTATION, reorderings.scores, reorderings.given)


def seat_test(model: Model) -> Outcome:
    """Test the first of two groups against the second."""
    informed = model.scores.covariance[0, 0] > NO_INFORMATION
    statistic = float(model.z_score(0) ** 2) if informed else 0.0
    return Outcome(model.method, statistic, 1, log_chi_square(statistic, 1))


class Seating(NamedTuple):
    """`by_seat` and `equal_seats` together, and the events to expect given who sat in each seat."""

    table: pd.DataFrame
    verdict: Significance
    event: str
    adjusted: ndarray | None = None
    dealer: int | None = None  # If one seat always deals.


def seating_of(games: Games | Groups, level: float = 0.95) -> Seating:
    """Count and test all the seats."""
    table = _by_seat(games, level)
    if isinstance(games, Groups) or games.are_separate:
        return Seating(table, equal_rates(table["observed"], table["played"]), games.event)
    group, _ = games.groups
    model = model_of(games, group)
    adjusted = table["observed"].to_numpy() - model.scores.excess[np.bincount(group) > 0]
    verdict = _all_seats(games, group, model)
    dealer = len(table) - 1 if games.has_dealer and games.at_one_table else None
    return Seating(table, verdict, games.event, adjusted if games.people else None, dealer)


def _all_seats(games: Games, group: ndarray, model: Model) -> Significance:
    """Test all the seats at once, by the quadratic form of their scores."""
    variances, directions = np.linalg.eigh(model.scores.covariance)
    known = variances > NO_INFORMATION
    if len(variances) == 2:
        outcome, most = seat_test(model), model.scores.covariance[0, 0]
    else:
        along, df, most = model.scores.excess @ directions, int(known.sum()), variances[-1]
        statistic = float(np.sum(along[known] ** 2 / variances[known]))
        outcome = Outcome(model.method, statistic, df, log_chi_square(statistic, df))
        if model.method == LOGIT:
            scale, freedom = tie_correction(games, group)
            freedom = min(freedom, df)
            if (log_p := log_chi_square(statistic / scale, freedom)) > outcome.log_p + 1e-9:
                method = f"{LOGIT} with the Rao-Scott correction"
                outcome = Outcome(method, statistic / scale, freedom, log_p)

    do, allowing = games.words.do, ", allowing for who sat there" if games.people else ""
    if grade := evidence(outcome.log10_p):
        finding = f"There is {grade} evidence that the seats do not all {do} equally often"
    else:
        finding = f"Taken all at once, the seats {do} no more unequally than chance can explain"
    caveat = "" if games.people else people_or_seats(games.labels)
    return outcome.saying(
        finding + allowing, _caution(games, most, bool(grade) and model.method == LOGIT) + caveat
    )


def _caution(games: Games, variance: float, found: bool) -> str:
    """Write, as a further sentence, why these games can show little or nothing, if so."""
    trials = f"{games.trial_name}s"
    if variance >= LITTLE_INFORMATION:
        if not found or games.person is None:
            return ""
        played = np.bincount(games.person + 1)[1:]
        if played[played >= FEW_GAMES].sum() >= len(games.person) / 2:
            return ""
        return (
            f" But most people played too few {trials} to show their skill, so this holds only if "
            "the stronger ones do not tend to take certain seats."
        )
    if not games.people:
        return f" There is little information in so few {trials}."
    needed = f"That takes more {trials}, in which people change seats."
    if variance > NO_INFORMATION:
        return f" There is little information here to tell seat from person. {needed}"
    return f" But seat and person cannot be told apart here. {needed}"


def seat_effect(
    games: pd.DataFrame, seat: int = -1, *, confidence_level: float = 0.95, first_seat: int = 0
) -> SeatEffect:
    """Test whether one seat differs from the rest, allowing for each table and for skill.

    This is a conditional logit or, where the last outcome decides who deals, a permutation test.

    Parameters
    ----------
    games : DataFrame
        From `read_games`, `read_night` or `records`.
    seat : int or str, default -1
        A label, or a number counted from 0, or if negative back from the last in each trial.
    confidence_level : float, default 0.95
    first_seat : {0, 1}, default 0
        The first seat's number in the sentence. Arguments and attributes still count from 0.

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
    level = checks.level("confidence_level", confidence_level)
    return effect_of(Games.of(games), seat, level, first_seat)


def effect_of(
    games: Games, seat: int | str, level: float = 0.95, first_seat: int = 0
) -> SeatEffect:
    """Do the work of `seat_effect`."""
    if games.are_separate:
        raise BadValue("these games have one row each, so no table to compare; use equal_rates")
    if isinstance(seat, str):
        seat = checks.seat("seat", seat, games.labels)
    seat = checks.whole("seat", seat, -int(games.sizes.max()), len(games.labels) - 1)
    there = games.in_seat(seat)
    if not there.any():
        raise BadValue(f"nobody has seat {seat} in these games")
    model = model_of(games, np.where(there, 0, 1))
    outcome, (excess, variance) = seat_test(model), model.given(0)
    hands, observed = int(there.sum()), int(games.had[there].sum())
    expected, words, name = (
        float(games.fair[there].sum()),
        games.words,
        games.seat_name(seat, first_seat),
    )
    finding = (
        f"{name[0].upper()}{name[1:]} {words.did} {observed:,} of "
        f"{plural(hands, games.trial_name)}, and {expected:,.1f} were expected at a fair table"
    )
    if games.people:
        finding += f" ({observed - excess:,.1f}, allowing for who sat there)"
    odds_ratio, low, high, grade = nan, 0.0, inf, evidence(outcome.log10_p, 1 - level)
    if variance > NO_INFORMATION:
        z, guess, error = normal_quantile(1 - level), excess / variance, variance**-0.5
        odds_ratio = _crossing(lambda effect: model.given(effect)[0], guess, error)
        if odds_ratio:
            low = _crossing(lambda effect: model.z_score(effect) - z, guess - z * error, error)
        if odds_ratio < inf:
            high = _crossing(lambda effect: model.z_score(effect) + z, guess + z * error, error)
        if grade:
            side = "more" if excess > 0 else "less"
            finding += f". So there is {grade} evidence that this seat {words.does} {side} often"
        else:
            finding += ". So there is no evidence that this seat differs from the others' average"
        finding += (
            f": it multiplies a player's odds of {words.doing} by {odds_ratio:.2f} "
            f"({100 * level:g}% interval {low:.2f} to {high:.2f}; {model.method}, "
            f"{written_pvalue(outcome.log10_p)})"
        )
    caution = _caution(games, variance, bool(grade) and model.method == LOGIT)
    return SeatEffect(
        statistic=outcome.statistic,
        df=1,
        log10_pvalue=outcome.log10_p,
        method=model.method,
        hands=hands,
        observed=observed,
        expected=expected,
        adjusted=float(observed - excess),
        odds_ratio=odds_ratio,
        low=low,
        high=high,
        sentence=f"{finding}.{caution}",
        caveats=caution.strip(),
    )


def _crossing(falling: Callable[[float], float], guess: float, error: float) -> float:
    """Return the odds ratio at which a function of its log falls past 0, searching from a guess."""
    near = float(np.clip(guess, -WIDEST / 4, WIDEST / 4))
    step = error / 4 if falling(near) > 0 else -error / 4
    while (falling(far := float(np.clip(near + step, -WIDEST, WIDEST))) > 0) == (step > 0):
        if abs(far) == WIDEST:
            return inf if step > 0 else 0.0
        near, step = far, 2 * step
    return exp(brentq(falling, near, far, xtol=1e-4 * error))


def by_seat(games: pd.DataFrame, confidence_level: float = 0.95) -> pd.DataFrame:
    """Count each seat's events, beside those of a fair table with the same players in each trial.

    The counts do not allow for skill, as `equal_seats` and `seat_effect` do.

    Parameters
    ----------
    games : DataFrame
        From `read_games`, `read_night` or `records`.
    confidence_level : float, default 0.95

    Returns
    -------
    DataFrame
        For each `seat` and its `label`: the trials `played`, the events `observed` and `expected`,
        their `ratio`, and its Clopper-Pearson limits `low` and `high`. Players whose seats are
        unknown share a last row, with the label ``"others"``.

    Examples
    --------
    >>> games = pd.DataFrame({"trial": [1, 1, 2, 2, 2, 2], "seat": [0, 1, 0, 1, 2, 3]})
    >>> by_seat(games.assign(wins=games.seat == 0))["expected"].tolist()
    [0.75, 0.75, 0.25, 0.25]
    """
    return _by_seat(Games.of(games), checks.level("confidence_level", confidence_level))


def _by_seat(games: Games | Groups, level: float) -> pd.DataFrame:
    if isinstance(games, Groups):
        labels, observed, played, _ = games
        expected = played * (observed.sum() / played.sum())
    else:
        group, labels = games.groups
        played, observed, expected = (
            np.bincount(group, weights, len(labels)) for weights in (None, games.had, games.fair)
        )
    seat = pd.array([*range(len(games.labels)), pd.NA][: len(labels)], "Int64")
    columns = {"played": played, "observed": observed.astype(np.int64), "expected": expected}
    table = pd.DataFrame({"seat": seat, "label": labels} | columns)[played > 0]
    pairs = zip(table["observed"], table["played"], strict=True)
    limits = np.array([clopper_pearson(count, trials, 1 - level) for count, trials in pairs])
    fair = table["expected"].replace(0, nan)
    low, high = (rates * table["played"] / fair for rates in limits.T)
    table = table.assign(ratio=table["observed"] / fair, low=low, high=high)
    return declared(table.reset_index(drop=True), seat=["seat"])


def by_person(frame: pd.DataFrame | Games) -> pd.DataFrame:
    """Count each person's trials and events, and the events expected at a fair table."""
    games = Games.of(frame)
    if games.person is None:
        raise BadValue("these games do not say who played")
    parts: dict[str, object] = {f"{games.trial_name}s": 1}
    if games.has_dealer:
        parts["dealt"] = games.in_seat(-1)
    parts |= {games.words.plural: games.had, "expected": games.fair}
    people = pd.Categorical.from_codes(games.person, list(games.people))
    return pd.DataFrame(parts).groupby(people, observed=True).sum().rename_axis("person")
