"""The ways to write a strategy: `Threshold`, `Strategy`, `Watching`, or a function of a turn."""

from collections import ChainMap
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from numbers import Real
from typing import Any

import numpy as np
from numpy import ndarray
from numpy.typing import ArrayLike

from cardstats import checks
from cardstats.cards import MOST_RANKS, Deck, Rank
from cardstats.errors import BadType, BadValue, InputError
from cardstats.games.chase_the_ace.information_sets import (
    MOST_WATCHERS,
    InformationSets,
    information_sets,
)
from cardstats.games.chase_the_ace.strategy_table import StrategyTable
from cardstats.games.chase_the_ace.turn import (
    NO_RANK,
    NOT_WATCHING,
    VIEWS,
    Turn,
    checked_turn,
    watched_turn,
)
from cardstats.games.own.copies import copier_of

SAMPLED_TURNS = 5000  # At each size of table, a function is asked again about this many at most.
MOST_REPEATS, MOST_QUESTIONS = 200, 10**6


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
    >>> import cardstats as cs
    >>> cs.Threshold([6, 7, 7]).table(players=3, ranks=13)[0, 0].sum()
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
            if isinstance(card, str):
                return deck.rank_of(card, "threshold")
            deck.check_unambiguous(card, "threshold")
            return Rank(card)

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
        return f"Threshold({rank!r}{', keep_equal=True' if self.keep_equal else ''})"


def _rank_or_name(card: Any) -> int | str:
    if isinstance(card, str):
        return str(card)
    rank = checks.whole("threshold", card, 0, MOST_RANKS)
    return Rank(rank) if isinstance(card, Rank) else rank


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Strategy(StrategyTable):
    """Any strategy, mixed or not, as a table of swap chances.

    Parameters
    ----------
    tables : array_like, or mapping of int to array_like
        Chances of shape ``(players, ranks + 1, ranks)``, indexed ``[seat, lost or 0, held - 1]``;
        or one such table for each of several numbers of players.

    Examples
    --------
    >>> import numpy as np
    >>> import cardstats as cs
    >>> coin_toss = cs.Strategy(np.full((2, 14, 13), 0.5))
    >>> list(coin_toss.tables)
    [2]
    """

    tables: Mapping[int, ndarray]

    view = NOT_WATCHING

    def __init__(self, tables: ArrayLike | Mapping[int, ArrayLike]) -> None:
        given = list(tables.values()) if isinstance(tables, Mapping) else [tables]
        checked = [_checked(table) for table in given]
        sizes = [len(table) for table in checked]
        if isinstance(tables, Mapping) and sizes != list(tables):
            raise BadValue(f"strategy tables keyed {list(tables)} have {sizes} seats")
        if len({table.shape[2] for table in checked}) != 1:
            raise BadValue("a strategy needs at least one table, and all for the same ranks")
        self._keep(
            tables={len(table): table for table in checked},
            rows={len(table): table.reshape(-1, table.shape[2]) for table in checked},
            choices={len(table): np.arange(table[..., 0].size) for table in checked},
        )

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        return Strategy, (dict(self.tables),)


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
    return chances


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
    >>> wary = cs.Watching(lambda turn: turn.held <= 4 + turn.moves.count("keep"))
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

    def __repr__(self) -> str:
        return f"Watching({getattr(self.function, '__name__', self.function)})"


@dataclass(frozen=True, eq=False, repr=False)
class WatchingTables(StrategyTable, Watching):
    """A watching strategy's answers. A `Watching` function becomes one of these in a game."""

    view: str
    rows: Mapping[int, ndarray]
    choices: Mapping[int, ndarray]
    blocker: int | None = None
    function: Any = field(default=None, compare=False)  # To be asked again if the rules change.

    def __post_init__(self) -> None:
        checks.one_of("view", self.view, VIEWS)
        self._keep(
            rows={n: np.array(each, float) for n, each in dict(self.rows).items()},
            choices={n: np.array(each, np.int32) for n, each in dict(self.choices).items()},
        )
        widths = {each.shape[1:] for each in self.rows.values()}
        if list(self.rows) != list(self.choices) or len(widths) != 1:
            raise BadValue("a watching strategy needs rows and choices for the same tables")
        for players, chances in self.rows.items():
            if chances.ndim != 2 or not ((chances >= 0) & (chances <= 1)).all():
                raise BadValue("a watching strategy's rows must be chances from 0 to 1")
            checks.whole("players", players, 2, MOST_WATCHERS)
            checks.whole("ranks", self.ranks, 2, MOST_RANKS)
            wanted, picked = self.sets(players).situations.sum(), self.choices[players]
            if picked.shape != (wanted,) or picked.min() < 0 or picked.max() >= len(chances):
                raise BadValue(f"a watching strategy for {players} needs {wanted} choices of a row")

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        return WatchingTables, (self.view, dict(self.rows), dict(self.choices), self.blocker)


def strategy_over(
    tables: Mapping[InformationSets, ndarray], function: Any = None
) -> Strategy | WatchingTables:
    """Make a strategy from its swap chances over the sets of each size of table."""
    any_sets = next(iter(tables))
    if any_sets.view == NOT_WATCHING:
        return Strategy({sets.players: table for sets, table in tables.items()})
    rows, choices = {}, {}
    for sets, table in tables.items():
        played = (table * sets.choices)[sets.situations] + 0.0
        rows[sets.players], numbers = np.unique(played, axis=0, return_inverse=True)
        choices[sets.players] = numbers.ravel()
    blocker = None if any_sets.blocker in (NO_RANK, any_sets.ranks) else any_sets.blocker
    return WatchingTables(any_sets.view, rows, choices, blocker, function)


def joined(strategies: Sequence[Any]) -> Strategy | WatchingTables:
    """Make one strategy from those of one game at different sizes of table."""
    if isinstance(strategies[0], Strategy):
        return Strategy(dict(ChainMap(*(each.tables for each in strategies))))
    rows = ChainMap(*(each.rows for each in strategies))
    choices = ChainMap(*(each.choices for each in strategies))
    return replace(strategies[0], rows=rows, choices=choices)


def _tabulated(function: Callable[[Turn], float], largest: InformationSets) -> StrategyTable:
    """Ask a function about every turn, at every table from 2 seats up to the largest."""
    tables, sample = {}, list[tuple[Turn, float]]()
    for players in range(2, largest.players + 1):
        sets = information_sets(players, largest.ranks, largest.view, largest.blocker)
        answers, step = [], int(sets.choices.sum()) // SAMPLED_TURNS + 1
        for number, turn in enumerate(sets.turns()):
            answers.append(answer_to(function, turn))
            if not number % step:
                sample.append((turn, answers[-1]))
        tables[sets] = np.zeros(sets.choices.shape)
        tables[sets][sets.choices] = answers
    _check_repeatable(function, sample)
    return strategy_over(tables, function)


def _check_repeatable(function: Callable[[Turn], float], asked: list[tuple[Turn, float]]) -> None:
    """Ask about some turns again: many times over, if random numbers may be within reach."""
    try:
        copier_of(function)
        repeats = 1
    except InputError:
        repeats = min(MOST_REPEATS, MOST_QUESTIONS // len(asked) + 1)
    for turn, answer in asked[::-1] * repeats:
        if float(function(turn)) != answer:
            raise BadValue(
                f"strategy gives different answers for {turn}, so it draws random numbers or "
                "remembers earlier turns; to mix, return the chance of swapping"
            )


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
    return Threshold(Rank((deck.ranks + 1) // 2))


def as_strategy(given: Any, sets: InformationSets, deck: Deck) -> Threshold | StrategyTable:
    """Return what a user gave as a strategy over these sets, refusing one for another game."""
    strategy = middle_threshold(deck) if given is None else given
    if isinstance(strategy, Threshold):
        strategy = strategy.in_ranks(deck)
        strategy.table(sets.players, deck.ranks)
        return strategy
    if isinstance(strategy, StrategyTable):
        try:
            strategy.check_covers(sets)
        except BadValue:
            if not (isinstance(strategy, Watching) and strategy.function):
                raise
        else:
            return strategy
    if not callable(strategy):
        raise BadType(
            "strategy must be a Threshold, a Strategy, a Watching or a function of a Turn, "
            f"not {strategy!r:.60}"
        )
    if isinstance(strategy, Watching):
        strategy = strategy.function
    return _tabulated(strategy, sets)
