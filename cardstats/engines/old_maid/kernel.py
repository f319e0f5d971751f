"""`OldMaid.play`, for a row of games at a time.

A hand is a mask with a bit for each group of cards, so taking a card, and discarding the pair that
it may make, is one exclusive or. Its top byte says whose it is. Each game keeps the hands that have
cards in a queue down its lane, beginning with the seat whose turn it is. So whatever the seats, a
draw is always between rows 0 and 1, and all the games can make their n-th draw together.
"""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
from numba import uint32, uint64
from numpy import ndarray

from cardstats.compiling import count_bits, inlined, pasted, row_kernel
from cardstats.engines.contracts import Counted, Events, Simulator
from cardstats.engines.counting import count_together, counted_with_lengths, places
from cardstats.games.old_maid.rules import OldMaid, without_pairs
from cardstats.streams.philox import DRAWS
from cardstats.streams.rows import (
    HALF,
    LANES,
    LOW_HALF,
    deal,
    fair_word,
    fill_words,
    new_cards,
    new_rows,
    new_words,
    number_lanes,
)

ONE, SEAT_SHIFT, CARDS = np.uint64(1), np.uint64(56), np.uint64(2**56 - 1)
NOWHERE = np.uint64(255)


class OldMaidPlan(NamedTuple):
    """A game as the kernel sees it."""

    players: int
    cards: int
    group_size: int
    opener: int
    from_right: bool
    first_out: bool
    given: ndarray  # Each seat's hand before any of the `cards` are dealt.


class OldMaidGames(NamedTuple):
    """The games still being played, a lane each."""

    trials: ndarray
    words: ndarray
    queue: ndarray  # A row for each place, and two spare.
    holders: ndarray  # The length of the queue.
    drawn: ndarray  # The card that is changing hands, as a mask.
    # The two hands of the latest draw, and the place where the first goes back into the queue.
    played: ndarray
    neighbour: ndarray
    back: ndarray


class Trace(NamedTuple):
    """What `records` needs, by trial and seat."""

    kept: ndarray  # The hand, once the dealt pairs are discarded.
    exits: ndarray  # Twice the draw at which the seat went out, and 1 more if it drew; or else 0.


@inlined
def _take_row(hands: ndarray, cards: ndarray, group_size: int) -> None:
    """Add a card to each hand. Its group is its number divided by `group_size`."""
    # Vectors have no division, so multiply by a reciprocal in 65,536ths.
    reciprocal = uint64(uint32(65535 // group_size + 1))
    for lane in range(LANES):
        hands[lane] ^= ONE << (uint64(cards[lane]) * reciprocal >> uint64(16))


@inlined
def _nth_card(hand: int, place: int) -> int:
    """Return the bit of a hand that has `place` set bits below it, found by halving."""
    bit = uint64(0)
    for halving in range(6):
        further = bit + uint64(32 >> halving)
        bit = further if uint64(count_bits(hand & ((ONE << further) - ONE))) <= place else bit
    return ONE << bit


@inlined
def _choose(offered: ndarray, words: ndarray, drawn: ndarray, lanes: int) -> bool:
    """Pick a card in every lane, and say whether any word might have to be rejected."""
    shortfalls = uint64(0)  # Its top bit is set if what is left of any word is below 64.
    for lane in range(lanes):
        product = (words[lane] & LOW_HALF) * uint64(count_bits(offered[lane] & CARDS))
        drawn[lane] = _nth_card(offered[lane], product >> HALF)
        shortfalls |= (product & LOW_HALF) - uint64(64)
    return shortfalls >> uint64(63) != 0


@inlined
def _hand_over(
    hands: ndarray, drawn: ndarray, after: ndarray, holders: ndarray, lanes: int
) -> None:
    for lane in range(lanes):
        hand = after[lane] = hands[lane] ^ drawn[lane]
        holders[lane] -= uint64(hand & CARDS == 0)


@inlined
def _move_up(games: OldMaidGames, place: int, lanes: int) -> None:
    """Fill a place of the queue from behind, or with the hand that has just played.

    The queue moves up one place, or two if the neighbour is out. Past its end lie the spare rows.
    """
    row, next_, after_next = games.queue[place], games.queue[place + 1], games.queue[place + 2]
    played, neighbour, back = games.played, games.neighbour, games.back
    next_ = next_ if place else neighbour
    for lane in range(lanes):
        one, two, own = next_[lane], after_next[lane], played[lane]
        behind = one if neighbour[lane] & CARDS else two
        row[lane] = own if back[lane] == uint64(place) else behind


@pasted
def _draw(plan: OldMaidPlan, seed: int, draws: int, games: OldMaidGames, lanes: int) -> None:
    """Make every game's next draw. One block of random words serves four."""
    trials, words, queue, holders, drawn, played, neighbour, back = games
    stage, number, offered = draws // 4, draws % 4, queue[0 if plan.from_right else 1]
    if number == 0:
        fill_words(seed, trials, lanes, stage, DRAWS, words)
    if _choose(offered, words[number], drawn, lanes):
        for lane in range(lanes):
            size = count_bits(offered[lane] & CARDS)
            word = fair_word(seed, trials[lane], stage, DRAWS, number, size)
            drawn[lane] = _nth_card(offered[lane], word * uint64(size) >> HALF)
    _hand_over(queue[0], drawn, played, holders, lanes)
    _hand_over(queue[1], drawn, neighbour, holders, lanes)
    for lane in range(lanes):
        last = holders[lane] - ONE
        back[lane] = last if played[lane] & CARDS else NOWHERE
    for place in range(plan.players):
        _move_up(games, place, lanes)


@inlined
def _queue_hands(
    plan: OldMaidPlan, games: OldMaidGames, lanes: int, cards: ndarray, joint: ndarray
) -> None:
    """Queue the hands that have cards. If first exits count, record any that are already out."""
    queue, players = games.queue, plan.players
    for seat in range(players):
        hands = queue[(seat - plan.opener) % players]
        hands.fill(uint64(seat) << SEAT_SHIFT | plan.given[seat])
        for card in range(seat, plan.cards, players):
            _take_row(hands, cards[card], plan.group_size)
    for lane in range(lanes):
        holders, emptied = uint64(0), uint64(0)
        for place in range(players):
            hand = queue[holders, lane] = queue[place, lane]
            holders += uint64(hand & CARDS != 0)
            emptied |= uint64(hand & CARDS == 0) << (hand >> SEAT_SHIFT)
        games.holders[lane] = holders
        if plan.first_out:
            count_together(emptied, joint)


@inlined
def _clear(plan: OldMaidPlan, games: OldMaidGames, lanes: int, drew: bool, joint: ndarray) -> int:
    """Record the games that are over, refill their lanes from the end, and count the rest."""
    queue, holders, words = games.queue, games.holders, games.words
    over = uint64(plan.players - 1 if plan.first_out else 1)
    for lane in range(lanes - 1, -1, -1):
        if holders[uint64(lane)] > over:
            continue
        if not plan.first_out:
            joint[queue[0, lane] >> SEAT_SHIFT, queue[0, lane] >> SEAT_SHIFT] += 1
        elif drew:
            played, neighbour = games.played[lane], games.neighbour[lane]
            giver, drawer = (played, neighbour) if plan.from_right else (neighbour, played)
            seat = (drawer if giver & CARDS else giver) >> SEAT_SHIFT
            joint[seat, seat] += 1
        lanes -= 1
        games.trials[lane], holders[lane] = games.trials[lanes], holders[lanes]
        for place in range(plan.players):
            queue[place, lane] = queue[place, lanes]
        for number in range(4):
            words[number, lane] = words[number, lanes]
    return lanes


@inlined
def _note_hands(games: OldMaidGames, lanes: int, kept: ndarray) -> None:
    for lane in range(lanes):
        for place in range(games.holders[lane]):
            hand = games.queue[place, lane]
            kept[lane, hand >> SEAT_SHIFT] = hand & CARDS


@inlined
def _note_exits(
    plan: OldMaidPlan, games: OldMaidGames, lanes: int, draws: int, start: int, exits: ndarray
) -> None:
    for lane in range(lanes):
        played, neighbour = games.played[lane], games.neighbour[lane]
        trial = games.trials[lane] - start
        if not played & CARDS:
            exits[trial, played >> SEAT_SHIFT] = 2 * draws + (not plan.from_right)
        if not neighbour & CARDS:
            exits[trial, neighbour >> SEAT_SHIFT] = 2 * draws + plan.from_right


@row_kernel
def _play(
    plan: OldMaidPlan,
    seed: int,
    start: int,
    stop: int,
    games: OldMaidGames,
    cards: ndarray,
    trace: Trace | None,
    joint: ndarray,
    lengths: ndarray,
) -> bool:
    """Add the games to `joint` and `lengths`, or return False if one is too long for that."""
    for first in range(start, stop, LANES):
        lanes, draws = stop - first if stop - first < LANES else LANES, 0
        number_lanes(games.trials, first, 1)
        deal(seed, games.trials, 0, plan.cards, plan.cards, cards, games.words)
        _queue_hands(plan, games, lanes, cards, joint)
        if trace is not None:
            _note_hands(games, lanes, trace.kept[first - start :])
        while True:
            going = _clear(plan, games, lanes, draws > 0, joint)
            lengths[draws] += lanes - going
            if not going:
                break
            _draw(plan, seed, draws, games, going)
            lanes, draws = going, draws + 1
            if trace is not None:
                _note_exits(plan, games, lanes, draws, start, trace.exits)
            if draws == len(lengths):
                return False
    return True


def _played(game: OldMaid, seed: int, start: int, stop: int, trace: Trace | None) -> Counted:
    given = np.zeros(game.players, np.uint64)
    for seat, hand in enumerate(game.given_hands):
        given[seat] = sum(1 << card.group for card in without_pairs(hand))
    cards = 0 if game.hands else len(game.pack)
    group_size = sum(card.group == 0 for card in game.pack)
    from_right, first_out = game.draw_from == "right", game.event == "first_out"
    plan = OldMaidPlan(game.players, cards, group_size, game.opener, from_right, first_out, given)
    queue, trials = new_rows(game.players + 2, np.uint64), new_rows(1, np.int64)[0]
    games = OldMaidGames(trials, new_words(), queue, *new_rows(5, np.uint64))
    play = partial(_play, plan, np.uint64(seed), start, stop, games, new_cards(cards), trace)
    return counted_with_lengths(game.players, play)


@dataclass(frozen=True)
class OldMaidKernel(Simulator):
    """Plays Old Maid."""

    game: OldMaid

    batch = LANES

    def count(self, seed: int, start: int, stop: int) -> Counted:
        """Return the pair counts and lengths of trials `start` to `stop` - 1."""
        return _played(self.game, seed, start, stop, None)

    def events(self, seed: int, start: int, stop: int) -> Events:
        """Return how each trial ended."""
        columns = self.record(seed, start, stop)
        marks = np.ascontiguousarray(columns[self.game.event].T, np.uint8)
        return Events(marks, columns["draws"].max(axis=1))

    def record(self, seed: int, start: int, stop: int) -> dict[str, ndarray]:
        """Return the columns of `records`."""
        game = self.game
        shape = stop - start, game.players
        kept, exits = trace = Trace(np.zeros(shape, np.uint64), np.zeros(shape, np.int32))
        _played(game, seed, start, stop, trace)
        went_out = (exits > 0) | (kept == 0)
        place = places(np.where(went_out, exits, np.iinfo(np.int32).max), went_out)
        return {
            game.event: place == 1 if game.event == "first_out" else ~went_out,
            "cards": np.bitwise_count(kept).view(np.int8),
            "odd": kept >> np.uint64(game.pack[-1].group) > 0,
            "place": place,
            "draws": np.where(went_out, exits, exits.max(axis=1, keepdims=True)) // 2,
        }
