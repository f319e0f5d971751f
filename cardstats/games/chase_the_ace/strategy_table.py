"""The one form in which engines see a strategy: a chance of swapping at each information set."""

import zlib
from collections.abc import Mapping
from functools import cached_property
from types import MappingProxyType

import numpy as np
from numpy import ndarray

from cardstats.errors import BadValue
from cardstats.games.chase_the_ace.information_sets import InformationSets, information_sets
from cardstats.games.chase_the_ace.turn import (
    NO_RANK,
    NOT_WATCHING,
    VIEWS,
    Turn,
    checked_turn,
    watched_turn,
)


class StrategyTable:
    """A strategy for one or more sizes of table. Its subclasses are the ways to write and save it.

    Watchers meet thousands of situations, but there are few ways to play one. So for each number of
    players, `rows` lists rows of swap chances by card held, and `choices` gives the number of a row
    for each of the sets' `situations` in turn.
    """

    view: str
    rows: Mapping[int, ndarray]
    choices: Mapping[int, ndarray]
    blocker: int | None = None  # The rank that watchers see block, unless it is the top one.

    def _keep(self, **arrays: Mapping[int, ndarray]) -> None:
        """Set fields that hold an array for each size, and make them read-only."""
        for name, by_size in arrays.items():
            for array in by_size.values():
                array.flags.writeable = False
            vars(self)[name] = MappingProxyType(dict(sorted(by_size.items())))

    @property
    def ranks(self) -> int:
        """The ranks in the pack that the strategy is for."""
        return next(iter(self.rows.values())).shape[1]

    def sets(self, players: int) -> InformationSets:
        """Return the information sets that the strategy covers at a size of table."""
        if players not in self.rows:
            raise BadValue(
                f"strategy has no table for {players} players, only for {list(self.rows)}"
            )
        blocker = NO_RANK if self.view == "swaps" else self.blocker or self.ranks
        return information_sets(players, self.ranks, self.view, blocker)

    def check_covers(self, wanted: InformationSets) -> None:
        """Refuse a game with other information sets."""
        own = self.sets(wanted.players)
        if own.ranks != wanted.ranks:
            raise BadValue(f"strategy is for {own.ranks} ranks, but the deck has {wanted.ranks}")
        if own.view != wanted.view:
            raise BadValue(
                f"strategy is for a game in which {VIEWS[own.view]}, but here {VIEWS[wanted.view]}"
            )
        if own.blocker != wanted.blocker:
            raise BadValue(f"strategy is for a game in which rank {own.blocker} blocks")

    @cached_property
    def row_numbers(self) -> dict[int, ndarray]:
        """For each size, a row's number by [history, lost or 0], or -1 where there is no choice."""
        numbers = {}
        for players, choices in self.choices.items():
            situations = self.sets(players).situations
            numbers[players] = np.full(situations.shape, -1, np.int32)
            numbers[players][situations] = choices
        return numbers

    def chances(self, players: int) -> ndarray:
        """Return the swap chances by [history, lost or 0, held - 1]."""
        return np.vstack([self.rows[players], np.zeros(self.ranks)])[self.row_numbers[players]]

    def __call__(self, turn: Turn) -> float:
        """Return the chance of swapping."""
        turn = (checked_turn if self.view == NOT_WATCHING else watched_turn)(turn, self.ranks)
        history = self.sets(turn.players).history_of(turn)
        row = self.row_numbers[turn.players][history, turn.lost or 0]
        return 0.0 if row < 0 else float(self.rows[turn.players][row, turn.held - 1])

    @cached_property
    def _key(self) -> bytes:
        arrays = [*self.rows.values(), *self.choices.values()]
        about = f"{self.view}{self.blocker or ''} {list(self.rows)}"
        return about.encode() + b"".join(map(ndarray.tobytes, arrays))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, StrategyTable) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    def __repr__(self) -> str:
        first, last = min(self.rows), max(self.rows)
        sizes = f"{first} to {last}" if last > first else first
        # The checksum lets a message about two different games show that they differ.
        name = "Strategy" if self.view == NOT_WATCHING else "Watching"
        return f"<{name} {zlib.crc32(self._key):08x} for {sizes} players>"
