"""Keeping a run in a file as it goes, and carrying on from there."""

import time
import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from cardstats.games.own.game import OwnGame
from cardstats.games.playable import Playable
from cardstats.io.files import InUse, check_writable
from cardstats.io.saved_runs import already_at, refusal, save
from cardstats.results.tally import Tally
from cardstats.results.wording import told_apart
from cardstats.streams.philox import DEALING_VERSION

LEAST_SECONDS = 2.0
MOST_TIME_SAVING = 0.01  # A huge strategy or a slow disk makes for fewer saves.


@dataclass
class Checkpoint:
    """A run's file. The first block is saved at once, so that the seed is on record."""

    path: Path
    overwrite: bool
    saved: Tally | None = None
    due: float = 0.0

    def resume(
        self, game: Playable, seed: int | None, trials: range, simulate: Callable[..., Tally]
    ) -> Tally | None:
        """Return the trials already played, or refuse a file that this run would not carry on."""
        saved = self.saved = None if self.overwrite else already_at(self.path)
        if saved and (reason := _mismatch(saved, game, seed, trials)):
            raise refusal(self.path, reason)
        if not saved or saved.trials != len(trials):
            check_writable(self.path)
        if saved and isinstance(saved.game, OwnGame) and not saved.game.known.digest:
            # The older kind of fingerprint can miss a rare rule, so the counts must come out again.
            if (again := simulate(saved.trials, rng=saved.seed)) != saved:
                reason = "holds a different game: its function now gives other counts"
                raise refusal(self.path, reason)
            save(again, self.path)
        return saved and replace(saved, game=game, labels=())

    def is_due(self) -> bool:
        """Say whether it is time to save."""
        return time.monotonic() >= self.due

    def save(self, tally: Tally) -> bool:
        """Bring the file up to date, unless another run has taken it over meanwhile.

        Return False if another program has it open, which is no reason to stop playing.
        """
        began = time.monotonic()
        with suppress(InUse):
            if tally != self.saved:
                save(tally, self.path, overwrite=self.overwrite)
            self.saved, self.overwrite = tally, False
        self.due = began + max(LEAST_SECONDS, (time.monotonic() - began) / MOST_TIME_SAVING)
        return tally == self.saved

    def save_last(self, tally: Tally) -> None:
        """Save the end of the run: beside the file, if that is still held open."""
        if not self.save(tally):
            beside = self.path.with_stem(f"{self.path.stem}-{tally.seed}-{tally.trials}")
            save(tally, beside)
            warnings.warn(f"{self.path} is in use, so the run was saved as {beside}", stacklevel=1)


def _mismatch(saved: Tally, game: Playable, seed: int | None, trials: range) -> str | None:
    if saved.game != game:
        return f"holds a different game: {told_apart(saved.game, game, ', not')}"
    if saved.dealing != DEALING_VERSION:
        return f"has dealing version {saved.dealing}, but this cardstats has {DEALING_VERSION}"
    run, *others = saved.runs
    if others:
        return f"merges {len(saved.runs)} separate runs, so it cannot be carried on"
    if seed not in (None, run.seed):
        return f"holds a run with seed {run.seed}, not {seed}"
    if run.start != trials.start:
        return f"starts at trial {run.start:,}, not {trials.start:,}"
    if run.stop > trials.stop:
        return f"already holds {saved.trials:,} trials, more than the {len(trials):,} asked for"
    return None
