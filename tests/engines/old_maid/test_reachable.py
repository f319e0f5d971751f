from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings

import cardstats as cs
from cardstats.engines.old_maid import reachable
from cardstats.engines.old_maid import solver as chances
from tests.expecting import assert_kernel_matches_replay, assert_rates
from tests.generating import positions, seeds, starts

from_hands = cs.OldMaid.from_hands
THREE = [["3", "7", "Q"], ["3", "9"], ["7", "9"]]


@pytest.mark.parametrize("n", [1, 2, 3, 4, 5, 12, 25])
def test_two_players_follow_the_published_formula(n):
    game = from_hands([range(n), [*range(n), "maid"]])
    expected = Fraction(n + n % 2, 2 * n + 4)
    assert cs.solve(game, fractions=True).fractions[0] == expected
    assert cs.solve(game).probabilities[0] == pytest.approx(expected, abs=1e-13)


def test_three_players_give_the_reference_values():
    for fractions in False, True:
        exact = cs.solve(from_hands(THREE), fractions=fractions)
        np.testing.assert_allclose(
            exact.probabilities, [0.58809524, 0.18333333, 0.22857143], atol=1e-8
        )
        assert exact.mean_length == pytest.approx(5.92619048)


def brute_force(game):
    """Pass the chance on between positions that name every card, until almost none is left."""
    seats = game.players
    hands = tuple(frozenset(name for name in hand if hand.count(name) % 2) for hand in game.hands)

    def holder(hands, seat, step):
        return next(s % seats for s in range(seat, seat + step * seats, step) if hands[s % seats])

    out, ended, draws = [seat for seat in range(seats) if not hands[seat]], np.zeros(seats), 0
    if game.event == "first_out" and out:
        ended[out] = 1
        return ended, 0
    going = {(hands, holder(hands, game.first_draw, 1)): 1.0}
    while sum(going.values()) > 1e-13:
        going, earlier = {}, going
        for (hands, drawer), chance in earlier.items():
            if sum(map(bool, hands)) == 1:
                ended[holder(hands, 0, 1)] += chance
                continue
            step = -1 if game.draw_from == "right" else 1
            giver, draws = holder(hands, drawer + step, step), draws + chance
            for card in hands[giver]:
                after, share = list(hands), chance / len(hands[giver])
                after[giver], after[drawer] = hands[giver] - {card}, hands[drawer] ^ {card}
                if game.event == "first_out" and not all(after):
                    ended[drawer if after[giver] else giver] += share
                    continue
                following = holder(after, giver if step == 1 else holder(after, drawer, 1) + 1, 1)
                key = tuple(after), following
                going[key] = going.get(key, 0) + share
    return ended, draws


@settings(max_examples=60)
@given(positions(players=5, names=4))
def test_small_positions_match_a_brute_force_by_either_solver(game):
    expected, draws = brute_force(game)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(chances, "FEW_GROUPS", 0)
        solved = [cs.solve(game), reachable.chances(game, False, False)]
    for exact in solved:
        np.testing.assert_allclose(exact.probabilities, expected, atol=1e-11)
        assert exact.mean_length == pytest.approx(draws, abs=1e-9)


@settings(max_examples=60)
@given(positions(), seeds, starts)
def test_the_kernel_plays_a_position_as_the_plain_play_does(game, seed, start):
    assert_kernel_matches_replay(game, seed, start, 20)


@pytest.mark.parametrize("empty", range(4))
def test_a_seat_that_is_out_changes_nothing(empty):
    exact = cs.solve(from_hands([*THREE[:empty], [], *THREE[empty:]])).probabilities
    np.testing.assert_allclose(np.delete(exact, empty), cs.solve(from_hands(THREE)).probabilities)


def test_a_small_position_solves_at_the_largest_table():
    hands = [[] for _ in range(51)]
    for seat, card in zip(range(0, 51, 7), "aabbccq", strict=False):
        hands[seat].append(card)
    game = from_hands(hands)
    assert_rates(cs.simulate(game, 1e5, rng=1).counts, 1e5, cs.solve(game).probabilities)


def test_a_position_is_a_value_that_prints_replays_and_saves():
    game = from_hands([[3, 7, "Q"], [9, 3.0], {"7", "9"}], first_draw=1)
    assert game == from_hands(THREE, first_draw=1) == eval(f"cs.{game!r}")
    assert "Seat 0 is dealt 3 7 Q" in str(cs.replay(game, 1, 0))
    assert cs.simulate(game, 50, checkpoint="run.json") == cs.load("run.json")


@pytest.mark.parametrize(
    ("hands", "message"),
    [
        ([["3"], ["3"]], "every card has a partner"),
        ([["3", "Q"], ["4"]], "3, Q and 4 would be left over"),
        ([["Q"]], "number of hands"),
        (["3Q", "3"], "each hand must be a list"),
        ([[None], []], "a name or a number"),
        ([range(60), range(61)], "53 names"),
    ],
)
def test_a_position_that_cannot_arise_is_refused_with_the_reason(hands, message):
    with pytest.raises((TypeError, ValueError), match=message):
        from_hands(hands)
