"""Time a user's function in cardstats, and outside it. ``python -m benchmarks.by_hand``

Outside, the very same function gets its luck from `random`, or compiled from `np.random`.
"""

import random
from collections import namedtuple
from functools import partial

import numba
import numpy as np
from numba.extending import overload_method
from tabulate import tabulate

import cardstats as cs
from benchmarks import own_games
from benchmarks.speed import best_speeds, playing

PACK = cs.Deck().in_order()
# Each game's function, players, and trials in Python and when compiled. The last two were not
# used in tuning.
GAMES = {
    "Chase the Ace": (own_games.chase_the_ace, 10, 200_000, 2 * 10**6),
    "A race with two dice": (own_games.race, 4, 80_000, 4 * 10**6),
    "Twenty-one": (own_games.twenty_one, 4, 60_000, 10**6),
    "Five tricks": (own_games.tricks, 4, 50_000, 10**6),
    "Death roll": (own_games.death_roll, 3, 150_000, 6 * 10**6),
}


class RandomChance:
    def __init__(self, players):
        self.players, self.below, self.left = players, random.randrange, []

    def deal(self, n):
        left, below = self.left, self.below
        return [left.pop(below(len(left))) for _ in range(n)]


def with_random(function, players, trials):
    chance, counts = RandomChance(players), [0] * players
    if function is own_games.chase_the_ace:  # For a single deal, this is the quicker way.
        chance.deal = partial(random.sample, PACK)
    for _ in range(trials):
        chance.left = PACK.copy()
        seats = function(chance)
        for seat in seats if type(seats) is list else [seats]:
            counts[seat] += 1
    return counts


NumpyChance = namedtuple("NumpyChance", "players pack dealt")


@overload_method(numba.types.NamedTuple, "below", inline="always")
def _below(chance, n):
    return lambda chance, n: np.random.randint(n)  # noqa: NPY002


@overload_method(numba.types.NamedTuple, "deal", inline="always")
def _deal(chance, n):
    def deal(chance, n):
        pack, first = chance.pack, chance.dealt[0]
        for place in range(first, first + n):
            other = np.random.randint(place, len(pack))  # noqa: NPY002
            pack[place], pack[other] = pack[other], pack[place]
        chance.dealt[0] += n
        return [pack[place] for place in range(first, first + n)]

    return deal


def with_numba(function, players):
    play = numba.njit(function, inline="always")

    @numba.njit
    def count(chance, trials):
        counts = np.zeros(players, np.int64)
        for _ in range(trials):
            chance.dealt[0] = 0
            seats = play(chance)
            if isinstance(seats, int):
                counts[seats] += 1
            else:
                for seat in seats:
                    counts[seat] += 1
        return counts

    return partial(count, NumpyChance(players, np.array(PACK), np.zeros(1, int)))


def recording(compiled):
    game = cs.OwnGame(own_games.noted, 10, compiled=compiled)
    return lambda trials: cs.records(game, trials, rng=1)


def main():
    entries = {"plain records": (recording(False), 10**5), "records": (recording(True), 10**6)}
    for name, (function, players, few, many) in GAMES.items():
        entries |= {
            (name, "random"): (partial(with_random, function, players), few),
            (name, "plain"): (playing(cs.OwnGame(function, players)), few),
            (name, "numba"): (with_numba(function, players), many),
            (name, "compiled"): (playing(cs.OwnGame(function, players, compiled=True)), many),
        }
    best, rows = best_speeds(entries, rounds=7), []
    for name in GAMES:
        rows.append([name])
        for ours, theirs in ("plain", "random"), ("compiled", "numba"):
            rows[-1] += [best[name, ours] / 1e6, best[name, ours] / best[name, theirs]]
    headers = ["", "Plain: million a second", "Times `random`"]
    headers += ["Compiled: million a second", "Times `np.random`"]
    print(tabulate(rows, headers, "github", floatfmt=".2f"))
    plain, compiled = best["plain records"], best["records"]
    print(f"\n`records`: {plain / 1e6:.2f} million trials a second, and compiled", end=" ")
    print(f"{compiled / 1e6:.2f}, which is {compiled / plain:.1f} times as many.\n")


if __name__ == "__main__":
    main()
