"""Compiled code counts as Python does, or is refused."""

from types import ModuleType

import numba
import numpy as np
import pytest

import cardstats as cs


def unset(chance):
    a, b, c = chance.deal(3)
    if chance.below(100):
        return 0
    if a != b:
        winner = 1
    elif b != c:
        winner = 2
    return winner


def rarely_false(chance):
    if chance.below(10**9) == 0:
        return False
    return 1


def false_at_first(chance):
    winner = False
    if chance.below(10**9):
        winner = 1
    return winner


def sorting(chance):
    return np.argsort(np.array(chance.deal(3)))[0]


@pytest.mark.parametrize(
    ("play", "message"),
    [
        (rarely_false, r"return False\): it can return a bool"),
        (lambda chance: false_at_first(chance), r"winner = False\): it can return a bool"),
        (sorting, r"np.argsort.*ties in another order.*mergesort"),
        (lambda chance: np.array(chance.deal(3)).argsort()[0], "ties in another order"),
    ],
)
def test_what_can_be_seen_to_differ_is_refused_before_any_trial(play, message):
    with pytest.raises(TypeError, match=message):
        cs.simulate(cs.OwnGame(play, 3, compiled=True), 1, rng=1)


@pytest.mark.slow
def test_an_unset_variable_is_an_error_as_in_python_however_rare():
    game = cs.OwnGame(unset, 3, compiled=True)
    for use in lambda: cs.simulate(game, 1e7, rng=1), lambda: cs.solve(game):
        with pytest.raises(UnboundLocalError, match="winner"):
            use()


@pytest.mark.slow
def test_a_negative_power_is_refused_however_rare():
    def play(chance):
        return 0 if 2 ** min(1, chance.below(200_000) - 1) > 0 else 1

    game = cs.OwnGame(play, 2, compiled=True)
    for use in lambda: cs.simulate(game, 1e7, rng=1), lambda: cs.solve(game):
        with pytest.raises(ValueError, match=r"differently once.*negative power"):
            use()


@pytest.mark.slow
def test_a_rare_overflow_is_found_among_trials_and_among_paths():
    def play(chance, odds):
        return 1 if chance.toss(odds) and (chance.below(2) + 2**62) * 2 < 0 else 0

    for seed in range(5):
        with pytest.raises(ValueError, match=r"trial \d+ .*differently once.*overflow at 64 bits"):
            cs.simulate(cs.OwnGame(play, 2, compiled=True, params={"odds": 0.003}), 1e6, rng=seed)
    with pytest.raises(ValueError, match="a path comes out differently"):
        cs.solve(cs.OwnGame(play, 2, compiled=True, params={"odds": 1e-9}))


code = 0
helpers = ModuleType("helpers")
helpers.shift = numba.njit(lambda seat: (seat + code) % 3)


@pytest.mark.slow
def test_the_mended_forms_compile_and_an_edit_compiles_again(monkeypatch):
    def play(chance):
        cards = np.array(chance.deal(3))
        weight = 2.0 ** -cards[0] + 2 ** cards[1]
        weight **= 2
        for seat in range(3):  # Only an empty loop would leave these unset.
            first = np.argsort(cards, kind="mergesort")[seat - 2]
        return helpers.shift(first) if weight > 4**13 else first

    counts = []
    for shift in 0, 1:
        monkeypatch.setitem(globals(), "code", shift)
        plain, fast = (cs.solve(cs.OwnGame(play, 3, compiled=c)) for c in (False, True))
        np.testing.assert_allclose(fast.probabilities, plain.probabilities, rtol=1e-13)
        counts.append(fast.probabilities.tolist())
    assert counts[0] != counts[1]


@pytest.mark.slow
@pytest.mark.parametrize("kind", [np.uint8, np.uint64])
def test_unsigned_seats_count_as_in_python_at_the_largest_table(kind):
    def both_ends(chance):
        return np.array([chance.below(3), chance.players - 1 - chance.below(3)]).astype(kind)

    plain, compiled = (
        cs.simulate(cs.OwnGame(both_ends, 51, compiled=each), 1000, rng=1) for each in (False, True)
    )
    assert compiled.joint.tolist() == plain.joint.tolist()
    assert np.flatnonzero(plain.counts).tolist() == [0, 1, 2, 48, 49, 50]
