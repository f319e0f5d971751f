"""What every game's definition provides."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import fields, is_dataclass
from typing import Any, NamedTuple, Protocol, Self, TypeVar, runtime_checkable

from cardstats.errors import BadType, InputError
from cardstats.fields import check_fields, written
from cardstats.games.chance import Chance
from cardstats.games.seeded_chance import BatchedChance
from cardstats.results.known_game import Game

SeatsAndLength = tuple[tuple[int, ...], int]  # All that `simulate` needs of a `Replay`.
Played = TypeVar("Played")


class Replay(Protocol):
    """One trial, card by card. It is readable when printed."""

    @property
    def seats(self) -> tuple[int, ...]:
        """The seats that had the event."""

    @property
    def length(self) -> int:
        """The number of hands or draws, in a game that has a `length_name`."""

    def columns(self) -> Mapping[str, Sequence[Any]]:
        """Return what `records` keeps, with a value for each seat."""


class Column(NamedTuple):
    """How `records` keeps a column. An engine gives each of its `categories` as a number."""

    dtype: str
    missing_if_0: bool = False
    categories: tuple[str, ...] = ()


@runtime_checkable
class Playable(Game, Protocol):
    """A game that can be simulated. Every engine must give what its `trials` give."""

    @property
    def columns(self) -> Mapping[str, Column]:
        """The columns that its replays give. Any others are a user's notes."""

    def trials(self, seed: int, start: int, stop: int) -> Iterator[SeatsAndLength]:
        """Play trials `start` to `stop` - 1 of a seed."""

    def replays(self, seed: int, start: int, stop: int) -> Iterator[Replay]:
        """Play the same trials, keeping all that `replay` and `records` show."""

    def as_played(self) -> Self:
        """Return the game that a run plays and its result keeps, which no later edit can reach."""


class Tree(Protocol):
    """Something that can be played down every path: a trial, or one round of a game that loops."""

    @property
    def players(self) -> int:
        """The number of seats."""

    @property
    def pack(self) -> Sequence[Any]:
        """The cards that its `Chance` deals from."""

    def trial(self, chance: Chance) -> Any:
        """Play it once."""


@runtime_checkable
class Independent(Playable, Tree, Protocol):
    """A game in which each trial stands alone."""

    def seats_and_length(self, chance: Chance) -> SeatsAndLength:
        """Play one trial, for its result alone."""


class BaseGame:
    """What the games share. Each is a frozen dataclass of declared fields, defined by `play`."""

    dealer = True

    def __post_init__(self) -> None:
        check_fields(self)

    def trial(self: Any, chance: Chance) -> Replay:
        """Play one trial."""
        return self.play(chance)

    def seats_and_length(self: Independent, chance: Chance) -> SeatsAndLength:
        """Play one trial, for its result alone."""
        played = self.trial(chance)
        return played.seats, played.length

    def trials(self: Independent, seed: int, start: int, stop: int) -> Iterator[SeatsAndLength]:
        """Play trials `start` to `stop` - 1 of a seed."""
        return each_trial(self, seed, range(start, stop), self.seats_and_length)

    def replays(self: Independent, seed: int, start: int, stop: int) -> Iterator[Replay]:
        """Play the same trials, keeping all that there is to show."""
        return each_trial(self, seed, range(start, stop), self.trial)

    def as_played(self) -> Self:
        """Return the game as it is, since nothing that it depends on can change."""
        return self

    def hidden_difference(self, other: Any) -> str:
        """Say why this game is not equal to another that is printed in the same way."""
        return "its function, something that it uses, or the version of Python has changed"

    def __repr__(self) -> str:
        return written(self)


def each_trial(
    game: Independent,
    seed: int,
    trials: range,
    play: Callable[[BatchedChance], Played],
    new_chance: Callable[..., BatchedChance] = BatchedChance,
) -> Iterator[Played]:
    """Call `play` with the luck of each trial in turn. An error says which of them raised it."""
    # It brings in numpy, which `cardstats --help` should not wait for.
    from cardstats.streams.batch import TRIALS, Batch

    players = game.players
    for first in range(0, len(trials), TRIALS):
        batch = Batch(seed, trials[first : first + TRIALS], game.pack)
        for lane in range(len(batch.trials)):
            try:
                yield play(new_chance(players, batch, lane))
            except Exception as error:
                where = f"in trial {batch.trials[lane]} of seed {seed}"
                if isinstance(error, InputError):
                    told = type(error)(f"{where}, {error}")
                    raise told.with_traceback(error.__traceback__) from None
                error.add_note(f"This was raised {where} of {game}.")
                raise


def check_game(game: Any) -> None:
    """Refuse anything but a game, and any subclass whose changes the engines would not see."""
    if not isinstance(game, BaseGame):
        raise BadType(f"game must be a game such as ChaseTheAce(players=10), not {game!r:.80}")
    for part in parts_of(game):
        if changes := _changes(type(part)):
            raise BadType(
                f"{type(part).__name__} is a subclass of {built_in(type(part)).__name__} that "
                f"changes {', '.join(changes)}, which the simulators and solvers would not see; "
                "write your rules as a function for OwnGame instead"
            )


def parts_of(game: Any) -> Iterator[Any]:
    """Yield a game and its parts, such as its deck and strategy."""
    yield game
    for field in fields(game):
        value = getattr(game, field.name)
        for part in value if isinstance(value, tuple) else [value]:
            if is_dataclass(part) and field.name != "play":
                yield from parts_of(part)


def built_in(kind: type) -> type:
    """Return the class of this package that a class is, or derives from."""
    return next(each for each in kind.__mro__ if each.__module__.startswith("cardstats."))


def _changes(kind: Any) -> Sequence[str]:
    """List the fields that a subclass adds, and the methods and attributes that it overrides."""
    base: Any = built_in(kind)
    own = {name for each in kind.__mro__[: kind.__mro__.index(base)] for name in vars(each)}
    own = {name for name in own if not name.startswith("__")}
    declared = {field.name for field in fields(base)}
    added = {field.name for field in fields(kind)} - declared
    return sorted(added | {name for name in own if name in declared or hasattr(base, name)})
