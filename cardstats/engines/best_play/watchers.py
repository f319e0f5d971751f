"""Finding an equilibrium among players who watch.

This is `newton`'s search, with three economies, since there are up to a million turns.

- Turns that never arise are settled in the first few rounds, and then left alone.
- Turns that differ only in a lost rank that nobody tells apart share one chance, for as long as
  they agree. That keeps the solver's kinds few.
- Each pattern of face-up kings is a game of its own, so one pass can probe all of them at once.
"""

from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial

import numpy as np
from numpy import ndarray

from cardstats.engines.best_play.newton import FLIPS_TO_CONTEST, Unknown, newton_step
from cardstats.engines.best_play.replies import best_replies, preference
from cardstats.engines.best_play.values import Values
from cardstats.engines.engine import Unsolvable, check_implemented
from cardstats.engines.solvers.showdown import losing_ranks
from cardstats.engines.solvers.watchers.cases import cases_of, plays_of
from cardstats.engines.solvers.watchers.chances import RULES
from cardstats.engines.solvers.watchers.choices import check_size, losses_of, watched_table
from cardstats.games.chase_the_ace.rules import ChaseTheAce
from cardstats.games.chase_the_ace.sights import sights_of
from cardstats.games.chase_the_ace.watching import check_watchers
from cardstats.mistakes import BadValue

GOAL = 1e-9
NEGLIGIBLE = 1e-13  # A turn with less to gain is left as it is.
OPENING_ROUNDS = 4
WORTH_A_ROUND = 0.1  # Simple changes come before Newton's step if they have this much of the gain.


def check_reach(game: ChaseTheAce) -> None:
    """Refuse a game that would be too large if best play told every rank apart."""
    check_watchers(game.players)
    check_implemented(game, RULES, "best play")
    if reason := _too_large(game):
        smaller = (replace(game, players=n, strategy=None) for n in range(game.players - 1, 1, -1))
        most = next(each.players for each in smaller if not _too_large(each))
        raise BadValue(f"best play for {game} is out of reach: {reason}; the most is {most}")


def _too_large(game: ChaseTheAce) -> str | None:
    try:
        check_size(game, cases_of(game, list(range(game.deck.ranks)), losing_ranks(game)))
    except Unsolvable as error:
        return error.args[1]
    return None


def values_of(
    game: ChaseTheAce, pool: Executor, table: ndarray, wanted: ndarray | None = None
) -> Values:
    """Value every choice at every sight, or those `wanted`, when the others play by `table`."""
    return Values(*losses_of(game, table, pool, wanted))


def own_card_replies(game: ChaseTheAce, pool: Executor, table: ndarray, values: Values) -> ndarray:
    """Return the best replies to watchers, by seat, of players who do not watch."""
    tree = sights_of(game.players, game.view)
    seats = np.eye(game.players)[tree.seat].T

    def by_seat(by_sight: Values) -> Values:
        return Values(*(np.tensordot(seats, each, 1) for each in by_sight))

    return best_replies(table, by_seat(values), lambda other: by_seat(values_of(game, pool, other)))


def search(
    game: ChaseTheAce, pool: Executor, rounds: int, report: Callable[[float], None]
) -> tuple[ndarray, float]:
    """Return the least exploitable table found in so many rounds, and its `nash_conv`."""
    table, turns = watched_table(game), sights_of(game.players, game.view).turns(game.deck.ranks)
    flips, best = np.zeros(table.shape, np.int16), (np.inf, table)
    for number in range(rounds):
        values = values_of(game, pool, table)
        regrets = values.regrets(table)
        nash_conv = float(regrets.sum())
        report(nash_conv)
        if nash_conv < max(best[0], GOAL):
            best = nash_conv, table
        if number < OPENING_ROUNDS:
            table = best_replies(table, values, partial(values_of, game, pool)) * turns
            continue
        if nash_conv < GOAL:
            break
        restless = (regrets > NEGLIGIBLE) & (preference(values) != 0)
        flips += restless
        contested = (flips >= FLIPS_TO_CONTEST) & (values.if_asks + values.if_keeps > 0)
        simple, following = restless & ~contested, table
        if regrets[simple].sum() < WORTH_A_ROUND * nash_conv:
            following = _newton_step(game, pool, table, values, contested)
        table = np.where(simple, values.saving > 0, following)
    return best[1], best[0]


def _newton_step(
    game: ChaseTheAce, pool: Executor, table: ndarray, values: Values, contested: ndarray
) -> ndarray:
    pattern, regrets = sights_of(game.players, game.view).pattern, values.regrets(table)
    unsettled = np.bincount(pattern, regrets.sum(axis=(1, 2))) > NEGLIGIBLE
    alike = [None, *(range(game.deck.ranks) if game.pairs_cancel else plays_of(table))]
    sharing: dict[int, dict[object, list[tuple[int, ...]]]] = defaultdict(lambda: defaultdict(list))
    for sight, lost, held in np.argwhere(contested & unsettled[pattern, None, None]).tolist():
        turn = sight, lost, held
        wish = values.if_asks[turn] < values.if_keeps[turn] if regrets[turn] > GOAL / 10 else None
        sharing[pattern[sight]][sight, alike[lost], held, wish].append(turn)
    games: list[list[Unknown]] = [
        [tuple(np.transpose(turns)) for turns in unknowns.values()] for unknowns in sharing.values()
    ]

    def saving_with(moved: ndarray) -> ndarray:
        changed = np.isin(pattern, pattern[(moved != table).any(axis=(1, 2))])
        return values_of(game, pool, moved, changed).saving

    return newton_step(table, values.saving, games, saving_with)
