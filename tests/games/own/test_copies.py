"""A run plays a copy of the function, and its fingerprint covers that copy."""

import enum
import importlib
import inspect
import os
import pickle
import subprocess
import sys
from collections import OrderedDict
from fractions import Fraction
from functools import reduce, singledispatch
from pathlib import Path
from types import MappingProxyType, ModuleType, SimpleNamespace

import numpy as np
import pytest
from scipy.stats import binom

import cardstats as cs
from tests.expecting import ROOT, assert_rates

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
        ("number", "unused"),  # The name of something in another module.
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


@pytest.mark.slow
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
CHAIN = reduce(lambda rest, _: [SimpleNamespace(rest=rest)], range(5000), [])
BYTES = memoryview(bytearray(1))
RAW = np.zeros(2, [("a", int)])
RECORDS = RAW.view(np.recarray)
OPTIONS, BUFFER = SimpleNamespace(seat=0), bytearray(1)
BY_NAME, IN_BUFFER = vars(OPTIONS), np.frombuffer(BUFFER, np.uint8)


@pytest.mark.parametrize(
    ("play", "message"),
    [
        (importing, "imports tests.expecting as it runs"),
        (lambda chance: globals().get("SEAT", 0), "uses globals"),
        (lambda chance: int(hasattr(sys.modules[__name__], "SEAT")), "uses sys.modules"),
        (lambda chance: importlib.import_module("rules").SEAT, "uses importlib.import_module"),
        (lambda chance: PORTED.random.randrange(2), "its own random numbers, from random"),
        (lambda chance: BYTES[0], "a memoryview would be cut off"),
        (lambda chance: OPTIONS.seat + BY_NAME["seat"], "would not share their contents"),
        (lambda chance: BUFFER[0] + int(IN_BUFFER[0]), "would not share their contents"),
        (lambda chance: len(CHAIN), "too long a chain.*keep them in a list"),
        (lambda chance: int(RECORDS.a[0] + RAW[0][0]), r"recarray that shares.*\.copy\(\)"),
        (lambda chance: next(NUMBERS), r"cannot be copied.*generator"),
    ],
)
def test_what_cannot_be_copied_is_refused(play, message):
    with pytest.raises((TypeError, ValueError), match=message):
        cs.simulate(cs.OwnGame(play, 2), 10)


def chances_of(play):
    """Return a two-player game's exact chances, having seen that a run of it agrees."""
    game = cs.OwnGame(play, 2)
    exact = cs.solve(game, fractions=True)
    assert_rates(cs.simulate(game, 2000, rng=1).counts, 2000, exact.probabilities)
    assert cs.solve(pickle.loads(pickle.dumps(game)), fractions=True).fractions == exact.fractions
    return exact.fractions


@pytest.mark.parametrize(
    ("table", "view_of"),
    [
        (np.zeros(2, int), lambda table: table[:]),
        (np.zeros((3, 2), int)[1], lambda table: table.base[::-1].T[:, 1]),
        (np.zeros((2, 3), order="F")[:, 2], lambda table: table[::-1][::-1]),
        (np.zeros(2, object), lambda table: table.reshape(2)),
        ({}, dict.values),
        (OrderedDict(), OrderedDict.values),
        ({}, lambda table: MappingProxyType(table).values()),
    ],
)
def test_what_is_written_through_one_name_is_read_through_a_view(table, view_of):
    view = view_of(table)

    def higher_card(chance):
        table[0], table[1] = chance.deal(2)
        first, second = view
        return 0 if first > second else None

    assert chances_of(higher_card) == (Fraction(8, 17), 0)


def test_a_read_only_mapping_follows_its_dict():
    table = {}
    proxy = MappingProxyType(table)
    assert chances_of(lambda chance: table.update(seat=chance.below(2)) or proxy["seat"])[0] == 0.5


RULES = ModuleType("rules")
exec("__all__ = ['rule_1']\ndef rule_1(): return 1", vars(RULES))
PORTED = ModuleType("ported")
exec("import random\nrule_1 = 1", vars(PORTED))


@pytest.mark.parametrize(
    "play",
    [
        lambda chance: int(hasattr(RULES, f"rule_{chance.players - 1}")),
        lambda chance: sum(rule() for _, rule in inspect.getmembers(RULES, inspect.isfunction)),
        lambda chance: int(hasattr(PORTED, f"rule_{chance.players - 1}")),
        lambda chance: len(getattr(RULES, "__all__", [])),
        lambda chance: 1 - hasattr(RULES, f"rule_{chance.players}"),
    ],
)
def test_a_rule_that_is_looked_up_in_a_module_is_found(play):
    assert cs.solve(cs.OwnGame(play, 2)).probabilities.tolist() == [0, 1]


def test_what_a_copy_lacks_never_seems_absent():
    def rarely(chance):
        return int(chance.toss(1e-9) and hasattr(RULES, f"rule_{chance.players - 1}"))

    game = cs.OwnGame(rarely, 2)
    for each in game, pickle.loads(pickle.dumps(game)):
        with pytest.raises(ValueError, match=r"looks for rule_1 in rules.*in a dict"):
            cs.solve(each)


class Points(enum.IntEnum):
    NINE = 9
    TEN = 10
    JACK = 10


class Suits(enum.Flag):
    NONE = 0
    HEARTS = 1
    DIAMONDS = 2
    RED = HEARTS | DIAMONDS


class Style(enum.Enum):
    fixed = 0
    random = 1


def importing_numpy(chance):
    import numpy as np

    return np.sum([Style(chance.below(2)) is Style.random])


@singledispatch
def worth(cards):
    return sum(map(worth, cards))


worth.register(int, lambda card: card % 2)


@pytest.mark.parametrize(
    "play",
    [
        lambda chance: int(Points(9 + chance.below(2)) is Points.JACK),
        lambda chance: int(Suits.RED ^ Suits(chance.below(2) * 3) is Suits.NONE),
        lambda chance: np.sum([Style(chance.below(2)) is Style.random]),
        importing_numpy,
        lambda chance: chance.below(PORTED.rule_1 + Style.random.value),
        lambda chance: worth([chance.below(2), (2, 4)]),
    ],
)
def test_ordinary_python_is_copied(play):
    assert chances_of(play) == (0.5, 0.5)
