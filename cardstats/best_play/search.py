"""Finding an equilibrium of one hand.

State: x_t, the chance of asking at each turn t. Let s_t(x) be what asking saves over keeping there.
An equilibrium is a solution of the complementarity problem

    x_t = 1 where s_t > 0,    x_t = 0 where s_t < 0,    and s_t = 0 wherever x_t is in between.

Best replies settle almost every turn in a few rounds, but a few turns flip back and forth for ever.
Those are *contested*. s_t is linear in each other chance taken alone, so moving one at a time gives
the exact Jacobian J. The next x then solves the same problem for the linear savings

    s(x) + J (next x - x).

That is Newton's method, as Josephy extended it to such problems, and it converges in a few steps.
"""

from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial

import numpy as np
from numpy import ndarray
from scipy.optimize import Bounds, LinearConstraint, milp

from cardstats.best_play.trembling_hand import best_replies, preference
from cardstats.engines.chase_the_ace.solvers.cases import cases_of, plays_of
from cardstats.engines.chase_the_ace.solvers.showdown import losing_ranks
from cardstats.engines.chase_the_ace.solvers.watchers import (
    RULES,
    check_cases,
    losses_of,
    watched_table,
)
from cardstats.engines.contracts import Unsolvable, Valuer, Values, check_implemented
from cardstats.errors import BadValue
from cardstats.games.chase_the_ace.information_sets import sights_of
from cardstats.games.chase_the_ace.rules import ChaseTheAce
from cardstats.games.chase_the_ace.watching import check_watchers

GOAL = 1e-13
FLIPS_TO_CONTEST = 3

Unknown = tuple[ndarray, ...]  # The turns that share one chance, as an index into a table.


def search(
    table: ndarray, values_of: Valuer, rounds: int, report: Callable[[float], None]
) -> tuple[ndarray, float]:
    """Return the least exploitable table found in so many rounds, and its `nash_conv`."""
    flips, best = np.zeros(table.shape, int), (np.inf, table)
    for _ in range(rounds):
        values = values_of(table)
        nash_conv = float(values.regrets(table).sum())
        report(nash_conv)
        replies = best_replies(table, values, values_of)
        contested = flips >= FLIPS_TO_CONTEST
        changed = (replies != table) & ~contested
        if nash_conv < max(best[0], GOAL):
            best = nash_conv, table
        if nash_conv < GOAL and not changed.any():
            break
        flips += changed
        contested = flips >= FLIPS_TO_CONTEST
        if (changed & ~contested).any():
            table = np.where(changed & ~contested, replies, table)
        else:
            unknowns = [tuple(turn[:, None]) for turn in np.argwhere(contested)]
            table = newton_step(table, values.saving, [unknowns], lambda t: values_of(t).saving)
    return best[1], best[0]


def newton_step(
    table: ndarray,
    saving: ndarray,
    games: list[list[Unknown]],
    saving_with: Callable[[ndarray], ndarray],
) -> ndarray:
    """Return the table with new chances for the unknowns of some independent games."""

    def at(values: ndarray, unknowns: list[Unknown]) -> ndarray:
        return np.array([values[turns].sum() for turns in unknowns])

    chances = [np.array([table[turns][0] for turns in unknowns]) for unknowns in games]
    jacobians = [np.zeros((len(unknowns), len(unknowns))) for unknowns in games]
    for column in range(max(map(len, games), default=0)):
        probed = [number for number, unknowns in enumerate(games) if column < len(unknowns)]
        moved = table.copy()
        for number in probed:  # To the further end, so that the step is never small.
            moved[games[number][column]] = chances[number][column] < 0.5
        change = saving_with(moved) - saving
        for number in probed:
            step = (chances[number][column] < 0.5) - chances[number][column]
            jacobians[number][:, column] = at(change, games[number]) / step
    following = table.copy()
    for unknowns, now, jacobian in zip(games, chances, jacobians, strict=True):
        solved = linear_equilibrium(now, at(saving, unknowns), jacobian)
        for turns, chance in zip(unknowns, solved, strict=True):
            following[turns] = chance
    return following


def linear_equilibrium(now: ndarray, saving: ndarray, jacobian: ndarray) -> ndarray:
    """Solve the linear problem, for chances as near as possible to those `now`.

    An integer program picks which chances are at 0, at 1 or between. A linear solve then gives
    those between to full precision.
    """
    scale = np.abs(saving) + np.abs(jacobian).sum(axis=1)
    scale[scale == 0] = 1
    saving, jacobian = saving / scale, jacobian / scale[:, None]  # Savings now lie in [-1, 1].
    at_zero = saving - jacobian @ now  # The savings if every chance were 0.
    found = _integer_program(now, at_zero, jacobian)
    if found is None:
        return (now + (saving > 0)) / 2
    chances, never, always = found
    mixed = ~never & ~always
    chances = np.where(mixed, chances, always)
    leftover = (at_zero + jacobian @ chances)[mixed]
    chances[mixed] -= np.linalg.lstsq(jacobian[np.ix_(mixed, mixed)], leftover, rcond=1e-9)[0]
    return chances.clip(0, 1)


def _integer_program(now: ndarray, at_zero: ndarray, jacobian: ndarray) -> list[ndarray] | None:
    """Return rough chances, and which of them are 0 and which 1; or None if none were found."""
    # There are four unknowns for each turn. Each of these matrices picks one of them out.
    chance, never, always, distance = np.split(np.eye(4 * len(now)), 4)
    saving = jacobian @ chance  # Less `at_zero`.
    constraints = {
        "never means 0": LinearConstraint(chance + never, ub=1),
        "always means 1": LinearConstraint(always - chance, ub=0),
        "asking saves only where always": LinearConstraint(saving - always, ub=-at_zero),
        "asking costs only where never": LinearConstraint(-saving - never, ub=at_zero),
        "the distance covers a rise": LinearConstraint(chance - distance, ub=now),
        "the distance covers a fall": LinearConstraint(-chance - distance, ub=-now),
    }
    # Several equilibria are often equally near, and scipy's versions would pick different ones.
    tie_break = np.geomspace(1.1, 1, len(now))
    found = milp(
        tie_break @ distance,
        integrality=(never + always).sum(axis=0),
        bounds=Bounds(0, 1),
        constraints=list(constraints.values()),
        options={"mip_rel_gap": 0},
    )
    if not found.success:
        return None
    return [chance @ found.x, never @ found.x >= 0.5, always @ found.x >= 0.5]


WATCHERS_GOAL = 1e-9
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
        check_cases(game, cases_of(game, list(range(game.deck.ranks)), losing_ranks(game)))
    except Unsolvable as error:
        return error.args[1]
    return None


def watched_values(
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

    return best_replies(
        table, by_seat(values), lambda other: by_seat(watched_values(game, pool, other))
    )


def watchers_search(
    game: ChaseTheAce, pool: Executor, rounds: int, report: Callable[[float], None]
) -> tuple[ndarray, float]:
    """Return the least exploitable table found in so many rounds, and its `nash_conv`."""
    table, turns = watched_table(game), sights_of(game.players, game.view).turns(game.deck.ranks)
    flips, best = np.zeros(table.shape, np.int16), (np.inf, table)
    for number in range(rounds):
        values = watched_values(game, pool, table)
        regrets = values.regrets(table)
        nash_conv = float(regrets.sum())
        report(nash_conv)
        if nash_conv < max(best[0], WATCHERS_GOAL):
            best = nash_conv, table
        if number < OPENING_ROUNDS:
            table = best_replies(table, values, partial(watched_values, game, pool)) * turns
            continue
        if nash_conv < WATCHERS_GOAL:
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
        wish = (
            values.if_asks[turn] < values.if_keeps[turn]
            if regrets[turn] > WATCHERS_GOAL / 10
            else None
        )
        sharing[pattern[sight]][sight, alike[lost], held, wish].append(turn)
    games: list[list[Unknown]] = [
        [tuple(np.transpose(turns)) for turns in unknowns.values()] for unknowns in sharing.values()
    ]

    def saving_with(moved: ndarray) -> ndarray:
        changed = np.isin(pattern, pattern[(moved != table).any(axis=(1, 2))])
        return watched_values(game, pool, moved, changed).saving

    return newton_step(table, values.saving, games, saving_with)
