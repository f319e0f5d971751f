"""Every figure draws the numbers that it was given."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import cardstats as cs
from tests.plot import examples
from tests.plot.examples import EXACT, FIGURES, RATES, TALLY, legend, words


def ends(whiskers):
    return np.array(whiskers.get_segments())[:, :, 1]


def cells(ax):
    """Return a heatmap's numbers, with its top row first."""
    return ax.collections[0].get_array().filled(np.nan)


def test_every_kind_of_figure_is_among_the_examples():
    drawn = {draw.func.__name__ for draw in FIGURES.values()}
    assert drawn == set(cs.plot.__all__) - {"preset", "save", "sheet"}


@pytest.mark.parametrize("measure", ["rate", "share"])
def test_seats_are_drawn_with_their_intervals(measure):
    ax = cs.plot.seats(TALLY, measure=measure)
    points, _, (whiskers,) = ax.containers[0]
    expected = cs.stats.intervals(TALLY, measure=measure)
    assert_allclose(points.get_ydata().astype(float), expected.estimate)
    assert_allclose(ends(whiskers), expected[["low", "high"]])
    assert ("per hand" if measure == "rate" else "Share") in ax.get_ylabel()


def test_the_exact_chances_are_dashes_and_the_legend_explains_every_mark():
    ax = FIGURES["seats"]()
    assert_allclose(ends(ax.collections[-1])[:, 0], EXACT.probabilities)
    assert legend(ax) == ["5 players, 2,000 hands", "dealer", "exact", "fair table", "95% interval"]


def test_each_series_has_its_own_fair_line():
    results = {ties: cs.solve(cs.ChaseTheAce(5, ties=ties)) for ties in ("all", "first")}
    lines = [line for line in cs.plot.seats(results).lines if line.get_linestyle() == ":"]
    expected = [each.probabilities.mean() for each in results.values()]
    assert_allclose([line.get_ydata()[0] for line in lines], expected)


def test_bars_rise_from_zero():
    ax = FIGURES["bars"]()
    assert_allclose([bar.get_height() for bar in ax.patches[:5]], TALLY.rates)
    assert {ax.get_ylim()[0], *(bar.get_y() for bar in ax.patches)} == {0}


def test_the_round_table_goes_clockwise_with_the_dealer_nearest():
    ax = FIGURES["round_table"]()
    assert_allclose(ax.collections[0].get_array(), EXACT.probabilities)
    figures = [text for text in ax.texts if text.get_text().endswith("%")]
    assert words(figures) == [f"{chance:.1%}" for chance in EXACT.probabilities]
    x, y = np.array([text.get_position() for text in figures]).T
    assert (np.diff(np.unwrap(np.arctan2(y, x))) < 0).all()
    assert y.argmin() == 4
    assert "4, dealer" in words(ax.texts)


def test_convergence_draws_the_gap_its_interval_and_the_truth():
    ax, gaps = FIGURES["convergence"](), examples.GAPS
    so_far, _, truth = ax.lines
    assert_allclose(so_far.get_xydata(), np.c_[gaps.trials, 100 * gaps.difference])
    assert set(ax.collections[0].get_paths()[0].vertices[:, 1]) == {
        *(100 * gaps.low),
        *(100 * gaps.high),
    }
    assert_allclose(truth.get_ydata(), 100 * (EXACT.probabilities[4] - EXACT.probabilities[0]))


def test_the_power_curve_marks_four_times_in_five():
    curve = FIGURES["power"]().lines[0]
    trials, chances = curve.get_data()
    assert_allclose(chances, [cs.stats.power(EXACT, -1, 0, count) for count in trials])
    (marked,) = curve.get_markevery()
    assert trials[marked] == cs.stats.trials_needed(EXACT, -1, 0)
    assert round(chances[marked], 1) == 0.8


def test_residuals_are_drawn_by_seat():
    assert_allclose(FIGURES["residuals"]().lines[0].get_ydata(), examples.FIT.residuals)


def test_a_sweep_draws_the_highest_rate_against_the_mean():
    rates = RATES.groupby("players").rate
    expected = rates.max() / rates.mean() - 1
    assert_allclose(FIGURES["sweep"]().lines[0].get_xydata(), np.c_[expected.index, expected])


def test_each_table_size_is_marked_with_its_worst_seat():
    ax = FIGURES["worst_seats"]()
    marked = dict(zip(legend(ax), (list(line.get_xdata()) for line in ax.lines), strict=True))
    assert marked == {"dealer": [2, 3, 4, 5], "second-to-last": [6, 7, 8]}


def test_the_seat_map_has_a_row_for_each_table():
    ax = FIGURES["seat_map"]()
    row = EXACT.probabilities / EXACT.probabilities.mean() - 1
    assert_allclose(cells(ax)[words(ax.get_yticklabels()).index("5")], [*row, *[np.nan] * 3])
    assert list(ax.lines[-1].get_xdata() - 0.5) == [1, 2, 3, 4, 4, 5, 6]


def test_bubbling_has_a_row_for_each_card():
    ax = cs.plot.bubbling(examples.JOURNEYS, seat=1)
    cards = words(ax.get_yticklabels())
    assert cards == ["K", "Q", "J", "10", "9", "8", "7", "6", "5", "4", "3", "2", "A"]
    aces = examples.JOURNEYS.query("seat == 1 and rank == 1").sort_values("destination")
    assert_allclose(cells(ax)[cards.index("A")], aces.probability)
    assert words(ax.get_xticklabels())[-1] == "pack"


def test_final_cards_picks_out_the_lowest():
    ax = FIGURES["final_cards"]()
    assert legend(ax) == ["A", "2", "3", "4", "each higher card"]
    for rank, line in zip([*range(5, 14), *range(1, 5)], ax.lines, strict=True):
        assert_allclose(line.get_ydata(), examples.FINALS.query(f"rank == {rank}").probability)


def test_le_hers_strategy_shows_its_two_mixed_cards():
    ax = FIGURES["strategy"]()
    rows = dict(zip(words(ax.get_yticklabels()), cells(ax), strict=True))
    expected = [[1, 1], [3 / 8, 1], [0, 5 / 8], [0, 0]]
    assert_allclose([rows[card] for card in "6789"], expected, atol=1e-9)
    assert sorted(filter(None, words(ax.texts))) == ["37.5%", "62.5%"]


def test_a_sheet_prints_its_limits():
    sheet = cs.strategy_sheet(cs.ChaseTheAce(3))
    (table,) = cs.plot.sheet(sheet).axes[0].tables
    for (row, column), cell in table.get_celld().items():
        assert words([cell.get_text()]) == [sheet.cells[row][column]]


def test_a_night_has_a_bar_for_each_person_and_for_the_dealer():
    ax, night = FIGURES["night"](), examples.NIGHT
    drawn = dict(zip(words(ax.get_xticklabels()), ax.patches, strict=True))
    expected = night.groupby("person", observed=True).loses.sum().to_dict()
    expected["whoever dealt"] = night.query("seat == players - 1").loses.sum()
    assert {name: bar.get_height() for name, bar in drawn.items()} == expected


def test_a_contrast_is_drawn_in_percentage_points():
    points, _, (whiskers,) = FIGURES["contrast"]().containers[0]
    assert_allclose(points.get_ydata().astype(float), 100 * examples.CHANGES.difference)
    assert_allclose(ends(whiskers), 100 * examples.CHANGES[["low", "high"]])


def test_lengths_are_shares_of_the_games():
    shares = FIGURES["lengths"]().lines[0].get_ydata()
    assert_allclose(shares, examples.OLD_MAID.lengths[: len(shares)] / 1e4)
    assert shares.sum() > 0.999
