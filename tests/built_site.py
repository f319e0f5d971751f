"""The site as a reader meets it, in a browser. ``make site-test`` builds it and runs this."""

import re
from html import unescape
from urllib.parse import unquote

import nbformat
import pytest

import cardstats as cs
from cardstats.cli.main import cardstats
from tests import browsing
from tests.browsing import PHONE, choose, exact_chances, find, scrolls_sideways, texts, visit
from tests.expecting import ROOT
from tests.test_docs import NOTEBOOKS, public_names

SITE = ROOT / "site"
PAGES = sorted(page for page in SITE.rglob("*.html") if "_static" not in page.parts)


@pytest.fixture(scope="module")
def running():
    with browsing.chromium() as browser:
        yield browser


@pytest.fixture
def browser(running):
    yield running
    assert running.get_log("browser") == []


def html(page):
    return (SITE / page).read_text("utf-8")


def test_the_front_page_is_small_and_shows_the_exact_chances(browser):
    assert (SITE / "index.html").stat().st_size < 1e6
    visit(browser, (SITE / "index.html").as_uri())
    find(browser, "#run circle")
    chances = exact_chances(cs.ChaseTheAce(10))
    assert texts(browser, ".chance") == chances
    assert f"seat 8, who loses {chances[8]}" in find(browser, "#answer").text
    for players in range(2, 11):
        for rule, threshold in zip(browsing.RULES, [4, 7, 8, 9], strict=True):
            game = choose(browser, players, rule, threshold)
            assert texts(browser, ".chance") == exact_chances(game)
    game = choose(browser, 7, "None", "best")
    assert texts(browser, ".chance") == exact_chances(game)


def test_every_page_fits_a_phone_and_loads_with_no_network(browser):
    too_wide = []
    for page in PAGES:
        visit(browser, page.as_uri(), PHONE)
        if scrolls_sideways(browser):
            too_wide.append(page.name)
    assert len(PAGES) > 30
    assert too_wide == []


def test_code_scrolls_on_a_phone_and_keeps_its_indentation(browser):
    for page in "docs/your-games.html", "notebooks/8_your_own_games.html":
        visit(browser, (SITE / page).as_uri(), PHONE)
        blocks = browser.execute_script("""
            return [...document.querySelectorAll(".highlight pre")].map(pre => {
                pre.scrollLeft = 10;
                return [getComputedStyle(pre).whiteSpace, pre.scrollLeft, pre.innerText];
            })
        """)
        assert {spacing for spacing, _, _ in blocks} == {"pre"}
        assert any(moved and "\n    " in code for _, moved, code in blocks)


def test_formulas_are_typeset(browser):
    visit(browser, (SITE / "docs/methods.html").as_uri())
    find(browser, "mjx-mfrac")
    assert texts(browser, "mjx-merror") == []
    assert len(texts(browser, "mjx-container")) == len(texts(browser, ".math"))


def test_search_finds_a_page_and_a_function(browser):
    visit(browser, (SITE / "search.html").as_uri() + "?q=settle")
    find(browser, ".search a[href*='methods.html']")
    find(browser, ".search a[href$='#cardstats.settle']")
    # Opened as a file, a page may not fetch others, so the results come without their excerpts.
    visit(browser, "about:blank")
    browser.get_log("browser")


def test_links_lead_somewhere():
    sources = {page: page.read_text("utf-8") for page in PAGES}
    for page, text in sources.items():
        for target, anchor in re.findall(r'(?:href|src)="(?!http|data:)([^"#?]*)#?([^"]*)"', text):
            linked = (page.parent / unquote(target)).resolve() if target else page
            assert linked.exists(), page
            if anchor and linked in sources:
                assert f'id="{anchor}"' in sources[linked], (page, anchor)


def test_the_reference_has_every_public_name_and_command():
    reference = "".join(map(html, SITE.glob("docs/reference/*.html")))
    for name in public_names():
        assert f'id="cardstats.{name}"' in reference
    for name in cardstats.commands:
        assert f'id="cardstats-{name}"' in reference


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_an_essay_hides_its_asserts_and_can_be_downloaded_with_them(path):
    page = html(f"notebooks/{path.stem}.html")
    assert "assert " in path.read_text("utf-8")
    assert "assert " not in unescape(re.sub("<[^>]*>", "", page))
    cells = nbformat.read(path, 4).cells
    drawn = [
        c for c in cells if any("image/png" in o.get("data", {}) for o in c.get("outputs", []))
    ]
    assert all("alt" in cell.metadata for cell in drawn)
    described = {cell.metadata["alt"] for cell in cells if "alt" in cell.metadata}
    assert described <= set(map(unescape, re.findall(r'<img [^>]*?alt="([^"]*)"', page)))
    (link,) = re.findall(rf'href="([^"]*_downloads/[^"]*{path.name})"', page)
    assert (SITE / "notebooks" / link).read_bytes() == path.read_bytes()
