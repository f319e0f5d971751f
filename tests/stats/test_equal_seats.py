import re
from itertools import product

import numpy as np
import pytest
import scipy.stats
from hypothesis import given
from statsmodels.stats.contingency_tables import cochrans_q, mcnemar

import cardstats as cs
from cardstats import stats
from tests.stats.tallies import LOG, from_log, logs, views


def huynh_feldt_pvalue(log, cochran):
    trials, seats = log.shape
    centred = log - log.mean(axis=1, keepdims=True)
    variances = np.linalg.eigvalsh(centred.T @ centred)
    estimate = variances.sum() ** 2 / np.sum(variances**2)
    df = np.clip((trials - 1) * estimate / (trials - estimate), 1, seats - 1)
    return scipy.stats.chi2.sf(cochran * df / (seats - 1), df)


def test_cochrans_q_and_mcnemar_agree_with_statsmodels():
    ours, theirs = stats.equal_seats(from_log(LOG)), cochrans_q(LOG)
    assert ours.statistic / ours.df == pytest.approx(theirs.statistic / theirs.df)
    assert ours.pvalue == pytest.approx(huynh_feldt_pvalue(LOG, theirs.statistic))
    table = scipy.stats.contingency.crosstab(LOG[:, 0], LOG[:, 2]).count
    assert stats.compare(from_log(LOG), 0, 2).pvalue == pytest.approx(mcnemar(table).pvalue)


@pytest.mark.parametrize("log", [LOG, LOG[:12], LOG[:, :2]], ids=["long", "short", "two seats"])
def test_cochrans_q_can_be_forced_and_is_the_textbook_test(log):
    ours, theirs = stats.equal_seats(from_log(log), method="cochran"), cochrans_q(log)
    assert (ours.statistic, ours.pvalue) == pytest.approx((theirs.statistic, theirs.pvalue))
    assert (ours.df, ours.method) == (log.shape[1] - 1, "Cochran's Q")


def test_cochrans_q_is_not_made_up_from_counts_alone():
    with pytest.raises(ValueError, match="needs pair counts"):
        stats.equal_seats(cs.datasets.blog(), method="cochran")


def test_pearson_can_be_forced_and_is_the_textbook_test():
    tally = from_log(LOG[:20])
    ours, theirs = stats.equal_seats(tally, method="pearson"), scipy.stats.chisquare(tally.counts)
    assert (ours.statistic, ours.pvalue) == pytest.approx(tuple(theirs))


@pytest.mark.parametrize("counts", [(6, 0, 0), (3, 2, 1), (2, 2, 2), (4, 1, 1, 0), (5, 1)])
def test_the_small_sample_tail_is_exact_without_ties(counts):
    seats = len(counts)
    squares = [np.sum(np.bincount(way) ** 2) for way in product(range(seats), repeat=sum(counts))]
    expected = np.mean(np.array(squares) >= np.sum(np.square(counts)))
    assert stats.equal_seats(cs.Tally.from_counts(counts)).pvalue == pytest.approx(expected)


def test_finding_nothing_comes_with_the_gap_still_allowed():
    tally = cs.Tally.from_counts([30, 36, 34], 100)
    assert 0.22 < stats.largest_gap(tally).high < 0.23
    assert "by up to 23 percentage points" in str(stats.equal_seats(tally))


@given(logs)
def test_a_printed_statistic_gives_the_printed_pvalue(log):
    for tally in views(log * 9):
        result = stats.equal_seats(tally)
        if found := re.search(r"([\d,.]+) on ([\d.]+) degree", str(result)):
            printed = [float(number.replace(",", "")) for number in found.groups()]
            assert printed == pytest.approx([result.statistic, result.df], abs=0.051)
            assert result.pvalue == pytest.approx(scipy.stats.chi2.sf(result.statistic, result.df))
