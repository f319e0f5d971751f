"""Listing and sampling a user's compiled game for best play, as `decisions` does in Python."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numba
import numpy as np
from numpy import ndarray

from cardstats.engines.generic.enumeration import PathChance, follow
from cardstats.engines.own.compiled import PATHS_AT_ONCE, explaining, explored_paths
from cardstats.engines.own.compiled_chance import new_state, next_path
from cardstats.engines.own.compiler import playing, values_for
from cardstats.engines.own.decisions import NO_CHOICE, Paths, PlainPlayer

MOST_LISTED_STEPS = 10**8  # Fewer than `solve` takes, since the paths are kept.


class CompiledPlayer(PlainPlayer):
    """Plays through numba. A trial that goes wrong is played again in Python, for the message."""

    def paths(self, progress: bool | None) -> Iterator[Paths]:
        """List every path, merging neighbours that have the same choices and ending."""
        game = replace(self.game, strategy=None).as_played()
        state = new_state(game, exploring=True, table=self.sets.table)
        for rows, weights in explored_paths(game, state, _listed, MOST_LISTED_STEPS, progress):
            if state["amiss"][0]:
                path = state["branches"][0, : state["depth"][0]].tolist()
                follow(game, chance := PathChance(game, path))
                self._check_once(chance)
                self.sets.update()
            order = np.lexsort(rows.T)
            rows, weights = rows[order], weights[order]
            firsts = np.flatnonzero(np.append(True, (rows[1:] != rows[:-1]).any(axis=1)))
            cells = np.ascontiguousarray(rows[firsts, :-1].T, np.int32)
            events = rows[firsts, -1] >> np.arange(game.players)[:, None] & 1 == 1
            yield Paths(cells, events, np.add.reduceat(weights, firsts))

    def sample(self, seed: int, trials: range, seats: Sequence[int], counts: ndarray) -> None:
        """Try each move of these seats in some trials."""
        game = self.game
        state = new_state(game, seed, table=self.sets.table)
        asked = values_for(game), trials.start, trials.stop, np.array(seats), counts
        compiled = partial(_sample, playing(game), state, *asked)
        again = partial(super().sample, seed, seats=seats, counts=counts)
        explaining(game, state, compiled, lambda k: again(range(k, k + 1)))


@numba.njit(nogil=True)
def _listed(play: Any, state: ndarray, values: Any) -> tuple[tuple[ndarray, ndarray], int, int]:
    """Go down the next paths, and give each a row of its cells and then its mask."""
    chance, paths, forks = state[0], 0, 0
    rows = np.empty((PATHS_AT_ONCE, chance.players + 1), np.int64)
    weights = np.empty(PATHS_AT_ONCE)
    while paths < PATHS_AT_ONCE and chance.given >= 0 and not chance.amiss:
        rows[paths, -1] = play(chance, 0, values)
        weights[paths] = chance.numerator / chance.denominator
        for seat in range(chance.players):
            rows[paths, seat] = NO_CHOICE
            if chance.choosers >> seat & 1:
                rows[paths, seat] = chance.firsts[seat] + chance.moves[seat]
                weights[paths] *= chance.options[seat]
        paths, forks = paths + 1, forks + chance.depth
        if not chance.amiss:
            chance.given = next_path(chance.branches, chance.widths, chance.depth)
    return (rows[:paths], weights[:paths]), paths, forks


@numba.njit(nogil=True)
def _sample(
    play: Any, state: ndarray, values: Any, start: int, stop: int, seats: ndarray, counts: ndarray
) -> None:
    chance = state[0]
    reached, had_event, differed = counts.T
    for trial in range(start, stop):
        chance.changed = -1
        ending = play(chance, trial, values)
        choosers = chance.choosers
        for seat in seats:
            if not choosers >> seat & 1 or chance.amiss:
                continue
            # Only a trial that is unchanged writes these.
            first, made = chance.firsts[seat], chance.moves[seat]
            for move in range(chance.options[seat]):
                other = ending
                if move != made:
                    chance.changed, chance.changed_to = seat, move
                    other = play(chance, trial, values)
                reached[first + move] += 1
                had_event[first + move] += other >> seat & 1
                differed[first + move] += (other ^ ending) >> seat & 1
        if chance.amiss:
            raise ValueError("a seat chose twice, or there was no room for a choice")
