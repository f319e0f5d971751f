"""Confidence intervals for each seat."""

from fractions import Fraction
from itertools import repeat

import numpy as np
import pandas as pd

from cardstats import checks
from cardstats.results.tally import Tally
from cardstats.stats.moments import sums_of
from cardstats.stats.tails import clopper_pearson


def intervals(
    tally: Tally,
    *,
    measure: str = "rate",
    confidence_level: float = 0.95,
    simultaneous: bool = False,
) -> pd.DataFrame:
    """Estimate each seat's rate or share, with a confidence interval.

    Rates get Clopper-Pearson intervals, which never cover less often than promised. Shares get the
    same on the number of events, which pair counts correct for ties (Korn and Graubard's method).

    Parameters
    ----------
    tally : Tally
    measure : {"rate", "share"}, default "rate"
        The rate per trial, or the share of all events.
    confidence_level : float, default 0.95
    simultaneous : bool, default False
        Widen the intervals so that all of them hold at once (Bonferroni).

    Returns
    -------
    DataFrame
        By seat: `estimate`, `low` and `high`. ``attrs["method"]`` names the method.

    Examples
    --------
    >>> import cardstats as cs
    >>> intervals(cs.datasets.blog()).loc[9].round(5).tolist()
    [0.13252, 0.13231, 0.13273]
    """
    checks.instance("tally", tally, Tally)
    measure = checks.one_of("measure", measure, ("rate", "share"))
    alpha = 1 - checks.level("confidence_level", confidence_level)
    method, effect = "Clopper-Pearson", np.ones(tally.players)
    if measure == "rate":
        estimate, out_of = tally.rates, tally.trials or 0
    else:
        estimate, out_of = tally.shares, tally.counts.sum()
        if sums := sums_of(tally):
            method = "Korn-Graubard, from pair counts"
            for seat, count in enumerate(sums.x):
                scatter = sums.squares_about(seat, Fraction(count, sums.t))
                effect[seat] = sums.design_effect(seat, scatter)
    if checks.flag("simultaneous", simultaneous):
        alpha /= tally.players
        method += ", with Bonferroni's correction"
    limits = map(clopper_pearson, tally.counts / effect, out_of / effect, repeat(alpha))
    low, high = zip(*limits, strict=True)
    frame = pd.DataFrame({"estimate": estimate, "low": low, "high": high}, index=tally.seat_index())
    frame.attrs.update(method=method, measure=measure, confidence_level=confidence_level)
    return frame
