"""What a fingerprint takes for a change, where functions capture variables."""

import re
from itertools import permutations

import pytest

import cardstats as cs
from cardstats.games.own.fingerprints import copied

SOURCE = """
def make(AAA, BBB):
    def play(chance):
        CCC, DDD = chance.deal(2), 3
        def score(seat):
            return sum(CCC[seat] * AAA - DDD * step for step in range(BBB))
        if chance.toss(1e-9):
            return min(range(2), key=lambda seat: CCC[seat] % (DDD - BBB))
        return max(range(2), key=score)
    return play
play = make(1, 2)
"""


def written(names="abcd", old="", new=""):
    assert old in SOURCE
    source = re.sub(r"([A-D])\1\1", lambda at: names["ABCD".index(at[1])], SOURCE.replace(old, new))
    exec(source, scope := {"__name__": "__main__"})
    return scope["play"]


def test_captured_variables_may_be_renamed_into_any_order():
    functions = [copied(written(names)) for names in permutations("abcd")]
    assert len({function.digest for function in functions}) > 1
    assert all(function == functions[0] for function in functions)


def test_saved_runs_merge_after_a_renaming():
    for seed, names in enumerate(["abcd", "dcba"]):
        cs.simulate(cs.OwnGame(written(names), 2), 10, rng=seed, checkpoint=f"{names}.json")
    assert (cs.load("abcd.json") + cs.load("dcba.json")).trials == 20


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("(DDD - BBB)", "(BBB - DDD)"),
        ("(DDD - BBB)", "(DDD - AAA)"),
        ("CCC[seat] % (DDD", "DDD[seat] % (CCC"),
        ("make(1, 2)", "make(2, 1)"),
        ("make(AAA, BBB)", "make(BBB, AAA)"),
        ("CCC, DDD =", "DDD, CCC ="),
    ],
)
def test_using_one_captured_variable_for_another_is_a_change(old, new):
    changed = copied(written(old=old, new=new))
    assert all(changed != copied(written(names)) for names in permutations("abcd"))


def test_a_strategy_may_rename_what_it_captures():
    def above(a, z):
        return lambda seat, sees: sees[0] > a - z

    def renamed(z, a):
        return lambda seat, sees: sees[0] > z - a

    first, same, other = (
        cs.OwnGame(written(), 2, strategy=each)
        for each in (above(7, 1), renamed(7, 1), above(1, 7))
    )
    assert first == same != other
