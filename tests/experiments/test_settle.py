import re

import numpy as np

import cardstats as cs
from tests.expecting import assert_at_most


def test_settle_names_the_worse_seat_with_a_valid_interval():
    game = cs.ChaseTheAce(10)
    true = np.subtract(*cs.solve(game).probabilities[[2, 9]])
    runs = [cs.settle(game, 2, -1, rng=seed) for seed in range(100)]
    assert_at_most([run.higher != 9 or not run.low <= true <= run.high for run in runs], 0.05)
    assert runs[0].tally == cs.simulate(game, runs[0].trials, rng=0)


def test_settle_prints_its_interval_and_not_the_overstated_difference():
    result = cs.settle(cs.ChaseTheAce(10), 0, 9, rng=1)
    least, most = map(float, re.findall(r"between (\S+) and (\S+) percentage", str(result))[0])
    assert "seat 0 loses less often than the dealer" in str(result)
    assert least <= -100 * result.high < -100 * result.low <= most
    assert "differ by" not in str(result)


def test_undecided_is_not_equal():
    result = cs.settle(cs.ChaseTheAce(10), 8, 9, max_trials=100, rng=1)
    assert (result.higher, result.trials) == (None, 100)
    assert result.low < 0 < result.high
    assert "undecided" in str(result)
