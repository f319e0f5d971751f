"""The streams of `philox`, for thousands of trials side by side.

A *lane* is one trial's place in a batch, and a *row* holds one value for every lane. Kernels are
short branch-free loops along rows, which LLVM turns into vector instructions. numba widens integer
arithmetic to 64 bits, so the casts back to a narrow type are what keeps the vectors full.
"""

import numpy as np
from numba import uint8, uint16, uint32, uint64
from numpy import ndarray

from cardstats.compiling import inlined, kernel
from cardstats.streams.philox import CARDS, CARDS_PER_WORD, KEY_STEPS, MULTIPLIERS, WORD

LANES = 2048
LOW_HALF, HALF = np.uint64(WORD - 1), np.uint64(32)


@kernel
def new_rows(count: int) -> ndarray:
    """Make `count` rows of zero bytes, aligned so that no vector straddles two cache lines."""
    room = np.zeros(count * LANES + 64, np.uint8)
    first = 64 - np.int64(room.ctypes.data) % 64
    return room[first : first + count * LANES].reshape(count, LANES)


@kernel
def new_cards(count: int) -> ndarray:
    """Make the rows in which to deal `count` cards, which come three to a word."""
    return new_rows(count + -count % CARDS_PER_WORD)


@kernel
def new_wide_rows(count: int) -> ndarray:
    """Make rows of 64-bit numbers. Words are kept in these, which saves narrowing them."""
    return new_rows(8 * count).reshape(-1).view(np.uint64).reshape(count, LANES)


@inlined
def number_lanes(trials: ndarray, first: int, step: int) -> None:
    """Give the lanes the trials `first`, `first` + `step`, and so on."""
    for lane in range(len(trials)):
        trials[lane] = first + step * lane


@inlined
def block_of(seed: int, trial: int, stage: int, use: int) -> tuple[int, int, int, int]:
    """Return four Philox words, each in the low half of 64 bits whose high half is junk."""
    a, b, c, d = uint64(trial), uint64(trial) >> HALF, uint64(stage), uint64(use)
    left, right = uint64(seed), uint64(seed) >> HALF
    for _ in range(10):
        a, c = (a & LOW_HALF) * uint64(MULTIPLIERS[0]), (c & LOW_HALF) * uint64(MULTIPLIERS[1])
        a, b, c, d = (c >> HALF) ^ b ^ left, c, (a >> HALF) ^ d ^ right, a
        left, right = left + uint64(KEY_STEPS[0]), right + uint64(KEY_STEPS[1])
    return a, b, c, d


@inlined
def fill_words(
    seed: int, trials: ndarray, stage: int, purpose: int, block: int, words: ndarray
) -> None:
    """Write each lane's block into four rows. Only the low half of each entry is the word."""
    flat = words.reshape(-1)  # Rows a constant distance apart provably cannot overlap.
    for lane in range(len(trials)):
        four = block_of(seed, trials[lane], stage, purpose + (block << 8))
        for place in range(4):
            flat[place * LANES + lane] = four[place]


@inlined
def fair_word(seed: int, trial: int, stage: int, purpose: int, number: int, outcomes: int) -> int:
    """Return the first attempt at a word that is accepted for a draw among `outcomes`."""
    use = purpose + (number // 4 << 8)
    while True:
        word = block_of(seed, trial, stage, use)[number % 4] & LOW_HALF
        if uint32(word * uint64(outcomes)) >= WORD % outcomes:
            return word
        use += 1 << 16


@inlined
def _split(word: int, sizes: tuple[int, int, int], rows: ndarray, lane: int) -> int:
    """Write a word's three indexes down a lane, and return what is left of the word."""
    for draw in range(CARDS_PER_WORD):
        word = (word & LOW_HALF) * uint64(uint32(sizes[draw]))
        rows[draw * LANES + lane] = word >> HALF
    return uint64(word & LOW_HALF)


@inlined
def _split_row(words: ndarray, sizes: tuple[int, int, int], rows: ndarray) -> int:
    """Split a row of words, and return the least that is left of any."""
    least = uint64(LOW_HALF)
    for lane in range(len(words)):
        least = min(least, _split(words[lane], sizes, rows, lane))
    return least


@inlined
def _past(index: int, taken: int) -> int:
    return uint8(index + uint8(index >= taken))


@inlined
def deal(
    seed: int, trials: ndarray, stage: int, pack: int, count: int, cards: ndarray, words: ndarray
) -> None:
    """Fill `count` rows with distinct card numbers below `pack`, as `Stream.deal` would.

    Nothing is shuffled. An index counts only the cards still in the pack, so it becomes a card
    number by stepping over each earlier draw, latest first (Lehmer decoding).
    """
    lanes = len(trials)
    for number, first in enumerate(range(0, count, CARDS_PER_WORD)):
        if number % 4 == 0:
            fill_words(seed, trials, stage, CARDS, number // 4, words)
        left, wanted = pack - first, count - first
        sizes = (left, left - 1 if wanted > 1 else 1, left - 2 if wanted > 2 else 1)
        outcomes = sizes[0] * sizes[1] * sizes[2]
        row = words[number % 4, :lanes]
        rows = cards[first:].reshape(-1)
        fair = uint64(WORD % outcomes)
        # Few rows hold a rejected word, so the vector loop only notes whether this one does.
        if _split_row(row, sizes, rows) < fair:
            for lane in range(lanes):
                if uint32(row[lane] * uint64(outcomes)) < fair:
                    word = fair_word(seed, trials[lane], stage, CARDS, number, outcomes)
                    _split(word, sizes, rows, lane)
    # Stepping over two earlier draws in one loop halves the loads and stores.
    for earlier in range(count - count % 2 - 2, -1, -2):
        pair = cards[earlier:].reshape(-1)
        for later in range(earlier + 2, count):
            card = cards[later]
            for lane in range(lanes):
                card[lane] = _past(_past(card[lane], pair[LANES + lane]), pair[lane])
        for lane in range(lanes):
            pair[LANES + lane] = _past(pair[LANES + lane], pair[lane])


@inlined
def to_ranks(cards: ndarray, suits: int, lanes: int) -> None:
    """Turn rows of card numbers into ranks."""
    # Vectors have no division, nor any multiplication of bytes. So take two lanes as one 16-bit
    # number, and divide each by a shift, or by a reciprocal that is exact for every legal pack.
    reciprocal = uint16(2047 // suits + 1)
    for row in range(len(cards)):
        pairs = cards[row].view(np.uint16)[: (lanes + 1) // 2]
        if suits == 4:
            for pair in range(len(pairs)):
                pairs[pair] = uint16(pairs[pair] >> 2 & 0x3F3F) + 0x0101
        else:
            for pair in range(len(pairs)):
                even = uint16(uint16(pairs[pair] & 255) * reciprocal) >> 11
                odd = uint16(uint16(pairs[pair] >> 8) * reciprocal) >> 11
                pairs[pair] = uint16(even) + uint16(odd << 8) + 0x0101
