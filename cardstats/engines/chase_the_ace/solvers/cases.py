"""Splitting the deals into cases that a walk can take one at a time.

A case fixes the losing rank, how many kings are face up and, if pairs cancel, the card that is left
on the pack. Within it, two sorts of card need little room in a pile. Face-up kings need none, since
their places are known. And at most one card can be below the losing rank, the one left on the pack,
so all such ranks share a single *slot* of one card. Every other kind has a slot of its own.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from math import perm
from typing import Any

import numpy as np
from numpy import ndarray

from cardstats.engines.chase_the_ace.solvers import showdown
from cardstats.engines.chase_the_ace.solvers.piles import pile_counts, piles, ways_to_deal
from cardstats.engines.chase_the_ace.solvers.showdown import Endings, Ends
from cardstats.games.chase_the_ace.rules import ChaseTheAce

ANY = -1  # As the losing rank: every seat "loses" every deal, which gives each turn's chance.


@dataclass(frozen=True)
class Case:
    """Some of a game's deals. Integer weights wrap silently past 64 bits."""

    game: ChaseTheAce
    losing: int
    kind_of: ndarray  # By rank - 1. Kinds are numbered in order of their lowest rank.
    shown: int = 0
    discard: int | None = None
    dtype: Any = np.float64

    @cached_property
    def ranks(self) -> ndarray:
        """One rank of each kind."""
        return np.unique(self.kind_of, return_index=True)[1] + 1

    @cached_property
    def sizes(self) -> ndarray:
        """The cards of each kind."""
        return np.bincount(self.kind_of) * self.game.deck.suits

    @property
    def king(self) -> int:
        """The kind that is turned face up, if the game shows any."""
        return int(self.kind_of[self.game.shown_rank - 1])

    @cached_property
    def _low(self) -> ndarray:
        return (self.ranks < self.losing) & (self.discard is None)

    @cached_property
    def ways(self) -> ndarray:
        """For each kind, the ways to deal it that its slot does not count."""
        return np.where(self._low, self.sizes, 1).astype(self.dtype)

    @cached_property
    def slot_of(self) -> ndarray:
        """Each kind's slot."""
        return np.cumsum(~self._low) - (not self._low.any())

    @cached_property
    def _slot_sizes(self) -> ndarray:
        sizes = np.ones(self.slot_of[-1] + 1, np.int64)
        sizes[self.slot_of[~self._low]] = self.sizes[~self._low]
        sizes[self.slot_of[self.king]] -= self.shown
        return sizes

    @cached_property
    def _room(self) -> tuple[int, ...]:
        """The most cards that a pile can have in each slot."""
        room = self._slot_sizes.copy()
        if self.game.kings_shown:  # A king that is not shown can only be on top of the pack.
            room[self.slot_of[self.king]] = min(1, room[self.slot_of[self.king]])
        return tuple(room.tolist())

    @cached_property
    def most_piles(self) -> int:
        """The number of piles of the commonest size."""
        return max(pile_counts(np.array(self._room), self.game.players - self.shown))

    def piles_of(self, size: int) -> tuple[ndarray, ndarray]:
        """Return, by [pile, slot], the room left and the pile that one more card makes."""
        return _piles(self._room, self._largest)[size]

    @property
    def _largest(self) -> int:
        """The most cards in a pile, or one more than that if some are face up."""
        return self.game.players + 1 if self.shown else self.game.players

    @cached_property
    def endings(self) -> list[Endings]:
        """What each seat may end with."""
        dealer = self.game.players - 1
        if self.losing == ANY:
            anything = Ends(*np.ones((2, len(self.ranks)), bool))
            return [Endings(anything, anything, anything, anything)] * (dealer + 1)
        first, last = (showdown.endings(self.game, self.losing, self.ranks, s) for s in (0, dealer))
        return [first] * dealer + [last]

    @cached_property
    def discards(self) -> ndarray:
        """1 for each kind that may be left on the pack."""
        return ((self.ranks == self.discard) | (self.discard is None)).astype(self.dtype)

    def first_deals(self, shows_king: bool) -> tuple[int, ndarray]:
        """Return the size of seat 0's piles, and the ways to deal each with each kind held."""
        size = self.game.players - self.shown + shows_king
        room_left = self.piles_of(size)[0]
        counts = np.array(self._room, np.int16) - room_left
        deals = _ways_to_deal(self._room, self._largest, size, tuple(self._slot_sizes), self.dtype)
        deals = deals * perm(self.game.deck.suits, self.shown)
        is_king = np.arange(len(self.ranks)) == self.king
        if shows_king:
            to_hold = is_king[None]
        else:
            spare = (self._slot_sizes.astype(np.int16) - counts) * (room_left > 0)
            to_hold = spare[:, self.slot_of] * (self.ways * ~(is_king & self.game.kings_shown))
        if self.discard is not None:
            final = counts.astype(np.int8)  # Pairs cancel, so each rank has a slot of its own.
            final[:, self.king] += self.shown - shows_king
            final[:, self.discard - 1] -= 1
            to_hold = to_hold * (_losing_ranks(final.tobytes(), len(self.ranks)) == self.losing)
        return size, np.ascontiguousarray(deals[:, None] * to_hold)


@lru_cache(maxsize=32)
def _piles(room: tuple[int, ...], most: int) -> list[tuple[ndarray, ndarray]]:
    return list(piles(np.array(room, np.uint8), np.ones(len(room), bool), most))


@lru_cache(maxsize=16)
def _ways_to_deal(
    room: tuple[int, ...], most: int, size: int, slots: tuple[int, ...], dtype: type
) -> ndarray:
    counts = np.array(room, np.int16) - _piles(room, most)[size][0]
    return ways_to_deal(np.array(slots), counts, dtype)


@lru_cache(maxsize=1024)
def _case(
    game: ChaseTheAce, losing: int, kinds: tuple[int, ...], shown: int, discard: int | None
) -> Case:
    """Keep a case, with what it has worked out, since a search meets it in every round."""
    return Case(game, losing, np.array(kinds), shown, discard)


@lru_cache(maxsize=16)
def _losing_ranks(final: bytes, ranks: int) -> ndarray:
    """Work this out once for the cases that differ only in their losing rank."""
    return showdown.losing_ranks_with(np.frombuffer(final, np.int8).reshape(-1, ranks).copy())


def plays_of(table: ndarray) -> list[int]:
    """Give each rank a number, which is the same for ranks that `table` never tells apart."""
    numbers: dict[object, int] = {}
    rows = np.array(
        [np.frombuffer(each).reshape(table.shape[1:]) for each in set(map(bytes, table))]
    )
    return [
        numbers.setdefault((rows[:, :, rank - 1].tobytes(), rows[:, rank].tobytes()), len(numbers))
        for rank in range(1, table.shape[2] + 1)
    ]


def cases_of(game: ChaseTheAce, plays: Sequence[object], losing_ranks: list[int]) -> list[Case]:
    """List the cases for these losing ranks, given the `plays_of` the seats' table."""
    kinds = {losing: tuple(showdown.kinds_of(game, losing, plays)) for losing in losing_ranks}
    rules = replace(game, strategy=None)
    most_shown = min(game.players, game.deck.suits) if game.kings_shown else 0
    return [
        _case(rules, losing, kinds[losing], shown, discard)
        for shown in range(most_shown + 1)
        for discard in [None, *range(1, game.deck.ranks + 1)]
        for losing in losing_ranks
        if (discard is not None) == showdown.counts_pairs(game, losing)
        # A face-up card stays where it is, so it cannot be below the losing rank unless matched.
        if not (shown and game.shown_rank < losing and discard is None)
    ]
