"""The kernel that plays a range of single hands, and counts or traces them.

Each lane plays a *chain* of consecutive trials. In `BlogScript` a seat remembers its card from one
hand of a chain to the next. In `ChaseTheAce` a chain is one hand.

A *trace* is an array by [plane, seat, trial]. The first plane says who lost, and a full trace has
the others too. The seat after the dealer is the top of the pack.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numba import uint8
from numpy import ndarray

from cardstats.compiling import count_bits, inlined, pasted, row_kernel
from cardstats.engines.chase_the_ace.kernels.plans import Plan, plan_of
from cardstats.engines.chase_the_ace.kernels.playing import (
    NO_HAND,
    Rows,
    copy,
    deal_hands,
    new_hand_rows,
    play_hands,
)
from cardstats.engines.contracts import Counted, Events, Simulator
from cardstats.games.blog_script import COUNTED, UNCOUNTED, WARM_UP
from cardstats.games.chase_the_ace import turn
from cardstats.games.chase_the_ace.rules import ChaseTheAce
from cardstats.streams.rows import LANES, number_lanes

BYTES = LANES // 8  # Of one seat's bits.
LOSES, DEALT, ASKS, LOST, FINAL = range(5)
PLANES = 5


class Losses(NamedTuple):
    """Pair counts, and a bit for each seat's loss, so that one AND compares 64 hands."""

    joint: ndarray
    bits: ndarray  # By [seat, 8 hands].
    words: ndarray  # The same memory, by [seat, 64 hands].


@pasted
def _count_losers(table: Rows, losses: Losses) -> None:
    """Add the seats that stand lowest in each lane to the pair counts."""
    joint, bits, words = losses
    for seat in range(len(joint)):
        _pack(table.standings[seat], table.lowest, bits[seat])
        for other in range(seat + 1):
            together = 0
            for word in range(BYTES // 8):
                together += count_bits(words[seat, word] & words[other, word])
            joint[seat, other] += together
            joint[other, seat] = joint[seat, other]


@inlined
def _pack(standing: ndarray, lowest: ndarray, packed: ndarray) -> None:
    for byte in range(BYTES):
        bits = uint8(0)
        for bit in range(8):
            lane = bit * BYTES + byte
            bits = uint8(bits | (uint8(1 << bit) if standing[lane] == lowest[lane] else uint8(0)))
        packed[byte] = bits


@inlined
def _copy_rows(rows: ndarray, plane: ndarray, first: int, lanes: int) -> None:
    """Copy some lanes of each row into a plane, from its `first` trial on."""
    for seat in range(min(len(rows), len(plane))):
        row, into = rows[seat], plane[seat, first:]
        for lane in range(lanes):
            into[lane] = row[lane]


@pasted
def _trace_play(table: Rows, trace: ndarray, first: int, lanes: int) -> None:
    """Copy the hands just played into a trace, from its `first` trial on."""
    for seat in range(trace.shape[1] - 1):
        standing, lowest, into = table.standings[seat], table.lowest, trace[LOSES, seat, first:]
        for lane in range(lanes):
            into[lane] = standing[lane] == lowest[lane]
    if len(trace) == PLANES:
        for plane, rows in (ASKS, table.asks), (LOST, table.lost), (FINAL, table.cards):
            _copy_rows(rows, trace[plane], first, lanes)


@row_kernel
def _play(
    plan: Plan,
    chain: int,
    seed: int,
    start: int,
    stop: int,
    table: Rows,
    losses: Losses | None,
    trace: ndarray | None,
) -> None:
    """Play the chains that hold trials `start` to `stop` - 1, into `losses` or else a `trace`."""
    players, trials, lowest = len(plan.seats), table.trials, table.lowest
    remembering = len(table.memory) - 1
    warm_up = WARM_UP if remembering else 0
    first_chain = start // chain
    chains = (stop - 1) // chain + 1 - first_chain
    for done in range(0, chains, LANES):
        first, lanes = (first_chain + done) * chain, chains - done
        lanes = lanes if lanes < LANES else LANES
        for seat in range(remembering):
            table.memory[seat].fill(0)
        for step in range(-warm_up, chain):
            stage, place = (UNCOUNTED, step + warm_up) if step < 0 else (COUNTED, step)
            number_lanes(trials, first + place, chain)
            deal_hands(plan.rules, players, seed, stage, table)
            if trace is not None and step >= 0 and len(trace) == PLANES:
                _copy_rows(table.cards, trace[DEALT], step * chains + done, lanes)
            play_hands(plan, 0, players, seed, stage, table)
            for seat in range(remembering):
                copy(table.cards[seat], table.memory[seat])
            if trace is not None and step >= 0:
                _trace_play(table, trace, step * chains + done, lanes)
            if losses is not None and step >= 0:
                # Only the first and last chains can stick out of the range. Later lanes are spare.
                if trials[0] < start:
                    lowest[0] = NO_HAND
                in_range = lanes if trials[lanes - 1] < stop else lanes - 1
                lowest[in_range:].fill(NO_HAND)
                _count_losers(table, losses)


@dataclass(frozen=True)
class HandKernel(Simulator):
    """Plays `ChaseTheAce` or, with the `chain` of the script, `BlogScript`."""

    game: ChaseTheAce
    chain: int = 1  # The hands that a chain counts, after any warm-up.

    @property
    def batch(self) -> int:
        """A chain in every lane, and enough hands to be worth a call of the kernel."""
        return max(LANES * self.chain, 2**15)

    def count(self, seed: int, start: int, stop: int) -> Counted:
        """Count how often each pair of seats lost together."""
        plan, players = plan_of(self.game), self.game.players
        table = new_hand_rows(plan, players, remembers=self.chain > 1)
        bits = np.zeros((players, BYTES), np.uint8)
        losses = Losses(np.zeros((players, players), np.int64), bits, bits.view(np.uint64))
        _play(plan, self.chain, np.uint64(seed), start, stop, table, losses, None)
        return Counted(losses.joint)

    def events(self, seed: int, start: int, stop: int) -> Events:
        """Return how each trial ended."""
        return Events(self._traced(seed, start, stop, full=False)[LOSES, :-1])

    def record(self, seed: int, start: int, stop: int) -> dict[str, ndarray]:
        """Return the columns of `records`."""
        game, players = self.game, self.game.players
        planes: Any = self._traced(seed, start, stop, full=True).view(np.int8)
        dealt, asks = planes[DEALT], planes[ASKS, :players]
        blocking: Any = np.array([[game.blocking_rank(seat)] for seat in range(players)], np.int8)
        swapped: Any = turn.swaps(asks, dealt[1:], blocking)
        if game.kings_shown:  # A strategy that does not watch may ask, but is seen to keep.
            asks[:-1] = swapped[:-1]
        held = dealt[:players].copy()
        for seat in range(1, players):
            held[seat] = np.where(swapped[seat - 1], held[seat - 1], held[seat])
        columns: dict[str, Any] = {
            "loses": planes[LOSES].view(bool),
            "dealt": dealt,
            "held": held,
            "lost": planes[LOST],
            "move": turn.move(asks, swapped),
            "final": planes[FINAL],
        }
        return {name: values[:players].T for name, values in columns.items()}

    def _traced(self, seed: int, start: int, stop: int, full: bool) -> ndarray:
        plan, players, length = plan_of(self.game), self.game.players, self.chain
        table = new_hand_rows(plan, players, traced=full, remembers=length > 1)
        first_chain, skipped = divmod(start, length)
        chains = -(-stop // length) - first_chain
        trace = np.empty((PLANES if full else 1, players + 1, chains * length), np.uint8)
        _play(plan, self.chain, np.uint64(seed), start, stop, table, None, trace)
        # The kernel wrote every chain's first hand, then every chain's second, and so on.
        by_chain = trace.reshape(*trace.shape[:2], length, chains).swapaxes(2, 3)
        in_order = by_chain.reshape(trace.shape)
        return np.ascontiguousarray(in_order[..., skipped : skipped + stop - start])
