"""Counting who lost, in pairs.

Each seat's losses are packed a bit to a hand, so that 64 hands' pair counts are one AND and one
bit count.
"""

from typing import NamedTuple

import numpy as np
from numba import uint8
from numpy import ndarray

from cardstats.compiling import count_bits, inlined, pasted
from cardstats.streams.rows import LANES

BYTES = LANES // 8  # Of one seat's bits.


class Losses(NamedTuple):
    """Pair counts, and room for the bits of one row of hands."""

    joint: ndarray
    bits: ndarray  # By [seat, 8 hands].
    words: ndarray  # The same memory, by [seat, 64 hands].


def new_losses(players: int) -> Losses:
    """Start counting."""
    bits = np.zeros((players, BYTES), np.uint8)
    return Losses(np.zeros((players, players), np.int64), bits, bits.view(np.uint64))


@pasted
def count_losers(losses: Losses, standings: ndarray, lowest: ndarray) -> None:
    """Add the seats that stand lowest in each lane to the pair counts."""
    joint, bits, words = losses
    for seat in range(len(joint)):
        _pack(standings[seat], lowest, bits[seat])
        for other in range(seat + 1):
            together = 0
            for word in range(BYTES // 8):
                together += count_bits(words[seat, word] & words[other, word])
            joint[seat, other] += together
            joint[other, seat] = joint[seat, other]


@inlined
def _pack(standing: ndarray, lowest: ndarray, packed: ndarray) -> None:
    for byte in range(BYTES):
        bits = uint8(0)
        for bit in range(8):
            lane = bit * BYTES + byte
            bits = uint8(bits | (uint8(1 << bit) if standing[lane] == lowest[lane] else uint8(0)))
        packed[byte] = bits
