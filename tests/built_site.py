"""The site as a reader meets it, in a browser. ``make site-test`` builds it and runs this."""

import re
from html import unescape
from urllib.parse import unquote
from zipfile import ZipFile

import nbformat
import pytest
from selenium.webdriver import Keys
from selenium.webdriver.common.by import By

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
    answer, conditions = texts(browser, "#answer, #conditions")
    assert f"The dealer loses {chances[9]} of hands" in answer
    assert f"just before the dealer does worse still, at {chances[8]}" in answer
    assert (
        "always cursed, and the seat before is worse off than the dealer with 6 to 10" in conditions
    )
    assert "12.07%" in find(browser, "#fair").text


@pytest.mark.parametrize(
    ("rule", "threshold"), list(zip(browsing.RULES, [7, 4, 8, 9], strict=True))
)
def test_the_front_page_is_right_at_every_size_of_table(browser, rule, threshold):
    visit(browser, (SITE / "index.html").as_uri())
    for play in threshold, "best":
        browsing.check_findings(browser, 10, rule, play)


@pytest.mark.parametrize("width", [320, 390, 700, 1280])
def test_the_pack_is_beside_the_dealer(browser, width):
    visit(browser, (SITE / "index.html").as_uri(), (width, 800))
    for players in range(2, 11):
        choose(browser, players, "None", 7)
        dealer, pack = (find(browser, f"#cards li:nth-child({players + n})").rect for n in (0, 1))
        assert pack["y"] == dealer["y"]
        assert not scrolls_sideways(browser)


def test_the_front_page_leads_to_the_tour_and_to_a_wheel_of_this_source(browser):
    visit(browser, (SITE / "index.html").as_uri())
    assert browser.find_element(By.LINK_TEXT, "Tour").get_attribute("href").endswith("_tour.html")
    browser.find_element(By.LINK_TEXT, "Install").click()
    link = find(browser, ":target a.download")
    assert f"pip install {link.text}" in find(browser, ":target").text
    with ZipFile(SITE / link.get_dom_attribute("href")) as wheel:
        for source in (ROOT / "cardstats").rglob("*.py"):
            assert wheel.read(source.relative_to(ROOT).as_posix()) == source.read_bytes()


@pytest.mark.parametrize("job", ["Reproduce", "Test", "Publish"])
def test_each_job_is_a_link_from_the_front_and_its_page_offers_the_wheel(browser, job):
    visit(browser, (SITE / "index.html").as_uri())
    browser.find_element(By.LINK_TEXT, job).click()
    link = find(browser, "#install-from-this-site a.download")
    assert (SITE / "docs" / link.get_dom_attribute("href")).suffix == ".whl"
    assert "clone" not in find(browser, "article").text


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
            return [...document.querySelectorAll(":not(.output) > .highlight pre")].map(pre => {
                pre.scrollLeft = 10;
                return [getComputedStyle(pre).whiteSpace, pre.scrollLeft, pre.innerText];
            })
        """)
        assert {spacing for spacing, _, _ in blocks} == {"pre"}
        assert any(moved and "\n    " in code for _, moved, code in blocks)


def test_in_the_essays_sentences_wrap_and_tables_are_alike_and_whole(browser):
    too_wide, looks, with_nan = [], set(), []
    for path in NOTEBOOKS:
        visit(browser, (SITE / f"notebooks/{path.stem}.html").as_uri(), PHONE)
        too_wide += browser.execute_script("""
            return [...document.querySelectorAll(".cell_output pre")]
                .filter(pre => pre.scrollWidth > pre.clientWidth).map(pre => pre.innerText)
        """)
        styles = browser.execute_script("""
            return [...document.querySelectorAll("article td")].map(cell => {
                const style = getComputedStyle(cell);
                return `${style.borderWidth} ${style.padding} ${style.fontSize}`;
            })
        """)
        looks.update(styles)
        if {"NaN", "nan", "<NA>"} & set(texts(browser, "article td")):
            with_nan.append(path.name)
    assert [text for text in too_wide if not re.search(r"\S  +\S", text)] == []
    assert len(looks) == 1
    assert with_nan == []


def test_formulas_are_typeset(browser):
    visit(browser, (SITE / "docs/methods.html").as_uri())
    find(browser, "mjx-mfrac")
    assert texts(browser, "mjx-merror") == []
    assert len(texts(browser, "mjx-container")) == len(texts(browser, ".math"))


@pytest.mark.parametrize("name", ["settle", "cs.simulate", "cs.stats.compare", "cardstats.solve"])
def test_search_works_on_a_phone_and_puts_a_function_first(browser, name):
    visit(browser, (SITE / "search.html").as_uri(), PHONE)
    find(browser, "article input").send_keys(name, Keys.ENTER)
    entry = "#cardstats." + re.sub(r"^(cs|cardstats)\.", "", name)
    assert find(browser, ".search a").get_attribute("href").endswith(entry)
    find(browser, ".search .kind-text a")  # It finds pages too.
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
