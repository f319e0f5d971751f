import numpy as np
import pytest
import scipy.stats

import cardstats as cs
from cardstats import stats
from tests.expecting import assert_rates, reference
from tests.stats.tallies import EXACT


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


def test_the_power_of_equal_seats_without_ties_is_the_noncentral_chi_squares():
    chances = np.array([0.27, 0.25, 0.25, 0.23])
    noncentrality = np.array([1000, 4000]) * np.sum((chances - 0.25) ** 2 / 0.25)
    expected = scipy.stats.ncx2.sf(scipy.stats.chi2.isf(0.05, 3), 3, noncentrality)
    found = stats.power(cs.Chances(chances), trials=[1000, 4000])
    np.testing.assert_allclose(found, expected, atol=0.01)


def test_the_power_of_equal_seats_has_the_degrees_of_freedom_that_ties_leave():
    # One of three teams of three loses each hand, so this is the test of three seats.
    teams, trials = np.array([0.36, 0.33, 0.31]), np.array([1000, 4000])
    model = cs.Chances(teams.repeat(3), np.kron(np.diag(teams), np.ones((3, 3))))
    noncentrality = trials * np.sum((teams - 1 / 3) ** 2 * 3)
    expected = scipy.stats.ncx2.sf(scipy.stats.chi2.isf(0.05, 2), 2, noncentrality)
    np.testing.assert_allclose(stats.power(model, trials=trials), expected, atol=0.015)


def test_the_power_for_one_seat_without_ties_is_the_binomial_tests():
    rejected = [n for n in range(61) if stats.compare(counts_with(n), 0).pvalue < 0.05]
    expected = scipy.stats.binom.pmf(rejected, 60, 0.5).sum()
    model = cs.Chances([0.5, 0.25, 0.25], np.diag([0.5, 0.25, 0.25]))
    assert stats.power(model, 0, trials=60) == pytest.approx(expected, abs=1e-3)


def counts_with(first):
    counts = [first, (60 - first) // 2, (61 - first) // 2]
    return cs.Tally.from_counts(counts, 60, joint=np.diag(counts))


@pytest.mark.parametrize("seats", [(), (0,), (-1,)])
@pytest.mark.parametrize("game", [cs.ChaseTheAce(2), cs.ChaseTheAce(4)])
def test_a_plan_for_all_seats_or_one_delivers_its_power(game, seats):
    hands = stats.trials_needed(exact := cs.solve(game, joint=True), *seats)
    test = stats.compare if seats else stats.equal_seats
    found = sum(test(each, *seats).pvalue < 0.05 for each in cs.repeat(game, hands, 400, rng=1))
    assert_rates([found], 400, [stats.power(exact, *seats, trials=hands)])
    assert (
        stats.power(exact, *seats, trials=hands - 1)
        < 0.8
        <= stats.power(exact, *seats, trials=hands)
    )


@pytest.mark.parametrize("seats", [(), (0,)])
def test_a_pilot_plans_cautiously_for_all_seats_or_one(seats):
    game = cs.ChaseTheAce(4)
    true = stats.trials_needed(cs.solve(game, joint=True), *seats)
    small, large = (stats.trials_needed(cs.simulate(game, n, rng=1), *seats) for n in (2000, 1e7))
    assert small > true == pytest.approx(large, rel=0.05)
    with pytest.raises(ValueError, match="does not show that"):
        stats.trials_needed(cs.Tally.from_counts([33, 33, 34], 100), *seats)


def test_a_plan_that_would_hang_on_unknown_ties_is_refused():
    with pytest.raises(ValueError, match="joint=True"):
        stats.power(cs.Chances([0.5, 0.5, 0.45, 0.45]), trials=100)
    with pytest.raises(TypeError, match="trials must be"):
        stats.power(cs.Chances([0.6, 0.4]), 0, 100)
