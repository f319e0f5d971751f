"""Exact chances for a whole game of any hand, as a Markov chain.

A state is who is still in, with how many lives, in playing order. A step is one hand, and a hand's
solver gives the chance of each set of losers. That depends only on the *line-up*: the number of the
strategy at each place.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import combinations
from math import comb, inf, prod
from typing import Any

from cardstats.engines.chase_the_ace.solvers.non_watchers import NonWatchersSolver, check_fractions
from cardstats.engines.chase_the_ace.solvers.watchers import WatchersSolver
from cardstats.engines.contracts import Unsolvable
from cardstats.engines.generic.enumeration import Endings, EndingsSolver
from cardstats.engines.generic.markov_chain import MOST_WORK, MarkovChain, too_long
from cardstats.games.chase_the_ace.rules import ChaseTheAce
from cardstats.games.knockout import Knockout, Survivors
from cardstats.games.own.game import OwnGame

MOST_PLAYERS = 10
MOST_STEPS = 2 * 10**6
MOST_STEPS_IN_FRACTIONS = 5 * 10**6  # With each step weighed by the hands that lengthen its digits.
MOST_LINE_UP_WORK = 2**16  # A hand takes about twice as long to solve for each further player.


@dataclass(frozen=True)
class KnockoutSolver(EndingsSolver):
    """Solves whole games. A user's hand is solved by its `own_solver`."""

    game: Knockout
    own_solver: Callable[[OwnGame], EndingsSolver]

    def endings(self, fractions: bool, progress: bool | None) -> tuple[Endings, float]:
        """Solve a game."""
        game, is_own, taken = self.game, isinstance(self.game.hand, OwnGame), 0
        _check_steps(game, fractions)
        if not is_own:
            _check_hands(game, fractions)

        @cache
        def losing(line_up: tuple[int, ...]) -> Endings:
            hand = game.hands[len(line_up)]
            if game.strategies:
                by_number = [hands[hand.players].strategy for hands in game.hands_by_strategy]
                hand = hand.seated([by_number[number] for number in line_up])
            if is_own:
                found, _ = self.own_solver(hand).endings(fractions, progress)
                return found if fractions else {seats: float(p) for seats, p in found.items()}
            return _loser_sets(hand, fractions)

        def steps(table: Survivors) -> list[tuple[Survivors, Any]]:
            nonlocal taken
            endings = losing(tuple(game.strategy_numbers[player.seat] for player in table))
            if (taken := taken + len(endings)) > MOST_STEPS:
                raise Unsolvable(game, f"it takes over {MOST_STEPS:.0e} steps")
            return [(game.after_hand(table, losers), p) for losers, p in endings.items()]

        start = game.first_table()
        chain = MarkovChain(game, start, game.outcome, steps, fractions, progress, named=_named)
        return chain.solved(MOST_WORK if is_own else inf)


def _named(table: Survivors) -> str:
    return f"a table of {len(table)}"


@lru_cache(maxsize=256)  # The games of a tournament share most of their hands.
def _loser_sets(hand: ChaseTheAce, fractions: bool) -> Endings:
    return (WatchersSolver if hand.watching else NonWatchersSolver)(hand).loser_sets(fractions)


def _check_steps(game: Knockout, fractions: bool) -> None:
    if game.players > MOST_PLAYERS:
        raise Unsolvable(game, f"it has more than {MOST_PLAYERS} players")
    steps = 0
    for size, hand in game.hands.items():
        tables = sum(map(prod, combinations(game.starting_lives, size)))
        # How many can lose a user's hand together is not known until it has been solved.
        most_losers = 1 if isinstance(hand, OwnGame) else hand.seats_per_trial[1]
        loser_sets = sum(comb(size, n + 1) for n in range(most_losers))
        steps += tables * (size if game.rotate else 1) * loser_sets
    if steps > MOST_STEPS:
        raise Unsolvable(game, f"it takes {steps:.1e} steps, and the limit is {MOST_STEPS:.0e}")
    if fractions and steps * sum(game.starting_lives) > MOST_STEPS_IN_FRACTIONS:
        raise too_long(game, f"the game has {steps:.1e} steps")


def _check_hands(game: Knockout, fractions: bool) -> None:
    line_ups = {
        numbers[first:] + numbers[:first]
        for size in game.hands
        for numbers in combinations(game.strategy_numbers, size)
        for first in range(size if game.rotate else 1)
    }
    if sum(2 ** len(line_up) for line_up in line_ups) > MOST_LINE_UP_WORK:
        raise Unsolvable(game, f"its strategies can sit in {len(line_ups):,} orders, too many")
    if fractions:
        for hands in game.hands_by_strategy:
            for hand in hands.values():
                check_fractions(hand)
