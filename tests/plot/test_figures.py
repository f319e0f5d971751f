import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from matplotlib.text import Text

import cardstats as cs
from cardstats.plot.presets import FORMATS, PRESETS
from tests.stats.test_seat_effects import NIGHT

GAME = cs.ChaseTheAce(5)
TALLY, EXACT = cs.simulate(GAME, 2000, rng=1), cs.solve(GAME, joint=True)
RATES = cs.sweep({"stated": [cs.ChaseTheAce(n) for n in range(2, 9)]})
FIGURES = {
    "seats": lambda **ax: cs.plot.seats(TALLY, exact=EXACT, **ax),
    "51 seats": lambda **ax: cs.plot.seats(cs.simulate(cs.ChaseTheAce(51), 1e5, rng=1), **ax),
    "51 names": lambda **ax: cs.plot.seats(
        cs.Tally.from_counts(range(51), labels=[f"Chair {n}" for n in range(51)]), **ax
    ),
    "several": lambda **ax: cs.plot.seats({"simulated": TALLY, "solved": EXACT}, **ax),
    "residuals": lambda **ax: cs.plot.residuals(cs.stats.fit(TALLY, EXACT), **ax),
    "sweep": lambda **ax: cs.plot.sweep(RATES, **ax),
    "worst_seats": lambda **ax: cs.plot.worst_seats(RATES, **ax),
    "seat_map": lambda **ax: cs.plot.seat_map(RATES, **ax),
    "bubbling": lambda **ax: cs.plot.bubbling(cs.bubbling(GAME), **ax),
    "final_cards": lambda **ax: cs.plot.final_cards(cs.final_cards(GAME), **ax),
    "strategy": lambda **ax: cs.plot.strategy(cs.equilibrium(cs.ChaseTheAce.le_her()), **ax),
    "night": lambda **ax: cs.plot.night(NIGHT, **ax),
    "contrast": lambda **ax: cs.plot.contrast(
        cs.contrast(GAME, cs.ChaseTheAce.cuckoo(5), 1e4, rng=1), **ax
    ),
    "lengths": lambda **ax: cs.plot.lengths(cs.simulate(cs.OldMaid(), 1e4, rng=1), **ax),
}


@pytest.mark.parametrize("name", FIGURES)
def test_a_figure_touches_nothing_but_its_axes(name):
    figure, settings = Figure((8, 3)), dict(mpl.rcParams)
    ours, other = figure.subplots(1, 2)
    place = other.get_position().bounds
    assert FIGURES[name](ax=ours) is ours
    assert ours.get_title()
    assert (figure.axes, other.has_data()) == ([ours, other], False)
    assert (other.get_position().bounds, figure.get_figwidth()) == (place, 8)
    assert dict(mpl.rcParams) == settings


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("name", FIGURES)
def test_nothing_is_clipped_and_no_labels_overlap(name, preset):
    with cs.plot.preset(preset):
        ax = FIGURES[name]()
    ax.figure.draw_without_rendering()
    drawn, page = ax.figure.get_tightbbox(), ax.figure.bbox_inches.padded(0.01)
    assert page.contains(*drawn.min)
    assert page.contains(*drawn.max)
    low, high = ax.get_xlim()
    texts = [label for label in ax.get_xticklabels() if low <= label.get_position()[0] <= high]
    texts += [ax.xaxis.label, *(ax.get_legend().get_texts() if ax.get_legend() else [])]
    boxes = [text.get_window_extent().padded(-0.5) for text in texts if text.get_text()]
    assert all(box.count_overlaps(boxes) == 1 for box in boxes)


@pytest.mark.parametrize("measure", ["rate", "share"])
def test_seats_are_drawn_with_their_intervals(measure):
    ax = cs.plot.seats(TALLY, measure=measure)
    points, _, (whiskers,) = ax.containers[0]
    expected = cs.stats.intervals(TALLY, measure=measure)
    np.testing.assert_allclose(points.get_ydata().astype(float), expected.estimate)
    np.testing.assert_allclose(
        np.array(whiskers.get_segments())[:, :, 1], expected[["low", "high"]]
    )
    assert ("per hand" if measure == "rate" else "Share") in ax.get_ylabel()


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
        assert " has the event " in title(draw(pd.concat([*wins, RATES])))


def test_each_series_has_its_own_fair_line():
    results = {ties: cs.solve(cs.ChaseTheAce(5, ties=ties)) for ties in ("all", "first")}
    lines = [line for line in cs.plot.seats(results).lines if line.get_linestyle() == ":"]
    expected = [each.probabilities.mean() for each in results.values()]
    np.testing.assert_allclose([line.get_ydata()[0] for line in lines], expected)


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
    assert not any(text.get_parse_math() for text in ax.findobj(Text) if "$" in text.get_text())
