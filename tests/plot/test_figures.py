"""What figures say, and how they are saved."""

import numpy as np
import pandas as pd
import pytest

import cardstats as cs
from cardstats.plot._preset import FORMATS
from cardstats.plot.canvas import round_count
from tests.plot.examples import (
    CHANGES,
    EXACT,
    FIGURES,
    GAME,
    RATES,
    footer,
    labels,
    subtitle,
    words,
)


@pytest.mark.parametrize(
    ("result", "expected"),
    [
        (EXACT, "The dealer loses most often"),
        (cs.solve(cs.Knockout(cs.ChaseTheAce(2))), "Seat 0 wins most often"),
        (cs.solve(cs.ChaseTheAce(strategy=cs.Threshold(0))), "Every seat loses equally often"),
        (cs.Tally.from_counts([3, 4, 5], 12), "No seat stands out from chance"),
        (cs.Tally.from_counts([0, 0, 0], 12), "No seat stands out from chance"),
        (cs.Tally.from_counts([1, 50, 52], labels=["a", "b", "c"]), "b or c loses most often"),
        (cs.Tally.from_counts([33] + [17] * 19), "No seat stands out from chance"),
    ],
)
def test_the_title_claims_only_what_the_numbers_show(result, expected):
    assert cs.plot.seats(result).get_title() == expected


def title(ax):
    return " ".join(ax.get_title().split())


def test_simulated_fair_tables_are_not_called_unfair():
    fair = [cs.ChaseTheAce(n, strategy=cs.Threshold(0)) for n in range(2, 9)]
    rates = cs.sweep({"fair": fair}, 1000, exact=False, rng=1)
    assert title(cs.plot.sweep(rates)).startswith("No table is clearly unfair")
    for draw in cs.plot.worst_seats, cs.plot.seat_map:
        assert title(draw(rates)) == "No one seat clearly loses most often at any of these 7 tables"
    assert not any(len(line.get_xdata()) for line in cs.plot.seat_map(rates).lines)


def test_a_title_counts_the_tables_that_are_unclear():
    rates = cs.sweep({"stated": [cs.ChaseTheAce(n) for n in (2, 9, 10)]}, 1e4, exact=False, rng=1)
    expected = "The dealer loses most often with 2 players; 2 tables are tied or unclear"
    assert title(cs.plot.worst_seats(rates)) == expected


def test_joined_sweeps_keep_their_event():
    wins = [cs.sweep({n: cs.Knockout(cs.ChaseTheAce(n))}) for n in (2, 3)]
    for draw in cs.plot.sweep, cs.plot.worst_seats:
        assert " wins " in title(draw(pd.concat(wins)))
    assert " has the event " in title(cs.plot.sweep(pd.concat([*wins, RATES])))
    assert title(cs.plot.worst_seats(pd.concat([*wins, RATES]))).endswith("fares worst")


def test_a_gap_is_undecided_until_its_interval_leaves_zero():
    early, late = (cs.convergence(GAME, 0, -1, hands, rng=1) for hands in (50, 1e5))
    assert title(cs.plot.convergence(early)).startswith("After 50 hands it is undecided")
    assert title(cs.plot.convergence(late)).endswith("seat 0 loses less often than the dealer")


def test_counts_that_fit_are_not_said_to_miss():
    assert title(FIGURES["residuals"]()).startswith("The counts are within")


@pytest.mark.parametrize("kind", FORMATS)
@pytest.mark.parametrize("name", ["seats", "seat_map"])
def test_a_figure_made_or_saved_again_has_the_same_bytes(name, kind):
    ax = FIGURES[name]()
    saved = [
        cs.plot.save(each, f"figure.{kind}").read_bytes() for each in (ax, ax, FIGURES[name]())
    ]
    assert len(set(saved)) == 1


def test_a_pdf_embeds_truetype_fonts():
    pdf = cs.plot.save(FIGURES["seats"](), "new/figure.pdf").read_bytes()
    assert b"/FontFile2" in pdf
    assert b"/Type3" not in pdf


def test_labels_are_drawn_as_typed():
    labels = [r"$1 \bad$", "<b>&"]
    tally = cs.Tally.from_counts([90, 10], labels=labels)
    ax = cs.plot.seats({"_$x^$": tally, "other": tally})
    svg = cs.plot.save(ax, "figure.svg").read_text()
    assert all(text in svg for text in [labels[0], "&lt;b&gt;&amp;", "_$x^$"])
    assert f"{labels[0]} loses most often" in svg


def test_some_rows_of_a_contrast_keep_their_seats_numbers():
    ax = cs.plot.contrast(CHANGES.iloc[[2, 4]], first_seat=1)
    assert words(ax.get_xticklabels()) == ["3", "5 dealer"]


def test_residuals_keep_the_tallys_names():
    named = cs.Tally.from_counts([20, 30, 25, 24, 21], 100, labels=list("ABCDE"))
    assert words(cs.plot.residuals(cs.stats.fit(named, EXACT)).get_xticklabels()) == list("ABCDE")


def test_a_title_over_some_seats_says_that_it_is_about_all():
    assert title(cs.plot.seats(EXACT, only=[0, 1])) == "Of all 5 seats, the dealer loses most often"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (
            {"exact": cs.solve(cs.Knockout(GAME))},
            "chances of 'wins', but the result counts 'loses'",
        ),
        ({"palette": {"dealer": "red"}}, "no labelled series"),
        ({"palette": []}, "at least one colour"),
        ({"confidence_level": 95}, "confidence_level"),
    ],
)
def test_options_that_do_not_suit_are_refused(options, message):
    with pytest.raises(ValueError, match=message):
        cs.plot.seats(EXACT, **options)


def test_gaps_are_drawn_in_points_with_a_line_for_each_label():
    games = {ties: [cs.ChaseTheAce(n, ties=ties) for n in (7, 3, 6)] for ties in ("all", "last")}
    rates = cs.sweep(games)
    ax = cs.plot.gaps(rates)
    *lines, zero = (line.get_xydata() for line in ax.lines if len(line.get_xdata()))
    expected = cs.stats.gaps(rates).sort_values(["label", "players"])
    assert np.vstack(lines) == pytest.approx(np.c_[expected.players, 100 * expected.gap])
    assert (labels(ax), zero[0, 1]) == (["all", "last"], 0)
    assert title(ax).endswith("than the dealer at 2 of these 6 tables, and less often at 4")
    assert title(cs.plot.gaps(rates, -1, 0, first_seat=1)) == (
        "The dealer loses more often than seat 1 at every one of these tables"
    )


def test_simulated_gaps_between_equal_seats_are_not_called_differences():
    fair = [cs.ChaseTheAce(n, strategy=cs.Threshold(0)) for n in range(2, 42)]
    ax = cs.plot.gaps(cs.sweep({"fair": fair}, 1000, exact=False, rng=1))
    assert title(ax).startswith("At none of these tables")
    assert footer(ax).endswith("seed 1.")


def test_the_power_that_is_asked_for_is_marked():
    ax = cs.plot.power(EXACT, -1, 0, power=0.95)
    needed = cs.stats.trials_needed(EXACT, -1, 0, power=0.95)
    assert f"about {round_count(needed)} hands to have a 95% chance" in title(ax)
    assert ax.lines[-1].get_xydata().tolist() == [[needed, 0], [needed, 0.95]]


@pytest.mark.parametrize("name", ["convergence", "contrast"])
def test_a_figure_of_a_simulated_table_gives_its_seed(name):
    assert footer(FIGURES[name]()).endswith("seed 1.")


@pytest.mark.parametrize("name", FIGURES)
def test_without_captions_the_axes_fill_most_of_a_column(name):
    with cs.plot.preset("column", captions=False):
        ax = FIGURES[name]()
    ax.figure.draw_without_rendering()
    assert (ax.get_title(), subtitle(ax), footer(ax)) == ("", "", "")
    assert np.prod(ax.get_position().size) > 0.55


def test_captions_come_back_after_the_block():
    with cs.plot.preset("column", captions=False):
        assert cs.plot.caption(FIGURES["seats"](), title="(a)").get_title() == "(a)"
    assert FIGURES["seats"]().get_title()
