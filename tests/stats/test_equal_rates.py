import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2_contingency, fisher_exact

from cardstats import stats
from tests.expecting import assert_at_most, assert_rates


def test_the_tests_are_scipys():
    counts, trials = np.array([40, 61, 38]), np.array([200, 220, 150])
    theirs, ours = chi2_contingency([counts, trials - counts]), stats.equal_rates(counts, trials)
    assert (ours.statistic, ours.df) == pytest.approx((theirs.statistic, theirs.dof))
    assert ours.pvalue == pytest.approx(theirs.pvalue)
    expected = fisher_exact([[15, 6], [6, 15]]).pvalue
    assert stats.equal_rates([15, 6], [21, 21]).pvalue == pytest.approx(expected)


def test_small_counts_get_the_conditional_tail():
    # Of 101 trials, 5 had the event. It is this extreme only if the lone trial is one of those.
    assert_rates(stats.equal_rates([1, 2, 2], [1, 50, 50]).pvalue * 20_000, 20_000, 5 / 101)


def test_groups_of_very_different_sizes_raise_few_false_alarms():
    trials, rng = np.array([300, 200, 90, 60]), np.random.default_rng(1)
    pvalues = [stats.equal_rates(rng.binomial(trials, 0.2), trials).pvalue for _ in range(400)]
    assert_at_most(np.less(pvalues, 0.05), 0.05)


def test_series_are_matched_by_their_keys():
    found = stats.equal_rates(pd.Series({"a": 9, "b": 2}), pd.Series({"b": 30, "a": 10}))
    assert found == stats.equal_rates([9, 2], [10, 30])


@pytest.mark.parametrize(
    ("counts", "trials"), [([1], [2]), ([1, 2], [3]), ([4, 1], [3, 3]), ([0, 1], [0, 3])]
)
def test_impossible_groups_are_refused(counts, trials):
    with pytest.raises(ValueError, match="group"):
        stats.equal_rates(counts, trials)
