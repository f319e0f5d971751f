"""How the players of an `OwnGame` choose: by a table that best play found, or by a function."""

import inspect
from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import accumulate
from numbers import Integral, Real
from operator import index
from types import MappingProxyType
from typing import Any

import numpy as np

from cardstats import checks
from cardstats.errors import BadType, BadValue
from cardstats.games.chance import Sees
from cardstats.games.own.fingerprints import Function, copied, hashed
from cardstats.results.escaping import printable
from cardstats.results.wording import listed

MOST_REMEMBERED = 10**5  # Answers that a strategy keeps, to save asking its function again.
ROUNDING = 1e-9  # In a sum of chances.
Row = tuple[int, Sees, tuple[float, ...]]  # A seat, what it sees, and the chance of each move.


@dataclass(frozen=True, repr=False)
class OwnStrategy:
    """A strategy as a game keeps it. It goes by its table, then its function, and then at random.

    Attributes
    ----------
    function : Function, optional
        A copy of the user's.
    tables : mapping of int to rows
        For each number of players: a seat, what it sees, and the chance of each move.
    complete : bool
        Whether the tables list every choice in their game, so that any other is a mistake.
    """

    function: Function | None = None
    tables: Mapping[int, Sequence[Row]] = field(default_factory=dict)
    complete: bool = False
    _remembered: dict[Any, Sequence[float]] = field(default_factory=dict, init=False, compare=False)
    _latest: deque[Row] = field(default_factory=lambda: deque(maxlen=2), init=False, compare=False)

    def __post_init__(self) -> None:
        if self.function is not None:
            checks.instance("function", self.function, Function)
        tables = {
            players: tuple(
                (index(seat), tuple(map(index, sees)), _as_chances(chances, len(chances)))
                for seat, sees, chances in rows
            )
            for players, rows in sorted(dict(self.tables).items())
        }
        vars(self).update(
            tables=MappingProxyType(tables), complete=checks.flag("complete", self.complete)
        )

    def __call__(self, seat: int, sees: Sees, players: int | None = None) -> Any:
        """Return the chance of move 1, or of each move if there are more than two.

        `players` is by default the largest table. What the table lacks is left to the function.
        """
        players = players or max(self.tables, default=checks.MOST_PLAYERS)
        self.check_covers(players)
        seat = checks.whole("seat", seat, -players, players - 1) % players
        checks.instance("sees", sees, tuple)
        if chances := self._listed.get((players, seat, sees)):
            return chances[1] if len(chances) == 2 else chances
        if not self.function:
            raise BadValue(f"{self} has never met seat {seat} seeing {sees}")
        return self._ask(seat, sees)

    def check_covers(self, players: int) -> None:
        """Refuse a size of table other than those that the strategy was found for."""
        if self.tables and players not in self.tables:
            raise BadValue(
                f"strategy has no table for {players} players, only for {list(self.tables)}"
            )

    def chances(self, players: int, seat: int, sees: Sees, options: int) -> tuple[float, ...]:
        """Return the chance of each move."""
        answer = self._listed.get((players, seat, sees))
        if answer is None:
            if self.complete:
                raise BadValue(f"{self} is for a game in which seat {seat} never sees {sees}")
            if not self.function:
                return (1 / options,) * options
            answer = self._ask(seat, sees)
        try:
            chances = _as_chances(answer, options)
        except (BadType, BadValue) as error:
            raise type(error)(f"for seat {seat} seeing {sees}, {error}") from None
        if self.function and (players, seat, sees) not in self._listed:
            self._check_repeatable((seat, sees, chances))
        return chances

    def tosses(self, players: int, seat: int, sees: Sees, options: int) -> Sequence[float]:
        """Return the chances of the moves as `as_tosses` gives them, for `Chance.choose`."""
        question = players, seat, sees if self.function or self.tables else (), options
        if (tosses := self._remembered.get(question)) is None:
            tosses = as_tosses(self.chances(*question))
            if len(self._remembered) < MOST_REMEMBERED:
                self._remembered[question] = tosses
        return tosses

    def with_rows(self, players: int, rows: Iterable[Row]) -> "OwnStrategy":
        """Return the strategy with these rows in place of any that it has for the same choices."""
        merged = {row[:2]: row for row in (*self.tables.get(players, ()), *rows)}
        tables = {**self.tables, players: sorted(merged.values())}
        return OwnStrategy(self.function, tables, self.complete)

    def _ask(self, seat: int, sees: Sees) -> Any:
        if not (self.function and self.function.copy):
            raise BadValue(f"strategy {self} comes from a saved run, which holds no code")
        try:
            return self.function.copy.function(seat, sees)
        except Exception as error:
            error.add_note(f"The strategy was asked about seat {seat} seeing {sees}.")
            raise

    def _check_repeatable(self, answered: Row) -> None:
        """Ask this question and the last again, since each answer is used many times."""
        self._latest.append(answered)
        for seat, sees, chances in list(self._latest)[::-1]:
            if _as_chances(self._ask(seat, sees), len(chances)) != chances:
                raise BadValue(
                    f"strategy gives different answers for seat {seat} seeing {sees}, so it "
                    "remembers earlier turns; put all that it goes by in sees"
                )

    @cached_property
    def _listed(self) -> dict[tuple[int, int, Sees], tuple[float, ...]]:
        return {(n, seat, sees): p for n, rows in self.tables.items() for seat, sees, p in rows}

    @cached_property
    def _digest(self) -> str:
        return hashed((dict(self.tables), self.complete))

    def __hash__(self) -> int:
        return hash(self._digest)

    def __reduce__(self) -> Any:
        return OwnStrategy, (self.function, dict(self.tables), self.complete)

    def __repr__(self) -> str:
        if sizes := list(map(str, self.tables)):
            return f"<Strategy {self._digest[:8]} for {listed(sizes)} players>"
        return printable(self.function.name) if self.function else "None"


def own_strategy(given: Any) -> OwnStrategy:
    """Return what a user gave as one player's strategy. A function is copied as it is just now."""
    if given is None or isinstance(given, OwnStrategy):
        return given or OwnStrategy()
    function = getattr(given, "py_func", given)  # The user may have compiled it.
    try:
        inspect.signature(function).bind(0, ())
    except (TypeError, ValueError):
        raise BadType(
            f"a strategy for an OwnGame must be a function of seat and sees, not {given!r:.60}"
        ) from None
    return OwnStrategy(copied(function))


def _as_chances(answer: Any, options: int) -> tuple[float, ...]:
    """Turn a move, a bool, the chance of move 1 or a chance for each move into the last."""
    if isinstance(answer, Iterable) and not isinstance(answer, str | bytes | Set | Mapping):
        chances = tuple(answer)
        if len(chances) != options:
            raise BadValue(f"strategy gives {len(chances)} chances for {options} options")
    elif isinstance(answer, Integral | np.bool_):
        if not 0 <= int(answer) < options:
            raise BadValue(f"strategy must give a move from 0 to {options - 1}, not {answer}")
        return tuple(float(move == answer) for move in range(options))
    elif isinstance(answer, Real):
        if options != 2:
            raise BadValue(
                f"strategy gives the one chance {answer} for {options} options; "
                "return a move as an int, or a chance for each"
            )
        chances = 1 - answer, answer
    else:
        chances = (answer,)
    if not all(isinstance(each, float | Real | np.bool_) for each in chances):
        raise BadType(f"strategy must return a move, a bool or chances, not {answer!r:.60}")
    if not (min(chances) >= 0 and abs(sum(chances) - 1) <= ROUNDING):
        raise BadValue(f"strategy's chances must be from 0 to 1 and add up to 1, not {answer}")
    return tuple(min(1.0, each + 0.0) for each in map(float, chances))


def as_tosses(chances: Sequence[float]) -> Sequence[float]:
    """Return each move's chance if no higher move is made. Simple fractions stay simple."""
    if len(chances) == 2:
        return chances
    exact = [simplified(chance, 10**6, 0) for chance in chances]
    return [float(p / (up_to or 1)) for p, up_to in zip(exact, accumulate(exact), strict=True)]


def simplified(chance: float, largest_denominator: int, within: float) -> Fraction:
    """Return a simple fraction that is so near to a chance, or else the chance as it is."""
    simple = Fraction(chance).limit_denominator(largest_denominator)
    return simple if abs(float(simple) - chance) <= within else Fraction(chance)


AnyStrategy = Callable[[int, Sees], Any] | Sequence[Any] | None


def checked_strategy(name: str, given: Any) -> AnyStrategy:
    """Return a game's strategy as it keeps it: None, one for all, or a tuple by seat."""
    if isinstance(given, list | tuple):
        return tuple(map(own_strategy, given))
    strategy = own_strategy(given)
    return strategy if strategy.function or strategy.tables else None
