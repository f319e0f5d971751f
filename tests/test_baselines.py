"""A ratio means something only if the baseline plays the same game."""

import pytest

import cardstats as cs
from benchmarks import baselines
from tests.expecting import assert_rates


@pytest.mark.parametrize(
    ("play", "game", "trials"),
    [
        (baselines.plain_python, cs.ChaseTheAce(), 50_000),
        (baselines.vectorised_numpy, cs.ChaseTheAce(), 10**6),
        (baselines.scalar_hands, cs.ChaseTheAce(), 10**7),
        (baselines.scalar_old_maid, cs.OldMaid(), 10**6),
    ],
)
def test_a_baseline_has_the_exact_rates(play, game, trials):
    assert_rates(play(trials), trials, cs.solve(game).probabilities)
