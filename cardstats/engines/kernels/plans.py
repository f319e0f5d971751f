"""A hand's rules and strategy as the arrays that the kernels read."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy import ndarray

from cardstats.games.chase_the_ace import turn
from cardstats.games.chase_the_ace.rules import ChaseTheAce
from cardstats.games.chase_the_ace.sights import sights_of
from cardstats.games.chase_the_ace.strategies import Threshold
from cardstats.streams.philox import WORD

# How a seat decides: by comparing with a threshold, by looking up its cards, or also its sight.
COMPARES, LOOKS_UP, WATCHES = range(3)
RANK_BITS = 5  # Tables by rank have room for 32, so that an index is a shift and an OR.
SEAT = np.dtype(
    [
        ("method", "u1"),
        ("mixes", "?"),  # Whether it needs a toss.
        ("threshold", "u1"),
        ("keep_equal", "u1"),
        ("blocker", "u1"),  # The rank that refuses its swap.
        ("first", "u4"),  # Where it starts in `limits`; or if it watches, the table's first sight.
    ],
    align=True,
)


class Rules(NamedTuple):
    """What is the same at every size of table."""

    ranks: int
    suits: int
    ties: int
    kings_shown: bool
    deck_king_loses: bool
    pairs_cancel: bool
    limits: ndarray  # Rows by card held: a seat asks if a 32-bit word is below the limit.
    row_starts: ndarray  # At ``sight << RANK_BITS | lost``: where its row of `limits` starts.
    next_sights: ndarray  # At ``sight << 2 | move``.


class Plan(NamedTuple):
    """A game as a kernel sees it."""

    rules: Rules
    seats: ndarray


@lru_cache(maxsize=16)
def plan_of(*hands: ChaseTheAce) -> Plan:
    """Plan one hand, or the same at several sizes of table with their seats end to end."""
    rows: list[ndarray] = []
    row_starts: list[ndarray] = [np.zeros((0, 1))]
    next_sights: list[ndarray] = [np.zeros((0, 1))]
    seats = []
    for hand in hands:
        first_row, first_sight = sum(map(len, rows)), sum(map(len, next_sights))
        own = np.zeros(hand.players, SEAT)
        own["blocker"] = list(map(hand.blocking_rank, range(hand.players)))
        if hand.watching:
            # A row of zeros comes first, for the situations that are numbered -1.
            rows += [np.zeros((1, hand.deck.ranks)), hand.strategy.rows[hand.players]]
            numbers = hand.strategy.row_numbers(hand.players)
            row_starts.append(first_row + 1 + numbers << RANK_BITS)
            next_sights.append(first_sight + sights_of(hand.players, hand.view).after)
            own["method"], own["first"], own["mixes"] = WATCHES, first_sight, _mixing_seats(hand)
        else:
            rows += list(hand.swap_table)
            own["first"] = first_row + np.arange(hand.players) * (hand.deck.ranks + 1) << RANK_BITS
            _choose_methods(hand, own)
        seats.append(own)
    limits = [np.pad(np.rint(each * WORD), ((0, 0), (1, 0))) for each in rows]  # Ranks start at 1.
    rules = Rules(
        hand.deck.ranks,
        hand.deck.suits,
        turn.TIES.index(hand.ties),
        hand.kings_shown,
        hand.deck_king_loses,
        hand.pairs_cancel,
        _flat(limits, 1 << RANK_BITS, np.int64),
        _flat(row_starts, 1 << RANK_BITS, np.uint32),
        _flat(next_sights, 4, np.int32),
    )
    return Plan(rules, np.concatenate(seats, dtype=SEAT))


def _flat(tables: list[ndarray], width: int, dtype: type) -> ndarray:
    """Join tables into one flat array, with their rows widened to `width`."""
    widened = [np.pad(table, ((0, 0), (0, width - table.shape[1]))) for table in tables]
    return np.concatenate(widened).astype(dtype).ravel()


def _is_mixed(chances: ndarray) -> ndarray:
    return (chances > 0) & (chances < 1)


def _choose_methods(hand: ChaseTheAce, seats: ndarray) -> None:
    """Give each seat the cheapest method that its choices allow."""
    for seat, chances in zip(seats, hand.swap_table, strict=True):
        seat["method"], seat["mixes"] = LOOKS_UP, _is_mixed(chances).any()
        rank = int(chances[0].sum())
        for keep_equal in False, True:
            if np.array_equal(chances, Threshold(rank, keep_equal).table(1, hand.deck.ranks)[0]):
                seat["method"], seat["threshold"], seat["keep_equal"] = COMPARES, rank, keep_equal


def _mixing_seats(hand: ChaseTheAce) -> ndarray:
    mixed_rows = np.flatnonzero(_is_mixed(hand.strategy.rows[hand.players]).any(axis=1))
    mixed_sights = np.isin(hand.strategy.row_numbers(hand.players), mixed_rows).any(axis=1)
    return np.isin(np.arange(hand.players), sights_of(hand.players, hand.view).seat[mixed_sights])
