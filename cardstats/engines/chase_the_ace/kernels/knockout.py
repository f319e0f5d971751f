"""`Knockout.play`, for thousands of games at a time.

All the games play their n-th hand together. They are sorted by how many players each has left, and
each size is dealt in rows by Chase the Ace's own kernel.

A set of players is a mask, with a bit for each starting seat. A hand is played by *place*, in order
from the dealer's left. A game's *state* is the mask of who is alive, with the dealer's seat in its
top byte. Lives besides the last are *spare*. They are kept in binary, with a mask for each digit.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numba import int64, uint64
from numpy import ndarray

from cardstats.compiling import count_bits, inlined, lowest_bit, row_kernel
from cardstats.engines.chase_the_ace.kernels.choices import look_up
from cardstats.engines.chase_the_ace.kernels.plans import Plan, plan_of
from cardstats.engines.chase_the_ace.kernels.playing import (
    Rows,
    deal_hands,
    new_hand_rows,
    play_hands,
)
from cardstats.engines.contracts import Counted, Events, Simulator
from cardstats.engines.counting import count_together, counted_with_lengths, knockout_columns
from cardstats.games.knockout import Knockout
from cardstats.streams.rows import LANES, new_rows

# In play at once: as many as `waiting` can number. With fewer, more rows would be part empty.
GAMES = 2**16
ONE, TWO, DEALER_SHIFT, SEATS = map(uint64, (1, 2, 56, 2**56 - 1))
# The rows of `masks`. Those from TRIALS on are a game's *parts*, with any number for spare lives.
SCRATCH, OUT, TRIALS, STATES, SPARE = range(5)
MASK_BITS, LAST_BIT = uint64(64), uint64(63)


class KnockoutRules(NamedTuple):
    """The rules of a whole game."""

    players: int
    rotate: bool
    redeal: bool
    first_out: bool


class KnockoutGames(NamedTuple):
    """The games in play."""

    at_first: ndarray  # A new game's state and spare lives.
    strategy_numbers: ndarray  # By seat, with room for every bit of a mask.
    # Each of the rest has a half for this hand and a half for the next.
    kept: ndarray  # By [part, game].
    waiting: ndarray  # By players left: the games' places in `kept`.
    sizes: ndarray


@inlined
def _in_playing_order(state: int) -> int:
    """Rotate the mask of who is alive, so that its bits are in order from the dealer's left."""
    alive, first = state & SEATS, (state >> DEALER_SHIFT) + ONE
    return alive >> first | alive << (MASK_BITS - first)


@inlined
def _losing_seats(
    table: Rows, size: int, states: ndarray, unseated: ndarray, seats: ndarray
) -> None:
    """Fill in the mask of the `seats` that lost the hand."""
    lowest = table.lowest
    for lane in range(LANES):
        unseated[lane], seats[lane] = _in_playing_order(states[lane]), 0
    for place in range(size):
        standing = table.standings[place]
        for lane in range(LANES):
            left = unseated[lane]
            unseated[lane] = later = left & (left - ONE)
            seats[lane] |= left ^ later if standing[lane] == lowest[lane] else uint64(0)
    for lane in range(LANES):  # Undo the rotation.
        first = (states[lane] >> DEALER_SHIFT) + ONE
        seats[lane] = seats[lane] << first | seats[lane] >> (MASK_BITS - first)


@inlined
def _seat_strategies(
    numbers: ndarray, players: int, size: int, states: ndarray, unseated: ndarray, table: Rows
) -> None:
    """Fill in which strategy the player at each place follows."""
    seats = table.advised  # It is free until the hand is played.
    for lane in range(LANES):
        unseated[lane] = _in_playing_order(states[lane])
    for place in range(size):
        for lane in range(LANES):
            left, first = unseated[lane], (states[lane] >> DEALER_SHIFT) + ONE
            seats[lane] = (lowest_bit(left) + first) & LAST_BIT
            unseated[lane] = left & (left - ONE)
        look_up(numbers, players, seats, table.follows[place])


@inlined
def _take_lives(spare: ndarray, redeal: bool, seats: ndarray) -> None:
    """Take a life from each of the `seats`, and leave there only those who were on their last.

    This is long subtraction, for all the seats at once. Those still borrowing had none to spare.
    """
    for digit in range(len(spare)):
        ones = spare[digit]
        for lane in range(LANES):
            before, borrowing = ones[lane], seats[lane]
            ones[lane], seats[lane] = before ^ borrowing, borrowing & ~before
    for digit in range(len(spare) if redeal else 0):  # They may play on, so put them back to 0.
        ones = spare[digit]
        for lane in range(LANES):
            ones[lane] &= ~seats[lane]


@inlined
def _pass_the_deal(rules: KnockoutRules, states: ndarray, outs: ndarray) -> None:
    """Remove the seats that go out, and choose the next dealer, as `Knockout.after_hand` does."""
    rotate, redeal = rules.rotate, rules.redeal
    for lane in range(LANES):
        state, out = states[lane], outs[lane]
        dealer, alive = state >> DEALER_SHIFT, (state & SEATS) ^ out
        later = alive & ~((TWO << dealer) - ONE)
        next_dealer = lowest_bit(later if later else alive) & LAST_BIT  # 0 if none is left.
        passes = rotate | ((out >> dealer) & ONE != 0)
        again = redeal & (alive == 0)
        after = (next_dealer if passes else dealer) << DEALER_SHIFT | alive
        states[lane], outs[lane] = state if again else after, uint64(0) if again else out


@inlined
def _note_exits(masks: ndarray, lanes: int, start: int, hand: int, exits: ndarray) -> None:
    for lane in range(lanes):
        out = masks[OUT, lane]
        while out:
            exits[masks[TRIALS, lane] - uint64(start), lowest_bit(out)] = hand
            out &= out - ONE


@inlined
def _fetch(kept: ndarray, playing: ndarray, masks: ndarray) -> None:
    """Put each of some games in a lane."""
    for part in range(len(kept)):
        stored, row = kept[part], masks[TRIALS + part]
        for lane in range(len(playing)):
            row[lane] = stored[playing[lane]]


@inlined
def _keep(masks: ndarray, lanes: int, kept: ndarray, first: int) -> None:
    """Keep the games in order from `first` on. That is much faster than putting each one back."""
    for part in range(len(kept)):
        stored, row = kept[part, first:], masks[TRIALS + part]
        for lane in range(lanes):
            stored[lane] = row[lane]


@inlined
def _queue(
    rules: KnockoutRules,
    games: KnockoutGames,
    later: int,
    size: int,
    first: int,
    masks: ndarray,
    lanes: int,
    joint: ndarray,
) -> int:
    """Queue the games kept from `first` on, or count how they ended, and return how many ended.

    Each pass takes out the games of one size. To avoid a branch, every game is written both to that
    queue and to the others, and only the right one of those grows. So a queue needs a spare place.
    """
    states, unsorted = masks[STATES], masks[SCRATCH]
    for lane in range(LANES):
        unsorted[lane] = lane
    for left in range(size, rules.players - 1 if rules.first_out else 1, -1):
        waiting = games.waiting[later, left]
        queued, others = uint64(games.sizes[later, left]), uint64(0)
        for place in range(lanes):
            lane = unsorted[place]
            belongs = uint64(count_bits(states[lane] & SEATS) == left)
            waiting[queued], unsorted[others] = uint64(first) + lane, lane
            queued, others = queued + belongs, others + ONE - belongs
        games.sizes[later, left], lanes = queued, int64(others)
    for lane in unsorted[:lanes]:
        count_together(masks[OUT, lane] if rules.first_out else states[lane] & SEATS, joint)
    return lanes


@inlined
def _begin(players: int, games: KnockoutGames, first: int, going: int) -> None:
    for game in range(going):
        games.waiting[0, players, game], games.kept[0, 0, game] = game, first + game
    for part in range(len(games.at_first)):
        stored, mask = games.kept[0, 1 + part], games.at_first[part]
        for game in range(going):
            stored[game] = mask
    games.sizes[0, players] = going


@row_kernel
def _play(
    rules: KnockoutRules,
    plan: Plan,
    seed: int,
    start: int,
    stop: int,
    games: KnockoutGames,
    table: Rows,
    masks: ndarray,
    exits: ndarray | None,
    joint: ndarray,
    lengths: ndarray,
) -> bool:
    """Add the games to `joint` and `lengths`, or return False if one is too long for that."""
    states, outs = masks[STATES], masks[OUT]
    for first in range(start, stop, GAMES):
        going, stage = stop - first if stop - first < GAMES else GAMES, 0
        _begin(rules.players, games, first, going)
        while going:
            now, later, played, finished = stage % 2, 1 - stage % 2, 0, 0
            for size in range(rules.players, 1, -1):
                waiting = games.waiting[now, size, : games.sizes[now, size]]
                games.sizes[now, size] = 0
                # The plan has the seats of all the larger tables before this one's.
                larger_tables = (rules.players - size) * (rules.players + size + 1) // 2
                for begin in range(0, len(waiting), LANES):
                    playing = waiting[begin : begin + LANES]
                    lanes = len(playing)
                    _fetch(games.kept[now], playing, masks)
                    if plan.strategies > 1:
                        numbers = games.strategy_numbers
                        _seat_strategies(numbers, rules.players, size, states, outs, table)
                    deal_hands(plan.rules, size, seed, stage, table)
                    play_hands(plan, larger_tables, size, seed, stage, table)
                    _losing_seats(table, size, states, masks[SCRATCH], outs)
                    _take_lives(masks[SPARE:], rules.redeal, outs)
                    _pass_the_deal(rules, states, outs)
                    if exits is not None:
                        _note_exits(masks, lanes, start, stage + 1, exits)
                    _keep(masks, lanes, games.kept[later], played)
                    finished += _queue(rules, games, later, size, played, masks, lanes, joint)
                    played += lanes
            stage += 1
            if stage == len(lengths):
                return False
            lengths[stage] += finished
            going -= finished
    return True


def _first_masks(lives: Sequence[int]) -> ndarray:
    """Return a new game's state, in which the last seat deals, and its spare lives."""
    state = (len(lives) - 1) << int(DEALER_SHIFT) | (2 ** len(lives) - 1)
    spare = [
        sum(((each - 1) >> digit & 1) << seat for seat, each in enumerate(lives))
        for digit in range((max(lives) - 1).bit_length())
    ]
    return np.array([state, *spare], np.uint64)


def _played(game: Knockout, seed: int, start: int, stop: int, exits: ndarray | None) -> Counted:
    players, at_once = game.players, min(GAMES, stop - start)
    redeal, first_out = game.all_out == "redeal", game.event == "first_out"
    rules = KnockoutRules(players, game.rotate, redeal, first_out)
    hands = [hand for each in game.hands_by_strategy for hand in reversed(each.values())]
    plan = plan_of(*hands, strategies=len(game.hands_by_strategy))
    at_first = _first_masks(game.starting_lives)

    def play(joint: ndarray, lengths: ndarray) -> bool:
        games = KnockoutGames(
            kept=np.empty((2, 1 + len(at_first), at_once), np.uint64),
            at_first=at_first,
            strategy_numbers=np.resize(np.array(game.strategy_numbers, np.uint8), int(MASK_BITS)),
            waiting=np.empty((2, players + 1, at_once + 1), np.uint16),
            sizes=np.zeros((2, players + 1), np.uint32),
        )
        masks = new_rows(STATES + len(at_first), np.uint64)
        table = new_hand_rows(plan, players)._replace(trials=masks[TRIALS].view(np.int64))
        rows = games, table, masks, exits
        return _play(rules, plan, np.uint64(seed), start, stop, *rows, joint, lengths)

    return counted_with_lengths(players, play)


def _exits(game: Knockout, seed: int, start: int, stop: int) -> ndarray:
    """Return the hand in which each seat went out, from 1, or 0 if it did not."""
    exits = np.zeros((stop - start, game.players), np.int32)
    _played(game, seed, start, stop, exits)
    return exits


@dataclass(frozen=True)
class KnockoutKernel(Simulator):
    """Plays whole games."""

    game: Knockout

    @property
    def batch(self) -> int:
        """Enough games to fill the lanes at each size of table, unless games are very long."""
        return min(GAMES, 2**22 // sum(self.game.starting_lives))

    def count(self, seed: int, start: int, stop: int) -> Counted:
        """Return the pair counts and lengths of trials `start` to `stop` - 1."""
        return _played(self.game, seed, start, stop, None)

    def events(self, seed: int, start: int, stop: int) -> Events:
        """Return how each trial ended."""
        exits = np.ascontiguousarray(_exits(self.game, seed, start, stop).T)
        marks = (exits > 0) != (self.game.event == "wins")
        return Events(marks.view(np.uint8), exits.max(axis=0))

    def record(self, seed: int, start: int, stop: int) -> dict[str, ndarray]:
        """Return the columns of `records`."""
        return knockout_columns(self.game.event, _exits(self.game, seed, start, stop))
