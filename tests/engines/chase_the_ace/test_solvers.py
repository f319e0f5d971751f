from collections import Counter
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings

import cardstats as cs
from tests import brute_force
from tests.expecting import assert_rates, reference
from tests.generating import hands


@settings(max_examples=120)
@given(hands(players=4, ranks=4, suits=3))
def test_the_solver_equals_brute_force_on_small_packs(game):
    pairs = brute_force.pair_chances(game)
    unmixed = np.isin(game.swap_table, (0, 1)).all()
    chances = cs.solve(game, joint=True, fractions=unmixed)
    np.testing.assert_allclose(chances.joint, np.array(pairs, float), atol=1e-14)
    np.testing.assert_array_equal(chances.probabilities, chances.joint.diagonal())
    if unmixed:
        assert chances.fractions == tuple(pairs[seat][seat] for seat in range(game.players))


@pytest.mark.parametrize(
    ("players", "rows"), list(reference("chase_the_ace_exact").groupby("players"))
)
def test_the_solver_gives_every_reference_value(players, rows):
    known = rows.fraction.notna().all()
    chances = cs.solve(cs.ChaseTheAce(players), fractions=known)
    np.testing.assert_allclose(chances.probabilities, rows.probability, atol=1e-12, rtol=0)
    if known:
        assert chances.fractions == tuple(map(Fraction, rows.fraction))


def test_the_last_two_seats_lose_together_with_the_reference_chance():
    joint = cs.solve(cs.ChaseTheAce(10), joint=True).joint
    assert joint[8, 9] == pytest.approx(256212206123 / 74749614439500, rel=1e-12)


@pytest.mark.parametrize(
    ("thresholds", "wins"), [((7, 8), 2828), ((7, 7), 2838), ((6, 8), 2834), ((6, 7), 2828)]
)
def test_le_her_has_its_four_fractions_of_1713(thresholds, wins):
    game = cs.ChaseTheAce.le_her(strategy=cs.Threshold(thresholds, keep_equal=True))
    assert 1 - cs.solve(game, fractions=True).fractions[0] == Fraction(wins, 5525)


@pytest.mark.parametrize(
    ("players", "king_blocks", "deck_king_blocks", "ties"),
    list(product([4, 12], [False, True], [False, True], ["all", "first", "last"])),
)
def test_the_simulator_agrees_with_the_solver(players, king_blocks, deck_king_blocks, ties):
    game = cs.ChaseTheAce(
        players, king_blocks=king_blocks, deck_king_blocks=deck_king_blocks, ties=ties
    )
    assert_rates(cs.simulate(game, 4e6, rng=1).joint, 4e6, cs.solve(game, joint=True).joint)


@pytest.mark.parametrize(
    "game",
    [
        cs.ChaseTheAce.cuckoo(51),
        cs.ChaseTheAce(10, strategy=cs.Strategy(np.random.default_rng(0).random((10, 14, 13)))),
    ],
)
@pytest.mark.slow
def test_the_largest_promised_games_are_solved(game):
    assert_rates(cs.simulate(game, 1e7, rng=2).counts, 1e7, cs.solve(game).probabilities)


@pytest.mark.parametrize(("players", "deck"), [(10, cs.Deck(13, 16)), (14, cs.Deck())])
def test_fractions_are_right_although_counts_of_deals_pass_64_bits(players, deck):
    game = cs.ChaseTheAce(players, deck=deck, ties="first", strategy=cs.Threshold(5))
    chances = cs.solve(game, fractions=True)
    assert sum(chances.fractions) == 1
    np.testing.assert_allclose(np.array(chances.fractions, float), chances.probabilities)


@pytest.mark.parametrize(
    ("game", "options", "message"),
    [
        (cs.ChaseTheAce(40, strategy=cs.Threshold(12)), {}, "GB.*use simulate"),
        (cs.BlogScript(), {}, "use simulate"),
        (cs.ChaseTheAce(30), {"fractions": True}, "up to 16 players"),
        (cs.ChaseTheAce(3, strategy=lambda turn: 0.5), {"fractions": True}, "unmixed"),
    ],
)
def test_what_cannot_be_solved_is_refused(game, options, message):
    with pytest.raises(ValueError, match=message):
        cs.solve(game, **options)


@settings(max_examples=40)
@given(hands(players=4, ranks=4, suits=2))
def test_cards_travel_as_brute_force_says(game):
    goes, final = Counter(), Counter()
    for ranks, dealt in brute_force.deals(game.deck, game.players + 1):
        for order, chance in brute_force.endings(game, ranks):
            for destination, seat in enumerate(order):
                goes[seat, ranks[seat], destination] += dealt * chance * game.deck.ranks
                final[destination, ranks[seat]] += dealt * chance
    for row in cs.bubbling(game).itertuples():
        expected = float(goes[row.seat, row.rank, row.destination])
        assert row.probability == pytest.approx(expected, abs=1e-13)
    for row in cs.final_cards(game).itertuples():
        assert row.probability == pytest.approx(float(final[row.seat, row.rank]), abs=1e-13)
