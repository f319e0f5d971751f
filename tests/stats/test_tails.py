from fractions import Fraction
from math import comb, log10, sqrt

import pytest

import cardstats as cs
from cardstats import stats
from cardstats.stats import tails


def test_a_p_value_beyond_floats_still_has_the_right_logarithm():
    tail = Fraction(2 * sum(comb(3000, k) for k in range(301)), 2**3000)
    result = stats.compare(cs.Tally.from_counts([2700, 300]), 0, 1)
    expected = log10(tail.numerator) - log10(tail.denominator)
    assert result.log10_pvalue == pytest.approx(expected, abs=1e-3)
    assert f"e{int(expected) - 1}" in str(result)


def test_the_binomial_tail_is_continuous_where_it_turns_normal():
    for errors in 0.5, 3, 60:
        below, above = (
            tails.log_at_least(count, (count - errors * sqrt(0.9 * count)) * 10, 0.1)
            for count in (tails.NEARLY_NORMAL - 1, tails.NEARLY_NORMAL + 1)
        )
        assert above == pytest.approx(below, rel=1e-4)
