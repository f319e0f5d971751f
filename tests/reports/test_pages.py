"""The report pages, and the figures of `simulate` and `solve`."""

import re
from pathlib import Path

import pytest


def is_self_contained(page):
    sources = re.findall(r'(?:src|<link[^>]*href)="([^"]*)', page)
    return "<script" not in page and all(source.startswith("data:") for source in sources)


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
