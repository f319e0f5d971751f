"""Counting how games of several hands or draws end, and how long they last."""

from collections.abc import Callable

import numpy as np
from numba import uint64
from numpy import ndarray

from cardstats.compiling import inlined, lowest_bit
from cardstats.engines.contracts import Counted

USUAL_ROOM = 2**13  # For lengths, which have no upper limit.
ONE = uint64(1)


@inlined
def count_together(seats: int, joint: ndarray) -> None:
    """Count a game in which the seats in this mask had the event."""
    firsts = seats
    while firsts:
        seconds = seats
        while seconds:
            joint[lowest_bit(firsts), lowest_bit(seconds)] += 1
            seconds &= seconds - ONE
        firsts &= firsts - ONE


def counted_with_lengths(players: int, play: Callable[[ndarray, ndarray], bool]) -> Counted:
    """Call ``play(joint, lengths)`` on zeros, with more room each time until it returns True."""
    room = USUAL_ROOM
    while True:
        joint, lengths = np.zeros((players, players), np.int64), np.zeros(room, np.int64)
        if play(joint, lengths):
            return Counted(joint, lengths[: np.flatnonzero(lengths)[-1] + 1].copy())
        room *= 4


def places(order: ndarray, went_out: ndarray) -> ndarray:
    """Rank each trial's seats by `order`, with ties sharing the better place.

    Seats that did not go out get no place, which is 0, unless there is only one of them.
    """
    ahead = np.ones(order.shape, np.int8)
    for rival in order.T:
        ahead += rival[:, None] < order
    alone = (~went_out).sum(axis=1, keepdims=True) == 1
    return ahead * (went_out | alone)


def knockout_columns(event: str, exits: ndarray) -> dict[str, ndarray]:
    """Make a whole game's `records` from the hand in which each seat went out, or 0 if in none."""
    went_out = exits > 0
    return {
        event: went_out != (event == "wins"),
        "place": places(np.where(went_out, -exits, np.iinfo(np.int32).min), went_out),
        "hands": np.where(went_out, exits, exits.max(axis=1, keepdims=True)),
    }
