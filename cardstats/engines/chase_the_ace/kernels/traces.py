"""Copying each hand off a kernel's table, for `records` and `contrast`.

A *trace* is an array by [plane, seat, trial]. The first plane says who lost, and a full trace has
the others too. The seat after the dealer is the top of the pack.
"""

from typing import Any

import numpy as np
from numpy import ndarray

from cardstats.compiling import inlined, pasted
from cardstats.engines.chase_the_ace.kernels.playing import Rows
from cardstats.games.chase_the_ace import turn
from cardstats.games.chase_the_ace.rules import ChaseTheAce

LOSES, DEALT, ASKS, LOST, FINAL = range(5)
PLANES = 5


def new_trace(players: int, trials: int, full: bool) -> ndarray:
    """Make room for a trace."""
    return np.empty((PLANES if full else 1, players + 1, trials), np.uint8)


@inlined
def _copy_rows(rows: ndarray, plane: ndarray, first: int, lanes: int) -> None:
    """Copy some lanes of each row into a plane, from its `first` trial on."""
    for seat in range(min(len(rows), len(plane))):
        row, into = rows[seat], plane[seat, first:]
        for lane in range(lanes):
            into[lane] = row[lane]


@pasted
def trace_deal(cards: ndarray, trace: ndarray, first: int, lanes: int) -> None:
    """Copy the hands just dealt into a trace, from its `first` trial on."""
    if len(trace) == PLANES:
        _copy_rows(cards, trace[DEALT], first, lanes)


@pasted
def trace_play(table: Rows, trace: ndarray, first: int, lanes: int) -> None:
    """Copy the hands just played into a trace, from its `first` trial on."""
    for seat in range(trace.shape[1] - 1):
        standing, lowest, into = table.standings[seat], table.lowest, trace[LOSES, seat, first:]
        for lane in range(lanes):
            into[lane] = standing[lane] == lowest[lane]
    if len(trace) == PLANES:
        for plane, rows in (ASKS, table.asks), (LOST, table.lost), (FINAL, table.cards):
            _copy_rows(rows, trace[plane], first, lanes)


def columns_of(game: ChaseTheAce, trace: ndarray) -> dict[str, ndarray]:
    """Turn a full trace into the columns of `records`."""
    planes: Any = trace.view(np.int8)
    players = game.players
    dealt, asks = planes[DEALT], planes[ASKS, :players]
    blocking: Any = np.array([[game.blocking_rank(seat)] for seat in range(players)], np.int8)
    swapped: Any = turn.swaps(asks, dealt[1:], blocking)
    if game.kings_shown:  # A strategy that does not watch may ask, but is seen to keep.
        asks[:-1] = swapped[:-1]
    held = dealt[:players].copy()
    for seat in range(1, players):
        held[seat] = np.where(swapped[seat - 1], held[seat - 1], held[seat])
    columns: dict[str, Any] = {
        "loses": trace[LOSES].view(bool),
        "dealt": dealt,
        "held": held,
        "lost": planes[LOST],
        "move": turn.move(asks, swapped),
        "final": planes[FINAL],
    }
    return {name: values[:players].T for name, values in columns.items()}
