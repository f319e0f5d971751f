"""A score sheet with a row for each hand, naming its dealer and its losers.

People are not seats, because the deal moves. Nor is the table always full: players are knocked out,
arrive and leave. Counting someone who is out as if they were seated invents a curse of the dealer,
who is always in. So who played each hand is followed, and checked against the way the deal passes.

Each person is known by their chair, which is their place in the seating order.
"""

import re
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import compress

import numpy as np
import pandas as pd
from numpy import ndarray

from cardstats import checks
from cardstats.errors import BadValue
from cardstats.games.knockout import MOST_LIVES
from cardstats.io.tables import words
from cardstats.io.tables.columns import Columns
from cardstats.io.tables.options import Options, Unclear
from cardstats.io.tables.table import Table
from cardstats.results.seats import Seats

PLAYING = re.compile(r"playing|players in|still in")
GAME = re.compile(r"game( ?(#|no|number|id))?")


def melted_night(table: Table, columns: Columns, options: Options) -> pd.DataFrame:
    """Read the hands, and work out who played each."""
    (dealer,), loser = columns.seats, columns.counts[0]
    seating, lives = options.seating, options.lives
    table.skip_summaries(table.headed(words.TRIAL, words.DATE), [])
    if not seating:
        names = words.quoted(table.body[dealer].unique())
        answers = {"you know it": {"seating": ["NAME", "NAME"]}}
        raise Unclear(f"it needs the order in which people sit. The dealers are {names}", answers)
    hands, starts = _hands(table, dealer, seating, lives)
    listed = table.headed(PLAYING)[:1]
    loses = np.add.reduceat(_named(table, columns.counts, seating), starts)
    playing = _named(table, listed, seating)[starts] > 0
    for row in hands.index[loses.max(axis=1) != 1][:1]:
        raise table.fault(row, loser, "it must name that hand's losers, once each")
    if lives is not None:
        playing = _still_in(table, hands, playing, loses, options)
    elif not listed:
        playing[:] = True
    for row in hands.index[playing.sum(axis=1) < 2][:1]:
        raise table.fault(row, listed[0], "it must list at least two who played that hand")
    deals = hands["dealer"].to_numpy()[:, None] == np.arange(len(seating))
    for at, chair in np.argwhere((deals | (loses > 0)) & ~playing)[:1]:
        why = "is not listed as playing" if lives is None else f"is out by then, with {lives=}"
        column = dealer if deals[at, chair] else loser
        raise table.fault(hands.index[at], column, f"{seating[chair]} {why}")

    table.unlike_a_tally = "its table changes from hand to hand"
    if playing.all():
        table.unlike_a_tally = _uneven_deal(table, hands, loses, seating, bool(lives or listed))
    order = (deals.argmax(axis=1)[:, None] + 1 + np.arange(len(seating))) % len(seating)
    playing, loses = (np.take_along_axis(marks, order, axis=1) for marks in (playing, loses > 0))
    rows = pd.DataFrame({"trial": playing.nonzero()[0], "score": loses[playing]})
    seat = playing.cumsum(axis=1)[playing] - 1  # The dealer's is last.
    rows["seat"] = pd.Categorical.from_codes(seat, Seats.numbered(seat.max() + 1).labels)
    rows["person"] = pd.Categorical.from_codes(order[playing], list(seating))
    dates = pd.Categorical(hands["date"].tolist())[rows["trial"]]
    return rows.assign(date=dates) if any(hands["date"]) else rows


def _chair(name: str, seating: Sequence[str]) -> int:
    for chair, each in enumerate(seating):
        if words.folded(name) == words.folded(each):
            return chair
    raise BadValue(f"it must name someone in the seating order ({', '.join(seating)})")


def _named(table: Table, columns: Sequence[int], seating: Sequence[str]) -> ndarray:
    """Count how often each row names each chair in these columns."""

    def counts(text: str) -> ndarray:
        names = [text] if words.is_among(text, seating) else filter(None, words.TIE.split(text))
        return np.bincount([_chair(name, seating) for name in names], minlength=len(seating))

    nobody = np.zeros((len(table.body), len(seating)), np.int8)
    return sum((table.read(column, counts, (np.int8, len(seating))) for column in columns), nobody)


def _hands(
    table: Table, dealer: int, seating: Sequence[str], lives: int | None
) -> tuple[pd.DataFrame, ndarray]:
    """Describe each hand by its first row, and give those rows' places. Any others are its tie."""
    rows, games = pd.DataFrame(index=table.body.index), table.headed(GAME)
    rows["dealer"] = table.read(dealer, partial(_chair, seating=seating), int)
    for name, found in ("date", table.headed(words.DATE)), ("game", games):
        texts = table.read(found[0], lambda t: words.TIME.sub("", t) or None) if found else None
        rows[name] = pd.Series(texts, rows.index, object).ffill().fillna("")
        rows[f"new_{name}"] = rows[name] != rows[name].shift(fill_value="")
    numbers = table.body[[column for column in table.headed(words.TRIAL) if column not in games]]
    as_before = (rows["dealer"].diff() == 0) & ~rows["new_date"] & ~rows["new_game"]
    if games and numbers.empty and rows["new_game"].mean() > 0.5 and (lives or as_before.any()):
        raise table.question(f"if {table.headings[games[0]]!r} numbers single hands, head it hand")
    tied = as_before & (numbers == numbers.shift()).all(axis=1) & numbers.any(axis=1)
    return rows[~tied], np.flatnonzero(~tied)


def _still_in(
    table: Table, hands: pd.DataFrame, listed: ndarray, loses: ndarray, options: Options
) -> ndarray:
    """Follow everyone's lives, and refuse a deal that passes over someone who should be in."""

    def next_in(people: Iterable[int], after: int) -> int:
        return min(people, key=lambda chair: (chair - after - 1) % len(seating))

    seating, lives = options.seating, checks.whole("lives", options.lives, 1, MOST_LIVES)
    chairs, playing = range(len(seating)), np.zeros_like(listed)
    named, losers = ([set(compress(chairs, row)) for row in m.tolist()] for m in (listed, loses))
    present, dealers = set(chairs), hands["dealer"].tolist()
    left: dict[int, int] = {}  # The lives of those who have played in this game.
    for at, afresh in enumerate(hands["new_date"] | hands["new_game"]):
        alive = {chair for chair in present if left.get(chair)}
        if afresh := afresh or len(alive) < 2:
            left, present = {}, named[at] or present
            alive = present
        if named[at]:  # Those who are in but not listed have gone, and the new have arrived.
            present = (present - alive) | named[at]
            alive = {chair for chair in named[at] if left.get(chair, lives)}
        left = dict.fromkeys(alive, lives) | left
        if not (afresh or named[at]) and dealers[at] in alive:
            # The deal may pass to the left, stay, or go to a loser or a loser's neighbour.
            usual = next_in(alive, dealers[at - 1])
            by_loss = (next_in(alive, loser - 1) for loser in losers[at - 1])
            if dealers[at] not in (usual, dealers[at - 1]) and dealers[at] not in by_loss:
                why = f"the deal skips {seating[usual]}, who is still in if {lives=}"
                raise table.fault(hands.index[at], table.headed(words.DEALER)[0], why)
        playing[at, list(alive)] = True
        for loser in losers[at] & alive:
            left[loser] -= 1
    return playing


def _uneven_deal(
    table: Table, hands: pd.DataFrame, loses: ndarray, seating: Sequence[str], all_in: bool
) -> str:
    """Describe an uneven deal. Refuse one that suggests that someone was out, unless `all_in`."""
    dealers, at = hands["dealer"].to_numpy(), np.flatnonzero(~hands["new_date"][1:])
    steps = (dealers[at + 1] - dealers[at]) % len(seating)
    if (steps == 1).all():
        deals = np.bincount(dealers, minlength=len(seating))
        return "its people did not deal equally often" if np.ptp(deals) > 1 else ""
    if all_in or not steps.any() or loses[at, dealers[at + 1]].all():
        return "its deal does not pass round the table"
    first, step = at[steps != 1][0], steps[steps != 1][0]
    how = f"skips {seating[(dealers[first] + 1) % len(seating)]}" if step else "does not move"
    why = f"the deal {how}; if people come and go, add a playing column"
    knockout = {"losers are knocked out after N losses": {"lives": "N"}}
    raise table.fault(hands.index[first + 1], table.headed(words.DEALER)[0], why, knockout)
