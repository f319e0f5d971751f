import pytest
import scipy.stats

from cardstats import stats
from tests.stats.tallies import EXACT


def test_one_seat_counts_ties_in_a_fair_table():
    result = stats.one_seat(5, 12, EXACT)
    assert result.fair.chance == pytest.approx(EXACT.probabilities.sum() / 10)
    for test in result.fair, result.rules:
        assert test.at_least == pytest.approx(scipy.stats.binom.sf(4, 12, test.chance))
        assert test.pvalue == pytest.approx(2 * test.at_least)
