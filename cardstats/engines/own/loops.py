"""Solving a user's game that loops, as a Markov chain.

Nothing may carry over from one round to the next but the state given to `Chance.again` and the
cards left in the pack. Those two are a *position*. Its steps are found by going down every path of
one round. To see that nothing else does carry over, some trials are also played straight through.
"""

import random
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, fields, is_dataclass
from enum import Enum
from fractions import Fraction
from numbers import Number
from typing import Any

import numpy as np

from cardstats.engines.contracts import Unsolvable
from cardstats.engines.generic.enumeration import (
    MOST_STEPS,
    Endings,
    EndingsSolver,
    PathChance,
    estimated_paths,
    every_path,
    follow,
)
from cardstats.engines.generic.markov_chain import MOST_WORK, MarkovChain
from cardstats.games.chance import Chance
from cardstats.games.own.game import OwnGame

MOST_STATES, MOST_STATES_FOR_FRACTIONS = 10**6, 5000
MOST_PATHS = 2 * 10**7  # Over all the positions.
CHECKED_ROUNDS = 1000  # Played straight through with each of two kinds of luck.
MERGE = " (keep in the state only what later play depends on)"
PLAIN = frozenset({int, str, bytes, type(None)})  # No value of one of these equals one of another.
# `Chance.onward`, which is empty at the start, and the ranks left; or once it is over, the seats
# that had the event, and None.
Position = tuple[tuple[Any, ...], bytes | None]


class TypedState(tuple[Any, ...]):
    """Stands for a `state` in a position, and is compared and hashed as that state's `_key`."""

    state: Any

    def __repr__(self) -> str:
        return repr(self.state)


def _is_plain(values: tuple[Any, ...]) -> bool:
    """Say whether a tuple holds only `PLAIN` values and such tuples, and so needs no `_key`."""
    for value in values:
        if type(value) not in PLAIN and not (type(value) is tuple and _is_plain(value)):
            return False
    return True


def _key(game: OwnGame, value: Any) -> Any:
    """Pair each part of a state with its type, since Python holds Serve(0) equal to Rally(0)."""
    kind = type(value)
    if isinstance(value, tuple):
        return kind, *[_key(game, part) for part in value]
    if isinstance(value, Enum | Number | str | bytes | np.bool_ | None):
        return kind, value
    if isinstance(value, frozenset):
        return kind, frozenset([_key(game, part) for part in value])
    if is_dataclass(value) and kind.__dataclass_params__.frozen:
        return kind, *[_key(game, getattr(value, each.name)) for each in fields(value)]
    raise Unsolvable(
        game,
        f"its state has a {kind.__name__}, which is not a value (write the state with numbers, "
        "strings, None, enums, tuples, frozensets and frozen dataclasses)",
    )


class Round:
    """One call of a game's function, from a position."""

    def __init__(self, game: OwnGame, position: Position) -> None:
        self._game, (onward, left) = game, position
        self._state = (onward[0].state,) if onward and type(onward[0]) is TypedState else onward
        self._left = left or b""
        self._cards = list(self._left)
        self.players, self.pack = game.players, game.pack

    def trial(self, chance: Chance) -> Position:
        """Play the round, and return where it leads."""
        chance.left, chance.policy = self._cards.copy(), self._game.policy
        seats = self._game.play_round(chance, self._state)
        if not (onward := chance.onward):
            return seats, None
        if not _is_plain(onward):
            typed = TypedState(_key(self._game, onward[0]))
            typed.state, onward = onward[0], (typed,)
        return onward, self._left if chance.left == self._cards else bytes(chance.left)

    def __str__(self) -> str:
        return str(self._game)


class ShuffleSpotter(PathChance):
    """Notes whether a round shuffles before any fork and any look at the pack, and so always."""

    looked = shuffled_first = False

    @property
    def left(self) -> list[Any]:
        """The cards that are still in the pack."""
        self.looked = True
        return self._left

    @left.setter
    def left(self, cards: list[Any]) -> None:
        self._left = cards

    def shuffle(self) -> None:
        """Gather all the cards into the pack again."""
        self.shuffled_first |= not (self.looked or self.widths)
        super().shuffle()


class WeightedChance(PathChance):
    """Takes a path at random, with each toss as likely as it is in play."""

    def _toss(self, p: float) -> bool:
        if self._rng and 0 < p < 1:
            self.branches.append(self._rng.random() < p)
        return super()._toss(p)


def _played_straight_through(game: OwnGame, start: Position) -> Iterator[tuple[Any, ...]]:
    """Yield the rounds of whole trials, each as its position, its chance and where it led.

    The first are played as a run would be. The rest take rare tosses as often as common ones.
    """
    rng = random.Random(0)
    for new_chance in WeightedChance, PathChance:
        position = start
        for _ in range(CHECKED_ROUNDS):
            one_round = Round(game, position)
            after = follow(one_round, chance := new_chance(one_round, [], rng))
            yield position, chance, after
            position = start if after[1] is None else after


@dataclass(frozen=True)
class LoopSolver(EndingsSolver):
    """Solves a game whose function takes a state."""

    game: OwnGame

    def endings(self, fractions: bool, progress: bool | None) -> tuple[Endings, float]:
        """Solve a game."""
        game, paths, full = self.game, 0, bytes(self.game.pack)
        shuffles: dict[tuple[Any, ...], bool] = {}

        def merged(position: Position) -> Position:
            """Forget the cards that are left, if the round will begin by gathering them up."""
            state, left = position
            if left is None or left == full:
                return position
            if state not in shuffles:
                one_round = Round(game, position)
                follow(one_round, spotter := ShuffleSpotter(one_round, []))
                shuffles[state] = spotter.shuffled_first
            return (state, full) if shuffles[state] else position

        def steps(position: Position) -> Iterable[tuple[Position, Any]]:
            nonlocal paths
            found: dict[Position, Any] = defaultdict(int)
            unmatched = played.pop(position, None)
            for after, chance in every_path(Round(game, position)):
                numerator = Fraction(chance.numerator) if fractions else chance.numerator
                found[merged(after)] += numerator / chance.denominator
                paths += 1
                if unmatched:
                    unmatched.discard(_step(chance, after))
            if unmatched:
                raise Unsolvable(
                    game,
                    f"a round from {_named(position)} depends on more than the state and the pack "
                    "(keep nothing between rounds in an object or a global: put it in the state)",
                )
            if paths > MOST_PATHS:
                raise Unsolvable(game, f"its states have over {MOST_PATHS:,} paths in all{MERGE}")
            return found.items()

        start: Position = (), full
        estimated_paths(Round(game, start), MOST_STEPS)
        # Each step that is taken in play must be one of the chain's, with the same chance. All are
        # played before any is merged, since merging plays rounds out of turn.
        played = defaultdict[Position, set[Any]](set)
        for position, chance, after in list(_played_straight_through(game, start)):
            played[merged(position)].add(_step(chance, after))
        most = MOST_STATES_FOR_FRACTIONS if fractions else MOST_STATES
        chain = MarkovChain(game, start, _outcome, steps, fractions, progress, most, _named, MERGE)
        return chain.solved(MOST_WORK)


def _step(chance: PathChance, after: Position) -> Hashable:
    return tuple(chance.branches), chance.numerator, chance.denominator, after


def _named(position: Position) -> str:
    return f"state {position[0][0]!r:.60}" if position[0] else "its first state"


def _outcome(position: Position) -> tuple[int, ...] | None:
    seats, left = position
    return seats if left is None else None
