"""The rows on which a batch of hands is played."""

from typing import NamedTuple

import numpy as np
from numpy import ndarray

from cardstats.compiling import inlined
from cardstats.engines.kernels.plans import Plan
from cardstats.streams.rows import LANES, new_cards, new_rows, new_words

NO_HAND = 255  # As a lane's lowest standing, this matches no seat's, so nobody there loses.


class Table(NamedTuple):
    """A hand in each lane.

    `lost`, `asks` and `memory` may have fewer rows than there are seats, and seats then take turns
    with them, which keeps the table in the processor's fastest cache. See `row_for`.
    """

    trials: ndarray
    words: ndarray
    cards: ndarray  # A row for each seat, then the top of the pack.
    lost: ndarray  # What each seat lost, or else its `memory`.
    memory: ndarray  # Zeros, except in `BlogScript`.
    asks: ndarray  # Whether each seat asked to swap.
    standings: ndarray  # At the showdown. Under the plain rules these are the rows of `cards`.
    house_standings: ndarray | None  # The same rows, if house rules make them differ.
    lowest: ndarray


def new_table(plan: Plan, players: int, traced: bool = False, remembers: bool = False) -> Table:
    """Make the rows for up to `players` seats. If `traced`, every seat's turn is kept."""
    cards, rules = new_cards(players + 1), plan.rules
    house_standings = new_rows(players) if rules.pairs_cancel or rules.deck_king_loses else None
    return Table(
        trials=new_rows(1, np.int64)[0],
        words=new_words(),
        cards=cards,
        lost=new_rows(players + 1 if traced else 2),
        memory=new_rows(players + 1 if remembers else 1),
        asks=new_rows(players if traced else 1),
        standings=cards if house_standings is None else house_standings,
        house_standings=house_standings,
        lowest=new_rows(1)[0],
    )


@inlined
def row_for(seat: int, rows: int) -> int:
    """Return a seat's own row; or, if there are only one or two `rows`, the one that it shares."""
    return seat if rows > 2 else seat & (rows - 1)


@inlined
def fill(row: ndarray, value: int) -> None:
    """Set every lane of a row."""
    for lane in range(LANES):
        row[lane] = value


@inlined
def copy(row: ndarray, into: ndarray) -> None:
    """Copy a row."""
    for lane in range(LANES):
        into[lane] = row[lane]
