import pickle
from dataclasses import astuple, replace

import numpy as np
import pytest
from hypothesis import given, settings

import cardstats as cs
from tests import brute_force, brute_force_watchers
from tests.expecting import assert_kernel_matches_replay, assert_rates, reference
from tests.generating import seeds, starts, watched_hands


def wary(turn):
    beats_the_lost = turn.lost is not None and turn.held > turn.lost
    return not beats_the_lost and turn.held <= 4 + turn.moves.count("keep") + len(turn.kings)


WARY = cs.Watching(wary)
HOUSE_RULES = reference("house_rules_exact").fillna("").groupby(["players", "rules", "strategy"])


@pytest.mark.parametrize(("case", "rows"), list(HOUSE_RULES), ids=map(str, HOUSE_RULES.groups))
def test_house_rules_give_every_reference_value(case, rows):
    players, rules, strategy = case
    fields = {name: value or True for name, _, value in (r.partition("=") for r in rules.split())}
    game = cs.ChaseTheAce(players, strategy=WARY if strategy == "wary" else None, **fields)
    np.testing.assert_allclose(cs.solve(game).probabilities, rows.probability, atol=1e-10, rtol=0)
    assert_rates(cs.simulate(game, 1e6, rng=1).counts, 1e6, rows.probability)


@settings(max_examples=60)
@given(watched_hands(players=7, ranks=14, suits=6), seeds, starts)
def test_the_kernel_watches_as_the_plain_play_does(game, seed, start):
    assert_kernel_matches_replay(game, seed, start, 40)


@settings(max_examples=25)
@given(watched_hands(players=5, ranks=8, suits=4), seeds)
@pytest.mark.slow
def test_watchers_play_whole_games(hand, seed):
    assert_kernel_matches_replay(cs.Knockout(hand, lives=2), seed, 0, 20)


@settings(max_examples=80)
@given(watched_hands(players=4, ranks=4, suits=4))
def test_the_solver_equals_brute_force_for_watchers(game):
    pairs = brute_force.pair_chances(game)
    unmixed = np.isin(game.strategy.rows[game.players], (0, 1)).all()
    chances = cs.solve(game, joint=True, fractions=unmixed)
    np.testing.assert_allclose(chances.joint, np.array(pairs, float), atol=1e-14)
    np.testing.assert_allclose(cs.solve(game).probabilities, chances.probabilities, atol=1e-14)
    np.testing.assert_allclose(
        brute_force_watchers.turns_of(game)[0], chances.probabilities, atol=1e-14
    )
    if unmixed:
        assert chances.fractions == tuple(pairs[seat][seat] for seat in range(game.players))


@pytest.mark.parametrize(
    "game",
    [
        cs.ChaseTheAce(10),
        cs.ChaseTheAce.cuckoo(8, ties="last"),
        cs.ChaseTheAce(7, king_blocks=True, kings_shown=True, deck_king_loses=True),
        cs.ChaseTheAce(5, pairs_cancel=True),
        cs.ChaseTheAce(7, deck=cs.Deck(13, 16), strategy=cs.Threshold(4)),
    ],
    ids=str,
)
def test_a_watcher_who_ignores_the_table_plays_as_any_other(game):
    watcher = replace(game, strategy=cs.Watching(game.strategy))
    np.testing.assert_allclose(cs.solve(watcher).probabilities, cs.solve(game).probabilities)
    np.testing.assert_array_equal(*(cs.simulate(g, 1e5, rng=1).joint for g in (watcher, game)))


def test_watchers_have_fractions_although_counts_of_deals_pass_64_bits():
    game = cs.ChaseTheAce(9, deck=cs.Deck(13, 16), strategy=cs.Threshold(1))
    watcher = replace(game, strategy=cs.Watching(game.strategy))
    assert cs.solve(watcher, fractions=True).fractions == cs.solve(game, fractions=True).fractions


@pytest.mark.parametrize("rules", [{}, {"king_blocks": True, "kings_shown": True}])
def test_a_whole_game_of_watchers_is_solved(rules):
    game = cs.Knockout(cs.ChaseTheAce(5, strategy=WARY, deck_king_loses=True, **rules))
    assert_rates(cs.simulate(game, 1e6, rng=1).counts, 1e6, cs.solve(game).probabilities)


def test_every_strategy_can_be_called():
    turn = cs.Turn(players=4, seat=2, held=5, lost=None, moves=("swap", "keep"), kings=())
    assert WARY(turn) == cs.ChaseTheAce(4, strategy=WARY).strategy(turn) == 1
    assert WARY(replace(turn, held=6)) == 0
    assert (cs.Threshold(5)(turn), cs.Threshold([7, 7, 4, 7])(turn)) == (1, 0)
    assert cs.Strategy(np.full((4, 14, 13), 0.25))(turn) == 0.25


@pytest.mark.parametrize(
    "peek",
    [
        lambda turn: turn.moves.count("keep"),
        lambda turn: turn.moves == (),
        lambda turn: "swap" in turn.moves,
        lambda turn: bool(turn.kings),
        lambda turn: len(turn.kings),
    ],
)
def test_a_plain_function_that_looks_at_the_table_is_told_to_watch(peek):
    with pytest.raises(ValueError, match=r"Watching\(function\)"):
        cs.ChaseTheAce(3, strategy=peek)


def test_a_plain_turn_is_still_a_value():
    turn = cs.Turn(4, 0, 3, None)
    assert {turn: 1}[pickle.loads(pickle.dumps(turn))] == 1
    assert repr(replace(turn, held=4)) == "Turn(players=4, seat=0, held=4, lost=None)"
    assert astuple(turn)[:4] == (4, 0, 3, None)


def test_too_many_watchers_are_refused_before_any_is_asked():
    with pytest.raises(ValueError, match="at most 10 players, not 11"):
        cs.ChaseTheAce(11, strategy=cs.Watching(pytest.fail))


def test_a_function_is_asked_again_under_new_rules_but_a_table_is_refused():
    game = cs.ChaseTheAce(4, strategy=WARY)
    assert replace(game, king_blocks=True) == cs.ChaseTheAce(4, strategy=WARY, king_blocks=True)
    with pytest.raises(ValueError, match="no card in a hand blocks, but here a card blocks"):
        replace(pickle.loads(pickle.dumps(game)), king_blocks=True)


@pytest.mark.slow
def test_the_largest_watching_game_saves_small_and_resumes(tmp_path):
    game, path = cs.Knockout(cs.ChaseTheAce.cuckoo(10, strategy=WARY)), tmp_path / "run.json"
    cs.simulate(game, 100, rng=1, checkpoint=path)
    assert path.stat().st_size < 2e6
    assert cs.load(path).game == game
    assert cs.simulate(cs.load(path).game, 300, checkpoint=path) == cs.simulate(game, 300, rng=1)


@pytest.mark.parametrize(
    "damage", [('"swaps"', '"blocks"'), ("[1.0,", "[2.0,"), ('"2": [', '"3": [')]
)
def test_a_damaged_watching_strategy_is_refused(tmp_path, damage):
    cs.save(cs.simulate(cs.ChaseTheAce(2, strategy=WARY), 10), path := tmp_path / "run.json")
    path.write_text(path.read_text().replace(*damage))
    with pytest.raises(ValueError, match="is damaged"):
        cs.load(path)
