"""Strategies that go by a player's own cards.

Each becomes one table of swap chances, indexed ``[seat, lost or 0, held - 1]``.
"""

import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Real
from types import MappingProxyType
from typing import Any

import numpy as np
from numpy import ndarray
from numpy.typing import ArrayLike

from cardstats import checks
from cardstats.cards import MOST_RANKS, Deck
from cardstats.errors import BadType, BadValue
from cardstats.games.chase_the_ace.turn import Turn, checked_turn


@dataclass(frozen=True)
class Threshold:
    """Keep a card higher than the one just lost; otherwise swap a card of `rank` or lower.

    Parameters
    ----------
    rank : int, str or sequence of them
        The highest rank to swap, from 0 (never) to the king, or a card's name; or one for each
        seat, as a list or as a mapping from every seat's number.
    keep_equal : bool, default False
        Also keep a card equal to the one just lost, which is right when the tie goes your way.

    Examples
    --------
    >>> Threshold([6, 7, 7]).table(players=3, ranks=13)[0, 0].sum()
    np.float64(6.0)
    """

    rank: int | str | Sequence[int | str]
    keep_equal: bool = False

    def __post_init__(self) -> None:
        rank: Any = self.rank
        if hasattr(rank, "keys") and set(rank.keys()) == set(range(len(rank))):
            rank = [rank[seat] for seat in range(len(rank))]
        if isinstance(rank, Iterable) and not isinstance(rank, str):
            by_seat = checks.in_order("threshold", rank)
            rank = tuple(map(_rank_or_name, by_seat))
        else:
            rank = _rank_or_name(rank)
        object.__setattr__(self, "rank", rank)
        object.__setattr__(self, "keep_equal", checks.flag("keep_equal", self.keep_equal))

    def in_ranks(self, deck: Deck) -> "Threshold":
        """Return the strategy with any names replaced by their ranks in this pack."""

        def rank_of(card: int | str) -> int:
            return deck.rank_of(card, "threshold") if isinstance(card, str) else card

        if isinstance(self.rank, int | str):
            return replace(self, rank=rank_of(self.rank))
        return replace(self, rank=list(map(rank_of, self.rank)))

    def __call__(self, turn: Turn) -> float:
        """Return the chance of swapping."""
        turn = checked_turn(turn, MOST_RANKS)
        safe = turn.lost is not None and turn.held + self.keep_equal > turn.lost
        return float(turn.held <= self._by_seat(turn.players)[turn.seat] and not safe)

    def _by_seat(self, players: int) -> Sequence[int]:
        by_seat: Any = [self.rank] * players if isinstance(self.rank, int | str) else self.rank
        if str in map(type, by_seat):
            raise BadValue(f"{self} names cards, so it needs a pack; use a game's strategy")
        if len(by_seat) != players:
            raise BadValue(
                f"threshold lists {len(by_seat)} seats, but the table has {players}; "
                "give one threshold for each seat, or a single number"
            )
        return by_seat

    def table(self, players: int, ranks: int) -> ndarray:
        """Return the swap chances for a table of `players` and a pack of `ranks` ranks."""
        by_seat = self._by_seat(players)
        checks.whole("threshold", max(by_seat), 0, ranks)
        lost, held = np.ogrid[: ranks + 1, 1 : ranks + 1]
        safe = (lost > 0) & (held >= lost if self.keep_equal else held > lost)
        return ((held <= np.reshape(by_seat, (-1, 1, 1))) & ~safe).astype(float)

    def __repr__(self) -> str:
        rank = self.rank if isinstance(self.rank, int | str) else list(self.rank)
        return (
            f"Threshold({rank!r}, keep_equal=True)" if self.keep_equal else f"Threshold({rank!r})"
        )


def _rank_or_name(card: Any) -> int | str:
    return str(card) if isinstance(card, str) else checks.whole("threshold", card, 0, MOST_RANKS)


@dataclass(frozen=True, init=False, eq=False)
class Strategy:
    """Any strategy, mixed or not, as a table of swap chances.

    Parameters
    ----------
    tables : array_like, or mapping of int to array_like
        Chances of shape ``(players, ranks + 1, ranks)``, indexed ``[seat, lost or 0, held - 1]``;
        or one such table for each of several numbers of players.

    Examples
    --------
    >>> coin_toss = Strategy(np.full((2, 14, 13), 0.5))
    >>> list(coin_toss.tables)
    [2]
    """

    tables: Mapping[int, ndarray]

    def __init__(self, tables: ArrayLike | Mapping[int, ArrayLike]) -> None:
        given = list(tables.values()) if isinstance(tables, Mapping) else [tables]
        checked = [_checked(table) for table in given]
        sizes = [len(table) for table in checked]
        if isinstance(tables, Mapping) and sizes != list(tables):
            raise BadValue(f"strategy tables keyed {list(tables)} have {sizes} seats")
        if len({table.shape[2] for table in checked}) != 1:
            raise BadValue("a strategy needs at least one table, and all for the same ranks")
        by_size = {len(table): table for table in sorted(checked, key=len)}
        object.__setattr__(self, "tables", MappingProxyType(by_size))

    def table(self, players: int, ranks: int) -> ndarray:
        """Return the swap chances for a table of `players` and a pack of `ranks` ranks."""
        if players not in self.tables:
            raise BadValue(
                f"strategy has no table for {players} players, only for {list(self.tables)}"
            )
        table = self.tables[players]
        if table.shape[2] != ranks:
            raise BadValue(f"strategy is for {table.shape[2]} ranks, but the deck has {ranks}")
        return table

    def __call__(self, turn: Turn) -> float:
        """Return the chance of swapping."""
        ranks = next(iter(self.tables.values())).shape[2]
        turn = checked_turn(turn, ranks)
        return float(self.table(turn.players, ranks)[turn.seat, turn.lost or 0, turn.held - 1])

    def _key(self) -> tuple[tuple[int, bytes], ...]:
        return tuple((players, table.tobytes()) for players, table in self.tables.items())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Strategy) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        return Strategy, (dict(self.tables),)

    def __repr__(self) -> str:
        first, last = min(self.tables), max(self.tables)
        # The checksum lets a message about two different games show that they differ.
        checksum = zlib.crc32(b"".join(data for _, data in self._key()))
        return f"<Strategy {checksum:08x} for {first}{f' to {last}' * (last > first)} players>"


def _checked(table: ArrayLike) -> ndarray:
    allowed = "a strategy table must be an array of chances of shape (players, ranks + 1, ranks)"
    try:
        chances = np.array(table, dtype=float, order="C") + 0.0  # Adding turns -0.0 into 0.0.
    except (TypeError, ValueError):
        raise BadType(f"{allowed}, not {table!r:.60}") from None
    if chances.ndim != 3 or chances.shape[1] != chances.shape[2] + 1:
        raise BadValue(f"{allowed}, not {chances.shape}")
    bad = ~((chances >= 0) & (chances <= 1))
    if bad.any():
        seat, lost, held = map(int, np.argwhere(bad)[0])
        turn = Turn(len(chances), seat, held + 1, lost or None)
        raise BadValue(
            f"strategy must give a chance from 0 to 1, not {chances[seat, lost, held]}, for {turn}"
        )
    chances.flags.writeable = False
    return chances


def tabulate(choose: Callable[[Turn], float], players: int, ranks: int) -> Strategy:
    """Ask a function about every turn at every table of 2 to `players` seats."""
    tables = {size: np.empty((size, ranks + 1, ranks)) for size in range(2, players + 1)}
    for size, table in tables.items():
        for seat, lost, held in np.ndindex(table.shape):
            table[seat, lost, held] = answer_to(choose, Turn(size, seat, held + 1, lost or None))
    return Strategy(tables)


def answer_to(choose: Callable[[Turn], float], turn: Turn) -> float:
    """Ask a user's function about a turn, and check that it gives a chance."""
    try:
        chance = choose(turn)
    except Exception as error:
        error.add_note(f"The strategy was asked about {turn}.")
        raise
    if not isinstance(chance, bool | float | Real | np.bool_):  # The first two are found sooner.
        raise BadType(f"strategy must return a bool or a chance, not {chance!r}, for {turn}")
    if not 0 <= chance <= 1:
        raise BadValue(f"strategy must give a chance from 0 to 1, not {chance}, for {turn}")
    return float(chance)


def middle_threshold(deck: Deck) -> Threshold:
    """Return the default strategy: swap the middle rank or lower."""
    return Threshold((deck.ranks + 1) // 2)


def as_strategy(given: Any, players: int, deck: Deck) -> Threshold | Strategy:
    """Return what a user gave as a strategy, refusing one for another table or pack."""
    strategy = middle_threshold(deck) if given is None else given
    if not isinstance(strategy, Threshold | Strategy):
        if not callable(strategy):
            raise BadType(
                "strategy must be a Threshold, a Strategy, a Watching or a function of a Turn, "
                f"not {strategy!r:.60}"
            )
        strategy = tabulate(strategy, players, deck.ranks)
    if isinstance(strategy, Threshold):
        strategy = strategy.in_ranks(deck)
    strategy.table(players, deck.ranks)
    return strategy
