"""`Knockout.play`, for thousands of games at a time.

All the games play their n-th hand together. They are sorted by how many players each has left, and
each size is dealt in rows by Chase the Ace's own kernel.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numba import uint32, uint64
from numpy import ndarray

from cardstats.compiling import inlined, kernel
from cardstats.engines.engine import Counted
from cardstats.engines.kernels import hand as hands
from cardstats.engines.kernels import plans
from cardstats.engines.kernels.hand import deal_hands, forget, new_table, play_hands
from cardstats.engines.kernels.losses import loses
from cardstats.engines.kernels.traces import places
from cardstats.games.chase_the_ace import turn
from cardstats.games.knockout.rules import Knockout
from cardstats.streams.bits import count_bits
from cardstats.streams.rows import LANES, new_wide_rows

RULES = hands.RULES | {"hand", "lives", "rotate", "all_out", "event"}
GAMES = 8 * LANES
LIFE = 256  # A player is ``seat + LIFE * lives``.
ONE = np.uint64(1)


class Plan(NamedTuple):
    """A game as the kernel sees it."""

    players: int
    lives: int
    rotate: bool
    redeal: bool
    first_out: bool
    hands: plans.Plan  # The seats of every size of table, end to end from the largest.


@lru_cache(maxsize=8)
def plan_of(game: Knockout) -> Plan:
    """Join the plans of the game's hands."""
    joined = plans.plan_of(*reversed(game.hands.values()))
    redeal, first_out = game.all_out == "redeal", game.event == "first_out"
    return Plan(game.players, game.lives, game.rotate, redeal, first_out, joined)


@inlined
def _mark(losers: ndarray, cards: ndarray, lowest: ndarray, place: int) -> None:
    for lane in range(len(losers)):
        losers[lane] |= np.uint64(cards[lane] == lowest[lane]) << np.uint64(place)


@inlined
def _break_ties(losers: ndarray, ties: int) -> None:
    if ties != turn.ALL:
        for lane in range(len(losers)):
            holders, later = losers[lane], losers[lane] >> ONE
            for width in (1, 2, 4, 8, 16, 32):
                later |= later >> np.uint64(width)
            earlier = ~(holders ^ holders - ONE)  # Every bit above the lowest that is set.
            losers[lane] = loses(holders, earlier, later, ties)


@inlined
def _going_out(table: ndarray, losers: int) -> int:
    """Mark the places of the losers who are on their last life."""
    last_life = uint64(0)
    for place in range(len(table)):
        last_life |= uint64(table[place] < 2 * LIFE) << uint64(place)
    return last_life & losers


@inlined
def _after_hand(plan: Plan, table: ndarray, losers: int, joint: ndarray) -> int:
    """Update one game's table as `Knockout.after_hand` does, and return the players left.

    If that ends the game, record it and return 0.
    """
    size, out = len(table), _going_out(table, losers)
    left = size - count_bits(out)
    if not left and plan.redeal:
        return size
    if plan.first_out and out:
        for a in range(size):
            for b in range(size):
                joint[table[a] % LIFE, table[b] % LIFE] += np.int64(out >> a & out >> b & ONE)
        return 0
    kept = uint32(0)
    for place in range(size):
        table[kept] = table[place] - LIFE * np.int64(losers >> place & ONE)
        kept = uint32(kept + (~out >> place & ONE))
    if left < 2:
        joint[table[0] % LIFE, table[0] % LIFE] += left
        return 0
    if plan.rotate or out >> size - 1:
        dealer = table[0]
        for place in range(left - 1):
            table[place] = table[place + 1]
        table[left - 1] = dealer
    return left


@kernel
def _count(plan: Plan, seed: int, start: int, stop: int, exits: ndarray) -> tuple[ndarray, ndarray]:
    """Return pair counts and lengths. If `exits` has rows, note in it when each seat goes out."""
    players, (rules, seats) = plan.players, plan.hands
    rows, trials, losers = new_table(players, rules), np.empty(LANES, np.int64), new_wide_rows(1)[0]
    tables = np.empty((GAMES, players), np.uint16)
    # The games waiting for this hand and for the next, by players left. Size 0 is the finished.
    waiting = np.empty((2, players + 1, GAMES), np.uint16)
    sizes = np.zeros((2, players + 1), np.int64)
    joint, lengths = np.zeros((players, players), np.int64), [0]
    for first in range(start, stop, GAMES):
        going, stage = min(GAMES, stop - first), 0
        tables[:going] = np.arange(players) + LIFE * plan.lives
        waiting[0, players, :going], sizes[:] = np.arange(going), 0
        sizes[0, players] = going
        while going:
            now, later, seat = stage % 2, 1 - stage % 2, 0
            for size in range(players, 1, -1):
                hand = plans.Plan(rules, seats[seat : seat + size])
                for begin in range(0, sizes[now, size], LANES):
                    games = waiting[now, size, begin : min(begin + LANES, sizes[now, size])]
                    for lane, game in enumerate(games):
                        trials[lane], losers[lane] = first + game, 0
                    forget(rows, size)
                    deal_hands(hand, seed, trials[: len(games)], stage, rows)
                    play_hands(hand, seed, trials[: len(games)], stage, rows)
                    for place in range(size):
                        _mark(losers[: len(games)], rows.standings[place], rows.lowest, place)
                    _break_ties(losers[: len(games)], rules.ties)
                    if len(exits):
                        _note_exits(
                            plan, games, size, tables, losers, exits[first - start :], stage
                        )
                    _settle(plan, games, size, tables, losers, waiting[later], sizes[later], joint)
                seat += size
            stage += 1
            if stage == len(lengths):
                lengths.append(0)
            lengths[stage] += sizes[later, 0]
            going -= sizes[later, 0]
            sizes[now] = 0
    return joint, np.array(lengths)


@inlined
def _settle(
    plan: Plan,
    games: ndarray,
    size: int,
    tables: ndarray,
    losers: ndarray,
    waiting: ndarray,
    sizes: ndarray,
    joint: ndarray,
) -> None:
    """Apply each lane's hand to its game, and queue the game for its next."""
    for lane, game in enumerate(games):
        left = uint32(_after_hand(plan, tables[game, :size], losers[lane], joint))
        waiting[left, uint32(sizes[left])] = game
        sizes[left] += 1


@inlined
def _note_exits(
    plan: Plan,
    games: ndarray,
    size: int,
    tables: ndarray,
    losers: ndarray,
    exits: ndarray,
    stage: int,
) -> None:
    for lane, game in enumerate(games):
        table = tables[game, :size]
        out = _going_out(table, losers[lane])
        if plan.redeal and count_bits(out) == size:
            continue
        for place in range(size):
            if out >> place & ONE:
                exits[game, table[place] % LIFE] = stage + 1


def _no_exits(game: Knockout, trials: int) -> ndarray:
    return np.zeros((trials, game.players), np.int32)


def _exits(game: Knockout, seed: int, start: int, stop: int) -> ndarray:
    """Return the hand in which each seat went out, from 1, or 0 if it did not."""
    exits = _no_exits(game, stop - start)
    _count(plan_of(game), np.uint64(seed), start, stop, exits)
    return exits


def events(game: Knockout, seed: int, start: int, stop: int) -> ndarray:
    """Return 1 for each seat and trial in which the seat had the event."""
    went_out = _exits(game, seed, start, stop) > 0
    return np.ascontiguousarray((went_out != (game.event == "wins")).T, np.uint8)


def record(game: Knockout, seed: int, start: int, stop: int) -> dict[str, ndarray]:
    """Return the columns of `records`."""
    exits = _exits(game, seed, start, stop)
    went_out = exits > 0
    return {
        game.event: went_out != (game.event == "wins"),
        "place": places(np.where(went_out, -exits, np.iinfo(np.int32).min), went_out),
        "hands": np.where(went_out, exits, exits.max(axis=1, keepdims=True)),
    }


def batch(game: Knockout) -> int:
    """Enough games to fill the lanes at each size of table, unless games are very long."""
    return min(GAMES, 2**20 // (game.lives * game.players))


def count(game: Knockout, seed: int, start: int, stop: int) -> Counted:
    """Return the pair counts and lengths of trials `start` to `stop` - 1."""
    return Counted(*_count(plan_of(game), np.uint64(seed), start, stop, _no_exits(game, 0)))
