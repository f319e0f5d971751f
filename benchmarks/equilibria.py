"""How close `equilibrium` gets, and how soon. ``python -m benchmarks.equilibria``"""

import time

from tabulate import tabulate

import cardstats as cs


def measured(game):
    began = time.perf_counter()
    found = cs.equilibrium(game)
    table = found.strategy.tables[game.players]
    mixed = ((table > 0) & (table < 1)).sum()
    return f"{found.nash_conv:.0e}", mixed, f"{time.perf_counter() - began:.1f}"


def main():
    cs.equilibrium(cs.ChaseTheAce(3))  # Compiling is not part of any time.
    rules = cs.ChaseTheAce, cs.ChaseTheAce.cuckoo
    rows = [[n, *(cell for make in rules for cell in measured(make(n)))] for n in range(2, 11)]
    columns = ["`nash_conv`", "Mixed turns", "Seconds"]
    headers = [
        "Players",
        f"Default: {columns[0]}",
        *columns[1:],
        f"`cuckoo`: {columns[0]}",
        *columns[1:],
    ]
    print(tabulate(rows, headers, "github", disable_numparse=True))


if __name__ == "__main__":
    main()
