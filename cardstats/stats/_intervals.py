"""Confidence intervals for each seat."""

from fractions import Fraction

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from cardstats import checks
from cardstats.results.column_kinds import declared
from cardstats.results.tally import Tally
from cardstats.stats import ties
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
    same on the number of events, corrected for ties (Korn and Graubard's method).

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
    >>> cs.stats.intervals(cs.datasets.blog()).loc[9].round(5).tolist()
    [0.13252, 0.13231, 0.13273]
    """
    checks.instance("tally", tally, Tally)
    measure = checks.one_of("measure", measure, ("rate", "share"))
    alpha = 1 - checks.level("confidence_level", confidence_level)
    simultaneous = checks.flag("simultaneous", simultaneous)
    if simultaneous:
        alpha /= tally.players
    if measure == "rate":
        estimate, method = tally.rates, "Clopper-Pearson"
        limits = [clopper_pearson(count, tally.trials or 0, alpha) for count in tally.counts]
    else:
        estimate, (method, effects) = tally.shares, share_design_effects(tally, alpha)
        limits = [_share_limits(tally, seat, effect, alpha) for seat, effect in enumerate(effects)]
    if simultaneous:
        method += ", with Bonferroni's correction"
    low, high = zip(*limits, strict=True)
    frame = tally.frame_of({"estimate": estimate, "low": low, "high": high})
    frame.attrs.update(method=method, measure=measure, confidence_level=confidence_level)
    return declared(frame, chance=list(frame), seat=["seat"])


def share_design_effects(tally: Tally, alpha: float) -> tuple[str, np.ndarray]:
    """Return a method's name, and what each seat's counts are divided by to allow for ties."""
    total = int(tally.counts.sum())
    if sums := ties.sums_of(tally):
        method = "Korn-Graubard, from pair counts"
    elif tally.trials and ties.much_tying(total / ties.fewest_decided(tally), tally.players):
        method, sums = "Korn-Graubard, allowing for any ties", ties.worst_sums(tally)
    else:
        return "Clopper-Pearson", np.ones(tally.players)

    effects = []
    for count, shared in zip(sums.x, sums.xt, strict=True):
        share = Fraction(count, total)
        variance = count - 2 * share * shared + share**2 * sums.tt  # The sum of (x - share t)^2.
        untied_variance = count * (1 - share)
        # Adding 1 to both keeps the ratio near 1 until there are events enough to estimate it.
        effects.append(float((variance + 1) / (untied_variance + 1)))
    # The variance is estimated from trials, which are fewer than the events.
    sizes = total, _trials_behind(tally)
    t_events, t_trials = (stdtrit(max(1.0, size - 1.0), alpha / 2) for size in sizes)
    return method, np.array(effects) * (t_trials / t_events) ** 2


def _share_limits(tally: Tally, seat: int, effect: float, alpha: float) -> tuple[float, float]:
    count, total, trials = tally.counts[seat], tally.counts.sum(), _trials_behind(tally)
    low, high = clopper_pearson(count / effect, total / effect, alpha)
    if 2 * count > trials and tally.can_tie and (tally.trials or tally.joint is not None):
        # The design effect is poorly estimated from the few trials in which the seat escaped. So
        # take in the interval of its rate, scaled to a share.
        rate_low, rate_high = clopper_pearson(count, trials, alpha)
        low = min(low, rate_low * trials / total)
        high = max(high, min(1.0, rate_high * trials / total))
        if count == total:  # No other seat has shown how it ties, so they may all tie together.
            low = rate_low / (rate_low + (tally.players - 1) * (1 - rate_low))
    return low, high


def _trials_behind(tally: Tally) -> float:
    """Estimate the trials in which any seat had the event."""
    total, sums = int(tally.counts.sum()), ties.sums_of(tally)
    if tally.trials or not sums:
        return min(total, tally.trials or total)
    return max(total**2 / sums.tt, *sums.x)
