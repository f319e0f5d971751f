import dataclasses
import pickle

import numpy as np
import pytest

import cardstats as cs


class Stacked:
    """A chance that deals these ranks."""

    def __init__(self, *ranks):
        self.ranks = ranks

    def deal(self, count):
        return list(self.ranks)

    def toss(self, chance):
        return chance == 1


@pytest.mark.parametrize(
    ("fields", "dealt", "final", "losers"),
    [
        ({}, (1, 9, 10, 5), (9, 10, 5), (2,)),
        ({}, (5, 2, 9, 13), (2, 5, 9), (0,)),
        ({}, (5, 5, 9, 13), (5, 9, 13), (0,)),
        ({"strategy": cs.Threshold(7, keep_equal=True)}, (5, 5, 9, 13), (5, 5, 9), (0, 1)),
        ({"king_blocks": True}, (2, 13, 3, 13), (2, 13, 13), (0,)),
        ({"deck_king_blocks": True}, (8, 9, 3, 13), (8, 9, 3), (2,)),
        ({}, (8, 9, 8, 1), (8, 9, 8), (0, 2)),
        ({"ties": "first"}, (8, 9, 8, 1), (8, 9, 8), (0,)),
        ({"ties": "last"}, (8, 9, 8, 1), (8, 9, 8), (2,)),
    ],
)
def test_a_stacked_pack_plays_out_by_the_rule_book(fields, dealt, final, losers):
    hand = cs.ChaseTheAce(3, **fields).play(Stacked(*dealt))
    assert (hand.final, hand.seats) == (final, losers)


def test_a_blocked_swap_is_told_and_costs_the_blocker_nothing():
    hand = cs.ChaseTheAce.cuckoo(2).play(Stacked(2, 13, 4))
    assert hand.moves[1].lost is None
    assert "seat 0 holds 2 and asks seat 1, but K blocks" in str(hand)


def test_a_function_becomes_the_table_that_it_describes():
    def posts_rule(turn):
        return turn.held <= 7 and not (turn.lost and turn.held > turn.lost)

    game = cs.ChaseTheAce(5, strategy=posts_rule)
    np.testing.assert_array_equal(game.swap_table, cs.ChaseTheAce(5).swap_table)
    assert list(game.strategy.tables) == [2, 3, 4, 5]


def test_the_default_threshold_is_the_middle_rank():
    assert cs.ChaseTheAce(4, deck=cs.Deck(10, 4)).strategy == cs.Threshold(5)


@pytest.mark.parametrize("strategy", [None, cs.Threshold([1, 2, 3]), lambda turn: turn.held / 13])
def test_games_are_immutable_values(strategy):
    game = cs.ChaseTheAce(3, strategy=strategy)
    assert not game.swap_table.flags.writeable
    copy = pickle.loads(pickle.dumps(game))
    assert copy == game == cs.ChaseTheAce(3, strategy=strategy)
    assert hash(copy) == hash(game)
    assert not copy.swap_table.flags.writeable
    assert dataclasses.replace(game, ties="last") != game
    with pytest.raises(dataclasses.FrozenInstanceError):
        game.players = 4


def test_a_strategy_does_not_follow_later_changes_to_its_array():
    table = np.zeros((2, 14, 13))
    strategy = cs.Strategy(table)
    table[:] = 1
    assert not strategy.tables[2].any()


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: cs.ChaseTheAce(1), "players must be a whole number from 2 to 51, not 1"),
        (lambda: cs.ChaseTheAce(2.5), "players .* not 2.5"),
        (lambda: cs.ChaseTheAce(6, deck=cs.Deck(3, 2)), "6 players need at least 7 cards"),
        (lambda: cs.ChaseTheAce(ties="split"), "ties must be one of 'all', 'first', 'last'"),
        (lambda: cs.ChaseTheAce(strategy=cs.Threshold([6, 7])), "lists 2 seats, .* has 10"),
        (lambda: cs.ChaseTheAce(strategy=cs.Threshold(14)), "threshold .* 0 to 13, not 14"),
        (lambda: cs.ChaseTheAce(strategy=lambda turn: 1.5), "from 0 to 1, not 1.5, for Turn"),
        (lambda: cs.ChaseTheAce(strategy=lambda turn: np.nan), "from 0 to 1, not nan"),
        (lambda: cs.ChaseTheAce(strategy=lambda turn: None), "a bool or a chance, not None"),
        (lambda: cs.ChaseTheAce(strategy=7), "strategy must be a Threshold"),
        (lambda: cs.ChaseTheAce(king_blocks="no"), "king_blocks must be True or False"),
        (lambda: cs.ChaseTheAce(3, strategy=cs.Strategy(np.ones((2, 14, 13)))), "no table for 3"),
        (lambda: cs.ChaseTheAce(2, strategy=cs.Strategy(np.ones((2, 4, 3)))), "is for 3 ranks"),
        (lambda: cs.Strategy(np.ones((2, 13, 13))), "shape"),
        (lambda: cs.Strategy({3: np.ones((2, 14, 13))}), r"keyed \[3\] have \[2\] seats"),
        (lambda: cs.Deck(26, 9), "at most 208 cards"),
        (lambda: cs.Deck(1), "ranks .* 2 to 26, not 1"),
    ],
)
def test_bad_fields_are_refused_by_name(make, message):
    with pytest.raises((ValueError, TypeError), match=message):
        make()


def test_thresholds_by_seat_may_be_a_mapping_but_not_a_set():
    assert cs.Threshold({2: 7, 0: 5, 1: 6}) == cs.Threshold([5, 6, 7])
    for unordered in {5, 6, 7}, {1: 5, 2: 6}:
        with pytest.raises(TypeError, match="a list in playing order"):
            cs.Threshold(unordered)
