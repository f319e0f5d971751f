"""Short runs of the calibration that the methods page tables."""

import numpy as np
import pytest

import cardstats as cs
from benchmarks import calibration, tables
from tests.expecting import assert_at_most

pytestmark = pytest.mark.slow

REPEATS, TIED_REPEATS = 400, 200


@pytest.mark.parametrize("hands", [12, 200, 20_000])
@pytest.mark.parametrize("name", calibration.FALSE_ALARMS)
def test_false_alarms_are_no_commoner_than_promised(name, hands):
    assert_at_most(calibration.false_alarms(name, hands, REPEATS), 0.05)


@pytest.mark.parametrize("hands", [12, 200, 20_000])
@pytest.mark.parametrize("name", calibration.COVERAGE)
def test_intervals_cover_as_often_as_promised(name, hands):
    assert_at_most(np.logical_not(calibration.coverage(name, hands, REPEATS)), 0.05)


@pytest.mark.parametrize(
    "name", ["`equal_seats`", "`compare` two seats", "`compare` with the rest", "`fit` to chances"]
)
def test_with_pair_counts_large_samples_are_not_overcautious(name):
    assert_at_most(np.logical_not(calibration.false_alarms(name, 20_000, 2000)), 0.95)


@pytest.mark.parametrize(("players", "hands"), [(2, 4), (2, 16), (3, 6), (51, 12)])
def test_equal_seats_is_honest_with_a_handful_of_hands(players, hands):
    tallies = tables.tallies(cs.ChaseTheAce(players, strategy=cs.Threshold(0)), hands, 1500)
    assert_at_most([cs.stats.equal_seats(tally).pvalue < 0.05 for tally in tallies], 0.05)


@pytest.mark.parametrize("hands", [21, 2000])
@pytest.mark.parametrize("view", calibration.VIEWS)
@pytest.mark.parametrize("table", calibration.FAIR_TIES)
def test_ties_of_any_pattern_raise_no_more_false_alarms(table, view, hands):
    for name in calibration.TIED_TESTS:
        pvalues = calibration.tied_pvalues(name, table, view, hands, TIED_REPEATS)
        assert_at_most(pvalues < 0.05, 0.05)


@pytest.mark.parametrize("hands", [21, 2000])
@pytest.mark.parametrize("view", calibration.VIEWS)
@pytest.mark.parametrize("table", calibration.ANY_TIES)
def test_intervals_cover_under_ties_of_any_pattern(table, view, hands):
    for name in calibration.TIED_INTERVALS:
        assert_at_most(~calibration.tied_coverage(name, table, view, hands, TIED_REPEATS), 0.05)


@pytest.mark.parametrize("view", calibration.VIEWS)
def test_a_seat_that_wins_twice_as_often_is_found_in_a_table_of_losses(view):
    found = calibration.detections("One winner in ten, and one seat wins twice as often", view, 400)
    assert_at_most(np.logical_not(found), 0.12)


def test_plans_from_a_small_pilot_have_the_power_asked_on_average():
    powers = calibration.planned_powers(10**5, 400)
    assert np.mean(powers) >= 0.8


def test_settle_rarely_names_one_of_two_equal_seats():
    assert_at_most(calibration.settle_errors(200, 100_000), 0.05)


@pytest.mark.parametrize("game", [calibration.STATED, cs.ChaseTheAce(3)])
def test_trials_needed_delivers_its_power_and_little_more(game):
    _, found = calibration.power(game, 0, -1, 0.8, 1500)
    assert_at_most(found, 0.8)
    assert_at_most(np.logical_not(found), 0.2)
