"""Strategies that watch the table."""

import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from types import MappingProxyType
from typing import Any

import numpy as np
from numpy import ndarray

from cardstats import checks
from cardstats.cards import MOST_RANKS
from cardstats.errors import BadType, BadValue
from cardstats.games.chase_the_ace.information_sets import MOST_WATCHERS, VIEWS, Sight, sights_of
from cardstats.games.chase_the_ace.strategies import answer_to
from cardstats.games.chase_the_ace.turn import Turn, watched_turn

RULES_OF = {
    "swaps": "no king blocks in a hand",
    "blocks": "kings block but are not shown",
    "kings": "kings are shown",
}


class Watching:
    """A strategy that also sees what each earlier seat did, and any kings that are face up.

    A game asks the function at once about every turn that its rules allow, at every table from 2
    seats to its own, and keeps only the answers. There may be at most 10 players.

    Parameters
    ----------
    function : function of a Turn
        It returns a bool or a chance of swapping, and may use ``turn.moves`` and ``turn.kings``.

    Examples
    --------
    >>> import cardstats as cs
    >>> wary = Watching(lambda turn: turn.held <= 4 + turn.moves.count("keep"))
    >>> wary(cs.Turn(players=4, seat=2, held=5, lost=None, moves=("swap", "keep"), kings=()))
    1.0
    """

    def __init__(self, function: Callable[[Turn], float]) -> None:
        if not callable(function):
            raise BadType(f"Watching needs a function of a Turn, not {function!r:.60}")
        self.function: Any = function

    def __call__(self, turn: Turn) -> float:
        """Return the chance of swapping."""
        return answer_to(self.function, watched_turn(turn, MOST_RANKS))

    def for_table(self, players: int, ranks: int, view: str) -> "WatchingTables":
        """Return the strategy's answers for a game."""
        check_watchers(players)
        tables = {size: self._asked(size, ranks, view) for size in range(2, players + 1)}
        return WatchingTables.from_tables(view, tables, self.function)

    def _asked(self, players: int, ranks: int, view: str) -> ndarray:
        sights, choose = sights_of(players, view), self.function or self
        turns = sights.turns(ranks)
        table = np.zeros(turns.shape)
        for number, (moves, kings) in enumerate(sights.all):
            table[number][turns[number]] = [
                answer_to(choose, Turn(players, len(moves), held + 1, lost or None, moves, kings))
                for lost, held in np.argwhere(turns[number]).tolist()
            ]
        return table

    def __repr__(self) -> str:
        return f"Watching({getattr(self.function, '__name__', self.function)})"


def check_watchers(players: int) -> None:
    """Refuse a table that is too large to watch."""
    if players > MOST_WATCHERS:
        raise BadValue(f"watching is for at most {MOST_WATCHERS} players, not {players}")


@dataclass(frozen=True, eq=False, repr=False)
class WatchingTables(Watching):
    """A watching strategy's answers. A `Watching` function becomes one of these in a game.

    There are thousands of situations, but few ways to play one. So for each number of players,
    `rows` lists the distinct rows of swap chances by card held, and `choices` gives the number of
    a row for each of `Sights.situations` in turn.
    """

    view: str
    rows: Mapping[int, ndarray]
    choices: Mapping[int, ndarray]
    function: Any = field(default=None, compare=False)  # To be asked again if the rules change.

    def __post_init__(self) -> None:
        checks.one_of("view", self.view, VIEWS)
        rows = {n: np.array(each, float) for n, each in sorted(dict(self.rows).items())}
        choices = {n: np.array(each, np.int32) for n, each in sorted(dict(self.choices).items())}
        if list(rows) != list(choices) or len({each.shape[1:] for each in rows.values()}) != 1:
            raise BadValue("a watching strategy needs rows and choices for the same tables")
        for players, chances in rows.items():
            checks.whole("players", players, 2, MOST_WATCHERS)
            ranks = checks.whole("ranks", chances[0].size, 2, MOST_RANKS)
            wanted, picked = sights_of(players, self.view).situations(ranks).sum(), choices[players]
            if picked.shape != (wanted,) or picked.min() < 0 or picked.max() >= len(chances):
                raise BadValue(f"a watching strategy for {players} needs {wanted} choices of a row")
            if chances.ndim != 2 or not ((chances >= 0) & (chances <= 1)).all():
                raise BadValue("a watching strategy's rows must be chances from 0 to 1")
            chances.flags.writeable = picked.flags.writeable = False
        vars(self).update(rows=MappingProxyType(rows), choices=MappingProxyType(choices))

    @classmethod
    def from_tables(
        cls, view: str, tables: Mapping[int, ndarray], function: Any = None
    ) -> "WatchingTables":
        """Make a strategy from swap chances by [sight, lost or 0, held - 1], for each size."""
        rows, choices = {}, {}
        for players, table in tables.items():
            sights, ranks = sights_of(players, view), table.shape[2]
            played = (table * sights.turns(ranks))[sights.situations(ranks)] + 0.0
            rows[players], choices[players] = np.unique(played, axis=0, return_inverse=True)
        return cls(view, rows, {n: each.ravel() for n, each in choices.items()}, function)

    @property
    def ranks(self) -> int:
        """The ranks in the pack that the strategy is for."""
        return next(iter(self.rows.values())).shape[1]

    def for_table(self, players: int, ranks: int, view: str) -> "WatchingTables":
        """Return this strategy if it fits a game, and otherwise ask it again."""
        check_watchers(players)
        if players in self.rows and (ranks, view) == (self.ranks, self.view):
            return self
        if self.function:
            return super().for_table(players, ranks, view)
        self._check_size(players)
        if ranks != self.ranks:
            raise BadValue(f"strategy is for {self.ranks} ranks, but the deck has {ranks}")
        raise BadValue(
            f"strategy is for a game in which {RULES_OF[self.view]}, but here {RULES_OF[view]}"
        )

    def row_numbers(self, players: int) -> ndarray:
        """Return the number of a row by [sight, lost or 0], or -1 where there is no choice."""
        if players not in self._row_numbers:
            self._check_size(players)
            situations = sights_of(players, self.view).situations(self.ranks)
            numbers = np.full(situations.shape, -1, np.int32)
            numbers[situations] = self.choices[players]
            self._row_numbers[players] = numbers
        return self._row_numbers[players]

    @cached_property
    def _row_numbers(self) -> dict[int, ndarray]:
        return {}

    def table(self, players: int) -> ndarray:
        """Return the swap chances by [sight, lost or 0, held - 1]."""
        numbers = self.row_numbers(players)
        return np.vstack([self.rows[players], np.zeros(self.ranks)])[numbers]

    def _check_size(self, players: int) -> None:
        if players not in self.rows:
            raise BadValue(
                f"strategy has no table for {players} players, only for {list(self.rows)}"
            )

    def __call__(self, turn: Turn) -> float:
        """Return the chance of swapping."""
        turn = watched_turn(turn, self.ranks)
        numbers = self.row_numbers(turn.players)
        sight = sights_of(turn.players, self.view).number.get(Sight(turn.moves, turn.kings))
        if sight is None:
            raise BadValue(f"{turn} cannot arise in a game in which {RULES_OF[self.view]}")
        row = numbers[sight, turn.lost or 0]
        return 0.0 if row < 0 else float(self.rows[turn.players][row, turn.held - 1])

    @cached_property
    def _key(self) -> bytes:
        arrays = [*self.rows.values(), *self.choices.values()]
        return f"{self.view} {list(self.rows)}".encode() + b"".join(map(ndarray.tobytes, arrays))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, WatchingTables) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        return WatchingTables, (self.view, dict(self.rows), dict(self.choices))

    def __repr__(self) -> str:
        first, last = min(self.rows), max(self.rows)
        sizes = f"{first}{f' to {last}' * (last > first)}"
        return f"<Watching {zlib.crc32(self._key):08x} for {sizes} players>"
