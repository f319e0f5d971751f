"""`records`: every seat in every trial, as a tidy table."""

import gc
import os
import sys
from collections.abc import Iterator
from types import FunctionType, ModuleType
from typing import Any

import numpy as np
import pandas as pd

from cardstats import checks
from cardstats.engines.selection import simulator_for
from cardstats.errors import BadValue
from cardstats.games.playable import Column, Playable, check_game
from cardstats.progress import progress_bar
from cardstats.results.column_kinds import declared
from cardstats.results.runs import seed_from

PIECE = 2**15  # Trials recorded at a time.
SAMPLE = 200  # Trials that are played to see how much room each takes.
# A table may take this much of the memory, which leaves room to build it and to work with it.
MOST_OF_MEMORY = 0.25
USUAL_MEMORY = 16e9
MISSING = np.array(None)


def records(game: Playable, trials: float, *, rng: Any = None, start: int = 0) -> pd.DataFrame:
    """Return a row for each seat in each of the very trials that `simulate` counts.

    Parameters
    ----------
    game : game
    trials : int
        A request too large for memory is refused. Take it in pieces, with `start`.
    rng, start
        As for `simulate`. ``attrs["seed"]`` records the seed.

    Returns
    -------
    DataFrame
        `trial`, `seat`, a true-or-false column named after the event, and the game's own columns,
        which docs/records.md lists.

    Examples
    --------
    >>> import cardstats as cs
    >>> cs.records(cs.ChaseTheAce(3), 1, rng=1, start=5)
       trial  seat  loses  dealt  held  lost  move  final
    0      5     0  False      3     3  <NA>  swap      5
    1      5     1   True      5     3     5  swap      1
    2      5     2  False      1     3     1  keep      3
    """
    check_game(game)
    trials = checks.whole("trials", trials, 1, checks.MOST_TRIALS)
    start = checks.whole("start", start, 0, checks.LAST_TRIAL - trials + 1)
    game, seed = game.as_played(), seed_from(rng)
    _check_room(game, seed, range(start, start + trials))
    with progress_bar(None, total=trials, unit=f" {game.trial_name}s", unit_scale=True) as bar:
        return _frame(game, seed, range(start, start + trials), bar.update)


def csv_pieces(game: Playable, seed: int, trials: range) -> Iterator[bytes]:
    """Yield the `records` of some trials as CSV, a few trials at a time."""
    with progress_bar(None, total=len(trials), unit=f" {game.trial_name}s", unit_scale=True) as bar:
        for first in range(0, len(trials), PIECE):
            rows = _frame(game, seed, trials[first : first + PIECE], bar.update)
            yield rows.to_csv(index=False, header=not first, lineterminator="\n").encode()


def _check_room(game: Playable, seed: int, trials: range) -> None:
    sample = trials[:SAMPLE]
    if len(sample) == len(trials):
        return
    recorded = simulator_for(game).record(seed, sample.start, sample.stop)
    table = _frame(game, seed, sample, lambda played: None).memory_usage(index=False).sum()
    notes = _bytes_in([values.tolist() for values in recorded.values() if values.dtype == object])
    most = int(MOST_OF_MEMORY * _memory() * len(sample) / (table + notes))
    if len(trials) > most:
        raise BadValue(
            f"{len(trials):,} trials are too many to hold: this machine has room for about "
            f"{most:,}. Take them in pieces, with one rng and start=0, start={most:,} and so on, "
            "or write them to a file with cardstats simulate --records"
        )


def _memory() -> float:
    """Return the machine's bytes. Windows does not say, but refuses at once what it cannot give."""
    if sys.platform == "win32":
        return USUAL_MEMORY
    return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")


def _bytes_in(values: list[Any]) -> int:
    """Measure some objects with all that they hold, counting what they share once."""
    sizes: dict[int, int] = {}
    for value in values:  # The list grows, and keeps each id from being reused.
        if id(value) not in sizes and not isinstance(value, type | FunctionType | ModuleType):
            sizes[id(value)] = sys.getsizeof(value)
            values += gc.get_referents(value)
    return sum(sizes.values())


def _recorded(game: Playable, seed: int, trials: range, played: Any) -> dict[str, np.ndarray]:
    """Gather the engine's columns, by [trial, seat], a piece at a time."""
    columns: dict[str, np.ndarray] = {}
    for first in range(0, len(trials), PIECE):
        piece = trials[first : first + PIECE]
        found = simulator_for(game).record(seed, piece.start, piece.stop)
        for name in columns | found:
            values = found.get(name, MISSING)  # A rare note can miss a whole piece.
            if name not in columns:
                shape = len(trials), game.players
                columns[name] = np.full(shape, None) if first else np.zeros(shape, values.dtype)
            if columns[name].dtype != values.dtype:  # Neither kind of value may change the other.
                columns[name] = columns[name].astype(object, copy=False)
            columns[name][first : first + PIECE] = values
        played(len(piece))
    return columns


def _frame(game: Playable, seed: int, trials: range, played: Any) -> pd.DataFrame:
    recorded = _recorded(game, seed, trials, played)
    columns, known = {}, {game.event: Column("bool"), **game.columns}
    for name in list(recorded):
        values = recorded.pop(name).ravel()
        columns[name] = _column(values, known[name]) if name in known else _note(values)
    numbers = np.arange(trials.start, trials.stop, dtype=np.int64)
    seats = np.tile(np.arange(game.players, dtype=np.int32), len(trials))
    frame = pd.DataFrame(
        {"trial": numbers.repeat(game.players), "seat": seats} | columns, copy=False
    )
    frame.attrs["seed"] = seed
    return declared(frame, serial=["trial"], seat=["seat"])


def _column(values: np.ndarray, column: Column) -> Any:
    if column.categories:
        return pd.Categorical.from_codes(values, list(column.categories), validate=False)
    if values.dtype.kind == "i":  # Engines use the narrowest type, in which products overflow.
        values = values.astype(np.int32 if values.itemsize == 1 else np.int64)
    return pd.arrays.IntegerArray(values, values == 0) if column.missing_if_0 else values


def _note(values: np.ndarray) -> Any:
    """Give a user's values the type that pandas has for their kind."""
    if values.dtype != object:
        return values
    column = pd.Series(values)
    kind = pd.api.types.infer_dtype(column)
    if kind == "string":
        return column.astype("category")
    present = column.dropna().to_numpy()
    if kind == "boolean":
        return column.astype(bool if len(present) == len(column) else "boolean")
    if kind == "integer" and max(-int(present.min()), present.max()) < 2**63:
        return column.astype(np.int64 if len(present) == len(column) else "Int64")
    return column.astype(float) if kind in ("floating", "mixed-integer-float") else column
