import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cardstats as cs
from tests.best_play.shared import SHOWN, SMALL
from tests.brute_force_watchers import turns_of
from tests.generating import hands, watched_hands


@pytest.mark.parametrize(
    ("held", "moves", "keep", "swap"),
    [(8, ("keep", "keep"), 0.67857143, 0.62732919), (6, ("swap", "keep"), 0.03061224, 0.19060701)],
)
def test_advice_has_the_reference_values(held, moves, keep, swap):
    advice = cs.advise(cs.ChaseTheAce(4), held, moves=moves)
    assert (advice.keep, advice.swap) == pytest.approx((keep, swap), abs=1e-8)
    assert advice.move == ("swap" if swap < keep else "keep")


@settings(max_examples=25)
@given(hands(**SMALL) | watched_hands(**SMALL), st.randoms(use_true_random=False))
def test_advice_equals_brute_force_at_any_turn_that_arises(game, random):
    turns = list(turns_of(game)[1].items())
    for turn, (meets, if_asks, if_keeps) in random.choices(turns, k=4):
        advice = cs.advise(game, turn.held, moves=turn.moves, lost=turn.lost, kings=turn.kings)
        assert (advice.swap, advice.keep) == pytest.approx((if_asks / meets, if_keeps / meets))
        assert not advice.assumes_slips


def test_a_turn_that_the_others_never_reach_assumes_that_they_slip():
    advice = cs.advise(cs.ChaseTheAce(2), "Q", moves=["swap"], lost="K")
    assert advice.assumes_slips
    assert "occasionally slip" in str(advice)
    assert (advice.move, advice.keep, advice.swap) == ("keep", 1, pytest.approx(1))


@pytest.mark.parametrize(
    ("rules", "turn", "reason"),
    [
        ({}, {"moves": ["keep"] * 4}, "at most 3 moves"),
        ({}, {"moves": ["pass"]}, "each move must be"),
        ({}, {"moves": ["swap"]}, "which card was lost"),
        ({}, {"lost": 3}, "only if the last move"),
        ({}, {"moves": ["blocked", "keep"]}, "king_blocks"),
        ({}, {"kings": [2]}, "kings_shown"),
        ({"king_blocks": True}, {"moves": ["blocked"]}, "must hold a king"),
        ({"king_blocks": True}, {"moves": ["swap"], "lost": "K"}, "cannot be taken"),
        (
            {"king_blocks": True, "deck": cs.Deck.named("7 8 9 10 J Q K A")},
            {"moves": ["blocked"]},
            "must hold an ace",
        ),
        (SHOWN, {"moves": ["swap", "keep"], "kings": [1]}, "must keep"),
        (SHOWN, {"kings": [0]}, "only if, it holds a king"),
        ({"deck": cs.Deck(13, 1)}, {"moves": ["swap"], "lost": 5}, "only 1 of each"),
    ],
)
def test_an_impossible_turn_is_refused(rules, turn, reason):
    with pytest.raises(ValueError, match=reason):
        cs.advise(cs.ChaseTheAce(4, **rules), 5, **turn)
