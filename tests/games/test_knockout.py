import pickle
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cardstats as cs
from benchmarks.own_games import chase_the_ace
from cardstats.engines.chase_the_ace.kernels import knockout
from cardstats.engines.chase_the_ace.solvers.non_watchers import NonWatchersSolver
from cardstats.engines.generic.plain import PlainSimulator
from cardstats.games.knockout import Player
from tests import brute_force
from tests.expecting import assert_kernel_matches_replay, assert_rates
from tests.generating import hands, knockouts, seeds, starts

OWN = cs.OwnGame(chase_the_ace, 3)
TOO_LARGE = cs.ChaseTheAce(10, deck=cs.Deck(26, 4), pairs_cancel=True)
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
        (cs.Knockout(strategies=[cs.Threshold(seat % 13) for seat in range(51)]), 3),
        (
            cs.Knockout(
                cs.ChaseTheAce(4, deck=cs.Deck(4, 3), king_blocks=True, kings_shown=True),
                strategies=[None, cs.Watching(lambda turn: turn.moves.count("keep") % 2)] * 2,
            ),
            300,
        ),
        (cs.Knockout(cs.ChaseTheAce(3, deck=cs.Deck(2, 4)), all_out="redeal"), 5000),
    ],
)
def test_the_largest_games_and_batches_play_alike_too(game, trials):
    assert_kernel_matches_replay(game, 1, 5, trials)


@settings(max_examples=50)
@given(hands(players=4, ranks=4, suits=3, mixed=False))
def test_sets_of_losers_equal_brute_force(game):
    found = {
        losers: chance
        for losers, chance in NonWatchersSolver(game).loser_sets(True).items()
        if chance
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
        (lambda: cs.Knockout(lives=[2, 0]), "lives must be a whole number from 1"),
        (lambda: cs.Knockout(cs.ChaseTheAce(4), lives=[2, 2, 3]), "each of 4 players, not 3"),
        (lambda: cs.Knockout(lives=[2, 2, 3], strategies=[None] * 2), "strategies must have one"),
        (lambda: cs.Knockout(strategies=cs.Threshold(4)), "strategies must be a list"),
        (lambda: cs.Knockout(strategies=[4, 7]), "strategy must be a Threshold"),
        (lambda: cs.Knockout(strategies=[cs.Threshold([6, 7, 7])] * 3), "cover 2 to 3"),
        (lambda: cs.Knockout(replace(OWN, event="wins")), "must count who loses"),
        (lambda: cs.Knockout(OWN, strategies=[cs.Threshold(7)] * 3), "seat and sees"),
        (lambda: cs.solve(cs.Knockout(strategies=map(cs.Threshold, range(10)))), "orders"),
        (lambda: cs.solve(cs.Knockout(TOO_LARGE)), "GB.*use simulate"),
        (lambda: cs.solve(cs.Knockout(replace(OWN, players=8))), "ways.*use simulate"),
        (lambda: cs.solve(cs.Knockout(cs.OwnGame(lambda chance: None, 2))), "for ever"),
        (lambda: cs.equilibrium(cs.Knockout(OWN)), "nobody chooses"),
        (lambda: cs.equilibrium(cs.Knockout(strategies=[None] * 2)), "leave out strategies"),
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
    for play, join in (
        (lambda *run: np.vstack(kernel.events(*run)), np.hstack),
        (lambda *run: kernel.count(*run).joint, sum),
    ):
        expected = join([play(1, *piece) for piece in pieces])
        np.testing.assert_array_equal(play(1, *whole), expected)


def kings_pass_it_on(chance):
    players = chance.players
    cards, lost = chance.deal(players + 1), [0] * (players + 1)
    for seat in range(players):
        if cards[seat] <= 7 and not 0 < lost[seat] < cards[seat]:
            asked = seat + 1
            while asked < players and cards[asked] == 13:
                asked += 1
            lost[asked] = cards[asked]
            cards[seat], cards[asked] = cards[asked], cards[seat]
    return [seat for seat in range(players) if cards[seat] == min(cards[:players])]


@pytest.mark.parametrize(
    ("game", "wins"),
    [
        (
            cs.Knockout(strategies=map(cs.Threshold, [4, 7, 7, 7, 7]), lives=3),
            [0.1341735889, 0.2295807671, 0.2060222031, 0.1977529481, 0.1957665717],
        ),
        (cs.Knockout(lives=[2, 2, 3, 3]), [0.1359654065, 0.1365724313, 0.3499711482, 0.3418057092]),
        (
            cs.Knockout(cs.OwnGame(kings_pass_it_on, 3), lives=2),
            [0.3256377652, 0.3184991309, 0.3159526567],
        ),
    ],
)
def test_different_players_and_house_rules_win_as_the_reference_says(game, wins):
    np.testing.assert_allclose(cs.solve(game).probabilities, wins, rtol=0, atol=1e-10)


def test_a_strategy_stays_with_its_player_as_the_deal_moves():
    game = cs.Knockout(strategies=[lambda turn: True, cs.Threshold(0), cs.Threshold(0)], lives=3)
    played = cs.replay(game, 1, 0)
    assert len({table[-1].seat for table in played.tables[:-1]}) == 3
    for table, hand in zip(played.tables, played.hands, strict=False):
        assert [move.found is not None for move in hand.moves] == [p.seat == 0 for p in table]


def test_equal_lives_are_one_number():
    assert cs.Knockout(lives=[2, 2, 2]) == cs.Knockout(cs.ChaseTheAce(3), lives=2)


@pytest.mark.parametrize("compiled", [False, True])
@settings(max_examples=8)
@given(st.lists(st.integers(1, 3), min_size=2, max_size=7), knockouts(players=2), seeds)
def test_the_hand_as_an_own_game_gives_the_very_same_counts(compiled, lives, other, seed):
    rules = {"lives": lives, "rotate": other.rotate, "all_out": other.all_out, "event": other.event}
    hand = replace(OWN, players=len(lives), compiled=compiled)
    games = cs.Knockout(hand, **rules), cs.Knockout(**rules)
    own, built_in = (cs.simulate(game, 60, rng=seed) for game in games)
    np.testing.assert_array_equal(own.joint, built_in.joint)
    np.testing.assert_array_equal(own.lengths, built_in.lengths)
    assert cs.records(games[0], 20, rng=seed).equals(cs.records(games[1], 20, rng=seed))


@pytest.mark.parametrize("compiled", [False, True])
def test_the_hand_as_an_own_game_has_the_same_fractions(compiled):
    deck, rules = cs.Deck(9, 2), {"lives": [1, 2, 2], "all_out": "redeal"}
    own = cs.solve(cs.Knockout(replace(OWN, deck=deck, compiled=compiled), **rules), fractions=True)
    hand = cs.ChaseTheAce(3, deck=deck, strategy=cs.Threshold(7))
    built_in = cs.solve(cs.Knockout(hand, **rules), fractions=True)
    assert (own.fractions, own.mean_length) == (built_in.fractions, built_in.mean_length)


def one_die(chance, state=0):
    """A 6 is rolled again, and a seat that is not at the table cannot lose."""
    face = chance.below(6)
    chance.note("place", list(range(chance.players)))
    if face == 5:
        return chance.again(state)
    return face if face < chance.players else None


def test_a_hand_may_loop_and_have_no_loser():
    game = cs.Knockout(cs.OwnGame(one_die, 3, dealer=False), lives=[1, 2, 1], rotate=False)
    fast = replace(game, hand=replace(game.hand, compiled=True))
    tally, exact = cs.simulate(fast, 1e5, rng=1), cs.solve(game)
    assert_rates(tally.counts, 1e5, exact.probabilities)
    assert exact.seats.dealer is None
    assert_kernel_matches_replay(fast.as_played(), 1, 0, 100)
    stories = "\n".join(str(cs.replay(game, 1, trial)) for trial in range(10))
    assert "  again(0)" in stories
    assert "  So nobody loses" in stories
    assert "dealt again" not in stories


def test_an_own_hands_replay_calls_players_by_their_starting_seats():
    own, built_in = (cs.replay(cs.Knockout(hand), 1, 1) for hand in (OWN, cs.ChaseTheAce(3)))
    assert own.tables == built_in.tables
    assert str(own).splitlines()[4:7] == [
        "Hand 2: seats 2 1, with lives 1 1",
        "  deal(3): 4 1 8",
        "  So seat 2 loses",
    ]


@pytest.mark.parametrize(
    "game",
    [
        cs.Knockout(OWN, lives=[1, 2, 3]),
        cs.Knockout(
            strategies=[cs.Threshold(4), lambda turn: 0.5, cs.Watching(lambda t: "keep" in t.moves)]
        ),
    ],
)
@pytest.mark.slow
def test_such_games_are_saved_carried_on_and_sent_to_workers(game):
    first = cs.simulate(game, 50, rng=1, checkpoint="run.json")
    assert cs.load("run.json") == first
    assert cs.simulate(game, 80, checkpoint="run.json") == cs.simulate(game, 80, rng=1)
    assert cs.verify(cs.load("run.json"), game=game)
    sent = pickle.loads(pickle.dumps(first.game))
    np.testing.assert_array_equal(PlainSimulator(sent).count(1, 0, 50).joint, first.joint)
    with pytest.raises(ValueError, match="different game"):
        cs.simulate(replace(game, lives=[3, 2, 1]), 90, checkpoint="run.json")
