"""`BlogScript`, for a row of chains at a time: each lane is a chain, and each step a hand."""

import numpy as np
from numpy import ndarray

from cardstats.compiling import inlined, kernel
from cardstats.engines.engine import Counted
from cardstats.engines.kernels.hand import (
    NO_HAND,
    Table,
    deal_hands,
    forget,
    new_table,
    play_hands,
    trace_hands,
)
from cardstats.engines.kernels.losses import add_up, new_losses, note_losers
from cardstats.engines.kernels.plans import Plan, plan_of
from cardstats.engines.kernels.traces import LOSES, columns_of, new_trace
from cardstats.games.blog_script.rules import CHAIN, COUNTED, UNCOUNTED, WARM_UP, BlogScript
from cardstats.streams.rows import LANES, number_lanes

RULES: set[str] = set()


@inlined
def _remember(table: Table, players: int) -> None:
    final, lost = table.cards[:players].reshape(-1), table.lost[:players].reshape(-1)
    for place in range(len(final)):
        lost[place] = final[place]


@kernel
def _count(plan: Plan, seed: int, start: int, stop: int) -> ndarray:
    players = len(plan.seats)
    table, row = new_table(players, plan.rules), np.empty(LANES, np.int64)
    losses = new_losses(players, plan.rules.ties)
    for first in range(start - start % CHAIN, stop, LANES * CHAIN):
        trials = row[: -((first - stop) // CHAIN)]
        forget(table, players)
        for step in range(-WARM_UP, min(CHAIN, stop - first)):
            stage, place = (UNCOUNTED, step + WARM_UP) if step < 0 else (COUNTED, step)
            number_lanes(trials, first + place, CHAIN)
            deal_hands(plan, seed, trials, stage, table)
            play_hands(plan, seed, trials, stage, table)
            _remember(table, players)
            if stage == COUNTED:
                # Only the first and last chains can stick out of the block.
                if trials[0] < start:
                    table.lowest[0] = NO_HAND
                if trials[-1] >= stop:
                    table.lowest[len(trials) - 1] = NO_HAND
                note_losers(losses, table.cards, table.lowest)
    add_up(losses)
    return losses.joint


@kernel
def _trace(plan: Plan, seed: int, first_chain: int, chains: int, trace: ndarray) -> None:
    """Trace whole chains, a step at a time: first every chain's first hand, and so on."""
    players = len(plan.seats)
    table, row = new_table(players, plan.rules), np.empty(LANES, np.int64)
    for done in range(0, chains, LANES):
        trials = row[: chains - done]
        forget(table, players)
        for step in range(-WARM_UP, CHAIN):
            stage, place = (UNCOUNTED, step + WARM_UP) if step < 0 else (COUNTED, step)
            number_lanes(trials, (first_chain + done) * CHAIN + place, CHAIN)
            # The uncounted hands are written where the first counted ones then go.
            trace_hands(plan, seed, trials, stage, table, trace, max(step, 0) * chains + done)
            _remember(table, players)


def _traced(game: BlogScript, seed: int, start: int, stop: int, full: bool) -> ndarray:
    first_chain, skipped = divmod(start, CHAIN)
    chains = -(-stop // CHAIN) - first_chain
    trace = new_trace(game.players, chains * CHAIN, full)
    _trace(plan_of(game.stated_rules), np.uint64(seed), first_chain, chains, trace)
    by_trial = trace.reshape(*trace.shape[:2], CHAIN, chains).swapaxes(2, 3).reshape(trace.shape)
    return np.ascontiguousarray(by_trial[:, :, skipped : skipped + stop - start])


def events(game: BlogScript, seed: int, start: int, stop: int) -> ndarray:
    """Return 1 for each seat and trial in which the seat lost."""
    return _traced(game, seed, start, stop, full=False)[LOSES, :-1]


def record(game: BlogScript, seed: int, start: int, stop: int) -> dict[str, ndarray]:
    """Return the columns of `records`."""
    return columns_of(game.stated_rules, _traced(game, seed, start, stop, full=True))


def batch(game: BlogScript) -> int:
    """A chain in every lane."""
    return LANES * CHAIN


def count(game: BlogScript, seed: int, start: int, stop: int) -> Counted:
    """Return the pair counts of trials `start` to `stop` - 1."""
    return Counted(_count(plan_of(game.stated_rules), np.uint64(seed), start, stop))
