"""A compiled game has the same records as its plain one."""

import numpy as np
import pytest
from pandas.testing import assert_frame_equal

import cardstats as cs
from cardstats.engines.generic.plain import PlainSimulator
from cardstats.engines.own import compiled
from cardstats.experiments import _records

CHECKED, PIECE, TRIALS = 20, 400, 1210


@pytest.fixture(autouse=True)
def in_python(monkeypatch):
    """Work in small pieces, and list the numbers of trials that Python records."""
    played, record = [], PlainSimulator.record

    def listed(self, seed, start, stop):
        played.append(stop - start)
        return record(self, seed, start, stop)

    monkeypatch.setattr(PlainSimulator, "record", listed)
    monkeypatch.setattr(compiled, "CHECKED", CHECKED)
    monkeypatch.setattr(_records, "PIECE", PIECE)
    return played


def numbers(chance):
    cards = chance.deal(chance.players)
    chance.note("card", cards)
    chance.note("low", [card < 5 for card in cards])
    chance.note("share", np.array(cards) / 13)
    cards[0] = -cards[0]  # The note keeps the card as it was.
    if chance.below(2):
        chance.note("often", cards)
    if chance.below(700) == 0:
        chance.note("seldom", [card > 0 for card in cards])
    chance.note("low", [card < 4 for card in cards])
    return [seat for seat in range(chance.players) if abs(cards[seat]) < 5]


def words(chance):
    chance.note("side", ["heads" if chance.toss(0.5) else "tails" for _ in range(3)])
    return 0


def overflowing(chance):
    chance.note("huge", [card * 2**62 for card in chance.deal(3)])
    return 0


def two_kinds(chance):
    if chance.toss(0.5):
        chance.note("value", [1, 2, 3])
    else:
        chance.note("value", [True, False, True])
    return 0


def floats_only_to_numba(chance):
    pot = chance.deal(1)[0]
    if pot > 20:
        pot /= 2
    if chance.below(2):
        chance.note("pot", [pot, pot, pot])
    return 0


def assert_same_records(make, in_python):
    """Return the most trials of the compiled game that Python played at once."""
    fast = cs.records(make(compiled=True), TRIALS, rng=5, start=7)
    most = max(in_python)
    assert_frame_equal(
        fast, cs.records(make(compiled=False), TRIALS, rng=5, start=7), check_exact=True
    )
    return most


def test_notes_of_numbers_are_kept_by_compiled_code(in_python):
    assert assert_same_records(lambda **how: cs.OwnGame(numbers, 3, **how), in_python) <= CHECKED
    assert "seldom" in cs.records(cs.OwnGame(numbers, 3, compiled=True), TRIALS, rng=5, start=7)


@pytest.mark.slow
@pytest.mark.parametrize(
    "rules", [{"lives": [1, 3, 2]}, {"all_out": "redeal"}, {"event": "first_out"}], ids=str
)
def test_a_whole_game_has_its_places_and_hands(rules, in_python):
    def whole(**how):
        return cs.Knockout(cs.OwnGame(numbers, 3, **how), **rules)

    assert assert_same_records(whole, in_python) <= CHECKED


@pytest.mark.slow
@pytest.mark.parametrize("play", [words, overflowing, two_kinds, floats_only_to_numba])
def test_other_notes_are_left_to_python(play, in_python):
    assert assert_same_records(lambda **how: cs.OwnGame(play, 3, **how), in_python) == PIECE


@pytest.mark.slow
def test_an_error_names_its_trial():
    def play(chance):
        chance.note("card", chance.deal(3 if chance.below(500) else 2))
        return 0

    with pytest.raises(ValueError, match=r"trial \d{3} of seed 5, note.*each of 3 seats, not 2"):
        cs.records(cs.OwnGame(play, 3, compiled=True), TRIALS, rng=5)
