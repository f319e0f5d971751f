"""A real browser with no network, and what the page of ``cardstats explore`` shows in it."""

import os
import shutil
from contextlib import contextmanager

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


def visit(browser, address, screen=LAPTOP, theme="light"):
    width, height = screen
    metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
    features = [{"name": "prefers-color-scheme", "value": theme}]
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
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
    """
    browser.execute_script(script, players, rule, threshold)
    if threshold == "best":
        strategy = cs.equilibrium(cs.ChaseTheAce(players, **RULES[rule])).strategy
    else:
        strategy = cs.Threshold(threshold)
    return cs.ChaseTheAce(players, strategy=strategy, **RULES[rule])


def exact_chances(game):
    return [f"{chance:.2%}" for chance in cs.solve(game).probabilities]
