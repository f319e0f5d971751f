"""The `chance` that a compiled function sees: a numba type that holds the address of a `state`."""

from typing import Any

import numba
from numba import types
from numba.extending import intrinsic, models, overload_attribute, overload_method, register_model

from cardstats.engines.compiled import state

STATE_TYPE = numba.from_dtype(state.STATE)


class ChanceType(types.Type):
    """The type of `chance`, which has only the attributes that are given to it below."""


CHANCE_TYPE = ChanceType("chance")
register_model(ChanceType)(models.OpaqueModel)


def _same_address_as(wanted: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.bitcast(arguments[0], context.get_value_type(wanted))

    return intrinsic(lambda context, given: (wanted(given), emit))


as_chance, _as_state = _same_address_as(CHANCE_TYPE), _same_address_as(STATE_TYPE)

# Given the types of its arguments, each of these returns a method's code, or None to refuse them.


@overload_attribute(ChanceType, "players", strict=False)
def _players(chance: Any) -> Any:
    return lambda chance: _as_state(chance).players


@overload_method(ChanceType, "deal", strict=False)
def _deal(chance: Any, n: Any) -> Any:
    if not isinstance(n, types.Integer):
        return None
    return lambda chance, n: state.deal(_as_state(chance), numba.int64(n))


@overload_method(ChanceType, "shuffle", strict=False)
def _shuffle(chance: Any) -> Any:
    return lambda chance: state.shuffle(_as_state(chance))


@overload_method(ChanceType, "below", strict=False)
def _below(chance: Any, n: Any) -> Any:
    if not isinstance(n, types.Integer):
        return None
    return lambda chance, n: state.below(_as_state(chance), numba.int64(n))


@overload_method(ChanceType, "toss", strict=False)
def _toss(chance: Any, p: Any) -> Any:
    return lambda chance, p: state.toss(_as_state(chance), numba.float64(p))


@overload_method(ChanceType, "note", strict=False)
def _note(chance: Any, name: Any, values: Any) -> Any:
    def note(chance: Any, name: str, values: Any) -> None:
        if len(values) != chance.players:  # Only Python keeps the notes, as for a replay.
            raise ValueError("a note needs a value for each seat")

    return note
