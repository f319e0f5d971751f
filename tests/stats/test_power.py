import pytest
import scipy.stats

import cardstats as cs
from cardstats import stats
from tests.expecting import reference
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
