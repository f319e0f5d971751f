"""One definition serves every engine, and no engine ignores a rule."""

import dataclasses
import pickle
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cardstats as cs
from cardstats.engines.chase_the_ace.kernels import hand, plans
from cardstats.engines.chase_the_ace.solvers import cases
from cardstats.engines.contracts import FAST_RULES, rules_beyond
from cardstats.engines.generic.enumeration import Enumerator, as_ratio
from cardstats.engines.generic.plain import PlainSimulator
from cardstats.engines.selection import simulator_for, solver_for
from cardstats.games import GAMES
from tests.expecting import assert_kernel_matches_replay, counted
from tests.generating import hands, knockouts, seeds


@pytest.mark.parametrize("kind", GAMES.values())
def test_every_built_in_game_gives_the_same_counts_by_its_plain_play(kind):
    game = kind()
    assert not isinstance(simulator_for(game), PlainSimulator)
    slow, fast = PlainSimulator(game).count(7, 1000, 1300), counted(game, 7, 1000, 1300)
    np.testing.assert_array_equal(slow.joint, fast.joint)
    if game.length_name:
        np.testing.assert_array_equal(slow.lengths, np.trim_zeros(fast.lengths, "b"))


small_knockouts = knockouts(lives=1, players=2, ranks=4, suits=2).filter(
    lambda game: game.all_out == "nobody"
)


@settings(max_examples=25)
@given(hands(players=3, ranks=5, suits=3) | small_knockouts)
def test_going_down_every_path_gives_the_solvers_chances(game):
    assert not isinstance(solver_for(game), Enumerator)
    slow, fast = Enumerator(game).chances(True, False, False), cs.solve(game, joint=True)
    np.testing.assert_allclose(slow.joint, fast.joint, atol=1e-14)
    assert slow.mean_length == pytest.approx(fast.mean_length)


@given(st.integers(1, 10**6), st.integers(2, 10**6))
def test_a_float_stands_for_its_simple_fraction(numerator, denominator):
    fraction = Fraction(numerator % denominator or 1, denominator)
    assert as_ratio(float(fraction)) == fraction.as_integer_ratio()


@settings(max_examples=3)
@given(seeds)
def test_an_engine_declines_a_rule_that_it_does_not_list(seed):
    game = cs.ChaseTheAce(2, king_blocks=True)
    tally, exact = cs.simulate(game, 200, rng=seed), cs.solve(game, fractions=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(FAST_RULES, cs.ChaseTheAce, FAST_RULES[cs.ChaseTheAce] - {"king_blocks"})
        assert (simulator_for(game), solver_for(game)) == (PlainSimulator(game), Enumerator(game))
        assert isinstance(simulator_for(cs.ChaseTheAce(2)), hand.HandKernel)
        assert cs.simulate(game, 200, rng=seed) == tally
        assert cs.solve(game, fractions=True).fractions == exact.fractions


def test_a_rule_is_listed_for_its_own_class_alone(monkeypatch):
    game = cs.Knockout(cs.ChaseTheAce(3, ties="last"), lives=2)
    monkeypatch.setitem(FAST_RULES, cs.ChaseTheAce, {"players", "strategy", "lives"})
    monkeypatch.setitem(FAST_RULES, cs.Knockout, {"ties"})
    assert rules_beyond(game) == ["ties", "lives"]


def wary(turn):
    return turn.held <= 2 + turn.moves.count("keep") + len(turn.kings) - turn.moves.count("blocked")


@pytest.mark.parametrize("blocker", [1, 3])
@pytest.mark.parametrize("strategy", [None, cs.Watching(wary)])
@pytest.mark.parametrize(
    "rules", [{}, {"kings_shown": True}, {"kings_shown": True, "pairs_cancel": True}]
)
@pytest.mark.slow
def test_the_hands_engines_follow_whichever_rank_blocks(monkeypatch, blocker, strategy, rules):
    monkeypatch.setattr(cs.ChaseTheAce, "blocking_rank", lambda game, seat: blocker)
    # Plans and cases are kept by game, and know nothing of the patch.
    monkeypatch.setattr(cases, "_case", cases._case.__wrapped__)
    monkeypatch.setattr(plans, "_shared_plan", plans._shared_plan.__wrapped__)
    game = cs.ChaseTheAce(3, deck=cs.Deck(5, 3), strategy=strategy, king_blocks=True, **rules)
    slow = Enumerator(game).chances(True, False, False)
    np.testing.assert_allclose(cs.solve(game).probabilities, slow.probabilities)
    np.testing.assert_allclose(cs.solve(game, joint=True).joint, slow.joint, atol=1e-14)
    assert_kernel_matches_replay(game, 1, 0, 100)
    response = cs.best_response(game, 1, watching=True)
    played = Enumerator(response.game).chances(False, False, False)
    assert response.probability == pytest.approx(played.probabilities[1])
    assert pickle.loads(pickle.dumps(response.game)) == response.game


class QueensBlock(cs.ChaseTheAce):
    def blocking_rank(self, seat):
        return 12


class OwnPlay(cs.ChaseTheAce):
    def play(self, *arguments):
        raise AssertionError


@dataclasses.dataclass(frozen=True)
class WithJokers(cs.ChaseTheAce):
    jokers: int = 2


class Timid(cs.Threshold):
    def table(self, players, ranks):
        return 0 * super().table(players, ranks)


@pytest.mark.parametrize(
    "use",
    [
        lambda game: cs.simulate(game, 10),
        lambda game: cs.simulate(cs.Knockout(game), 10),
        lambda game: cs.replay(game, 1, 0),
        lambda game: cs.best_response(game, 0),
        cs.solve,
        cs.equilibrium,
        cs.bubbling,
    ],
)
@pytest.mark.parametrize(
    "game", [QueensBlock(3), OwnPlay(3), WithJokers(3), cs.ChaseTheAce(3, strategy=Timid(7))]
)
def test_a_subclass_that_changes_the_rules_is_refused(game, use):
    with pytest.raises(TypeError, match=r"subclass .* changes \w+.*OwnGame"):
        use(game)


def test_a_subclass_that_only_adds_a_method_plays_as_the_game():
    class Described(cs.ChaseTheAce):
        def describe(self):
            return "mine"

    np.testing.assert_array_equal(
        cs.simulate(Described(3), 99, rng=1).joint, cs.simulate(cs.ChaseTheAce(3), 99, rng=1).joint
    )
