"""``--records``: every trial of a run, written as CSV a piece at a time."""

import shutil
from pathlib import Path
from typing import Any

from cardstats.errors import BadValue
from cardstats.io.files import check_writable, write_atomically

LEAST_ROW_BYTES = 18


def check_records(path: Path, rows: Any, checkpoint: str | None, overwrite: bool) -> None:
    """Refuse a file that is in the way, or too large for its disk, before any long work."""
    check_writable(path)
    if path.exists() and path.stat().st_size and not overwrite:
        raise BadValue(f"{path} exists; choose another file, or replace it with --overwrite")
    if checkpoint and path.resolve() == Path(checkpoint).expanduser().resolve():
        raise BadValue("--records and --save must be different files")
    if rows * LEAST_ROW_BYTES > shutil.disk_usage(path.resolve().parent).free:
        raise BadValue(
            f"{rows:,} rows would not fit on the disk of {path}; play fewer trials, or take them "
            "in pieces with --seed and --start"
        )


def write_records(path: Path, tally: Any) -> None:
    """Play a tally's trials again, and write them."""
    from cardstats.experiments._records import in_pieces

    ((seed, start, stop),) = tally.runs
    pieces = enumerate(in_pieces(tally.game, seed, range(start, stop)))
    lines = (rows.to_csv(index=False, header=not n, lineterminator="\n") for n, rows in pieces)
    write_atomically(path, map(str.encode, lines))
