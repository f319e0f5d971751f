"""Names that are long, or in letters that the font lacks."""

import base64
import re
import warnings
from pathlib import Path

import pytest

import cardstats as cs
from tests.plot.examples import words

FOREIGN = ["田中", "김민준", "प्रिया"]


@pytest.mark.parametrize("preset", ["column", "blog"])
@pytest.mark.parametrize("seats", [2, 4, 12])
@pytest.mark.parametrize("name", ["The north chair beside the draughty window " * 2, "W" * 60])
def test_long_names_leave_room_for_the_data_and_stay_distinct(name, seats, preset):
    labels = [f"{name}{seat}" for seat in range(seats)]
    with cs.plot.preset(preset):
        ax = cs.plot.seats(cs.Tally.from_counts([90] + [10] * (seats - 1), labels=labels))
    ax.figure.draw_without_rendering()
    assert ax.get_position().height > 0.35
    assert not ax.yaxis.label.get_window_extent().overlaps(ax.title.get_window_extent())
    assert len(set(words(ax.get_xticklabels()))) == seats


@pytest.mark.parametrize(("kind", "messages"), [("png", 1), ("pdf", 1), ("svg", 0)])
def test_missing_letters_get_one_message_unless_the_reader_draws_them(kind, messages):
    with warnings.catch_warnings(record=True, action="always") as caught:
        cs.plot.save(cs.plot.seats(cs.Tally.from_counts([9, 1, 1], labels=FOREIGN)), f"f.{kind}")
    assert ["font.family" in str(each.message) for each in caught] == [True] * messages


def test_a_page_leaves_its_figures_text_to_the_browser(command):
    Path("t.csv").write_text("seat,losses\n" + "".join(f"{n},9\n" for n in FOREIGN), "utf-8")
    assert command("test t.csv")[2].count("lacks some letters") == 1
    page = Path("results/t_report.html").read_text("utf-8")
    figure = base64.b64decode(re.search('base64,([^"]*)', page)[1]).decode()
    assert all(f">{name}</text>" in figure for name in FOREIGN)


def test_a_long_name_does_not_break_up_the_terminals_table_of_tests(command):
    Path("t.csv").write_text(f"seat,losses\n{'x' * 90},90\nBob,10\nAnn,10\n")
    assert "Pearson's chi-square" in command("test t.csv")[1]
