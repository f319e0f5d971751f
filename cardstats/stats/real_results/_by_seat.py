"""Each seat's counts beside those of a fair table, and the test of all the seats at once."""

from math import nan
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy import ndarray

from cardstats import checks
from cardstats.results.column_kinds import declared
from cardstats.results.games import Games, Groups
from cardstats.results.seats import OTHERS, Seats
from cardstats.results.wording import EVENTS, Words, listed
from cardstats.stats.real_results._equal_rates import equal_rates
from cardstats.stats.real_results.scores import Scores
from cardstats.stats.tails import clopper_pearson
from cardstats.stats.verdicts import Significance, evidence, people_or_seats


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
    >>> import pandas as pd
    >>> import cardstats as cs
    >>> games = pd.DataFrame({"trial": [1, 1, 2, 2, 2, 2], "seat": [0, 1, 0, 1, 2, 3]})
    >>> cs.stats.by_seat(games.assign(wins=games.seat == 0))["expected"].tolist()
    [0.75, 0.75, 0.25, 0.25]
    """
    return _counts(Games.of(games), checks.level("confidence_level", confidence_level))


def _counts(games: Games | Groups, level: float) -> pd.DataFrame:
    if isinstance(games, Groups):
        labels, observed, played, _ = games
        seats, expected = range(len(labels)), played * (observed.sum() / played.sum())
    else:
        group, seats = games.groups
        labels = [OTHERS if seat is pd.NA else games.labels[seat] for seat in seats]
        played, observed, expected = (np.bincount(group, w) for w in (None, games.had, games.fair))
    columns = {"played": played, "observed": observed.astype(np.int64), "expected": expected}
    table = pd.DataFrame({"seat": pd.array(seats, "Int64"), "label": labels} | columns)
    rows = table[list(columns)].itertuples(index=False)
    table[["ratio", "low", "high"]] = [ratio_to_fair(level, *row) for row in rows]
    return declared(table, seat=["seat"])


def ratio_to_fair(level: float, played: int, observed: int, expected: float) -> list[float]:
    """Return a count and its Clopper-Pearson limits, each over the count that was expected."""
    low, high = clopper_pearson(observed, played, 1 - level)
    return [count / (expected or nan) for count in (observed, low * played, high * played)]


class AllSeats(NamedTuple):
    """`by_seat` and `equal_seats` together, for reports and figures."""

    table: pd.DataFrame
    seats: Seats  # Those of the table's rows.
    words: Words
    verdict: Significance
    clearest: int  # The row of the seat that differs most clearly from the rest.
    way: str  # Which way it does, such as "wins more often".
    doubt: str = ""  # These two are as in `Scores`, if the games say who played.
    adjusted: ndarray | None = None


def all_seats(games: Games | Groups, random_seats: bool = False, level: float = 0.95) -> AllSeats:
    """Count and test all the seats."""
    table, words = _counts(games, level), EVENTS[games.event]
    if isinstance(games, Groups) or games.are_separate:
        played, observed, expected = table[["played", "observed", "expected"]].to_numpy().T
        row, way = _clearest(observed - expected, played * (played.sum() - played), words.does)
        seats = Seats(tuple(table["label"]))  # None is known to deal.
        return AllSeats(table, seats, words, equal_rates(observed, played), row, way)

    seats = Seats(tuple(table["label"]), games.seats.dealer)
    scores = Scores(games, games.groups[0], random_seats)
    outcome, doubt = scores.test(), scores.doubt
    names = table.index.map(seats.name)
    excess = scores.model.excess * (scores.informed & table["seat"].notna().to_numpy())
    row, way = _clearest(excess, scores.model.covariance.diagonal(), words.does)
    if doubt and not scores.confounded.all():
        doubt += f" for {listed(list(names[scores.confounded]))}"
    allowing = ", allowing for each person's usual skill" if games.people else ""
    if grade := evidence(outcome.log10_p):
        finding = f"There is {grade} evidence that the seats do not all {words.do} equally often"
        finding += f"{allowing}. Most clearly, {names[row]} {way}"
        more = f" {doubt}." if (scores.confounded & ~scores.informed).any() else ""
    else:
        alike = f"Taken all at once, the seats {words.do} no more unequally than chance can explain"
        finding, more = doubt or alike + allowing, scores.caveats
    more += "" if games.people else people_or_seats(games.labels)
    adjusted = scores.adjusted if games.people else None
    return AllSeats(table, seats, words, outcome.saying(finding, more), row, way, doubt, adjusted)


def _clearest(excess: ndarray, variances: ndarray, does: str) -> tuple[int, str]:
    """Find the first of the seats that are the most standard errors out, and say which way."""
    squares = excess**2 / variances.clip(1e-9)
    row = int(np.argmax(squares >= squares.max() * (1 - 1e-6)))
    return row, f"{does} {'more' if excess[row] > 0 else 'less'} often"
