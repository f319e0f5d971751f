"""The conditional logit, which judges each trial among those who played in it.

A player has the weight exp(skill + effect of the seat). Given how many had the event in a trial,
each set of that many players has a chance in proportion to the product of their weights. Skills are
fitted under a normal prior, since free ones run to infinity for people with a game or two.

Within a trial, the outcomes have the covariance W = diag(d) - dd' / sum(d). That is exact if one
player stands apart or all are alike, and otherwise it is Hajek's approximation. A product with W
takes one pass over the rows, so the equations are solved by conjugate gradients.

The score counts only the part of the seating that the people and their past results do not
explain. So it does not matter if the strong, or the last winner, tend to take some seat.
"""

from functools import cache
from math import sqrt

import numpy as np
from numpy import ndarray
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg

from cardstats.results.games import Games

PRECISION = 1 / 2**2  # Of the prior on skills, whose standard deviation is 2.
RIDGE = 1e-6  # Enough to make the regression's solution unique, and no more.
SETTLED = 1e-5  # A step in the skills that is too small to take.


class ConditionalLogit:
    """The score test of some games, whose rows each belong to a group of seats."""

    method = "conditional logit score test"

    def __init__(self, games: Games, group: ndarray, fair: float, random_seats: bool) -> None:
        self.random_seats = random_seats
        past = np.zeros((len(group), 0))
        if games.people and not random_seats:
            past = games.past_results
        # Trials that are alike in every way are worked out once, and weighted.
        rows, sizes, repeats = games.distinct_trials(group, *past.T)
        self.starts, self.trial = sizes.cumsum() - sizes, np.arange(len(sizes)).repeat(sizes)
        self.had, self.repeats = games.had[rows], repeats[self.trial]
        self.seated = np.eye(group.max() + 1)[:, group[rows]]
        self.skills = np.zeros(games.identities.max() + 1)  # Each fit starts from the last.
        self.people = sparse.eye_array(len(self.skills), format="csr")[games.identities[rows]]
        self.regressors = sparse.hstack([self.people, sparse.csr_array(past[rows])])

        events = np.add.reduceat(self.had * 1, self.starts)
        self.tied = np.minimum(events, sizes - events) > 1
        self.shapes = [  # The rows, by player and trial, for each size and count of events.
            (np.arange(size)[:, None] + self.starts[(sizes == size) & (events == count)], count)
            for size, count in sorted(set(zip(sizes.tolist(), events.tolist(), strict=True)))
        ]
        self.scores = cache(self._scores)
        self.excess, self.covariance = self.scores(0)
        if (self.tied | (events % sizes == 0)).all():  # Only teams: compare those, not their seats.
            seen = np.add.reduceat(self.seated * (self.had - games.fair[rows]), self.starts, axis=1)
            onto = seen @ np.linalg.pinv(seen, 1e-9)
            self.excess, self.covariance = onto @ self.excess, onto @ self.covariance @ onto
        self.information = self.covariance.diagonal()
        # Fitted skills inflate an effect by about the share of the degrees of freedom they take.
        taken = (len(self.skills) - 1) / max(1, len(group) - len(games.sizes))
        self.bias = taken * fair / sqrt(max(self.information[0], PRECISION))

    def given(self, effect: float) -> tuple[float, float]:
        """Fit the skills again, with this effect for the first group."""
        excess, covariance = self.scores(effect)
        return excess[0], covariance[0, 0]

    def _scores(self, effect: float) -> tuple[ndarray, ndarray]:
        for _ in range(200):  # Newton's method.
            chance, spread = self._moments(self.people @ self.skills + effect * self.seated[0])
            errors = self.repeats * (self.had - chance)
            slope = np.bincount(self.people.indices, errors) - PRECISION * self.skills
            step = self._solve(self.people, PRECISION, spread, slope, 1e-2)
            if np.abs(step).max() < SETTLED:
                break
            self.skills += step / max(1, np.abs(step).max())

        ridge = PRECISION if self.random_seats else RIDGE
        targets = (self._w(spread, seat) @ self.regressors for seat in self.seated[:-1])
        fits = np.array([self._solve(self.regressors, ridge, spread, t, 1e-6) for t in targets])
        fits = np.vstack([fits, -fits.sum(axis=0)])  # The groups together are everyone.
        residuals = self.seated - fits @ self.regressors.T
        # Teams do not tie as the model says, so a tied trial's variance is its squared score.
        ties = np.add.reduceat(residuals * errors / np.sqrt(self.repeats), self.starts, axis=1)
        ties, untied = ties[:, self.tied], residuals * ~self.tied[self.trial]
        covariance = ties @ ties.T + np.array([self._w(spread, row) for row in untied]) @ untied.T
        if self.random_seats:  # The prior on skills then counts as evidence.
            return self.seated @ errors, covariance + PRECISION * fits @ fits.T
        return residuals @ errors, covariance

    def _moments(self, log_weights: ndarray) -> tuple[ndarray, ndarray]:
        """Return each row's chance of the event, and its d."""
        chance, spread = np.empty(len(log_weights)), np.empty(len(log_weights))
        for rows, events in self.shapes:
            logs = log_weights[rows] - log_weights[rows].mean(axis=0)
            if 2 * events <= len(rows):
                chance[rows], spread[rows] = _inclusion(np.exp(logs), events)
            else:
                escapes, spread[rows] = _inclusion(np.exp(-logs), len(rows) - events)
                chance[rows] = 1 - escapes
        return chance, self.repeats * spread.clip(1e-100)

    def _w(self, spread: ndarray, values: ndarray) -> ndarray:
        """Multiply a value for each row by W."""
        means = np.add.reduceat(spread * values, self.starts) / np.add.reduceat(spread, self.starts)
        return spread * (values - means[self.trial])

    def _solve(
        self, columns: sparse.csr_array, ridge: float, spread: ndarray, target: ndarray, rtol: float
    ) -> ndarray:
        """Solve (X'WX + ridge) b = target for b, where X is these columns."""
        shape, turned = (len(target),) * 2, columns.T
        diagonal = turned.power(2) @ spread + ridge
        jacobi = LinearOperator(shape, lambda b: b / diagonal, dtype=float)
        curvature = LinearOperator(
            shape, lambda b: turned @ self._w(spread, columns @ b) + ridge * b, dtype=float
        )
        return cg(curvature, target, rtol=rtol, atol=1e-9, M=jacobi)[0]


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
