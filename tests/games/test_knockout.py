from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings

import cardstats as cs
from cardstats.engines.chase_the_ace.kernels import knockout
from cardstats.engines.chase_the_ace.solvers.own_cards import OwnCardsSolver
from cardstats.games.knockout import Player
from tests import brute_force
from tests.expecting import assert_kernel_matches_replay, assert_rates
from tests.generating import hands, knockouts, seeds, starts

TEN = np.array(
    [1907707, 1910652, 1886610, 1870456, 1861046, 1859315, 1863470, 1857641, 1850273, 1835588]
)


@pytest.mark.parametrize(
    ("fields", "lives", "losers", "after"),
    [
        ({}, (2, 2, 2, 2), [1], [(1, 1), (2, 2), (3, 2), (0, 2)]),
        ({}, (1, 1, 1, 1), [0], [(2, 1), (3, 1), (1, 1)]),
        ({"rotate": False}, (1, 1, 1, 2), [0, 3], [(1, 1), (2, 1), (3, 1)]),
        ({"rotate": False}, (1, 1, 1, 1), [3], [(1, 1), (2, 1), (0, 1)]),
        ({}, (1, 1), [0, 1], []),
        ({"all_out": "redeal"}, (1, 1), [0, 1], [(0, 1), (1, 1)]),
        ({"all_out": "redeal"}, (1, 2), [0, 1], [(1, 1)]),
    ],
)
def test_lives_are_lost_and_the_deal_passes_by_the_rule_book(fields, lives, losers, after):
    table = tuple(map(Player, range(4), lives))
    assert list(cs.Knockout(cs.ChaseTheAce(4), **fields).after_hand(table, losers)) == after


@settings(max_examples=80)
@given(knockouts(players=12), seeds, starts)
def test_the_kernel_plays_the_same_games_as_the_plain_play(game, seed, start):
    assert_kernel_matches_replay(game, seed, start, 12)


@pytest.mark.parametrize(
    ("game", "trials"),
    [
        (cs.Knockout(cs.ChaseTheAce(51, ties="last"), lives=2), 3),
        (cs.Knockout(cs.ChaseTheAce(3), lives=100), 3),
        (cs.Knockout(cs.ChaseTheAce(3, deck=cs.Deck(2, 4)), all_out="redeal"), 5000),
    ],
)
def test_the_largest_games_and_batches_play_alike_too(game, trials):
    assert_kernel_matches_replay(game, 1, 5, trials)


@settings(max_examples=50)
@given(hands(players=4, ranks=4, suits=3, mixed=False))
def test_sets_of_losers_equal_brute_force(game):
    found = {
        losers: chance for losers, chance in OwnCardsSolver(game).loser_sets(True).items() if chance
    }
    assert found == brute_force.loser_sets(game)


@settings(max_examples=40)
@given(knockouts(players=4, ranks=6, suits=5, lives=3))
def test_the_simulator_agrees_with_the_solver(game):
    tally, chances = cs.simulate(game, 1e5, rng=1), cs.solve(game, joint=True)
    assert_rates(tally.joint, 1e5, chances.joint)
    variance = np.cov(np.arange(len(tally.lengths)), fweights=tally.lengths) + 1e-5
    assert tally.mean_length == pytest.approx(
        chances.mean_length, abs=4.5 * np.sqrt(variance / 1e5)
    )


@pytest.mark.parametrize(
    "wins", ["656/1275 6946/16575", "198516974/641038125 85040336/274730625 46732342/147931875"]
)
def test_small_games_have_the_reference_fractions(wins):
    expected = tuple(map(Fraction, wins.split()))
    chances = cs.solve(cs.Knockout(cs.ChaseTheAce(len(expected))), fractions=True)
    assert chances.fractions == expected
    assert chances.nobody == float(1 - sum(expected))


def test_ten_players_match_the_reference_run():
    chances, tally = cs.solve(cs.Knockout()), cs.simulate(cs.Knockout(), 4e6, rng=1)
    assert_rates([*TEN, 1297242], 2e7, [*chances.probabilities, chances.nobody])
    assert_rates([*tally.counts, tally.nobody], 4e6, [*chances.probabilities, chances.nobody])
    assert round(chances.mean_length, 3) == 8.070
    assert "Nobody wins in 6.48" in str(chances)
    assert "Nobody wins in 6." in str(tally)


def test_with_one_life_the_first_out_are_the_first_hands_losers():
    hand = cs.ChaseTheAce(6)
    first_out = cs.simulate(cs.Knockout(hand, event="first_out"), 1e4, rng=1)
    np.testing.assert_array_equal(first_out.joint, cs.simulate(hand, 1e4, rng=1).joint)


def test_a_strategy_sees_the_shrunken_table():
    hand = cs.ChaseTheAce(4, strategy=lambda turn: turn.players == 2 and turn.seat == 1)
    for played in cs.replay(cs.Knockout(hand), 1, 0).hands:
        asked = [move.found is not None for move in played.moves]
        assert asked == ([False, True] if len(asked) == 2 else [False] * len(asked))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: cs.Knockout(cs.ChaseTheAce(3, strategy=cs.Threshold([6, 7, 7]))), "cover 2 to 3"),
        (lambda: cs.Knockout(lives=101), "lives"),
        (lambda: cs.Knockout(cs.BlogScript()), "hand must be a ChaseTheAce"),
        (lambda: replace(cs.Knockout(), all_out="draw"), "all_out"),
        (lambda: cs.solve(cs.Knockout(lives=3)), "steps.*use simulate"),
        (lambda: cs.solve(cs.Knockout(cs.ChaseTheAce(11))), "10 players; use simulate"),
    ],
)
def test_what_cannot_be_done_is_refused_up_front(make, message):
    with pytest.raises((ValueError, TypeError), match=message):
        make()


def test_more_games_than_are_played_at_once_come_out_the_same_in_pieces():
    game, split, stop = cs.Knockout(cs.ChaseTheAce(4), lives=2), 999, knockout.GAMES + 500
    whole, pieces = [0, stop], [[0, split], [split, stop]]
    kernel = knockout.KnockoutKernel(game)
    for play, join in (kernel.events, np.hstack), (lambda *run: kernel.count(*run).joint, sum):
        expected = join([play(1, *piece) for piece in pieces])
        np.testing.assert_array_equal(play(1, *whole), expected)
