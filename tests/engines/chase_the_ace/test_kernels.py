import numpy as np
import pytest
from hypothesis import given, settings

import cardstats as cs
from cardstats.streams.philox import CHOICES, WORD, Stream
from tests.expecting import assert_kernel_matches_replay, assert_rates, reference
from tests.generating import hands, seeds, starts


@settings(max_examples=150)
@given(hands(), seeds, starts)
def test_the_kernel_plays_the_same_hands_as_the_plain_play(game, seed, start):
    assert_kernel_matches_replay(game, seed, start, 40)


@pytest.mark.parametrize("strategy", [None, lambda turn: 1 / turn.held])
def test_full_and_partial_batches_agree_with_the_plain_play(strategy):
    assert_kernel_matches_replay(cs.ChaseTheAce(6, strategy=strategy), 3, 2**32 - 3000, 4501)


@pytest.mark.parametrize("players", [2, 3, 5, 6, 10, 25, 26])
def test_simulated_rates_match_the_reference(players):
    exact = reference("chase_the_ace_exact").query("players == @players").probability
    assert_rates(cs.simulate(cs.ChaseTheAce(players), 2e7, rng=players).counts, 2e7, exact)


def test_the_last_two_seats_lose_together_as_often_as_the_reference_says():
    tally = cs.simulate(cs.ChaseTheAce(10), 1e8, rng=1)
    assert_rates(tally.joint[8, 9], tally.trials, 256212206123 / 74749614439500)
    np.testing.assert_array_equal(tally.joint, tally.joint.T)


@pytest.mark.parametrize("deck", [cs.Deck(), cs.Deck(15, 2), cs.Deck(16, 2), cs.Deck(26, 2)])
@pytest.mark.parametrize(
    "strategy",
    [
        lambda turn: turn.held <= (turn.lost or 20) // 2,
        lambda turn: (turn.held + (turn.lost or 0)) % 3 == 0,
        lambda turn: 1 / (turn.held + (turn.lost or 0)),
    ],
    ids=["a threshold for each card lost", "any cards", "a chance for every pair of cards"],
)
def test_every_way_of_looking_up_a_strategy_agrees_with_the_plain_play(strategy, deck):
    assert_kernel_matches_replay(cs.ChaseTheAce(5, strategy=strategy, deck=deck), 1, 0, 1000)


@pytest.mark.parametrize("above", [0, 1])
def test_a_toss_is_compared_to_its_last_bit(above):
    chance = (Stream(1, 0).word(CHOICES, 0) + above) / WORD
    game = cs.ChaseTheAce(2, strategy=lambda turn: chance)
    assert cs.records(game, 1, rng=1).move[0] == ("swap" if above else "keep")
