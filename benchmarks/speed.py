"""Time cardstats against the baselines, in one run. ``python -m benchmarks.speed``

The contenders take turns, and each one's best time counts, so a busy moment spoils no ratio.
"""

import subprocess
import sys
import time
from functools import partial

import numba
import numpy as np
from llvmlite import binding
from tabulate import tabulate

import cardstats as cs
from benchmarks import baselines
from benchmarks.own_games import chase_the_ace
from cardstats.streams.rows import LANES, fill_words, new_words, number_lanes

ROUNDS = 15
COMPILED = cs.OwnGame(chase_the_ace, 10, compiled=True)
ONE_DIFFERS = cs.Knockout(strategies=map(cs.Threshold, [4] + [7] * 9))
ALL_DIFFER = cs.Knockout(strategies=map(cs.Threshold, range(1, 11)))
SCALAR, SCALAR_OLD_MAID = "Compiled scalar loop", "Old Maid, compiled scalar loop"


@numba.njit
def bare_generator(trials, words, hands):
    """Make the one Philox block that a ten-player hand needs, and nothing else."""
    for first in range(0, hands, LANES):
        number_lanes(trials, first, 1)
        fill_words(np.uint64(1), trials, LANES, 0, 0, words)
    return words[0, 0]


def playing(game, workers=1):
    return lambda trials: cs.simulate(game, trials, rng=1, workers=workers, progress=False)


def own_strategy(turn):
    """A rule that is no `Threshold`, because its limit depends on the card lost."""
    return turn.held <= (6 if turn.lost is None else turn.lost // 2)


def mixes_once(turn):
    """A rule that tosses a coin for one card, and whose limit depends on the card lost."""
    return 0.5 if turn.held == 5 else turn.held <= (3 + turn.lost // 3 if turn.lost else 5)


def wary(turn):
    return turn.held <= min(3 + turn.moves.count("keep"), turn.lost or 13)


def contenders():
    """Return each one's function and its number of trials."""
    mixed = cs.ChaseTheAce(strategy=lambda turn: 1 / turn.held)
    return {
        "Plain Python": (baselines.plain_python, 20_000),
        "Vectorised NumPy": (baselines.vectorised_numpy, 10**6),
        SCALAR: (baselines.scalar_hands, 4 * 10**6),
        "The bare generator": (partial(bare_generator, np.empty(LANES, int), new_words()), 10**8),
        "cardstats": (playing(cs.ChaseTheAce()), 5 * 10**7),
        "cardstats, two cores": (playing(cs.ChaseTheAce(), 2), 10**8),
        "`BlogScript`": (playing(cs.BlogScript()), 24 * 2**21),
        "A user's own strategy": (playing(cs.ChaseTheAce(strategy=own_strategy)), 2 * 10**7),
        "A mixed strategy": (playing(mixed), 10**7),
        "One that mixes for one card": (playing(cs.ChaseTheAce(strategy=mixes_once)), 10**7),
        "A watching strategy": (playing(cs.ChaseTheAce(strategy=cs.Watching(wary))), 10**7),
        "`pairs_cancel`": (playing(cs.ChaseTheAce(pairs_cancel=True)), 2 * 10**7),
        "`Knockout`, by the hand": (playing(cs.Knockout()), 10**6),
        "`Knockout`, three lives": (playing(cs.Knockout(lives=3)), 300_000),
        "`Knockout`, one player with another strategy": (playing(ONE_DIFFERS), 10**6),
        "`Knockout`, ten different strategies": (playing(ALL_DIFFER), 500_000),
        "`contrast`, two cores": (
            lambda n: cs.contrast(cs.ChaseTheAce(), cs.ChaseTheAce.cuckoo(), n),
            5 * 10**7,
        ),
        "The hand as an `OwnGame`": (playing(cs.OwnGame(chase_the_ace, 10)), 150_000),
        "The same, compiled": (playing(COMPILED), 3 * 10**6),
        "The same, compiled, two cores": (playing(COMPILED, 2), 6 * 10**6),
        "`Knockout` of it, compiled, by the hand": (playing(cs.Knockout(COMPILED)), 400_000),
        SCALAR_OLD_MAID: (baselines.scalar_old_maid, 500_000),
        "`OldMaid`": (playing(cs.OldMaid()), 10**6),
    }


def best_speeds(entries, rounds=ROUNDS):
    """Return trials a second, or for a whole game of Chase the Ace, hands."""
    best = {}
    for _ in range(rounds):
        for name, (play, trials) in entries.items():
            began = time.perf_counter()
            result = play(trials)
            took = time.perf_counter() - began
            done = trials * result.mean_length if "Knockout" in name else trials
            best[name] = max(best.get(name, 0), done / took)
    return best


def in_a_process(warm_up, code):
    """Return the seconds that some code takes, and the process's peak memory in MB."""
    script = (
        "import os, resource, sys, time, cardstats as cs\n"
        "os.environ['CARDSTATS_EQUILIBRIA_DIR'] = os.devnull\n"  # So that none are kept.
        f"{warm_up}\nbegan = time.perf_counter()\n{code}\n"
        "peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss\n"
        "print(time.perf_counter() - began, peak / (1e6 if sys.platform == 'darwin' else 1e3))"
    )
    # Started by a shell, it does not inherit this process's own peak.
    done = subprocess.check_output(["sh", "-c", '"$0" -c "$1"; true', sys.executable, script])
    return map(float, done.split())


HAND, OLD_MAID = "cs.solve(cs.ChaseTheAce(3))", "cs.solve(cs.OldMaid(2))"
SIMULATE = "cs.simulate(cs.ChaseTheAce(), 1)"
OWN = (
    "from benchmarks.own_games import chase_the_ace\n"
    "own = lambda players: cs.OwnGame(chase_the_ace, players, compiled=True)\n"
    "cs.simulate(own(10), 1), cs.solve(own(2))"
)
LOOPS = (
    "from benchmarks.own_games import left_center_right, pig\n"
    "own = lambda play, players, **params: cs.OwnGame(play, players, event='wins', params=params)\n"
    "cs.solve(own(pig, 2, goal=5))"
)
WHY = "cs.decompose(cs.ChaseTheAce(3)), cs.stats.gaps(cs.sweep({0: cs.ChaseTheAce(3)}))"
SIZES = "cs.sweep({0: map(cs.ChaseTheAce, range(2, 52))})"


def real_results(games):
    """Write the code that makes a file of four-player games among 2,000 people, and reads it."""
    return (
        "import numpy as np, tempfile; from benchmarks.nights import played\n"
        "rng = np.random.default_rng(1); file = tempfile.NamedTemporaryFile(suffix='.csv')\n"
        f"people = (rng.integers(1, [2001, 600, 600, 600], ({games}, 4))).cumsum(1) % 2000\n"
        "played(rng, people, rng.normal(size=2000), 1).to_csv(file.name, index=False)\n"
        "read = lambda: cs.read_games(file.name, event='wins')\n"
        "games = read(); cs.stats.equal_seats(games[:400])"
    )


JOBS = {
    "Simulate 10^7 hands": (SIMULATE, "cs.simulate(cs.ChaseTheAce(), 1e7)"),
    "Simulate 10^10 hands": (SIMULATE, "cs.simulate(cs.ChaseTheAce(), 1e10)"),
    "Simulate 10^8 hands on one core": (SIMULATE, "cs.simulate(cs.ChaseTheAce(), 1e8, workers=1)"),
    "Simulate 10^6 hands of a compiled `OwnGame`": (OWN, "cs.simulate(own(10), 1e6)"),
    "Simulate 10^8 of them": (OWN, "cs.simulate(own(10), 1e8)"),
    "`records` of 10^6 hands": (
        "cs.records(cs.ChaseTheAce(), 1)",
        "cs.records(cs.ChaseTheAce(), 1e6)",
    ),
    "`records` of 10^6 games of `OldMaid()`": (
        "cs.records(cs.OldMaid(), 1)",
        "cs.records(cs.OldMaid(), 1e6)",
    ),
    "`repeat` 1,000 hands 10,000 times": (
        "cs.repeat(cs.ChaseTheAce(), 2, 2)",
        "cs.repeat(cs.ChaseTheAce(), 1000, 10_000)",
    ),
    "`repeat` 20 games of `Knockout()` 10,000 times": (
        "cs.repeat(cs.Knockout(), 2, 2)",
        "cs.repeat(cs.Knockout(), 20, 10_000)",
    ),
    "Solve a compiled `OwnGame` for 5 players": (OWN, "cs.solve(own(5))"),
    "Solve Left-Center-Right for 3 players": (LOOPS, "cs.solve(own(left_center_right, 3))"),
    "Solve it for 4": (LOOPS, "cs.solve(own(left_center_right, 4))"),
    "Solve Pig to 170, with over 500,000 states": (LOOPS, "cs.solve(own(pig, 2, goal=170))"),
    "Solve 10 players": (HAND, "cs.solve(cs.ChaseTheAce(10))"),
    "Solve 2 to 51 players, and find their `gaps`": (WHY, f"cs.stats.gaps({SIZES})"),
    "`decompose` for 10 players": (WHY, "cs.decompose(cs.ChaseTheAce(10))"),
    "`decompose` for 51": (WHY, "cs.decompose(cs.ChaseTheAce(51))"),
    "Solve `cuckoo(51)`": (HAND, "cs.solve(cs.ChaseTheAce.cuckoo(51))"),
    "Solve `Knockout()`": (HAND, "cs.solve(cs.Knockout())"),
    "`equilibrium` for 20 players and `Deck(10, 4)`, one round": (
        "cs.equilibrium(cs.ChaseTheAce(3))",
        "cs.equilibrium(cs.ChaseTheAce(20, deck=cs.Deck(10, 4)), max_rounds=1)",
    ),
    "An exact `tournament` of 13 thresholds, for 10 players": (
        "cs.equilibrium(cs.ChaseTheAce(3))",
        "cs.tournament(cs.ChaseTheAce(), {k: cs.Threshold(k) for k in range(1, 14)})",
    ),
    "Solve `OldMaid(4)`": (OLD_MAID, "cs.solve(cs.OldMaid(4))"),
    "Solve `OldMaid(5)`": (OLD_MAID, "cs.solve(cs.OldMaid(5))"),
    "Read 10,000 real games among 2,000 people": (real_results(10_000), "read()"),
    "Read 100,000": (real_results(100_000), "read()"),
    "`equal_seats` of the 10,000": (real_results(10_000), "cs.stats.equal_seats(games)"),
    "`equal_seats` of the 100,000": (real_results(100_000), "cs.stats.equal_seats(games)"),
}


def main():
    print(f"{numba.config.CPU_NAME or binding.get_host_cpu_name()}, numba {numba.__version__}\n")
    best, rows = best_speeds(contenders()), []
    for name, speed in best.items():
        ratio = speed / best[SCALAR_OLD_MAID if "Old" in name else SCALAR]
        rows.append([name, f"{speed / 1e6:,.2f}", f"{1e9 / speed:,.2f}", f"{ratio:.3g}"])
    headers = ["", "Million a second", "ns each", "Times the scalar loop"]
    print(tabulate(rows, headers, "github", disable_numparse=True))
    print(f"\nTwo cores give {best['cardstats, two cores'] / best['cardstats']:.2f} times one.\n")
    if "--speeds-only" not in sys.argv:
        for warm_up in {warm_up for warm_up, _ in JOBS.values()}:
            in_a_process(warm_up, "")  # Compiling would count towards a job's memory.
        rows = [[name, *in_a_process(*job)] for name, job in JOBS.items()]
        print(tabulate(rows, ["", "Seconds", "Peak MB"], "github", floatfmt=("", ".2f", ".0f")))


if __name__ == "__main__":
    main()
