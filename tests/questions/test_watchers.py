"""Best play, advice and the sheet, for players who watch."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cardstats as cs
from cardstats.questions.best_play import best_responses
from tests.brute_force_watchers import could_gain, turns_of
from tests.generating import hands, watched_hands

SMALL = {"players": 4, "ranks": 5, "suits": 4}
SHOWN = {"king_blocks": True, "kings_shown": True}
RULES = [{}, {"king_blocks": True, "deck_king_blocks": True}, SHOWN, {"deck_king_loses": True}]


def gains(game, watching=True):
    return [each.gain for each in best_responses(game, list(range(game.players)), watching)]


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
        cs.equilibrium(cs.ChaseTheAce(10, pairs_cancel=True), watching=True)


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
        (SHOWN, {"moves": ["swap", "keep"], "kings": [1]}, "must keep"),
        (SHOWN, {"kings": [0]}, "just when it holds one"),
        ({"deck": cs.Deck(13, 1)}, {"moves": ["swap"], "lost": 5}, "only 1 of each"),
    ],
)
def test_an_impossible_turn_is_refused(rules, turn, reason):
    with pytest.raises(ValueError, match=reason):
        cs.advise(cs.ChaseTheAce(4, **rules), 5, **turn)


@pytest.mark.parametrize("rules", [*RULES, {"pairs_cancel": True, "ties": "first"}], ids=str)
def test_the_sheet_gives_up_exactly_what_it_says(rules):
    game = cs.ChaseTheAce(5, deck=cs.Deck(8), **rules)
    sheet, best = cs.strategy_sheet(game), cs.equilibrium(game, watching=True)
    lost = []
    for seat in range(5):
        one_uses_it = cs.Watching(
            lambda t, s=seat: (sheet.strategy if t.seat == s or t.players < 5 else best.strategy)(t)
        )
        lost.append(cs.solve(replace(game, strategy=one_uses_it)).probabilities[seat])
    extra = lost - best.chances.probabilities
    assert sheet.players == (5, 4, 3, 2)
    assert (sheet.given_up[0], sheet.most_given_up[0]) == pytest.approx(
        (extra.mean(), extra.max()), abs=1e-9
    )


def test_the_sheets_strategy_is_what_its_words_say():
    sheet = cs.strategy_sheet(cs.ChaseTheAce(6))
    cards = sheet.to_frame()

    def by_the_sheet(turn):
        row, story = cards.loc[str(turn.players)], " ".join(turn.moves)
        if turn.lost and turn.held > turn.lost:
            return False
        kept = ["Nobody", "1", "2", "3 or more"][min(3, turn.moves.count("keep"))]
        column = "Low card stopped" if "swap keep" in story else f"{kept} kept"
        return turn.held <= cs.Deck().rank_of(row[column])

    assert cs.ChaseTheAce(6, strategy=cs.Watching(by_the_sheet)).strategy == sheet.strategy
