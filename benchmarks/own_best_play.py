"""Best play for a user's game, marked by the built-in exact solver.

Run ``python -m benchmarks.own_best_play CASE``, with one of the names in `CASES`.
"""

import sys
import time

import numpy as np

import cardstats as cs
from benchmarks.own_games import choosing
from cardstats.best_play.trembling_hand import regrets
from cardstats.engines.chase_the_ace.solvers.move_values import HandDecisions


def true_nash_conv(game):
    """Play a strategy for `choosing` in the built-in game, and see what is left to gain."""
    players, watching = game.players, game.keywords.get("watching", False)
    decisions = HandDecisions(cs.ChaseTheAce(players, deck=game.deck), watching)
    swaps = np.zeros(decisions.sets.choices.shape)
    strategy = game.strategies[0]

    def chance_of_swapping(turn):
        if turn.seat == 0 and turn.lost:  # The built-in table has this turn, which cannot arise.
            return 0
        moves = turn.moves if watching else ()
        seen = sum(1 << seat for seat, move in enumerate(moves) if move == "swap")
        return strategy.chances(players, turn.seat, (turn.held, turn.lost or 0, seen), 2)[1]

    swaps[decisions.sets.choices] = list(map(chance_of_swapping, decisions.sets.turns()))
    table = np.array([1 - decisions.by_set(swaps), decisions.by_set(swaps)])
    return regrets(table, decisions.losses(table), decisions.legal).sum()


def timed(players, trials=None, rng=1, **options):
    import resource  # Not on Windows, where the tests use the rest of this file.

    began, cpu = time.perf_counter(), time.process_time()
    found = cs.equilibrium(cs.OwnGame(choosing, players, **options), trials, rng)
    took, cpu = time.perf_counter() - began, time.process_time() - cpu
    print(f"{took:.1f} s, or {cpu:.1f} s of CPU; nash_conv {100 * found.nash_conv:.4f} points")
    print(f"At most {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000:.0f} MB (on Linux)")
    print(f"The true nash_conv is {100 * true_nash_conv(found.game):.4f} points")
    return found


def coverage(seeds=100):
    game, margins = cs.OwnGame(choosing, 3, deck=cs.Deck(5), compiled=True).as_played(), []
    for seed in range(seeds):
        found = cs.equilibrium(game, 3000, seed, max_rounds=12)
        margins.append(found.nash_conv - true_nash_conv(found.game))
    print(f"The limit covers the truth for {sum(m >= 0 for m in margins)} of {seeds} seeds")


WATCHING = {"params": {"watching": True}}
CASES = {
    "three-watchers": lambda: timed(3, **WATCHING),
    "ten": lambda: timed(10, compiled=True),
    "ten-watchers": lambda: timed(10, compiled=True, **WATCHING),
    "coverage": coverage,
}

if __name__ == "__main__":
    CASES[sys.argv[1]]()
