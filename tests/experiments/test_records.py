"""`records` and `contrast`."""

import re
from dataclasses import dataclass
from enum import Enum
from itertools import combinations_with_replacement

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from statsmodels.formula.api import logit

import cardstats as cs
from cardstats.engines.generic.plain import PlainSimulator
from cardstats.engines.selection import simulator_for
from cardstats.experiments import _records as trials_module
from tests.experiments.shared import OWN
from tests.generating import hands, knockouts, old_maids, positions, seeds, starts

games = (
    hands(players=12)
    | knockouts(players=6)
    | old_maids(players=9, cards=60)
    | positions()
    | st.sampled_from([cs.BlogScript(), *OWN])
)


@settings(max_examples=120)
@given(games, seeds, starts)
@pytest.mark.slow
def test_records_are_the_trials_that_simulate_counts_and_replay_shows(game, seed, start):
    frame, tally = (use(game, 12, rng=seed, start=start) for use in (cs.records, cs.simulate))
    read = cs.read_table(frame)
    assert (read.joint.tolist(), read.trials, read.event) == (tally.joint.tolist(), 12, game.event)
    assert frame.trial.tolist() == [start + k for k in range(12) for _ in range(game.players)]
    for name, values in PlainSimulator(game).record(seed, start, start + 12).items():
        column = frame[name].cat.codes if name == "move" else frame[name].fillna(0)
        assert column.tolist() == values.ravel().tolist(), name
    marks = simulator_for(game).events(seed, start, start + 12).marks
    assert marks.T.ravel().tolist() == frame[game.event].tolist()


@pytest.mark.parametrize(
    "game", [cs.ChaseTheAce(ties="last"), cs.BlogScript(), cs.Knockout(), cs.OldMaid()]
)
def test_records_run_on_across_pieces_and_batches(game):
    frame = cs.records(game, 40_000, rng=1, start=777)
    marks = frame[game.event].to_numpy().reshape(-1, game.players).astype(int)
    np.testing.assert_array_equal(
        marks.T @ marks, cs.simulate(game, 40_000, rng=1, start=777).joint
    )
    tail = cs.records(game, 5, rng=1, start=40_772)
    pd.testing.assert_frame_equal(frame.tail(len(tail)).reset_index(drop=True), tail)
    assert frame.memory_usage(deep=True).sum() < 36 * len(frame)


def test_a_knockouts_places_follow_its_story():
    game = cs.Knockout(cs.ChaseTheAce(3))
    assert "Out: seat 0" in str(cs.replay(game, 1, 1)).split("Hand 2")[0]
    frame = cs.records(game, 1, rng=1, start=1)
    assert (frame.place.tolist(), frame.hands.tolist()) == ([3, 1, 2], [1, 2, 2])
    first_out = cs.records(cs.Knockout(game.hand, event="first_out"), 1, rng=1, start=1)
    assert (first_out.place.tolist(), first_out.hands.tolist()) == ([3, pd.NA, pd.NA], [1, 1, 1])


def test_old_maids_columns_follow_its_story():
    game = cs.OldMaid(3, deck=cs.Deck(ranks=5))
    assert "9. seat 2 draws 2S from seat 1 and discards it with 2H" in str(cs.replay(game, 1, 2))
    frame = cs.records(game, 1, rng=1, start=2).drop(columns=["trial", "seat"])
    assert frame.to_dict("list") == {
        "loses": [True, False, False],
        "cards": [5, 2, 4],
        "odd": [True, True, True],
        "place": [3, 1, 2],
        "draws": [9, 9, 9],
    }


def test_records_go_straight_into_statsmodels():
    frame = cs.records(cs.ChaseTheAce.cuckoo(4), 2000, rng=1)
    fitted = logit("I(1 * loses) ~ C(seat) + dealt + move", frame).fit(disp=False)
    assert fitted.params["move[T.blocked]"] > 0


def test_notes_become_columns_of_their_own_kind(monkeypatch):
    def noting(chance):
        cards = chance.deal(2)
        chance.note("card", cards)
        chance.note("half", [card / 2 for card in cards])
        chance.note("kind", ["low" if card < 8 else "high" for card in cards])
        if cards[0] == 1:
            chance.note("rare", [300, 1])

    monkeypatch.setattr(trials_module, "PIECE", 4)
    frame = cs.records(cs.OwnGame(noting, 2), 101, rng=1)
    kinds = frame.dtypes.astype(str)[["loses", "card", "half", "kind", "rare"]]
    assert kinds.tolist() == ["bool", "int64", "float64", "category", "Int64"]
    assert (frame.rare.notna() == (frame.groupby("trial").card.transform("first") == 1)).all()
    with pytest.raises(ValueError, match="cannot be called 'seat'"):
        cs.records(cs.OwnGame(lambda chance: chance.note("seat", [0, 1]), 2), 1)


@pytest.mark.parametrize(
    "game", [cs.ChaseTheAce(51), cs.Knockout(cs.ChaseTheAce(12), lives=20), cs.OldMaid(2), OWN[0]]
)
def test_no_sum_or_product_of_two_columns_overflows(game):
    whole = cs.records(game, 20, rng=1, start=10**9).select_dtypes("integer").dropna()
    for a, b in combinations_with_replacement(whole, 2):
        exact = list(zip(whole[a].tolist(), whole[b].tolist(), strict=True))
        assert (whole[a] * whole[b]).tolist() == [x * y for x, y in exact]
        assert (whole[a] + whole[b]).tolist() == [x + y for x, y in exact]


class Suit(Enum):
    CLUBS, HEARTS = range(2)


@dataclass
class Hand:
    cards: list


def test_a_note_is_kept_as_it_was_made():
    def noting(chance):
        hands = [[1, 2], [3]]
        chance.note("hand", hands)
        chance.note("held", [Hand(cards) for cards in hands])
        chance.note("suit", list(Suit))
        chance.note("score", {1: np.int8(120), 0: 100})
        chance.note("huge", [2**64, 1])
        hands[0].clear()

    frame = cs.records(cs.OwnGame(noting, 2), 1)
    assert frame.hand.tolist() == [[1, 2], [3]]
    assert frame.held.tolist() == [Hand([1, 2]), Hand([3])]
    assert frame.suit.tolist() == [Suit.CLUBS, Suit.HEARTS]
    assert (frame.score + frame.score).tolist() == [200, 240]
    assert frame.huge.tolist() == [2**64, 1]


@pytest.mark.parametrize("values", [{"Ann": 1, "Bo": 2}, {5, 6}])
def test_a_note_that_is_not_by_seat_is_refused(values):
    with pytest.raises((TypeError, ValueError), match=r"seats as its keys|a list of values"):
        cs.records(cs.OwnGame(lambda chance: chance.note("score", values), 2), 1)


def test_the_room_for_noted_hands_is_measured(monkeypatch):
    game = cs.OwnGame(lambda chance: chance.note("hand", [chance.deal(13), chance.deal(13)]), 2)
    monkeypatch.setattr(trials_module, "_memory", lambda: 1.6e6)
    with pytest.raises(ValueError, match="room for about") as refusal:
        cs.records(game, 1e4, rng=1)
    room = int(re.search(r"about ([\d,]+)", str(refusal.value))[1].replace(",", ""))
    taken = cs.records(game, room, rng=1).memory_usage(deep=True).sum()
    assert 0.75 < taken / (0.25 * 1.6e6) <= 1


def test_records_too_large_for_memory_are_refused_with_the_way_round():
    with pytest.raises(ValueError, match=r"in pieces.*start="):
        cs.records(cs.ChaseTheAce(), 1e13)
