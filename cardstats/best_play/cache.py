"""Slow answers about Chase the Ace, kept beside the compiled kernels so that each is found once.

They are its equilibria, and the chances on the page of ``cardstats explore``. An entry is named
after all that decides the answer. It is JSON, so reading it runs no code, and gzip's checksum shows
any damage. Anything that goes wrong is a miss.
"""

import gzip
import hashlib
import json
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import scipy

from cardstats import cards
from cardstats.compiling import cache_folder
from cardstats.io.files import write_atomically

MOST_ENTRIES = 1000  # The newest are kept.


def kept(question: list[Any], work_out: Callable[[], Any], parse: Callable[[Any], Any]) -> Any:
    """Return ``parse(work_out())``, but skip the work if this question has an entry.

    The question, and what `work_out` returns, must be made of what JSON can hold.
    """
    if not (path := path_for(question)):
        return parse(work_out())
    with suppress(Exception):
        return parse(json.loads(gzip.decompress(path.read_bytes())))
    entry = work_out()
    with suppress(OSError):
        write_atomically(path, gzip.compress(json.dumps(entry).encode(), compresslevel=1))
        for old in sorted(path.parent.glob("*.answer.gz"), key=os.path.getmtime)[:-MOST_ENTRIES]:
            old.unlink()
    return parse(entry)


def path_for(question: list[Any]) -> Path | None:
    """Name a question's entry, if there is a cache."""
    if not (kernels := cache_folder()):
        return None
    # The name of the kernels' folder stands for the source of the games and the solvers.
    asked = [kernels.name, np.__version__, scipy.__version__, question]
    sources = [Path(cards.__file__), *sorted(Path(__file__).parent.glob("*.py"))]
    digest = hashlib.sha256(json.dumps(asked).encode() + b"".join(map(Path.read_bytes, sources)))
    folder = os.environ.get("CARDSTATS_EQUILIBRIA_DIR") or kernels / "equilibria"
    return Path(folder, f"{digest.hexdigest()[:32]}.answer.gz")
