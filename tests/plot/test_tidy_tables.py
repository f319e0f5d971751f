"""Figures of tables stay true when a table has been through a CSV, or has lost rows."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import cardstats as cs
from tests.plot.examples import (
    CHANGES,
    FIGURES,
    FINALS,
    GAPS,
    JOURNEYS,
    RATES,
    footer,
    labels,
    subtitle,
    words,
)

THRESHOLDS = {limit: cs.ChaseTheAce(4, strategy=cs.Threshold(limit)) for limit in (10, 4, 7)}


def title(ax):
    return " ".join(ax.get_title().split())


def through_csv(table):
    return pd.read_csv(cs.write_table(table, "table.csv"))


@pytest.mark.parametrize(
    ("draw", "table"),
    [
        (cs.plot.contrast, CHANGES),
        (cs.plot.convergence, GAPS),
        (cs.plot.bubbling, JOURNEYS),
        (cs.plot.final_cards, FINALS),
        (cs.plot.seat_map, RATES),
        (cs.plot.gaps, RATES),
        (cs.plot.tournament, FIGURES["tournament"].args[0]),
    ],
)
def test_a_table_says_the_same_after_a_csv(draw, table):
    before, after = draw(table), draw(through_csv(table))
    assert (title(after), after.get_ylabel()) == (title(before), before.get_ylabel())
    assert (subtitle(after), footer(after)) == (subtitle(before), footer(before))
    assert subtitle(after).startswith("Chase the Ace")
    assert words(after.get_xticklabels()) == words(before.get_xticklabels())


def test_some_rows_of_a_contrast_keep_their_seats():
    table = through_csv(CHANGES)
    assert words(cs.plot.contrast(table[:2]).get_xticklabels()) == ["0", "1"]
    assert words(cs.plot.contrast(table.iloc[[4, 1]]).get_xticklabels()) == ["4 dealer", "1"]
    with pytest.raises(ValueError, match="lost its seats"):
        cs.plot.contrast(CHANGES[1:].reset_index(drop=True))


@pytest.mark.parametrize(
    ("draw", "table"),
    [
        (cs.plot.final_cards, FINALS[FINALS.seat < 2]),
        (cs.plot.final_cards, FINALS[FINALS["rank"] > 2]),
        (cs.plot.bubbling, JOURNEYS[~JOURNEYS.discarded]),
        (cs.plot.bubbling, JOURNEYS[JOURNEYS.seat > 0]),
        (cs.plot.worst_seats, RATES[:-1]),
        (cs.plot.worst_seats, RATES.assign(seat=RATES.seat + 1)),
    ],
)
def test_a_finding_about_a_whole_table_is_not_made_from_part_of_one(draw, table):
    with pytest.raises(ValueError, match="a row for e"):
        draw(table)


def test_a_sweep_over_a_rule_draws_each_seat_against_the_label():
    exact = np.array([cs.solve(THRESHOLDS[limit]).probabilities for limit in (4, 7, 10)])
    ax = cs.plot.sweep(cs.sweep(THRESHOLDS), first_seat=1)
    lines = [line for line in ax.lines if len(line.get_xdata())]
    assert_allclose([line.get_ydata() for line in lines], exact.T)
    assert list(lines[0].get_xdata()) == [4, 7, 10]
    assert labels(ax) == ["seat 1", "seat 2", "seat 3", "the dealer"]
    assert f"fairest is 10, with a gap of {100 * np.ptp(exact[2]):.2f} points" in title(ax)


def test_rules_that_cannot_be_told_apart_are_all_named():
    games = {"b": THRESHOLDS[10], "far off": THRESHOLDS[4], "a": THRESHOLDS[10]}
    exact = cs.plot.sweep(cs.sweep(games))
    assert words(exact.get_xticklabels()) == list(games)
    assert "fairest are b and a," in title(exact)
    simulated = cs.plot.sweep(cs.sweep(games, 1e5, exact=False, rng=1))
    assert "fairest is b or a, with a gap of at most" in title(simulated)


def test_the_worst_seat_for_winning_is_the_one_that_wins_least():
    game = cs.Knockout(cs.ChaseTheAce(4), lives=1)
    rates, chances = cs.sweep({"one life": game}), cs.solve(game).probabilities
    worst = cs.stats.worst_seats(rates).iloc[0]
    assert (worst.seat, worst.rate) == (chances.argmin(), chances.min())
    assert title(cs.plot.worst_seats(rates)) == "The dealer wins least often with 4 players"


@pytest.mark.parametrize("b", [2, 3])
def test_a_csv_numbered_from_1_still_names_the_seats_that_were_compared(b):
    gaps = cs.convergence(cs.ChaseTheAce(4), 0, b, 1e4, rng=1)
    read = pd.read_csv(cs.write_table(gaps, "gaps.csv", first_seat=1))
    assert title(cs.plot.convergence(read)) == title(cs.plot.convergence(gaps, first_seat=1))


@pytest.mark.parametrize(
    ("use", "table", "column"),
    [
        (cs.stats.gaps, RATES, "rate"),
        (cs.stats.worst_seats, RATES, "rate"),
        (cs.plot.contrast, CHANGES, "difference"),
        (cs.plot.convergence, GAPS, "difference"),
    ],
)
def test_a_table_that_was_turned_into_points_is_refused(use, table, column):
    with pytest.raises(ValueError, match="has been changed"):
        use(table.assign(**{column: 100 * table[column]}))


def test_renumbered_seats_do_not_make_another_seat_the_dealer():
    renumbered = CHANGES.rename(index=lambda seat: seat + 1)
    assert words(cs.plot.contrast(renumbered).get_xticklabels()) == list("12345")
    assert "dealer" not in cs.write_table(renumbered, "t.md").read_text()


def test_a_csv_from_the_last_release_keeps_its_dealer():
    changes = through_csv(CHANGES).drop(columns="dealer").assign(deals=[False] * 4 + [True])
    assert words(cs.plot.contrast(changes).get_xticklabels())[-1] == "4 dealer"
    assert "the dealer" in title(cs.plot.convergence(through_csv(GAPS).drop(columns="dealer")))


def test_each_part_of_joined_tables_is_drawn_as_it_was():
    other = cs.convergence(cs.ChaseTheAce(3), 1, 0, 1000, rng=2)
    joined = pd.concat({"five": GAPS, "three": other})
    assert joined.players.unique().tolist() == [5, 3]
    for part, table in ("five", GAPS), ("three", other):
        assert title(cs.plot.convergence(joined.loc[part])) == title(cs.plot.convergence(table))
