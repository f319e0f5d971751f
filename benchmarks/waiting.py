"""Time whole commands, the first time and after. ``python -m benchmarks.waiting``"""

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
# Their first run searches for equilibria, and their second finds them kept.
SEARCHING = [
    "advise --players 10 --king-blocks --held 5",
    "strategy",
    "strategy --watching",
    "solve chase-the-ace --best-play",
    "solve chase-the-ace --watching",
    "explore",
]


def first_and_second(command, cache):
    """Time a command twice, starting with an empty folder for the variable `cache`."""
    with TemporaryDirectory() as folder:
        settings = {"cwd": folder, "env": os.environ | {cache: f"{folder}/cache"}}
        for _ in range(2):
            began = perf_counter()
            line = [sys.executable, "-m", "cardstats", *command.split()]
            subprocess.run(line, check=True, capture_output=True, **settings)
            yield perf_counter() - began


def rows(commands, cache):
    for command in commands:
        runs = [list(first_and_second(command, cache)) for _ in range(ROUNDS)]
        first, second = map(min, zip(*runs, strict=True))
        yield f"`cardstats {command}`", first, second, second / first


def until_answered():
    """Time `reproduce` until it has printed its answers, until its tests, and to its end."""
    line = [sys.executable, "-m", "cardstats", "reproduce"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    with TemporaryDirectory() as folder:
        began = perf_counter()
        with subprocess.Popen(line, cwd=folder, **pipes) as process:
            printed = {text.strip(): perf_counter() - began for text in process.stdout}
        return printed["Is it always so?"], printed["The tests"], perf_counter() - began


def main():
    for commands, cache, first in (
        (COMMANDS, "NUMBA_CACHE_DIR", "First run, seconds"),
        (SEARCHING, "CARDSTATS_EQUILIBRIA_DIR", "First search, seconds"),
    ):
        headings, formats = ["", first, "After that", "Ratio"], ["", ".1f", ".1f", ".2f"]
        print(tabulate(rows(commands, cache), headings, "github", floatfmt=formats), end="\n\n")
    answers, tests, end = map(min, zip(*(until_answered() for _ in range(ROUNDS)), strict=True))
    print(f"reproduce answers in {answers / end:.0%} of its time, and tests in {tests / end:.0%}.")


if __name__ == "__main__":
    main()
