import inspect
import re
import runpy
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


@pytest.mark.parametrize("page", WITH_EXAMPLES, ids=short)
def test_a_pages_examples_run(page, monkeypatch, capsys):
    shutil.copytree(ROOT / "data", "data")
    with mpl.rc_context():  # An example may set a theme.
        examples.run_python(page)
    for command in examples.commands(page):
        assert command[0] == "cardstats"
        monkeypatch.setattr(sys, "argv", command)
        main()
    assert capsys.readouterr().out or len(list(Path().iterdir())) > 1 or plt.get_fignums()


@pytest.mark.parametrize("page", PAGES, ids=short)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists()
        assert not anchor or f"# {anchor.replace('-', ' ')}\n" in linked.read_text("utf-8").lower()


def public_names():
    modules = {
        "stats": cs.stats.__all__,
        "plot": cs.plot.__all__,
        "datasets": ["blog", "run", "example"],
    }
    inside = [f"{module}.{name}" for module, names in modules.items() for name in names]
    return (
        [name for name in cs.__all__ if name not in [*modules, "__version__"]]
        + inside
        + ["Tally.from_counts"]
    )


@pytest.mark.parametrize("name", public_names())
def test_the_reference_lists_every_public_name_with_its_parameters(name):
    thing = attrgetter(name)(cs)
    call = f"{name}({', '.join(inspect.signature(thing).parameters)})"
    entry = name if thing in (cs.Tally, cs.Chances) else call
    assert f"`{entry}`" in (ROOT / "docs" / "api.md").read_text("utf-8")
    assert ">>>" in thing.__doc__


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


@pytest.mark.parametrize("path", NOTEBOOKS, ids=short)
@pytest.mark.slow
def test_a_notebook_runs_and_shows_the_committed_words_and_numbers(path, monkeypatch):
    monkeypatch.delenv("MPLBACKEND")
    monkeypatch.setenv("TQDM_DISABLE", "1")
    committed, fresh = nbformat.read(path, 4), nbformat.read(path, 4)
    NotebookClient(fresh).execute()  # In an empty folder.
    assert list(text_shown(fresh)) == list(text_shown(committed))


@pytest.mark.slow
def test_the_site_has_every_essay_and_page_and_loads_nothing_from_elsewhere():
    runpy.run_path(ROOT / "notebooks" / "build_site.py")["build"](Path("site"))
    index = Path("site/index.html").read_text("utf-8")
    assert all(f'<img src="{path.stem}.png"' in index for path in NOTEBOOKS)
    assert all(f'href="{path.stem}.html"' in index for path in ROOT.glob("docs/*.md"))
    for page in Path("site").glob("*.html"):
        text = page.read_text("utf-8")
        assert not re.search(r'<script|src="http|<link[^>]*"http', text)
        for target, anchor in re.findall(r'(?:href|src)="(?!http|data:)([^"#]*)#?([^"]*)"', text):
            linked = page.parent / target if target else page
            assert linked.exists()
            assert not anchor or f'id="{anchor}"' in linked.read_text("utf-8")
