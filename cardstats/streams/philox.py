"""The random numbers of one trial, in plain Python. This file defines what a seed deals.

Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011) turns a key and a counter into a block of four
32-bit words. The key is the seed, and the counter says what the words are for::

    (trial's low half, trial's high half, stage, purpose + 2**8 * block + 2**16 * attempt)

`stage` counts steps within a trial, such as the hands of a whole game. `attempt` is 0 unless the
word replaces one that was rejected to keep a draw exactly uniform.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import prod
from typing import TypeVar

# Saved runs record this. Raise it whenever any seed comes to give a different trial of any game.
DEALING_VERSION = 1

CARDS, CHOICES, DRAWS = range(3)  # The purposes.
CARDS_PER_WORD = 3
MULTIPLIERS = (0xD2511F53, 0xCD9E8D57)
KEY_STEPS = (0x9E3779B9, 0xBB67AE85)
WORD = 2**32

Card = TypeVar("Card")


def philox(counter: Sequence[int], key: Sequence[int]) -> tuple[int, int, int, int]:
    """Return the block for a counter of four 32-bit words and a key of two."""
    a, b, c, d = counter
    left, right = key
    for _ in range(10):
        a_high, a_low = divmod(a * MULTIPLIERS[0], WORD)
        c_high, c_low = divmod(c * MULTIPLIERS[1], WORD)
        a, b, c, d = c_high ^ b ^ left, c_low, a_high ^ d ^ right, a_low
        left, right = (left + KEY_STEPS[0]) % WORD, (right + KEY_STEPS[1]) % WORD
    return a, b, c, d


def split(word: int, sizes: Sequence[int], span: int = WORD) -> list[int] | None:
    """Turn a word below `span` into one index below each size, or reject it.

    This is Lemire's multiply-and-reject method for the product of the sizes, read off digit by
    digit. Every combination of indexes comes from equally many of the accepted words.
    """
    indexes = []
    for size in sizes:
        index, word = divmod(word * size, span)
        indexes.append(index)
    return indexes if word >= span % prod(sizes) else None


@dataclass(frozen=True)
class Stream:
    """The random numbers of one stage of one trial."""

    seed: int
    trial: int
    stage: int = 0

    def word(self, purpose: int, number: int, attempt: int = 0) -> int:
        """Return the `number`-th word for a purpose."""
        block, place = divmod(number, 4)
        use = purpose + (block << 8) + (attempt << 16)
        counter = (self.trial % WORD, self.trial // WORD, self.stage, use)
        return philox(counter, (self.seed % WORD, self.seed // WORD))[place]

    def indexes(self, purpose: int, number: int, sizes: Sequence[int]) -> list[int]:
        """Draw one exactly uniform index below each size, all from the `number`-th word."""
        attempt = 0
        while (indexes := split(self.word(purpose, number, attempt), sizes)) is None:
            attempt += 1
        return indexes

    def deal(self, pack: Sequence[Card], count: int) -> list[Card]:
        """Take `count` cards at random from `pack`, one at a time."""
        left = list(pack)
        sizes = range(len(left), len(left) - count, -1)
        return [
            left.pop(index)
            for number, first in enumerate(range(0, count, CARDS_PER_WORD))
            for index in self.indexes(CARDS, number, sizes[first : first + CARDS_PER_WORD])
        ]

    def chooses(self, number: int, chance: float) -> bool:
        """Say yes with the given chance, to the nearest 2**-32."""
        return self.word(CHOICES, number) < round(chance * WORD)
