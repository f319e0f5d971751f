"""Finding an equilibrium of one hand.

Best replies settle almost every turn in a few rounds, but a few turns flip back and forth for ever.
Those are *contested*, and get chances of their own. What asking saves at a turn is linear in each
other seat's chance, so one valuation per contested turn gives exact derivatives. The game that is
linear in all of them is then solved outright, and repeating that is Newton's method (as Josephy
extended it to complementarity problems), which converges in a few steps.
"""

from collections.abc import Callable
from concurrent.futures import Executor

import numpy as np
from numpy import ndarray
from scipy.optimize import Bounds, LinearConstraint, milp

from cardstats.games.chase_the_ace.choices import Values, values_of
from cardstats.games.chase_the_ace.replies import best_replies
from cardstats.games.chase_the_ace.rules import ChaseTheAce

GOAL = 1e-13
FLIPS_TO_CONTEST = 3


def search(
    game: ChaseTheAce, pool: Executor, rounds: int, report: Callable[[float], None]
) -> tuple[ndarray, float]:
    """Return the least exploitable table found in so many rounds, and its `nash_conv`."""
    table = game.swap_table
    flips, best = np.zeros(table.shape, int), (np.inf, table)
    for _ in range(rounds):
        values = values_of(game, table, pool)
        nash_conv = float(values.regrets(table).sum())
        report(nash_conv)
        replies = best_replies(game, table, values, pool)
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
            table = _newton_step(game, table, values, contested, pool)
    return best[1], best[0]


def _newton_step(
    game: ChaseTheAce, table: ndarray, values: Values, contested: ndarray, pool: Executor
) -> ndarray:
    slopes = []
    for turn in map(tuple, np.argwhere(contested)):
        moved = table.copy()
        moved[turn] = table[turn] < 0.5
        change = values_of(game, moved, pool).saving - values.saving
        slopes.append(change[contested] / (moved[turn] - table[turn]))
    following = table.copy()
    following[contested] = _linear_equilibrium(
        table[contested], values.saving[contested], np.transpose(slopes)
    )
    return following


def _linear_equilibrium(now: ndarray, saving: ndarray, slopes: ndarray) -> ndarray:
    """Find chances near `now` that are 1 where asking saves, and 0 where it costs.

    Asking saves ``saving + slopes @ (chances - now)``. An integer program picks which chances are
    at 0, at 1 or between; a linear solve then gives those between to full precision.
    """
    scale = np.abs(saving) + np.abs(slopes).sum(axis=1)
    scale[scale == 0] = 1
    saving, slopes = saving / scale, slopes / scale[:, None]  # Every saving now lies in [-1, 1].
    eye, zero, offset = np.eye(len(now)), np.zeros_like(slopes), saving - slopes @ now
    # The unknowns: the chances, whether each is 0, whether each is 1, and its distance from now.
    rows = [
        ([eye, eye, zero, zero], 1),
        ([-eye, zero, eye, zero], 0),
        ([slopes, zero, -eye, zero], -offset),
        ([-slopes, -eye, zero, zero], offset),
        ([eye, zero, zero, -eye], now),
        ([-eye, zero, zero, -eye], -now),
    ]
    # Several equilibria are often equally near, and scipy's versions would pick different ones.
    costs = np.geomspace(1.1, 1, len(now))
    found = milp(
        np.kron([0, 0, 0, 1], costs),
        integrality=np.repeat([0, 1, 1, 0], len(now)),
        bounds=Bounds(0, 1),
        constraints=[LinearConstraint(np.hstack(blocks), ub=most) for blocks, most in rows],
        options={"mip_rel_gap": 0},
    )
    if not found.success:
        return (now + (saving > 0)) / 2
    chances, never, always, _ = found.x.reshape(4, -1)
    mixed = (never < 0.5) & (always < 0.5)
    chances = np.where(mixed, chances, always.round())
    leftover = (offset + slopes @ chances)[mixed]
    chances[mixed] -= np.linalg.lstsq(slopes[np.ix_(mixed, mixed)], leftover, rcond=1e-9)[0]
    return chances.clip(0, 1)
