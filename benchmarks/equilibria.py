"""The longest that an equilibrium takes, as the table in docs/solvers.md.

Run as ``python -m benchmarks.equilibria``. It takes about two minutes on two cores.
"""

import os
import tracemalloc
from tempfile import TemporaryDirectory
from time import perf_counter

from tabulate import tabulate

import cardstats as cs

BLOCKS, PAIRS = {"king_blocks": True}, {"pairs_cancel": True}
CUCKOO, SHOWN = {**BLOCKS, "deck_king_blocks": True}, {**BLOCKS, "kings_shown": True}
LIMITS = 6, 7, 10  # A column has the longest time for any table up to one of these.
# Each row's name, whether the players watch, its sets of rules, and its largest table.
ROWS = [
    ("Plain, or `cuckoo`", False, [{}, CUCKOO], 10),
    ("Plain", True, [{}], 10),
    ("`king_blocks`, or `cuckoo`", True, [BLOCKS, CUCKOO], 10),
    ("`kings_shown`", True, [SHOWN], 10),
    ("`pairs_cancel`", True, [PAIRS], 7),
]


def measure(players, rules, watching):
    with TemporaryDirectory() as os.environ["CARDSTATS_EQUILIBRIA_DIR"]:  # So that it searches.
        began = perf_counter()
        found = cs.equilibrium(cs.ChaseTheAce(players, **rules), watching=watching, progress=False)
        return perf_counter() - began, found.nash_conv


def peak_bytes(watching):
    tracemalloc.start()
    measure(10, {}, watching)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def main():
    table, left = [], []
    for name, watching, variants, most in ROWS:
        measure(2, variants[-1], watching)  # Compile first.
        longest, cells = 0, []
        for players in range(2, most + 1):
            times, nash_convs = zip(*(measure(players, v, watching) for v in variants), strict=True)
            longest, left = max(longest, *times), [*left, *nash_convs]
            if players in LIMITS:
                cells.append(f"{longest:.1f}" if longest < 10 else f"{longest:.0f}")
        table.append(["Watch" if watching else "Go by their own cards", name, *cells])
    headings = ["The players", "The rules", *(f"Up to {limit} players" for limit in LIMITS)]
    print(tabulate(table, headings, "github", disable_numparse=True))
    print(f"\nThe largest nash_conv was {max(left):.1e}.")
    seconds = measure(10, {}, False)[0] / measure(10, {}, True)[0]
    memory = peak_bytes(False) / peak_bytes(True)
    print(f"Ten non-watchers take {seconds:.2f} of watchers' time, and {memory:.2f} of the memory.")


if __name__ == "__main__":
    main()
