"""Counting who lost, in pairs.

Each seat's losses are packed a bit to a hand, so that 64 hands' pair counts are one AND and one
bit count. Several batches are packed before any is counted, to make those loops long.
"""

from typing import NamedTuple

import numpy as np
from numba import uint8
from numpy import ndarray

from cardstats.compiling import inlined, kernel
from cardstats.games.chase_the_ace.rules import TIES
from cardstats.streams.bits import count_bits
from cardstats.streams.rows import LANES, new_rows

FIRST, LAST = TIES.index("first"), TIES.index("last")
BYTES = LANES // 8  # Of one seat's bits for one batch.


class Losses(NamedTuple):
    """Pair counts, and the bits that have yet to be added to them."""

    joint: ndarray
    ties: int
    bits: ndarray
    used: ndarray  # One number: the bytes in use in each row of `bits`.


@kernel
def new_losses(players: int, ties: int) -> Losses:
    """Start counting."""
    joint = np.zeros((players, players), np.int64)
    return Losses(joint, ties, new_rows(players), np.zeros(1, np.int64))


@inlined
def note_losers(losses: Losses, cards: ndarray, lowest: ndarray) -> None:
    """Note the seats that hold the lowest card of each lane."""
    for seat in range(len(losses.joint)):
        card, packed = cards[seat], losses.bits[seat, losses.used[0] :]
        for byte in range(BYTES):
            bits = uint8(0)
            for bit in range(8):
                lane = bit * BYTES + byte
                bits = uint8(bits | (uint8(1 << bit) if card[lane] == lowest[lane] else uint8(0)))
            packed[byte] = bits
    losses.used[0] += BYTES
    if losses.used[0] == LANES:
        add_up(losses)


@kernel
def add_up(losses: Losses) -> None:
    """Break any ties, and add the noted hands to the pair counts."""
    bits, players, words = losses.bits.view(np.uint64), len(losses.joint), losses.used[0] // 8
    if losses.ties in (FIRST, LAST):
        for word in range(words):
            settled = np.uint64(0)
            for place in range(players):
                seat = place if losses.ties == FIRST else players - 1 - place
                bits[seat, word] &= ~settled
                settled |= bits[seat, word]
    for a in range(players):
        for b in range(a + 1):
            together = 0
            for word in range(words):
                together += count_bits(bits[a, word] & bits[b, word])
            losses.joint[a, b] += together
            losses.joint[b, a] = losses.joint[a, b]
    losses.used[0] = 0
