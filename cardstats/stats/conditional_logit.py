"""The conditional logit, which judges each trial among those who played in it.

A player has the weight exp(skill + effect of the seat). Given how many had the event in a trial,
each set of that many players has a chance in proportion to the product of their weights. Skills are
fitted under a normal prior, since free ones run to infinity for people with a game or two.

Within a trial, the outcomes have the covariance W = diag(d) - dd' / sum(d). That is exact if one
player stands apart or all are alike, and otherwise it is Hajek's approximation. A product with W
takes one pass over the rows, so the skills' equations are solved by conjugate gradients.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy import ndarray
from scipy.sparse.linalg import LinearOperator, cg

from cardstats.results.games import UNKNOWN, Games

PRECISION = 1 / 2**2  # Of the prior on skills, whose standard deviation is 2.
SETTLED = 1e-5  # A step in the skills that is too small to take.


class Scores(NamedTuple):
    """Each group's events beyond those expected if seats do not matter, and their covariance."""

    excess: ndarray
    covariance: ndarray


class ConditionalLogit:
    """The model of some games, whose rows each belong to one of some groups of seats.

    Trials that are alike but for their outcome are worked out once, and weighted.
    """

    def __init__(self, games: Games, group: ndarray) -> None:
        had, events = games.had, np.bincount(games.trial, games.had).astype(int)
        person = np.zeros(len(had), int) if games.person is None else games.person.copy()
        if games.person is not None:  # Someone who is not named is taken to play only once.
            unnamed = person == UNKNOWN
            person[unnamed] = len(games.people) + np.arange(unnamed.sum())
        self.people, self.groups = int(person.max()) + 1, int(group.max()) + 1
        self.by_person, self.by_group = np.bincount(person, had), np.bincount(group, had)

        hashes = pd.util.hash_array(person.astype(np.int64) * self.groups + group + 1)
        kinds = np.add.reduceat(hashes, games.starts) + events.astype(np.uint64)
        _, first, repeats = np.unique(kinds, return_index=True, return_counts=True)
        sizes, events = games.sizes[first], events[first]
        self.starts = sizes.cumsum() - sizes
        self.trial = np.arange(len(first)).repeat(sizes)
        rows = np.arange(len(self.trial)) + (games.starts[first] - self.starts)[self.trial]
        self.person, self.group, self.repeats = person[rows], group[rows], repeats[self.trial]
        self.shapes = list(self._shapes(sizes, events))
        self.skills = np.zeros(self.people)  # Each fit starts from the last.

    def _shapes(self, sizes: ndarray, events: ndarray) -> Iterator[tuple[ndarray, int]]:
        """Yield the rows, by player and trial, of the trials with each size and count of events."""
        for size, count in sorted(set(zip(sizes.tolist(), events.tolist(), strict=True))):
            yield np.arange(size)[:, None] + self.starts[(sizes == size) & (events == count)], count

    def scores(self, effects: ndarray | None = None) -> Scores:
        """Fit the skills, given each group's effect, and compare the groups' events with that."""
        offset = np.zeros(len(self.group)) if effects is None else effects[self.group]
        for _ in range(200):  # Newton's method.
            expected, spread = self._moments(self.skills[self.person] + offset)
            slope = self.by_person - np.bincount(self.person, expected) - PRECISION * self.skills
            step = self._solve(spread, slope, 1e-2)
            if np.abs(step).max() < SETTLED:
                break
            self.skills += step / max(1, np.abs(step).max())
        covariance = np.empty((self.groups, self.groups))
        for group in range(self.groups - 1):
            member = (self.group == group).astype(float)
            like_skill = self._solve(
                spread, np.bincount(self.person, self._w(spread, member)), 1e-6
            )
            rest = self._w(spread, member - like_skill[self.person])
            covariance[group] = np.bincount(self.group, rest)
        covariance[-1] = -covariance[:-1].sum(axis=0)  # The groups' events have a fixed total.
        return Scores(self.by_group - np.bincount(self.group, expected), covariance)

    def _moments(self, log_weights: ndarray) -> tuple[ndarray, ndarray]:
        """Return each row's expected events, and its d."""
        chance, spread = np.empty(len(log_weights)), np.empty(len(log_weights))
        for rows, events in self.shapes:
            logs = log_weights[rows] - log_weights[rows].mean(axis=0)
            if 2 * events <= len(rows):
                chance[rows], spread[rows] = _inclusion(np.exp(logs), events)
            else:
                escapes, spread[rows] = _inclusion(np.exp(-logs), len(rows) - events)
                chance[rows] = 1 - escapes
        return self.repeats * chance, self.repeats * spread.clip(1e-100)

    def _w(self, spread: ndarray, values: ndarray) -> ndarray:
        """Multiply a value for each row by W."""
        means = np.add.reduceat(spread * values, self.starts) / np.add.reduceat(spread, self.starts)
        return spread * (values - means[self.trial])

    def _solve(self, spread: ndarray, target: ndarray, tolerance: float) -> ndarray:
        """Divide by the curvature of the log posterior in the skills."""

        def curvature(skills: ndarray) -> ndarray:
            by_row = self._w(spread, skills[self.person])
            return np.bincount(self.person, by_row) + PRECISION * skills

        shape, diagonal = (self.people,) * 2, np.bincount(self.person, spread) + PRECISION
        jacobi = LinearOperator(shape, lambda values: values / diagonal, dtype=float)
        operator = LinearOperator(shape, curvature, dtype=float)
        return cg(operator, target, rtol=tolerance, atol=1e-9, M=jacobi)[0]


def _inclusion(weights: ndarray, count: int) -> tuple[ndarray, ndarray]:
    """Return each player's chance of being among `count` who are chosen, and d, by trial."""
    if count <= 1:
        chance = count * weights / weights.sum(axis=0)
        return chance, chance
    # before[i, k] sums the products of k weights among the players before i. So does after[i, k].
    before, after = np.zeros((2, len(weights), count, weights.shape[1]))
    for sums, in_turn in (before, weights), (after[::-1], weights[::-1]):
        sums[:, 0] = 1
        for player, weight in enumerate(in_turn[:-1]):
            sums[player + 1, 1:] = sums[player, 1:] + weight * sums[player, :-1]
    ways = weights * (before * after[:, ::-1]).sum(axis=1)
    chance = count * ways / ways.sum(axis=0)
    variance = (chance * (1 - chance)).clip(1e-12)
    shares = variance / variance.sum(axis=0)
    return chance, variance / (1 - (shares**2).sum(axis=0)).clip(0.5)  # So that W has their trace.


def tie_correction(games: Games, group: ndarray) -> tuple[float, float]:
    """Return the scale and degrees of freedom of the score statistic, given who tied with whom.

    The model takes any set of players to be as likely to tie as any other, and teams are not. So
    in trials with ties, the model's covariance is replaced by the products of the residuals. The
    eigenvalues of that over the model's give Rao and Scott's second-order correction.
    """
    shape = len(games.sizes), int(group.max()) + 1
    cell, sizes = np.ravel_multi_index((games.trial, group), shape), games.sizes
    played, had = (
        np.bincount(cell, weights, shape[0] * shape[1]).reshape(shape)
        for weights in (None, games.had)
    )
    events = had.sum(axis=1)
    spread = events * (sizes - events) / (sizes * (sizes - 1).clip(1))
    tied = np.minimum(events, sizes - events) > 1

    def modelled(weights: ndarray) -> ndarray:
        return np.diag(weights @ played) - (played.T * weights / sizes) @ played

    variances, directions = np.linalg.eigh(modelled(spread))
    whitened = directions[:, variances > 1e-9] / np.sqrt(variances[variances > 1e-9])
    residuals = (had - played * (events / sizes)[:, None])[tied] @ whitened
    effects = whitened.T @ modelled(spread * ~tied) @ whitened + residuals.T @ residuals
    if not tied.any() or effects.trace() < 1e-9:
        return 1.0, float(len(effects))
    # A trial's product with itself would overstate how uneven the eigenvalues are.
    squares = np.sum(effects**2) - np.sum(np.sum(residuals**2, axis=1) ** 2)
    freedom = effects.trace() ** 2 / max(squares, effects.trace() ** 2 / len(effects))
    return float(effects.trace() / freedom), float(freedom)
