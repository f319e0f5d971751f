"""Time whole commands, when they must compile and after. ``python -m benchmarks.waiting``"""

import os
import subprocess
import sys
from tempfile import TemporaryDirectory
from time import perf_counter

from tabulate import tabulate

ROUNDS = 3
COMMANDS = [
    "--help",
    "simulate chase-the-ace -n 1e7",
    "simulate blog-script -n 1e7",
    "simulate knockout -n 1e5",
    "simulate old-maid -n 1e5",
    "solve chase-the-ace",
    "reproduce",
]


def first_and_second(command):
    """Time a command twice, starting with no compiled kernels."""
    with TemporaryDirectory() as folder:
        settings = {"cwd": folder, "env": os.environ | {"NUMBA_CACHE_DIR": f"{folder}/cache"}}
        for _ in range(2):
            began = perf_counter()
            line = [sys.executable, "-m", "cardstats", *command.split()]
            subprocess.run(line, check=True, capture_output=True, **settings)
            yield perf_counter() - began


def main():
    rows = []
    for command in COMMANDS:
        firsts, seconds = zip(
            *(list(first_and_second(command)) for _ in range(ROUNDS)), strict=True
        )
        rows.append([f"`cardstats {command}`", min(firsts), min(seconds)])
    print(tabulate(rows, ["", "First run, seconds", "After that"], "github", floatfmt=".1f"))


if __name__ == "__main__":
    main()
