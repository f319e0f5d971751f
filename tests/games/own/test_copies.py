"""A run plays a copy of the function, and its fingerprint covers that copy."""

import importlib
import os
import subprocess
import sys
from fractions import Fraction
from functools import partial
from pathlib import Path

import pytest
from scipy.stats import binom

import cardstats as cs
from tests.expecting import ROOT

SETTINGS = """
import random
seat, unused = 0, random.random()
def chosen():
    return seat + 0 * 1
"""
SOURCE = """
import enum, functools, typing
from abc import ABC, abstractmethod
from dataclasses import dataclass
import numpy as np
import settings
from settings import chosen

ODDS, TABLE, LOG, MEMO, code = 10**9, {"rare": [0], "played": 0}, [], {}, (0,)
ARRAY, NAMES = np.zeros(2000, int), {"ace", "king", "queen", "jack"}

class Suit(enum.Enum):
    CLUBS, HEARTS = (1, 0), (2, 0)
    def __init__(self, order, bonus):
        self.bonus = bonus
class Pair(typing.NamedTuple):
    low: int = 0
@dataclass(frozen=True)
class Card:
    suit: Suit
    rank: int = 0
class Base(ABC):
    offset = 0
    def inherited(self):
        return self.offset + 0 * 2
    @abstractmethod
    def made(self): ...
class House(Base):
    def __init__(self):
        super().__init__()
        self.fee = 0
    @functools.cached_property
    def made(self):
        return self.fee + 0 * 3
class Slotted(typing.Generic[typing.TypeVar("T")]):
    __slots__ = ("value",)
    def __init__(self, value):
        self.value = value
SLOTTED, PACK = Slotted(0), frozenset(Card(suit) for suit in Suit)

@functools.cache
def cached(n):
    return cached(n - 1) if n else 0 * 4
def helper(seat=0):
    return seat
def counter():
    count = 0
    def put(value):
        nonlocal count
        count = value
    return put, lambda: count
put, get = counter()

def play(chance):
    LOG.append(1)
    TABLE["played"] += 1
    number = chance.below(10**9)
    put(MEMO.setdefault(number % 7, number % 7 % 2))
    if number == ODDS:
        house = House()
        return (
            helper() + TABLE["rare"][0] + settings.seat + chosen() + house.inherited() + house.made
            + SLOTTED.value + code[0] + cached(2) + int(ARRAY[1000]) + Pair().low + len(NAMES) - 4
            + Suit.HEARTS.bonus + max(card.rank for card in PACK)
            + len(Base.__subclasses__()) - 1 + 0
        )
    return get()
"""


@pytest.fixture
def imported(monkeypatch):
    """Write the two modules, with an edit, and import them afresh."""
    monkeypatch.syspath_prepend(Path.cwd())
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def forget():
        for name in "rules", "settings":
            sys.modules.pop(name, None)

    def load(old="", new=""):
        assert old in SOURCE + SETTINGS
        Path("rules.py").write_text(SOURCE.replace(old, new))
        Path("settings.py").write_text(SETTINGS.replace(old, new))
        forget()
        importlib.invalidate_caches()
        return importlib.import_module("rules")

    yield load
    forget()


def tally_of(module, seed):
    return cs.simulate(cs.OwnGame(module.play, 2), 10, rng=seed)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("= 10**9,", "= 5,"),
        ("[0], ", "[1], "),
        ("unused = 0", "unused = 1"),
        ("offset = 0", "offset = 1"),
        ("fee = 0", "fee = 1"),
        ("Slotted(0)", "Slotted(1)"),
        ("(0,)", "(1,)"),
        ("(2, 0)", "(2, 1)"),
        ("low: int = 0", "low: int = 1"),
        ("rank: int = 0", "rank: int = 1"),
        ("zeros(2000, int)", "arange(2000) == 1000"),
        ('"jack"', '"knave"'),
        *((f"0 * {n}", "1") for n in range(1, 5)),
        ("seat=0", "seat=1"),
        ("return seat\n", "return 1 - seat\n"),
        ("== ODDS", "> ODDS"),
        ("+ 0\n", "+ 1\n"),
    ],
)
def test_a_change_too_rare_to_be_seen_is_still_refused(old, new, imported):
    before, after = tally_of(imported(), 1), tally_of(imported(old, new), 2)
    assert before.game.known.behaviour == after.game.known.behaviour
    with pytest.raises(ValueError, match="different games"):
        before + after


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("number", "n"),
        ("(chance):", '(chance):\n    """Mine."""  # Hm.\n'),
        ("class Card:", 'class Card:\n\n    """Mine."""'),
        ("random.random()", "5"),
    ],
)
def test_comments_local_names_and_what_is_not_used_are_no_change(old, new, imported):
    assert (tally_of(imported(), 1) + tally_of(imported(old, new), 2)).trials == 20


def test_the_copy_plays_as_the_original_did_and_neither_reaches_the_other(imported):
    rules = imported("== ODDS", "< ODDS")
    method, tally = rules.Base.inherited, tally_of(rules, 1)
    assert tally.counts.tolist() == [10, 0]
    assert (rules.LOG, rules.MEMO, rules.cached.cache_info().currsize) == ([], {}, 0)
    assert rules.Base.inherited is method
    rules.Base.offset = rules.settings.seat = rules.SLOTTED.value = rules.TABLE["rare"][0] = 1
    assert cs.simulate(tally.game, 10, rng=1) == tally


def test_a_function_with_a_memo_resumes_here_and_in_other_processes(imported):
    game = cs.OwnGame(imported().play, 2)
    cs.simulate(game, 100, rng=1, checkpoint="run.json")
    cs.simulate(game, 200, checkpoint="run.json")
    resume = "import cardstats as cs; cs.simulate(cs.OwnGame(play, 2), 300, checkpoint='run.json')"
    environment = os.environ | {"PYTHONHASHSEED": "1", "PYTHONPATH": str(ROOT)}
    subprocess.run([sys.executable, "-c", SOURCE + resume], env=environment, check=True)
    assert cs.load("run.json") == cs.simulate(game, 300, rng=1)
    assert 100 < cs.load("run.json").counts[1] < 160  # Three in seven, by way of a shared variable.


def test_a_dask_worker_with_an_older_module_plays_the_new_rules(imported):
    from distributed import Client, LocalCluster

    imported()
    options = {"n_workers": 1, "threads_per_worker": 1, "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(host="127.0.0.1", **options) as cluster, Client(cluster) as client:
        client.run(exec, f"import sys; sys.path.insert(0, {str(Path.cwd())!r}); import rules")
        game = cs.OwnGame(imported("== ODDS", "< ODDS // 500").play, 2)
        tally = cs.simulate(game, 5000, rng=1, executor=client.get_executor(), workers=1)
    assert tally == cs.simulate(game, 5000, rng=1)
    assert (tally.counts != cs.simulate(cs.OwnGame(imported().play, 2), 5000, rng=1).counts).all()


def moving_dealer(moves):
    dealer = [0]

    def play(chance):
        dealer[0] += moves(chance, dealer[0])
        return dealer[0] % chance.players

    return play


@pytest.mark.parametrize("players", [2, 3, 4, 5, 8, 10, 50])
def test_a_function_that_remembers_earlier_trials_is_refused(players):
    game = cs.OwnGame(moving_dealer(lambda chance, dealer: 1), players)
    for use in cs.solve, partial(cs.simulate, trials=1), partial(cs.records, trials=1):
        with pytest.raises(ValueError, match=r"remembers earlier trials.*chance\.again"):
            use(game)


def test_a_memory_that_seldom_changes_is_found_during_the_run():
    game = cs.OwnGame(moving_dealer(lambda chance, dealer: chance.below(5000) == 0), 4)
    game.as_played()
    for use in cs.solve, partial(cs.simulate, trials=1e5, rng=1):
        with pytest.raises(ValueError, match="remembers earlier trials"):
            use(game)


def test_a_function_may_use_libraries_and_its_own_game():
    def play(chance):
        return int(chance.toss(Fraction(1, game.deck.suits)) and binom.pmf(1, 2, 0.5) > 0)

    game = cs.OwnGame(play, 2)
    assert cs.simulate(game, 10, rng=1).game == cs.simulate(game, 10, rng=2).game
    assert cs.solve(game).probabilities.tolist() == [0.75, 0.25]


def importing(chance):
    from tests.expecting import ROOT

    return len(ROOT.name) % 2


NUMBERS = (n for n in range(9))


@pytest.mark.parametrize(
    ("play", "message"),
    [
        (importing, "imports tests.expecting as it runs"),
        (lambda chance: globals().get("SEAT", 0), r"calls globals\(\)"),
        (lambda chance: next(NUMBERS), r"cannot be copied.*generator"),
    ],
)
def test_what_cannot_be_copied_is_refused(play, message):
    with pytest.raises((TypeError, ValueError), match=message):
        cs.simulate(cs.OwnGame(play, 2), 10)
