"""Exact chances for a whole game, by following the chance of every table to the end.

State: a table T, which is who is still in, with how many lives, in playing order.

Recurrence: let P(T) be the chance that the game reaches T, and q(L) the chance that just the seats
L lose a hand at a table of that size. Then P(T) q(L) / (1 - r) is added to P(after_hand(T, L)),
where r is the chance that the hand is dealt again. Every other hand costs a life, so taking tables
from the most lives to the fewest finishes each one before it is used.
"""

from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction
from math import comb
from typing import Any

import numpy as np

from cardstats.engines.chase_the_ace.solvers.own_cards import RULES as HAND_RULES
from cardstats.engines.chase_the_ace.solvers.own_cards import OwnCardsSolver, check_fractions, walks
from cardstats.engines.chase_the_ace.solvers.watchers import RULES as WATCHERS_RULES
from cardstats.engines.chase_the_ace.solvers.watchers import WatchersSolver, checked_cases
from cardstats.engines.contracts import ANY_DECK, Rules, Solver, Unsolvable
from cardstats.errors import BadValue
from cardstats.games.chase_the_ace.rules import ChaseTheAce
from cardstats.games.knockout import Knockout, Survivors
from cardstats.progress import progress_bar
from cardstats.results.chances import Chances

RULES: Rules = {
    **ANY_DECK,
    ChaseTheAce: HAND_RULES[ChaseTheAce] & WATCHERS_RULES[ChaseTheAce],  # Either may be needed.
    Knockout: {"lives", "rotate", "all_out", "event"},
}
MOST_PLAYERS = 10
MOST_STEPS = 2 * 10**6
MOST_STEPS_IN_FRACTIONS = 5 * 10**6  # With each step weighed by the hands that lengthen its digits.


@dataclass(frozen=True)
class KnockoutSolver(Solver):
    """Solves whole games."""

    game: Knockout

    def chances(self, joint: bool, fractions: bool, progress: bool | None) -> Chances:
        """Solve a game."""
        game = self.game
        _check_size(game, fractions)
        sizes = progress_bar(
            progress, iterable=game.hands.items(), desc="Solving hands", unit=" sizes"
        )
        solver = WatchersSolver if game.hand.watching else OwnCardsSolver
        losing = {size: solver(hand).loser_sets(fractions) for size, hand in sizes}
        pending: list[dict[Survivors, Any]] = [
            defaultdict(int) for _ in range(game.players * game.lives + 1)
        ]
        pending[-1][game.first_table()] = 1
        pairs, hands = np.zeros((game.players, game.players), object), 0
        for _ in progress_bar(
            progress, iterable=range(len(pending)), desc="Solving", unit=" lives"
        ):
            for table, chance in pending.pop().items():
                if (seats := game.outcome(table)) is not None:
                    pairs[np.ix_(seats, seats)] += chance
                    continue
                ways = [
                    (game.after_hand(table, losers), p) for losers, p in losing[len(table)].items()
                ]
                onward = [(after, p) for after, p in ways if after != table]
                visits = chance / sum(
                    p for _, p in onward
                )  # Counting the hands that are dealt again.
                hands += visits
                for after, p in onward:
                    pending[sum(player.lives for player in after)][after] += visits * p
        exact = tuple(map(Fraction, pairs.diagonal())) if fractions else None
        return Chances(pairs.diagonal(), pairs if joint else None, exact, float(hands), game)


def _check_size(game: Knockout, fractions: bool) -> None:
    if game.players > MOST_PLAYERS:
        raise Unsolvable(game, f"it has more than {MOST_PLAYERS} players")
    steps = 0
    for size, hand in game.hands.items():
        tables = comb(game.players, size) * game.lives**size * (size if game.rotate else 1)
        steps += tables * sum(comb(size, n + 1) for n in range(hand.seats_per_trial[1]))
    if steps > MOST_STEPS:
        raise Unsolvable(game, f"it takes {steps:.1e} steps, and the limit is {MOST_STEPS:.0e}")
    try:
        checked_cases(game.hand) if game.hand.watching else next(walks(game.hand))
    except Unsolvable as error:
        raise Unsolvable(game, error.args[1]) from None
    if fractions:
        for hand in game.hands.values():
            check_fractions(hand)
        if steps * game.players * game.lives > MOST_STEPS_IN_FRACTIONS:
            raise BadValue(f"the fractions for {game} are too long to work out; solve without")
