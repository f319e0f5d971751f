"""The loop that plays a user's compiled game, and the columns of `records` that it gives."""

from functools import partial
from typing import Any, NamedTuple

import numba
import numpy as np
from numpy import ndarray

from cardstats.compiling import row_kernel
from cardstats.engines.contracts import Counted
from cardstats.engines.counting import count_together, counted_with_lengths, knockout_columns
from cardstats.engines.own.chance_type import NOTES
from cardstats.engines.own.compiled_chance import MOST_NOTES, new_list, new_state
from cardstats.engines.own.compiler import playing, values_for
from cardstats.games.knockout import Knockout
from cardstats.games.own.game import OwnGame
from cardstats.threads import interruptibly

Columns = dict[str, ndarray]


class KeptTrials(NamedTuple):
    """What is kept of each trial, if anything is."""

    marks: ndarray  # By [trial, seat]: whether the seat had the event.
    lengths: ndarray
    noted: ndarray  # A mask of the notes that were made.
    notes: ndarray  # By [note, trial, seat].
    survived: ndarray  # By [trial, seat], in a whole game: the hands after which it was still in.


def played(
    game: OwnGame | Knockout, state: ndarray, trials: range, traced: bool
) -> tuple[Counted, KeptTrials]:
    """Play some trials. Keep each if they are `traced`, and otherwise count their seats."""
    play = playing(game)  # Once the game is compiled, its notes are among `NOTES`.
    kept, players = len(trials) if traced else 0, game.players
    notes = np.empty((min(len(NOTES), MOST_NOTES) * state["noting"][0], kept, players), np.int64)
    survived = np.empty((kept, players if isinstance(game, Knockout) else 0), np.int32)
    lengths, noted = np.empty((2, kept), np.int64)
    trace = KeptTrials(np.empty((kept, players), bool), lengths, noted, notes, survived)
    asked = values_for(game), trials.start, trials.step, len(trials), trace
    return counted_with_lengths(players, partial(_loop, play, state, *asked)), trace


@numba.njit(nogil=True)
def _loop(
    play: Any,
    state: ndarray,
    values: Any,
    start: int,
    step: int,
    trials: int,
    trace: KeptTrials,
    joint: ndarray,
    lengths: ndarray,
) -> bool:
    # A thread's cache of small blocks can hold some from another thread's heap. Lists that grow
    # in those would queue for that heap's lock, so take them all out of use until the end.
    set_aside = [new_list(length // 8) for length in range(1024)]
    chance, traced = state[0], len(trace.lengths) > 0
    for place in range(trials):
        seats = play(chance, start + place * step, values)
        if chance.length >= len(lengths):
            return False
        lengths[chance.length] += 1
        if traced:
            _keep(chance, seats, trace, place)
        else:
            count_together(numba.uint64(seats), joint)
    return len(set_aside) > 0


@row_kernel
def _keep(chance: Any, seats: int, trace: KeptTrials, place: int) -> None:
    trace.lengths[place], trace.noted[place] = chance.length, chance.noted
    for seat in range(trace.marks.shape[1]):
        trace.marks[place, seat] = seats >> seat & 1
    for slot in range(chance.notes):
        for seat in range(trace.marks.shape[1]):
            trace.notes[slot, place, seat] = chance.note_values[slot, seat]
    for seat in range(trace.survived.shape[1]):
        trace.survived[place, seat] = chance.survived[seat]


def compiled_columns(game: OwnGame | Knockout, seed: int, start: int, stop: int) -> Columns | None:
    """Return the columns by [trial, seat], or None if a note or an error needs Python."""
    playing(game)  # A game that cannot be compiled is refused, and not left to Python.
    state = new_state(game, seed)
    state["noting"] = isinstance(game, OwnGame)
    try:
        _, trace = interruptibly(played, game, state, range(start, stop), True)
    except Exception:
        return None
    marks, lengths, noted, notes, survived = trace
    if isinstance(game, Knockout):
        return knockout_columns(game.event, np.where(survived < lengths[:, None], survived + 1, 0))
    columns = {game.event: marks}
    for slot, code in enumerate(state["note_codes"][0, : state["notes"][0]]):
        name, kind = NOTES[code]
        if name in columns or name in ("trial", "seat"):
            return None
        values = notes[slot].view(float if kind is float else np.int64).astype(kind, copy=False)
        missing = (noted >> slot & 1 == 0)[:, None]
        columns[name] = np.where(missing, np.array(None), values) if missing.any() else values
    return columns


def begin_with(columns: Columns, first: Columns) -> bool:
    """Say whether some columns begin with the `first`, with the same kinds of number."""

    def as_text(column: ndarray) -> str:  # As text, 1 is neither 1.0 nor True, and NaN is NaN.
        values = column.ravel().tolist()
        return repr([each.item() if isinstance(each, np.generic) else each for each in values])

    return all(
        name in columns and as_text(columns[name][: len(values)]) == as_text(values)
        for name, values in first.items()
    )
