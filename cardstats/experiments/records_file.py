"""Every trial of a run as a CSV file, written a piece at a time.

As with a saved run, a file is replaced only by one that holds all that it did. So a longer run of
the same game and seed extends it.
"""

import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from cardstats import checks
from cardstats.errors import BadValue
from cardstats.experiments._records import csv_pieces
from cardstats.games.playable import Playable
from cardstats.io.files import as_path, check_writable, write_atomically
from cardstats.io.saved_runs import already_at, refusal
from cardstats.results.runs import seed_from
from cardstats.results.tally import Tally

LEAST_ROW_BYTES = 18
OTHER_ROWS = "holds rows that this run does not"


@dataclass(frozen=True)
class RecordsFile:
    """Where a run's records go, and whether they may replace anything."""

    path: Path
    overwrite: bool

    def check(
        self, game: Playable, trials: int, start: int, seed: int | None, checkpoint: str | None
    ) -> None:
        """Refuse a file that is in the way, or too large for its disk, before any long work."""
        trials = checks.whole("trials", trials, 1, checks.MOST_TRIALS)
        start = checks.whole("start", start, 0, checks.LAST_TRIAL - trials + 1)
        check_writable(self.path)
        if checkpoint and self.path.resolve() == as_path(checkpoint).resolve():
            raise BadValue("--records and --save must be different files")
        rows, room = trials * game.players, shutil.disk_usage(self.path.resolve().parent).free
        if rows * LEAST_ROW_BYTES > room:
            raise BadValue(
                f"{rows:,} rows would not fit on the disk of {self.path}; play fewer trials, or "
                "take them in pieces with --seed and --start"
            )
        if self._holds_rows():
            if seed is None and checkpoint and (saved := already_at(as_path(checkpoint))):
                seed = saved.seed
            if seed is None:
                raise refusal(self.path, OTHER_ROWS)
            next(self._extending(csv_pieces(game, seed_from(seed), range(start, start + trials))))

    def write(self, tally: Tally) -> None:
        """Play a tally's trials again, and write them."""
        assert isinstance(tally.game, Playable)
        ((seed, start, stop),) = tally.runs
        pieces = csv_pieces(tally.game, seed, range(start, stop))
        write_atomically(self.path, self._extending(pieces) if self._holds_rows() else pieces)

    def _holds_rows(self) -> bool:
        return not self.overwrite and self.path.exists() and self.path.stat().st_size > 0

    def _extending(self, pieces: Iterator[bytes]) -> Iterator[bytes]:
        """Pass the pieces on, as long as they begin with all that the file holds."""
        with self.path.open("rb") as file:
            for piece in pieces:
                if not piece.startswith(file.read(len(piece))):
                    raise refusal(self.path, OTHER_ROWS)
                yield piece
            if file.read(1):
                raise refusal(self.path, OTHER_ROWS)
