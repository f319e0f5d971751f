"""A Mantel-Haenszel test, which compares each trial with the later ones at the same table.

If seats do not matter, a table's outcomes are as likely in any order. So a trial's outcome is a
random draw from its own and the later ones, however the earlier ones decided its seating. That
gives each seat's events an exact mean and covariance, with no skills to fit.
"""

from math import exp, sqrt

import numpy as np
from numpy import ndarray

from cardstats.results.games import Games

BIAS_PER_TABLE = 0.04  # The most that was found by simulation, where results decide the seats.


class MantelHaenszel:
    """The test of some games, whose rows each belong to a group of seats."""

    method = "Mantel-Haenszel test against later games"

    def __init__(self, games: Games, group: ndarray, fair: float) -> None:
        table, lengths = np.unique(games.tables, return_inverse=True, return_counts=True)[1:]
        order = np.argsort(table, kind="stable")
        ahead = lengths.cumsum()[table[order]] - np.arange(len(order))  # With the trial itself.
        if len(set(lengths[lengths > 1])) > 1:
            # Results may have ended play, as in a match of first to three, so drop the last trial.
            ahead -= lengths[table[order]] > 2
        compared = (ahead > 0) & (lengths[table[order]] > 1)
        order, ahead = order[compared], ahead[compared]

        groups, by_person = int(group.max()) + 1, np.lexsort((games.identities, games.trial))
        self.excess, self.covariance = np.zeros(groups), np.zeros((groups, groups))
        slope, strata, moves_on = np.zeros(groups), [np.zeros((6, 0))], True
        for size in np.unique(sizes := games.sizes[order]):
            rows = by_person[games.starts[order[sizes == size], None] + np.arange(size)]
            left = ahead[sizes == size]
            # The axes are the trial t, the person p and the group j.
            had, seated = games.had[rows] * 1.0, np.eye(groups)[group[rows]]
            mean, squares = (_mean_from(v, left) for v in (had, had[:, :, None] * had[:, None]))
            spread = (squares - mean[:, :, None] * mean[:, None]) @ seated
            self.excess += np.einsum("tpj,tp->j", seated, had - mean)
            self.covariance += np.tensordot(seated, spread, ((0, 1), (0, 1)))
            # An effect shows only as far as the later trials are seated differently.
            moved = seated - _mean_from(seated, left)
            slope += np.einsum("tpj,tpj,t->j", spread, moved, left / (left - 1).clip(1))
            strata.append(_strata(had, there := seated[..., 0], left))
            moves_on &= not (there * np.roll(there, -1, axis=0))[left > 1].any()
        self.strata = np.hstack(strata)
        self.information = slope.clip(0) ** 2 / self.covariance.diagonal().clip(1e-9)
        # If nobody ever keeps the seat, results did not decide who has it.
        self.bias = 0 if moves_on else BIAS_PER_TABLE * np.sum(lengths > 1) / sqrt(fair or 1)

    def given(self, effect: float) -> tuple[float, float]:
        """Undo this effect, by weighting the seat's events by 1 over the odds ratio."""
        undo, (had, share), later = exp(-effect), self.strata[:2], self.strata[2:]
        hits, misses = later[0] + undo * later[1], later[2] + undo * later[3]
        excess = share @ (had * undo * misses - (1 - had) * hits)
        # Two trials that disagree add their squared weight. That vanishes if all such pairs point
        # one way, so it is kept above its mean for a table of two.
        pairs = np.where(had, later[2:], later[:2]) * share**2
        squares = np.sum(pairs * undo ** (2 * np.array([had, had + 1])))
        variance = undo * share**2 @ (hits * misses) + max(squares, undo**2 * pairs.sum())
        return excess * sqrt(self.covariance[0, 0] / variance), self.covariance[0, 0]


def _mean_from(values: ndarray, left: ndarray) -> ndarray:
    """Average each trial's values with the later ones, given how many its table has `left`."""
    sums = np.concatenate([np.zeros_like(values[:1]), values.cumsum(axis=0)])
    return ((sums[np.arange(len(left)) + left] - sums[:-1]).T / left).T


def _strata(had: ndarray, there: ndarray, left: ndarray) -> ndarray:
    """Return whether the seat had each trial's event, 1 / `left`, and its holder's later trials.

    Those are counted with the event and then without, each split by whether the seat had it.
    """
    seat_had = (had * there).sum(axis=1, keepdims=True)
    kinds = [holder * seat for holder in (had, 1 - had) for seat in (1 - seat_had, seat_had)]
    later = [((_mean_from(v, left) * left[:, None] - v) * there).sum(axis=1) for v in kinds]
    return np.array([seat_had[:, 0], 1 / left, *np.rint(later)])
