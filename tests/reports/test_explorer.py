"""The page of ``cardstats explore``, for small tables. tests/built_site.py drives the full one."""

import re
from itertools import product
from pathlib import Path

import pytest
from selenium.webdriver import ActionChains, Keys

import cardstats as cs
from cardstats.cli.main import cardstats
from cardstats.errors import BadValue
from tests import browsing
from tests.browsing import RULES, choose, exact_chances, find, texts, visit

PLAYERS, SEED = 3, 7
NAMES = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"]

pytestmark = pytest.mark.slow


def explore(*options):
    cardstats.main(["explore", *map(str, options)], standalone_mode=False)


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    folder = tmp_path_factory.mktemp("explore")
    explore("--out", folder, "--players", PLAYERS, "--seed", SEED)
    return folder / "explore.html"


@pytest.fixture(scope="module")
def browser():
    if not (browsing.BROWSER and browsing.DRIVER):
        pytest.skip("needs chromium and chromedriver")
    with browsing.chromium() as browser:
        yield browser


@pytest.fixture
def page(browser, file):
    visit(browser, file.as_uri())
    find(browser, "#run circle")
    yield browser
    assert browser.get_log("browser") == []


def press(page, *keys):
    ActionChains(page, duration=0).send_keys(*keys).perform()


def test_the_answer_needs_no_script(file):
    first, second, dealer = exact_chances(cs.ChaseTheAce(PLAYERS))
    assert first < second < dealer
    answer = f"The worst off is the dealer, who loses {dealer} of hands. "
    assert f"{answer}The best off is seat 0, at {first}." in file.read_text("utf-8")


@pytest.mark.parametrize(
    ("options", "cause"),
    [(["--players", 11], "players"), (["--players", 1], "players"), (["--seed", -1], "seed")],
)
def test_a_bad_option_is_refused(options, cause):
    with pytest.raises(BadValue, match=cause):
        explore(*options)
    assert not Path("results/explore.html").exists()


def test_every_setting_shows_the_exact_chances(page):
    assert texts(page, "#rule option") == list(RULES)
    for setting in product([2, PLAYERS], RULES, [*range(14), "best"]):
        game = choose(page, *setting)
        assert texts(page, "#chances .chance") == exact_chances(game), setting


def test_the_worst_seat_is_named_and_has_the_longest_bar(page):
    chances = cs.solve(choose(page, 3, "Held kings block", 7)).probabilities
    assert chances.argmax() == 1
    assert texts(page, ".worst th") == ["Seat 1"]
    assert find(page, "#verdict").text.startswith("The worst off is seat 1,")
    widths = page.execute_script(
        "return [...document.querySelectorAll('.track')]"
        ".map(track => parseFloat(getComputedStyle(track, '::before').width))"
    )
    assert [width / widths[0] for width in widths] == pytest.approx(chances / chances[0], abs=2e-3)


def test_no_seat_is_called_worst_at_a_fair_table(page):
    choose(page, 3, "None", 0)
    assert texts(page, ".worst") == []
    assert find(page, "#verdict").text.startswith("Every seat is alike")


def test_the_hands_are_those_of_replay(page):
    game, seen = choose(page, 3, "All kings block", 10), set()
    click = "document.getElementById(arguments[0]).click()"
    for trial in range(12):
        hand = cs.replay(game, SEED, trial)
        assert texts(page, ".card") == [NAMES[rank - 1] for rank in hand.dealt]
        for seat, move in enumerate(hand.moves):
            page.execute_script(click, "next")
            (says,) = texts(page, "#step")
            assert {"keep": "keeps", "swap": "swaps", "blocked": "blocks"}[move.name] in says
            assert texts(page, ".card")[seat] == NAMES[hand.final[seat] - 1]
            seen.add(move.name)
        page.execute_script(click, "next")
        losers = [label.split("\n")[0] for label in texts(page, ".showdown .marked")]
        assert losers == [["Seat 0", "Seat 1", "Dealer"][seat] for seat in hand.seats]
        page.execute_script(click, "deal")
    assert seen == {"keep", "swap", "blocked"}


def test_the_gap_comes_out_of_the_noise(page):
    game, slider = cs.ChaseTheAce(PLAYERS), find(page, "#hands")
    for key, hands, verdict in (Keys.HOME, 100, "Too soon"), (Keys.END, 10**7, "The dealer is"):
        slider.send_keys(key)
        look = cs.convergence(game, 1, 2, hands, rng=SEED).iloc[-1]
        shown = re.findall(r"[-+]\d+\.\d\d", find(page, "#look").text)
        assert shown == [f"{100 * look[name]:+.2f}" for name in ("difference", "low", "high")]
        assert find(page, "#hands-shown").text == f"{hands:,}"
        assert find(page, "#look-verdict").text.startswith(verdict)


def test_every_control_works_by_keyboard(page):
    press(page, Keys.TAB, Keys.LEFT, Keys.TAB, Keys.RIGHT, Keys.TAB, Keys.DOWN)
    game = cs.ChaseTheAce(2, strategy=cs.Threshold(8), king_blocks=True)
    assert texts(page, ".chance") == exact_chances(game)
    press(page, Keys.TAB, Keys.SPACE)
    assert texts(page, ".chance") == exact_chances(
        cs.ChaseTheAce(2, strategy=cs.equilibrium(game).strategy, king_blocks=True)
    )
    press(page, Keys.TAB, Keys.TAB, *[Keys.ENTER] * 5)  # Next, past the end of the hand.
    assert "lose" in find(page, "#step").text
    ActionChains(page).key_down(Keys.SHIFT).send_keys(Keys.TAB).key_up(Keys.SHIFT).perform()
    press(page, Keys.ENTER)
    assert find(page, "#step").text.startswith("The dealer")
    press(page, Keys.TAB, Keys.TAB, Keys.ENTER, Keys.TAB, Keys.HOME)
    assert texts(page, "#place, #hands-shown") == ["Deal 2 of 12", "100"]


def test_it_works_in_a_sandboxed_frame_on_a_phone(page, file):
    blog = file.with_name("blog.html")
    blog.write_text('<iframe src="explore.html" sandbox="allow-scripts" width="320"></iframe>')
    visit(page, blog.as_uri(), browsing.PHONE, "dark")
    page.switch_to.frame(0)
    find(page, "#chances tr")
    game = choose(page, 2, "None", 5)
    assert texts(page, ".chance") == exact_chances(game)
    assert not browsing.scrolls_sideways(page)
