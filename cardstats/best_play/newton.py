"""Newton's method for the chances at a few information sets, as Josephy extended it to games.

Let x be the chances of those sets' moves, and L(x) each move's loss. An equilibrium solves the
complementarity problem

    x > 0 only where L is the least at that set.

L is linear in each set's chances taken alone, so changing one set at a time gives the exact
Jacobian J. The next x solves the same problem for the linear losses L(x) + J (next x - x).
"""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import zip_longest
from tempfile import TemporaryFile
from threading import Lock
from typing import Any

import numpy as np
from numpy import ndarray

from cardstats.engines.contracts import Decisions

STDOUT, STDOUT_LOCK = 1, Lock()


class Subgame:
    """Groups of sets that share their chances. Arrays are by [group, move]."""

    def __init__(self, groups: list[ndarray], table: ndarray, legal: ndarray) -> None:
        firsts = [group[0] for group in groups]
        self.groups, self.now, self.legal = groups, table[:, firsts].T, legal[:, firsts].T
        self.jacobian = np.zeros((*self.now.shape, *self.now.shape))
        # Each move is tried but the likeliest, so that no step is small.
        likeliest = self.now.argmax(axis=1)[:, None] == np.arange(len(table))
        self.probes = np.argwhere(self.legal & ~likeliest).tolist()

    def totals(self, losses: ndarray) -> ndarray:
        """Add up each group's sets."""
        return np.array([losses[:, group].sum(axis=1) for group in self.groups])

    def note_change(self, group: int, move: int, change: ndarray) -> None:
        """Take in how the losses change when a group always makes a move."""
        slopes, now = self.totals(change), self.now[group]
        self.jacobian[..., group, move] = slopes
        # Playing as now changes nothing, which gives the likeliest move's slopes. So J x = 0.
        self.jacobian[..., group, now.argmax()] -= slopes * now[move] / now.max()


def newton_step(
    game: Decisions, table: ndarray, losses: ndarray, unknowns: list[list[list[int]]]
) -> ndarray:
    """Return the table with new chances for some groups of sets, listed by subgame."""
    sets = np.array(sorted(each for groups in unknowns for group in groups for each in group), int)
    now, legal = table[:, sets], game.legal[:, sets]
    # From here on, a set goes by its place in `sets`.
    subgames = [Subgame(list(map(sets.searchsorted, groups)), now, legal) for groups in unknowns]
    # Subgames are independent, so one pass over the game can probe a move in each.
    passes: list[list[Any]] = [
        [(each, *probe) for each, probe in zip(subgames, probes, strict=True) if probe]
        for probes in zip_longest(*(subgame.probes for subgame in subgames))
    ]
    changes = game.loss_changes(table, losses, sets, (_moved(now, probed) for probed in passes))
    for probed, change in zip(passes, changes, strict=True):
        for subgame, group, move in probed:
            subgame.note_change(group, move, change)
    following, contested = table.copy(), losses[:, sets]
    for each in subgames:
        solved = linear_equilibrium(each.now, each.totals(contested), each.jacobian, each.legal)
        for group, chances in zip(each.groups, solved, strict=True):
            following[:, sets[group]] = chances[:, None]
    return following


def _moved(table: ndarray, probed: list[tuple[Subgame, int, int]]) -> ndarray:
    """Return the table in which each of these groups always makes its move."""
    moved = table.copy()
    for subgame, group, move in probed:
        moved[:, subgame.groups[group]] = np.eye(len(table))[:, [move]]
    return moved


def linear_equilibrium(now: ndarray, losses: ndarray, jacobian: ndarray, legal: ndarray) -> ndarray:
    """Solve the problem for the losses ``losses + jacobian @ x``, as near as can be to `now`.

    An integer program picks the moves that are used. A linear solve then gives their chances to
    full precision.
    """
    # Only differences within a set matter. Scaled, they all lie between -1 and 1.
    losses, jacobian = losses - losses[:, :1], jacobian - jacobian[:, :1]
    scale = (np.abs(losses) + np.ptp(jacobian, axis=3).sum(axis=2)).max(axis=1, keepdims=True)
    scale[scale == 0] = 1
    constant, slopes = (losses / scale)[legal], (jacobian / scale[..., None, None])[legal][:, legal]
    group = legal.nonzero()[0]
    if (found := _integer_program(now[legal], constant, slopes, group)) is None:
        best = np.where(legal, losses, np.inf).argmin(axis=1)
        return (now + np.eye(now.shape[1])[best]) / 2
    rough, used = found
    # Chance is shifted between each set's first used move and its others, until they lose alike.
    _, firsts = np.unique(group[used], return_index=True)
    first, moves = np.flatnonzero(used)[firsts][group], np.eye(len(group))
    shifts = (moves - moves[first])[used & (first != np.arange(len(group)))]
    chances = rough * used
    chances /= np.bincount(group, chances)[group]
    gaps = shifts @ (constant + slopes @ chances)
    chances -= np.linalg.lstsq(shifts @ slopes @ shifts.T, gaps, rcond=1e-9)[0] @ shifts
    following = np.zeros(now.shape)
    following[legal] = chances.clip(0, 1)
    return following / following.sum(axis=1, keepdims=True)


def _integer_program(
    now: ndarray, constant: ndarray, slopes: ndarray, group: ndarray
) -> tuple[ndarray, ndarray] | None:
    """Return a rough chance for each move and whether it is used, or None if none were found."""
    from scipy.optimize import Bounds, LinearConstraint, milp  # It is slow to import.

    moves, sets = len(now), group[-1] + 1
    # Each of these matrices picks out one kind of unknown: three for a move, and one for a set.
    chance, used, rise, least = np.split(np.eye(3 * moves + sets), moves * np.arange(1, 4))
    excess = slopes @ chance - least[group]  # A move's loss over the least, less its `constant`.
    constraints = {
        "a set's chances add up to 1": LinearConstraint(np.eye(sets)[group].T @ chance, 1, 1),
        "only a used move has a chance": LinearConstraint(chance - used, ub=0),
        "no move loses less than the least": LinearConstraint(excess, lb=-constant),
        "a used move loses no more": LinearConstraint(excess + 2 * used, ub=2 - constant),
        "the distance counts each rise": LinearConstraint(chance - rise, ub=now),
    }
    # Several equilibria are often equally near, and scipy's versions would pick different ones.
    tie_break = np.geomspace(1.1, 1, sets)[group]
    with _without_debugging_lines():
        found = milp(
            tie_break @ rise,
            integrality=used.sum(axis=0),
            bounds=Bounds(-least.sum(axis=0), 1),
            constraints=list(constraints.values()),
            options={"mip_rel_gap": 0},
        )
    return (chance @ found.x, used @ found.x >= 0.5) if found.success else None


@contextmanager
def _without_debugging_lines() -> Iterator[None]:
    """Drop the lines that HiGHS, scipy's optimiser, sometimes prints whatever its options say.

    It prints from C, so the process's own output is caught. What other threads wrote is passed on.
    """
    with STDOUT_LOCK, ExitStack() as files:
        try:
            output = files.enter_context(os.fdopen(os.dup(STDOUT), "wb"))
            caught = files.enter_context(TemporaryFile())
        except OSError:  # A program may have no output, or nowhere to write.
            yield
            return
        os.dup2(caught.fileno(), STDOUT)
        try:
            yield
        finally:
            os.dup2(output.fileno(), STDOUT)
            caught.seek(0)
            output.writelines(line for line in caught if not line.startswith(b"Highs"))
