"""The kernel that plays a range of single hands, and counts or traces them.

Each lane plays a *chain* of consecutive trials. In `BlogScript` a seat remembers its card from one
hand of a chain to the next. In `ChaseTheAce` a chain is one hand.
"""

from typing import NamedTuple

import numpy as np
from numba import uint64
from numpy import ndarray

from cardstats.compiling import row_kernel
from cardstats.engines.chase_the_ace.kernels.losses import Losses, new_losses, note_losers
from cardstats.engines.chase_the_ace.kernels.plans import Plan, plan_of
from cardstats.engines.chase_the_ace.kernels.playing import (
    NO_HAND,
    Rows,
    copy,
    deal_hands,
    fill,
    new_hand_rows,
    play_hands,
)
from cardstats.engines.chase_the_ace.kernels.traces import (
    LOSES,
    columns_of,
    new_trace,
    trace_deal,
    trace_play,
)
from cardstats.engines.contracts import Counted
from cardstats.games.blog_script import COUNTED, UNCOUNTED
from cardstats.games.chase_the_ace.rules import ChaseTheAce
from cardstats.streams.rows import LANES, number_lanes


class Chain(NamedTuple):
    """How many hands a chain counts, and how many it plays before those."""

    length: int
    warm_up: int


@row_kernel
def _play(
    plan: Plan,
    chain: Chain,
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
    first_chain = start // chain.length
    chains = (stop - 1) // chain.length + 1 - first_chain
    for done in range(0, chains, LANES):
        first, lanes = (first_chain + done) * chain.length, chains - done
        lanes = lanes if lanes < LANES else LANES
        for seat in range(remembering):
            fill(table.memory[seat], 0)
        for step in range(-chain.warm_up, chain.length):
            stage, place = (UNCOUNTED, step + chain.warm_up) if step < 0 else (COUNTED, step)
            number_lanes(trials, first + place, chain.length)
            deal_hands(plan.rules, players, seed, stage, table)
            if trace is not None and step >= 0:
                trace_deal(table.cards, trace, step * chains + done, lanes)
            play_hands(plan, 0, players, seed, stage, table)
            for seat in range(remembering):
                copy(table.cards[seat], table.memory[seat])
            if trace is not None and step >= 0:
                trace_play(table, plan.rules.ties, trace, step * chains + done, lanes)
            if losses is not None and step >= 0:
                # Only the first and last chains can stick out of the range. Later lanes are spare.
                if trials[0] < start:
                    lowest[0] = NO_HAND
                in_range = lanes if trials[lanes - 1] < stop else lanes - 1
                for lane in range(uint64(in_range), uint64(LANES)):
                    lowest[lane] = NO_HAND
                is_last = done + lanes == chains and step == chain.length - 1
                note_losers(losses, table.standings, lowest, is_last)


def pair_counts(game: ChaseTheAce, chain: Chain, seed: int, start: int, stop: int) -> ndarray:
    """Count how often each pair of seats lost together in trials `start` to `stop` - 1."""
    plan = plan_of(game)
    table = new_hand_rows(plan, game.players, remembers=chain.length > 1)
    losses = new_losses(game.players, plan.rules.ties)
    _play(plan, chain, np.uint64(seed), start, stop, table, losses, None)
    return losses.joint


def traced(
    game: ChaseTheAce, chain: Chain, seed: int, start: int, stop: int, full: bool
) -> ndarray:
    """Return a trace of trials `start` to `stop` - 1."""
    plan = plan_of(game)
    table = new_hand_rows(plan, game.players, traced=full, remembers=chain.length > 1)
    first_chain, skipped = divmod(start, chain.length)
    chains = -(-stop // chain.length) - first_chain
    trace = new_trace(game.players, chains * chain.length, full)
    _play(plan, chain, np.uint64(seed), start, stop, table, None, trace)
    # The kernel wrote every chain's first hand, then every chain's second, and so on.
    by_chain = trace.reshape(*trace.shape[:2], chain.length, chains).swapaxes(2, 3)
    return np.ascontiguousarray(
        by_chain.reshape(trace.shape)[..., skipped : skipped + stop - start]
    )


RULES = {"players", "deck", "ranks", "suits", "names", "king_blocks", "deck_king_blocks", "ties"}
RULES |= {"kings_shown", "deck_king_loses", "pairs_cancel"}
RULES |= {"strategy", "rank", "keep_equal", "tables", "view", "rows", "choices", "function"}
ONE_HAND = Chain(length=1, warm_up=0)


def count(game: ChaseTheAce, seed: int, start: int, stop: int) -> Counted:
    """Return the pair counts of trials `start` to `stop` - 1."""
    return Counted(pair_counts(game, ONE_HAND, seed, start, stop))


def events(game: ChaseTheAce, seed: int, start: int, stop: int) -> ndarray:
    """Return 1 for each seat and trial in which the seat lost."""
    return traced(game, ONE_HAND, seed, start, stop, full=False)[LOSES, :-1]


def record(game: ChaseTheAce, seed: int, start: int, stop: int) -> dict[str, ndarray]:
    """Return the columns of `records`."""
    return columns_of(game, traced(game, ONE_HAND, seed, start, stop, full=True))


def batch(game: ChaseTheAce) -> int:
    """Enough hands to fill the rows of packed losses."""
    return 2**15
