"""Everything that a watching player can see of the table, numbered as a tree.

A *sight* is the moves made so far and the kings that are face up. The rules allow one of three
*views*: only keeps and swaps are seen, or blocks too, or kings are shown and so nobody is blocked.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy import ndarray

from cardstats.games.chase_the_ace import turn

VIEWS = ("swaps", "blocks", "kings")
MOST_WATCHERS = 10  # Each further player up to triples the sights.
NO_SIGHT = -1


class Sight(NamedTuple):
    """What the seat after these moves has seen."""

    moves: tuple[str, ...]
    kings: tuple[int, ...]

    @property
    def has_choice(self) -> bool:
        """Whether the seat may ask to swap."""
        return turn.has_choice(len(self.moves), self.kings)


class Sights:
    """The sights at one size of table, seat by seat. Saved strategies rely on this order.

    Attributes
    ----------
    number : dict
        Each sight's place. Seat 0's come first, at the bit mask of their kings.
    after : ndarray
        By [sight, move]: the next seat's sight, or `NO_SIGHT` if the move cannot be made. A move
        that the dealer can make leads to 0.
    seat, pattern : ndarray
        By sight: whose it is, and the bit mask of its kings.
    handed, has_choice, shows_king : ndarray
        By sight: whether its seat was just handed a card, may ask to swap, and shows a king.
    """

    def __init__(self, players: int, view: str) -> None:
        self.players, self.view = players, view
        masks = range(2**players if view == "kings" else 1)
        self.all = [Sight((), tuple(s for s in range(players) if mask >> s & 1)) for mask in masks]
        after = []
        for sight in self.all:  # This list grows as it is read.
            is_dealer = len(sight.moves) == players - 1
            moves = 1 if not sight.has_choice else 3 if view == "blocks" or is_dealer else 2
            following = [0] * moves
            if not is_dealer:
                following = list(range(len(self.all), len(self.all) + moves))
                self.all += [Sight((*sight.moves, m), sight.kings) for m in turn.MOVES[:moves]]
            after.append(following + [NO_SIGHT] * (3 - moves))
        self.number = {sight: number for number, sight in enumerate(self.all)}
        self.after = np.array(after, np.int32)
        self.seat = np.array([len(sight.moves) for sight in self.all])
        self.pattern = np.array([self.number[Sight((), sight.kings)] for sight in self.all])
        self.handed = np.array([sight.moves[-1:] == ("swap",) for sight in self.all])
        self.has_choice = self.after[:, turn.SWAP] != NO_SIGHT
        self.shows_king = np.array([len(sight.moves) in sight.kings for sight in self.all])

    def situations(self, ranks: int) -> ndarray:
        """Mark, by [sight, lost or 0], where a seat has a choice to make."""
        lost_a_card = np.arange(ranks + 1) > 0
        return (self.handed[:, None] == lost_a_card) & self.has_choice[:, None]

    def turns(self, ranks: int) -> ndarray:
        """Mark the same by [sight, lost or 0, held - 1], without the cards that cannot be there."""
        possible = np.repeat(self.situations(ranks)[:, :, None], ranks, axis=2)
        if self.view != "swaps":
            possible[:, ranks] = False  # No king is ever taken.
        if self.view == "kings":
            possible[:, :, -1] = False
        if self.view == "blocks":
            refused = np.array([sight.moves[-1:] == ("blocked",) for sight in self.all])
            possible[refused, :, :-1] = False
        return possible


sights_of = cache(Sights)
