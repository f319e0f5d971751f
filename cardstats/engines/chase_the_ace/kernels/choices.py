"""Whether a seat asks to swap, in every lane, by the method that its plan chose.

A plan has None in place of tables that it does not need. numba then compiles nothing for them.
"""

from typing import Any

from llvmlite import ir
from numba import types, uint8, uint16, uint32
from numba.core import cgutils
from numba.extending import intrinsic
from numpy import ndarray

from cardstats.compiling import inlined
from cardstats.engines.chase_the_ace.kernels.plans import (
    BY_LOST,
    RANK_BITS,
    REFUSED,
    CardLimits,
    HandRules,
    WatchingLimits,
)
from cardstats.games.chase_the_ace import turn
from cardstats.streams.rows import HALF, LANES

PAGE = 16
WIDTH = 32  # Lanes at a time. With more, some processors get no shuffle.
BYTE, LANE = ir.IntType(8), ir.IntType(32)
VECTOR = ir.VectorType(BYTE, WIDTH)

_swaps = inlined(turn.swaps)


@inlined
def compare(held: ndarray, lost: ndarray, rank: int, keep_equal: int, asks: ndarray) -> None:
    """Follow a `Threshold`."""
    for lane in range(LANES):
        # With nothing lost, 0 - 1 wraps to 255, which no card exceeds.
        unsafe = uint8(held[lane] + keep_equal - 1) <= uint8(lost[lane] - 1)
        asks[lane] = (held[lane] <= rank) & unsafe


@inlined
def consult(
    tables: CardLimits | None,
    how: Any,
    held: ndarray,
    lost: ndarray,
    tosses: ndarray,
    asks: ndarray,
) -> None:
    """Follow a seat's own table, which `how` describes."""
    if tables is not None:
        found, high, low = tables.scratch[0], tables.scratch[1], tables.scratch[2]
        limits = tables.limits[how.number]
        look_up(how.by_lost, len(limits), lost, found)
        if how.method == BY_LOST:
            for lane in range(LANES):
                asks[lane] = held[lane] <= found[lane]
            return
        for lane in range(LANES):
            found[lane] += held[lane]
        look_up(how.high, how.size, found, high)
        look_up(how.low, how.size, found, low)
        # The top 16 bits of a toss decide nearly every lane, so few rows need the whole limits.
        undecided = uint8(how.size == 0)  # With too many cells, nothing was looked up.
        for lane in range(LANES):
            toss, limit = uint16(tosses[lane] >> 16), uint16(high[lane] << 8 | low[lane])
            asks[lane] = toss < limit
            undecided = uint8(undecided | uint8(toss == limit))
        if undecided:
            for lane in range(LANES):
                asks[lane] = uint32(tosses[lane]) < limits[lost[lane], held[lane]]


@inlined
def first_histories(
    watchers: WatchingLimits | None, rules: HandRules, players: int, cards: ndarray
) -> None:
    """Note what watchers see before anyone moves."""
    if watchers is not None:
        now = watchers.now
        now.fill(0)
        for seat in range(players if rules.shown_rank else 0):
            for lane in range(LANES):
                now[lane] += uint32(cards[seat, lane] == rules.shown_rank) << (RANK_BITS + seat)


@inlined
def watch(
    watchers: WatchingLimits | None, how: Any, held: ndarray, tosses: ndarray, asks: ndarray
) -> None:
    """Follow a watching strategy."""
    if watchers is not None:
        limits, steps, now, taken = watchers
        steps = steps[how.first_step :]
        for lane in range(LANES):  # These tables are too large for `look_up`.
            taken[lane] = steps[now[lane]]
        if how.mixes:
            for lane in range(LANES):
                asks[lane] = uint32(tosses[lane]) < limits[uint32(taken[lane] | held[lane])]
        else:
            for lane in range(LANES):
                asks[lane] = taken[lane] >> held[lane] & uint8(1)


@inlined
def show_move(watchers: WatchingLimits | None, how: Any, found: ndarray, asks: ndarray) -> None:
    """Note what the next seat sees, if anyone watches."""
    if watchers is not None:
        now, taken, blocker = watchers.now, watchers.taken, how.blocker
        for lane in range(LANES):
            asked, card = asks[lane] != 0, found[lane]
            seen = card if _swaps(asked, card, blocker) else uint8(REFUSED * asked)
            now[lane] = uint32(taken[lane] >> HALF) | seen


@inlined
def adopt(follows: ndarray, strategy: int, advised: ndarray, asks: ndarray) -> None:
    """Do as a strategy has advised, in the lanes whose player follows it."""
    for lane in range(LANES):
        theirs, before = advised[lane], asks[lane]
        asks[lane] = theirs if follows[lane] == uint8(strategy) else before


@inlined
def look_up(table: ndarray, size: int, indexes: ndarray, found: ndarray) -> None:
    """Set ``found[lane] = table[indexes[lane]]``, for indexes below `size`. All hold bytes.

    LLVM never vectorises a loop of ``table[index]``. But processors can pick from a *page* of 16
    bytes for many lanes at once (``pshufb`` on x86, ``tbl`` on ARM), and LLVM uses that instruction
    if it is given the steps as operations on vectors. numba has no vectors, so `_from_page` is
    written in LLVM's own terms.
    """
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
