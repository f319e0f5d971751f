"""`records` and `contrast`."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from statsmodels.formula.api import logit
from statsmodels.stats.contingency_tables import mcnemar

import cardstats as cs
from benchmarks.own_games import chase_the_ace
from cardstats.engines import plain
from cardstats.engines.choosing import simulator_for
from cardstats.questions import trials as trials_module
from cardstats.stats.tails import NEAR_UNDERFLOW
from cardstats.threads import cores
from tests.generating import hands, knockouts, old_maids, positions, seeds, starts

OWN = [cs.OwnGame(chase_the_ace, 4, compiled=compiled) for compiled in (False, True)]
games = (
    hands(players=12)
    | knockouts(players=6)
    | old_maids(players=9, cards=60)
    | positions()
    | st.sampled_from([cs.BlogScript(), *OWN])
)


@settings(max_examples=120)
@given(games, seeds, starts)
def test_records_are_the_trials_that_simulate_counts_and_replay_shows(game, seed, start):
    frame, tally = (use(game, 12, rng=seed, start=start) for use in (cs.records, cs.simulate))
    read = cs.read_table(frame)
    assert (read.joint.tolist(), read.trials, read.event) == (tally.joint.tolist(), 12, game.event)
    assert frame.trial.tolist() == [start + k for k in range(12) for _ in range(game.players)]
    for name, values in plain.record(game, seed, start, start + 12).items():
        column = frame[name].cat.codes if name == "move" else frame[name].fillna(0)
        assert column.tolist() == values.ravel().tolist(), name
    marks = simulator_for(game).events(game, seed, start, start + 12)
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
    assert frame.memory_usage(deep=True).sum() < 16 * len(frame)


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


def test_notes_become_columns_of_the_smallest_type(monkeypatch):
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
    assert kinds.tolist() == ["bool", "int8", "float64", "category", "Int16"]
    assert (frame.rare.notna() == (frame.groupby("trial").card.transform("first") == 1)).all()
    with pytest.raises(ValueError, match="cannot be called 'seat'"):
        cs.records(cs.OwnGame(lambda chance: chance.note("seat", [0, 1]), 2), 1)


def test_records_too_large_for_memory_are_refused_with_the_way_round():
    with pytest.raises(ValueError, match=r"in pieces.*start="):
        cs.records(cs.ChaseTheAce(), 1e13)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        (cs.ChaseTheAce(strategy=cs.Threshold(6)), cs.ChaseTheAce(ties="first")),
        (cs.BlogScript(), cs.ChaseTheAce()),
        (cs.OldMaid(), cs.OldMaid(first_draw=1)),
        (cs.Knockout(), cs.Knockout(rotate=False)),
        (OWN[0], cs.ChaseTheAce.cuckoo(4)),
        (OWN[1], cs.ChaseTheAce.cuckoo(4)),
    ],
    ids=str,
)
def test_a_contrast_is_mcnemars_test_on_the_records(a, b):
    table = cs.contrast(a, b, 34_000, rng=1)
    assert list(table) == ["a", "b", "difference", "low", "high", "pvalue"]
    first, second = (cs.records(game, 34_000, rng=1) for game in (a, b))
    for seat, row in table.iterrows():
        one, other = (frame[a.event][frame.seat == seat] for frame in (first, second))
        assert (row.a, row.b) == pytest.approx((one.mean(), other.mean()))
        assert row.difference == pytest.approx(row.a - row.b)
        textbook = mcnemar(pd.crosstab(one, other)).pvalue
        assert row.pvalue == pytest.approx(textbook, rel=1e-9, abs=NEAR_UNDERFLOW)


def test_pairing_narrows_the_interval():
    a, b = cs.ChaseTheAce(strategy=cs.Threshold(6)), cs.ChaseTheAce()
    paired = cs.contrast(a, b, 1e5, rng=1)
    apart = cs.stats.difference(cs.simulate(a, 1e5, rng=1), cs.simulate(b, 1e5, rng=2))
    assert ((paired.high - paired.low) < (apart.high - apart.low) / 2).all()


def test_seats_that_never_differ_still_get_an_interval():
    table = cs.contrast(cs.ChaseTheAce(3), cs.ChaseTheAce(3), 20, rng=1)
    assert (table.pvalue == 1).all()
    np.testing.assert_allclose([-table.low, table.high], 1 - 0.025 ** (1 / 20))


def test_a_contrasts_memory_does_not_grow_with_its_trials():
    def peak(trials):
        tracemalloc.start()
        cs.contrast(cs.ChaseTheAce(), cs.ChaseTheAce.cuckoo(), trials, rng=1)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    peak(10)
    assert peak(2e7) < peak(1e6) + 2e6 * cores()


def test_games_with_other_seats_or_events_are_not_contrasted():
    for other in cs.ChaseTheAce(4), cs.Knockout():
        with pytest.raises(ValueError, match="same seats and event"):
            cs.contrast(cs.ChaseTheAce(), other, 10)


def test_the_figure_of_a_contrast_draws_its_intervals():
    table = cs.contrast(cs.ChaseTheAce(4, king_blocks=True), cs.ChaseTheAce(4), 1e5, rng=1)
    ax = cs.plot.contrast(table, names=["kings", "none"])
    points, _, (whiskers,) = ax.containers[0]
    np.testing.assert_allclose(points.get_ydata().astype(float), 100 * table.difference)
    np.testing.assert_allclose(
        np.array(whiskers.get_segments())[:, :, 1], 100 * table[["low", "high"]]
    )
    expected = "With kings, 3 seats lose more often and the dealer loses less often than with none"
    assert " ".join(ax.get_title().split()) == expected
