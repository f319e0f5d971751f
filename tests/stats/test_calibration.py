"""Short runs of the calibration that the methods page tables."""

import numpy as np
import pytest

import cardstats as cs
from benchmarks import calibration
from tests.expecting import assert_at_most

REPEATS = 400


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
    tallies = calibration.tallies(cs.ChaseTheAce(players, strategy=cs.Threshold(0)), hands, 1500)
    assert_at_most([cs.stats.equal_seats(tally).pvalue < 0.05 for tally in tallies], 0.05)


def test_settle_rarely_names_one_of_two_equal_seats():
    assert_at_most(calibration.settle_errors(200, 100_000), 0.05)


@pytest.mark.parametrize("game", [calibration.STATED, cs.ChaseTheAce(3)])
def test_trials_needed_delivers_its_power_and_little_more(game):
    _, found = calibration.power(game, 0, -1, 0.8, 1500)
    assert_at_most(found, 0.8)
    assert_at_most(np.logical_not(found), 0.2)
