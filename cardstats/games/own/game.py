"""`OwnGame`: a function of a `Chance`, with its table and its pack."""

import inspect
import pickle
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, MISSING, dataclass, replace
from functools import cached_property, partial
from keyword import iskeyword
from math import isfinite
from numbers import Integral
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from cardstats import checks, fields
from cardstats.cards import Deck
from cardstats.errors import BadType, BadValue, InputError
from cardstats.games.chance import RETURN_AGAIN, Chance, Policy
from cardstats.games.own.copies import Copier, Copy, LeftOut
from cardstats.games.own.fingerprints import SAME_CODE, Function, copied, name_of
from cardstats.games.own.probes import Probes
from cardstats.games.own.recorded_chance import Call, RecordedChance
from cardstats.games.own.strategy import AnyStrategy, OwnStrategy, checked_strategy, own_strategy
from cardstats.games.playable import BaseGame, Column, Replay, SeatsAndLength, each_trial
from cardstats.results.display import shown_as_printed
from cardstats.results.escaping import printable
from cardstats.results.wording import EVENTS, ending


class OwnReplay(NamedTuple):
    """One trial of a user's game: the `seats` that had the event, its `notes` and its `steps`."""

    seats: tuple[int, ...]
    event: str
    length: int = 1
    steps: Sequence[Call] = ()

    @property
    def notes(self) -> dict[str, list[Any]]:
        """The latest values under each name."""
        return {step.argument: list(step.gave) for step in self.steps if step.method == "note"}

    def columns(self) -> dict[str, list[Any]]:
        """Return what `records` keeps."""
        return self.notes

    def story(self, seats: Sequence[int]) -> list[str]:
        """Tell a hand of a whole game, calling the players, in playing order, by these numbers."""
        return [*map(printable, self.steps), ending(self.event, [seats[n] for n in self.seats])]

    def _repr_pretty_(self, printer: Any, in_a_cycle: bool) -> None:
        shown_as_printed(self, printer, in_a_cycle)

    def __str__(self) -> str:
        return "\n".join([*map(printable, self.steps), ending(self.event, self.seats)])


def _checked_params(field: str, given: Any) -> dict[str, Any] | None:
    if given is None:
        return None
    checks.instance(field, given, Mapping)
    for name in given:
        if not (isinstance(name, str) and name.isidentifier()) or iskeyword(name):
            raise BadValue(f"each key of params must be an argument's name, not {name!r:.60}")
    return {name: _param(f"params[{name!r}]", given[name]) for name in sorted(given)} or None


def _param(field: str, value: Any) -> Any:
    """Return a value in the form in which it comes back from a saved run."""
    value = value.item() if isinstance(value, np.generic) else value
    if type(value) in (tuple, list):
        return tuple(_param(field, item) for item in value)
    if type(value) is int:
        return checks.whole(field, value, -(2**63), 2**63 - 1)
    if type(value) in (bool, str) or (type(value) is float and isfinite(value)):
        return value
    raise BadType(
        f"{field} must be an int, a finite float, a bool, a string or a tuple of those, "
        f"not {value!r:.60}"
    )


@dataclass(frozen=True, repr=False, eq=False)
class OwnGame(BaseGame):
    """A game of your own, written as one function. docs/your-games.md is the guide.

    Parameters
    ----------
    play : function
        It is given `chance`, and returns the seats that had the event: none, one or several. All
        its luck must come from ``chance.deal(n)``, ``shuffle()``, ``below(n)`` and ``toss(p)``.
        ``chance.cards_left`` is the number of cards in the pack.
        If it has a parameter called `state`, it can loop: ``return chance.again(state)``.
        A player's decision is ``chance.choose(seat, sees, options=2)``, which returns a move.
    players : int
        From 2 to 51. The function sees it as ``chance.players``.
    deck : Deck, default Deck()
    event : {"loses", "wins", "first_out"}, default "loses"
    compiled : bool, default False
        Run the function through numba, on all cores, for the same counts.
    params : dict, optional
        Numbers, strings and tuples that are passed to `play` as keywords. They are printed, saved
        and compared, and the numbers can change without compiling again.
    strategy : function of seat and sees, or a list of them by seat, optional
        It answers ``chance.choose`` with a move, a bool, the chance of move 1, or a chance for
        each move. It is copied at once. The `strategy` that `equilibrium` or `best_response` finds
        will do too. Without one, players choose at random.
    dealer : bool, default True
        Whether results call the last seat the dealer.

    Examples
    --------
    >>> import cardstats as cs
    >>> def high_card(chance):
    ...     cards = chance.deal(chance.players)
    ...     return [seat for seat in range(chance.players) if cards[seat] == max(cards)]
    >>> cs.solve(cs.OwnGame(high_card, players=2, event="wins"), fractions=True).fractions
    (Fraction(9, 17), Fraction(9, 17))
    """

    play: Callable[..., Any] | Function
    players: int = fields.whole("Seats at the table.", MISSING, 2, checks.MOST_PLAYERS)
    _: KW_ONLY
    deck: Deck = fields.part(Deck)
    event: str = fields.choice("What to count.", *EVENTS)
    compiled: bool = fields.flag("Compile the function.", compare=False)
    params: Mapping[str, Any] | None = fields.checked("The function's keywords.", _checked_params)
    strategy: AnyStrategy = fields.checked("How the players choose.", checked_strategy)
    dealer: bool = fields.flag("The last seat deals.", True)

    trial_name = "game"
    columns: ClassVar[dict[str, Column]] = {}
    probes: ClassVar[Probes | None] = None  # Each game that is `as_played` has its own.

    def __post_init__(self) -> None:
        super().__post_init__()
        if len(self.strategies) != self.players:
            raise BadValue(
                f"strategy lists {len(self.strategies)} seats, but the table has {self.players}"
            )
        for strategy in self.strategies:
            strategy.check_covers(self.players)
        if isinstance(self.play, Function):
            if not self.play.copy:
                return
        elif not callable(self.play):
            raise BadType(f"play must be a function of chance, not {self.play!r:.60}")
        try:
            inspect.signature(self.function, follow_wrapped=False).bind(None, **self.keywords)
        except TypeError as error:
            wanted = "params, and have a default for state" if self.loops else "params"
            raise BadType(f"{name_of(self.play)} must take chance and {wanted}: {error}") from None

    @cached_property
    def pack(self) -> list[int]:
        """The rank of every card."""
        return self.deck.in_order()

    @property
    def seats_per_trial(self) -> tuple[int, int]:
        """Any number of seats may have the event."""
        return 0, self.players

    @property
    def description(self) -> tuple[str, ...]:
        """The game in plain words. It is named after its function."""
        name = printable(name_of(self.play))
        name = "an unnamed game" if name == "<lambda>" else name.replace("_", " ").strip() or name
        params = [printable(f"{key} = {value}") for key, value in self.keywords.items()]
        return (
            name[0].upper() + name[1:],
            f"{self.players} players",
            *self.deck.description,
            *params,
            *([] if self.strategy is None else ["a custom strategy"]),
        )

    @cached_property
    def loops(self) -> bool:
        """Whether the function takes a `state`, and so can play `again`."""
        if isinstance(self.play, Function):
            return self.play.loops
        return "state" in inspect.signature(self.function).parameters

    @property
    def length_name(self) -> str | None:
        """Each call of a function that loops is a round."""
        return "rounds" if self.loops else None

    @cached_property
    def strategies(self) -> tuple[OwnStrategy, ...]:
        """Each seat's strategy."""
        if isinstance(self.strategy, tuple):
            return self.strategy
        return (own_strategy(self.strategy),) * self.players

    @cached_property
    def policy(self) -> Policy:
        """What a chance consults when a seat chooses."""
        by_seat, players = self.strategies, self.players
        return lambda seat, sees, options: by_seat[seat].tosses(players, seat, sees, options)

    def as_strategy(self, given: Any) -> OwnStrategy:
        """Check one player's strategy, and return it as the game would keep it."""
        strategy = own_strategy(given)
        strategy.check_covers(self.players)
        return strategy

    def seated(self, strategies: Sequence[Any]) -> Self:
        """Return the game in which each seat follows its own strategy."""
        return replace(self, strategy=strategies[0] if len(set(strategies)) == 1 else strategies)

    @cached_property
    def keywords(self) -> Mapping[str, Any]:
        """What the function is given besides its chance."""
        return self.params or {}

    @cached_property
    def function(self) -> Callable[..., Any]:
        """The user's function, or once the game is `as_played` its copy."""
        function = self._copy.function if isinstance(self.play, Function) else self.play
        return getattr(function, "py_func", function)  # The user may have compiled it already.

    @property
    def _copy(self) -> Copy:
        if not (copy := self.play.copy if isinstance(self.play, Function) else self.known.copy):
            raise BadValue(
                f"{self} comes from a saved run, which holds no code; "
                "make the OwnGame again from its function"
            )
        return copy

    def trial(self, chance: Chance, policy: Policy | None = None) -> OwnReplay:
        """Play one trial, in which the seats follow the game's strategy or another `policy`."""
        steps = chance.steps if isinstance(chance, RecordedChance) else []
        earlier_steps = len(steps)
        seats, rounds = self.seats_and_length(chance, policy)
        return OwnReplay(seats, self.event, rounds, steps[earlier_steps:])

    def seats_and_length(self, chance: Chance, policy: Policy | None = None) -> SeatsAndLength:
        """Play one trial, and now and then see that playing has not changed the game."""
        chance.policy = policy or self.policy
        play, rounds = self._with_keywords, 1
        returned = play(chance)
        while chance.onward:
            if returned is not None or rounds == 1:
                self._check_again(returned)
            (state,), chance.onward = chance.onward, ()
            returned, rounds = play(chance, state=state), rounds + 1
        seats = self._seats(returned)
        if probes := self.probes:
            probes.due_in -= 1
            if probes.due_in <= 0:
                probes.check_next(self)
        return seats, rounds

    def play_round(self, chance: Chance, state: tuple[Any, ...]) -> tuple[int, ...]:
        """Call the function once, with the last round's `Chance.onward`, and return its seats."""
        play = self._with_keywords
        returned = play(chance, state=state[0]) if state else play(chance)
        if not chance.onward:
            return self._seats(returned)
        self._check_again(returned)
        return ()

    @cached_property
    def _with_keywords(self) -> Callable[..., Any]:
        return partial(self.function, **self.keywords) if self.keywords else self.function

    def _check_again(self, returned: Any) -> None:
        if not self.loops:
            raise BadType(
                f"{name_of(self.play)} calls again, so it needs a parameter called state, "
                "whose default is the first state"
            )
        if returned is not None and self._seats(returned):
            raise BadValue(f"the game called again, but returned {returned!r:.60}; {RETURN_AGAIN}")

    def replays(self, seed: int, start: int, stop: int) -> Iterator[Replay]:
        """Play trials of a seed, keeping each step, and each note as it was when it was made."""
        return each_trial(self, seed, range(start, stop), self.trial, self.recorded_chance)

    @property
    def recorded_chance(self) -> Callable[..., RecordedChance]:
        """A function that makes the `Chance` for a replay."""
        return partial(RecordedChance, originals=self._copy.originals)

    def _seats(self, returned: Any) -> tuple[int, ...]:
        if type(returned) is list:
            seats = tuple(returned)
        elif type(returned) is int and 0 <= returned < self.players:
            return (returned,)
        elif returned is None:
            return ()
        else:
            several = isinstance(returned, Iterable) and not isinstance(returned, dict)
            seats = tuple(returned) if several else (returned,)
        previous, players = -1, self.players
        for seat in seats:
            if type(seat) is not int or not previous < seat < players:
                return self._in_order(list(seats))
            previous = seat
        return seats

    def _in_order(self, returned: list[Any]) -> tuple[int, ...]:
        for seat in returned:
            if type(seat) is not int and (type(seat) is bool or not isinstance(seat, Integral)):
                raise BadType(f"the game returned {seat!r:.60}, but must return seats' numbers")
            if not 0 <= int(seat) < self.players:
                raise BadValue(
                    f"the game returned seat {seat}, but seats are 0 to {self.players - 1}"
                )
        if len(set(returned)) < len(returned):
            raise BadValue(f"the game returned {returned}, which lists a seat twice")
        return tuple(sorted(map(int, returned)))

    def as_played(self) -> Self:
        """Return the game with a copy of its function as it is just now, and its fingerprint."""
        if self.probes:
            if not self._copy.is_probed:  # The game has been unpickled, as on a worker.
                self.probes.check_on_arrival(self)
                self._copy.is_probed = True
            return self
        if isinstance(self.play, Function):  # A played game was given another table or params.
            return self._probed(replace(self.play, copy=Copy(self._copy.data, self._copy.classes)))
        try:
            return self._probed(copied(self.function))
        except LeftOut:
            with suppress(InputError):  # If this fails too, the first error says what to write.
                return self._probed(copied(self.function, whole_modules=True))
            raise

    def _probed(self, function: Function) -> Self:
        """Return the game that plays a fresh copy, once that has passed its probes."""
        function = replace(function, name=name_of(self.play), loops=self.loops)
        probes = Probes(game := replace(self, play=function))
        game._copy.is_probed = True
        vars(game).update(play=replace(function, behaviour=probes.behaviour), probes=probes)
        return game

    def hidden_difference(self, other: Self) -> str:
        """Say why this game is not equal to another that is printed in the same way."""
        if self.strategy == other.strategy and self.known.has_code_of(other.known):
            return SAME_CODE
        return super().hidden_difference(other)

    def _table(self) -> tuple[Any, ...]:
        # The params are compared as text, since a function can tell 1 from 1.0.
        return self.players, self.deck, self.event, repr(self.params), self.strategy, self.dealer

    @property
    def known(self) -> Function:
        """The function with its fingerprint."""
        if isinstance(self.play, Function) and (self.probes or not self.play.copy):
            return self.play
        return self.as_played().known

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, OwnGame) or self._table() != other._table():
            return False
        return self.play is other.play or self.known == other.known

    def __hash__(self) -> int:
        return hash(self._table())

    def __reduce__(self) -> Any:
        # Plain pickle cannot send a lambda, or a function from a notebook, to another process.
        return pickle.loads, (Copier(self).data,)

    def __repr__(self) -> str:
        name = printable(name_of(self.play))
        return f"OwnGame({', '.join([name, *fields.keywords(self, play=self.play)])})"
