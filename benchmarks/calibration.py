"""How often each test raises a false alarm and each interval covers, found by simulation.

Run ``python -m benchmarks.calibration``. It prints the tables in docs/calibration.md.
"""

from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import lru_cache, partial
from itertools import product

import numpy as np
from tabulate import tabulate

import cardstats as cs
from benchmarks import nights, tables
from benchmarks.tables import bare, tallies, truth
from cardstats import stats
from cardstats.engines.selection import simulator_for
from cardstats.games.blog_script import CHAIN
from cardstats.streams.rows import LANES

HANDS = (20, 200, 100_000)
OTHER_HANDS = (21, 25, 30, 37, 50, 75, 120, 500, 3000)
REPEATS = 4000
ROUNDING = 1e-12
FAIR = cs.ChaseTheAce(10, strategy=cs.Threshold(0))  # Nobody swaps, and ties still happen.
STATED = cs.ChaseTheAce(10)
CHOOSIER = cs.ChaseTheAce(10, strategy=cs.Threshold(5))
PACK_KING = cs.ChaseTheAce(10, deck_king_blocks=True)
FIRST = cs.ChaseTheAce(10, ties="first")  # Seat 0 loses just when it would by the stated rules.
# Seats 0 and 1 keep their cards and tie for the worst, while the dealer improves a low one.
TWO_WORST = cs.ChaseTheAce(3, strategy=cs.Threshold([0, 0, 7]))


FAIR_TIES = {
    "Five partnerships": tables.teams(10, 2),
    "Two teams of five": tables.teams(10, 5),
    "A dealer against six": tables.dealer_against_the_table(7),
    "One winner in ten": tables.one_winner(10),
    "Two pairs, half drawn": tables.with_draws(tables.teams(4, 2), 0.5),
    "Two teams of five, most drawn": tables.with_draws(tables.teams(10, 5), 0.7),
}
ANY_TIES = FAIR_TIES | {
    "A dealer who never loses": tables.dealer_never_loses(10),
    "A dealer who loses 70% against six": tables.dealer_against_the_table(7, [3, 7]),
}
VIEWS = {"pair counts": lambda tally: tally, "counts alone": bare}


@lru_cache(maxsize=4 * REPEATS)
def twin(tally, times=1):
    """Play an independent run of the same game."""
    start = tally.runs[0].start * times
    return cs.simulate(tally.game, tally.trials * times, rng=2, start=start, workers=1)


def holds(low, true, high):
    return (low - ROUNDING <= true) & (true <= high + ROUNDING)


def seats_covered(tally, measure, table=STATED, **options):
    frame = stats.intervals(tally, measure=measure, **options)
    true = truth(table).probabilities if measure == "rate" else truth(table).shares
    return holds(frame.low, true, frame.high)


def difference_covered(tally, a, b=None, table=STATED):
    result, true = stats.compare(tally, a, b), truth(table).probabilities
    rival = np.delete(true, a).mean() if b is None else true[b]
    return holds(result.low, true[a] - rival, result.high)


def pairs_covered(tally):
    frame, true = stats.pairwise(tally), truth(STATED).probabilities
    return holds(frame.low, true[frame.a] - true[frame.b], frame.high).all()


def gap_covered(tally, table=STATED):
    result = stats.largest_gap(tally)
    return holds(result.low, np.ptp(truth(table).probabilities), result.high)


def slope_covered(tally, table=STATED):
    result, true = stats.trend(tally), truth(table).probabilities
    return holds(result.low, np.polyfit(range(len(true)), true, 1)[0], result.high)


def misfit_covered(tally):
    result = stats.fit(tally, truth(FAIR))
    true = np.abs(truth(STATED).probabilities - truth(FAIR).probabilities).max()
    return holds(result.low, true, result.high)


def change_covered(tally):
    """Compare seat 0 under the stated rules with an independent run at a fair table."""
    other = cs.simulate(FAIR, tally.trials, rng=2, start=tally.runs[0].start, workers=1)
    row = stats.difference(tally, other).iloc[0]
    return holds(row.low, truth(STATED).probabilities[0] - truth(FAIR).probabilities[0], row.high)


def contrast_covered(tally, other, seat):
    """Play the tally's game and another on the same fresh trials."""
    table = cs.contrast(tally.game, other, tally.trials, rng=tally.runs[0].start)
    true = truth(tally.game).probabilities - truth(other).probabilities
    return holds(table.low, true, table.high).iloc[seat]


def highest_covered(tally, table):
    return truth(table).probabilities.argmax() in stats.highest_seat(tally).candidates


# Each is a game for which the null hypothesis is true, and a function that gives a p-value.
FALSE_ALARMS = {
    "`equal_seats`": (FAIR, lambda t: stats.equal_seats(t).pvalue),
    "`equal_seats`, counts alone": (FAIR, lambda t: stats.equal_seats(bare(t)).pvalue),
    "`compare` two seats": (FAIR, lambda t: stats.compare(t, 8, 9).pvalue),
    "`compare` two seats, counts alone": (FAIR, lambda t: stats.compare(bare(t), 8, 9).pvalue),
    "`compare` with the rest": (FAIR, lambda t: stats.compare(t, 9).pvalue),
    "`compare` with the rest, counts alone": (FAIR, lambda t: stats.compare(bare(t), 9).pvalue),
    "`trend`": (FAIR, lambda t: stats.trend(t).pvalue),
    "`trend`, counts alone": (FAIR, lambda t: stats.trend(bare(t)).pvalue),
    "`difference`": (STATED, lambda t: stats.difference(t, twin(t)).pvalue.iloc[-1]),
    "`pairwise`, any pair": (FAIR, lambda t: stats.pairwise(t).pvalue.min()),
    "`one_seat`, fair table": (
        FAIR,
        lambda t: stats.one_seat(t.counts[-1], t.trials, truth(FAIR)).fair.pvalue,
    ),
    "`one_seat`, the rules": (
        STATED,
        lambda t: stats.one_seat(t.counts[-1], t.trials, truth(STATED)).rules.pvalue,
    ),
    "`fit` to chances": (STATED, lambda t: stats.fit(t, truth(STATED)).pvalue),
    "`fit` to chances without pairs": (STATED, lambda t: stats.fit(t, truth(STATED, False)).pvalue),
    "`fit`, no pair counts at all": (
        STATED,
        lambda t: stats.fit(bare(t), truth(STATED, False)).pvalue,
    ),
    "`fit`, shares": (
        STATED,
        lambda t: stats.fit(cs.Tally.from_counts(t.counts), truth(STATED)).pvalue,
    ),
    "`fit` to a tally": (STATED, lambda t: stats.fit(t, twin(t)).pvalue),
    "`fit` counts alone to a tally": (STATED, lambda t: stats.fit(bare(t), twin(t, 5)).pvalue),
}
# Each is a game, and a function that says whether the truth was covered.
COVERAGE = {
    "`intervals`, rate": (STATED, lambda t: seats_covered(t, "rate").iloc[-1]),
    "`intervals`, share": (STATED, lambda t: seats_covered(t, "share").iloc[-1]),
    "`intervals`, share, counts alone": (
        STATED,
        lambda t: seats_covered(bare(t), "share").iloc[-1],
    ),
    "`intervals`, simultaneous": (
        STATED,
        lambda t: seats_covered(t, "rate", simultaneous=True).all(),
    ),
    "`compare` two seats": (STATED, lambda t: difference_covered(t, 0, 9)),
    "`compare` two seats, counts alone": (STATED, lambda t: difference_covered(bare(t), 0, 9)),
    "`compare` with the rest": (STATED, lambda t: difference_covered(t, 0)),
    "`compare` with the rest, counts alone": (STATED, lambda t: difference_covered(bare(t), 0)),
    "`largest_gap`": (STATED, gap_covered),
    "`trend`": (STATED, slope_covered),
    "`difference`": (STATED, change_covered),
    "`contrast`, another strategy": (STATED, lambda t: contrast_covered(t, CHOOSIER, 0)),
    "`contrast`, a rule that seldom matters": (STATED, lambda t: contrast_covered(t, PACK_KING, 0)),
    "`contrast`, a seat that never differs": (FIRST, lambda t: contrast_covered(t, STATED, 0)),
    "`fit`, the largest difference": (STATED, misfit_covered),
    "`pairwise`, every pair": (STATED, pairs_covered),
    "`highest_seat`, stated rules": (STATED, lambda t: 8 in stats.highest_seat(t).candidates),
    "`highest_seat`, ten seats tied": (FAIR, lambda t: 0 in stats.highest_seat(t).candidates),
    "`highest_seat`, two tied": (TWO_WORST, lambda t: 0 in stats.highest_seat(t).candidates),
}
# The same for tables with other ties. Each is a function of a tally and its table.
TIED_TESTS = {
    "`equal_seats`": lambda t, table: stats.equal_seats(t).pvalue,
    "`compare` with the rest": lambda t, table: stats.compare(t, -1).pvalue,
    "`trend`": lambda t, table: stats.trend(t).pvalue,
    "`fit`": lambda t, table: stats.fit(t, truth(table, False)).pvalue,
}
TIED_INTERVALS = {
    "`compare` with the rest": lambda t, table: difference_covered(t, -1, None, table),
    "`largest_gap`": gap_covered,
    "`trend`": slope_covered,
    "`intervals`, share": lambda t, table: seats_covered(t, "share", table).iloc[-1],
    "`highest_seat`": highest_covered,
}
# Each is a table that is not fair, a number of hands, and a function that gives a p-value.
POWER = {
    "Stated rules": (STATED, 500, lambda t: stats.equal_seats(t).pvalue),
    "Stated rules, seat 0 against the rest": (STATED, 500, lambda t: stats.compare(t, 0).pvalue),
    "Stated rules, by `trend`": (STATED, 500, lambda t: stats.trend(t).pvalue),
    "One winner in ten, and one seat wins twice as often": (
        tables.one_winner(10, [2] + [1] * 9),
        300,
        lambda t: stats.equal_seats(t).pvalue,
    ),
    "Two teams of five, and one loses 60%": (
        tables.teams(10, 5, [6, 4]),
        200,
        lambda t: stats.equal_seats(t).pvalue,
    ),
}


def false_alarms(name, hands, repeats):
    game, pvalue = FALSE_ALARMS[name]
    return [pvalue(tally) < 0.05 for tally in tallies(game, hands, repeats)]


def coverage(name, hands, repeats):
    game, covered = COVERAGE[name]
    return [covered(tally) for tally in tallies(game, hands, repeats)]


def _with_ties(measures, name, table, view, hands, repeats):
    drawn = map(VIEWS[view], tallies(ANY_TIES[table], hands, repeats))
    return np.array([measures[name](tally, ANY_TIES[table]) for tally in drawn])


def tied_pvalues(name, table, view, hands, repeats):
    return _with_ties(TIED_TESTS, name, table, view, hands, repeats)


def tied_coverage(name, table, view, hands, repeats):
    return _with_ties(TIED_INTERVALS, name, table, view, hands, repeats)


def detections(name, view, repeats):
    table, hands, pvalue = POWER[name]
    return [pvalue(VIEWS[view](tally)) < 0.05 for tally in tallies(table, hands, repeats)]


def settle_errors(repeats, max_trials):
    runs = (cs.settle(FAIR, 8, 9, max_trials=max_trials, rng=seed) for seed in range(repeats))
    return [run.higher is not None for run in runs]


PLANS = [
    ("Seats 8 and 9", (STATED, 8, 9, 0.8)),
    *(("Seats 0 and 9", (STATED, 0, 9, wanted)) for wanted in (0.8, 0.95)),
    *(
        (f"{question}{table}", (game, a, None, wanted))
        for table, game in [
            ("", STATED),
            (", of three", cs.ChaseTheAce(3)),
            (", in Old Maid for three", cs.OldMaid(3)),
            (", with one winner in ten", tables.one_winner(10, [2] + [1] * 9)),
        ]
        for question, a in [("All seats", None), ("Seat 0 against the rest", 0)]
        for wanted in (0.3, 0.8)
    ),
]


def power(game, a, b, wanted, repeats):
    hands = stats.trials_needed(truth(game), a, b, power=wanted)
    test = stats.equal_seats if a is None else partial(stats.compare, a=a, b=b)
    return hands, [test(tally).pvalue < 0.05 for tally in tallies(game, hands, repeats)]


def show_plans():
    rows = []
    for name, (game, a, b, wanted) in PLANS:
        hands, found = power(game, a, b, wanted, REPEATS)
        expected = stats.power(truth(game), a, b, hands)
        rows.append([name, f"{wanted:.0%}", f"{hands:,}", expected, np.mean(found)])
    show(rows, ["Plan", "Power asked", "`trials_needed`", "`power`", "Power found"])


def planned_powers(pilot_hands, repeats):
    """Return the true power of each plan for seats 8 and 9 that a pilot is willing to make."""
    plans = []
    for pilot in tallies(STATED, pilot_hands, repeats):
        with suppress(ValueError):
            plans.append(stats.trials_needed(pilot, 8, 9))
    return [stats.power(truth(STATED), 8, 9, min(hands, 10**16)) for hands in plans]


def chain_effects(batches=500):
    """Return the variance of each seat's losses in a chain of `BlogScript`, over the binomial's."""
    hands, chains = LANES * CHAIN, []
    for first in range(0, batches * hands, hands):
        lost = simulator_for(cs.BlogScript()).events(1, first, first + hands)
        chains.append(lost.reshape(len(lost), LANES, CHAIN).sum(axis=2))
    losses = np.hstack(chains)
    rates = losses.mean(axis=1) / CHAIN
    return losses.var(axis=1) / (CHAIN * rates * (1 - rates))


def grid(pool, measure, *axes):
    """Measure every combination of the axes' values, and return an array of the results."""
    jobs = zip(*product(*axes), strict=True)
    results = list(pool.map(partial(measure, repeats=REPEATS), *jobs))
    return np.reshape(results, [*map(len, axes), REPEATS])


def show(rows, headers):
    print(tabulate(rows, headers, "github", floatfmt=".1%"), end="\n\n", flush=True)


def show_ties(title, rates, names, seatings):
    """Print rates by [name, table, view, hands], with each cell's sizes side by side."""
    rows = [
        [f"{table}, {view}", *(" / ".join(f"{100 * r:.1f}" for r in cell) for cell in cells)]
        for (table, view), cells in zip(
            product(seatings, VIEWS),
            rates.reshape(len(names), -1, len(HANDS)).swapaxes(0, 1),
            strict=True,
        )
    ]
    show(rows, [title, *names])


def main(pool):
    print(f"{REPEATS:,} tallies for each figure\n")
    for title, names, measure in [
        ("False alarms at 5%", FALSE_ALARMS, false_alarms),
        ("Coverage at 95%", COVERAGE, coverage),
    ]:
        rates = grid(pool, measure, names, HANDS).mean(axis=-1)
        rows = [[name, *row] for name, row in zip(names, rates, strict=True)]
        show(rows, [title, *(f"{hands:,} hands" for hands in HANDS)])

    pvalues = grid(pool, tied_pvalues, TIED_TESTS, FAIR_TIES, VIEWS, HANDS + OTHER_HANDS)
    alarms, clear = ((pvalues < level).mean(axis=-1) for level in (0.05, 0.001))
    show_ties("False alarms, %", alarms[..., : len(HANDS)], TIED_TESTS, FAIR_TIES)
    no_draws = [() not in table.groups for table in FAIR_TIES.values()]
    alarms, clear = alarms[:, no_draws], clear[:, no_draws]
    print(f"At {OTHER_HANDS} hands, false alarms reach {alarms[..., len(HANDS) :].max():.1%}")
    print(f"At any of these sizes, clear false alarms reach {clear.max():.2%}\n")
    decided = [name for name, table in ANY_TIES.items() if () not in table.groups]
    covered = grid(pool, tied_coverage, TIED_INTERVALS, decided, VIEWS, HANDS).mean(axis=-1)
    show_ties("Coverage, %", covered, TIED_INTERVALS, decided)

    found = grid(pool, detections, POWER, VIEWS).mean(axis=-1)
    rows = [[name, POWER[name][1], *row] for name, row in zip(POWER, found, strict=True)]
    show(rows, ["Power", "Hands", *map(str.capitalize, VIEWS)])
    nights.show(each=pool.map)
    show_plans()
    for hands in 10**5, 10**6:
        powers = planned_powers(hands, REPEATS)
        share = len(powers) / REPEATS
        print(
            f"{share:.0%} of {hands:,}-hand pilots plan, for a mean power of {np.mean(powers):.0%}"
        )
    errors = np.mean(settle_errors(REPEATS, 10**7))
    print(f"settle named one of two equal seats within 10^7 hands in {errors:.1%} of runs")
    effects = chain_effects()
    print(f"BlogScript's variances are {effects.min():.3f} to {effects.max():.3f} of the binomial")


if __name__ == "__main__":
    with ProcessPoolExecutor() as processes:
        main(processes)
