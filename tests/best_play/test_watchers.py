"""Best play, advice and the sheet, for players who watch."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cardstats as cs
from cardstats.best_play._equilibrium import best_responses
from tests.best_play.shared import RULES, SMALL
from tests.brute_force_watchers import could_gain
from tests.generating import hands, watched_hands


def gains(game, watching=True):
    return [each.gain for each in best_responses(game, watching)]


@settings(max_examples=50)
@given(hands(**SMALL) | watched_hands(**SMALL), st.booleans())
def test_gains_equal_brute_force_under_every_rule(game, watching):
    np.testing.assert_allclose(gains(game, watching), could_gain(game, watching), atol=1e-12)
    response = cs.best_response(game, -1, watching=watching)
    played = cs.solve(replace(game, strategy=response.strategy))
    assert played.probabilities[-1] == pytest.approx(response.probability, abs=1e-12)


def test_gains_are_exact_at_ranks_that_the_solver_merged():
    game = cs.ChaseTheAce(4, strategy=cs.Threshold(2))  # Every higher rank is one kind.
    np.testing.assert_allclose(gains(game), could_gain(game), atol=1e-12)


@settings(max_examples=30)
@given(hands(**SMALL))
@pytest.mark.slow
def test_equilibria_are_found_under_every_rule(game):
    found = cs.equilibrium(game, watching=True)
    left = could_gain(replace(game, strategy=found.strategy)).sum()
    assert found.converged
    assert left == pytest.approx(found.nash_conv, abs=1e-12)


@pytest.mark.parametrize("rules", [*RULES, {"pairs_cancel": True}], ids=str)
@pytest.mark.parametrize("players", [2, 3, pytest.param(4, marks=pytest.mark.slow)])
def test_brute_force_finds_nothing_to_gain_with_a_full_pack(rules, players):
    found = cs.equilibrium(cs.ChaseTheAce(players, **rules), watching=True)
    assert could_gain(cs.ChaseTheAce(players, strategy=found.strategy, **rules)).sum() < 1e-9


@pytest.mark.parametrize(
    "percents",
    [
        [20.413, 27.007, 29.819, 31.138],
        [5.603, 7.889, 10.262, 11.790, 12.735, 13.317, 13.771, 13.944, 13.994, 14.009],
    ],
)
def test_the_reference_equilibria_are_found(percents):
    found = cs.equilibrium(cs.ChaseTheAce(len(percents)), watching=True)
    assert found.converged
    # The reference is good to one in its last digit: it has 5.603 for 5.602475.
    np.testing.assert_allclose(100 * found.chances.probabilities, percents, atol=1e-3)
    assert f"seat 0: {found.advice[0]}" in str(found)


@pytest.mark.parametrize(("players", "points"), [(3, 0.544), (4, 1.213)])
def test_watchers_gain_the_reference_amount_against_those_who_do_not(players, points):
    game = cs.ChaseTheAce(players, strategy=cs.equilibrium(cs.ChaseTheAce(players)).strategy)
    assert 100 * sum(gains(game)) == pytest.approx(points, abs=5e-4)


def test_too_large_a_table_is_refused_with_the_limit():
    with pytest.raises(ValueError, match="at most 10 players"):
        cs.equilibrium(cs.ChaseTheAce(11), watching=True)
    with pytest.raises(ValueError, match="the most is 8"):
        cs.best_response(cs.ChaseTheAce(10, pairs_cancel=True), 0, watching=True)
    for players in 8, 10:
        with pytest.raises(ValueError, match=r"an equilibrium for .* the most is 7"):
            cs.equilibrium(cs.ChaseTheAce(players, pairs_cancel=True), watching=True)
