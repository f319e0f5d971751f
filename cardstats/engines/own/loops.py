"""Solving a user's game that loops, as a Markov chain.

Nothing carries over from one round to the next but the state given to `Chance.again` and the cards
left in the pack. Those two are a *position*. Its steps are found by going down every path of one
round.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from cardstats.engines.contracts import Unsolvable
from cardstats.engines.generic.enumeration import (
    MOST_STEPS,
    Endings,
    EndingsSolver,
    estimated_paths,
    every_path,
    follow,
)
from cardstats.engines.generic.markov_chain import (
    MOST_WORK,
    MarkovChain,
    NeverEnds,
    TooManyStates,
    never_ends,
    too_long,
)
from cardstats.games.chance import Chance
from cardstats.games.own.game import OwnGame
from cardstats.games.seeded_chance import RecordedChance
from cardstats.streams.batch import Batch

MOST_STATES, MOST_STATES_FOR_FRACTIONS = 10**6, 5000
MOST_PATHS = 2 * 10**7  # Over all the positions.
MERGE = "(keep in the state only what later play depends on)"
# `Chance.onward`, which is empty at the start, and the ranks left; or once it is over, the seats
# that had the event, and None.
Position = tuple[tuple[Any, ...], bytes | None]


class Round:
    """One call of a game's function, from a position."""

    def __init__(self, game: OwnGame, position: Position) -> None:
        self._game, (self._state, left) = game, position
        self._left = left or b""
        self._cards = list(self._left)
        self.players, self.pack = game.players, game.pack

    def trial(self, chance: Chance) -> Position:
        """Play the round, and return where it leads."""
        chance.left, chance.policy = self._cards.copy(), self._game.policy
        seats = self._game.play_round(chance, self._state)
        if not chance.onward:
            return seats, None
        return chance.onward, self._left if chance.left == self._cards else bytes(chance.left)

    def begins_with_a_shuffle(self) -> bool:
        """Say whether the pack is gathered up before it is used, on one path and so on all."""
        follow(self, chance := RecordedChance(self.players, Batch(0, range(1), self.pack), 0, {}))
        calls = (step.method for step in chance.steps if step.method != "note")
        return next(calls, None) == "shuffle"

    def __str__(self) -> str:
        return str(self._game)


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
                shuffles[state] = Round(game, position).begins_with_a_shuffle()
            return (state, full) if shuffles[state] else position

        def steps(position: Position) -> Iterable[tuple[Position, Any]]:
            nonlocal paths
            found: dict[Position, Any] = defaultdict(int)
            for after, chance in every_path(Round(game, position)):
                numerator = Fraction(chance.numerator) if fractions else chance.numerator
                found[merged(after)] += numerator / chance.denominator
                paths += 1
            if paths > MOST_PATHS:
                raise Unsolvable(game, f"its states have over {MOST_PATHS:,} paths in all {MERGE}")
            return found.items()

        start: Position = (), full
        estimated_paths(Round(game, start), MOST_STEPS)
        most = MOST_STATES_FOR_FRACTIONS if fractions else MOST_STATES
        try:
            return MarkovChain(start, _outcome, steps, most, progress).solved(fractions, MOST_WORK)
        except NeverEnds as stuck:
            state, _ = stuck.args[0]
            where = f"state {state[0]!r:.60}" if state else "its first state"
            raise never_ends(game, where) from None
        except TooManyStates:
            if fractions:
                raise too_long(game) from None
            raise Unsolvable(game, f"it has over {MOST_STATES:,} states {MERGE}") from None


def _outcome(position: Position) -> tuple[int, ...] | None:
    seats, left = position
    return seats if left is None else None
