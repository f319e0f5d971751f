"""How close to an equilibrium each table gets, and how long that takes.

Run as ``python -m benchmarks.equilibria``. It takes about ten minutes on two cores.
"""

from time import perf_counter

from tabulate import tabulate

import cardstats as cs

CUCKOO = {"king_blocks": True, "deck_king_blocks": True}
# Each column's rules, whether the players watch, and the largest table.
COLUMNS = {
    "Plain": ({}, False, 10),
    "`cuckoo`": (CUCKOO, False, 10),
    "Watching": ({}, True, 10),
    "Watching, `king_blocks`": ({"king_blocks": True}, True, 10),
    "Watching, `cuckoo`": (CUCKOO, True, 10),
    "Watching, `kings_shown`": ({"king_blocks": True, "kings_shown": True}, True, 10),
    "Watching, `pairs_cancel`": ({"pairs_cancel": True}, True, 6),
}


def measure(players, rules, watching, most):
    if players > most:
        return ""
    began = perf_counter()
    found = cs.equilibrium(cs.ChaseTheAce(players, **rules), watching=watching)
    return f"{perf_counter() - began:.1f} s, {found.nash_conv:.0e}".replace("0e+00", "0")


def main():
    for column in COLUMNS.values():
        measure(2, *column)  # Compile first.
    rows = [[n, *(measure(n, *column) for column in COLUMNS.values())] for n in range(2, 11)]
    print(tabulate(rows, ["Players", *COLUMNS], "github", disable_numparse=True))


if __name__ == "__main__":
    main()
