import json
import multiprocessing
import pickle
import random
import re
import signal
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from fractions import Fraction
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from matplotlib.figure import Figure
from matplotlib.text import Text

import cardstats as cs
from benchmarks.own_games import chase_the_ace
from cardstats.engines.own import compiler
from cardstats.games.chance import Chance
from cardstats.plot._caption import captions_of
from tests.games.own.marks import both_ways

LIMIT = 7


@pytest.mark.parametrize("compiled", [False, True], ids=["plain", "compiled"])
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


@pytest.mark.slow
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
    assert captions_of(cs.plot.seats(tally)).subtitle.get_text().endswith("3 players, 5,000 games")
    assert cs.replay(games[1], 1, 5).seats == cs.replay(cs.ChaseTheAce(3), 1, 5).seats


def test_a_replay_lists_every_step_in_order():
    def noting(chance):
        cards = chance.deal(3)
        chance.note("card", cards)
        cards.clear()
        chance.shuffle()
        return chance.below(1) + chance.toss(1)

    assert str(cs.replay(cs.OwnGame(noting, 3, event="wins"), 1, 5)).splitlines() == [
        "deal(3): 3 5 1",
        "card: 3 5 1",
        "shuffle()",
        "below(1): 0",
        "toss(1): True",
        "So seat 1 wins",
    ]


def up_to(chance, limit, *, odds=1.0, type="low", seats=(0, 1)):
    low = chance.deal(1)[0] <= limit and chance.toss(odds)
    return seats[0] if low == (type == "low") else seats[1]


@both_ways
def test_params_are_played_printed_saved_and_compared(compiled):
    params = {"limit": np.int8(3), "odds": 0.5, "type": "high", "seats": (1, 0)}
    game = cs.OwnGame(up_to, 2, params=params, compiled=compiled)
    params["limit"] = 9
    assert cs.solve(game, fractions=True).fractions == (Fraction(3, 26), Fraction(23, 26))
    assert "params={'limit': 3, 'odds': 0.5, 'seats': (1, 0), 'type': 'high'}" in str(game)
    tally = cs.simulate(game, 100, rng=1, checkpoint="run.json")
    assert cs.load("run.json").game.params == game.params
    assert cs.load("run.json") == tally

    compilations = compiler._playing.cache_info().misses
    other = cs.simulate(replace(tally.game, params=params | {"limit": 13, "odds": 1.0}), 50, rng=2)
    assert other.counts.tolist() == [50, 0]
    assert compiler._playing.cache_info().misses == compilations
    with pytest.raises(ValueError, match=r"different games.*'limit': 3.*'limit': 13"):
        tally + other


@pytest.mark.parametrize(
    ("params", "message"),
    [
        (None, "missing a required argument: 'limit'"),
        ({"limit": 1, "limt": 2}, "unexpected keyword argument 'limt'"),
        ({"limit": {1}}, r"params\['limit'\] must be an int"),
        ({"limit": (1, float("nan"))}, "finite float"),
        ({"limit": 2**63}, "whole number from"),
        ({"a b": 1}, "an argument's name"),
        ([3], "must be a Mapping"),
    ],
)
def test_params_that_cannot_be_passed_or_saved_are_refused(params, message):
    with pytest.raises((TypeError, ValueError), match=message):
        cs.OwnGame(up_to, 2, params=params)


def test_two_partials_print_differently():
    assert (
        str(cs.OwnGame(partial(up_to, limit=3), 2)) == "OwnGame(partial(up_to, limit=3), players=2)"
    )


@pytest.mark.parametrize("dealer", [True, False])
def test_a_game_with_no_dealer_is_never_said_to_have_one(dealer):
    game = cs.OwnGame(up_to, 2, event="wins", params={"limit": 3}, dealer=dealer)
    cs.simulate(game, 300, rng=1, checkpoint="run.json")
    tally, exact, rates = cs.load("run.json"), cs.solve(game, joint=True), cs.sweep({"": game})
    texts = [tally, exact, cs.stats.compare(tally, 0, 1), cs.settle(game, 0, 1, rng=1)]
    paired = cs.contrast(game, replace(game, params={"limit": 5}), 300, rng=1)
    texts += [cs.write_table(table, f"{id(table)}.md").read_text() for table in (tally, paired)]
    for draw, *drawn in [
        (cs.plot.seats, tally),
        (cs.plot.round_table, exact),
        (cs.plot.residuals, cs.stats.fit(tally, exact)),
        (cs.plot.contrast, paired),
        (cs.plot.convergence, cs.convergence(game, 0, 1, 300, rng=1)),
        (cs.plot.worst_seats, rates),
        (cs.plot.seat_map, rates),
    ]:
        figure = draw(*drawn, ax=Figure().subplots()).figure
        texts.append([text.get_text() for text in figure.findobj(Text)])
    for text in texts:
        assert ("dealer" in str(text).replace("dealer=False", "").lower()) == dealer, text


@pytest.mark.slow
def test_a_function_with_no_name_reaches_other_processes():
    game = cs.OwnGame(lambda chance: chance.below(LIMIT) % 3, 3)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert cs.simulate(game, 500, rng=1, executor=pool, workers=1) == cs.simulate(
            game, 500, rng=1
        )
    assert pickle.loads(pickle.dumps(game)) == game


def low_card(chance):
    return [0] if chance.deal(1)[0] <= LIMIT else [1]


def test_a_worker_with_other_globals_plays_the_copy(monkeypatch):
    monkeypatch.setitem(globals(), "LIMIT", 3)
    pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
    game = cs.OwnGame(low_card, 2)
    with pool:
        tally = cs.simulate(game, 200, rng=1, executor=pool, workers=1)
    assert tally == cs.simulate(game, 200, rng=1)
    assert (
        tally.counts[0]
        == cs.simulate(cs.OwnGame(up_to, 2, params={"limit": 3}), 200, rng=1).counts[0]
    )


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
    if not compiled:  # A compiled game is first checked on trials from all over the run.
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


def importing_from(chance):
    from numpy import pi, random

    return int(random.default_rng().random() < pi * 1e-9)


def rarely_by_alias(chance):
    library = np
    return int(library.random.random() < 1e-9)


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
        importing_from,
        rarely_by_alias,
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


def redeal_ties(chance):
    while len(set(cards := chance.deal(2))) == 1:
        chance.shuffle()
    return cards.index(min(cards))


def for_ever(chance):
    while chance.toss(1):
        chance.shuffle()
    return 0


def for_ever_if_rare(chance):
    return for_ever(chance) if chance.toss(1e-9) else 0


def lopsided(chance):
    """Paths taken at random miss the huge part, which is the first that a search goes down."""
    return sum(chance.deal(20)) % 2 if chance.below(10**6) == 0 else 0


@pytest.mark.parametrize(
    ("game", "message"),
    [
        (cs.OwnGame(chase_the_ace, 10), r"10\*\*\d+ ways"),
        (cs.OwnGame(chase_the_ace, 10, compiled=True), r"10\*\*\d+ ways"),
        (cs.OwnGame(redeal_ties, 2), "never end"),
        (cs.OwnGame(for_ever_if_rare, 2), "never to end"),
        (cs.OwnGame(lopsided, 2), r"10\*\*\d+ ways"),
        pytest.param(
            cs.OwnGame(lopsided, 2, compiled=True), r"10\*\*\d+ ways", marks=pytest.mark.slow
        ),
    ],
    ids=str,
)
def test_a_tree_that_is_too_large_or_endless_is_refused(game, message):
    with pytest.raises(ValueError, match=f"{message}.*use simulate"):
        cs.solve(game)


@both_ways
def test_a_trial_that_draws_for_ever_is_stopped(compiled, monkeypatch):
    monkeypatch.setattr(Chance, "most_draws", 1000)
    with pytest.raises(ValueError, match=r"trial 0 of seed 1.*never to end"):
        cs.simulate(cs.OwnGame(for_ever, 2, compiled=compiled), 10, rng=1)
    with pytest.raises(ValueError, match=r"trial \d+ of seed 1.*never to end"):
        cs.simulate(cs.OwnGame(seldom_ending, 2, compiled=compiled), 1e7, rng=1)


def seldom_ending(chance):
    return for_ever(chance) if chance.below(20_000) == 0 else 0


@pytest.mark.slow
def test_a_long_path_does_not_overflow_once_compiled():
    def first_heads(chance):
        for tossed in range(150):
            if chance.toss(0.123):
                return tossed % 2
        return None

    exact = cs.solve(cs.OwnGame(first_heads, 2, compiled=True))
    first = 0.123 * (1 - 0.877**150) / (1 - 0.877**2)
    np.testing.assert_allclose(exact.probabilities, [first, 0.877 * first], rtol=1e-13)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process")
@pytest.mark.parametrize(
    ("compiled", "stuck"),
    [
        (False, "chance.below(100_000) == 0"),
        (True, "chance.below(100_000) == 0"),
        (True, "(chance.below(2) + 2**62) * 2 < 0"),  # At once, and only when compiled.
    ],
)
def test_ctrl_c_ends_a_game_that_never_does(compiled, stuck):
    script = f"""
import threading, cardstats as cs
from cardstats.engines.own.compiler import playing
def play(chance):
    stuck = {stuck}
    while stuck:
        pass
    return 0
game = cs.OwnGame(play, 2, compiled={compiled})
if {compiled}:
    playing(game)
threading.Timer(1.5 if {compiled} else 3, print, ['stuck'], {{'flush': True}}).start()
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
        "digest",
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
    assert cs.solve(before.game, fractions=True).fractions[0] == Fraction(7, 13)
    assert sum(cs.replay(before.game, 1, k).seats == (0,) for k in range(100)) == before.counts[0]
    assert cs.simulate(before.game, 100, rng=1) == before
    with pytest.raises(ValueError, match="its function, something that it uses"):
        before + after
    with pytest.raises(ValueError, match="different game"):
        cs.simulate(game, 200, checkpoint="run.json")
