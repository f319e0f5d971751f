from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cardstats.engines.generic.markov_chain import MarkovChain


def gamblers_ruin(start, goal, up, **options):
    return MarkovChain(
        "the game",
        start,
        {0: (0,), goal: (1,)}.get,
        lambda chips: [(chips + 1, up), (chips - 1, 1 - up)],
        fractions=isinstance(up, Fraction),
        **options,
    )


@pytest.mark.parametrize("fractions", [True, False])
def test_the_gamblers_ruin_has_its_textbook_chance_and_length(fractions):
    endings, steps = gamblers_ruin(3, 10, Fraction(1, 3) if fractions else 1 / 3).solved()
    wins = Fraction(2**3 - 1, 2**10 - 1)
    assert endings[1,] == (wins if fractions else pytest.approx(wins, abs=1e-15))
    assert steps == pytest.approx(3 * (3 - 10 * wins))


@pytest.mark.parametrize("fractions", [True, False])
def test_a_chain_may_start_at_its_end(fractions):
    assert gamblers_ruin(0, 5, Fraction(1, 2) if fractions else 0.5).solved() == ({(0,): 1}, 0)


@settings(max_examples=40)
@given(st.integers(1, 12), st.integers(0, 2**32))
def test_both_methods_match_a_dense_solve(states, seed):
    rng = np.random.default_rng(seed)
    weights = rng.integers(4, size=(states, states + 2)) * (rng.random((states, states + 2)) < 0.3)
    weights[range(states), rng.integers(states, states + 2, states)] += 1  # Every state can end.
    chances = weights / weights.sum(axis=1, keepdims=True)
    visits = np.linalg.inv(np.eye(states) - chances[:, :states])[0]

    def steps(state):
        row = weights[state].tolist()
        return [(after, Fraction(weight, sum(row))) for after, weight in enumerate(row) if weight]

    outcome = {states: (0,), states + 1: (1,)}.get
    for fractions in True, False:
        endings, length = MarkovChain("the game", 0, outcome, steps, fractions).solved()
        found = [float(endings[0,]), float(endings[1,])]
        np.testing.assert_allclose(found, visits @ chances[:, states:], atol=1e-12)
        assert length == pytest.approx(visits.sum())


def test_the_limit_counts_the_states_that_go_on():
    assert gamblers_ruin(1, 10, 0.5, most_states=9).size == 11
    with pytest.raises(ValueError, match="over 9 states; use simulate"):
        gamblers_ruin(1, 11, 0.5, most_states=9)
    with pytest.raises(ValueError, match="over 9 states; solve without them"):
        gamblers_ruin(1, 11, Fraction(1, 2), most_states=9)


def test_a_chain_that_is_slow_to_end_is_solved_directly():
    endings, steps = gamblers_ruin(3000, 10_000, 0.5).solved()
    assert (endings[1,], steps) == pytest.approx((0.3, 3000 * 7000), rel=1e-9)


@pytest.mark.parametrize("tiny", [1e-4, 1e-9, 1e-20])
def test_a_tiny_chance_of_ending_loses_no_digits(tiny):
    steps = {0: [(2, tiny), (1, 1 - tiny)], 1: [(3, 3 * tiny), (0, 1 - 3 * tiny)]}
    endings, length = MarkovChain("it", 0, {2: (0,), 3: (1,)}.get, steps.get, False).solved()
    assert endings[0,] == pytest.approx(1 / (4 - 3 * tiny), rel=1e-11)
    assert length == pytest.approx((2 - tiny) / (tiny * (4 - 3 * tiny)), rel=1e-10)


def test_a_state_from_which_there_is_no_way_out_is_named():
    steps = {"start": [("end", 0.9), ("a", 0.1)], "a": [("b", 1)], "b": [("a", 1)]}
    with pytest.raises(ValueError, match="for ever: from a, "):
        MarkovChain("the game", "start", {"end": (0,)}.get, steps.get, False)


def test_elimination_stops_at_its_limit():
    with pytest.raises(ValueError, match="too many digits"):
        gamblers_ruin(3, 100, Fraction(1, 3)).solved(most_work=100)
