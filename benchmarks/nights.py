"""Ways that people are really seated, simulated so that the truth about the seats is known.

Each design takes a generator, and the `odds` by which one seat multiplies a player's chance. That
seat is the first where wins are counted, and the dealer's where losses are. At odds of 1 the seats
are fair. Run ``python -m benchmarks.nights [RUNS]`` for the table in docs/calibration.md.
"""

import sys
from functools import partial
from math import isnan

import numpy as np
import pandas as pd
from tabulate import tabulate

import cardstats as cs
from cardstats.results.games import Games
from cardstats.stats.real_results.scores import Scores

SEATING = list("ABCDEF")


def frame(people, had, event="wins"):
    """Make games from a row for each trial, in playing order. An empty seat's person is -1."""
    trial, seat = np.nonzero(people >= 0)
    columns = {"trial": trial, "seat": seat, "person": people[trial, seat]}
    return pd.DataFrame(columns | {event: had[trial, seat]})


def winners(rng, people, skills, odds):
    """Mark one winner in each row of people, with a chance in proportion to their weight."""
    weights = np.where(people >= 0, np.exp(skills[people]), 0)
    weights[:, 0] *= odds
    wait = rng.exponential(size=people.shape) / weights.clip(1e-300)
    return wait.argmin(axis=1)[:, None] == np.arange(people.shape[1])


def played(rng, people, skills, odds):
    return frame(people, winners(rng, people, skills, odds))


def in_rounds(rounds):
    """Make games from the people and winners of one round after another."""
    return frame(*(np.concatenate(part) for part in zip(*rounds, strict=True)))


def drawn(rng, games, crowd, size):
    """Draw each game's players, without replacement."""
    return np.array([rng.choice(crowd, size, replace=False) for _ in range(games)])


def by_rank(people, marks):
    """Seat the people in each row from the highest mark to the lowest."""
    return people[np.arange(len(people))[:, None], (-marks).argsort(axis=1)]


def club(rng, odds, games=100, crowd=12, size=4, spread=0.7, strong_first=False):
    """Draw tables from a crowd. Seats go at random, or by skill plus a standard normal error."""
    skills, people = rng.normal(0, spread, crowd), drawn(rng, games, crowd, size)
    if strong_first:
        people = by_rank(people, rng.normal(skills[people]))
    return played(rng, people, skills, odds)


def mixed_sizes(rng, odds, games=100):
    people, sizes = drawn(rng, games, 12, 6), rng.integers(2, 7, (games, 1))
    people[np.arange(6) >= sizes] = -1
    return played(rng, people, rng.normal(0, 0.7, 12), odds)


def some_unnamed(rng, odds):
    """Seat the strong first, and lose the names of half of a crowd."""
    games = club(rng, odds, 300, 24, spread=1, strong_first=True)
    return games.assign(person=games.person.where(games.person < 12))


def families(rng, odds, homes=30, games=10):
    """The youngest always starts, and older people tend to play better."""
    ages = np.sort(rng.normal(size=(homes, 4)), axis=1).ravel()
    people = np.repeat(np.arange(len(ages)).reshape(homes, 4), games, axis=0)
    return played(rng, people, rng.normal(ages / 2, 0.6), odds)


def winner_starts(rng, odds, tables=30, games=10, size=4, share=1.0):
    """The winner starts this `share` of the time, and otherwise the start passes on.

    The tables play side by side, so that their rows are interleaved.
    """
    skills, rounds = rng.normal(0, 0.5, tables * size), []
    people = np.arange(len(skills)).reshape(tables, size)
    for _ in range(games):
        rounds.append((people, won := winners(rng, people, skills, odds)))
        starter = np.where(rng.random(tables) < share, won.argmax(axis=1), 1)
        people = by_rank(people, -((np.arange(size) - starter[:, None]) % size))
    return in_rounds(rounds)


def loser_deals(rng, odds, **sizes):
    """Read `winner_starts` as losses, with the first seat moved to the end."""
    games = winner_starts(rng, odds, **sizes).rename(columns={"wins": "loses"})
    return games.assign(seat=(games.seat - 1) % (games.seat.max() + 1))


def event(rng, odds, crowd=120, rounds=10, size=4, memory=0, swiss=False):
    """Play rounds at new tables, with the seats in order of the standings.

    With a `memory` of 0, only the last round counts. A Swiss event puts people with equal scores
    together, and seats them by a rating.
    """
    skills, scores, games = rng.normal(0, 0.7, crowd), np.zeros(crowd), []
    ratings = rng.normal(skills, 0.5)
    for _ in range(rounds):
        people = np.argsort(rng.random(crowd) + swiss * scores).reshape(-1, size)
        tie_break = ratings[people] if swiss else rng.normal(size=people.shape)
        people = by_rank(people, scores[people] + tie_break / 100)
        games.append((people, won := winners(rng, people, skills, odds)))
        scores[people] = memory * scores[people] + won
    return in_rounds(games)


def seeded_cups(rng, odds, crowd=64, cups=6):
    """The best seed left meets the worst, and starts. Each cup is seeded afresh."""
    skills, rounds = rng.normal(size=crowd), []
    for _ in range(cups):
        seeds, left = rng.normal(skills, 0.5), np.arange(crowd)
        while len(left) > 1:
            best, worst = np.split(left[np.argsort(-seeds[left])], 2)
            people = np.column_stack([best, worst[::-1]])
            rounds.append((people, won := winners(rng, people, skills, odds)))
            left = people[won]
    return in_rounds(rounds)


def matches(rng, odds, pairs=300, spread=0.7, first_to=None):
    """Play a game from each seat, or play `first_to` so many wins with the loser starting."""
    skills, scores, rounds = rng.normal(0, spread, 2 * pairs), np.zeros(2 * pairs), []
    people = np.arange(2 * pairs).reshape(-1, 2)
    while len(people) and (first_to or len(rounds) < 2):
        rounds.append((people, won := winners(rng, people, skills, odds)))
        scores[people] += won
        if first_to:
            people = by_rank(people, -1 * won)[scores[people].max(axis=1) < first_to]
        else:
            people = people[:, ::-1]
    return in_rounds(rounds)


def winner_stays_on(rng, odds, games=400, crowd=20):
    """The winner takes the first seat, against anyone else."""
    skills, holder, rounds = rng.normal(0, 0.7, crowd), 0, []
    for step in rng.integers(1, crowd, games):
        people = np.array([[holder, (holder + step) % crowd]])
        rounds.append((people, won := winners(rng, people, skills, odds)))
        holder = people[won].item()
    return in_rounds(rounds)


def partners(rng, odds, games=200, pairs=10):
    """Fixed pairs play each other, sitting opposite."""
    sides = drawn(rng, games, pairs, 2)
    won = winners(rng, sides, rng.normal(0, 0.7, pairs), odds)
    return frame(np.hstack([2 * sides, 2 * sides + 1]), np.tile(won, 2))


def teams(rng, odds, games=100):
    """Play two a side or three a side, in alternate seats, with one game in five drawn."""
    people, skills = drawn(rng, games, 12, 6), rng.normal(0, 0.7, 12)
    people[rng.random(games) < 0.5, 4:] = -1
    lead = np.where(people >= 0, skills[people], 0) @ np.tile([1, -1], 3) + np.log(odds)
    losing_side = lead + rng.logistic(size=games) > 0
    had = (np.arange(6) % 2 != losing_side[:, None]) & (rng.random((games, 1)) < 0.8)
    return frame(people, had)


def one_table(rng, odds, hands=100, share=None):
    """One of four is thrice as likely to lose. The deal goes round, or they have a `share`."""
    dealers = np.arange(hands)
    if share:
        dealers = rng.permutation(np.where(dealers < share * hands, 0, rng.integers(1, 4, hands)))
    people = (dealers[:, None] + np.arange(4)) % 4
    lost = winners(rng, people, np.log([3, 1, 1, 1]), odds)
    return frame(np.roll(people, -1, axis=1), np.roll(lost, -1, axis=1), "loses")


def knockouts(rng, odds, hands=100, lives=2):
    """Play whole games, in which the deal passes to the next player who is still in."""
    rows, dealer = [], 0
    while len(rows) < hands:
        left = dict.fromkeys(range(len(SEATING)), lives)
        while len(playing := [each for each in left if left[each]]) > 1:
            dealer = min(playing, key=lambda each: (each - dealer - 1) % len(SEATING))
            form = rng.gumbel(size=len(playing)) + np.log(odds) * (np.array(playing) == dealer)
            rows.append((dealer, playing[form.argmax()]))
            left[rows[-1][1]] -= 1
    sheet = pd.DataFrame(np.array(SEATING)[rows[:hands]], columns=["dealer", "loser"])
    return cs.read_night(sheet, SEATING, lives=lives)


strangers = partial(club, games=300, crowd=800, spread=1)
DESIGNS = {
    "Twelve regulars, 100 games": club,
    "Twelve regulars, 20 games": partial(club, games=20),
    "Twelve regulars, at tables of 2 to 6": mixed_sizes,
    "Twelve regulars, the strong first": partial(club, spread=1, strong_first=True),
    "The strong first, and half have no name": some_unnamed,
    "Strangers, seated at random": strangers,
    "Strangers, the strong first": partial(strangers, strong_first=True),
    "Lanes by entry time": partial(
        strangers, games=150, crowd=400, size=8, spread=1.5, strong_first=True
    ),
    "Families, in which the youngest starts": families,
    "The winner starts four times in five": partial(winner_starts, share=0.8),
    "The winner starts, at 30 interleaved tables": winner_starts,
    "The winner starts, in one long match": partial(winner_starts, tables=1, games=1000, size=2),
    "The loser deals, at one table": partial(loser_deals, tables=1, games=100),
    "The loser deals, 4 hands a table": partial(loser_deals, tables=50, games=4),
    "The winner stays on": winner_stays_on,
    "Tables redrawn, and a last winner starts": event,
    "Tables redrawn, and the leader starts": partial(event, memory=1),
    "A Swiss event": partial(event, crowd=200, rounds=7, size=2, memory=1, swiss=True),
    "Seeded cups": seeded_cups,
    "Two-game matches": partial(matches, pairs=2000, spread=1),
    "Best of three, and the loser starts": partial(matches, first_to=2),
    "Fixed partners": partners,
    "Teams, with draws": teams,
    "The deal goes round": one_table,
    "A weak host deals 80%": partial(one_table, share=0.8),
    "Knockouts with two lives": knockouts,
}
WITH_RANDOM_SEATS = [
    "Twelve regulars, 100 games",
    "Strangers, seated at random",
    "Two-game matches",
]
TEAM_GAMES = ["Fixed partners", "Teams, with draws"]  # One seat's odds mean nothing alone.


def simulated(name, odds, runs):
    """Yield each run's games, and the seat that has these odds."""
    rng = np.random.default_rng([1, odds])
    for _ in range(runs):
        games = Games.of(DESIGNS[name](rng, odds))
        yield games, 0 if games.seats.dealer is None else -1


def alarms(name, odds, runs, random_seats=False):
    """Say for each run whether `equal_seats` found a difference, and whether `seat_effect` did."""
    found = []
    for games, seat in simulated(name, odds, runs):
        # These are the two tests, without the sentences and intervals that take most of the time.
        groups = games.seat, np.where(games.in_seat(seat), 0, 1)
        found.append([Scores(games, group, random_seats).test().log_p for group in groups])
    return np.array(found) < np.log(0.05)


def intervals(name, odds, runs, random_seats=False):
    """Say for each run whether `seat_effect` gave an interval, and whether it held the odds."""
    effects = (
        cs.stats.seat_effect(*run, random_seats=random_seats) for run in simulated(name, odds, runs)
    )
    return np.array(
        [(not isnan(each.odds_ratio), each.low <= odds <= each.high) for each in effects]
    )


def summary(name, random_seats, runs):
    """Return a design's row of the table. False alarms get all the runs, and the rest a quarter."""
    rates = [
        alarms(name, odds, n, random_seats).mean(axis=0) for odds, n in [(1, runs), (2, runs // 4)]
    ]
    row = [
        name + ", with `random_seats`" * random_seats,
        *("{:.1f} / {:.1f}".format(*100 * rate) for rate in rates),
    ]
    for odds in () if name in TEAM_GAMES else (2, 4):
        given, covered = intervals(name, odds, runs // 4, random_seats).T
        row.append(f"{covered[given].sum()} of {given.sum()}" if given.any() else "none")
    return row


def show(runs=400, each=map):
    """Print the table, working out its rows with `each`, which may be a pool's `map`."""
    jobs = [(name, False) for name in DESIGNS] + [(name, True) for name in WITH_RANDOM_SEATS]
    rows = list(each(partial(summary, runs=runs), *zip(*jobs, strict=True)))
    headings = [
        "Seating",
        "False alarms, %",
        "Power at 2, %",
        "Intervals that hold 2",
        "That hold 4",
    ]
    print(tabulate(rows, headings, "github"), end="\n\n", flush=True)


if __name__ == "__main__":
    show(*map(int, sys.argv[1:]))
