"""Do separate groups, each with its own trials, have the same rate?"""

from collections.abc import Mapping
from math import log
from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray
from numpy.typing import ArrayLike

from cardstats.errors import BadValue
from cardstats.results.counts import whole_counts
from cardstats.stats._difference import newcombe
from cardstats.stats.tails import log_chi_square, log_fisher
from cardstats.stats.verdicts import (
    CONVENTIONAL,
    Outcome,
    Significance,
    bound_in_points,
    evidence,
)

FEW_EXPECTED = 5  # Below this in any cell, the chi-square tail is too rough.
SHUFFLES, MOST_SHUFFLED, MOST_GROUPS = 20_000, 10**9, 1000


def equal_rates(counts: ArrayLike, trials: ArrayLike) -> Significance:
    """Test whether separate groups have the same rate.

    No trial may count in two groups, as it does for seats at one table: use `equal_seats` there.
    Two groups get Fisher's exact test, and more get Pearson's chi-square. With small counts, its
    tail is found by shuffling, with a fixed seed.

    Parameters
    ----------
    counts, trials : array_like
        For each group, how often it had the event, and in how many trials. Two Series or dicts
        are matched by their keys.

    Returns
    -------
    Significance

    Examples
    --------
    >>> import cardstats as cs
    >>> print(cs.stats.equal_rates([15, 6], [21, 21]))
    There is some evidence that the rates are not all equal (Fisher's exact test, p = 0.0126).
    """
    had, played = _checked(counts, trials)
    statistic, df = float(_pearson(had, played)), len(had) - 1
    rate = had.sum() / played.sum()
    if df == 1:
        log_p = log_fisher(*map(int, (had[0], played[0], had[1], played[1])))
        outcome = Outcome("Fisher's exact test", statistic, df, log_p, from_statistic=False)
    elif 0 < played.min() * min(rate, 1 - rate) < FEW_EXPECTED and played.sum() < MOST_SHUFFLED:
        shuffled = np.random.default_rng(0).multivariate_hypergeometric(played, had.sum(), SHUFFLES)
        as_far = np.sum(_pearson(shuffled, played) >= statistic * (1 - 1e-9))
        method = "Pearson's chi-square with a Monte Carlo tail"
        log_p = log((as_far + 1) / (SHUFFLES + 1))
        outcome = Outcome(method, statistic, df, log_p, from_statistic=False)
    else:
        outcome = Outcome("Pearson's chi-square", statistic, df, log_chi_square(statistic, df))
    if grade := evidence(outcome.log10_p):
        return outcome.saying(f"There is {grade} evidence that the rates are not all equal")
    low, top = np.argsort(had / played)[[0, -1]]
    _, high = newcombe(had[top], played[top], had[low], played[low], CONVENTIONAL)
    return outcome.saying(
        "As far as these counts can tell, all the rates may be equal",
        f" The two that look furthest apart could differ by up to {bound_in_points(0, high)[1]} "
        "percentage points (95% confidence).",
    )


def _checked(counts: Any, trials: Any) -> tuple[ndarray, ndarray]:
    if isinstance(counts, Mapping | pd.Series) and isinstance(trials, Mapping | pd.Series):
        counts, trials = dict(counts.items()), dict(trials.items())
        if counts.keys() != trials.keys():
            raise BadValue(f"counts has the groups {list(counts)}, but trials has {list(trials)}")
        counts, trials = list(counts.values()), [trials[key] for key in counts]
    had, played = whole_counts("counts", counts, 1), whole_counts("trials", trials, 1)
    if not 2 <= len(had) == len(played) <= MOST_GROUPS:
        raise BadValue(
            f"counts and trials must each have the same 2 to {MOST_GROUPS:,} groups, "
            f"not {len(had)} and {len(played)}"
        )
    if (wrong := (had > played) | (played == 0)).any():
        group = wrong.argmax()
        raise BadValue(f"group {group} cannot have {had[group]:,} in {played[group]:,} trials")
    return had, played


def _pearson(had: ndarray, played: ndarray) -> ndarray:
    """Return the statistic of a table, or of each row's."""
    rate = had.sum(axis=-1, keepdims=True) / played.sum()
    return np.sum((had - rate * played) ** 2 / (played * rate * (1 - rate)).clip(1e-300), axis=-1)
