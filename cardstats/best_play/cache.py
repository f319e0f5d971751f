"""Equilibria of Chase the Ace, kept beside the compiled kernels so that each is searched for once.

An entry is named after all that decides what the search finds. It holds the strategy as a saved run
does, so reading it runs no code, and gzip's checksum shows any damage. Anything that goes wrong is
a miss.
"""

import gzip
import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path

import numpy as np
import scipy

from cardstats import cards
from cardstats.compiling import cache_folder
from cardstats.games.chase_the_ace.rules import ChaseTheAce
from cardstats.games.chase_the_ace.strategy_table import StrategyTable
from cardstats.io.files import write_atomically
from cardstats.io.saved_runs import as_record, from_record

MOST_ENTRIES = 1000  # The newest are kept.


def path_for(start: ChaseTheAce, watching: bool, rounds: int) -> Path | None:
    """Name the entry for a search that starts from a game's strategy, if there is a cache."""
    if not (kernels := cache_folder()):
        return None
    # The name of the kernels' folder stands for the source of the games and the solvers.
    asked = [kernels.name, np.__version__, scipy.__version__, as_record(start), watching, rounds]
    sources = [Path(cards.__file__), *sorted(Path(__file__).parent.glob("*.py"))]
    digest = hashlib.sha256(json.dumps(asked).encode() + b"".join(map(Path.read_bytes, sources)))
    folder = os.environ.get("CARDSTATS_EQUILIBRIA_DIR") or kernels / "equilibria"
    return Path(folder, f"{digest.hexdigest()[:32]}.equilibrium.gz")


def read(path: Path | None) -> tuple[StrategyTable, float] | None:
    """Return an entry's strategy and `nash_conv`, or None."""
    with suppress(Exception):
        if path:
            entry = json.loads(gzip.decompress(path.read_bytes()))
            return from_record(entry["strategy"]), float(entry["nash_conv"])
    return None


def write(path: Path | None, strategy: StrategyTable, nash_conv: float) -> None:
    """Keep an entry if that can be done, and drop the oldest beyond the limit."""
    with suppress(OSError):
        if path:
            entry = {"strategy": as_record(strategy), "nash_conv": nash_conv}
            write_atomically(path, gzip.compress(json.dumps(entry).encode(), compresslevel=1))
            by_age = sorted(path.parent.glob("*.equilibrium.gz"), key=os.path.getmtime)
            for old in by_age[:-MOST_ENTRIES]:
                old.unlink()
