"""What numba lets a user's function do with `chance`. The code for it is in `compiled_chance`."""

from typing import Any

import numba
import numpy as np
from numba import types
from numba.extending import intrinsic, models, overload_attribute, overload_method, register_model

from cardstats.engines.own.choice_table import MOST_SEEN
from cardstats.engines.own.compiled_chance import (
    SAME_SHAPE,
    STATE_TYPE,
    again,
    below,
    choose,
    deal,
    note_slot,
    pointing_to,
    shuffle,
    toss,
)

# The name and type of each note in any compiled game. Its place here is its *code*.
NOTES: list[tuple[str, type]] = []


class ChanceType(types.Type):
    """The type of `chance`, which has only the attributes that are given to it below."""


CHANCE_TYPE = ChanceType("chance")
register_model(ChanceType)(models.OpaqueModel)
as_chance, _as_state = pointing_to(CHANCE_TYPE), pointing_to(STATE_TYPE)


@intrinsic
def _as_whole_numbers(context: Any, values: Any) -> Any:
    """Make a tuple of any whole numbers and bools into one that a loop can go over."""
    wanted = types.UniTuple(types.int64, len(values))

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return context.cast(builder, arguments[0], values, wanted)

    return wanted(values), emit


# Given the types of its arguments, each of these returns a method's code, or None to refuse them.


@overload_attribute(ChanceType, "players", strict=False)
def _players(chance: Any) -> Any:
    return lambda chance: _as_state(chance).players


@overload_attribute(ChanceType, "cards_left", strict=False)
def _cards_left(chance: Any) -> Any:
    return lambda chance: _as_state(chance).left


@overload_method(ChanceType, "deal", strict=False)
def _deal_method(chance: Any, n: Any) -> Any:
    if not isinstance(n, types.Integer):
        return None
    return lambda chance, n: deal(_as_state(chance), numba.int64(n))


@overload_method(ChanceType, "shuffle", strict=False)
def _shuffle(chance: Any) -> Any:
    return lambda chance: shuffle(_as_state(chance))


@overload_method(ChanceType, "below", strict=False, jit_options={"forceinline": True})
def _below(chance: Any, n: Any) -> Any:
    if not isinstance(n, types.Integer):
        return None
    return lambda chance, n: below(_as_state(chance), numba.int64(n))


@overload_method(ChanceType, "toss", strict=False)
def _toss(chance: Any, p: Any) -> Any:
    return lambda chance, p: toss(_as_state(chance), numba.float64(p))


@overload_method(ChanceType, "choose", strict=False)
def _choose(chance: Any, seat: Any, sees: Any, options: Any = 2) -> Any:
    whole = types.Integer | types.Boolean
    if not (isinstance(sees, types.BaseTuple) and len(sees) <= MOST_SEEN) or not all(
        isinstance(each, whole) for each in (seat, *sees)
    ):
        raise TypeError(f"when compiled, choose needs a tuple of up to {MOST_SEEN} whole numbers")
    return lambda chance, seat, sees, options=2: choose(
        _as_state(chance),
        _as_whole_numbers((seat, options) + sees),  # noqa: RUF005 (for numba)
    )


@overload_method(ChanceType, "again", strict=False)
def _again(chance: Any, state: Any) -> Any:
    if isinstance(state, types.Integer):
        return lambda chance, state: again(_as_state(chance), (state,), -1)
    if isinstance(state, types.UniTuple) and isinstance(state.dtype, types.Integer):
        return lambda chance, state: again(_as_state(chance), state, len(state))
    raise TypeError(SAME_SHAPE)


@overload_method(ChanceType, "note", strict=False, prefer_literal=True)
def _note(chance: Any, name: Any, values: Any) -> Any:
    kind, code = _kind_of_number(values), None
    if kind and isinstance(name, types.StringLiteral):
        if (name.literal_value, kind) not in NOTES:
            NOTES.append((name.literal_value, kind))
        code = NOTES.index((name.literal_value, kind))
    kept_as = np.float64 if kind is float else np.int64

    def note(chance: Any, name: str, values: Any) -> None:
        state = _as_state(chance)
        if len(values) != state.players:
            raise ValueError("a note needs a value for each seat")
        if state.noting:
            if code is None:  # numba then does not compile the rest.
                raise TypeError("this note is left to Python")
            row = state.note_values[note_slot(state, code)]
            for seat in range(state.players):
                row[seat] = kept_as(values[seat]).view(np.int64)

    return note


def _kind_of_number(values: Any) -> type | None:
    """Return the type of the numbers in a list, a tuple or a row, if 64 bits will hold them."""
    is_row = isinstance(values, types.Array) and values.ndim == 1
    if not (is_row or isinstance(values, types.List | types.UniTuple)):
        return None
    if isinstance(values.dtype, types.Integer):
        return None if values.dtype == types.uint64 else int
    return {types.boolean: bool, types.float64: float}.get(values.dtype)
