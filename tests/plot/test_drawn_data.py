"""Every figure draws the numbers that it was given."""

import numpy as np
import pytest
from matplotlib.patches import FancyArrowPatch, Polygon
from numpy.testing import assert_allclose

import cardstats as cs
from tests.plot import examples
from tests.plot.examples import EXACT, FIGURES, RATES, TALLY, footer, labels, legend, words


def ends(whiskers):
    return np.array(whiskers.get_segments())[:, :, 1]


def cells(ax):
    """Return a heatmap's numbers, with its top row first."""
    return ax.collections[0].get_array().filled(np.nan)


def test_every_kind_of_figure_is_among_the_examples():
    drawn = {draw.func.__name__ for draw in FIGURES.values()}
    assert drawn == set(cs.plot.__all__) - {"caption", "preset", "save", "sheet"}


@pytest.mark.parametrize("measure", ["rate", "share"])
def test_seats_are_drawn_with_their_intervals(measure):
    ax = cs.plot.seats(TALLY, measure=measure)
    points, _, (whiskers,) = ax.containers[0]
    expected = cs.stats.intervals(TALLY, measure=measure)
    assert_allclose(points.get_ydata().astype(float), expected.estimate)
    assert_allclose(ends(whiskers), expected[["low", "high"]])
    assert ("per hand" if measure == "rate" else "Share") in ax.get_ylabel()


def test_the_exact_chances_are_dashes_and_every_mark_is_explained():
    ax = FIGURES["seats"]()
    assert_allclose(ax.lines[-2].get_ydata()[::3], EXACT.probabilities)
    assert labels(ax) == ["exact", "fair table"]
    assert footer(ax).startswith("Ties make the rates add up to over 100%. Whiskers are 95%")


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
    bars = np.array([patch.get_xy() for patch in ax.patches if isinstance(patch, Polygon)])
    ring, end = np.linalg.norm([bars[:, 0] + bars[:, 3], bars[:, 1] + bars[:, 2]], axis=2) / 2
    scale = (end - ring) / (EXACT.probabilities - EXACT.probabilities.mean())
    assert_allclose(scale, abs(scale[0]))
    figures = [text for text in ax.texts if text.get_text().endswith("%")]
    assert [text.split()[-1] for text in words(figures)] == [
        f"{chance:.1%}" for chance in EXACT.probabilities
    ]
    x, y = np.array([text.get_position() for text in figures]).T
    assert (np.diff(np.unwrap(np.arctan2(y, x))) < 0).all()
    assert y.argmin() == 4
    assert words(figures)[4].startswith("dealer")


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


def test_bubbling_draws_each_cards_chance_of_getting_at_least_so_far():
    ax = cs.plot.bubbling(examples.JOURNEYS, seat=2)
    for rank, line in zip([*range(5, 14), *range(1, 5)], ax.lines, strict=True):
        own = examples.JOURNEYS.query(f"seat == 2 and rank == {rank}")
        expected = [own.probability[own.destination >= place].sum() for place in range(1, 6)]
        assert_allclose(line.get_xydata(), np.c_[1:6, expected], atol=1e-12)
    assert labels(ax)[3:] == [f"a 4: {expected[-1]:.0%}", "5 to K"]
    assert ax.get_title().endswith(f"a 4 in {expected[-1]:.0%}")
    assert words(ax.get_xticklabels())[-1] == "pack"


def test_final_cards_shows_the_figures_in_its_title():
    ax, low = FIGURES["final_cards"](), examples.FINALS.query("rank <= 4")
    assert labels(ax) == ["an ace", "a 2", "a 3", "a 4"]
    heights = [bar.get_height() for bar in ax.patches]
    assert_allclose(heights, low.sort_values(["rank", "seat"]).probability)
    totals = [f"{total:.0%}" for total in low.groupby("seat").probability.sum()]
    assert words(ax.texts) == totals
    assert ax.get_title().endswith(f"in {totals[-1]} of hands, and seat 0 in {totals[0]}")


@pytest.mark.parametrize("trial", range(4))
def test_a_hand_shows_each_seats_two_cards_and_an_arrow_for_each_that_moved(trial):
    replay = cs.replay(cs.ChaseTheAce.cuckoo(10), 1, trial)
    ax = cs.plot.hand(replay)
    mats = [line.get_xydata() for line in ax.lines if line.get_marker() == ""]
    places = np.array([text.get_position() for text in ax.texts])
    dealt, final = (
        [ax.texts[np.linalg.norm(places - mat[end], axis=1).argmin()].get_text() for mat in mats]
        for end in (0, 1)
    )
    assert dealt == list(map(replay.deck.name, replay.dealt))
    assert final[:-1] == list(map(replay.deck.name, replay.final))
    swaps = [move.name == "swap" for move in replay.moves]
    moved = np.logical_or([False, *swaps], [*swaps, False]).sum()
    assert sum(isinstance(patch, FancyArrowPatch) for patch in ax.patches) == moved
    crosses = sum(line.get_marker() == "x" for line in ax.lines)
    assert crosses == sum(move.blocked for move in replay.moves)


def test_a_replay_shows_in_jupyter_as_its_hand():
    picture, _ = examples.REPLAY._repr_png_()
    assert picture.startswith(b"\x89PNG")
    with pytest.raises(TypeError, match="one hand of Chase the Ace"):
        cs.plot.hand(cs.replay(cs.OldMaid(), 1, 0))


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
    expected["any dealer"] = night.query("seat == players - 1").loses.sum()
    assert {name: bar.get_height() for name, bar in drawn.items()} == expected


def test_a_contrast_is_drawn_in_percentage_points():
    points, _, (whiskers,) = FIGURES["contrast"]().containers[0]
    assert_allclose(points.get_ydata().astype(float), 100 * examples.CHANGES.difference)
    assert_allclose(ends(whiskers), 100 * examples.CHANGES[["low", "high"]])


def test_lengths_are_shares_of_the_games():
    shares = FIGURES["lengths"]().lines[0].get_ydata()
    assert_allclose(shares, examples.OLD_MAID.lengths[: len(shares)] / 1e4)
    assert shares.sum() > 0.999
