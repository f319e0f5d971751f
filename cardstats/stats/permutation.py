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

from cardstats.results.games import UNKNOWN, Games
from cardstats.stats.conditional_logit import Scores

NEARLY_ALWAYS = 0.9  # A rule is still the rule if it is sometimes forgotten.


def runs_of(games: Games) -> ndarray | None:
    """Return the trials that begin runs, if the last outcome decides who is first or last."""
    if games.person is None or UNKNOWN in games.person:
        return None
    tables = np.add.reduceat(pd.util.hash_array(games.person + 1), games.starts)
    same = tables[1:] == tables[:-1]
    if games.date is not None:
        same &= np.diff(games.date[games.starts]) == 0
    if not same.any():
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


def permutation_scores(games: Games, group: ndarray, runs: ndarray) -> Scores:
    """Compare each group's events with their mean over all orders."""
    assert games.person is not None
    groups, order = int(group.max()) + 1, np.lexsort((games.person, games.trial))
    excess, covariance = np.zeros(groups), np.zeros((groups, groups))
    lengths, sizes = np.diff(runs, append=len(games.sizes)), games.sizes[runs]
    for n, size in set(zip(lengths.tolist(), sizes.tolist(), strict=True)):
        if n < 3:  # There is only one cycle.
            continue
        firsts = games.starts[runs[(lengths == n) & (sizes == size)]]
        rows = order[firsts[:, None] + np.arange(n * size)].reshape(-1, n, size)
        # The axes are the run r, steps s, people p and q, and groups j and k.
        had, seated = games.had[rows].astype(float), np.eye(groups)[group[rows]]
        led_to = np.roll(seated, -1, axis=1)
        itself = np.einsum("rspj,rsp->rsj", led_to, had)  # No step can follow itself.
        leaving = np.einsum("rspj,rp->rsj", led_to, had.sum(axis=1)) - itself
        entering = np.einsum("rpj,rsp->rsj", led_to.sum(axis=1), had) - itself
        total = leaving.sum(axis=1)
        pairs = np.einsum("rsp,rsq->rpq", had, had)
        crossed = np.einsum("rspj,rsq->rpqj", led_to, had)
        alike = _products(led_to, pairs[:, None] @ led_to) - _products(itself, itself)
        there_and_back = _products(crossed, crossed.swapaxes(1, 2)) - _products(itself, itself)
        apart = total.T @ total - _products(leaving, leaving) - _products(entering, entering)
        covariance += (apart + alike - there_and_back) / ((n - 1) * (n - 2))
        covariance += alike / (n - 1) - total.T @ total / (n - 1) ** 2
        excess += np.einsum("rspj,rsp->j", seated, had) - total.sum(axis=0) / (n - 1)
    return Scores(excess, covariance)


def _products(first: ndarray, second: ndarray) -> ndarray:
    """Sum the products of each two groups, which are the last axis, over all the other axes."""
    return first.reshape(-1, first.shape[-1]).T @ second.reshape(-1, second.shape[-1])
