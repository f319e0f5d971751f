"""The random numbers of one trial, in plain Python. This file defines what a seed deals.

Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011) turns a key and a counter into a block of four
32-bit words. The key is the seed, and the counter says what the words are for::

    (trial's low half, trial's high half, stage, purpose + 2**8 * block + 2**16 * attempt)

`stage` counts steps within a trial, such as the hands of a whole game. `attempt` is 0 unless the
word replaces one that was rejected to keep a draw exactly uniform.
"""

from collections.abc import Sequence
from functools import lru_cache
from math import prod
from typing import NamedTuple, TypeVar

# Saved runs record this. Raise it whenever any seed comes to give a different trial of any game.
DEALING_VERSION = 1

CARDS, CHOICES, DRAWS, MORE_CHOICES = range(4)  # The purposes.
WORDS_PER_STAGE = 4 * 2**8  # For each purpose.
CARDS_PER_WORD = 3
MULTIPLIERS = (0xD2511F53, 0xCD9E8D57)
KEY_STEPS = (0x9E3779B9, 0xBB67AE85)
WORD = 2**32
LOW_BITS = WORD - 1

Card = TypeVar("Card")


def philox(counter: Sequence[int], key: Sequence[int]) -> tuple[int, int, int, int]:
    """Return the block for a counter of four 32-bit words and a key of two."""
    a, b, c, d = counter
    first, second = MULTIPLIERS
    for left, right in _round_keys(*key):
        a, c = a * first, c * second
        a, b, c, d = c >> 32 ^ b ^ left, c & LOW_BITS, a >> 32 ^ d ^ right, a & LOW_BITS
    return a, b, c, d


@lru_cache(maxsize=16)
def _round_keys(left: int, right: int) -> list[tuple[int, int]]:
    return [
        ((left + n * KEY_STEPS[0]) % WORD, (right + n * KEY_STEPS[1]) % WORD) for n in range(10)
    ]


@lru_cache(maxsize=16)  # A block's four words are mostly wanted one after another.
def _block(seed: int, trial: int, stage: int, use: int) -> tuple[int, int, int, int]:
    return philox((trial & LOW_BITS, trial >> 32, stage, use), (seed & LOW_BITS, seed >> 32))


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


class Stream(NamedTuple):
    """The random numbers of one stage of one trial."""

    seed: int
    trial: int
    stage: int = 0

    def word(self, purpose: int, number: int, attempt: int = 0) -> int:
        """Return the `number`-th word for a purpose."""
        return _block(*self, purpose + (number // 4 << 8) + (attempt << 16))[number % 4]

    def indexes(self, purpose: int, number: int, sizes: Sequence[int]) -> list[int]:
        """Draw one exactly uniform index below each size, all from the `number`-th word."""
        attempt = 0
        while (indexes := split(self.word(purpose, number, attempt), sizes)) is None:
            attempt += 1
        return indexes

    def take(self, left: list[Card], count: int, number: int) -> tuple[list[Card], int]:
        """Take `count` cards at random out of `left`, three to a word from the `number`-th on.

        Returns the cards, and the number of the next unused word.
        """
        cards: list[Card] = []
        last = len(left) - count
        for size in range(len(left), last, -CARDS_PER_WORD):
            sizes = range(size, max(last, size - CARDS_PER_WORD), -1)
            cards += map(left.pop, self.indexes(CARDS, number, sizes))
            number += 1
        return cards, number

    def deal(self, pack: Sequence[Card], count: int) -> list[Card]:
        """Return the first `count` cards from a full pack."""
        return self.take(list(pack), count, 0)[0]
