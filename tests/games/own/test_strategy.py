"""`chance.choose` and `strategy=`, wherever a game can go."""

import pickle
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

import cardstats as cs
from benchmarks.own_games import choosing
from cardstats.engines.own import choice_table

SMALL = cs.Deck(4)


def up_to(rank):
    return lambda seat, sees: sees[0] <= rank and not 0 < sees[1] < sees[0]


def mixed(seat, sees):
    return (14 - sees[0] + seat) / 20


def same_move(chance):
    """Each seat names a number, and wins if the die shows it."""
    named = [chance.choose(seat, (), 3) for seat in range(chance.players)]
    die = chance.below(4) % 3
    return [seat for seat in range(chance.players) if named[seat] == die]


@pytest.mark.parametrize("compiled", [False, True])
def test_a_mixed_strategy_gives_the_built_in_games_counts(compiled):
    built_in = cs.ChaseTheAce(5, strategy=lambda turn: mixed(turn.seat, (turn.held,)))
    own = cs.OwnGame(choosing, 5, strategy=mixed, compiled=compiled)
    expected = np.zeros(5, int)
    for hand in built_in.replays(1, 0, 500):
        expected[list(hand.seats)] += 1
    assert cs.simulate(own, 500, rng=1).counts.tolist() == expected.tolist()


@pytest.mark.parametrize("compiled", [False, True])
@pytest.mark.slow
def test_every_kind_of_answer_is_solved_exactly(compiled):
    answers = [0, True, (0.1, 0.2, 0.7), np.array([0, 0.5, 0.5])]
    strategies = [*(lambda seat, sees, answer=each: answer for each in answers), None]
    game = cs.OwnGame(same_move, 5, event="wins", strategy=strategies, compiled=compiled)
    wins = tuple(map(Fraction, ["1/2", "1/4", "11/40", "1/4", "1/3"]))
    assert cs.solve(game, fractions=True).fractions == wins
    tally = cs.simulate(game, 2000, rng=1)
    assert (abs(tally.rates - np.array(wins, float)) < 4 * 0.5 / 2000**0.5).all()


def test_a_strategy_leaves_the_cards_and_the_tosses_alone():
    def game(chance):
        chance.choose(0, (), 4)
        chance.note("luck", [chance.deal(1)[0], chance.toss(0.5)])

    luck = [
        cs.records(cs.OwnGame(game, 2, strategy=strategy), 50, rng=1).luck.tolist()
        for strategy in (None, lambda seat, sees: 3, lambda seat, sees: 0)
    ]
    assert luck[0] == luck[1] == luck[2]


def test_a_replay_lists_each_choice():
    replay = cs.replay(cs.OwnGame(choosing, 2, strategy=up_to(7)), seed=1, trial=5)
    assert str(replay).splitlines()[1:3] == ["choose(0, (3, 0, 0)): 1", "choose(1, (3, 5, 0)): 1"]


def test_a_strategy_is_copied_when_the_game_is_made():
    limit = [2]
    game = cs.OwnGame(choosing, 2, deck=SMALL, strategy=lambda seat, sees: sees[0] <= limit[0])
    limit[0] = 4
    assert game.strategy(0, (3, 0, 0)) is False
    assert game != replace(game, strategy=lambda seat, sees: sees[0] <= limit[0])
    assert pickle.loads(pickle.dumps(game)) == game


def test_contrast_pairs_two_strategies():
    games = [cs.OwnGame(choosing, 3, strategy=up_to(rank)) for rank in (4, 7)]
    table = cs.contrast(*games, 300, rng=1)
    assert table.a.tolist() == cs.simulate(games[0], 300, rng=1).rates.tolist()
    assert table.difference.any()


@pytest.mark.parametrize("compiled", [False, True])
@pytest.mark.slow
def test_each_player_keeps_their_strategy_through_a_whole_game(compiled):
    ranks, rules = (1, 3, 2), {"lives": [2, 1, 2]}
    hand = cs.OwnGame(choosing, 3, deck=SMALL, compiled=compiled)
    own = cs.Knockout(hand, strategies=[up_to(rank) for rank in ranks], **rules)
    thresholds = [cs.Threshold(rank) for rank in ranks]
    built_in = cs.Knockout(cs.ChaseTheAce(3, deck=SMALL), strategies=thresholds, **rules)
    expected = np.bincount([seat for game in built_in.replays(1, 0, 200) for seat in game.seats])
    assert cs.simulate(own, 200, rng=1).counts.tolist() == expected.tolist()
    if not compiled:
        assert cs.solve(own).probabilities == pytest.approx(cs.solve(built_in).probabilities)


@pytest.mark.parametrize("whole", [lambda hand: hand, cs.Knockout])
def test_a_tournament_agrees_with_the_built_in_one(whole):
    own = cs.tournament(whole(cs.OwnGame(choosing, 2, deck=SMALL)), {n: up_to(n) for n in (1, 3)})
    built_in = whole(cs.ChaseTheAce(2, deck=SMALL))
    expected = cs.tournament(built_in, {n: cs.Threshold(n) for n in (1, 3)})
    assert own.rate.tolist() == pytest.approx(expected.rate.tolist())


def test_runs_are_saved_with_their_strategies(tmp_path):
    hand = cs.OwnGame(choosing, 2, deck=SMALL)
    found = cs.equilibrium(hand)
    games = [
        found.game,
        replace(hand, strategy=[mixed, None]),
        cs.best_response(replace(hand, strategy=mixed), 0, 200, 1).game,
        cs.Knockout(hand, strategies=[found.strategy, None]),
    ]
    for number, game in enumerate(games):
        path = tmp_path / f"{number}.json"
        cs.simulate(game, 20, rng=1, checkpoint=path)
        assert cs.simulate(game, 50, checkpoint=path) == cs.simulate(game, 50, rng=1)
        assert cs.load(path).game == game
    saved = cs.load(tmp_path / "0.json").game.strategy
    assert cs.solve(replace(hand, strategy=saved)).game == found.game
    with pytest.raises(ValueError, match="different game"):
        cs.simulate(replace(hand, strategy=[up_to(2), None]), 60, checkpoint=tmp_path / "1.json")


def test_a_compiled_game_plays_on_when_its_table_is_full(monkeypatch):
    monkeypatch.setattr(choice_table, "MOST_CELLS", 20)
    game = cs.OwnGame(choosing, 5, strategy=lambda seat, sees: sees[0] / 13)
    fast = cs.simulate(replace(game, compiled=True), 300, rng=1)
    assert fast == cs.simulate(game, 300, rng=1)


@pytest.mark.parametrize(
    ("answer", "error", "message"),
    [
        (3, ValueError, "a move from 0 to 2, not 3"),
        (0.5, ValueError, "one chance 0.5 for 3 options"),
        ((0.5, 0.5), ValueError, "2 chances for 3 options"),
        ((0.5, 0.5, 0.5), ValueError, "add up to 1"),
        ((1, 0, float("nan")), ValueError, "add up to 1"),
        (None, TypeError, "not None"),
        ("swap", TypeError, "not 'swap'"),
    ],
)
def test_a_bad_answer_is_explained(answer, error, message):
    with pytest.raises(error, match=rf"for seat 0 seeing \(\), .*{message}"):
        cs.simulate(cs.OwnGame(same_move, 2, strategy=lambda seat, sees: answer), 5)


def test_a_rare_bad_answer_is_explained_when_compiled():
    def strategy(seat, sees):
        return 7 if (seat, *sees) == (4, 1, 1, 15) else sees[0] <= 2

    game = cs.OwnGame(choosing, 5, strategy=strategy, compiled=True, params={"watching": True})
    with pytest.raises(ValueError, match=r"in trial \d+ of seed 1, for seat 4 seeing \(1, 1, 15\)"):
        cs.simulate(game, 1e6, rng=1)


def test_other_mistakes_are_explained():
    asked = []

    def remembering(seat, sees):
        asked.append(seat)
        return len(asked) % 3 == 0

    found = cs.equilibrium(cs.OwnGame(choosing, 2, deck=SMALL)).strategy
    mistakes = {
        "a tuple of whole numbers": lambda: cs.OwnGame(lambda c: c.choose(0, 7), 2),
        "such as .held,.": lambda: cs.OwnGame(lambda c: c.choose(0, (0.5,)), 2),
        "a seat from 0 to 1": lambda: cs.OwnGame(lambda c: c.choose(2, ()), 2),
        "function of seat and sees": lambda: cs.OwnGame(choosing, 2, strategy=cs.Threshold(7)),
        "lists 1 seats": lambda: cs.OwnGame(choosing, 2, strategy=[mixed]),
        "remembers earlier turns": lambda: cs.OwnGame(choosing, 2, strategy=remembering),
        "no table for 3 players": lambda: cs.OwnGame(choosing, 3, strategy=found),
        "never sees": lambda: cs.OwnGame(choosing, 2, strategy=found),
    }
    for message, game in mistakes.items():
        with pytest.raises((TypeError, ValueError), match=message):
            cs.simulate(game(), 20, rng=1)
