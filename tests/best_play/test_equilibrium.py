from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings

import cardstats as cs
from cardstats.best_play.rules_of_thumb import non_watchers_advice
from tests import solved
from tests.brute_force_watchers import could_gain
from tests.expecting import assert_rates, reference
from tests.generating import hands

RULES = [cs.ChaseTheAce, cs.ChaseTheAce.cuckoo]


@pytest.mark.parametrize(
    ("seat", "expected"), [(0, 0.295358758888), (1, 0.372859297565), (2, 0.403342875612)]
)
def test_best_responses_match_the_reference_and_change_one_seat(seat, expected):
    game = cs.ChaseTheAce(3)
    response = cs.best_response(game, seat - 3)
    played = replace(game, strategy=response.strategy)
    assert response.probability == pytest.approx(expected, abs=1e-12)
    assert cs.solve(played).probabilities[seat] == pytest.approx(expected, abs=1e-12)
    assert response.gain == pytest.approx(cs.solve(game).probabilities[seat] - expected, abs=1e-12)
    assert not np.delete(played.swap_table - game.swap_table, seat, axis=0).any()


@settings(max_examples=30)
@given(hands(players=4, ranks=4, suits=2))
def test_gains_equal_brute_force_under_every_rule(game):
    gains = [cs.best_response(game, seat).gain for seat in range(game.players)]
    np.testing.assert_allclose(gains, could_gain(game, watching=False), atol=1e-12)


def test_le_her_has_its_solution_of_1713():
    found = cs.equilibrium(cs.ChaseTheAce.le_her())
    unasked = found.strategy.tables[2][:, 0]
    np.testing.assert_allclose(unasked[0], [1] * 6 + [3 / 8] + [0] * 6, atol=1e-9)
    np.testing.assert_allclose(unasked[1], [1] * 7 + [5 / 8] + [0] * 5, atol=1e-9)
    assert 1 - found.chances.probabilities[0] == pytest.approx(11327 / 22100, abs=1e-12)
    assert found.advice[0] == "swap a 6 or lower and swap a 7 37.5% of the time"


PINNED = reference("equilibria").fillna("").groupby(["watching", "rules", "players"])


@pytest.mark.parametrize("case", PINNED.groups, ids=str)
def test_of_a_games_equilibria_the_same_one_is_always_found(case):
    (watching, rules, players), seats = case, PINNED.get_group(case)
    fields = {name: value or True for name, _, value in (r.partition("=") for r in rules.split())}
    found = solved.equilibrium(cs.ChaseTheAce(players, **fields), watching)
    np.testing.assert_allclose(found.chances.probabilities, seats.probability, atol=1e-9, rtol=0)
    np.testing.assert_allclose(found.gains, seats.gain, atol=1e-9, rtol=0)
    assert list(found.advice) == seats.advice.tolist()


def test_four_players_have_the_reference_equilibrium():
    found = cs.equilibrium(cs.ChaseTheAce(4))
    assert found.strategy.tables[4][:, 0].sum(axis=1).tolist() == [6, 7, 7, 7]
    assert found.chances.probabilities.round(6).tolist() == [0.200226, 0.267296, 0.303699, 0.314626]


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize("players", range(2, 7))
def test_equilibria_are_found_and_read_as_thresholds(rules, players):
    found = cs.equilibrium(rules(players))
    assert found.converged
    assert found.nash_conv <= 1e-6
    assert (np.diff(found.strategy.tables[players], axis=2) <= 0).all()


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize("players", [2, 3])
def test_brute_force_finds_nothing_to_gain_with_a_full_pack(rules, players):
    game = rules(players, strategy=cs.equilibrium(rules(players)).strategy)
    assert sum(could_gain(game, watching=False)) < 1e-9


@settings(max_examples=40)
@given(hands(players=4, ranks=5, suits=3))
def test_equilibria_are_found_under_every_rule(game):
    found = cs.equilibrium(game)
    assert found.converged
    assert sum(could_gain(replace(game, strategy=found.strategy), watching=False)) < 1e-9


def test_a_search_that_is_cut_short_says_so():
    found = cs.equilibrium(cs.ChaseTheAce(3), max_rounds=1)
    assert not found.converged
    assert "did not converge" in str(found)
    gains = [cs.best_response(cs.ChaseTheAce(3), seat).gain for seat in range(3)]
    assert found.nash_conv == pytest.approx(sum(gains))


def test_one_call_covers_a_whole_game():
    found = cs.equilibrium(cs.Knockout(cs.ChaseTheAce(4)))
    assert list(found.strategy.tables) == [2, 3, 4]
    game = cs.Knockout(cs.ChaseTheAce(4, strategy=found.strategy))
    assert_rates(cs.simulate(game, 1e6, rng=1).counts, 1e6, cs.solve(game).probabilities)


def test_advice_names_the_exceptions_to_its_rule():
    def stubborn(turn):
        return turn.held <= min(4, turn.lost or 4) and (turn.lost, turn.held) != (12, 1)

    assert non_watchers_advice(cs.ChaseTheAce(2, strategy=stubborn)) == (
        "swap a 4 or lower",
        "swap a 4 or lower; if handed a card, keep it if it beats the one you lost, and otherwise "
        "swap a 4 or lower (but keep an ace if you lost a queen)",
    )


def test_too_large_a_table_is_refused_at_once():
    with pytest.raises(ValueError, match="out of reach: it needs about"):
        cs.equilibrium(cs.ChaseTheAce(20))
