import numpy as np
import pytest
import scipy.stats

import cardstats as cs
from cardstats.stats import fit

BLOG = cs.datasets.blog()
STATED = cs.ChaseTheAce(10)
UNTIED = cs.ChaseTheAce(4, ties="first")


def test_the_post_misses_its_rules_by_47_standard_errors():
    for model in cs.solve(STATED, joint=True), cs.simulate(STATED, 5e8, rng=1):
        result = fit(BLOG, model)
        assert result.df == 10
        assert result.statistic == pytest.approx(7700, rel=0.03)
        assert result.residuals.min() == pytest.approx(-47, abs=1)


def test_without_ties_the_fit_is_pearsons_with_one_degree_fewer():
    tally, exact = cs.simulate(UNTIED, 5000, rng=1), cs.solve(UNTIED)
    result, textbook = fit(tally, exact), scipy.stats.chisquare(tally.counts, 5000 * exact.shares)
    assert result.df == 3
    assert (result.statistic, result.pvalue) == pytest.approx(tuple(textbook))


def test_two_untied_tallies_get_the_contingency_test():
    a, b = cs.simulate(UNTIED, 5000, rng=1), cs.simulate(UNTIED, 3000, rng=2)
    textbook = scipy.stats.chi2_contingency([a.counts, b.counts])
    assert fit(a, b).pvalue == pytest.approx(textbook.pvalue)


def test_without_the_number_of_trials_shares_are_compared_and_it_says_so():
    result = fit(cs.Tally.from_counts(BLOG.counts), cs.solve(STATED))
    assert (result.df, result.measure) == (9, "share")
    assert str(result).startswith("The shares do not fit")
    assert "number of trials" in str(result)


def test_the_right_shares_at_the_wrong_rates_do_not_fit():
    exact = cs.solve(STATED)
    result = fit(cs.Tally.from_counts(np.rint(exact.shares * 1e6), 1e6), exact)
    assert result.log10_pvalue < -500
    assert result.residuals.min() == pytest.approx(-67, abs=1)
    assert result.low < (exact.probabilities - exact.shares).max() < result.high


@pytest.mark.parametrize("trials", [1000, 10**6, 10**12])
def test_a_tally_does_not_fit_one_with_double_its_rates(trials):
    counts = np.array([1, 2, 3]) * trials // 10
    single, double = (cs.Tally.from_counts(times * counts, trials) for times in (1, 2))
    assert fit(single, double).pvalue < 1e-20
    assert fit(single, single).pvalue == 1


def test_a_fit_says_how_far_off_the_model_can_still_be():
    result = fit(cs.simulate(STATED, 1000, rng=1), cs.solve(STATED, joint=True))
    assert result.low == 0
    assert 0.02 < result.high < 0.06  # Two standard errors are 0.02.
    assert f"at most {np.ceil(1000 * result.high) / 10} percentage points" in str(result)


@pytest.mark.parametrize("model", [cs.solve(UNTIED), cs.simulate(UNTIED, 1e5, rng=1)])
def test_more_losses_than_the_model_allows_are_impossible_not_a_perfect_fit(model):
    inflated = cs.Tally.from_counts((model.shares * 1e5).round() + 500, 1e5)
    result = fit(inflated, model)
    assert result.pvalue == 0
    assert "impossible" in str(result)


def test_a_loss_at_a_seat_that_cannot_lose_is_impossible():
    result = fit(cs.Tally.from_counts([1, 10**9], 10**9 + 1), cs.Chances(np.array([0.0, 1.0])))
    assert result.pvalue == 0
    assert result.residuals[0] == np.inf


def test_a_dozen_hands_can_still_refute_a_model():
    streak = cs.Tally.from_counts([0] * 9 + [12], 12)
    assert fit(streak, cs.solve(STATED, joint=True)).pvalue < 1e-9


def test_tallies_that_share_trials_are_refused():
    with pytest.raises(ValueError, match="share trials"):
        fit(cs.simulate(STATED, 100, rng=1), cs.simulate(cs.BlogScript(), 1000, rng=1))


def test_a_model_of_another_table_is_refused():
    with pytest.raises(ValueError, match=r"10 seats.* at 4"):
        fit(BLOG, cs.solve(UNTIED))


def test_a_few_hundred_hands_with_the_wrong_number_of_ties_do_not_fit():
    too_many = cs.Tally.from_counts([38, 46, 49, 51, 52, 53, 53, 54, 54, 54], 300)
    too_few = cs.simulate(cs.ChaseTheAce(10, ties="first"), 500, rng=0)
    for model in cs.solve(STATED, joint=True), cs.simulate(STATED, 1e7, rng=1):
        assert fit(too_many, model).pvalue < 1e-10
        assert fit(too_few, model).pvalue < 1e-10


def test_small_tallies_get_fishers_test_for_each_seat():
    a, b = cs.simulate(UNTIED, 30, rng=1), cs.Tally.from_counts([2, 3, 5, 40], 50)
    tables = ([[x, 30 - x], [y, 50 - y]] for x, y in zip(a.counts, b.counts, strict=True))
    tails = [
        scipy.stats.fisher_exact(t, side).pvalue for t in tables for side in ("less", "greater")
    ]
    assert fit(b, a).pvalue == pytest.approx(4 * 2 * min(tails))


def test_residuals_do_not_depend_on_whose_pair_counts_are_used():
    game, tally = cs.ChaseTheAce(3), cs.Tally.from_counts([9, 0, 0], 9, joint=np.diag([9, 0, 0]))
    borrowed, own = (fit(tally, cs.solve(game, joint=joint)).residuals for joint in (False, True))
    np.testing.assert_allclose(borrowed, own)
