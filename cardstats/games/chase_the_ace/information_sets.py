"""Information sets: a seat, with all that it can see when its turn comes.

A set is a *history*, the card just lost and the card held, so a table over the sets is indexed
``[history, lost or 0, held - 1]``. What a history holds depends on the *view*:

    cards        only whose turn it is
    swaps        each earlier seat's keep or swap
    blocks       those, and swaps that were blocked
    kings        keeps and swaps, and where the blocking cards lie face up, so nobody is blocked
"""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy import ndarray

from cardstats.errors import BadValue
from cardstats.games.chase_the_ace.turn import MOVES, NOT_WATCHING, SWAP, VIEWS, Turn, has_choice

MOST_WATCHERS = 10  # Each further player up to triples the histories.
NO_HISTORY = -1


class InformationSets:
    """The sets at one size of table, for players who go by their own cards.

    Attributes
    ----------
    seat, pattern : ndarray
        By history: whose turn it is, and a bit mask of the seats with a card face up.
    has_choice : ndarray
        By history: whether its seat may ask to swap.
    situations : ndarray
        By [history, lost or 0]: where a strategy has a row of chances, saved in this order.
    """

    view, blocker = NOT_WATCHING, 0

    def __init__(self, players: int, ranks: int) -> None:
        self.players, self.ranks = players, ranks
        self.seat, self.pattern = np.arange(players), np.zeros(players, int)
        self.has_choice = np.ones(players, bool)
        self.situations = np.ones((players, ranks + 1), bool)

    @cached_property
    def exists(self) -> ndarray:
        """Mark the cells of a table that are information sets."""
        return np.ones((*self.situations.shape, self.ranks), bool)

    @cached_property
    def choices(self) -> ndarray:
        """Mark those at which the seat has a choice."""
        return self.exists & self.has_choice[:, None, None]

    def turns(self) -> Iterator[Turn]:
        """Yield a turn for each of the `choices`, in order."""
        for seat, lost, held in np.argwhere(self.choices).tolist():
            yield Turn(self.players, seat, held + 1, lost or None)

    def history_of(self, turn: Turn) -> int:
        """Return the number of a turn's history."""
        return turn.seat


class History(NamedTuple):
    """What the seat after these moves has seen."""

    moves: tuple[str, ...]
    kings: tuple[int, ...]


class WatchersSets(InformationSets):
    """The sets of players who watch. Their histories form a tree, numbered seat by seat.

    Attributes
    ----------
    blocker : int
        The rank that refuses a swap in a player's hand, or 0.
    histories : list of History
        Seat 0's come first, each at the bit mask of its face-up cards.
    after : ndarray
        By [history, move]: the next seat's history, or `NO_HISTORY` if the move cannot be made. A
        move that the dealer can make leads to 0.
    """

    def __init__(self, players: int, ranks: int, view: str, blocker: int) -> None:
        self.players, self.ranks, self.view, self.blocker = players, ranks, view, blocker
        self.histories, self.after = _tree(players, view)
        self._numbers = {history: number for number, history in enumerate(self.histories)}
        self.seat = np.array([len(moves) for moves, _ in self.histories])
        self.pattern = np.array([self._numbers[History((), kings)] for _, kings in self.histories])
        self.has_choice = self.after[:, SWAP] != NO_HISTORY
        self._lost_fits = self._follows("swap")[:, None] == (np.arange(ranks + 1) > 0)
        self.situations = self._lost_fits & self.has_choice[:, None]

    def _follows(self, move: str) -> ndarray:
        return np.array([moves[-1:] == (move,) for moves, _ in self.histories])

    @cached_property
    def exists(self) -> ndarray:
        """Mark the cells of a table that the rules allow."""
        is_blocker = np.arange(1, self.ranks + 1) == self.blocker
        if self.view == "kings":
            shows_king = self.pattern >> self.seat & 1 == 1
            held_fits = is_blocker == shows_king[:, None]
        else:
            held_fits = is_blocker | ~self._follows("blocked")[:, None]
        can_be_taken = np.append(True, ~is_blocker)
        return (self._lost_fits & can_be_taken)[:, :, None] & held_fits[:, None, :]

    def turns(self) -> Iterator[Turn]:
        """Yield a turn for each of the `choices`, in order."""
        for (moves, kings), choices in zip(self.histories, self.choices, strict=True):
            for lost, held in np.argwhere(choices).tolist():
                yield Turn(self.players, len(moves), held + 1, lost or None, moves, kings)

    def history_of(self, turn: Turn) -> int:
        """Return the number of a turn's history."""
        if (history := History(turn.moves, turn.kings)) not in self._numbers:
            raise BadValue(f"{turn} cannot arise in a game in which {VIEWS[self.view]}")
        return self._numbers[history]


def _tree(players: int, view: str) -> tuple[list[History], ndarray]:
    masks = range(2**players if view == "kings" else 1)
    histories = [History((), tuple(s for s in range(players) if mask >> s & 1)) for mask in masks]
    after = []
    for moves, kings in histories:  # This list grows as it is read.
        is_dealer = len(moves) == players - 1
        options = 3 if view == "blocks" or is_dealer else 2
        options = options if has_choice(len(moves), kings) else 1
        following = [0] * options
        if not is_dealer:
            following = list(range(len(histories), len(histories) + options))
            histories += [History((*moves, move), kings) for move in MOVES[:options]]
        after.append(following + [NO_HISTORY] * (3 - options))
    return histories, np.array(after, np.int32)


@lru_cache(maxsize=64)
def information_sets(players: int, ranks: int, view: str, blocker: int) -> InformationSets:
    """Return the sets for any view, or refuse a table that is too large for watching."""
    if view == NOT_WATCHING:
        return InformationSets(players, ranks)
    if players > MOST_WATCHERS:
        raise BadValue(f"watching is for at most {MOST_WATCHERS} players, not {players}")
    return WatchersSets(players, ranks, view, blocker)
