import json
import multiprocessing
import pickle
import random
import re
import signal
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from fractions import Fraction
from functools import partial
from pathlib import Path

import numpy as np
import pytest

import cardstats as cs
from benchmarks.own_games import chase_the_ace
from cardstats.games.chance import Chance

both_ways = pytest.mark.parametrize("compiled", [False, True], ids=["plain", "compiled"])
LIMIT = 7


@both_ways
def test_chase_the_ace_as_a_function_is_the_built_in_game(compiled):
    ten, three = (cs.OwnGame(chase_the_ace, n, compiled=compiled) for n in (10, 3))
    how = {"trials": 20_000, "rng": 2**64 - 1, "start": 2**32 - 100}
    np.testing.assert_array_equal(
        cs.simulate(ten, **how).joint, cs.simulate(cs.ChaseTheAce(), **how).joint
    )
    ours, theirs = (cs.solve(g, joint=True, fractions=True) for g in (three, cs.ChaseTheAce(3)))
    assert ours.fractions == theirs.fractions
    np.testing.assert_allclose(ours.joint, theirs.joint, rtol=1e-13)


def seat_of(number, players):
    return number % players


def everything(chance):
    """Use every kind of draw, past the end of a stage's words, and return every kind of result."""
    total = sum(chance.deal(4)) + chance.below(3_000_000_000) + chance.deal(1)[0]
    chance.note("totals", [total] * chance.players)
    for _ in range(1100 if total % 50 == 0 else 5):
        total += chance.toss(0.3)
    chance.shuffle()
    total += chance.deal(200)[-1] + chance.below(7) + chance.toss(0.5)
    if total % 5 == 0:
        return None
    return seat_of(total, chance.players)


def test_compiled_code_gets_the_same_luck_as_plain():
    plain, compiled = (
        cs.simulate(cs.OwnGame(everything, 51, deck=cs.Deck(26, 8), compiled=c), 2000, rng=3)
        for c in (False, True)
    )
    assert plain == compiled
    assert 1500 < plain.counts.sum() < 1700


def mixture(chance):
    seats = np.arange(2)
    if chance.toss(1 / 3) or chance.toss(0) or chance.below(4) == 0:
        return seats[:1]
    first = chance.deal(1)[0]
    chance.shuffle()
    return seats[1 : 1 + (chance.deal(1)[0] == first)]


@both_ways
def test_every_kind_of_draw_is_solved_in_fractions(compiled):
    exact = cs.solve(cs.OwnGame(mixture, 2, compiled=compiled), fractions=True)
    assert exact.fractions == (Fraction(1, 2), Fraction(1, 26))


@both_ways
def test_a_chance_that_is_no_simple_fraction_is_kept_whole(compiled):
    game = cs.OwnGame(lambda chance: 0 if chance.toss(1e-12) else 1, 2, compiled=compiled)
    assert cs.solve(game, fractions=True).fractions[0] == Fraction(1e-12)


def test_a_game_of_ones_own_gets_every_tool():
    games = [cs.OwnGame(chase_the_ace, n) for n in (2, 3, 8)]
    rates = cs.sweep({"mine": games}, 2000, rng=1)
    assert rates.groupby("players").exact.all().tolist() == [True, True, False]
    assert cs.settle(games[2], 0, -1, rng=1).higher == 7
    tally = cs.simulate(games[1], 5000, rng=1)
    assert cs.stats.fit(tally, cs.solve(games[1], joint=True)).df == 3
    assert cs.plot.seats(tally).get_legend().get_texts()[0].get_text() == "3 players, 5,000 games"
    assert cs.replay(games[1], 1, 5).seats == cs.replay(cs.ChaseTheAce(3), 1, 5).seats


def test_a_replay_shows_the_notes():
    def noting(chance):
        chance.note("card", chance.deal(3))
        return 1

    assert (
        str(cs.replay(cs.OwnGame(noting, 3, event="wins"), 1, 5)) == "card: 3 5 1\nSo seat 1 wins"
    )


def test_a_function_with_no_name_reaches_other_processes():
    game = cs.OwnGame(lambda chance: chance.below(LIMIT) % 3, 3)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert cs.simulate(game, 500, rng=1, executor=pool, workers=1) == cs.simulate(
            game, 500, rng=1
        )
    assert pickle.loads(pickle.dumps(game)) == game


def low_card(chance):
    return [0] if chance.deal(1)[0] <= LIMIT else [1]


def test_a_worker_with_other_globals_is_refused(monkeypatch):
    monkeypatch.setitem(globals(), "LIMIT", 3)
    pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
    with pool, pytest.raises(ValueError, match="plays differently on a worker"):
        cs.simulate(cs.OwnGame(low_card, 2), 50, executor=pool, workers=1)


def rarely(mistake):
    def play(chance):
        return mistake(chance) if chance.below(300) == 0 else [0]

    return play


@both_ways
@pytest.mark.parametrize(
    ("mistake", "error", "message"),
    [
        (lambda chance: [3], ValueError, "seat 3, but seats are 0 to 2"),
        (lambda chance: [-1], ValueError, "seat -1"),
        (lambda chance: [1, 1], ValueError, "a seat twice"),
        (lambda chance: chance.deal(53), ValueError, "the pack has 52 left"),
        (lambda chance: [chance.deal(2)[2]], IndexError, "out of range"),
    ],
)
def test_a_mistake_is_explained_with_its_seed_and_trial(mistake, error, message, compiled):
    game = cs.OwnGame(rarely(mistake), 3, compiled=compiled)
    with pytest.raises(error, match=message) as caught:
        cs.simulate(game, 10**5, rng=7)
    told = " ".join([str(caught.value), *getattr(caught.value, "__notes__", [])])
    trial = int(re.search(r"trial (\d+) of seed 7", told)[1])
    cs.simulate(game, trial, rng=7)
    with pytest.raises(error, match=message):
        cs.replay(game, 7, trial)
    with pytest.raises(error, match=message):
        cs.solve(game)


@pytest.mark.parametrize(
    ("play", "message"),
    [
        (lambda chance: [True, False], "must return seats' numbers"),
        (lambda chance: 1.0, "must return seats' numbers"),
        (lambda chance: chance.toss(2), "a chance from 0 to 1"),
        (lambda chance: chance.below(0), "from 1 to"),
        (lambda chance: chance.deal(1.5), "a whole number"),
        (lambda chance: chance.note("x", [1]), "a value for each of 2 seats"),
    ],
)
def test_a_misuse_of_chance_is_explained(play, message):
    with pytest.raises((TypeError, ValueError), match=message):
        cs.simulate(cs.OwnGame(play, 2), 10)


GENERATOR, TICKS = np.random.default_rng(1), iter(range(10**9))


def importing(chance):
    import secrets

    return secrets.randbelow(2)


@pytest.mark.parametrize(
    "play",
    [
        lambda chance: int(random.random() < 1e-9),
        lambda chance: np.random.default_rng().integers(2),
        lambda chance: GENERATOR.integers(2),
        lambda chance: next(TICKS) % 3 % 2,
        partial(lambda draw, chance: draw([0, 1]), random.choice),
        importing,
    ],
)
def test_a_function_with_luck_of_its_own_is_refused(play):
    for use in partial(cs.simulate, trials=10), cs.solve:
        with pytest.raises(ValueError, match="its own random numbers"):
            use(cs.OwnGame(play, 2))


def test_code_that_numba_cannot_compile_gets_a_short_message_with_its_line():
    def play(chance):
        cards = chance.deal(2)
        half = Fraction(cards[0], 2)
        return 0 if half > 3 else 1

    with pytest.raises(TypeError, match=r"line \d+ of .*half = Fraction") as caught:
        cs.simulate(cs.OwnGame(play, 2, compiled=True), 10)
    assert len(str(caught.value)) < 500


def test_code_that_plays_differently_once_compiled_is_refused():
    def play(chance):
        return (chance.deal(1)[0] + 20) ** 20 % 7 % 2

    with pytest.raises(ValueError, match="differently once"):
        cs.simulate(cs.OwnGame(play, 2, compiled=True), 100, rng=1)


def redeal_ties(chance):
    while len(set(cards := chance.deal(2))) == 1:
        chance.shuffle()
    return cards.index(min(cards))


def for_ever(chance):
    while chance.toss(1):
        chance.shuffle()
    return 0


@pytest.mark.parametrize(
    ("game", "message"),
    [
        (cs.OwnGame(chase_the_ace, 10), r"10\*\*\d+ ways"),
        (cs.OwnGame(chase_the_ace, 10, compiled=True), r"10\*\*\d+ ways"),
        (cs.OwnGame(redeal_ties, 2), "never end"),
        (cs.OwnGame(for_ever, 2), "never to end"),
    ],
    ids=str,
)
def test_a_tree_that_is_too_large_or_endless_is_refused(game, message):
    with pytest.raises(ValueError, match=f"{message}.*use simulate"):
        cs.solve(game)


def test_a_trial_that_draws_for_ever_is_stopped(monkeypatch):
    monkeypatch.setattr(Chance, "most_draws", 1000)
    for compiled in False, True:
        with pytest.raises(ValueError, match=r"trial 0 of seed 1.*never to end"):
            cs.simulate(cs.OwnGame(for_ever, 2, compiled=compiled), 10, rng=1)


@pytest.mark.slow
@both_ways
def test_ctrl_c_ends_a_game_that_never_does(compiled):
    script = f"""
import threading, cardstats as cs
def play(chance):
    stuck = chance.below(100_000) == 0
    while stuck:
        pass
    return 0
game = cs.OwnGame(play, 2, compiled={compiled})
cs.simulate(game, 1, rng=1)
threading.Timer(0.5 if {compiled} else 3, print, ['stuck'], {{'flush': True}}).start()
cs.simulate(game, 1e9, rng=1)
"""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    restore = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with subprocess.Popen([sys.executable, "-c", script], **pipes, **restore) as process:
        try:
            process.stdout.readline()
            process.send_signal(signal.SIGINT)
            _, err = process.communicate(timeout=60)
        finally:
            process.kill()
    assert (process.returncode, err.split()[-1]) == (-signal.SIGINT, "KeyboardInterrupt")


def test_a_saved_run_holds_no_code_and_still_resumes():
    game = cs.OwnGame(low_card, 2, event="wins")
    tally = cs.simulate(game, 100, rng=1, checkpoint="run.json")
    assert set(json.loads(Path("run.json").read_text())["game"]["play"]) == {
        "type",
        "name",
        "behaviour",
        "recipe",
    }
    loaded = cs.load("run.json")
    assert (loaded, loaded.game, loaded.event) == (tally, game, "wins")
    assert str(loaded.game) == "OwnGame(low_card, players=2, event='wins')"
    with pytest.raises(ValueError, match="holds no code"):
        cs.simulate(loaded.game, 10)
    assert cs.simulate(game, 300, checkpoint="run.json") == cs.simulate(game, 300, rng=1)


@both_ways
def test_a_changed_global_is_played_but_never_mixed_in(compiled, monkeypatch):
    game = cs.OwnGame(low_card, 2, compiled=compiled)
    before = cs.simulate(game, 100, rng=1, checkpoint="run.json")
    monkeypatch.setitem(globals(), "LIMIT", 13)
    after = cs.simulate(game, 100, rng=2)
    assert after.counts.tolist() == [100, 0]
    with pytest.raises(ValueError, match="its function, something that it uses"):
        before + after
    with pytest.raises(ValueError, match="different game"):
        cs.simulate(game, 200, checkpoint="run.json")


SOURCE = """
import types
ODDS, TABLE, LOG = 10**9, {"rare": [0]}, []
settings = types.ModuleType("settings")
settings.seat = 0
class House:
    seat = 0
def helper(seat=0):
    return seat
def play(chance):
    LOG.append(1)
    number = chance.below(10**9)
    if number == ODDS:
        return helper() + TABLE["rare"][0] + settings.seat + House().seat + 0
    return 1
"""


def tally_of(source, seed):
    names = {"__name__": "mine"}
    exec(source, names)
    return cs.simulate(cs.OwnGame(names["play"], 2), 10 * seed, rng=seed)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("= 10**9,", "= 5,"),
        ("[0]}", "[1]}"),
        ("settings.seat = 0", "settings.seat = 1"),
        ("    seat = 0", "    seat = 1"),
        ("seat=0", "seat=1"),
        ("return seat", "return 1 - seat"),
        ("== ODDS", "> ODDS"),
        ("+ 0\n", "+ 1\n"),
    ],
)
def test_a_change_too_rare_to_be_seen_is_still_refused(old, new):
    with pytest.raises(ValueError, match="different games"):
        tally_of(SOURCE, 1) + tally_of(SOURCE.replace(old, new), 2)


def test_comments_and_local_names_are_no_change():
    edited = SOURCE.replace("number", "n").replace(
        "(chance):", '(chance):\n    """Mine."""  # Hm.\n'
    )
    assert (tally_of(SOURCE, 1) + tally_of(edited, 2)).trials == 30
