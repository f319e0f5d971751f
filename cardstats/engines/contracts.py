"""What an engine must do, and which rules the fast ones implement."""

from collections.abc import Iterable, Iterator
from dataclasses import fields
from typing import Any, ClassVar, NamedTuple, Protocol

import numpy as np
from numpy import ndarray

from cardstats.cards import Deck
from cardstats.errors import BadValue
from cardstats.fields import default_of
from cardstats.games.chase_the_ace.rules import ChaseTheAce
from cardstats.games.knockout import Knockout
from cardstats.games.old_maid.rules import OldMaid
from cardstats.games.own.game import OwnGame
from cardstats.games.playable import built_in, check_game
from cardstats.results.chances import Chances

# The fields that the fast engines implement, for each class of game and of its parts. List a new
# one only when all of that game's kernels and solvers have been taught it.
FAST_RULES: dict[type, set[str]] = {
    Deck: {"ranks", "suits", "names"},
    ChaseTheAce: {"players", "strategy", "king_blocks", "deck_king_blocks", "ties"}
    | {"kings_shown", "deck_king_loses", "pairs_cancel"},
    Knockout: {"lives", "strategies", "rotate", "all_out", "event"},
    OldMaid: {"players", "odd_card", "pairs", "first_draw", "draw_from", "event", "hands"},
    OwnGame: {"play", "players", "event", "compiled", "params", "strategy", "dealer"},
}


class Counted(NamedTuple):
    """What a block of trials gives: pair counts, and a histogram of lengths if there are any."""

    joint: ndarray
    lengths: ndarray | None = None


class Events(NamedTuple):
    """How each of some trials ended."""

    marks: ndarray  # By [seat, trial]: 1 where the seat had the event.
    lengths: ndarray | None = None  # By trial, if the game has a `length_name`.


class Simulator(Protocol):
    """Plays one game. Each job is for trials `start` to `stop` - 1 of a seed."""

    is_compiled: ClassVar[bool] = True  # If not, threads would not speed it up.

    @property
    def batch(self) -> int:
        """How many trials it plays at once. Blocks should start at multiples of this."""
        return 1

    def prepare(self, seed: int, start: int, stop: int) -> None:
        """Do anything that must come before the trials are shared out."""
        return

    def count(self, seed: int, start: int, stop: int) -> Counted:
        """Return the totals, for `simulate`."""

    def events(self, seed: int, start: int, stop: int) -> Events:
        """Return how each trial ended, for `contrast` and `repeat`."""

    def record(self, seed: int, start: int, stop: int) -> dict[str, ndarray]:
        """Return the event and the game's columns, each by [trial, seat], for `records`."""


class Solver(Protocol):
    """Solves one game."""

    def chances(self, joint: bool, fractions: bool, progress: bool | None) -> Chances:
        """Return each seat's exact chance of the event, or raise `Unsolvable`."""

    def most_at_once(self) -> int:
        """Return how many such games fit in memory at once, or 0 if that is not known."""
        return 0


class Decisions(Protocol):
    """A game's information sets, as best play sees them.

    A *table* has the chance of each move at each set, by [move, set]. A seat chooses once in a
    trial, and cannot affect what it sees beforehand. So its chance of losing is a sum over its
    sets, and each can be decided on its own.

    Attributes
    ----------
    seats : ndarray
        By set: whose it is.
    subgames : ndarray
        By set: the number of its subgame. Play in one subgame makes no difference to another.
    legal : ndarray
        By [move, set]: whether the move can be made there. Move 0 always can.
    has_few_sets : bool
        Whether there is time to keep even the sets that never arise up to date in every round.
    """

    seats: ndarray
    subgames: ndarray
    legal: ndarray
    has_few_sets: bool

    def losses(self, table: ndarray, subgames: ndarray | None = None) -> ndarray:
        """Return, by [move, set], the chance of reaching the set and then losing with that move.

        The other seats play by `table`. If `subgames` are named, only theirs need be right.
        """

    def loss_changes(
        self, table: ndarray, losses: ndarray, sets: ndarray, probes: Iterable[ndarray]
    ) -> Iterator[ndarray]:
        """Yield how a table's `losses` at some `sets` change, as each probe gives their chances.

        A probe and its answer are by [move, place in `sets`]. In each subgame, a probe departs from
        the table only at sets that are `alike`.
        """
        for chances in probes:
            moved = table.copy()
            moved[:, sets] = chances
            yield (self.losses(moved) - losses)[:, sets]

    def alike(self, table: ndarray) -> ndarray:
        """Number the sets. Contested sets with one number and one best move share their chances."""
        return np.arange(len(self.seats))

    def choose_among(self, best: ndarray, losses: ndarray) -> ndarray:
        """Pick one move for each set, where several that are marked `best` lose equally."""
        return best.argmax(axis=0)


class Unsolvable(BadValue):
    """The game has no exact solution, or none within the limits on time and memory."""

    def __init__(self, game: object, reason: str) -> None:
        super().__init__(game, reason)

    def __str__(self) -> str:
        return "{} cannot be solved exactly: {}; use simulate instead".format(*self.args)


def rules_beyond(game: Any) -> list[str]:
    """List the rules that a game, or a part of it, sets and the fast engines lack.

    So a rule that is added to a game is never ignored: the fast engines decline that game until
    they have been taught the rule.
    """
    beyond = []
    for field in fields(game):
        value = getattr(game, field.name)
        if "part" in field.metadata:
            beyond += rules_beyond(value)
        elif field.name not in FAST_RULES[built_in(type(game))] and value != default_of(field):
            beyond.append(field.name)
    return beyond


def check_implemented(game: Any, job: str) -> None:
    """Refuse a game for a job that only a fast engine does, if it has rules that those lack."""
    check_game(game)
    if beyond := rules_beyond(game):
        raise BadValue(f"{job} is not available for {game}, because of {', '.join(beyond)}")
