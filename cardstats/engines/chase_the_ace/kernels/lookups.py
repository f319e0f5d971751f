"""Looking up a byte for every lane, with the processor's byte shuffle.

LLVM never vectorises a loop of ``table[index]``. But processors can pick from a *page* of 16 bytes
for many lanes at once (``pshufb`` on x86, ``tbl`` on ARM), and LLVM uses that instruction if it is
given the steps as operations on vectors. numba has no vectors, so `_from_page` is written in LLVM's
own terms.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy import ndarray

from cardstats.compiling import inlined
from cardstats.streams.rows import LANES

PAGE = 16
WIDTH = 32  # Lanes at a time. With more, some processors get no shuffle.
BYTE, LANE = ir.IntType(8), ir.IntType(32)
VECTOR = ir.VectorType(BYTE, WIDTH)


@inlined
def look_up(table: ndarray, size: int, indexes: ndarray, found: ndarray) -> None:
    """Set ``found[lane] = table[indexes[lane]]``, for indexes below `size`. All hold bytes."""
    for first in range(0, size, PAGE):
        _from_page(table, first, indexes, found)


@intrinsic
def _from_page(context: Any, table: Any, first: Any, indexes: Any, found: Any) -> Any:
    """Look up the indexes from `first` to `first` + 15. Higher ones get a value of no use."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        table, indexes, found = (
            context.make_array(signature.args[n])(context, builder, arguments[n]).data
            for n in (0, 2, 3)
        )

        def vector_at(data: Any, place: Any, kind: Any = VECTOR) -> Any:
            return builder.bitcast(builder.gep(data, [place]), kind.as_pointer())

        first = arguments[1]
        page = builder.load(vector_at(table, first, ir.VectorType(BYTE, PAGE)), align=1)
        firsts = _vector_of(builder, [builder.trunc(first, BYTE)] * WIDTH)
        with cgutils.for_range_slice(builder, *map(cgutils.intp_t, (0, LANES, WIDTH))) as (lane, _):
            wanted = builder.load(vector_at(indexes, lane), align=1)
            places = builder.and_(wanted, VECTOR([PAGE - 1] * WIDTH))
            each = [builder.extract_element(places, LANE(n)) for n in range(WIDTH)]
            entries = _vector_of(builder, [builder.extract_element(page, place) for place in each])
            before = builder.load(vector_at(found, lane), align=1)
            after = builder.select(builder.icmp_unsigned(">=", wanted, firsts), entries, before)
            builder.store(after, vector_at(found, lane), align=1)

    return types.void(table, types.intp, indexes, found), emit


def _vector_of(builder: Any, values: list[Any]) -> Any:
    vector = VECTOR(None)
    for lane, value in enumerate(values):
        vector = builder.insert_element(vector, value, LANE(lane))
    return vector
