"""Counting who lost, in pairs.

Each seat's losses are packed a bit to a hand, so that 64 hands' pair counts are one AND and one
bit count. Several batches are packed before any is counted, to make those loops long.
"""

from typing import NamedTuple

import numpy as np
from numba import uint8
from numpy import ndarray

from cardstats.compiling import inlined, kernel
from cardstats.games.chase_the_ace import turn
from cardstats.streams.bits import count_bits
from cardstats.streams.rows import LANES, new_rows

loses = inlined(turn.loses)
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
    if losses.ties != turn.ALL:
        for word in range(words):
            # One pass spares seats for the sake of earlier ones, and the other of later ones.
            earlier = later = nobody = np.uint64(0)
            for seat in range(players):
                holds = bits[seat, word]
                bits[seat, word] = loses(holds, earlier, nobody, losses.ties)
                earlier |= holds
            for seat in range(players - 1, -1, -1):
                holds = bits[seat, word]
                bits[seat, word] = loses(holds, nobody, later, losses.ties)
                later |= holds
    for a in range(players):
        for b in range(a + 1):
            together = 0
            for word in range(words):
                together += count_bits(bits[a, word] & bits[b, word])
            losses.joint[a, b] += together
            losses.joint[b, a] = losses.joint[a, b]
    losses.used[0] = 0
