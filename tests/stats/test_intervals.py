from math import sqrt

import numpy as np
import pytest
import scipy.stats
from statsmodels.stats.proportion import proportion_confint

import cardstats as cs
from cardstats import stats


def test_rate_intervals_are_clopper_pearson():
    tally = cs.Tally.from_counts([0, 3, 12], 12)
    frame = stats.intervals(tally, confidence_level=0.9)
    expected = proportion_confint(tally.counts, 12, 0.1, method="beta")
    np.testing.assert_allclose([frame.low, frame.high], expected)


@pytest.mark.parametrize("trials", [10**9, 10**13, 10**16])
def test_intervals_stay_right_for_huge_runs(trials):
    frame = stats.intervals(cs.Tally.from_counts([1000, trials // 8], trials))
    poisson = scipy.stats.gamma([1000, 1001]).ppf([0.025, 0.975])
    np.testing.assert_allclose(frame.loc[0, ["low", "high"]] * trials, poisson, rtol=1e-5)
    errors = (frame.loc[1, ["low", "high"]] - 1 / 8) / sqrt(7 / 64 / trials)
    np.testing.assert_allclose(errors, [-1.96, 1.96], atol=1e-3)
