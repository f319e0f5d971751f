import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cardstats as cs
from cardstats import stats
from tests.stats.tallies import from_log, logs, views


@settings(max_examples=150)
@given(logs, st.sampled_from([1, None]))
def test_an_interval_excludes_zero_just_when_its_test_rejects(log, rival):
    for tally in views(log):
        result = stats.compare(tally, 0, rival, confidence_level=0.7)
        assert -1 <= result.low <= result.difference + 1e-12 <= result.high + 2e-12 <= 1 + 2e-12
        assert (result.pvalue < 0.3) == (result.low > 0 or result.high < 0)
        rates = tally.rates if tally.trials else tally.shares
        assert result.difference == pytest.approx(rates[0] - rates[1 : rival and 2].mean())


@pytest.mark.parametrize("trials", [None, 10**16])
def test_equal_counts_never_differ_however_large(trials):
    tally = cs.Tally.from_counts([10**16 if trials is None else 10**15] * 51, trials)
    for result in stats.compare(tally, 0), stats.compare(tally, 0, 1), stats.trend(tally):
        assert result.pvalue == pytest.approx(1)
        assert result.low == pytest.approx(-result.high, rel=1e-4)
    assert stats.equal_seats(tally).pvalue == 1


def test_seats_that_always_lose_together_do_not_differ():
    tally = from_log([[1, 1, 0]] * 30)
    result = stats.compare(tally, 0, 1)
    assert (result.pvalue, result.difference) == (1, 0)
    assert result.low < 0 < result.high
    assert stats.highest_seat(tally).candidates == (0, 1)


@given(logs)
def test_the_discordant_counts_are_those_of_the_log(log):
    a, b = np.array(log, bool).T[:2]
    tally = from_log(log)
    assert stats.compare(tally, 0, 1).discordant == ((a & ~b).sum(), (b & ~a).sum())
    assert stats.compare(cs.Tally.from_counts(tally.counts, tally.trials), 0, 1).discordant is None
    assert (stats.compare(tally, 0).discordant is None) == (tally.players > 2)
