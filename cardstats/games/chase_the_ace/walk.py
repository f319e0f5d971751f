"""Walking round the table over every deal at once. The solver and its relatives stand on this.

Before a seat acts, all that matters for the rest of the hand is which cards the earlier seats have
ended with, the card that this seat holds, and whether it will ask to swap. Ranks that play alike
are one *kind* of card, and the earlier seats' cards are a *pile*: a count for each kind. A
forward walk weighs each such state by the number of deals that get there, and a backward walk by
the number of ways to finish.

Fixing the losing rank keeps the piles few, because no seat may end with anything lower.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numba import uint32
from numpy import ndarray

from cardstats.compiling import inlined, kernel
from cardstats.games.chase_the_ace.rules import ChaseTheAce


class Weights(NamedTuple):
    """A weight by ``[pile, kind held]``, if the seat will keep its card and if it will ask."""

    keeps: ndarray
    asks: ndarray


class Step(NamedTuple):
    """One seat's turn, as the kernels see it."""

    left: ndarray  # [pile, kind]: cards not in the pile.
    after: ndarray  # [pile, kind]: the next seat's pile if this seat ends with the kind, or -1.
    blocker: int  # The kind that refuses the swap, or -1.
    next_left: ndarray  # The next seat's `left`.
    next_asks: ndarray  # [1 + kind lost or 0, kind held]: the next seat's chance of asking.


@dataclass(frozen=True)
class Walk:
    """The deals in which no seat ends below the rank `lowest`.

    Integer weights wrap silently past 64 bits, and suit only unmixed strategies.
    """

    game: ChaseTheAce
    lowest: int
    kind_of: ndarray  # By rank - 1. Kinds are numbered in order of their lowest rank.
    dtype: Any = np.float64

    @cached_property
    def ranks(self) -> ndarray:
        """One rank of each kind."""
        return np.unique(self.kind_of, return_index=True)[1] + 1

    @cached_property
    def sizes(self) -> ndarray:
        """The cards of each kind."""
        return (np.bincount(self.kind_of) * self.game.deck.suits).astype(np.uint8)

    @cached_property
    def asks(self) -> ndarray:
        """The swap table by kind."""
        table = self.game.swap_table[:, np.append(0, self.ranks)][:, :, self.ranks - 1]
        return np.ascontiguousarray(table, self.dtype)

    def pile_counts(self, kinds: ndarray) -> list[int]:
        """Count the piles of these kinds that each seat can meet, without listing them."""
        ways = np.ones(1, dtype=object)
        for size in self.sizes[kinds]:
            ways = np.convolve(ways, np.ones(int(size) + 1, dtype=object))[: self.game.players]
        return [*ways, *[0] * (self.game.players - len(ways))]

    def piles(self, kinds: ndarray) -> Iterator[tuple[ndarray, ndarray]]:
        """Yield `Step.left` and `Step.after` for piles of these kinds, of 0 cards, 1, and so on."""
        left = self.sizes[None].copy()
        for count in self.pile_counts(kinds)[1:]:
            following, after = _grow(left, self.sizes, kinds, count)
            yield left, after
            left = following
        yield left, np.where(kinds & (left > 0), 0, -1).astype(np.int32)

    @cached_property
    def steps(self) -> list[Step]:
        """Every seat's turn."""
        lefts, afters = zip(*self.piles(self.ranks >= self.lowest), strict=True)
        return list(map(self.step, range(self.game.players), lefts, afters, [*lefts[1:], None]))

    def step(self, seat: int, left: ndarray, after: ndarray, next_left: ndarray | None) -> Step:
        """Describe a seat's turn. The dealer's has no `next_left`."""
        blocker = int(self.kind_of[-1]) if self.game.blocking_rank(seat) else -1
        if next_left is None:
            # The top of the pack is one more seat, for which only the number of cards matters.
            next_left = np.zeros((1, len(self.sizes)), np.uint8)
            next_left[0, 0] = self.game.deck.size - self.game.players
        return Step(left, after, blocker, next_left, self.asks[(seat + 1) % self.game.players])

    def start(self) -> Weights:
        """Return the deals that reach seat 0."""
        asks = self.asks[0, :1]
        return Weights(self.sizes * (1 - asks), self.sizes * asks)

    def finish(self) -> Weights:
        """Return the ways to finish once the dealer has played."""
        one = np.ones((1, len(self.sizes)), self.dtype)
        return Weights(one, one)

    def zeros(self, left: ndarray) -> Weights:
        """Return no weight at all for these piles."""
        return Weights(np.zeros(left.shape, self.dtype), np.zeros(left.shape, self.dtype))

    def forward(
        self, step: Step, reach: Weights, stays: ndarray, takes: ndarray | None = None
    ) -> Weights:
        """Carry `reach` past a seat, keeping the deals in which it ends with certain kinds.

        `stays` marks the kinds that it may keep, and `takes` (by default the same) those that it
        may get by a swap.
        """
        following = self.zeros(step.next_left)
        _take(step, reach.asks, stays if takes is None else takes, following)
        _stay(step, reach, stays, following)
        return following

    def backward(self, step: Step, finishes: Weights, ends: ndarray) -> Weights:
        """Count the ways to finish from before a seat, if it must end with a kind in `ends`."""
        earlier = self.zeros(step.left)
        _backward(step, finishes, ends, earlier)
        return earlier


def kinds_of(game: ChaseTheAce, lowest: int | None) -> ndarray:
    """Number the ranks, alike if no seat's choice, no block and no losing rank tells them apart."""
    table, king = game.swap_table, game.deck.ranks
    kinds: dict[tuple[object, ...], int] = {}
    kind_of = []
    for rank in range(1, king + 1):
        # Seat 0 never loses a card before its turn.
        as_held = table[0, 0, rank - 1], table[1:, :, rank - 1].tobytes()
        as_lost = table[1:, rank].tobytes()
        blocks = rank == king and (game.king_blocks or game.deck_king_blocks)
        side = 0 if lowest is None else np.sign(rank - lowest)
        kind_of.append(kinds.setdefault((as_held, as_lost, blocks, side), len(kinds)))
    return np.array(kind_of)


# The kernels index with unsigned numbers, which spares numba its test for negative ones.


@kernel
def _grow(left: ndarray, sizes: ndarray, kinds: ndarray, count: int) -> tuple[ndarray, ndarray]:
    """List the `count` piles that are one card larger, and where each pile and kind leads.

    Piles are kept in dictionary order, which adding a card of a given kind preserves. So the n-th
    pile with room for a kind leads to the n-th larger pile that holds it, and nothing is searched.
    """
    width = len(sizes)
    following, after = np.empty((count, width), np.uint8), np.full(left.shape, -1, np.int32)
    made, begin = 0, 0
    for kind in np.flatnonzero(kinds):
        # Each larger pile is made once, by adding its first kind to a pile with no earlier kind.
        for pile in range(begin, len(left)):
            if left[uint32(pile), uint32(kind)]:
                for other in range(width):
                    following[uint32(made), other] = left[uint32(pile), other] - (other == kind)
                made += 1
        while begin < len(left) and left[begin, kind] < sizes[kind]:
            begin += 1
    holders = np.empty(count + 1, np.int32)
    for place in np.flatnonzero(kinds):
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
    return following, after


@kernel
def _take(step: Step, asks: ndarray, takes: ndarray, out: Weights) -> None:
    """Add the deals in which the seat swaps, so that the next seat gets the card that it held."""
    left, after, blocker, _, next_asks = step
    next_keeping, next_asking = out
    for pile in range(len(left)):
        for found in range(len(takes)):
            if takes[found] and found != blocker and after[pile, found] >= 0:
                to, spare = uint32(after[pile, found]), np.int64(left[pile, found])
                for held in range(len(takes)):
                    deals = asks[pile, held] * (spare - (held == found))
                    asking = deals * next_asks[1 + found, held]
                    next_asking[to, held] += asking
                    next_keeping[to, held] += deals - asking


@kernel
def _stay(step: Step, reach: Weights, stays: ndarray, out: Weights) -> None:
    """Add the deals in which the seat keeps its card, by choice or blocked."""
    left, after, blocker, next_left, next_asks = step
    (keeps, asks), (next_keeping, next_asking) = reach, out
    unasked = np.zeros(len(next_left), keeps.dtype)
    for pile in range(len(left)):
        for held in range(len(stays)):
            if stays[held] and after[pile, held] >= 0:
                to = uint32(after[pile, held])
                unasked[to] += keeps[pile, held]
                if blocker >= 0:
                    deals = asks[pile, held] * (np.int64(left[pile, blocker]) - (held == blocker))
                    next_asking[to, blocker] += deals * next_asks[0, blocker]
                    next_keeping[to, blocker] += deals * (1 - next_asks[0, blocker])
    for pile in range(len(next_left)):
        for own in range(len(stays)):
            deals = unasked[pile] * np.int64(next_left[pile, own])
            next_asking[pile, own] += deals * next_asks[0, own]
            next_keeping[pile, own] += deals * (1 - next_asks[0, own])


@inlined
def _either(chance: float, asking: float, keeping: float) -> float:
    return chance * asking + (1 - chance) * keeping


@kernel
def _backward(step: Step, finishes: Weights, ends: ndarray, out: Weights) -> None:
    """Do what `_take` and `_stay` do, transposed."""
    left, after, blocker, next_left, next_asks = step
    (keeping, asking), (keeps, asks) = finishes, out
    unasked = np.zeros(len(next_left), keeping.dtype)
    for pile in range(len(next_left)):
        for own in range(len(ends)):
            ways = _either(next_asks[0, own], asking[pile, own], keeping[pile, own])
            unasked[pile] += ways * np.int64(next_left[pile, own])
    for pile in range(len(left)):
        for end in range(len(ends)):
            if not ends[end] or after[pile, end] < 0:
                continue
            to, spare = uint32(after[pile, end]), np.int64(left[pile, end])
            keeps[pile, end] = unasked[to]
            if blocker >= 0:
                ways = _either(next_asks[0, blocker], asking[to, blocker], keeping[to, blocker])
                asks[pile, end] += ways * (np.int64(left[pile, blocker]) - (end == blocker))
            if end != blocker:
                for held in range(len(ends)):
                    ways = _either(next_asks[1 + end, held], asking[to, held], keeping[to, held])
                    asks[pile, held] += ways * (spare - (held == end))
