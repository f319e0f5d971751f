import numpy as np
import pytest
from hypothesis import given

import cardstats as cs
from cardstats import stats
from tests.stats.tallies import from_log, logs, views


@given(logs)
def test_a_trend_is_the_least_squares_slope_and_its_interval_follows_its_test(log):
    for tally in views(log):
        result = stats.trend(tally, confidence_level=0.7)
        rates = tally.rates if tally.trials else tally.shares
        assert result.slope == pytest.approx(np.polyfit(range(len(rates)), rates, 1)[0], abs=1e-12)
        assert result.low <= result.slope <= result.high
        assert (result.pvalue < 0.3) == (result.low > 0 or result.high < 0)


@given(logs)
def test_counts_alone_never_understate_the_variance_of_a_trend(log):
    log = [hand for hand in log if 0 < sum(hand) < len(hand)] or [(0, 1)]
    full = from_log(log)
    alone = stats.trend(cs.Tally.from_counts(full.counts, full.trials))
    assert alone.statistic <= stats.trend(full).statistic + 1e-9


def test_a_trend_without_ties_is_cochran_and_armitages():
    counts = np.array([240, 262, 255, 281, 290])
    weights = np.arange(5) - 2
    expected = (weights @ counts) ** 2 / (weights**2 @ counts)
    assert stats.trend(cs.Tally.from_counts(counts, counts.sum())).statistic == pytest.approx(
        expected
    )
