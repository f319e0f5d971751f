"""How unfair can the table be?"""

from dataclasses import dataclass
from math import comb, log

import numpy as np

from cardstats import checks
from cardstats.results.column_kinds import Difference
from cardstats.results.tally import Tally
from cardstats.stats.contrasts import Contrast, between, estimated
from cardstats.stats.tails import normal_quantile
from cardstats.stats.ties import discordant_counts
from cardstats.stats.verdicts import Verdict, bound_in_points, measure_of, measured


@dataclass(frozen=True, kw_only=True, eq=False)
class LargestGap(Verdict):
    """Limits `low` and `high` for the highest seat's rate minus the lowest's.

    `observed` is that gap in the counts, which noise inflates. `measure` is ``"rate"``, or
    ``"share"`` if the number of trials is unknown.
    """

    low: Difference
    high: Difference
    observed: Difference
    measure: str
    method: str


def largest_gap(tally: Tally, *, confidence_level: float = 0.95) -> LargestGap:
    """Bound the largest gap between two seats' rates: how unfair the table can be.

    The limits hold whatever the ties, with or without pair counts.

    Parameters
    ----------
    tally : Tally
    confidence_level : float, default 0.95

    Returns
    -------
    LargestGap

    Examples
    --------
    >>> import cardstats as cs
    >>> print(cs.stats.largest_gap(cs.Tally.from_counts([30, 36, 34], trials=100)))
    With 95% confidence, no two seats differ in their rate per hand by more than 23 percentage
    points.
    """
    checks.instance("tally", tally, Tally)
    alpha = 1 - checks.level("confidence_level", confidence_level)
    gaps, discordant = np.subtract.outer(tally.counts, tally.counts), discordant_counts(tally)

    # The upper limit need only hold for the pair whose true gap is largest, so it is uncorrected.
    high = estimated(_most_open(gaps, discordant, tally, alpha), tally, alpha)[2]

    # The lower limit is that of the pair that looks best, so it must hold for all pairs at once.
    alpha_each = alpha / comb(tally.players, 2)
    promise = gaps - normal_quantile(alpha_each) * np.sqrt(discordant)
    np.fill_diagonal(promise, -np.inf)
    a, b = np.unravel_index(promise.argmax(), promise.shape)
    best = between(tally, int(a), int(b))
    low = max(0.0, estimated(best, tally, alpha_each)[1])

    (least, most), differ = bound_in_points(low, high), f"differ in their {measured(tally)} by"
    finding = f"no two seats {differ} more than {most}"
    if low:
        finding = f"the highest and lowest seats {differ} between {least} and {most}"
    return LargestGap(
        low=low,
        high=high,
        observed=float(np.ptp(tally.rates if tally.trials else tally.shares)),
        measure=measure_of(tally),
        method=f"limits from {best.method}s",
        sentence=f"With {100 * confidence_level:g}% confidence, {finding} percentage points.",
    )


def _most_open(gaps: np.ndarray, discordant: np.ndarray, tally: Tally, alpha: float) -> Contrast:
    """Find the pair with the highest upper limit, without working out all of up to 1,275."""
    out_of = tally.trials or int(tally.counts.sum()) or 1
    pairs = (gaps >= 0) & ~np.eye(tally.players, dtype=bool)
    kinds = np.unique(np.column_stack([gaps[pairs], discordant[pairs]]), axis=0)
    # No exact limit passes the normal one by more than this allowance for small counts.
    ceilings = kinds[:, 0] + normal_quantile(alpha) * np.sqrt(kinds[:, 1]) + log(2 / alpha)
    highest, found = -np.inf, Contrast("", 0, 0)
    for kind in np.argsort(-ceilings):
        if ceilings[kind] < highest * out_of:
            break
        gap, trials = kinds[kind].tolist()
        contrast = Contrast("", (trials + gap) // 2, (trials - gap) // 2)
        if (high := contrast.interval(out_of, alpha)[2]) > highest:
            highest, found = high, contrast
    return found
