from collections import Counter
from fractions import Fraction
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from scipy import sparse
from scipy.sparse.linalg import spsolve

import cardstats as cs
from tests.expecting import assert_rates, reference
from tests.generating import old_maids

REFERENCE = reference("old_maid_exact").groupby(["players", "odd_card", "pairs"])


def brute_force(game):
    """Solve the chain whose states are the very hands, from every order of the pack."""
    seats = range(game.players)

    def onward(hands, seat):
        return next(s % len(hands) for s in range(seat, seat + len(hands)) if hands[s % len(hands)])

    def state(hands, turn, out):
        if game.event == "first_out" and out:
            return "over", out
        holders = tuple(s for s in seats if hands[s])
        return ("over", holders) if len(holders) == 1 else (hands, onward(hands, turn))

    start, orders = Counter(), set(permutations(card.group for card in game.pack))
    for order in orders:
        dealt = (order[seat :: game.players] for seat in seats)
        hands = tuple(frozenset(g for g in cards if cards.count(g) % 2) for cards in dealt)
        turn = (game.first_draw - (game.draw_from == "right")) % game.players
        start[state(hands, turn, tuple(s for s in seats if not hands[s]))] += 1 / len(orders)

    states, moves = list(start), Counter()
    numbers = {each: number for number, each in enumerate(states)}
    for hands, turn in states:
        if hands != "over":
            other = onward(hands, turn + 1)
            giver, drawer = (turn, other) if game.draw_from == "right" else (other, turn)
            for card in hands[giver]:
                after = tuple(
                    h ^ {card} if s in (giver, drawer) else h for s, h in enumerate(hands)
                )
                new = state(after, other, tuple(s for s in (giver, drawer) if not after[s])[:1])
                if numbers.setdefault(new, len(states)) == len(states):
                    states.append(new)
                moves[numbers[new], numbers[hands, turn]] += 1 / len(hands[giver])
    system = sparse.eye(len(states), format="lil")
    for place, chance in moves.items():
        system[place] -= chance
    visits = spsolve(system.tocsc(), np.array([start[each] for each in states], float))
    joint, draws = np.zeros((game.players, game.players)), 0
    for (hands, out), visited in zip(states, visits, strict=True):
        if hands == "over":
            joint[np.ix_(out, out)] += visited
        else:
            draws += visited
    return joint, draws


def assert_equals_brute_force(game):
    chances = cs.solve(game, joint=True, fractions=game.players == 2)
    joint, draws = brute_force(game)
    np.testing.assert_allclose(chances.joint, joint, atol=1e-11)
    assert chances.mean_length == pytest.approx(draws, abs=1e-10)
    if chances.fractions:
        np.testing.assert_allclose(np.array(chances.fractions, float), joint.diagonal())


@settings(max_examples=60)
@given(old_maids(players=5, cards=8))
def test_the_solver_equals_brute_force_on_tiny_packs(game):
    assert_equals_brute_force(game)


@pytest.mark.parametrize("players", [2, 3, 5])
def test_three_suits_serve_when_there_are_two_ranks(players):
    assert_equals_brute_force(cs.OldMaid(players, deck=cs.Deck(2, 3)))


@pytest.mark.parametrize("players", [3, 4, 5])
@pytest.mark.parametrize("suits", range(6, 17, 2))
def test_a_rank_may_have_more_cards_than_a_hand_holds(players, suits):
    game = cs.OldMaid(players, odd_card="joker", deck=cs.Deck(2, suits))
    chances = cs.solve(game).probabilities
    assert chances.sum() == pytest.approx(1, abs=1e-12)
    assert_rates(cs.simulate(game, 2e5, rng=1).counts, 2e5, chances)


@settings(max_examples=25)
@given(old_maids(players=4, ranks=8, cards=40))
def test_the_simulator_agrees_with_the_solver(game):
    assert_rates(cs.simulate(game, 2e5, rng=1).joint, 2e5, cs.solve(game, joint=True).joint)


@pytest.mark.parametrize(("fields", "rows"), list(REFERENCE))
@pytest.mark.slow
def test_the_solver_gives_every_reference_value(fields, rows):
    chances = cs.solve(cs.OldMaid(fields[0], odd_card=fields[1], pairs=fields[2]))
    np.testing.assert_allclose(chances.probabilities, rows.probability, atol=1e-11, rtol=0)
    assert chances.mean_length == pytest.approx(rows.mean_draws.iloc[0], abs=1e-8)


def test_two_players_have_the_reference_fractions():
    queen, joker = cs.OldMaid(2), cs.OldMaid(2, odd_card="joker", pairs="colour")
    assert cs.solve(queen, fractions=True).fractions[0] == Fraction(849272233204, 1662562131531)
    assert cs.solve(joker, fractions=True).fractions[0] == Fraction(131, 261)


@pytest.mark.parametrize("game", [cs.OldMaid(6), cs.OldMaid(5, pairs="colour"), cs.OldMaid(51)])
def test_larger_games_are_refused(game):
    with pytest.raises(ValueError, match="use simulate"):
        cs.solve(game)
