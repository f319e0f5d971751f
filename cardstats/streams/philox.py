"""The random numbers of one trial, in plain Python. This file defines what a seed deals.

Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011) turns a key and a counter into a block of four
32-bit words. The key is the seed, and the counter says what the words are for::

    (trial's low half, trial's high half, stage, purpose + 2**8 * block + 2**16 * attempt)

`stage` counts steps within a trial, such as the hands of a whole game. `attempt` is 0 unless the
word replaces one that was rejected to keep a draw exactly uniform.

`block_at` and `digits` take arrays of trials and words too, which is how `batch` uses them.
"""

from collections.abc import Sequence
from functools import lru_cache
from math import ceil, prod
from typing import Any, NamedTuple

# Saved runs record this. Raise it whenever any seed comes to give a different trial of any game.
DEALING_VERSION = 1

PURPOSES = 4
CARDS, CHOICES, DRAWS, MORE_CHOICES = range(PURPOSES)
WORDS_PER_STAGE = 4 * 2**8  # For cards, and for choices.
WHOLE_TRIAL = DRAWS, MORE_CHOICES  # These are numbered through the trial, with no limit.
CARDS_PER_WORD = 3
MULTIPLIERS = (0xD2511F53, 0xCD9E8D57)
KEY_STEPS = (0x9E3779B9, 0xBB67AE85)
WORD = 2**32
LOW_BITS = WORD - 1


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


def block_at(
    seed: int, trial: Any, stage: int, purpose: int, block: Any, attempt: int = 0
) -> tuple[Any, ...]:
    """Return a purpose's words from ``4 * block`` on."""
    if purpose in WHOLE_TRIAL:  # Their blocks take the place of the stages.
        stage, block = block, 0
    counter = trial & LOW_BITS, trial >> 32, stage, purpose + (block << 8) + (attempt << 16)
    return philox(counter, (seed & LOW_BITS, seed >> 32))


_recent_block = lru_cache(maxsize=16)(block_at)  # Its words are mostly wanted one after another.


def digits(word: Any, sizes: Sequence[int], bits: int = 32) -> tuple[list[Any], Any]:
    """Turn a word into one index below each size, and say whether the word is accepted.

    This is Lemire's multiply-and-reject method for the product of the sizes, read off digit by
    digit. Every combination of indexes comes from equally many of the accepted words.
    """
    indexes, span = [], 1 << bits
    for size in sizes:
        product = word * size
        indexes.append(product >> bits)
        word = product & span - 1
    return indexes, word >= span % prod(sizes)


def words_for(count: int) -> int:
    """Return the number of words that a deal of `count` cards takes."""
    return ceil(count / CARDS_PER_WORD)


@lru_cache(maxsize=1024)
def sizes_by_word(left: int, count: int) -> list[tuple[int, ...]]:
    """List how many cards are left at each draw of a deal, with the draws of each word together."""
    sizes = tuple(range(left, left - count, -1))
    return [sizes[first : first + CARDS_PER_WORD] for first in range(0, count, CARDS_PER_WORD)]


class Stream(NamedTuple):
    """The random numbers of one stage of one trial."""

    seed: int
    trial: int
    stage: int = 0

    def word(self, purpose: int, number: int, attempt: int = 0) -> int:
        """Return the `number`-th word for a purpose."""
        return _recent_block(*self, purpose, number // 4, attempt)[number % 4]

    def indexes(self, purpose: int, number: int, sizes: Sequence[int]) -> list[int]:
        """Draw one exactly uniform index below each size, all from the `number`-th word."""
        attempt, accepted = 0, False
        while not accepted:
            indexes, accepted = digits(self.word(purpose, number, attempt), sizes)
            attempt += 1
        return indexes

    def places(self, first_word: int, left: int, count: int) -> list[int]:
        """Draw `count` of `left` cards. Each is given as its place among those still left."""
        words = enumerate(sizes_by_word(left, count), first_word)
        return [place for number, sizes in words for place in self.indexes(CARDS, number, sizes)]
