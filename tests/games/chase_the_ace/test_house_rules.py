from dataclasses import replace

import numpy as np
import pytest

import cardstats as cs
from tests.expecting import assert_rates

PIQUET = cs.Deck.named("7 8 9 10 J Q K A")
SHOWN = {"king_blocks": True, "kings_shown": True}


@pytest.mark.parametrize(
    ("final", "ties", "losers"),
    [
        ([1, 1, 5, 9], "all", (2,)),
        ([3, 3, 3, 13], "all", (3,)),
        ([2, 6, 6, 2], "all", (0, 3)),
        ([2, 6, 6, 2], "last", (3,)),
    ],
)
def test_matched_cards_are_safe_unless_all_are(final, ties, losers):
    assert cs.ChaseTheAce(4, pairs_cancel=True, ties=ties).losers(final, False) == losers


def test_a_dealer_who_draws_a_king_loses_alone():
    game = cs.ChaseTheAce(4, deck_king_loses=True, pairs_cancel=True)
    dealer = cs.records(game, 5000, rng=1).query("seat == 3 and move == 'swap' and final == 13")
    assert len(dealer) > 100
    for trial in dealer.trial[:100]:
        hand = cs.replay(game, 1, trial)
        assert hand.seats == (3,)
        assert str(hand).endswith("so seat 3 loses for drawing K")


def test_a_shown_king_and_the_seat_before_it_keep():
    rows = cs.records(cs.ChaseTheAce(5, strategy=cs.Threshold(13), **SHOWN), 2000, rng=1)
    before_a_king = rows.groupby("trial").dealt.shift(-1) == 13
    assert set(rows.move[(rows.dealt == 13) | before_a_king]) == {"keep"}
    assert set(rows.move) == {"keep", "swap"}


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"kings_shown": True}, "needs king_blocks"),
        ({"deck_king_loses": True, "deck_king_blocks": True}, "not both"),
    ],
)
def test_rules_that_contradict_each_other_are_refused(rules, message):
    with pytest.raises(ValueError, match=message):
        cs.ChaseTheAce(**rules)


@pytest.mark.parametrize(
    "game",
    [
        cs.ChaseTheAce(7, pairs_cancel=True, deck_king_loses=True, **SHOWN),
        cs.ChaseTheAce(14, deck_king_loses=True),
        cs.Knockout(cs.ChaseTheAce(6, pairs_cancel=True, deck_king_loses=True)),
    ],
    ids=str,
)
def test_house_rules_are_solved_and_saved_with_a_full_pack(game, tmp_path):
    tally = cs.simulate(game, 2e6, rng=1)
    assert_rates(tally.joint, 2e6, cs.solve(game, joint=True).joint)
    cs.save(tally, tmp_path / "run.json")
    assert cs.load(tmp_path / "run.json") == tally


def test_names_change_the_words_and_not_the_game(tmp_path):
    named = cs.ChaseTheAce(3, deck=PIQUET, strategy=cs.Threshold(["9", "jack", 5]))
    assert named.strategy == cs.Threshold([3, 5, 5])
    tally = cs.simulate(named, 1000, rng=1)
    unnamed = cs.simulate(replace(named, deck=cs.Deck(8)), 1000, rng=1)
    np.testing.assert_array_equal(tally.joint, unnamed.joint)
    assert cs.equilibrium(named).advice[0] == "swap a 10 or lower"
    assert cs.advise(named, "7") == cs.advise(named, 1)
    assert set(str(cs.replay(named, 1, 0)).split(",")[0].split()[1:]) <= set(PIQUET.names)
    cs.save(tally, tmp_path / "run.json")
    assert cs.load(tmp_path / "run.json").game.deck == PIQUET


def test_the_usual_names_make_the_usual_pack():
    assert cs.Deck.named("A, 2, 3, 4, 5, 6, 7, 8, 9, 10, J, Q, K") == cs.Deck()


@pytest.mark.parametrize(
    ("deck", "odd_card", "missing"),
    [
        (PIQUET, "queen", "QC"),
        (PIQUET, "ace", "AC"),
        (cs.Deck.named("Unter Ober Sau"), "queen", "OberC"),
    ],
)
def test_the_odd_card_goes_by_name_where_the_pack_has_it(deck, odd_card, missing):
    names = {card.name for card in cs.OldMaid(deck=deck, odd_card=odd_card).pack}
    assert {name + "C" for name in deck.names} - names == {missing}


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: cs.Deck.named("7 8 Q queen"), "queen is listed twice"),
        (lambda: cs.Deck.named("A"), "number of names"),
        (lambda: cs.Deck(5, names="a b"), "2 names for 5 ranks"),
        (lambda: cs.ChaseTheAce(deck=PIQUET, strategy=cs.Threshold("2")), "7 8 9 10 J Q K A"),
    ],
)
def test_bad_names_are_refused(make, message):
    with pytest.raises(ValueError, match=message):
        make()


def test_a_number_that_names_one_card_and_ranks_another_is_refused():
    deck = replace(cs.Deck.named([7, 8, 9, 10, "J", "Q", "K", "A"]), suits=2)
    game = cs.ChaseTheAce(3, deck=deck)
    for use in (
        lambda: cs.advise(game, 7),
        lambda: cs.advise(game, "J", moves=["swap"], lost=np.int64(8)),
        lambda: replace(game, strategy=cs.Threshold([1, 1, 7])),
    ):
        with pytest.raises(ValueError, match=r"ambiguous.*as a string"):
            use()
    assert "With a 7" in str(cs.advise(game, "7")) == str(cs.advise(game, 1))
    assert "With a king" in str(cs.advise(cs.ChaseTheAce(3, deck=PIQUET), 7))


def test_the_packages_own_ranks_are_never_taken_for_names():
    numbers, words = (cs.Deck.named(list(map(kind, range(2, 8)))) for kind in (int, str))
    for strategy in None, cs.Threshold("5"):
        games = [cs.ChaseTheAce(3, deck=deck, strategy=strategy) for deck in (numbers, words)]
        assert replace(games[0], players=4) == replace(games[1], players=4)
        assert cs.simulate(cs.Knockout(games[0]), 9, rng=1) == cs.simulate(
            cs.Knockout(games[1]), 9, rng=1
        )
    assert str(cs.equilibrium(games[0])) == str(cs.equilibrium(games[1]))
    assert str(cs.strategy_sheet(games[0])) == str(cs.strategy_sheet(games[1]))


@pytest.mark.parametrize("kind", [lambda function: function, cs.Watching])
def test_a_strategy_that_draws_random_numbers_is_refused(kind):
    generator, asked = np.random.default_rng(1), []

    def at_one_turn(turn):
        return (turn.players, turn.seat, turn.held) == (3, 0, 7) and generator.random() < 0.1

    def by_turns(turn):
        asked.append(turn)
        return len(asked) % 2

    for strategy in at_one_turn, by_turns:
        with pytest.raises(ValueError, match=r"draws random numbers.*return the chance"):
            cs.ChaseTheAce(3, strategy=kind(strategy))
    cs.ChaseTheAce(2, strategy=kind(at_one_turn))  # It has a generator, but never draws.
