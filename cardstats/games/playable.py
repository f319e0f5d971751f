"""What the rest of the package asks of a game."""

from dataclasses import fields
from typing import Any, NamedTuple, Protocol, runtime_checkable

from numpy import ndarray

from cardstats.mistakes import BadType, BadValue
from cardstats.results.chances import Chances
from cardstats.results.seating import Game


class Unsolvable(BadValue):
    """The game has no exact solution, or none within the limits on time and memory."""

    def __init__(self, game: object, reason: str) -> None:
        super().__init__(game, reason)

    def __str__(self) -> str:
        return "{} cannot be solved exactly: {}; use simulate instead".format(*self.args)


class Counted(NamedTuple):
    """What a block of trials gives: pair counts, and a histogram of lengths if there are any."""

    joint: ndarray
    lengths: ndarray | None = None


class Replay(Protocol):
    """One trial, card by card. It is readable when printed."""

    @property
    def seats(self) -> tuple[int, ...]:
        """The seats that had the event."""


@runtime_checkable
class Playable(Game, Protocol):
    """A game that can be replayed, simulated and perhaps solved. Arguments arrive checked."""

    @property
    def batch(self) -> int:
        """Blocks of trials are played best when they begin and end on a multiple of this."""

    def play(self, seed: int, trial: int) -> Replay:
        """Play one trial in plain Python."""

    def count(self, seed: int, start: int, stop: int) -> Counted:
        """Play trials `start` to `stop` - 1 with the kernel, releasing the GIL."""

    def exact(self, joint: bool, fractions: bool) -> Chances:
        """Solve the game, or raise `Unsolvable` at once."""


def check_game(game: Any) -> None:
    """Refuse anything but a game, such as a game's class or its name."""
    if isinstance(game, type) or not isinstance(game, Playable):
        raise BadType(f"game must be a game such as ChaseTheAce(players=10), not {game!r:.80}")


def written(game: Any, **defaults: Any) -> str:
    """Write a game as the call that makes it, with its first field and any that are not default."""
    shown = [
        f"{field.name}={getattr(game, field.name)!r}"
        for place, field in enumerate(fields(game))
        if place == 0 or getattr(game, field.name) != defaults.get(field.name, field.default)
    ]
    return f"{type(game).__name__}({', '.join(shown)})"
