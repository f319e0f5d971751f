from fractions import Fraction
from itertools import permutations, product
from math import comb, log10, sqrt

import numpy as np
import pytest
import scipy.stats
from hypothesis import given, settings
from hypothesis import strategies as st
from statsmodels.stats.contingency_tables import cochrans_q, mcnemar
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportion_confint

import cardstats as cs
from cardstats import stats
from cardstats.stats import tails
from tests.expecting import reference

BLOG = cs.datasets.blog()
EXACT = cs.solve(cs.ChaseTheAce(10), joint=True)
LOG = (np.random.default_rng(1).random((500, 4)) < [0.2, 0.25, 0.3, 0.22]).astype(int)


def from_log(log):
    log = np.asarray(log)
    return cs.Tally.from_counts(log.sum(axis=0), len(log), joint=log.T @ log)


def test_the_posts_table_gives_the_reference_statistics():
    result = stats.equal_seats(BLOG)
    assert (round(result.statistic, 2), result.df) == (219_789.58, 9)
    assert round(result.log10_pvalue, 1) == -47_710.1
    assert result.pvalue > 0
    assert round(stats.compare(BLOG, -2, -1).pvalue, 4) == 0.0446


def huynh_feldt_pvalue(log, cochran):
    trials, seats = log.shape
    centred = log - log.mean(axis=1, keepdims=True)
    variances = np.linalg.eigvalsh(centred.T @ centred)
    estimate = variances.sum() ** 2 / np.sum(variances**2)
    df = np.clip((trials - 1) * estimate / (trials - estimate), 1, seats - 1)
    return scipy.stats.chi2.sf(cochran * df / (seats - 1), df)


def test_cochrans_q_and_mcnemar_agree_with_statsmodels():
    ours, theirs = stats.equal_seats(from_log(LOG)), cochrans_q(LOG)
    assert ours.statistic == pytest.approx(theirs.statistic)
    assert ours.pvalue == pytest.approx(huynh_feldt_pvalue(LOG, theirs.statistic))
    table = scipy.stats.contingency.crosstab(LOG[:, 0], LOG[:, 2]).count
    assert stats.compare(from_log(LOG), 0, 2).pvalue == pytest.approx(mcnemar(table).pvalue)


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


def test_a_p_value_beyond_floats_still_has_the_right_logarithm():
    tail = Fraction(2 * sum(comb(3000, k) for k in range(301)), 2**3000)
    result = stats.compare(cs.Tally.from_counts([2700, 300]), 0, 1)
    expected = log10(tail.numerator) - log10(tail.denominator)
    assert result.log10_pvalue == pytest.approx(expected, abs=1e-3)
    assert f"e{int(expected) - 1}" in str(result)


logs = st.integers(2, 5).flatmap(
    lambda seats: st.lists(st.tuples(*[st.integers(0, 1)] * seats), min_size=1, max_size=40)
)


def views(log):
    full = from_log(log)
    yield full
    yield cs.Tally.from_counts(full.counts, full.trials)
    if full.counts.any():
        yield cs.Tally.from_counts(full.counts)
        yield cs.Tally.from_counts(full.counts, joint=full.joint)


@settings(max_examples=150)
@given(logs, st.sampled_from([1, None]))
def test_an_interval_excludes_zero_just_when_its_test_rejects(log, rival):
    for tally in views(log):
        result = stats.compare(tally, 0, rival, confidence_level=0.7)
        assert -1 <= result.low <= result.difference + 1e-12 <= result.high + 2e-12 <= 1 + 2e-12
        assert (result.pvalue < 0.3) == (result.low > 0 or result.high < 0)
        rates = tally.rates if tally.trials else tally.shares
        assert result.difference == pytest.approx(rates[0] - rates[1 : rival and 2].mean())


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


@given(logs)
def test_the_largest_gap_bounds_every_pairs_interval(log):
    for tally in views(log):
        gap = stats.largest_gap(tally)
        pairs = permutations(range(tally.players), 2)
        assert gap.high == pytest.approx(max(stats.compare(tally, a, b).high for a, b in pairs))
        table = stats.pairwise(tally)
        assert 0 <= gap.low <= max(0, table.low.max(), -table.high.min()) + 1e-12
        assert gap.low <= gap.observed <= gap.high


@given(st.integers(1, 300), st.integers(1, 300), st.data())
def test_two_tallies_get_fishers_test_and_an_interval_that_follows_it(first, second, data):
    a, b = (data.draw(st.integers(0, trials)) for trials in (first, second))
    tallies = cs.Tally.from_counts([a, 0], first), cs.Tally.from_counts([b, 0], second)
    row, table = stats.difference(*tallies).iloc[0], [[a, first - a], [b, second - b]]
    sides = [scipy.stats.fisher_exact(table, side).pvalue for side in ("less", "greater")]
    assert list(row.index) == ["a", "b", "difference", "low", "high", "pvalue"]
    assert row.difference == pytest.approx(a / first - b / second)
    assert row.pvalue == pytest.approx(min(1, 2 * min(sides)))
    assert (row.pvalue < 0.05) == (row.low > 0 or row.high < 0)


@pytest.mark.parametrize("counts", [(100_000, 100_900), (30, 55), (199_900, 199_950)])
def test_fishers_test_keeps_its_power_in_long_runs(counts):
    a, b = (cs.Tally.from_counts([count, 0], 200_000) for count in counts)
    table = [[count, 200_000 - count] for count in counts]
    expected = 2 * scipy.stats.fisher_exact(table, "less").pvalue
    assert stats.difference(a, b).pvalue[0] == pytest.approx(expected, rel=0.02)


def test_a_trend_without_ties_is_cochran_and_armitages():
    counts = np.array([240, 262, 255, 281, 290])
    weights = np.arange(5) - 2
    expected = (weights @ counts) ** 2 / (weights**2 @ counts)
    assert stats.trend(cs.Tally.from_counts(counts, counts.sum())).statistic == pytest.approx(
        expected
    )


@pytest.mark.parametrize("trials", [None, 10**16])
def test_equal_counts_never_differ_however_large(trials):
    tally = cs.Tally.from_counts([10**16 if trials is None else 10**15] * 51, trials)
    for result in stats.compare(tally, 0), stats.compare(tally, 0, 1), stats.trend(tally):
        assert result.pvalue == pytest.approx(1)
        assert result.low == pytest.approx(-result.high, rel=1e-4)
    assert stats.equal_seats(tally).pvalue == 1


def test_the_binomial_tail_is_continuous_where_it_turns_normal():
    for errors in 0.5, 3, 60:
        below, above = (
            tails.log_at_least(count, (count - errors * sqrt(0.9 * count)) * 10, 0.1)
            for count in (tails.NEARLY_NORMAL - 1, tails.NEARLY_NORMAL + 1)
        )
        assert above == pytest.approx(below, rel=1e-4)


def test_finding_nothing_comes_with_the_gap_still_allowed():
    tally = cs.Tally.from_counts([30, 36, 34], 100)
    assert 0.22 < stats.largest_gap(tally).high < 0.23
    assert "by up to 23 percentage points" in str(stats.equal_seats(tally))


@pytest.mark.parametrize(
    "log",
    [[[0, 0, 0]] * 9, [[1, 1, 1]] * 9, [[1, 1, 0]] * 9, [[1, 0, 0], [0, 1, 0]] * 200, [[0, 1, 0]]],
    ids=["no losses", "all always lose", "two always together", "one never loses", "one hand"],
)
def test_degenerate_tallies_never_give_nan(log):
    for tally in views(log):
        results = [stats.equal_seats(tally), stats.compare(tally, 0, 1), stats.compare(tally, 2)]
        results += [stats.trend(tally), stats.highest_seat(tally), stats.fit(tally, from_log(log))]
        for result in results:
            assert 0 < result.pvalue <= 1
            assert "nan" not in f"{result} {result!r}"
        assert results[-1].pvalue == 1
        assert stats.pairwise(tally).notna().all(axis=None)
        measure = "share" if tally.counts.any() else "rate"
        assert stats.intervals(tally, measure=measure).notna().all(axis=None)


def test_seats_that_always_lose_together_do_not_differ():
    tally = from_log([[1, 1, 0]] * 30)
    result = stats.compare(tally, 0, 1)
    assert (result.pvalue, result.difference) == (1, 0)
    assert result.low < 0 < result.high
    assert stats.highest_seat(tally).candidates == (0, 1)


def test_pairwise_applies_holms_correction():
    frame = stats.pairwise(from_log(LOG))
    np.testing.assert_allclose(frame.pvalue, multipletests(frame.raw_pvalue, method="holm")[1])
    assert frame.raw_pvalue[1] == stats.compare(from_log(LOG), 0, 2).pvalue


def test_one_seat_counts_ties_in_a_fair_table():
    result = stats.one_seat(5, 12, EXACT)
    assert result.fair.chance == pytest.approx(EXACT.probabilities.sum() / 10)
    for test in result.fair, result.rules:
        assert test.at_least == pytest.approx(scipy.stats.binom.sf(4, 12, test.chance))
        assert test.pvalue == pytest.approx(2 * test.at_least)


def test_power_is_the_chance_that_compare_rejects():
    chances, trials = cs.solve(cs.ChaseTheAce(2), joint=True), 30
    both = chances.joint[0, 1]
    kinds = scipy.stats.multinomial(trials, [*(chances.probabilities - both), both])
    expected = sum(
        kinds.pmf([b, c, trials - b - c])
        for b in range(trials + 1)
        for c in range(trials + 1 - b)
        if b + c and scipy.stats.binomtest(b, b + c).pvalue < 0.05
    )
    assert stats.power(chances, 0, 1, trials) == pytest.approx(expected)


@pytest.mark.parametrize(("a", "b"), [(8, 9), (0, 9), (1, 2), (2, 3)])
def test_power_at_the_trials_needed_is_the_power_asked(a, b):
    assert stats.power(EXACT, a, b, stats.trials_needed(EXACT, a, b)) == pytest.approx(
        0.8, abs=0.01
    )


def test_a_pilot_plans_for_the_least_difference_that_it_allows():
    pilot = cs.Tally.from_counts([13_350, 12_970], 10**5)  # The truth is 0.0015, not 0.0038.
    needed = stats.trials_needed(pilot, 0, 1)
    assert needed > stats.trials_needed(EXACT, 8, 9)
    assert stats.power(pilot, 0, 1, needed) == pytest.approx(0.8, abs=0.01)


def test_trials_needed_matches_the_reference():
    assert stats.trials_needed(EXACT, 8, 9) == pytest.approx(895_000, rel=0.002)
    table = reference("blog_script")
    script = cs.Tally.from_counts(table.losses, table.hands[0])
    assert stats.trials_needed(script, 8, 9) == pytest.approx(5_000_000, rel=0.05)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: stats.compare(BLOG, 9, -1), "different seats"),
        (lambda: stats.compare(BLOG, 10), "a must be a whole number from -10 to 9"),
        (lambda: stats.compare(cs.Tally.from_counts([0, 0]), 0, 1), "no losses"),
        (lambda: stats.intervals(BLOG, confidence_level=95), "confidence_level"),
        (lambda: stats.intervals(BLOG, measure="percent"), "measure"),
        (lambda: stats.intervals(cs.Tally.from_counts([1, 2])), "rates are unknown"),
        (lambda: stats.intervals(cs.Tally.from_counts([0, 0], 5), measure="share"), "no losses"),
        (lambda: stats.equal_seats([1, 2]), "tally must be a Tally"),
        (lambda: stats.equal_seats(BLOG, method="wald"), "method"),
        (lambda: stats.power(EXACT, 8, 9, 0), "trials"),
        (lambda: stats.largest_gap(cs.Tally.from_counts([0, 0])), "no losses"),
        (lambda: stats.difference(BLOG, cs.Tally.from_counts([1, 2], 3)), "10 seats.* at 2"),
        (lambda: stats.difference(BLOG, cs.Tally.from_counts(BLOG.counts)), "number of trials"),
        (lambda: stats.difference(*[cs.simulate(EXACT.game, 9, rng=1)] * 2), "share trials"),
        (lambda: stats.one_seat(13, 12, EXACT), "count .* 0 to 12"),
        (lambda: stats.trials_needed(cs.Tally.from_counts([5, 6], 11), 0, 1), "larger tally"),
        (
            lambda: stats.trials_needed(cs.solve(cs.ChaseTheAce(strategy=cs.Threshold(0))), 0, 1),
            "same chance",
        ),
    ],
)
def test_bad_questions_are_refused_with_the_reason(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()
