"""`OwnGame`: a function of a `Chance`, with its table and its pack."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import KW_ONLY, MISSING, dataclass, replace
from functools import cached_property
from numbers import Integral
from typing import Any, ClassVar, NamedTuple, Self

import cloudpickle

from cardstats import checks, fields
from cardstats.cards import Deck
from cardstats.errors import BadType, BadValue, InputError
from cardstats.games.chance import Chance, SeededChance
from cardstats.games.fingerprints import Function, behaviour, fingerprinted
from cardstats.games.playable import BaseGame, Column
from cardstats.results.wording import EVENTS, ending, printable


class OwnReplay(NamedTuple):
    """One trial of a user's game: the `seats` that had the event, and the game's `notes`."""

    seats: tuple[int, ...]
    notes: dict[str, list[Any]]
    event: str
    length: int = 1

    def columns(self) -> dict[str, list[Any]]:
        """Return what `records` keeps."""
        return self.notes

    def __str__(self) -> str:
        lines = [f"{name}: {' '.join(map(str, values))}" for name, values in self.notes.items()]
        return "\n".join([*map(printable, lines), ending(self.event, self.seats)])


@dataclass(frozen=True, repr=False, eq=False)
class OwnGame(BaseGame):
    """A game of your own, written as one function. docs/your-games.md is the guide.

    Parameters
    ----------
    play : function
        It is given `chance`, and returns the seats that had the event: none, one or several. All
        its luck must come from ``chance.deal(n)``, ``shuffle()``, ``below(n)`` and ``toss(p)``.
    players : int
        From 2 to 51. The function sees it as ``chance.players``.
    deck : Deck, default Deck()
    event : {"loses", "wins", "first_out"}, default "loses"
    compiled : bool, default False
        Run the function through numba, on all cores, for the same counts.

    Examples
    --------
    >>> import cardstats as cs
    >>> def high_card(chance):
    ...     cards = chance.deal(chance.players)
    ...     return [seat for seat in range(chance.players) if cards[seat] == max(cards)]
    >>> cs.solve(OwnGame(high_card, players=2, event="wins"), fractions=True).fractions
    (Fraction(9, 17), Fraction(9, 17))
    """

    play: Callable[[Chance], Any]
    players: int = fields.whole("Seats at the table.", MISSING, 2, checks.MOST_PLAYERS)
    _: KW_ONLY
    deck: Deck = fields.part(Deck)
    event: str = fields.choice("What to count.", *EVENTS)
    compiled: bool = fields.flag("Compile the function.", compare=False)

    trial_name = "game"
    length_name = None
    columns: ClassVar[dict[str, Column]] = {}

    def __post_init__(self) -> None:
        super().__post_init__()
        if not callable(self.play):
            raise BadType(f"play must be a function of one argument, chance, not {self.play!r:.60}")

    @cached_property
    def pack(self) -> list[int]:
        """The rank of every card."""
        return self.deck.in_order()

    @property
    def seats_per_trial(self) -> tuple[int, int]:
        """Any number of seats may have the event."""
        return 0, self.players

    @cached_property
    def function(self) -> Callable[[Chance], Any]:
        """The user's own function. A game that was loaded from a file has none."""
        function = self.play.function if isinstance(self.play, Function) else self.play
        if function is None:
            raise BadValue(
                f"{self} comes from a saved run, which holds no code; "
                "make the OwnGame again from its function"
            )
        return getattr(function, "py_func", function)  # The user may have compiled it already.

    def trial(self, chance: Chance) -> OwnReplay:
        """Play one trial, and check the seats that the function returns."""
        return OwnReplay(self._seats(self.function(chance)), chance.notes, self.event)

    def trials(self, seed: int, start: int, stop: int) -> Iterator[OwnReplay]:
        """Play trials of a seed. An error says which trial raised it."""
        players, pack = self.players, self.pack
        self.function  # noqa: B018 (a missing function is no fault of any trial)
        for trial in range(start, stop):
            try:
                yield self.trial(SeededChance(players, pack, seed, trial))
            except InputError as mistake:
                told = type(mistake)(f"in trial {trial} of seed {seed}, {mistake}")
                raise told.with_traceback(mistake.__traceback__) from None
            except Exception as error:
                error.add_note(f"This was raised in trial {trial} of seed {seed} of {self}.")
                raise

    def _seats(self, returned: Any) -> tuple[int, ...]:
        if type(returned) is not list:
            several = isinstance(returned, Iterable) and not isinstance(returned, dict)
            returned = list(returned) if several else [] if returned is None else [returned]
        for seat in returned:
            if type(seat) is not int and (type(seat) is bool or not isinstance(seat, Integral)):
                raise BadType(f"the game returned {seat!r:.60}, but must return seats' numbers")
            if not 0 <= int(seat) < self.players:
                raise BadValue(
                    f"the game returned seat {seat}, but seats are 0 to {self.players - 1}"
                )
        if len(returned) > 1 and len(set(returned)) < len(returned):
            raise BadValue(f"the game returned {returned}, which lists a seat twice")
        return tuple(sorted(map(int, returned)))

    def as_played(self) -> Self:
        """Return the game with a fingerprint of how its function plays just now."""
        return replace(self, play=fingerprinted(self.function, self.players, self.pack, self.trial))

    def check_unchanged(self) -> None:
        """A worker that imports the function may find another version, or other globals."""
        if not (isinstance(self.play, Function) and vars(self).pop("_just_arrived", False)):
            return
        if behaviour(self.players, self.pack, self.trial) != self.play.behaviour:
            raise BadValue(
                f"{self} plays differently on a worker, which imports its module afresh; "
                "see that the code and its globals are the same there"
            )

    def _table(self) -> tuple[Any, ...]:
        return self.players, self.deck, self.event

    @property
    def known(self) -> Function:
        """The function with its fingerprint."""
        return self.play if isinstance(self.play, Function) else self.as_played().known

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, OwnGame) or self._table() != other._table():
            return False
        return self.play is other.play or self.known == other.known

    def __hash__(self) -> int:
        return hash(self._table())

    def __getstate__(self) -> bytes:
        # Plain pickle cannot send a lambda, or a function from a notebook, to another process.
        return cloudpickle.dumps(
            {name: getattr(self, name) for name in self.__dataclass_fields__ if name in vars(self)}
        )

    def __setstate__(self, state: bytes) -> None:
        vars(self).update(cloudpickle.loads(state), _just_arrived=True)

    def __repr__(self) -> str:
        name = self.play.name if isinstance(self.play, Function) else Function.name_of(self.play)
        return f"OwnGame({', '.join([printable(name), *fields.keywords(self, play=self.play)])})"
