from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings

import cardstats as cs
from cardstats.streams.philox import DRAWS, Stream
from tests.expecting import assert_kernel_matches_replay, assert_rates, reference
from tests.generating import old_maids, seeds, starts


@settings(max_examples=50)
@given(old_maids(), seeds, starts)
def test_the_kernel_plays_the_same_games_as_the_plain_play(game, seed, start):
    assert_kernel_matches_replay(game, seed, start, 10)


@settings(max_examples=60)
@given(old_maids(players=7, cards=12), seeds)
def test_tiny_packs_play_alike_too(game, seed):
    assert_kernel_matches_replay(game, seed, 0, 40)


def test_batches_of_games_agree_with_the_plain_play():
    assert_kernel_matches_replay(cs.OldMaid(3, deck=cs.Deck(4, 4)), 1, 2**32 - 2000, 4200)


def test_a_rejected_draw_is_redrawn_alike():
    # About one word in 10**9 is rejected. A search found that this trial's first draw is.
    game, trial = cs.OldMaid(2, deck=cs.Deck(26, 8), pairs="colour"), 449_161_773
    played = cs.replay(game, 1, trial)
    cards = len(played.kept[played.draws[0].giver])
    assert Stream(1, trial).word(DRAWS, 0) * cards % 2**32 < 2**32 % cards
    assert_kernel_matches_replay(game, 1, trial - 2, 5)


def test_a_game_can_be_over_at_the_deal_and_seats_can_start_empty():
    games = [
        cs.replay(cs.OldMaid(3, deck=cs.Deck(3, 2), odd_card="joker"), 1, k) for k in range(300)
    ]
    over = [game for game in games if sum(map(bool, game.kept)) == 1]
    assert over
    assert all(game.length == 0 and game.kept[game.seats[0]] for game in over)
    no_dealer = [game for game in games if game.length and not game.kept[2]]
    assert {(game.draws[0].giver, game.draws[0].drawer) for game in no_dealer} == {(0, 1)}


@pytest.mark.parametrize(
    ("fields", "order"),
    [
        ({}, [(3, 0), (0, 1), (1, 2)]),
        ({"first_draw": 2}, [(1, 2), (2, 3), (3, 0)]),
        ({"draw_from": "left"}, [(1, 0), (2, 1), (3, 2)]),
    ],
)
def test_the_first_draws_go_round_as_the_rules_say(fields, order):
    game = cs.replay(cs.OldMaid(4, pairs="color", **fields), 1, 0)
    assert [(draw.giver, draw.drawer) for draw in game.draws[:3]] == order
    assert f"seat {order[0][1]} draws {game.draws[0].card.name} from seat {order[0][0]}" in str(
        game
    )


def test_of_three_alike_one_stays():
    game = cs.replay(cs.OldMaid(2), 1, 0)
    for dealt, kept in zip(game.dealt, game.kept, strict=True):
        sizes = Counter(card.name[:-1] for card in dealt)
        assert 3 in sizes.values()
        assert sorted(card.name[:-1] for card in kept) == sorted(r for r in sizes if sizes[r] % 2)


@pytest.mark.parametrize(("odd_card", "gone"), [("queen", "QC"), ("ace", "AC")])
def test_the_odd_card_is_a_club(odd_card, gone):
    full, short = ({card.name for card in cs.OldMaid(odd_card=o).pack} for o in ("joker", odd_card))
    assert full - short == {gone, "joker"}


@pytest.mark.parametrize(
    ("fields", "rows"), list(reference("old_maid_exact").groupby(["players", "odd_card", "pairs"]))
)
def test_simulated_games_match_the_reference(fields, rows):
    tally = cs.simulate(cs.OldMaid(fields[0], odd_card=fields[1], pairs=fields[2]), 2e6, rng=1)
    assert_rates(tally.counts, tally.trials, rows.probability)
    variance = np.cov(np.arange(len(tally.lengths)), fweights=tally.lengths)
    error = np.sqrt(variance / tally.trials)
    assert tally.mean_length == pytest.approx(rows.mean_draws.iloc[0], abs=4.5 * error)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"deck": cs.Deck(13, 3)}, "leaves 12 cards without a partner"),
        ({"deck": cs.Deck(13, 2), "pairs": "colour"}, "suits in fours"),
        ({"deck": cs.Deck(2, 2)}, "4 players need at least 4 cards"),
        ({"first_draw": 4}, "first_draw"),
        ({"odd_card": "jack"}, "odd_card"),
        ({"event": "wins"}, "event"),
    ],
)
def test_bad_fields_are_refused_with_the_reason(fields, message):
    with pytest.raises(ValueError, match=message):
        cs.OldMaid(**fields)


def test_a_card_is_the_same_however_it_is_spelled():
    game = cs.OldMaid.from_hands([["q", "3", "K"], ["Q", 3], ["queen", "king"]])
    assert game == cs.OldMaid.from_hands([["Q", "3", "K"], ["Q", "3"], ["Q", "K"]])
    with pytest.raises(ValueError, match="every card has a partner"):
        cs.OldMaid(2, hands=[["q"], ["Q"]])
