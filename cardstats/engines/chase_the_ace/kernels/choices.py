"""Whether a seat asks to swap, in every lane, by the method that its plan chose.

A plan has None in place of tables that it does not need. numba then compiles nothing for them.
"""

from typing import Any

from numba import uint8, uint16, uint32
from numpy import ndarray

from cardstats.compiling import inlined
from cardstats.engines.chase_the_ace.kernels.lookups import look_up
from cardstats.engines.chase_the_ace.kernels.plans import (
    BY_LOST,
    RANK_BITS,
    HandRules,
    OwnCardLimits,
    WatchingLimits,
)
from cardstats.games.chase_the_ace import turn
from cardstats.streams.philox import CHOICES
from cardstats.streams.rows import LANES, fill_words

_swaps, _move = inlined(turn.swaps), inlined(turn.move)


@inlined
def compare(held: ndarray, lost: ndarray, rank: int, keep_equal: int, asks: ndarray) -> None:
    """Follow a `Threshold`."""
    for lane in range(LANES):
        # With nothing lost, 0 - 1 wraps to 255, which no card exceeds.
        unsafe = uint8(held[lane] + keep_equal - 1) <= uint8(lost[lane] - 1)
        asks[lane] = (held[lane] <= rank) & unsafe


@inlined
def toss(
    tables: OwnCardLimits | None,
    watchers: WatchingLimits | None,
    seed: int,
    trials: ndarray,
    stage: int,
    seat: int,
    words: ndarray,
) -> None:
    """Fill `words` with the tosses of the group of four seats that this one is in."""
    if tables is not None or watchers is not None:
        fill_words(seed, trials, LANES, stage, CHOICES + (seat // 4 << 8), words)


@inlined
def consult(
    tables: OwnCardLimits | None,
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
    watchers: WatchingLimits | None, rules: HandRules, first: int, players: int, cards: ndarray
) -> None:
    """Note what watchers see before anyone moves."""
    if watchers is not None:
        now = watchers.now
        for lane in range(LANES):
            now[lane] = first
        for seat in range(players if rules.shown_rank else 0):
            for lane in range(LANES):
                now[lane] += uint32(cards[seat, lane] == rules.shown_rank) << seat


@inlined
def watch(
    watchers: WatchingLimits | None,
    blocker: int,
    held: ndarray,
    lost: ndarray,
    found: ndarray,
    tosses: ndarray,
    asks: ndarray,
) -> None:
    """Follow a watching strategy, and note what the next seat sees."""
    if watchers is not None:
        limits, row_starts, after, now = watchers
        # These tables are too large for `look_up`. Only the middle loop is vectorised.
        for lane in range(LANES):
            row = row_starts[uint32(now[lane] << RANK_BITS | lost[lane])]
            asks[lane] = uint32(tosses[lane]) < limits[uint32(row | held[lane])]
        for lane in range(LANES):
            asked = asks[lane] != 0
            now[lane] = now[lane] << 2 | _move(asked, _swaps(asked, found[lane], blocker))
        for lane in range(LANES):
            now[lane] = after[now[lane]]
