"""The page of ``cardstats explore``, for small tables. tests/built_site.py drives the full one."""

import re
from io import BytesIO
from itertools import product
from pathlib import Path

import pytest
from PIL import Image
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

import cardstats as cs
from cardstats.cli.main import cardstats
from cardstats.errors import BadValue
from cardstats.reports import explorer
from tests import browsing
from tests.browsing import RULES, SAID, choose, exact_chances, find, texts, visit
from tests.expecting import ROOT

PLAYERS, SEED = 3, 10  # This seed's twelve hands have a tie, a block and every reason for a move.
NAMES = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"]
SEATS = ["Seat 0", "Seat 1", "Dealer"]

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


def tab_back(page):
    ActionChains(page).key_down(Keys.SHIFT).send_keys(Keys.TAB).key_up(Keys.SHIFT).perform()


def test_the_answer_needs_no_script(file):
    first, second, dealer = exact_chances(cs.ChaseTheAce(PLAYERS))
    assert first < second < dealer
    opening = " ".join(file.read_text("utf-8").partition("<section>")[0].split())
    assert "the dealer is cursed" in opening
    assert f"The dealer loses {dealer} of hands, and the first player only {first}." in opening
    assert "worse still" not in opening
    assert "always cursed, and the seat before is never worse off" in opening


def test_a_second_page_is_the_same_and_solves_only_the_opening_table(monkeypatch):
    explore("--out", "first", "--players", 2)
    solved = []
    monkeypatch.setattr(explorer, "solve", lambda game, **_: solved.append(game) or cs.solve(game))
    explore("--out", "second", "--players", 2)
    assert Path("second/explore.html").read_bytes() == Path("first/explore.html").read_bytes()
    assert solved == [cs.ChaseTheAce(2)]


@pytest.mark.parametrize(
    ("options", "cause"),
    [(["--players", 11], "players"), (["--players", 1], "players"), (["--seed", -1], "seed")],
)
def test_a_bad_option_is_refused(options, cause):
    with pytest.raises(BadValue, match=cause):
        explore(*options)
    assert not Path("results/explore.html").exists()


@pytest.mark.parametrize("rule", RULES)
def test_every_setting_shows_the_exact_chances_and_what_follows_from_them(page, rule):
    assert texts(page, "#rule option") == list(RULES)
    for threshold in [*range(14), "best"]:
        browsing.check_findings(page, PLAYERS, rule, threshold)


def test_best_play_replaces_the_slider_with_a_rule_for_each_seat(page):
    for play, slider, rules in ("best", False, PLAYERS), (7, True, 0):
        choose(page, PLAYERS, "None", play)
        assert find(page, "#threshold").is_displayed() == slider
        assert find(page, "#about-best").is_displayed() != slider
        assert len(texts(page, ".seat-rule")) == rules


@pytest.mark.parametrize(("rule", "play"), list(product(RULES, [7, "best"])))
def test_the_page_states_the_chosen_rules_and_no_others(page, rule, play):
    game = choose(page, PLAYERS, rule, play)
    (words,) = texts(page, "main")
    all_lose = game.ties == "all"
    assert ("A king in a hand blocks" in words) == game.king_blocks
    assert ("A king on top of the pack blocks" in words) == game.deck_king_blocks
    assert ("all of them lose" in words) == ("all lose" in words) == all_lose
    assert ("the first loses" in words) != all_lose
    assert ("beats or equals" in words) == (play == "best" and not all_lose)


def test_the_worst_seat_is_named_and_has_the_longest_bar(page):
    chances = cs.solve(choose(page, 3, "Held kings block", 7)).probabilities
    assert chances.argmax() == 1
    assert texts(page, ".worst th") == ["Seat 1"]
    assert "The worst off is seat 1," in find(page, "#verdict").text
    widths = page.execute_script(
        "return [...document.querySelectorAll('.track')]"
        ".map(track => parseFloat(getComputedStyle(track, '::before').width))"
    )
    assert [width / widths[0] for width in widths] == pytest.approx(chances / chances[0], abs=2e-3)


def test_no_seat_is_called_worst_at_a_fair_table(page):
    choose(page, 3, "None", 0)
    assert texts(page, ".worst") == []
    assert "not cursed. Every seat is alike" in find(page, "#verdict").text


def check_turn(page, game, hand, seat):
    """Check what is said of a turn, and why. Return the kind of reason."""
    move, (says, reason) = hand.moves[seat], texts(page, "#step, #reason")
    assert {"keep": "keeps", "swap": "swaps", "blocked": "blocks"}[move.name] in says
    cards = [SAID[rank - 1] for rank in (move.held, move.lost, move.found) if rank]
    assert re.findall(r"\ban? \w+", says) == cards
    assert texts(page, ".card")[seat] == NAMES[hand.final[seat] - 1]
    if not move.lost:
        rules = texts(page, ".seat-rule") or texts(page, "#threshold-shown") * game.players
        assert reason.endswith(f"rule: {rules[seat].lower()}.")
        return "rule"
    if move.found:
        assert move.held <= move.lost
        assert ("only equals" if move.held == move.lost else "is lower than") in reason
        return "passed on"
    assert seat not in hand.seats
    assert reason.startswith(f"It is safe, as seat {seat - 1} now holds {SAID[move.lost - 1]}")
    assert ("would lose the tie" in reason) == (move.held == move.lost)
    return "safe by a tie" if move.held == move.lost else "safe"


def check_showdown(page, game, hand):
    """Check who is said to lose. Return whether there was a tie."""
    says, reason = texts(page, "#step, #reason")
    losers = [label.split("\n")[0] for label in texts(page, ".showdown .marked")]
    assert losers == [SEATS[seat] for seat in hand.seats]
    lowest = [
        SEATS[seat].lower() for seat, card in enumerate(hand.final) if card == min(hand.final)
    ]
    named, _, alone = says.lower().partition("but only")
    assert re.findall(r"seat \d|dealer", named) == lowest
    tie = len(lowest) > 1
    assert (" tie, " in says) == ("If players tie" in reason) == tie
    assert alone == (f" {lowest[0]} loses." if tie and game.ties == "first" else "")
    return tie


@pytest.mark.parametrize(("rule", "play"), list(product(RULES, [10, "best"])))
def test_the_hands_are_those_of_replay_and_each_move_is_explained(page, rule, play):
    game, moves, reasons, ties = choose(page, PLAYERS, rule, play), set(), set(), set()
    click = "document.getElementById(arguments[0]).click()"
    for trial in range(12):
        hand = cs.replay(game, SEED, trial)
        assert texts(page, ".card") == [NAMES[rank - 1] for rank in hand.dealt]
        for seat, move in enumerate(hand.moves):
            page.execute_script(click, "next")
            reasons.add(check_turn(page, game, hand, seat))
            moves.add(move.name)
        page.execute_script(click, "next")
        ties.add(check_showdown(page, game, hand))
        page.execute_script(click, "deal")
    # Otherwise the checks above would have missed a case.
    assert ties == {False, True}
    assert ("blocked" in moves) == game.king_blocks
    assert reasons >= {"rule", "passed on", "safe"}
    assert ("safe by a tie" in reasons) == (play == "best" and game.ties == "first")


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
    press(page, Keys.TAB, Keys.LEFT, Keys.TAB, Keys.DOWN, Keys.TAB, Keys.TAB, Keys.RIGHT)
    game = cs.ChaseTheAce(2, strategy=cs.Threshold(8), king_blocks=True)
    assert texts(page, ".chance") == exact_chances(game)
    tab_back(page)
    press(page, Keys.SPACE)
    assert texts(page, ".chance") == exact_chances(
        cs.ChaseTheAce(2, strategy=cs.equilibrium(game).strategy, king_blocks=True)
    )
    press(page, Keys.TAB, Keys.TAB, *[Keys.ENTER] * 5)  # Next, past the end of the hand.
    assert "lose" in find(page, "#step").text
    tab_back(page)
    press(page, Keys.ENTER)
    assert find(page, "#step").text.startswith("The dealer")
    press(page, Keys.TAB, Keys.TAB, Keys.ENTER, Keys.TAB, Keys.HOME)
    assert texts(page, "#place, #hands-shown") == ["Deal 2 of 12", "100"]


def test_back_and_a_shared_link_keep_the_table(page, file):
    chances = exact_chances(choose(page, 2, "All kings block", "best"))
    link = page.current_url
    page.get("about:blank")
    page.back()
    assert texts(page, ".chance") == chances
    visit(page, link)
    assert texts(page, ".chance") == chances
    page.get(f"{file.as_uri()}#threshold=4")  # As when a link is pasted into the open page.
    find(page, "#threshold[aria-valuetext='swap a 4 or lower']")
    assert texts(page, ".chance") == exact_chances(cs.ChaseTheAce(3, strategy=cs.Threshold(4)))


def test_an_address_with_no_such_table_opens_the_usual_one(page, file):
    visit(page, f"{file.as_uri()}#players=1&rule=jokers&threshold=99&best=no&%")
    assert texts(page, ".chance") == exact_chances(cs.ChaseTheAce(PLAYERS))


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_the_bars_show_in_forced_colours(page, file, theme):
    visit(page, file.as_uri(), theme=theme, forced_colours=True)
    for track in page.find_elements(By.CLASS_NAME, "track"):
        picture = Image.open(BytesIO(track.screenshot_as_png))
        middle = picture.height // 2
        assert picture.getpixel((5, middle)) != picture.getpixel((picture.width - 2, middle))


def test_a_browser_that_is_too_old_gets_the_answer_and_a_message(page, file):
    assert not find(page, "#unsupported").is_displayed()
    old = file.with_name("old.html")
    lacking = "<script>delete Element.prototype.replaceChildren</script>"
    old.write_text(file.read_text("utf-8").replace("<main>", f"{lacking}<main>"), "utf-8")
    visit(page, old.as_uri())
    shown = [find(page, part).is_displayed() for part in ("#answer", "#unsupported", "section")]
    assert shown == [True, True, False]
    assert "replaceChildren" in page.get_log("browser")[0]["message"]


def test_it_works_in_a_sandboxed_frame_on_a_phone(page, file):
    blog = file.with_name("blog.html")
    (sandbox,) = re.findall('sandbox="[^"]*"', (ROOT / "docs/explore.md").read_text("utf-8"))
    blog.write_text(f'<iframe src="explore.html" {sandbox} width="320"></iframe>')
    visit(page, blog.as_uri(), browsing.PHONE, "dark")
    page.switch_to.frame(0)
    find(page, "#chances tr")
    game = choose(page, 2, "None", 5)
    assert texts(page, ".chance") == exact_chances(game)
    assert not browsing.scrolls_sideways(page)
    link = find(page, "footer a")
    page.execute_script("arguments[0].href = 'about:blank'", link)
    link.send_keys(Keys.ENTER)
    WebDriverWait(page, 30).until(lambda _: len(page.window_handles) == 2)
