import pytest
import scipy.stats
from hypothesis import given
from hypothesis import strategies as st

import cardstats as cs
from cardstats import stats


@given(st.integers(1, 300), st.integers(1, 300), st.data())
def test_two_tallies_get_fishers_test_and_an_interval_that_follows_it(first, second, data):
    a, b = (data.draw(st.integers(0, trials)) for trials in (first, second))
    tallies = cs.Tally.from_counts([a, 0], first), cs.Tally.from_counts([b, 0], second)
    row, table = stats.difference(*tallies).iloc[0], [[a, first - a], [b, second - b]]
    sides = [scipy.stats.fisher_exact(table, side).pvalue for side in ("less", "greater")]
    assert list(row.index[:6]) == ["a", "b", "difference", "low", "high", "pvalue"]
    assert row.difference == pytest.approx(a / first - b / second)
    assert row.pvalue == pytest.approx(min(1, 2 * min(sides)))
    assert (row.pvalue < 0.05) == (row.low > 0 or row.high < 0)


@pytest.mark.parametrize("counts", [(100_000, 100_900), (30, 55), (199_900, 199_950)])
def test_fishers_test_keeps_its_power_in_long_runs(counts):
    a, b = (cs.Tally.from_counts([count, 0], 200_000) for count in counts)
    table = [[count, 200_000 - count] for count in counts]
    expected = 2 * scipy.stats.fisher_exact(table, "less").pvalue
    assert stats.difference(a, b).pvalue[0] == pytest.approx(expected, rel=0.02)
