"""Counting who lost, in pairs.

Each seat's losses are packed a bit to a hand, so that 64 hands' pair counts are one AND and one
bit count. Several batches are packed before any is counted, to make those loops long.
"""

from typing import NamedTuple

import numpy as np
from numba import uint8
from numpy import ndarray

from cardstats.compiling import count_bits, inlined, pasted
from cardstats.streams.rows import LANES, new_rows

BATCHES = 8  # Whose bits fill a row.
BYTES = LANES // 8  # Of one seat's bits for one batch.


class Losses(NamedTuple):
    """Pair counts, and the bits that have yet to be added to them."""

    joint: ndarray
    bits: ndarray  # By [seat, batch, byte].
    words: ndarray  # The same memory, by [seat, 64 hands].
    noted: ndarray  # One number: the batches in `bits`.


def new_losses(players: int) -> Losses:
    """Start counting."""
    joint, rows = np.zeros((players, players), np.int64), new_rows(players)
    bits = rows.reshape(players, BATCHES, BYTES)
    return Losses(joint, bits, rows.view(np.uint64), np.zeros(1, np.int64))


@pasted
def note_losers(losses: Losses, standings: ndarray, lowest: ndarray, is_last: bool) -> None:
    """Note the seats that stand lowest in each lane. The counts are complete after the last."""
    joint, bits, words, noted = losses
    for seat in range(len(joint)):
        _pack(standings[seat], lowest, bits[seat, noted[0]])
    noted[0] += 1
    if noted[0] == BATCHES or is_last:
        _add_up(words, noted[0] * BYTES // 8, joint)
        noted[0] = 0


@inlined
def _pack(standing: ndarray, lowest: ndarray, packed: ndarray) -> None:
    for byte in range(BYTES):
        bits = uint8(0)
        for bit in range(8):
            lane = bit * BYTES + byte
            bits = uint8(bits | (uint8(1 << bit) if standing[lane] == lowest[lane] else uint8(0)))
        packed[byte] = bits


@inlined
def _add_up(words: ndarray, used: int, joint: ndarray) -> None:
    """Add the first words of each row to the pair counts."""
    for a in range(len(joint)):
        for b in range(a + 1):
            together = 0
            for word in range(used):
                together += count_bits(words[a, word] & words[b, word])
            joint[a, b] += together
            joint[b, a] = joint[a, b]
