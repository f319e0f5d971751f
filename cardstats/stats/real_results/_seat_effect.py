"""Does one seat differ from the rest, and by how much?"""

from collections.abc import Callable
from dataclasses import dataclass, field
from math import exp, inf, isnan, log, nan

import numpy as np
import pandas as pd
from scipy.optimize import brentq

from cardstats import checks
from cardstats.errors import BadValue
from cardstats.results.games import Games
from cardstats.results.wording import plural
from cardstats.stats.real_results.scores import Scores
from cardstats.stats.tails import normal_quantile
from cardstats.stats.verdicts import Significance, evidence, written_pvalue

WIDEST = 8.0  # A log odds ratio beyond this is taken to be unbounded.
LARGE_EFFECT = log(4)
MOST_BIAS = 0.45  # In standard errors. With this much, a 95% interval covers 92.6% of the time.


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
        The same, allowing for each person's usual skill, or NaN if the games cannot show that.
    odds_ratio, low, high : float
        How the seat multiplies a person's odds of the event, with limits. If the games cannot
        give these without bias, they are NaN, 0 and infinity.
    way, doubt : str
        For a verdict: "more" or "less" often than skill predicts, and any reason to draw none.
    """

    hands: int
    observed: int
    expected: float
    adjusted: float
    odds_ratio: float
    low: float
    high: float
    way: str = field(repr=False)
    doubt: str = field(repr=False)


def seat_effect(
    games: pd.DataFrame | Games,
    seat: int | str = -1,
    *,
    confidence_level: float = 0.95,
    first_seat: int = 0,
    random_seats: bool = False,
) -> SeatEffect:
    """Test whether one seat differs from the rest, allowing for each person's usual skill.

    People are compared with themselves, so skill or earlier results may have decided the seating.

    Parameters
    ----------
    games : DataFrame
        From `read_games`, `read_night` or `records`.
    seat : int or str, default -1
        A label, or a number counted from 0, or if negative back from the last in each trial.
    confidence_level : float, default 0.95
    first_seat : {0, 1}, default 0
        The first seat's number in the sentence. Arguments and attributes still count from 0.
    random_seats : bool, default False
        Whether seats were drawn, or went round, with no regard to skill or results. If so, people
        can be compared with each other, which is keener where they play few games.

    Returns
    -------
    SeatEffect

    Examples
    --------
    >>> import pandas as pd
    >>> import cardstats as cs
    >>> sheet = pd.DataFrame({"dealer": list("ABC") * 4, "loser": list("ABCABCABABCA")})
    >>> result = cs.stats.seat_effect(cs.read_night(sheet, ["A", "B", "C"]))
    >>> result.observed, round(result.expected, 1)
    (8, 4.0)
    """
    level, games = checks.level("confidence_level", confidence_level), Games.of(games)
    if games.are_separate:
        raise BadValue("these games have one row each, so no table to compare; use equal_rates")
    if isinstance(seat, str):
        seat = checks.seat("seat", seat, games.labels)
    seat = checks.whole("seat", seat, -int(games.sizes.max()), len(games.labels) - 1)
    there = games.in_seat(seat)
    if not there.any():
        raise BadValue(f"nobody has seat {seat} in these games")
    scores = Scores(games, np.where(there, 0, 1), random_seats)
    outcome, (odds_ratio, low, high) = scores.test(), _odds_ratio(scores, level)
    hands, observed = int(there.sum()), int(games.had[there].sum())
    expected, adjusted = float(games.fair[there].sum()), float(scores.adjusted[0])

    words, name = games.words, games.seats.counted_from(first_seat).name(seat)
    said = f"{games.seats.sentence(name)} {words.did} {observed:,} of "
    said += f"{plural(hands, games.trial_name)}, and {expected:,.1f} were expected at a fair table"
    if games.people and not isnan(adjusted):
        said += f" ({adjusted:,.1f} from these players)"
    there_is = "Allowing for each person's usual skill, there is" if games.people else "There is"
    way = "more" if scores.model.excess[0] > 0 else "less"
    if grade := evidence(outcome.log10_p, 1 - level):
        said += f". {there_is} {grade} evidence that this seat {words.does} {way} often"
    elif scores.doubt:
        said = f"{scores.doubt}. {said}"
    else:
        said += f". {there_is} no evidence that this seat differs from the others' average"
    caveats = "" if grade else scores.caveats
    test = f"{outcome.method}, {written_pvalue(outcome.log10_p)}"
    if not isnan(odds_ratio):
        said += f". The seat multiplies a player's odds of {words.doing} by {odds_ratio:.2f}"
        test = f"{100 * level:g}% interval {low:.2f} to {high:.2f}; {test}"
    elif scores.informed[0]:
        caveats = f" People played too few {games.trial_name}s each to give an odds ratio.{caveats}"
    return outcome.as_result(
        SeatEffect,
        hands=hands,
        observed=observed,
        expected=expected,
        adjusted=adjusted,
        odds_ratio=odds_ratio,
        low=low,
        high=high,
        way=way,
        doubt=scores.doubt,
        sentence=f"{said} ({test}).{caveats}",
        caveats=caveats.strip(),
    )


def _odds_ratio(scores: Scores, level: float) -> tuple[float, float, float]:
    """Return the ratio that fits best and the limits of those not rejected, unless biased."""
    z, error = normal_quantile(1 - level), max(scores.model.information[0], 1e-9) ** -0.5
    guess = scores.z_score(0) * error if scores.informed[0] else nan
    if isnan(guess) or scores.model.bias * min(abs(guess) + 10 * error, LARGE_EFFECT) > MOST_BIAS:
        return nan, 0.0, inf
    ratio = _crossing(lambda effect: scores.model.given(effect)[0], guess, error)
    low, high = 0.0, inf
    if ratio:
        low = _crossing(lambda effect: scores.z_score(effect) - z, guess - z * error, error)
    if ratio < inf:
        high = _crossing(lambda effect: scores.z_score(effect) + z, guess + z * error, error)
    return ratio, low, high


def _crossing(falling: Callable[[float], float], guess: float, error: float) -> float:
    """Return the odds ratio at which a function of its log falls past 0, searching from a guess."""
    near = float(np.clip(guess, -WIDEST / 4, WIDEST / 4))
    step = error / 4 if falling(near) > 0 else -error / 4
    while (falling(far := float(np.clip(near + step, -WIDEST, WIDEST))) > 0) == (step > 0):
        if abs(far) == WIDEST:
            return inf if step > 0 else 0.0
        near, step = far, 2 * step
    return exp(brentq(falling, near, far, xtol=1e-4 * error))
