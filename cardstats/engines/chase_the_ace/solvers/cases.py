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
from typing import NamedTuple

import numpy as np
from numpy import ndarray

from cardstats.engines.chase_the_ace.solvers import showdown
from cardstats.engines.chase_the_ace.solvers.piles import pile_counts, piles, ways_to_deal
from cardstats.games.chase_the_ace.rules import ChaseTheAce

ANY = -1  # In place of a losing rank: count every deal, to find the chance of reaching each turn.
NEVER, FACE_UP = -1, -2  # In place of a slot: a card that cannot be dealt, and one in no pile.


class Piles(NamedTuple):
    """A case's piles, from the empty one to those that hold every card that is dealt face down."""

    firsts: ndarray  # By size: how many smaller piles there are.
    larger: ndarray  # By [slot, pile]: what one more card makes, among piles of its size, or -1.
    ways: ndarray  # To deal each of the largest piles, in one given order.


@dataclass(frozen=True)
class Case(showdown.Kinds):
    """The deals with so many cards `shown` face up and, if it is given, that rank on the pack."""

    shown: int = 0
    discard: int | None = None

    @property
    def king(self) -> int:
        """The kind that is turned face up, if the game shows any."""
        return int(self.kind_of[self.game.shown_rank - 1])

    @cached_property
    def _low(self) -> ndarray:
        return (self.ranks < self.losing) & (self.discard is None)

    @cached_property
    def ways(self) -> ndarray:
        """By kind: its number of cards if it shares the low ranks' one-card slot, or else 1."""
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

    @property
    def piles(self) -> Piles:
        """The piles, which cases with the same slots share."""
        most = self.game.players + 1 - self.shown
        return _piles(self._room, tuple(self._slot_sizes.tolist()), most, self.dtype)

    @cached_property
    def slots(self) -> ndarray:
        """By [whether a seat's card is face up, kind]: the slot from which it is dealt the kind."""
        is_shown = (np.arange(len(self.ranks)) == self.king) & self.game.kings_shown
        face_down = np.where(is_shown, NEVER, self.slot_of)
        return np.array([face_down, np.where(is_shown, FACE_UP, NEVER)])

    @cached_property
    def blockers(self) -> ndarray:
        """By level of a walk: the kind that refuses a swap, or -1."""
        return np.array([-1, *map(self.blocker, range(self.game.players))])

    @cached_property
    def ends(self) -> ndarray:
        """By level of a walk: the `Roles`, as one array. Only the seats' are used."""
        players = self.game.players
        if self.losing == ANY:
            return np.ones((players + 2, 4, 2, len(self.ranks)), bool)
        return np.repeat([self.roles(0), self.roles(players - 1)], [players, 2], axis=0)

    @cached_property
    def discards(self) -> ndarray:
        """1 for each kind that may be left on the pack."""
        return ((self.ranks == self.discard) | (self.discard is None)).astype(self.dtype)

    def deals(self) -> ndarray:
        """Count the case's ways to deal each of the largest piles, and the face-up cards."""
        firsts, larger, ways = self.piles
        if self.discard is not None:  # Pairs cancel, so each rank has a slot of its own.
            losing = _losing_ranks(self._room, self.game.players, self.king, self.shown)
            dealt = larger[self.discard - 1, firsts[-3] :][losing == self.losing]
            ways = ways * np.bincount(dealt[dealt >= 0], minlength=len(ways))
        return ways * perm(self.game.deck.suits, self.shown)


@lru_cache(maxsize=32)
def _piles(room: tuple[int, ...], sizes: tuple[int, ...], most: int, dtype: type) -> Piles:
    *smaller, (left, _) = piles(np.array(room, np.uint8), np.ones(len(room), bool), most)
    larger = np.ascontiguousarray(np.vstack([after for _, after in smaller]).T)
    firsts = np.cumsum([0, *pile_counts(np.array(room), most)])
    dealt = np.array(room, np.uint8) - left
    return Piles(firsts, larger, ways_to_deal(np.array(sizes), dealt, dtype))


@lru_cache(maxsize=1024)
def _case(
    game: ChaseTheAce, losing: int, kinds: tuple[int, ...], shown: int, discard: int | None
) -> Case:
    """Keep a case, with what it has worked out, since a search meets it in every round."""
    return Case(game, losing, np.array(kinds), shown=shown, discard=discard)


@lru_cache(maxsize=16)
def _losing_ranks(room: tuple[int, ...], players: int, king: int, shown: int) -> ndarray:
    """Return the rank that loses, by the pile of face-down cards that the seats end with."""
    *_, (left, _) = piles(np.array(room, np.uint8), np.ones(len(room), bool), players - shown)
    final = (np.array(room) - left).astype(np.int8)
    final[:, king] += shown - 1
    return showdown.losing_ranks_with(final)[:, king].copy()


def most_shown(game: ChaseTheAce) -> int:
    """Return how many cards can be face up."""
    return min(game.players, game.deck.suits) if game.kings_shown else 0


def cases_of(
    game: ChaseTheAce, plays: Sequence[object], losing_ranks: list[int], shown: int
) -> list[Case]:
    """List the cases with so many cards face up, given the `plays_of` the seats' table there."""
    kinds = {losing: tuple(showdown.kinds_of(game, losing, plays)) for losing in losing_ranks}
    rules = replace(game, strategy=None)
    return [
        _case(rules, losing, kinds[losing], shown, discard)
        for discard in [None, *range(1, game.deck.ranks + 1)]
        for losing in losing_ranks
        if (discard is not None) == showdown.counts_pairs(game, losing)
        # A face-up card stays where it is, so it cannot be below the losing rank unless matched.
        if not (shown and game.shown_rank < losing and discard is None)
    ]
