"""`ChaseTheAce.play`, for a row of hands at a time."""

from typing import NamedTuple

import numpy as np
from numba import uint8, uint32
from numpy import ndarray

from cardstats.compiling import inlined, kernel
from cardstats.engines.engine import Counted
from cardstats.engines.kernels.losses import add_up, new_losses, note_losers
from cardstats.engines.kernels.plans import (
    COMPARES,
    LOOKS_UP,
    RANK_BITS,
    WATCHES,
    Plan,
    Rules,
    plan_of,
)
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
from cardstats.streams.philox import CHOICES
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

RULES = {"players", "deck", "ranks", "suits", "names", "king_blocks", "deck_king_blocks", "ties"}
RULES |= {"kings_shown", "deck_king_loses", "pairs_cancel"}
RULES |= {"strategy", "rank", "keep_equal", "tables", "view", "rows", "choices", "function"}
_swaps, _after_turn = inlined(turn.swaps), inlined(turn.after_turn)
_move, _standing = inlined(turn.move), inlined(turn.standing)

NO_HAND = 255  # As a lane's lowest standing, this matches no seat's, so nobody there loses.


class Table(NamedTuple):
    """The rows on which a batch of hands is played."""

    cards: ndarray  # A row for each seat, then the top of the pack.
    lost: ndarray  # What each seat lost, or 0.
    standings: ndarray  # At the showdown. Under the plain rules these are the rows of `cards`.
    lowest: ndarray
    asks: ndarray  # Whether each seat asked to swap.
    words: ndarray
    sights: ndarray


@kernel
def new_table(players: int, rules: Rules) -> Table:
    """Make the rows for up to `players` seats."""
    cards = new_cards(players + 1)
    standings = new_rows(players) if rules.pairs_cancel or rules.deck_king_loses else cards
    lost, lowest, asks = new_rows(players + 1), new_rows(1)[0], new_rows(players)
    return Table(cards, lost, standings, lowest, asks, new_wide_rows(4), np.empty(LANES, np.uint32))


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
        asks[lane] = uint32(tosses[lane]) < limits[uint32(lost[lane] << RANK_BITS | held[lane])]


@inlined
def _first_sights(rules: Rules, first: int, cards: ndarray, sights: ndarray) -> None:
    for lane in range(len(sights)):
        sights[lane] = first
    for seat in range(len(cards) if rules.kings_shown else 0):
        for lane in range(len(sights)):
            sights[lane] += uint32(cards[seat, lane] == rules.ranks) << seat


@inlined
def _watch(rules: Rules, table: Table, seat: int, blocker: int, asks: ndarray) -> None:
    held, found, lost = table.cards[seat], table.cards[seat + 1], table.lost[seat]
    sights, tosses = table.sights, table.words[seat % 4]
    for lane in range(len(asks)):
        row = rules.row_starts[uint32(sights[lane] << RANK_BITS | lost[lane])]
        asks[lane] = asked = uint32(tosses[lane]) < rules.limits[uint32(row | held[lane])]
        move = _move(asked, _swaps(asked, found[lane], blocker))
        sights[lane] = rules.next_sights[uint32(sights[lane] << 2 | move)]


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
    deal(seed, trials, stage, plan.rules.ranks * plan.rules.suits, cards, table.cards, table.words)
    to_ranks(table.cards[:cards], plan.rules.suits, len(trials))


@inlined
def play_hands(plan: Plan, seed: int, trials: ndarray, stage: int, table: Table) -> None:
    """Play the hand dealt in each lane, leaving the final cards and their standings on the table.

    A seat that nobody swaps with reads whatever the caller left in its row of ``table.lost``.
    """
    rules, cards, lost, lanes = plan.rules, table.cards, table.lost, len(trials)
    players, tossed = len(plan.seats), -1
    fill(table.lowest, NO_HAND)
    if plan.seats[0].method == WATCHES:
        _first_sights(rules, plan.seats[0].first, cards[:players], table.sights[:lanes])
    for seat in range(players):
        how, asks = plan.seats[seat], table.asks[seat, :lanes]
        if how.mixes and tossed != seat // 4:
            tossed = seat // 4
            fill_words(seed, trials, stage, CHOICES, tossed, table.words)
        if how.method == COMPARES:
            _compare(cards[seat], lost[seat], how.threshold, how.keep_equal, asks)
        elif how.method == LOOKS_UP:
            _look_up(
                cards[seat], lost[seat], rules.limits[how.first :], table.words[seat % 4], asks
            )
        else:
            _watch(rules, table, seat, how.blocker, asks)
        _swap(asks, how.blocker, cards[seat], cards[seat + 1], lost[seat + 1])
        _lower(table.lowest, cards[seat], lanes)
    if rules.pairs_cancel or rules.deck_king_loses:
        _show_down(rules, table, players, lanes)


@inlined
def _show_down(rules: Rules, table: Table, players: int, lanes: int) -> None:
    """Work out the standings, and the lowest of them, where they are not just the cards."""
    fill(table.lowest, NO_HAND)
    for seat in range(players):
        card, standing, asked = table.cards[seat], table.standings[seat], table.asks[seat]
        fill(standing, 0)  # At first, this counts the seats that have the same card.
        for other in range(players if rules.pairs_cancel else 0):
            other_card = table.cards[other]
            for lane in range(lanes):
                standing[lane] += card[lane] == other_card[lane]
        fatal = uint8(rules.ranks if rules.deck_king_loses and seat == players - 1 else 0)
        for lane in range(lanes):
            drew_king = (asked[lane] != 0) & (card[lane] == fatal)
            standing[lane] = _standing(card[lane], standing[lane] > 1, drew_king)
        _lower(table.lowest, standing, lanes)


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
    table, losses = new_table(players, plan.rules), new_losses(players, plan.rules.ties)
    for first in range(start, stop, LANES):
        number_lanes(trials, first, 1)
        forget(table, players)
        deal_hands(plan, seed, trials[: stop - first], 0, table)
        play_hands(plan, seed, trials[: stop - first], 0, table)
        note_losers(losses, table.standings, table.lowest)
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
    mark_losers(table.standings, table.lowest[:lanes], plan.rules.ties, trace[LOSES], first)
    if full:
        copy_rows(table.asks, trace[ASKS], first, lanes)
        copy_rows(table.lost, trace[LOST], first, lanes)
        copy_rows(table.cards, trace[FINAL], first, lanes)


@kernel
def _trace(plan: Plan, seed: int, start: int, stop: int, trace: ndarray) -> ndarray:
    table, trials = new_table(len(plan.seats), plan.rules), np.empty(LANES, np.int64)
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
