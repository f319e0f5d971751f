"""A game must play the same trials in the same way: later in a run, and in another process."""

import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import pytest

import cardstats as cs
from cardstats.games.own import probes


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


def test_a_memory_is_found_in_trials_that_are_too_long_for_the_fingerprint(monkeypatch):
    monkeypatch.setattr(probes, "MOST_DRAWS", 10)
    last = moving_dealer(lambda chance, dealer: 1)
    game = cs.OwnGame(
        lambda chance, state=20: chance.again(state - 1) if state else last(chance), 2
    )
    game.as_played()
    with pytest.raises(ValueError, match="remembers earlier trials"):
        cs.simulate(game, 100, rng=1)


def longest_suit(chance):
    names = [f"suit {number}" for number in range(20)]
    suits = [names[chance.below(20)] for _ in range(5)]
    return suits.index(max(set(suits), key=suits.count)) % 2


SET_ORDER = r"same code gives other results.*set of strings.*sorted"


@pytest.mark.slow
def test_a_worker_that_orders_a_set_differently_says_so(monkeypatch):
    monkeypatch.setenv("PYTHONHASHSEED", "12345")
    game = cs.OwnGame(longest_suit, 2)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        for each in game, cs.Knockout(game):
            with pytest.raises(ValueError, match=f"another process.*{SET_ORDER}"):
                cs.simulate(each, 1, rng=1, executor=pool, workers=1)


@pytest.mark.parametrize("whole", [lambda game: game, cs.Knockout], ids=["hand", "knockout"])
def test_a_run_whose_trials_differ_with_the_same_code_does_not_blame_an_edit(whole, monkeypatch):
    # The environment stands in for the order of a set, which is fixed within one process.
    game = whole(cs.OwnGame(lambda chance: int(os.getenv("LOSER")), 2))
    monkeypatch.setenv("LOSER", "0")
    saved = cs.simulate(game, 10, rng=1, checkpoint="run.json")
    monkeypatch.setenv("LOSER", "1")
    for use in (
        lambda: cs.simulate(game, 20, checkpoint="run.json"),
        lambda: saved + cs.simulate(game, 10, rng=2),
        lambda: cs.verify(saved, game=game),
    ):
        with pytest.raises(ValueError, match=SET_ORDER):
            use()
