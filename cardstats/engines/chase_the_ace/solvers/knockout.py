"""Exact chances for a whole game, as a Markov chain.

A state is who is still in, with how many lives, in playing order. A step is one hand, and a hand's
solver gives the chance of each set of losers at each size of table.
"""

from dataclasses import dataclass
from math import comb
from typing import Any

from cardstats.engines.chase_the_ace.solvers.own_cards import RULES as HAND_RULES
from cardstats.engines.chase_the_ace.solvers.own_cards import OwnCardsSolver, check_fractions, walks
from cardstats.engines.chase_the_ace.solvers.watchers import RULES as WATCHERS_RULES
from cardstats.engines.chase_the_ace.solvers.watchers import WatchersSolver, checked_cases
from cardstats.engines.contracts import ANY_DECK, Rules, Solver, Unsolvable
from cardstats.engines.generic.enumeration import as_chances
from cardstats.engines.generic.markov_chain import MarkovChain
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

        def steps(table: Survivors) -> list[tuple[Survivors, Any]]:
            return [(game.after_hand(table, losers), p) for losers, p in losing[len(table)].items()]

        chain = MarkovChain(game.first_table(), game.outcome, steps, progress=progress)
        endings, hands = chain.solved(fractions)
        return as_chances(game, endings, joint, fractions, hands)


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
