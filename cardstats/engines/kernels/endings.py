"""Counting how whole games end, and how long they last."""

from collections.abc import Callable

import numpy as np
from numba import uint64
from numpy import ndarray

from cardstats.compiling import inlined
from cardstats.engines.engine import Counted
from cardstats.streams.bits import lowest_bit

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
