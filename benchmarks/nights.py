"""Simulated games and score sheets, at which the truth about the seats is known.

Each design takes a generator, a number of trials, and how much one seat multiplies a player's odds.
"""

from functools import partial

import numpy as np
import pandas as pd

import cardstats as cs
from cardstats.results.games import Games
from cardstats.stats._seat_effect import model_of, seat_test

SEATING = list("ABCDEF")


def frame(people, had, event):
    """Make games from a row for each trial, in playing order. An empty seat's person is -1."""
    trial, seat = np.nonzero(people >= 0)
    columns = {"trial": trial, "seat": seat, "person": people[trial, seat]}
    return pd.DataFrame(columns | {event: had[trial, seat]})


def one_winner(rng, people, skills, odds):
    """Play games in which the first seat has these `odds`."""
    form = np.where(people >= 0, skills[people] + rng.gumbel(size=people.shape), -np.inf)
    form[:, 0] += np.log(odds)
    return frame(people, form == form.max(axis=1, keepdims=True), "wins")


def drawn(rng, games, people, size):
    """Draw each game's players, without replacement."""
    return np.array([rng.choice(people, size, replace=False) for _ in range(games)])


def mixed_sizes(rng, games, odds):
    people, sizes = drawn(rng, games, 12, 6), rng.integers(2, 7, (games, 1))
    people[np.arange(6) >= sizes] = -1
    return one_winner(rng, people, rng.normal(0, 0.7, 12), odds)


def strong_go_first(rng, games, odds, crowd=False):
    """Seat four players in order of their skill, plus as much noise."""
    skills = rng.normal(0, 1, games * 8 // 3 if crowd else 12)
    people = drawn(rng, games, len(skills), 4)
    order = np.argsort(-skills[people] + rng.normal(0, 1, people.shape))
    return one_winner(rng, np.take_along_axis(people, order, axis=1), skills, odds)


def strangers(rng, games, odds):
    """Seat four players at random, from so many that most have one game or two."""
    skills = rng.normal(0, 1, games * 8 // 3)
    return one_winner(rng, drawn(rng, games, len(skills), 4), skills, odds)


def teams(rng, games, odds):
    """Play two a side or three a side, in alternate seats, with one game in five drawn."""
    people, skills = drawn(rng, games, 12, 6), rng.normal(0, 0.7, 12)
    people[rng.random(games) < 0.5, 4:] = -1
    lead = np.where(people >= 0, skills[people], 0) @ np.tile([1, -1], 3) + np.log(odds)
    losing_side = lead + rng.logistic(size=games) > 0
    had = (np.arange(6) % 2 != losing_side[:, None]) & (rng.random((games, 1)) < 0.8)
    return frame(people, had, "wins")


def hands(rng, risks, dealers, odds, first_person=0):
    """Play hands at one table. A dealer of -1 stands for the last hand's loser."""
    chairs, luck = len(risks), np.log(risks) + rng.gumbel(size=(len(dealers), len(risks)))
    dealers, losers = dealers.copy(), np.zeros(len(dealers), int)
    for hand, form in enumerate(luck):
        if dealers[hand] < 0:
            dealers[hand] = losers[hand - 1]
        form[dealers[hand]] += np.log(odds)
        losers[hand] = form.argmax()
    people = (dealers[:, None] + 1 + np.arange(chairs)) % chairs
    return people + first_person, people == losers[:, None]


def weak_host(rng, games, odds, share=0.8):
    """The host is three times as likely to lose, and deals this `share` of the hands."""
    dealers = rng.integers(1, 4, games)
    dealers[: min(games - 1, round(share * games))] = 0
    return frame(*hands(rng, [3, 1, 1, 1], rng.permutation(dealers), odds), "loses")


def league(rng, games, odds, length=10):
    """The loser deals, at tables of four who each play `length` hands."""
    length = length or games
    dealers = np.where(np.arange(length), -1, 0)
    tables = [
        hands(rng, rng.lognormal(0, 0.5, 4), dealers, odds, 4 * table)
        for table in range(games // length)
    ]
    return frame(*map(np.vstack, zip(*tables, strict=True)), "loses")


def knockouts(rng, games, odds, lives=2):
    """Play whole games, in which the deal passes to the next player who is still in."""
    rows, dealer = [], 0
    while len(rows) < games:
        left = dict.fromkeys(range(len(SEATING)), lives)
        while len(playing := [each for each in left if left[each]]) > 1:
            dealer = min(playing, key=lambda each: (each - dealer - 1) % len(SEATING))
            form = rng.gumbel(size=len(playing)) + np.log(odds) * (np.array(playing) == dealer)
            rows.append((dealer, playing[form.argmax()]))
            left[rows[-1][1]] -= 1
    sheet = pd.DataFrame(np.array(SEATING)[rows[:games]], columns=["dealer", "loser"])
    return cs.read_night(sheet, SEATING, lives=lives)


BEYOND_HELP = "Strong players go first, and play once or twice"  # Their skill cannot be known.
DESIGNS = {
    "Tables of 2 to 6": mixed_sizes,
    "Strong players go first": strong_go_first,
    "Most people play once or twice": strangers,
    "Teams, with draws": teams,
    "Knockouts with two lives": knockouts,
    "A weak host deals 80%": weak_host,
    "A weak host deals all but one": partial(weak_host, share=1),
    "The loser deals, at one table": partial(league, length=None),
    "The loser deals, 10 hands a table": league,
    "The loser deals, 4 hands a table": partial(league, length=4),
    BEYOND_HELP: partial(strong_go_first, crowd=True),
}
TESTS = ("`equal_seats`", "`seat_effect`")


def findings(name, trials, odds, repeats):
    """Say for each test, in each of many runs of a design, whether it found a difference."""
    rng, found = np.random.default_rng(1), []
    for _ in range(repeats):
        games = Games.of(DESIGNS[name](rng, trials, odds))
        there = games.in_seat(-1 if games.has_dealer else 0)
        # This is `seat_effect`'s test, without the interval, which takes most of its time.
        one_seat = seat_test(model_of(games, np.where(there, 0, 1)))
        found.append([cs.stats.equal_seats(games).pvalue < 0.05, one_seat.log_p < np.log(0.05)])
    return np.array(found).T


def covered(name, trials, odds, repeats):
    """Say whether each of many runs' intervals holds the seat's true odds ratio."""
    rng = np.random.default_rng(1)
    runs = (DESIGNS[name](rng, trials, odds) for _ in range(repeats))
    effects = (cs.stats.seat_effect(games, -1 if "loses" in games else 0) for games in runs)
    return [effect.low <= odds <= effect.high for effect in effects]
