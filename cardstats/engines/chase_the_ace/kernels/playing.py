"""`ChaseTheAce.play` for thousands of hands at a time, and the rows on which they are played."""

from typing import NamedTuple

import numpy as np
from numba import uint8
from numpy import ndarray

from cardstats.compiling import inlined, pasted
from cardstats.engines.chase_the_ace.kernels.choices import (
    adopt,
    compare,
    consult,
    first_histories,
    show_move,
    watch,
)
from cardstats.engines.chase_the_ace.kernels.plans import COMPARES, WATCHES, HandRules, Plan
from cardstats.games.chase_the_ace import turn
from cardstats.streams.philox import CHOICES
from cardstats.streams.rows import LANES, deal, fill_words, new_cards, new_rows, new_words, to_ranks

NO_HAND = 255  # As a lane's lowest standing, this matches no seat's, so nobody there loses.
SPARED = 254  # The standing of a seat that ties for the lowest, but does not lose the tie.


class Rows(NamedTuple):
    """A hand in each lane.

    `lost`, `asks` and `memory` may have fewer rows than there are seats, and seats then take turns
    with them, which keeps the table in the processor's fastest cache. See `row_for`.
    """

    trials: ndarray
    words: ndarray
    cards: ndarray  # A row for each seat, then the top of the pack.
    lost: ndarray  # What each seat lost, or else its `memory`.
    memory: ndarray  # Zeros, except in `BlogScript`.
    asks: ndarray  # Whether each seat asked to swap.
    standings: ndarray  # At the showdown. Under the plain rules these are the rows of `cards`.
    house_standings: ndarray | None  # The same rows, if house rules make them differ.
    lowest: ndarray
    follows: ndarray  # Where players differ: the number of each seat's strategy.
    advised: ndarray  # Whether one of those strategies would ask.


def new_hand_rows(plan: Plan, players: int, traced: bool = False, remembers: bool = False) -> Rows:
    """Make the rows for up to `players` seats. If `traced`, every seat's turn is kept."""
    cards, rules = new_cards(players + 1), plan.rules
    has_house_rules = rules.pairs_cancel or rules.deck_king_loses or rules.ties != turn.ALL
    house_standings = new_rows(players) if has_house_rules else None
    return Rows(
        trials=new_rows(1, np.int64)[0],
        words=new_words(),
        cards=cards,
        lost=new_rows(players + 1 if traced else 2),
        memory=new_rows(players + 1 if remembers else 1),
        asks=new_rows(players if traced else 1),
        standings=cards if house_standings is None else house_standings,
        house_standings=house_standings,
        lowest=new_rows(1)[0],
        follows=new_rows(players if plan.strategies > 1 else 0),
        advised=new_rows(1)[0],
    )


@inlined
def row_for(seat: int, rows: int) -> int:
    """Return a seat's own row; or, if there are only one or two `rows`, the one that it shares."""
    return seat if rows > 2 else seat & (rows - 1)


@inlined
def copy(row: ndarray, into: ndarray) -> None:
    """Copy a row."""
    for lane in range(LANES):
        into[lane] = row[lane]


_swaps, _after_turn = inlined(turn.swaps), inlined(turn.after_turn)
_standing, _loses = inlined(turn.standing), inlined(turn.loses)


@pasted
def deal_hands(rules: HandRules, players: int, seed: int, stage: int, table: Rows) -> None:
    """Deal a hand in each lane."""
    pack = rules.ranks * rules.suits
    deal(seed, table.trials, stage, pack, players + 1, table.cards, table.words)
    to_ranks(table.cards, players + 1, rules.suits)


@pasted
def play_hands(plan: Plan, first: int, players: int, seed: int, stage: int, table: Rows) -> None:
    """Play the hand in each lane, with the plan's seats from the `first` on.

    This leaves the final cards, their standings and the lowest of those on the table.
    """
    trials, words, cards, losts, memory, all_asks, _, house_standings, lowest, _, _ = table
    rules, seats_per_strategy = plan.rules, len(plan.seats) // plan.strategies
    lowest.fill(NO_HAND)
    copy(memory[0], losts[0])
    first_histories(plan.watchers, rules, players, cards)
    block = -1  # The block of tosses that is in `words`. Each serves four seats.
    for seat in range(players):
        tosses = words[seat % 4]
        held, found, asks = cards[seat], cards[seat + 1], all_asks[row_for(seat, len(all_asks))]
        lost, next_lost = losts[row_for(seat, len(losts))], losts[row_for(seat + 1, len(losts))]
        for strategy in range(plan.strategies):
            how = plan.seats[strategy * seats_per_strategy + first + seat]
            advised = table.advised if strategy else asks
            if how.mixes and block != seat // 4:
                block = seat // 4
                fill_words(seed, trials, LANES, stage, CHOICES + (block << 8), words)
            if how.method == COMPARES:
                compare(held, lost, how.threshold, how.keep_equal, advised)
            elif how.method == WATCHES:
                watch(plan.watchers, how, held, tosses, advised)
            else:
                consult(plan.tables, how, held, lost, tosses, advised)
            if strategy:
                adopt(table.follows[seat], strategy, advised, asks)
        how = plan.seats[first + seat]
        show_move(plan.watchers, how, found, asks)
        next_memory = memory[row_for(seat + 1, len(memory))]
        _swap(asks, how.blocker, held, found, next_memory, next_lost, lowest)
    dealer_asks = all_asks[row_for(players - 1, len(all_asks))]
    _show_down(rules, players, cards, dealer_asks, house_standings, lowest)


@inlined
def _swap(
    asks: ndarray,
    blocker: int,
    own: ndarray,
    next_: ndarray,
    next_memory: ndarray,
    next_lost: ndarray,
    lowest: ndarray,
) -> None:
    for lane in range(LANES):
        held, found = own[lane], next_[lane]
        swapped = _swaps(asks[lane] != 0, found, blocker)
        final, next_[lane], next_lost[lane] = _after_turn(held, found, swapped, next_memory[lane])
        own[lane] = final
        lowest[lane] = final if final < lowest[lane] else lowest[lane]


@inlined
def _show_down(
    rules: HandRules,
    players: int,
    cards: ndarray,
    dealer_asks: ndarray,
    standings: ndarray | None,
    lowest: ndarray,
) -> None:
    """Work out the standings, and the lowest of them, where they are not just the cards.

    Seats are taken from the end of the table that loses a tie, and any that only equals an earlier
    one may be `SPARED`. So all who are left standing lowest lose.
    """
    if standings is None:
        return
    lowest.fill(NO_HAND)
    last_loses, ties_spare = _loses(1, 1, 0, rules.ties), not _loses(1, 1, 1, rules.ties)
    for place in range(players):
        seat = players - 1 - place if last_loses else place
        card, standing = cards[seat], standings[seat]
        standing.fill(0)  # At first, this counts the seats that have the same card.
        for other in range(players if rules.pairs_cancel else 0):
            other_card = cards[other]
            for lane in range(LANES):
                standing[lane] += card[lane] == other_card[lane]
        fatal = uint8(rules.ranks if rules.deck_king_loses and seat == players - 1 else 0)
        for lane in range(LANES):
            drew_king = (dealer_asks[lane] != 0) & (card[lane] == fatal)
            own, least = uint8(_standing(card[lane], standing[lane] > 1, drew_king)), lowest[lane]
            lowest[lane] = own if own < least else least
            standing[lane] = SPARED if (own == least) & ties_spare else own
