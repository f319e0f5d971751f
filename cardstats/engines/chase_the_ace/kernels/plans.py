"""A hand's rules and strategy as the arrays that the kernels read.

A chance of swapping is kept as a *limit*: the seat asks if its toss, a 32-bit word, is below it.
"""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy import ndarray

from cardstats.games.chase_the_ace import turn
from cardstats.games.chase_the_ace.information_sets import NO_HISTORY
from cardstats.games.chase_the_ace.rules import ChaseTheAce
from cardstats.games.chase_the_ace.strategies import Threshold
from cardstats.streams.philox import WORD
from cardstats.streams.rows import new_rows

# How a seat decides, from the cheapest: by a `Threshold`, by a threshold for each card lost, by a
# limit for each card lost and held, or by its history as well.
COMPARES, BY_LOST, BY_BOTH, WATCHES = range(4)
RANK_BITS = 5  # Watchers' tables have room for 32 ranks, so that an index is a shift and an OR.
REFUSED = (1 << RANK_BITS) - 1  # In place of a rank lost: the last seat's swap was blocked.
MOST_CELLS = 256  # That a byte can index.
SEAT = np.dtype(
    [
        ("number", "u4"),  # Its place in the plan.
        ("method", "u1"),
        ("mixes", "?"),  # Whether it needs a toss.
        ("blocker", "u1"),  # The rank that refuses its swap.
        ("threshold", "u1"),
        ("keep_equal", "u1"),
        # For BY_LOST, the thresholds. For BY_BOTH, adding the card held to this gives a cell.
        ("by_lost", "u1", 1 << RANK_BITS),
        ("high", "u1", MOST_CELLS),  # The top byte of each cell's limit,
        ("low", "u1", MOST_CELLS),  # and the next.
        ("size", "u2"),  # The number of cells, or 0 if there are too many.
        ("first_step", "u4"),  # Where its hand's steps start, if it watches.
    ],
    align=True,
)


class HandRules(NamedTuple):
    """What is the same at every size of table."""

    ranks: int
    suits: int
    ties: int
    shown_rank: int
    deck_king_loses: bool
    pairs_cancel: bool


class CardLimits(NamedTuple):
    """The limits of seats that look up their cards."""

    limits: ndarray  # By [seat, lost, held].
    scratch: ndarray  # Three rows to work in.


class WatchingLimits(NamedTuple):
    """The limits of seats that watch."""

    limits: ndarray  # Rows by card held, end to end.
    # Each hand's `_steps`, end to end. One lookup takes a lane from seat to seat.
    steps: ndarray
    now: ndarray  # Each lane's place among its hand's steps.
    taken: ndarray  # The step that it found there.


class Plan(NamedTuple):
    """A game as a kernel sees it."""

    rules: HandRules
    seats: ndarray
    tables: CardLimits | None
    watchers: WatchingLimits | None
    strategies: int = 1  # Each has an equal part of the seats.


def plan_of(*hands: ChaseTheAce, strategies: int = 1) -> Plan:
    """Plan one hand, or the same with several strategies and sizes, with their seats end to end.

    A plan has rows to work in, so each thread needs its own.
    """
    rules, seats, tables, watchers, _ = _shared_plan(*hands)
    tables = tables and tables._replace(scratch=new_rows(3))
    watchers = watchers and watchers._replace(
        now=new_rows(1, np.uint32)[0], taken=new_rows(1, np.uint64)[0]
    )
    return Plan(rules, seats, tables, watchers, strategies)


@lru_cache(maxsize=16)
def _shared_plan(*hands: ChaseTheAce) -> Plan:
    first = hands[0]
    deck, ties = first.deck, turn.TIES.index(first.ties)
    rules = HandRules(
        deck.ranks, deck.suits, ties, first.shown_rank, first.deck_king_loses, first.pairs_cancel
    )
    seats = [np.zeros(hand.players, SEAT) for hand in hands]
    for hand, own in zip(hands, seats, strict=True):
        own["blocker"] = list(map(hand.blocking_rank, range(hand.players)))
        if not hand.watching:
            for chances, seat in zip(hand.swap_table, own, strict=True):
                _choose_method(chances, seat)
    watchers = _watching_limits(hands, seats) if any(hand.watching for hand in hands) else None
    joined = np.concatenate(seats, dtype=SEAT)
    joined["number"] = range(len(joined))
    tables = None
    if {BY_LOST, BY_BOTH} & set(joined["method"]):
        chances = np.concatenate(list(map(_card_chances, hands)))
        tables = CardLimits(_limits(chances, deck.ranks + 1), new_rows(0))
    return Plan(rules, joined, tables, watchers)


def _card_chances(hand: ChaseTheAce) -> ndarray:
    ranks = hand.deck.ranks
    return np.zeros((hand.players, ranks + 1, ranks)) if hand.watching else hand.swap_table


def _is_mixed(chances: ndarray) -> ndarray:
    return (chances > 0) & (chances < 1)


def _limits(chances: ndarray, width: int) -> ndarray:
    """Turn chances by card held into rows of `width` limits, in which a rank is its own index."""
    limits = np.zeros((*chances.shape[:-1], width), np.int64)
    limits[..., 1 : chances.shape[-1] + 1] = np.rint(chances * WORD)
    return limits


def _choose_method(chances: ndarray, seat: Any) -> None:
    """Give a seat the cheapest method that its chances, by card lost and held, allow."""
    ranks, thresholds = chances.shape[1], chances.sum(axis=1).astype(int)
    for keep_equal in False, True:
        if np.array_equal(chances, Threshold(thresholds[0], keep_equal).table(1, ranks)[0]):
            seat["threshold"], seat["keep_equal"] = thresholds[0], keep_equal
            seat["method"] = COMPARES
            return
    if np.array_equal(chances, np.arange(ranks) < thresholds[:, None]):
        seat["method"], seat["by_lost"][: ranks + 1] = BY_LOST, thresholds
        return
    seat["method"], seat["mixes"] = BY_BOTH, _is_mixed(chances).any()
    # A lookup takes time in proportion to the cells, so cards lost that play alike share theirs.
    rows, row_of_lost = np.unique(chances, axis=0, return_inverse=True)
    if (size := rows.size + 1) <= MOST_CELLS:
        tops = np.minimum(_limits(rows.ravel(), size), WORD - 1) >> 16
        seat["size"], seat["by_lost"][: ranks + 1] = size, ranks * row_of_lost.ravel()
        seat["high"][:size], seat["low"][:size] = np.divmod(tops, 256)


def _watching_limits(hands: tuple[ChaseTheAce, ...], seats: list[ndarray]) -> WatchingLimits:
    """Join the tables of the hands that watch, and tell their `seats` how to use them."""
    rows: list[ndarray] = []
    steps: list[ndarray] = []
    for hand, own in zip(hands, seats, strict=True):
        if hand.watching:
            own["method"], own["mixes"] = WATCHES, _mixing_seats(hand)
            own["first_step"] = sum(map(len, steps))
            first_row = sum(map(len, rows))
            # A row of zeros comes first, for where a seat has no choice.
            rows.append(np.pad(hand.strategy_table.rows[hand.players], ((1, 0), (0, 0))))
            steps.append(_steps(hand, own["mixes"], rows[-1], first_row))
    limits = _limits(np.concatenate(rows), 1 << RANK_BITS).ravel()
    return WatchingLimits(limits, np.concatenate(steps), new_rows(0), new_rows(0))


def _steps(hand: ChaseTheAce, mixes: ndarray, rows: ndarray, first_row: int) -> ndarray:
    """Tabulate what a seat faces, from what the last seat faced and how its turn ended.

    Each history has a row of steps, by the rank that the next seat lost, or else 0 or `REFUSED`. A
    step's high half is where the next history's steps start. Its low half is a mask of the ranks
    that the next seat swaps, or if that seat `mixes`, where its limits start. First come extra
    rows, which lead to each of seat 0's histories.
    """
    sets, lost = hand.watchers_sets, np.arange(1 << RANK_BITS)
    firsts = np.flatnonzero(sets.seat == 0)
    # A player who does not watch asks even for a face-up king, and is seen to keep.
    after = np.where(sets.after == NO_HISTORY, sets.after[:, [turn.KEEP]], sets.after)
    after = np.concatenate([firsts[:, None].repeat(len(turn.MOVES), axis=1), after])
    histories = after[
        :, np.select([lost == 0, lost == REFUSED], [turn.KEEP, turn.BLOCKED], turn.SWAP)
    ]
    table, ranks = hand.strategy_table, hand.deck.ranks
    numbers = 1 + table.row_numbers[hand.players][histories, np.where(lost <= ranks, lost, 0)]
    masks = (rows == 1) @ (2 << np.arange(ranks))
    low = np.where(mixes[sets.seat[histories]], (first_row + numbers) << RANK_BITS, masks[numbers])
    high = (histories.astype(np.int64) + len(firsts)) << RANK_BITS
    return (high << 32 | low).view(np.uint64).ravel()


def _mixing_seats(hand: ChaseTheAce) -> ndarray:
    mixed_rows = np.flatnonzero(_is_mixed(hand.strategy_table.rows[hand.players]).any(axis=1))
    mixing = np.isin(hand.strategy_table.row_numbers[hand.players], mixed_rows).any(axis=1)
    return np.isin(np.arange(hand.players), hand.watchers_sets.seat[mixing])
