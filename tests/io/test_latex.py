"""What is written for a journal compiles, and fits its page."""

import shutil
import subprocess
from pathlib import Path

import pytest

import cardstats as cs
from tests import examples
from tests.expecting import ROOT

pytestmark = pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")


def complaints(document, folder="."):
    """Compile twice, so that references resolve, and list what overflows or is undefined."""
    Path(folder, "paper.tex").write_text(document)
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "paper"]
    runs = [subprocess.run(command, cwd=folder, capture_output=True, text=True) for _ in range(2)]
    assert runs[-1].returncode == 0, runs[-1].stdout
    return [
        line for line in runs[-1].stdout.splitlines() if "Overfull" in line or "undefined" in line
    ]


@pytest.mark.slow
def test_the_guides_recipe_makes_a_paper():
    guide = ROOT / "docs" / "publishing.md"
    (recipe,) = (block for block in examples.blocks(guide, "python") if "note/" in block)
    exec(recipe, {})
    assert complaints(*examples.blocks(guide, "latex"), "note") == []


@pytest.mark.parametrize("columns", ["onecolumn", "twocolumn"])
def test_every_test_fits_a_column_and_wider_tables_a_page(columns):
    game, post = cs.ChaseTheAce(10), cs.datasets.blog()
    tally, exact = cs.simulate(game, 1e5, rng=1), cs.solve(game, joint=True)
    tests = cs.stats.equal_seats, cs.stats.trend, cs.stats.largest_gap, cs.stats.highest_seat
    tables = [test(each) for test in tests for each in (tally, post)]
    tables += [cs.stats.compare(tally, 8, 9), cs.stats.compare(tally, 9), cs.stats.fit(post, tally)]
    if columns == "onecolumn":
        tables += [tally, exact, cs.stats.pairwise(tally)[:9], cs.stats.difference(tally, post)]
        tables += [{"post": cs.stats.compare(post, 8, 9), "ours": cs.stats.compare(tally, 8, 9)}]
        tables += [cs.decompose(game), cs.stats.gaps(cs.sweep({"50% & more_": game}))]
    body = "\\clearpage\n".join(
        cs.write_table(table, "t.tex", caption="A_b & 5%", booktabs=True).read_text()
        for table in tables
    )
    start = rf"\documentclass[{columns}]{{article}}\usepackage{{booktabs}}\begin{{document}}"
    assert complaints(start + body + r"\end{document}") == []
