"""Compiling a user's function, with its helpers, and explaining it if that cannot be done."""

import linecache
import re
from collections.abc import Callable
from functools import lru_cache
from threading import Lock
from types import CellType, FunctionType
from typing import Any

import numba
import numpy as np
from numba import types
from numba.core.errors import NumbaError, UnsupportedBytecodeError
from numba.extending import overload

from cardstats.compiling import inlined
from cardstats.engines.generic.compiled_chance import STATE_TYPE, as_chance, begin
from cardstats.errors import BadType
from cardstats.games.fingerprints import LIBRARIES, Function, codes_in

ONE: Any = np.uint64(1)
_COMPILING = Lock()
PLACE = re.compile(r'File "(.+)", line (\d+)')
NOISE = re.compile(r"\x1b\[\d*m|^Failed in \w+ mode.*|^During:.*", re.MULTILINE)


def playing(known: Function) -> Callable[[Any, int], int]:
    """Return compiled code that plays a trial from a chance, and gives its seats as a bit mask."""
    with _COMPILING:
        return _playing(known)


@lru_cache(maxsize=32)  # numba freezes globals, so a changed one must have a changed fingerprint.
def _playing(known: Function) -> Callable[[Any, int], int]:
    function = getattr(known.function, "py_func", known.function)
    if not isinstance(function, FunctionType):
        raise BadType(f"compiled=True needs a plain function, not {function!r:.60}")
    play = _jitted(function, {})

    def trial(state: Any, number: int) -> int:
        begin(state, number)
        return _as_mask(play(as_chance(state)), state.players)

    try:
        return numba.njit((STATE_TYPE, types.int64), nogil=True)(trial)
    except (NumbaError, UnsupportedBytecodeError, TypeError, ValueError) as error:
        raise BadType(_explained(function, error)) from None


def _jitted(function: FunctionType, done: dict[FunctionType, Any]) -> Any:
    """Compile a copy of a function, in which the user's other functions are compiled too."""

    def swapped(value: Any) -> Any:
        own = (
            isinstance(value, FunctionType) and str(value.__module__).split(".")[0] not in LIBRARIES
        )
        return (done.get(value) or _jitted(value, done)) if own else value

    names, cells = dict(function.__globals__), [CellType() for _ in function.__closure__ or ()]
    copy = FunctionType(function.__code__, names, None, function.__defaults__, tuple(cells))
    done[function] = numba.njit(copy, boundscheck=True)
    used = {name for code in codes_in(function) for name in code.co_names}
    names.update({name: swapped(names[name]) for name in used & names.keys()})
    for cell, original in zip(cells, function.__closure__ or (), strict=True):
        cell.cell_contents = swapped(original.cell_contents)
    return done[function]


def _explained(function: FunctionType, error: Exception) -> str:
    """Cut numba's pages down to its reason and the user's line."""
    text = NOISE.sub("", str(error))
    reason = next((line.strip() for line in text.splitlines() if line.strip()), "")
    places = [(file, int(line)) for file, line in PLACE.findall(text) if not _is_ours(file)]
    code = function.__code__
    file, line = next(iter(places), (code.co_filename, code.co_firstlineno))
    source = linecache.getline(file, line).strip()
    quoted = f" ({source})" if source else ""
    return (
        f"numba cannot compile {function.__name__}, at line {line} of {file}"
        f"{quoted}: {reason[:200].rstrip('.:')}. Keep to numbers, lists and "
        "arrays there, or leave out compiled=True"
    )


def _is_ours(file: str) -> bool:
    return bool(re.search(r"(^|[/\\])(numba|cardstats[/\\]engines)[/\\]", file))


@inlined
def _with_seat(mask: int, seat: int, players: int) -> int:
    if not 0 <= seat < players or mask >> np.uint64(seat) & ONE:
        raise ValueError("a seat is out of range, or is listed twice")
    return mask | ONE << np.uint64(seat)


def _as_mask(seats: Any, players: int) -> int:
    """Turn whatever a game returns into a bit for each seat. Only compiled code calls this."""
    raise NotImplementedError


@overload(_as_mask, strict=False)
def _mask_by_type(seats: Any, players: Any) -> Any:
    def of_several(seats: Any, players: int) -> int:
        mask = numba.uint64(0)
        for seat in seats:
            mask = _with_seat(mask, seat, players)
        return mask

    if isinstance(seats, types.NoneType) or (isinstance(seats, types.Tuple) and not seats):
        return lambda seats, players: np.uint64(0)
    if isinstance(seats, types.Optional):
        unwrapped = numba.njit((seats.type, players))(lambda seats, n: _as_mask(seats, n))
        return lambda seats, players: np.uint64(0) if seats is None else unwrapped(seats, players)
    if isinstance(seats, types.Integer):
        return lambda seats, players: _with_seat(np.uint64(0), seats, players)
    if isinstance(getattr(seats, "dtype", None), types.Integer):
        return of_several
    raise TypeError(f"it must return seats' numbers, not {seats}")
