"""The report pages, and the figures of `simulate` and `solve`."""

import re
from pathlib import Path

import numpy as np
import pytest

from benchmarks import nights
from cardstats.reports.blocks import Grid, Paragraph
from cardstats.reports.real_results import findings_in
from cardstats.results.games import Games, Groups
from tests.stats.test_seat_effect import NIGHT


def is_self_contained(page):
    sources = re.findall(r'(?:src|<link[^>]*href)="([^"]*)', page)
    return "<script" not in page and all(source.startswith("data:") for source in sources)


@pytest.mark.slow
def test_the_studys_page_has_its_verdicts_table_and_figures(command):
    assert command("reproduce --hands 1e5")[0] == 0
    page = Path("results/curse_report.html").read_text("utf-8")
    assert is_self_contained(page)
    assert page.count("<img") == 3
    assert all(part in page for part in ["The tests", "1,325,231", "13.16", "<a href"])


def test_a_tables_page_keeps_its_labels_as_text(command):
    Path("mine.csv").write_text("seat,losses\n<script>x</script>,90\nZoë,10\n", "utf-8")
    assert command("test mine.csv")[0] == 0
    page = Path("results/mine_report.html").read_text("utf-8")
    assert is_self_contained(page)
    assert "&lt;script&gt;x&lt;/script&gt; loses most often" in page


@pytest.mark.parametrize(
    ("line", "path"),
    [
        ("simulate chase-the-ace -n 1e4 --out here", "here/chase-the-ace_points.svg"),
        ("solve chase-the-ace --players 4 --chart bars", "results/chase-the-ace_bars.svg"),
        ("solve chase-the-ace --players 3", "results/chase-the-ace_points.svg"),
        ("solve old-maid --players 2 --chart table", "results/old-maid_table.svg"),
    ],
)
def test_a_result_can_be_drawn(command, line, path):
    assert command(f"{line} --format svg")[0] == 0
    assert "dealer" in Path(path).read_text("utf-8")


def test_nothing_is_drawn_unless_asked_for(command):
    assert command("solve chase-the-ace --players 4")[0] == 0
    assert not list(Path().iterdir())


def report_on(games, **options):
    """Return the paragraphs and tables of the report on some games."""
    report = findings_in(Games.of(games), "mine", [], **options).report
    text = " ".join(block.text for block in report if isinstance(block, Paragraph))
    return text, [block.columns for block in report if isinstance(block, Grid)]


@pytest.mark.parametrize(("odds", "way"), [(3, "more"), (1 / 3, "less")])
def test_a_report_says_which_seat_and_which_way(odds, way):
    text, _ = report_on(nights.one_table(np.random.default_rng(1), odds, 600))
    assert f"Yes: most clearly, the dealer loses {way} often than the others." in text
    assert f"Yes: the dealer loses {way} often" in text


def test_a_report_on_separate_groups_says_which_and_which_way():
    groups = Groups(["red", "blue", "green"], np.array([50, 10, 55]), np.full(3, 100), "wins")
    report = findings_in(groups, "mine", []).report
    assert any("blue wins less often" in getattr(block, "text", "") for block in report)


def test_the_dealers_counts_have_a_row_when_tables_differ_in_size():
    text, (seats, _) = report_on(NIGHT)
    row = [column[-1] for column in seats.values()]
    assert row[:4] == ["dealer", "127", "49", "44.5"]
    assert f"lost 49 of 127 hands, and 44.5 were expected at a fair table ({row[4]}," in text


def test_a_report_says_first_that_seat_and_person_cannot_be_told_apart():
    games = nights.families(np.random.default_rng(1), 1)
    text, (seats, _) = report_on(games)
    assert "who played in it. Seat and person cannot be told apart." in text
    assert "--random-seats" in text
    assert "allowing for skill" not in seats


def test_random_seats_reaches_the_report_and_needs_people():
    games = nights.strangers(np.random.default_rng(1), 3)
    assert "Yes: most clearly, seat 0 wins more" in report_on(games, random_seats=True)[0]
    with pytest.raises(ValueError, match="who sat where"):
        report_on(games.drop(columns="person"), random_seats=True)
