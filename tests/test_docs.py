import inspect
import re
import shutil
import sys
from operator import attrgetter
from pathlib import Path

import matplotlib as mpl
import matplotlib.pyplot as plt
import nbformat
import pytest
from nbclient import NotebookClient

import cardstats as cs
from cardstats.cli.main import main
from tests import examples
from tests.expecting import ROOT

PAGES = [ROOT / "README.md", ROOT / "data" / "README.md", *sorted(ROOT.glob("docs/*.md"))]
NOTEBOOKS = sorted(ROOT.glob("notebooks/*.ipynb"))
WITH_EXAMPLES = [page for page in PAGES if examples.blocks(page, "(?:sh|python)")]


def short(path):
    return str(path.relative_to(ROOT))


def slow_unless_main(paths):
    main = "README", "reproducing", "testing", "publishing", "1_tour"
    return [
        pytest.param(path, marks=[] if path.stem in main else pytest.mark.slow) for path in paths
    ]


@pytest.mark.parametrize("page", slow_unless_main(WITH_EXAMPLES), ids=short)
def test_a_pages_examples_run(page, monkeypatch, capsys):
    shutil.copytree(ROOT / "data", "data")
    with mpl.rc_context({"figure.max_open_warning": 0}):  # An example may set a theme.
        examples.run_python(page)
    for command in examples.commands(page):
        assert command[0] == "cardstats"
        monkeypatch.setattr(sys, "argv", command)
        main()
    assert capsys.readouterr().out or len(list(Path().iterdir())) > 1 or plt.get_fignums()


def test_the_page_on_testing_shows_what_its_examples_print(capsys):
    page = ROOT / "docs" / "testing.md"
    for code, shown in zip(*(examples.blocks(page, k) for k in ("python", "text")), strict=True):
        exec(code, {})
        assert capsys.readouterr().out.split() == shown.split()


def test_the_page_on_reproducing_quotes_the_report():
    page, study = (ROOT / "docs" / "reproducing.md").read_text("utf-8"), cs.reproduce()
    for source in "the post", "stated rules", "the script":
        shares = study.tallies[source].shares[[0, 8, 9]]
        assert " | ".join(f"{100 * share:.3f}" for share in shares) in page
    assert f"(p = {study.agreement.pvalue:.3f})" in page


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8").lower(), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=short)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.is_file()  # The site has no page for a folder.
        assert not anchor or anchor in anchors(linked)


def public_names():
    inside = [f"{m}.{n}" for m in ("stats", "plot", "datasets") for n in getattr(cs, m).__all__]
    named = [*cs.__all__, *inside, "Tally.from_counts"]
    return [name for name in named if callable(attrgetter(name)(cs))]


@pytest.mark.parametrize("name", public_names())
def test_a_public_docstring_has_an_example_and_names_every_parameter(name):
    thing = attrgetter(name)(cs)
    assert ">>>" in thing.__doc__
    words = set(re.findall(r"\w+", thing.__doc__))
    assert set(inspect.signature(thing).parameters) - words == set()


def test_the_index_lists_every_page_and_essay():
    index = ROOT / "docs" / "index.md"
    links = re.findall(r"^- \[.+?\]\((.+?)\)", index.read_text("utf-8"), re.MULTILINE)
    assert {*PAGES, *NOTEBOOKS} - {(index.parent / link).resolve() for link in links} == {index}


def text_shown(notebook):
    """List the words and numbers in each cell's output, but not figures or libraries' warnings."""
    for cell in notebook.cells:
        shown = ""
        for output in cell.get("outputs", []):
            data = output.get("data", {})
            if output.get("name") == "stdout":
                shown += output.text
            elif "image/png" in data:
                shown += " figure "
            elif data:
                table = re.sub(r"(?s)<style.*?</style>|<[^>]*>", " ", data.get("text/html", ""))
                shown += table or data["text/plain"]
        yield shown.split()


@pytest.mark.parametrize("path", slow_unless_main(NOTEBOOKS), ids=short)
def test_a_notebook_runs_and_shows_the_committed_words_and_numbers(path, monkeypatch):
    monkeypatch.delenv("MPLBACKEND")
    monkeypatch.setenv("TQDM_DISABLE", "1")
    committed, fresh = nbformat.read(path, 4), nbformat.read(path, 4)
    NotebookClient(fresh).execute()  # In an empty folder.
    assert list(text_shown(fresh)) == list(text_shown(committed))
