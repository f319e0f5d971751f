"""Where the loser deals, or the winner starts, seats are tested by reordering the trials.

There the seat is the last outcome, so skills fitted to the same outcomes are biased (Nickell). But
in a run of trials among the same people, if seats do not matter, the outcomes are as likely in any
order, and each carries with it the seating that it led to. The first seating and the last outcome
stay put. Taken as one more step, they close the run into a random cycle, in which s is followed by
t with chance 1 / (n - 1), and any two links that fit occur with chance 1 / ((n - 1)(n - 2)). That
gives the exact mean and covariance of each seat's events.
"""

import numpy as np
import pandas as pd
from numpy import ndarray
from scipy.special import expit, logit

from cardstats.results.games import UNKNOWN, Games
from cardstats.stats.conditional_logit import Scores

NEARLY_ALWAYS = 0.9  # A rule is still the rule if it is sometimes forgotten.
OFTEN = 0.25  # If tables play on less often than this, following the rule may be coincidence.


def runs_of(games: Games) -> ndarray | None:
    """Return the trials that begin runs, if the last outcome decides who is first or last."""
    if games.person is None or UNKNOWN in games.person:
        return None
    tables = np.add.reduceat(pd.util.hash_array(games.person + 1), games.starts)
    same = tables[1:] == tables[:-1]
    if games.date is not None:
        same &= np.diff(games.date[games.starts]) == 0
    if same.sum() <= OFTEN * len(tables):
        return None
    seat, _ = games.groups
    for end in np.maximum, np.minimum:
        at_the_end = seat == end.reduceat(seat, games.starts)[games.trial]
        if at_the_end.sum() != len(tables):  # Several players' seats are unknown.
            continue
        holder = games.person[at_the_end]
        next_there = games.person == np.roll(holder, -1)[games.trial]
        follows = same & np.logical_or.reduceat(games.had & next_there, games.starts)[:-1]
        # A deal that stays put or passes round goes to the same seat each time, whoever lost.
        by_seat = np.bincount(seat[next_there & np.append(same, False)[games.trial]])
        if follows.sum() >= NEARLY_ALWAYS * same.sum() and follows.sum() > by_seat.max():
            return np.flatnonzero(np.append(True, ~follows))
    return None


class Reorderings:
    """All the orders of some runs of games, whose rows each belong to a group of seats."""

    def __init__(self, games: Games, group: ndarray, runs: ndarray) -> None:
        assert games.person is not None
        groups, order = int(group.max()) + 1, np.lexsort((games.person, games.trial))
        observed, covariance = np.zeros(groups), np.zeros((groups, groups))
        mean, first_group = np.zeros(groups), [np.zeros((4, 0))]
        lengths, sizes = np.diff(runs, append=len(games.sizes)), games.sizes[runs]
        for n, size in sorted(set(zip(lengths.tolist(), sizes.tolist(), strict=True))):
            if n < 3:  # There is only one cycle.
                continue
            firsts = games.starts[runs[(lengths == n) & (sizes == size)]]
            rows = order[firsts[:, None] + np.arange(n * size)].reshape(-1, n, size)
            had, seated = games.had[rows].astype(float), np.eye(groups)[group[rows]]
            led_to = np.roll(seated, -1, axis=1)
            means, covariances = _moments(had, led_to)
            observed += np.einsum("rspj,rsp->j", seated, had)
            mean, covariance = mean + means.sum(axis=0), covariance + covariances.sum(axis=0)
            bounds = _bounds(had, led_to[..., 0])
            first_group.append(np.array([means[:, 0], covariances[:, 0, 0], *bounds]))
        self.scores = Scores(observed - mean, covariance)
        self.first_group = np.hstack(first_group)

    def given(self, effect: float) -> tuple[float, float]:
        """Return the first group's excess and its variance, at this log odds ratio.

        That weights each order by the odds ratio for each of the group's events. A run's mean is
        then taken to follow a logistic curve between its bounds, with its exact slope at 0.
        """
        varies = self.first_group[1] > 1e-9
        mean, variance, least, most = self.first_group[:, varies]
        fair = (mean - least) / (most - least)
        slope = variance / ((most - least) * fair * (1 - fair))
        chance = expit(logit(fair) + slope * effect)
        shift, spread = (most - least) * (chance - fair), (most - least) * chance * (1 - chance)
        return self.scores.excess[0] - shift.sum(), spread @ slope


def _moments(had: ndarray, led_to: ndarray) -> tuple[ndarray, ndarray]:
    """Return each run's mean and covariance. Axes are run r, step s, people p and q, group j."""
    n = had.shape[1]
    itself = np.einsum("rspj,rsp->rsj", led_to, had)  # No step can follow itself.
    leaving = np.einsum("rspj,rp->rsj", led_to, had.sum(axis=1)) - itself
    entering = np.einsum("rpj,rsp->rsj", led_to.sum(axis=1), had) - itself
    total = leaving.sum(axis=1)
    pairs, crossed = np.einsum("rsp,rsq->rpq", had, had), np.einsum("rspj,rsq->rpqj", led_to, had)
    # Sums over two links: any two, the same one twice, and those that can be in one cycle.
    any_two = _products(total, total)
    same = _products(led_to, pairs[:, None] @ led_to) - _products(itself, itself)
    there_and_back = _products(crossed, crossed.swapaxes(1, 2)) - _products(itself, itself)
    sharing_an_end = _products(leaving, leaving) + _products(entering, entering) - same
    fitting = any_two - sharing_an_end - there_and_back
    return total / (n - 1), same / (n - 1) + fitting / ((n - 1) * (n - 2)) - any_two / (n - 1) ** 2


def _products(first: ndarray, second: ndarray) -> ndarray:
    """Sum the products of each two groups, which are the last axis, within each run."""
    shape = len(first), -1, first.shape[-1]
    return first.reshape(shape).swapaxes(1, 2) @ second.reshape(shape)


def _bounds(had: ndarray, led_to: ndarray) -> tuple[ndarray, ndarray]:
    """Bound a seat's events in each run, from each person's events and turns in that seat."""
    n, events, turns = had.shape[1], had.sum(axis=1), led_to.sum(axis=1)
    # Steps that could only link up with one another must leave a gap, for the cycle to go on.
    closed = (had == led_to).all(axis=1) & (turns > 0) & (turns < n)
    return (events + turns - n).clip(0).sum(axis=1), (np.minimum(events, turns) - closed).sum(
        axis=1
    )
