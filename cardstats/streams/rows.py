"""The streams of `philox`, for thousands of trials side by side.

A *lane* is one trial's place in a batch, and a *row* holds one value for every lane. Kernels are
short branch-free loops along rows, which LLVM turns into vector instructions. numba widens integer
arithmetic to 64 bits, so the casts back to a narrow type are what keeps the vectors full.
"""

import numpy as np
from numba import uint8, uint32, uint64
from numpy import ndarray

from cardstats.compiling import inlined, pasted
from cardstats.streams.philox import CARDS, CARDS_PER_WORD, KEY_STEPS, MULTIPLIERS, WORD

Sizes = tuple[int, int, int]
Block = tuple[int, int, int, int]
LANES = 2048
LOW_HALF, HALF = np.uint64(WORD - 1), np.uint64(32)


def new_rows(count: int, dtype: type = np.uint8) -> ndarray:
    """Make `count` rows of zeros, aligned so that no vector straddles two cache lines."""
    size = count * LANES * np.dtype(dtype).itemsize
    room = np.zeros(size + 64, np.uint8)
    first = -room.ctypes.data % 64
    return room[first : first + size].view(dtype).reshape(count, LANES)


def new_cards(count: int) -> ndarray:
    """Make the rows in which to deal `count` cards, which come three to a word."""
    return new_rows(count + -count % CARDS_PER_WORD)


def new_words() -> ndarray:
    """Make the rows for a block's four words. Keeping them as 64 bits saves narrowing them."""
    return new_rows(4, np.uint64)


@inlined
def number_lanes(trials: ndarray, first: int, step: int) -> None:
    """Give the lanes the trials `first`, `first` + `step`, and so on."""
    for lane in range(LANES):
        trials[lane] = first
        first += step


@inlined
def _five_rounds(block: Block, seed: int, done: int) -> Block:
    """Take a block through half of Philox's rounds, after the `done` that it has had."""
    a, b, c, d = block
    for number in range(5):
        left = uint64(seed) + uint64((done + number) * KEY_STEPS[0])
        right = (uint64(seed) >> HALF) + uint64((done + number) * KEY_STEPS[1])
        a, c = (a & LOW_HALF) * uint64(MULTIPLIERS[0]), (c & LOW_HALF) * uint64(MULTIPLIERS[1])
        a, b, c, d = (c >> HALF) ^ b ^ left, c, (a >> HALF) ^ d ^ right, a
    return a, b, c, d


@inlined
def block_of(seed: int, trial: int, stage: int, use: int) -> Block:
    """Return four Philox words, each in the low half of 64 bits whose high half is junk."""
    counter = uint64(trial), uint64(trial) >> HALF, uint64(stage), uint64(use)
    return _five_rounds(_five_rounds(counter, seed, 0), seed, 5)


@inlined
def fill_words(
    seed: int, trials: ndarray, lanes: int, stage: int, use: int, words: ndarray
) -> None:
    """Write each lane's block into four rows. Only the low half of each entry is the word."""
    a, b, c, d = words[0], words[1], words[2], words[3]
    # Each round waits for the last. With two short loops, the processor overlaps more lanes.
    for lane in range(lanes):
        counter = uint64(trials[lane]), uint64(trials[lane]) >> HALF, uint64(stage), uint64(use)
        a[lane], b[lane], c[lane], d[lane] = _five_rounds(counter, seed, 0)
    for lane in range(lanes):
        halfway = a[lane], b[lane], c[lane], d[lane]
        a[lane], b[lane], c[lane], d[lane] = _five_rounds(halfway, seed, 5)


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
def _split_row(
    seed: int,
    trials: ndarray,
    stage: int,
    number: int,
    sizes: Sizes,
    words: ndarray,
    cards: ndarray,
) -> None:
    """Turn each lane's `number`-th word into three indexes, in three rows of `cards`."""
    outcomes, first = sizes[0] * sizes[1] * sizes[2], CARDS_PER_WORD * number
    row, fair = words[number % 4], uint64(WORD % outcomes)
    while True:
        shortfalls = uint64(0)  # Its top bit is set by a word that must be rejected.
        for lane in range(LANES):
            word = row[lane]
            for draw in range(CARDS_PER_WORD):
                word = (word & LOW_HALF) * uint64(uint32(sizes[draw]))
                cards[uint64(first + draw), lane] = word >> HALF
            shortfalls |= (word & LOW_HALF) - fair
        if not shortfalls >> uint64(63):
            return
        for lane in range(LANES):
            if uint32(row[lane] * uint64(outcomes)) < fair:
                row[lane] = fair_word(seed, trials[lane], stage, CARDS, number, outcomes)


@inlined
def _past(index: int, taken: int) -> int:
    return uint8(index + uint8(index >= taken))


@inlined
def _decode(cards: ndarray, count: int) -> None:
    """Turn indexes into card numbers.

    An index counts only the cards still in the pack, so it becomes a card number by stepping over
    each earlier draw, latest first (Lehmer decoding).
    """
    # Stepping over a word's three draws in one loop saves most of the loads and stores.
    for earlier in range((count - 1) // 3 * 3, -1, -3):
        first, second, third = cards[earlier], cards[earlier + 1], cards[earlier + 2]
        for later in range(earlier + 3, count):
            card = cards[later]
            for lane in range(LANES):
                card[lane] = _past(_past(_past(card[lane], third[lane]), second[lane]), first[lane])
        for lane in range(LANES):
            third[lane] = _past(_past(third[lane], second[lane]), first[lane])
            second[lane] = _past(second[lane], first[lane])


@pasted
def deal(
    seed: int, trials: ndarray, stage: int, pack: int, count: int, cards: ndarray, words: ndarray
) -> None:
    """Fill `count` rows with distinct card numbers below `pack`, from `Stream.places`."""
    for first in range(0, count, CARDS_PER_WORD):
        number, left, wanted = first // CARDS_PER_WORD, pack - first, count - first
        if number % 4 == 0:
            fill_words(seed, trials, LANES, stage, CARDS + (number // 4 << 8), words)
        sizes = (left, left - 1 if wanted > 1 else 1, left - 2 if wanted > 2 else 1)
        _split_row(seed, trials, stage, number, sizes, words, cards)
    _decode(cards, count)


@inlined
def to_ranks(cards: ndarray, count: int, suits: int) -> None:
    """Turn `count` rows of card numbers into ranks."""
    for place in range(count):
        row = cards[place]
        if suits == 4:
            for lane in range(LANES):
                row[lane] = (row[lane] >> 2) + 1
        else:
            for lane in range(LANES):
                row[lane] = _quotient(row[lane], suits) + 1


@inlined
def _quotient(card: int, suits: int) -> int:
    """Divide by long division, since vectors have no instruction for it. The answer is below 32."""
    quotient = uint8(0)
    for step in range(5):
        part = suits << 4 - step
        part = uint8(part if part < 255 else 255)
        fits = card >= part
        card, quotient = uint8(card - part) if fits else card, uint8(2 * quotient + fits)
    return quotient
