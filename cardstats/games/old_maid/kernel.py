"""The game in `play`, for a row of games at a time.

A hand is a mask with a bit for each group of cards, so taking a card, and discarding the pair that
it may make, is one exclusive or. All the games make their n-th draw together. Choosing the cards is
a vector loop; moving them is not, because each game is at a different seat.
"""

from typing import NamedTuple

import numpy as np
from numba import int64, uint32, uint64
from numpy import ndarray

from cardstats.compiling import inlined, kernel
from cardstats.games.old_maid.rules import OldMaid
from cardstats.games.playable import Counted
from cardstats.streams.bits import count_bits, lowest_bit
from cardstats.streams.philox import DRAWS
from cardstats.streams.rows import (
    HALF,
    LANES,
    LOW_HALF,
    deal,
    fair_word,
    fill_words,
    new_cards,
    new_words,
    number_lanes,
)

ONE, ROW = np.uint64(1), np.uint64(LANES)


class Plan(NamedTuple):
    """A game as the kernel sees it."""

    players: int
    cards: int
    group_size: int
    opener: int
    from_right: bool
    first_out: bool


class Games(NamedTuple):
    """The games still being played, a lane each. As some end, the others move up."""

    column: ndarray  # Where its hands are in `hands`, which does not move.
    holding: ndarray  # A mask of the seats with cards.
    turn: ndarray
    neighbour: ndarray
    offered: ndarray  # The giver's hand.
    place: ndarray  # By column: the lane that it was in when its random words were made.
    hands: ndarray  # At ``seat * LANES + column``.


@inlined
def _with_cards(holding: int, seat: int) -> int:
    """Return this seat if it has cards, or else the next that has."""
    onward = holding >> seat << seat
    return lowest_bit(onward if onward else holding)


@inlined
def _nth_card(hand: int, place: int) -> int:
    """Return the bit of a hand that has `place` set bits below it, by halving."""
    bit = uint64(0)
    for width in (32, 16, 8, 4, 2, 1):
        further = bit + uint64(width)
        bit = further if uint64(count_bits(hand & ((ONE << further) - ONE))) <= place else bit
    return ONE << bit


@inlined
def _take_row(hands: ndarray, cards: ndarray, group_size: int) -> None:
    reciprocal = uint64(uint32(65535 // group_size + 1))
    for lane in range(len(cards)):
        hands[lane] ^= ONE << (uint64(cards[lane]) * reciprocal >> uint64(16))


@inlined
def _choose(offered: ndarray, drawn: ndarray) -> bool:
    """Turn each lane's word into a card, and say whether any word might have to be rejected."""
    least = uint64(LOW_HALF)
    for lane in range(len(offered)):
        product = (drawn[lane] & LOW_HALF) * uint64(count_bits(offered[lane]))
        drawn[lane] = _nth_card(offered[lane], product >> HALF)
        least = min(least, product & LOW_HALF)
    return least < 64


@inlined
def _draw(
    seed: int, first: int, draws: int, games: Games, trials: ndarray, words: ndarray, drawn: ndarray
) -> None:
    """Choose every game's next card. One block of random words serves four draws."""
    (stage, number), going = divmod(draws, 4), len(trials)
    if number == 0:
        for lane in range(going):
            trials[lane], games.place[games.column[lane]] = first + int64(games.column[lane]), lane
        fill_words(seed, trials, stage, DRAWS, 0, words)
    for lane in range(going):
        drawn[lane] = words[number, games.place[games.column[lane]]]
    if _choose(games.offered[:going], drawn):
        for lane in range(going):
            hand, trial = games.offered[lane], first + int64(games.column[lane])
            word = fair_word(seed, trial, stage, DRAWS, number, count_bits(hand))
            drawn[lane] = _nth_card(hand, word * uint64(count_bits(hand)) >> HALF)


@inlined
def _next_turn(plan: Plan, games: Games, lane: int, column: int, holding: int, turn: int) -> None:
    """Put a game in a lane, ready for the turn of this seat or the next that has cards."""
    turn = _with_cards(holding, turn)
    neighbour = _with_cards(holding, turn + ONE)
    giver = turn if plan.from_right else neighbour
    games.column[lane], games.holding[lane] = column, holding
    games.turn[lane], games.neighbour[lane] = turn, neighbour
    games.offered[lane] = games.hands[giver * ROW + column]


@inlined
def _record(seats: int, joint: ndarray) -> None:
    """Count a game in which the seats in this mask had the event."""
    first = seats
    while first:
        second = seats
        while second:
            joint[lowest_bit(first), lowest_bit(second)] += 1
            second &= second - ONE
        first &= first - ONE


@inlined
def _seat_players(plan: Plan, games: Games, lanes: int, joint: ndarray) -> int:
    """Start the dealt games, record those that are over already, and count the rest."""
    everyone, going = (ONE << uint64(plan.players)) - ONE, 0
    for column in range(lanes):
        holding = uint64(0)
        for seat in range(plan.players):
            holding |= uint64(games.hands[seat * LANES + column] != 0) << uint64(seat)
        if plan.first_out and holding != everyone:
            _record(everyone ^ holding, joint)
        elif not holding & (holding - ONE):
            _record(holding, joint)
        else:
            _next_turn(plan, games, going, uint64(column), holding, uint64(plan.opener))
            going += 1
    return going


@inlined
def _move(plan: Plan, games: Games, drawn: ndarray, joint: ndarray) -> int:
    """Hand over each lane's card, record the games that this ends, and count the rest."""
    hands, going = games.hands, uint64(0)
    for lane in range(len(drawn)):
        column, turn, neighbour = games.column[lane], games.turn[lane], games.neighbour[lane]
        giver, drawer = (turn, neighbour) if plan.from_right else (neighbour, turn)
        given, taken = games.offered[lane] ^ drawn[lane], hands[drawer * ROW + column] ^ drawn[lane]
        hands[giver * ROW + column], hands[drawer * ROW + column] = given, taken
        emptied = uint64(given == 0) << giver | uint64(taken == 0) << drawer
        holding = games.holding[lane] ^ emptied
        if plan.first_out and emptied:
            out = drawer if given else giver
            joint[out, out] += 1
        elif not holding & (holding - ONE):
            joint[lowest_bit(holding), lowest_bit(holding)] += 1
        else:
            _next_turn(plan, games, going, column, holding, neighbour)
            going += ONE
    return going


@kernel
def _count(plan: Plan, seed: int, start: int, stop: int, joint: ndarray) -> ndarray:
    cards, words, trials = new_cards(plan.cards), new_words(), np.empty(LANES, np.int64)
    rows, hands = np.empty((7, LANES), np.uint64), np.empty((plan.players, LANES), np.uint64)
    games = Games(rows[0], rows[1], rows[2], rows[3], rows[4], rows[5], hands.reshape(-1))
    drawn = rows[6]
    lengths = [0]
    for first in range(start, stop, LANES):
        lanes = min(LANES, stop - first)
        number_lanes(trials, first, 1)
        deal(seed, trials[:lanes], 0, plan.cards, plan.cards, cards, words)
        hands[:] = 0
        for card in range(plan.cards):
            _take_row(hands[card % plan.players], cards[card, :lanes], plan.group_size)
        going, draws = _seat_players(plan, games, lanes, joint), 0
        lengths[0] += lanes - going
        while going:
            _draw(seed, first, draws, games, trials[:going], words, drawn)
            draws += 1
            if draws == len(lengths):
                lengths.append(0)
            lanes, going = going, int64(_move(plan, games, drawn[:going], joint))
            lengths[draws] += lanes - going
    return np.array(lengths)


def count(game: OldMaid, seed: int, start: int, stop: int) -> Counted:
    """Return the pair counts and lengths of trials `start` to `stop` - 1."""
    group_size = sum(card.group == 0 for card in game.pack)
    from_right, first_out = game.draw_from == "right", game.event == "first_out"
    plan = Plan(game.players, len(game.pack), group_size, game.opener, from_right, first_out)
    joint = np.zeros((game.players, game.players), np.int64)
    return Counted(joint, _count(plan, np.uint64(seed), start, stop, joint))
