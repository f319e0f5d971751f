"""The exact value of every choice in a hand.

A seat chooses once, and cannot affect what it sees beforehand. So its chance of losing is a sum
over the turns that it can meet, of its losses there if it asks or if it keeps, and each turn can
be decided on its own.
"""

from collections.abc import Iterator
from concurrent.futures import Executor
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np
from numba import uint32
from numpy import ndarray

from cardstats.compiling import kernel
from cardstats.games.chase_the_ace.rules import ChaseTheAce
from cardstats.games.chase_the_ace.solver import check_size, count_deals, endings, ways_to_lose
from cardstats.games.chase_the_ace.strategies import Strategy
from cardstats.games.chase_the_ace.walk import Step, Walk
from cardstats.games.playable import Unsolvable
from cardstats.mistakes import BadValue

MOST_THREADS = 2  # The two lowest losing ranks are most of the work, and of the memory.


class Values(NamedTuple):
    """By ``[seat, lost or 0, held - 1]``: the chance of meeting the turn and then losing."""

    asking: ndarray
    keeping: ndarray

    @property
    def saving(self) -> ndarray:
        """What asking saves over keeping."""
        return self.keeping - self.asking

    def losses(self, table: ndarray) -> ndarray:
        """Return each seat's chance of losing if it alone played by `table`."""
        return (table * self.asking + (1 - table) * self.keeping).sum(axis=(1, 2))

    def regrets(self, table: ndarray) -> ndarray:
        """Return what a seat that plays by `table` could gain at each turn."""
        return np.maximum(self.saving * (1 - table), -self.saving * table)


def check_choices(game: ChaseTheAce) -> None:
    """Refuse a game too large for every rank to be told apart."""
    try:
        check_size(*islice(_walks(game), MOST_THREADS))
    except Unsolvable as error:
        raise BadValue(f"best play for {game} is out of reach: {error.args[1]}") from None


def values_of(game: ChaseTheAce, table: ndarray, pool: Executor) -> Values:
    """Value every choice of every seat, when the others play by `table`."""
    by_losing_rank = pool.map(_deals_lost, _walks(replace(game, strategy=Strategy(table))))
    return Values(*np.sum(list(by_losing_rank), axis=0) / float(count_deals(game)))


def _walks(game: ChaseTheAce) -> Iterator[Walk]:
    ranks = game.deck.ranks
    return (Walk(game, lowest, np.arange(ranks)) for lowest in range(1, ranks + 1))


def _deals_lost(walk: Walk) -> ndarray:
    deals = np.zeros((2, *walk.asks.shape))
    (earlier, _, _), none = endings(walk), np.zeros(len(walk.ranks), bool)
    reach = unasked = walk.start()
    for seat, (kind, keeps, asks) in enumerate(losing := ways_to_lose(walk)):
        arrivals = unasked.keeps + unasked.asks
        deals[0, seat, 0] = np.einsum("ij,ij->j", arrivals, asks)
        deals[1, seat, 0, kind] = np.einsum("i,i", arrivals[:, kind], keeps)
        if seat + 1 < len(losing):
            step, out = walk.steps[seat], deals[:, seat + 1, 1:]
            _after_a_swap(step, reach.asks, earlier, *losing[seat + 1], out[0], out[1])
            unasked, reach = (
                walk.forward(step, reach, earlier, none),
                walk.forward(step, reach, earlier),
            )
    return deals


@kernel
def _after_a_swap(
    step: Step,
    asks: ndarray,
    takes: ndarray,
    losing_kind: int,
    next_keeps: ndarray,
    next_asks: ndarray,
    asking: ndarray,
    keeping: ndarray,
) -> None:
    """Count the deals that the next seat loses, by the card that it lost and the one it got."""
    for pile in range(len(asks)):
        for lost in range(len(takes)):
            if takes[lost] and lost != step.blocker and step.after[pile, lost] >= 0:
                to, spare = uint32(step.after[pile, lost]), np.int64(step.left[pile, lost])
                for held in range(len(takes)):
                    deals = asks[pile, held] * (spare - (held == lost))
                    asking[lost, held] += deals * next_asks[to, held]
                deals = asks[pile, losing_kind] * (spare - (losing_kind == lost))
                keeping[lost, losing_kind] += deals * next_keeps[to]
