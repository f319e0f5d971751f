"""Piles: sets of cards in which only the number of each kind matters."""

from collections.abc import Iterator
from math import perm

import numpy as np
from numba import uint32
from numpy import ndarray

from cardstats.compiling import row_kernel


def pile_counts(sizes: ndarray, most: int) -> list[int]:
    """Count the piles of 0 to `most` cards from kinds of these sizes, without listing them."""
    ways = np.ones(1, dtype=object)
    for size in sizes:
        ways = np.convolve(ways, np.ones(int(size) + 1, dtype=object))[: most + 1]
    return [*ways, *[0] * (most + 1 - len(ways))]


def piles(sizes: ndarray, kinds: ndarray, most: int) -> Iterator[tuple[ndarray, ndarray]]:
    """List the piles of the marked `kinds` that have 0 cards, then 1, and so on up to `most`.

    Each list is two tables by [pile, kind]: the cards left outside the pile, and the pile that one
    more such card makes, or -1. In the last list, every pile that could be made is called 0.
    """
    left = sizes[None].copy()
    for count in pile_counts(sizes[kinds], most)[1:]:
        following = np.empty((count, len(sizes)), np.uint8)
        after = np.full(left.shape, -1, np.int32)
        _grow(left, sizes, np.flatnonzero(kinds), following, after, np.empty(count + 1, np.int32))
        yield left, after
        left = following
    yield left, np.where(kinds & (left > 0), np.int32(0), np.int32(-1))


def ways_to_deal(sizes: ndarray, counts: ndarray, dtype: type) -> ndarray:
    """Count the ways to deal each pile's `counts` in one given order of kinds."""
    ways: ndarray = np.ones(len(counts), dtype)
    for size, column in zip(sizes.tolist(), counts.T, strict=True):
        falling = [perm(size, count) for count in range(column.max(initial=0) + 1)]
        if dtype is np.int64:
            falling = [(each + 2**63) % 2**64 - 2**63 for each in falling]
        ways *= np.array(falling, dtype)[column]
    return ways


@row_kernel
def _grow(
    left: ndarray,
    sizes: ndarray,
    kinds: ndarray,
    following: ndarray,
    after: ndarray,
    holders: ndarray,
) -> None:
    """Fill in the piles `following`, which are one card larger, and where each pile and kind leads.

    Piles are kept in dictionary order, which adding a card of a given kind preserves. So the n-th
    pile with room for a kind leads to the n-th larger pile that holds it, and nothing is searched.
    """
    count, width = following.shape
    made, begin = 0, 0
    for kind in kinds:
        # Each larger pile is made once, by adding its first kind to a pile with no earlier kind.
        for pile in range(begin, len(left)):
            if left[uint32(pile), uint32(kind)]:
                for other in range(width):
                    following[uint32(made), other] = left[uint32(pile), other] - (other == kind)
                made += 1
        while begin < len(left) and left[begin, kind] < sizes[kind]:
            begin += 1
    for place in kinds:
        kind = uint32(place)
        found = uint32(0)
        for larger in range(count):
            holders[uint32(found)] = larger
            found += following[larger, kind] < sizes[kind]
        found = uint32(0)
        for pile in range(len(left)):
            holder = holders[uint32(found)]
            after[pile, kind] = holder if left[pile, kind] else -1
            found += left[pile, kind] > 0
