"""What pair counts say about variances. Sums are Python ints, so that nothing cancels or wraps."""

from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy import ndarray

from cardstats.results.chances import Chances
from cardstats.results.tally import Tally


def pairs_of(result: Tally | Chances) -> ndarray | None:
    """Return `joint`, which for a game without ties is known even if it was not recorded."""
    if result.joint is not None or result.can_tie:
        return result.joint
    return np.diag(result.counts if isinstance(result, Tally) else result.probabilities)


class Sums(NamedTuple):
    """Sums over trials, where x is 1 if a seat had the event and t is how many seats did."""

    x: list[int]
    xt: list[int]
    t: int
    tt: int

    def squares_about(self, seat: int, share: Fraction) -> Fraction:
        """Return the sum of (x - share * t) squared."""
        return self.x[seat] - 2 * share * self.xt[seat] + share**2 * self.tt

    def design_effect(self, seat: int, scatter: Fraction) -> float:
        """Return `scatter` over its value if every event fell independently on some seat.

        Adding 1 to both keeps the ratio near 1 until there are events enough to estimate it.
        """
        independent = Fraction(self.x[seat] * (self.t - self.x[seat]), self.t)
        return float((scatter + 1) / (independent + 1))


def sums_of(tally: Tally) -> Sums | None:
    """Return the sums, if the tally has pair counts."""
    if (pairs := pairs_of(tally)) is None:
        return None
    counts, rows = tally.counts.tolist(), [sum(row) for row in pairs.tolist()]
    return Sums(counts, rows, sum(counts), sum(rows))
