"""Exact chances for a whole game, by following the chance of every table to the end."""

from collections import defaultdict
from fractions import Fraction
from math import comb
from typing import Any

import numpy as np

from cardstats.games.chase_the_ace.loser_sets import loser_sets
from cardstats.games.chase_the_ace.solver import check_fractions, walks
from cardstats.games.knockout.rules import Knockout, Table
from cardstats.games.playable import Unsolvable
from cardstats.mistakes import BadValue
from cardstats.results.chances import Chances

MOST_PLAYERS = 10
MOST_STEPS = 2 * 10**6
MOST_STEPS_IN_FRACTIONS = 5 * 10**6  # With each step weighed by the hands that lengthen its digits.


def chances(game: Knockout, joint: bool, fractions: bool) -> Chances:
    """Solve a game."""
    _check_size(game, fractions)
    losing = {size: loser_sets(hand, fractions) for size, hand in game.hands.items()}
    # Every hand that counts costs a life, so tables are taken in order of the lives at them.
    pending: list[dict[Table, Any]] = [
        defaultdict(int) for _ in range(game.players * game.lives + 1)
    ]
    pending[-1][game.first_table()] = 1
    pairs, hands = np.zeros((game.players, game.players), object), 0
    while pending:
        for table, chance in pending.pop().items():
            if (seats := game.outcome(table)) is not None:
                pairs[np.ix_(seats, seats)] += chance
                continue
            ways = [(game.after_hand(table, losers), p) for losers, p in losing[len(table)].items()]
            onward = [(after, p) for after, p in ways if after != table]
            visits = chance / sum(p for _, p in onward)  # Counting the hands that are dealt again.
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
        next(walks(game.hand))
    except Unsolvable as error:
        raise Unsolvable(game, error.args[1]) from None
    if fractions:
        for hand in game.hands.values():
            check_fractions(hand)
        if steps * game.players * game.lives > MOST_STEPS_IN_FRACTIONS:
            raise BadValue(f"the fractions for {game} are too long to work out; solve without")
