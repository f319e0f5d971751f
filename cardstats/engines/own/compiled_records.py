"""The columns of `records` for a user's compiled game, as `plain` makes them in Python."""

from functools import lru_cache
from typing import Any

import numba
import numpy as np
from numpy import ndarray

from cardstats.engines.counting import knockout_columns
from cardstats.engines.own.chance_type import NOTES
from cardstats.engines.own.compiled_chance import MOST_NOTES, new_state
from cardstats.engines.own.compiler import playing, values_for
from cardstats.games.knockout import Knockout
from cardstats.games.own.game import OwnGame
from cardstats.threads import interruptibly

Columns = dict[str, ndarray]


def compiled_columns(game: OwnGame | Knockout, seed: int, start: int, stop: int) -> Columns | None:
    """Return the columns by [trial, seat], or None if a note or an error needs Python."""
    state, shape = new_state(game, seed), (stop - start, game.players)
    state["noting"] = isinstance(game, OwnGame)
    events, noted = np.empty(shape, bool), np.empty(stop - start, np.int64)
    exits = np.empty(shape if isinstance(game, Knockout) else (0, 0), np.int32)
    recorder = _recorder(playing(game))  # Once the game is compiled, its notes are among `NOTES`.
    notes = np.empty((min(len(NOTES), MOST_NOTES), *shape), np.int64)
    arrays = events, exits, noted, notes
    try:
        interruptibly(recorder, state, values_for(game), start, *arrays)
    except Exception:
        return None
    if isinstance(game, Knockout):
        return knockout_columns(game.event, exits)
    columns = {game.event: events}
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


@lru_cache(maxsize=32)
def _recorder(play: Any) -> Any:
    @numba.njit(nogil=True)
    def recorder(
        state: ndarray,
        values: Any,
        start: int,
        events: ndarray,
        exits: ndarray,
        noted: ndarray,
        notes: ndarray,
    ) -> None:
        chance = state[0]
        for place in range(len(events)):
            chance.noted = 0
            seats = numba.int64(play(chance, start + place, values))
            if chance.unkept:
                raise ValueError("only Python can keep this note")
            noted[place] = chance.noted
            for seat in range(events.shape[1]):
                events[place, seat] = seats >> seat & 1
                for slot in range(chance.notes):
                    notes[slot, place, seat] = chance.note_values[slot, seat]
            for seat in range(exits.shape[1]):
                survived = chance.survived[seat]
                exits[place, seat] = survived + 1 if survived < chance.length else 0

    return recorder
