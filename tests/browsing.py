"""A real browser with no network, and what the page of ``cardstats explore`` shows in it."""

import os
import re
import shutil
from contextlib import contextmanager
from dataclasses import replace

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

import cardstats as cs

BROWSER = shutil.which("chromium") or shutil.which("google-chrome")
DRIVER = shutil.which("chromedriver")
FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",  # So any request is an error in the console.
]
PHONE, LAPTOP = (360, 740), (1280, 900)
RULES = {
    "None": {},
    "Held kings block": {"king_blocks": True},
    "All kings block": {"king_blocks": True, "deck_king_blocks": True},
    "Earliest seat loses ties": {"ties": "first"},
}
SAID = ["an ace", *(f"an {n}" if n == 8 else f"a {n}" for n in range(2, 11))]
SAID += ["a jack", "a queen", "a king"]


@contextmanager
def chromium():
    assert BROWSER, "install chromium"
    assert DRIVER, "install chromedriver"
    options = webdriver.ChromeOptions()
    options.binary_location = BROWSER
    options.set_capability("goog:loggingPrefs", {"browser": "WARNING"})
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for flag in [*FLAGS, "--no-sandbox"] if as_root else FLAGS:
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(DRIVER)) as browser:
        yield browser


def visit(browser, address, screen=LAPTOP, theme="light", forced_colours=False):
    width, height = screen
    metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
    features = [
        {"name": "prefers-color-scheme", "value": theme},
        {"name": "forced-colors", "value": "active" if forced_colours else "none"},
    ]
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
    browser.get("about:blank")  # Otherwise a change after the # would not load the page afresh.
    browser.get(address)


def find(browser, selector):
    """Wait for an element, and return it."""
    waiting = WebDriverWait(browser, 30, poll_frequency=0.05)
    return waiting.until(lambda _: browser.find_element(By.CSS_SELECTOR, selector))


def texts(browser, selector):
    script = "return [...document.querySelectorAll(arguments[0])].map(each => each.innerText)"
    return browser.execute_script(script, selector)


def scrolls_sideways(browser):
    page = "document.documentElement"
    return browser.execute_script(f"return {page}.scrollWidth > {page}.clientWidth")


def choose(browser, players, rule, threshold):
    """Set the controls, and return the game that they stand for."""
    script = """
        const [players, rule, threshold] = arguments;
        const controls = document.forms.settings.elements;
        controls.players.value = players;
        controls.rule.value = rule;
        controls.best.checked = threshold === "best";
        if (threshold !== "best") controls.threshold.value = threshold;
        controls.players.dispatchEvent(new Event("input", {bubbles: true}));
        controls.players.dispatchEvent(new Event("change", {bubbles: true}));
    """
    browser.execute_script(script, players, rule, threshold)
    if threshold == "best":
        strategy = cs.equilibrium(cs.ChaseTheAce(players, **RULES[rule])).strategy
    else:
        strategy = cs.Threshold(threshold)
    return cs.ChaseTheAce(players, strategy=strategy, **RULES[rule])


def exact_chances(game):
    return [f"{chance:.2%}" for chance in cs.solve(game).probabilities]


def check_best_play_as_worded(browser, game):
    """Play by the rules that the page gives the seats, and expect the chances of best play."""
    (handed,) = texts(browser, "#handed")
    assert "passes it on, unless it beats" in handed
    pattern = r"Swap (an? \w+) or lower(?:, and ([\d.]+)% of the time (an? \w+))?"
    rules = [re.fullmatch(pattern, rule).groups() for rule in texts(browser, ".seat-rule")]
    assert len(rules) == game.players

    def as_worded(turn):
        if turn.lost:
            return turn.held < turn.lost or (turn.held == turn.lost and "or equals" not in handed)
        limit, percent, sometimes = rules[turn.seat]
        if SAID[turn.held - 1] == sometimes:
            return float(percent) / 100
        return turn.held <= SAID.index(limit) + 1

    # Rounding a chance of swapping to 0.1% moves a seat's losses by less than 0.0005 / 13.
    worded = cs.solve(replace(game, strategy=as_worded)).probabilities
    assert worded == pytest.approx(cs.solve(game).probabilities, abs=0.0005 / 13)


def sizes_in(words, most_players):
    """Read the sizes of table for which a finding is claimed."""
    if "always" in words:
        return list(range(2, most_players + 1))
    sizes = [int(size) for size in re.findall(r"\d+", words)]
    return list(range(sizes[0], sizes[1] + 1)) if " to " in words else sizes


def check_findings(browser, most_players, rule, threshold):
    """Hold what is said of each size of table, and of all of them, to the exact chances."""
    cursed, worse_before = [], []
    for players in range(2, most_players + 1):
        game = choose(browser, players, rule, threshold)
        chances = cs.solve(game).probabilities
        assert texts(browser, ".chance") == [f"{chance:.2%}" for chance in chances]
        if chances[-1] > chances.mean() + 1e-12:
            cursed.append(players)
        if chances[-2] > chances[-1] + 1e-12:
            worse_before.append(players)
        fair, verdict, by_size = texts(browser, "#fair, #verdict, #by-size")
        assert verdict.startswith("The dealer is cursed") == (players in cursed)
        assert f"{chances.mean():.2%}" in fair
        if game.ties == "all":
            assert f"tied players all lose, so a hand has {chances.sum():.3f} losers" in fair
        else:
            assert f"is 1 in {players}, because every hand has one loser" in fair
        if threshold == "best":
            check_best_play_as_worded(browser, game)
    claims = by_size.split(", and the seat before")
    assert [sizes_in(claim, most_players) for claim in claims] == [cursed, worse_before]
