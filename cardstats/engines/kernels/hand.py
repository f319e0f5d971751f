"""`ChaseTheAce.play`, for a row of hands at a time."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numba import uint8, uint32
from numpy import ndarray

from cardstats.compiling import inlined, kernel
from cardstats.engines.engine import Counted
from cardstats.engines.kernels.losses import add_up, new_losses, note_losers
from cardstats.engines.kernels.traces import (
    ASKS,
    DEALT,
    FINAL,
    LOSES,
    LOST,
    columns_of,
    copy_rows,
    mark_losers,
    new_trace,
)
from cardstats.games.chase_the_ace import turn
from cardstats.games.chase_the_ace.rules import ChaseTheAce
from cardstats.games.chase_the_ace.strategies import Threshold
from cardstats.streams.philox import CHOICES, WORD
from cardstats.streams.rows import (
    LANES,
    deal,
    fill_words,
    new_cards,
    new_rows,
    new_wide_rows,
    number_lanes,
    to_ranks,
)

RULES = {"players", "deck", "ranks", "suits", "king_blocks", "deck_king_blocks", "ties"}
RULES |= {"strategy", "rank", "keep_equal", "tables"}
_swaps, _after_turn = inlined(turn.swaps), inlined(turn.after_turn)

# How a seat decides: by comparing with a threshold, by looking up, or by looking up and tossing.
COMPARES, LOOKS_UP, MIXES = range(3)
HELD_BITS = 5  # A lookup is at ``lost << HELD_BITS | held``.
NO_HAND = 255  # As a lane's lowest card, this matches no seat's, so nobody there loses.


class Plan(NamedTuple):
    """A game as the kernel sees it."""

    ranks: int
    suits: int
    ties: int
    seats: ndarray  # For each: how it decides, threshold, keep_equal, the rank that blocks it.
    limits: ndarray  # For each seat and lookup: it swaps if a 32-bit word is below this.


class Table(NamedTuple):
    """The rows on which a batch of hands is played."""

    cards: ndarray  # A row for each seat, then the top of the pack.
    lost: ndarray  # What each seat lost, or 0.
    lowest: ndarray
    asks: ndarray  # Whether each seat asked to swap.
    words: ndarray


@lru_cache(maxsize=64)
def plan_of(game: ChaseTheAce) -> Plan:
    """Turn the swap table into the cheapest form that each seat's choices allow."""
    ranks = game.deck.ranks
    seats = np.zeros((game.players, 4), np.uint8)
    for seat, chances in enumerate(game.swap_table):
        mixes = ((chances > 0) & (chances < 1)).any()
        rank = int(chances[0].sum())
        seats[seat] = MIXES if mixes else LOOKS_UP, 0, 0, game.blocking_rank(seat)
        for keep_equal in (False, True):
            if np.array_equal(chances, Threshold(rank, keep_equal).table(1, ranks)[0]):
                seats[seat, :3] = COMPARES, rank, keep_equal
    limits = np.zeros((game.players, ranks + 1, 1 << HELD_BITS), np.int64)
    limits[:, :, 1 : ranks + 1] = np.rint(game.swap_table * WORD)
    ties = turn.TIES.index(game.ties)
    return Plan(ranks, game.deck.suits, ties, seats, limits.reshape(game.players, -1))


@kernel
def new_table(players: int) -> Table:
    """Make the rows for up to `players` seats."""
    return Table(
        new_cards(players + 1),
        new_rows(players + 1),
        new_rows(1)[0],
        new_rows(players),
        new_wide_rows(4),
    )


@inlined
def _compare(held: ndarray, lost: ndarray, rank: int, keep_equal: int, asks: ndarray) -> None:
    for lane in range(len(asks)):
        # With nothing lost, 0 - 1 wraps to 255, which no card exceeds.
        unsafe = uint8(held[lane] + keep_equal - 1) <= uint8(lost[lane] - 1)
        asks[lane] = (held[lane] <= rank) & unsafe


@inlined
def _look_up(held: ndarray, lost: ndarray, limits: ndarray, tosses: ndarray, asks: ndarray) -> None:
    # An unmixed limit is 0 or 2**32, so whatever is lying in `tosses` will do for it.
    for lane in range(len(asks)):
        asks[lane] = uint32(tosses[lane]) < limits[uint32(lost[lane] << HELD_BITS | held[lane])]


@inlined
def _swap(asks: ndarray, blocker: int, own: ndarray, next_: ndarray, next_lost: ndarray) -> None:
    for lane in range(len(asks)):
        held, found, lost = own[lane], next_[lane], next_lost[lane]
        swapped = _swaps(asks[lane] != 0, found, blocker)
        own[lane], next_[lane], next_lost[lane] = _after_turn(held, found, swapped, lost)


@inlined
def _lower(lowest: ndarray, card: ndarray, lanes: int) -> None:
    for lane in range(lanes):
        lowest[lane] = min(lowest[lane], card[lane])


@inlined
def deal_hands(plan: Plan, seed: int, trials: ndarray, stage: int, table: Table) -> None:
    """Deal a hand in each lane."""
    cards = len(plan.seats) + 1
    deal(seed, trials, stage, plan.ranks * plan.suits, cards, table.cards, table.words)
    to_ranks(table.cards[:cards], plan.suits, len(trials))


@inlined
def play_hands(plan: Plan, seed: int, trials: ndarray, stage: int, table: Table) -> None:
    """Play the hand dealt in each lane, leaving the final cards and the lowest on the table.

    A seat that nobody swaps with reads whatever the caller left in its row of ``table.lost``.
    """
    cards, lost, lowest, players = table.cards, table.lost, table.lowest, len(plan.seats)
    fill(lowest, NO_HAND)
    tossed = -1
    for seat in range(players):
        method, rank = plan.seats[seat, 0], plan.seats[seat, 1]
        keep_equal, blocker = plan.seats[seat, 2], plan.seats[seat, 3]
        asks = table.asks[seat, : len(trials)]
        if method == MIXES and tossed != seat // 4:
            tossed = seat // 4
            fill_words(seed, trials, stage, CHOICES, tossed, table.words)
        if method == COMPARES:
            _compare(cards[seat], lost[seat], rank, keep_equal, asks)
        else:
            _look_up(cards[seat], lost[seat], plan.limits[seat], table.words[seat % 4], asks)
        _swap(asks, blocker, cards[seat], cards[seat + 1], lost[seat + 1])
        _lower(lowest, cards[seat], len(trials))


@inlined
def fill(row: ndarray, value: int) -> None:
    """Set every lane of a row."""
    for lane in range(len(row)):
        row[lane] = value


@inlined
def forget(table: Table, players: int) -> None:
    """Start a hand with no seat having lost a card."""
    fill(table.lost[:players].reshape(-1), 0)


@kernel
def _count(plan: Plan, seed: int, start: int, stop: int) -> ndarray:
    players, trials = len(plan.seats), np.empty(LANES, np.int64)
    table, losses = new_table(players), new_losses(players, plan.ties)
    for first in range(start, stop, LANES):
        number_lanes(trials, first, 1)
        forget(table, players)
        deal_hands(plan, seed, trials[: stop - first], 0, table)
        play_hands(plan, seed, trials[: stop - first], 0, table)
        note_losers(losses, table.cards, table.lowest)
    add_up(losses)
    return losses.joint


@inlined
def trace_hands(
    plan: Plan, seed: int, trials: ndarray, stage: int, table: Table, trace: ndarray, first: int
) -> None:
    """Deal and play a hand in each lane, and copy them into a trace from its `first` trial on."""
    lanes, full = len(trials), len(trace) > 1
    deal_hands(plan, seed, trials, stage, table)
    if full:
        copy_rows(table.cards, trace[DEALT], first, lanes)
    play_hands(plan, seed, trials, stage, table)
    mark_losers(table.cards, table.lowest[:lanes], plan.ties, trace[LOSES], first)
    if full:
        copy_rows(table.asks, trace[ASKS], first, lanes)
        copy_rows(table.lost, trace[LOST], first, lanes)
        copy_rows(table.cards, trace[FINAL], first, lanes)


@kernel
def _trace(plan: Plan, seed: int, start: int, stop: int, trace: ndarray) -> ndarray:
    table, trials = new_table(len(plan.seats)), np.empty(LANES, np.int64)
    for first in range(start, stop, LANES):
        number_lanes(trials, first, 1)
        forget(table, len(plan.seats))
        trace_hands(plan, seed, trials[: stop - first], 0, table, trace, first - start)
    return trace


def events(game: ChaseTheAce, seed: int, start: int, stop: int) -> ndarray:
    """Return 1 for each seat and trial in which the seat lost."""
    trace = new_trace(game.players, stop - start, full=False)
    return _trace(plan_of(game), np.uint64(seed), start, stop, trace)[LOSES, :-1]


def record(game: ChaseTheAce, seed: int, start: int, stop: int) -> dict[str, ndarray]:
    """Return the columns of `records`."""
    trace = new_trace(game.players, stop - start, full=True)
    return columns_of(game, _trace(plan_of(game), np.uint64(seed), start, stop, trace))


def batch(game: ChaseTheAce) -> int:
    """Enough hands to fill the rows of packed losses."""
    return 2**15


def count(game: ChaseTheAce, seed: int, start: int, stop: int) -> Counted:
    """Return the pair counts of trials `start` to `stop` - 1."""
    return Counted(_count(plan_of(game), np.uint64(seed), start, stop))
