"""`Knockout.play`, for thousands of games at a time.

All the games play their n-th hand together. They are sorted by how many players each has left, and
each size is dealt in rows by Chase the Ace's own kernel.

A set of players is a mask. A hand gives its losers by *place*, in playing order from the dealer's
left. A game's *state* is the mask of who is alive, by starting *seat*, with the dealer's seat in
its top byte.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numba import uint64
from numpy import ndarray

from cardstats.compiling import count_bits, inlined, lowest_bit, pasted, row_kernel
from cardstats.engines.chase_the_ace.kernels.choices import look_up
from cardstats.engines.chase_the_ace.kernels.hand import RULES as HAND_RULES
from cardstats.engines.chase_the_ace.kernels.losses import loses
from cardstats.engines.chase_the_ace.kernels.plans import Plan, plan_of
from cardstats.engines.chase_the_ace.kernels.playing import (
    Rows,
    deal_hands,
    new_hand_rows,
    play_hands,
)
from cardstats.engines.contracts import Counted, Rules, Simulator
from cardstats.engines.endings import count_together, counted_with_lengths, knockout_columns
from cardstats.games.chase_the_ace import turn
from cardstats.games.knockout import Knockout
from cardstats.streams.rows import LANES, new_rows

RULES: Rules = {**HAND_RULES, Knockout: {"lives", "strategies", "rotate", "all_out", "event"}}
# In play at once: as many as `waiting` can number. With fewer, more rows would be part empty.
GAMES = 2**16
ONE, TWO, DEALER_SHIFT, SEATS = map(uint64, (1, 2, 56, 2**56 - 1))
STATES, PLACES, OUT = range(3)  # The rows of masks.
SEATS_AT_ONCE = 5
MASK_BITS, LAST_BIT = uint64(64), uint64(63)


class KnockoutRules(NamedTuple):
    """The rules of a whole game."""

    players: int
    most_lives: int
    rotate: bool
    redeal: bool
    first_out: bool


class KnockoutGames(NamedTuple):
    """The games in play."""

    states: ndarray
    spare: ndarray  # By [game, seat]: lives besides the last, which a redeal leaves alone.
    first_spare: ndarray  # By seat.
    strategy_numbers: ndarray  # By seat, with room for every bit of a mask.
    # The games waiting for this hand and for the next, by players left. Size 0 is the finished.
    waiting: ndarray
    sizes: ndarray


@inlined
def _losing_places(
    standings: ndarray, lowest: ndarray, size: int, ties: int, losers: ndarray
) -> None:
    for lane in range(LANES):
        losers[lane] = 0
    for place in range(size):
        standing, bit = standings[place], ONE << uint64(place)
        for lane in range(LANES):
            losers[lane] |= bit if standing[lane] == lowest[lane] else uint64(0)
    if ties != turn.ALL:
        for lane in range(LANES):
            holders, later = losers[lane], losers[lane] >> ONE
            for step in range(6):
                later |= later >> uint64(1 << step)
            earlier = ~(holders ^ (holders - ONE))  # Every bit above the lowest that is set.
            losers[lane] = loses(holders, earlier, later, ties)


@inlined
def _up_to_dealer(state: int) -> int:
    """Return the mask of the dealer's seat and all those below it."""
    return (TWO << (state >> DEALER_SHIFT)) - ONE


@inlined
def _losing_seats(
    players: int, size: int, states: ndarray, losers: ndarray, seats: ndarray
) -> None:
    """Turn the places in `losers`, which is used up, into `seats`."""
    # Rotate the places to begin with the lowest seat alive, and then hand them out in order.
    for lane in range(LANES):
        wrapped = uint64(count_bits(states[lane] & _up_to_dealer(states[lane])))
        losers[lane] = (losers[lane] << wrapped) | (losers[lane] >> (uint64(size) - wrapped))
        seats[lane] = 0
    for first in range(0, players, SEATS_AT_ONCE):
        for lane in range(LANES):
            state, left, found = states[lane], losers[lane], seats[lane]
            for step in range(SEATS_AT_ONCE):
                alive = state >> uint64(first + step) & ONE
                found |= (left & alive) << uint64(first + step)
                left >>= alive
            losers[lane], seats[lane] = left, found


@inlined
def _seat_strategies(
    numbers: ndarray, players: int, size: int, states: ndarray, unseated: ndarray, table: Rows
) -> None:
    """Fill in which strategy the player at each place follows."""
    seats = table.advised  # It is free until the hand is played.
    # Rotate each mask of who is alive to begin on the dealer's left, and take its bits in order.
    for lane in range(LANES):
        alive, first = states[lane] & SEATS, (states[lane] >> DEALER_SHIFT) + ONE
        unseated[lane] = alive >> first | alive << (MASK_BITS - first)
    for place in range(size):
        for lane in range(LANES):
            left, first = unseated[lane], (states[lane] >> DEALER_SHIFT) + ONE
            seats[lane] = (uint64(count_bits((left - ONE) & ~left)) + first) & LAST_BIT
            unseated[lane] = left & (left - ONE)
        look_up(numbers, players, seats, table.follows[place])


@inlined
def _take_lives(spare: ndarray, playing: ndarray, seats: ndarray) -> None:
    """Take a life from each of the `seats`, and leave there only those who were on their last."""
    for lane in range(len(playing)):
        losers, out = seats[lane], uint64(0)
        while losers:
            seat = lowest_bit(losers)
            is_last = spare[playing[lane], seat] == 0
            spare[playing[lane], seat] -= not is_last
            out |= uint64(is_last) << seat
            losers &= losers - ONE
        seats[lane] = out


@inlined
def _pass_the_deal(rules: KnockoutRules, states: ndarray, outs: ndarray) -> None:
    """Remove the seats that go out, and choose the next dealer, as `Knockout.after_hand` does."""
    rotate, redeal = rules.rotate, rules.redeal
    for lane in range(LANES):
        state, out = states[lane], outs[lane]
        dealer, alive = state >> DEALER_SHIFT, (state & SEATS) ^ out
        later = alive & ~_up_to_dealer(state)
        next_up = later if later else alive
        below_lowest = (next_up - ONE) & ~next_up & SEATS
        next_dealer = uint64(count_bits(below_lowest))
        passes = rotate | ((out >> dealer) & ONE != 0)
        again = redeal & (alive == 0)
        after = (next_dealer if passes else dealer) << DEALER_SHIFT | alive
        states[lane], outs[lane] = state if again else after, uint64(0) if again else out


@inlined
def _note_exits(playing: ndarray, outs: ndarray, hand: int, exits: ndarray) -> None:
    for lane in range(len(playing)):
        out = outs[lane]
        while out:
            exits[playing[lane], lowest_bit(out)] = hand
            out &= out - ONE


@inlined
def _queue(
    rules: KnockoutRules,
    games: KnockoutGames,
    playing: ndarray,
    masks: ndarray,
    later: int,
    joint: ndarray,
) -> None:
    """Queue each lane's game for its next hand, or else count how it ended."""
    waiting, sizes, kept = games.waiting[later], games.sizes[later], games.states
    states, outs, fewest = masks[STATES], masks[OUT], rules.players if rules.first_out else 2
    for lane in range(len(playing)):
        game, state = playing[lane], states[lane]
        kept[game], left = state, uint64(count_bits(state & SEATS))
        if left < uint64(fewest):
            count_together(outs[lane] if rules.first_out else state & SEATS, joint)
            left = uint64(0)
        place = sizes[left]
        waiting[left, place], sizes[left] = game, place + 1


@inlined
def _begin(rules: KnockoutRules, games: KnockoutGames, going: int) -> None:
    players = uint64(rules.players)
    for game in range(going):
        games.states[game] = ((players - ONE) << DEALER_SHIFT) | ((ONE << players) - ONE)
        games.waiting[0, players, game] = game
        for seat in range(rules.players if rules.most_lives > 1 else 0):
            games.spare[game, seat] = games.first_spare[seat]
    games.sizes[0, players] = going


@pasted
def _play_row(
    rules: KnockoutRules, plan: Plan, size: int, seed: int, stage: int, table: Rows, masks: ndarray
) -> None:
    """Play a hand in each lane, and leave its losing seats in ``masks[OUT]``."""
    larger_tables = (rules.players - size) * (rules.players + size + 1) // 2  # Their seats.
    deal_hands(plan.rules, size, seed, stage, table)
    play_hands(plan, larger_tables, size, seed, stage, table)
    _losing_places(table.standings, table.lowest, size, plan.rules.ties, masks[PLACES])
    _losing_seats(rules.players, size, masks[STATES], masks[PLACES], masks[OUT])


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
    trials, states, outs = table.trials, masks[STATES], masks[OUT]
    for first in range(start, stop, GAMES):
        going, stage = stop - first if stop - first < GAMES else GAMES, 0
        _begin(rules, games, going)
        while going:
            now = stage % 2
            for size in range(rules.players, 1, -1):
                waiting = games.waiting[now, size, : games.sizes[now, size]]
                games.sizes[now, size] = 0
                for begin in range(0, len(waiting), LANES):
                    playing = waiting[begin : begin + LANES]
                    for lane in range(len(playing)):
                        trials[lane] = first + playing[lane]
                    for lane in range(len(playing)):
                        states[lane] = games.states[playing[lane]]
                    if plan.strategies > 1:
                        numbers = games.strategy_numbers
                        _seat_strategies(numbers, rules.players, size, states, outs, table)
                    _play_row(rules, plan, size, seed, stage, table, masks)
                    if rules.most_lives > 1:
                        _take_lives(games.spare, playing, outs)
                    _pass_the_deal(rules, states, outs)
                    if exits is not None:
                        _note_exits(playing, outs, stage + 1, exits[first - start :])
                    _queue(rules, games, playing, masks, 1 - now, joint)
            stage += 1
            if stage == len(lengths):
                return False
            finished = games.sizes[1 - now, 0]
            lengths[stage] += finished
            going -= finished
            games.sizes[1 - now, 0] = 0
    return True


def _played(game: Knockout, seed: int, start: int, stop: int, exits: ndarray | None) -> Counted:
    players, at_once = game.players, min(GAMES, stop - start)
    redeal, first_out = game.all_out == "redeal", game.event == "first_out"
    rules = KnockoutRules(players, max(game.starting_lives), game.rotate, redeal, first_out)
    hands = [hand for each in game.hands_by_strategy for hand in reversed(each.values())]
    plan = plan_of(*hands, strategies=len(game.hands_by_strategy))

    def play(joint: ndarray, lengths: ndarray) -> bool:
        games = KnockoutGames(
            states=np.empty(at_once, np.uint64),
            spare=np.empty((at_once, players), np.uint8),
            first_spare=np.array(game.starting_lives, np.uint8) - 1,
            strategy_numbers=np.resize(np.array(game.strategy_numbers, np.uint8), int(MASK_BITS)),
            waiting=np.empty((2, players + 1, at_once), np.uint16),
            sizes=np.zeros((2, players + 1), np.uint32),
        )
        rows = games, new_hand_rows(plan, players), new_rows(3, np.uint64), exits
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

    def events(self, seed: int, start: int, stop: int) -> ndarray:
        """Return 1 for each seat and trial in which the seat had the event."""
        went_out = _exits(self.game, seed, start, stop) > 0
        return np.ascontiguousarray((went_out != (self.game.event == "wins")).T, np.uint8)

    def record(self, seed: int, start: int, stop: int) -> dict[str, ndarray]:
        """Return the columns of `records`."""
        return knockout_columns(self.game.event, _exits(self.game, seed, start, stop))
