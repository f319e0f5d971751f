"""The exact value of every choice, for players who go by their own cards.

For each losing rank, a seat's losses are the `walk` forward to it, split by the card that it has
just lost, times the walk back in which it loses having asked, or having kept.
"""

from collections.abc import Iterator
from concurrent.futures import Executor
from dataclasses import replace
from itertools import islice

import numpy as np
from numba import uint32
from numpy import ndarray

from cardstats.compiling import kernel
from cardstats.engines.chase_the_ace.solvers.own_cards import (
    MOST_BYTES,
    PROCESS_BYTES,
    RULES,
    THREADS_WASTE,
    bytes_needed,
    check_size,
    count_deals,
    ways_to_lose,
)
from cardstats.engines.chase_the_ace.solvers.seat_walk import SeatWalk, Step, swaps
from cardstats.engines.chase_the_ace.solvers.showdown import Ends, losing_ranks
from cardstats.engines.contracts import Unsolvable, Values, check_implemented
from cardstats.errors import BadValue
from cardstats.games.chase_the_ace.rules import ChaseTheAce
from cardstats.games.chase_the_ace.strategies import Strategy
from cardstats.threads import cores


def walks_at_once(game: ChaseTheAce) -> int:
    """Return how many walks fit in memory at once, or refuse a game for which not even one does.

    The two lowest losing ranks are most of the work, so more than two threads would not help.
    """
    check_implemented(game, RULES, "best play")
    largest, *others = islice(_unmerged_walks(game), 2)
    try:
        check_size(largest, PROCESS_BYTES)
    except Unsolvable as error:
        raise BadValue(f"best play for {game} is out of reach: {error.args[1]}") from None
    together = PROCESS_BYTES + THREADS_WASTE * sum(map(bytes_needed, [largest, *others]))
    return min(cores(), 2 if together <= MOST_BYTES else 1)


def own_card_values(game: ChaseTheAce, pool: Executor, table: ndarray) -> Values:
    """Value every choice of every seat, when the others play by `table`."""
    by_losing_rank = pool.map(
        _deals_by_move, _unmerged_walks(replace(game, strategy=Strategy(table)))
    )
    if_asks, if_keeps = np.sum(list(by_losing_rank), axis=0) / float(count_deals(game))
    if game.kings_shown:  # A king's holder has no choice.
        if_asks[:, :, -1] = if_keeps[:, :, -1]
    return Values(if_asks, if_keeps)


def _unmerged_walks(game: ChaseTheAce) -> Iterator[SeatWalk]:
    return (SeatWalk(game, losing, np.arange(game.deck.ranks)) for losing in losing_ranks(game))


def _deals_by_move(walk: SeatWalk) -> ndarray:
    deals = np.zeros((2, *walk.ask_chances.shape))
    earlier, none = walk.endings(0).earlier, np.zeros(len(walk.ranks), bool)
    reach = unasked = walk.start()
    for seat, (kind, keeping, asking) in enumerate(losing := ways_to_lose(walk)):
        arrivals = unasked.keeping + unasked.asking
        deals[0, seat, 0] = np.einsum("ij,ij->j", arrivals, asking)
        deals[1, seat, 0, kind] = np.einsum("i,i", arrivals[:, kind], keeping)
        del arrivals
        if seat + 1 < len(losing):
            step, out = walk.steps[seat], deals[:, seat + 1, 1:]
            _after_a_swap(step, reach.asking, earlier.takes, *losing[seat + 1], out[0], out[1])
            del unasked  # These are the largest arrays, so keep no more than are needed.
            unasked = walk.forward(step, reach, Ends(earlier.stays, none))
            reach = walk.forward(step, reach, earlier)
    return deals


@kernel
def _after_a_swap(
    step: Step,
    asking: ndarray,
    takes: ndarray,
    losing_kind: int,
    loses_keeping: ndarray,
    loses_asking: ndarray,
    if_it_asks: ndarray,
    if_it_keeps: ndarray,
) -> None:
    """Count the deals that the next seat loses, by the card that it lost and the one it got."""
    for pile in range(len(asking)):
        for lost in range(len(takes)):
            if takes[lost] and swaps(True, lost, step.blocker) and step.after[pile, lost] >= 0:
                next_pile, spare = uint32(step.after[pile, lost]), np.int64(step.left[pile, lost])
                for held in range(len(takes)):
                    deals = asking[pile, held] * (spare - (held == lost))
                    if_it_asks[lost, held] += deals * loses_asking[next_pile, held]
                deals = asking[pile, losing_kind] * (spare - (losing_kind == lost))
                if_it_keeps[lost, losing_kind] += deals * loses_keeping[next_pile]
