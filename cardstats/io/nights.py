"""A score sheet with a row for each hand, naming its dealer and its losers.

People are not seats, because the deal moves. Nor is the table always full: players are knocked out,
arrive and leave. Counting someone who is out as if they were seated invents a curse of the dealer,
who is always in. So who played each hand is followed, and checked against the way the deal passes.

Each person is known by their chair, which is their place in the seating order.
"""

import re
from collections.abc import Sequence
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
    free = hands["new_date"].to_numpy() | playing.any(axis=1)  # Anyone may deal these hands.
    if lives is not None:
        playing, new_game = _still_in(hands, playing, loses, lives)
        free |= new_game
    elif not listed:
        playing[:] = True
    for row in hands.index[playing.sum(axis=1) < 2][:1]:
        raise table.fault(row, listed[0], "it must list at least two who played that hand")
    deals = hands["dealer"].to_numpy()[:, None] == np.arange(len(seating))
    for at, chair in np.argwhere((deals | (loses > 0)) & ~playing)[:1]:
        why = "is not listed as playing" if lives is None else f"is out by then, with {lives=}"
        column = dealer if deals[at, chair] else loser
        raise table.fault(hands.index[at], column, f"{seating[chair]} {why}")
    _check_deal(table, hands.assign(free=free), playing, loses > 0, options)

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
    hands: pd.DataFrame, listed: ndarray, loses: ndarray, lives: int
) -> tuple[ndarray, ndarray]:
    """Follow everyone's lives. Return who played each hand, and which hands began a game."""
    lives, chairs = checks.whole("lives", lives, 1, MOST_LIVES), range(listed.shape[1])
    named, losers = ([set(compress(chairs, row)) for row in m.tolist()] for m in (listed, loses))
    playing, begins = np.zeros_like(listed), (hands["new_date"] | hands["new_game"]).tolist()
    present, left = set(chairs), dict[int, int]()  # The lives of those who have been in this game.
    for at in range(len(hands)):
        alive = {chair for chair in present if left.get(chair)}
        if begins[at] or len(alive) < 2:
            begins[at], left, present = True, {}, named[at] or present
            alive = present
        if named[at]:  # Those who are in but not listed have gone, and the new have arrived.
            present = (present - alive) | named[at]
            alive = {chair for chair in named[at] if left.get(chair, lives)}
        left = dict.fromkeys(alive, lives) | left
        playing[at, list(alive)] = True
        for loser in losers[at] & alive:
            left[loser] -= 1
    return playing, np.array(begins)


def _check_deal(
    table: Table, hands: pd.DataFrame, playing: ndarray, loses: ndarray, options: Options
) -> None:
    """Refuse a deal that suggests that someone was out, and see whether it went evenly round.

    It may pass to the left, stay, or go to a loser. Without lives, it must keep to one of those.
    """
    dealers, chairs = hands["dealer"].to_numpy(), playing.shape[1]
    before, free = np.roll(dealers, 1), hands["free"].to_numpy() | (np.arange(len(hands)) == 0)
    # A deal that goes to a chair reaches this hand's dealer if nobody else is in between.
    gap = (dealers[:, None] - np.arange(chairs)) % chairs
    reaches = gap < np.where(playing & (gap > 0), gap, chairs).min(axis=1, keepdims=True)
    passes = reaches[np.arange(len(hands)), (before + 1) % chairs]
    ways = free | [passes, dealers == before, (reaches & np.roll(loses, 1, axis=0)).any(axis=1)]
    fits = ways.any(axis=0) if options.lives else ways[0] | ways.all(axis=1).any()
    for at in np.flatnonzero(~fits)[:1]:
        due = (before[at] + 1 + np.roll(playing[at], -before[at] - 1).argmax()) % chairs
        why = f"the deal skips {options.seating[due]}; if people come and go, add a playing column"
        knockout = {"losers are knocked out after N losses": {"lives": "N"}}
        raise table.fault(hands.index[at], table.headed(words.DEALER)[0], why, knockout)
    evenly = np.ptp(np.bincount(dealers, minlength=chairs)) <= 1
    table.alike = bool(playing.all() and evenly and (passes | hands["new_date"])[1:].all())
