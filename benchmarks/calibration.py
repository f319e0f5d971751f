"""How often each test raises a false alarm and each interval covers, found by simulation.

Run ``python -m benchmarks.calibration``. It prints the tables in docs/methods.md.
"""

from functools import cache

import numpy as np
from tabulate import tabulate

import cardstats as cs
from cardstats import stats
from cardstats.games.blog_script.rules import CHAIN, COUNTED, UNCOUNTED, WARM_UP
from cardstats.games.chase_the_ace.kernel import new_table, plan_of, play_hands
from cardstats.streams.rows import LANES

HANDS = (20, 200, 100_000)
REPEATS = 4000
FAIR = cs.ChaseTheAce(10, strategy=cs.Threshold(0))  # Nobody swaps, and ties still happen.
STATED = cs.ChaseTheAce(10)
# Seats 0 and 1 keep their cards and tie for the worst, while the dealer improves a low one.
TWO_WORST = cs.ChaseTheAce(3, strategy=cs.Threshold([0, 0, 7]))


@cache
def truth(game, joint=True):
    return cs.solve(game, joint=joint)


@cache
def tallies(game, hands, repeats, seed=1):
    return [cs.simulate(game, hands, rng=seed, start=k * hands, workers=1) for k in range(repeats)]


def bare(tally):
    """Keep what a published table would give: counts and hands."""
    return cs.Tally.from_counts(tally.counts, tally.trials)


def twin(tally, times=1):
    """Play an independent run of the same game."""
    start = tally.runs[0].start * times
    return cs.simulate(tally.game, tally.trials * times, rng=2, start=start, workers=1)


def holds(low, true, high):
    return (low <= true) & (true <= high)


def seats_covered(tally, measure, game=STATED, **options):
    frame = stats.intervals(tally, measure=measure, **options)
    true = truth(game).probabilities if measure == "rate" else truth(game).shares
    return holds(frame.low, true, frame.high)


def difference_covered(tally, a, b=None):
    result, true = stats.compare(tally, a, b), truth(STATED).probabilities
    rival = np.delete(true, a).mean() if b is None else true[b]
    return holds(result.low, true[a] - rival, result.high)


def pairs_covered(tally):
    frame, true = stats.pairwise(tally), truth(STATED).probabilities
    return holds(frame.low, true[frame.a] - true[frame.b], frame.high).all()


# Each is a game for which the null hypothesis is true, and a function that gives a p-value.
FALSE_ALARMS = {
    "`equal_seats`": (FAIR, lambda t: stats.equal_seats(t).pvalue),
    "`equal_seats`, counts alone": (FAIR, lambda t: stats.equal_seats(bare(t)).pvalue),
    "`compare` two seats": (FAIR, lambda t: stats.compare(t, 8, 9).pvalue),
    "`compare` two seats, counts alone": (FAIR, lambda t: stats.compare(bare(t), 8, 9).pvalue),
    "`compare` with the rest": (FAIR, lambda t: stats.compare(t, 9).pvalue),
    "`compare` with the rest, counts alone": (FAIR, lambda t: stats.compare(bare(t), 9).pvalue),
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
    "`fit` to chances, shares": (STATED, lambda t: stats.fit(bare(t), truth(STATED, False)).pvalue),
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
    "`pairwise`, every pair": (STATED, pairs_covered),
    "`highest_seat`, stated rules": (STATED, lambda t: 8 in stats.highest_seat(t).candidates),
    "`highest_seat`, ten seats tied": (FAIR, lambda t: 0 in stats.highest_seat(t).candidates),
    "`highest_seat`, two tied": (TWO_WORST, lambda t: 0 in stats.highest_seat(t).candidates),
}


def false_alarms(name, hands, repeats):
    game, pvalue = FALSE_ALARMS[name]
    return [pvalue(tally) < 0.05 for tally in tallies(game, hands, repeats)]


def coverage(name, hands, repeats):
    game, covered = COVERAGE[name]
    return [covered(tally) for tally in tallies(game, hands, repeats)]


def settle_errors(repeats, max_trials):
    runs = (cs.settle(FAIR, 8, 9, max_trials=max_trials, rng=seed) for seed in range(repeats))
    return [run.higher is not None for run in runs]


def power(game, a, b, wanted, repeats):
    hands = stats.trials_needed(truth(game), a, b, power=wanted)
    return hands, [stats.compare(t, a, b).pvalue < 0.05 for t in tallies(game, hands, repeats)]


def chain_effects(batches=500):
    """Return the variance of each seat's losses in a chain of `BlogScript`, over the binomial's."""
    plan, table, chains = plan_of(STATED), new_table(10), []
    for batch in range(batches):
        firsts = (batch * LANES + np.arange(LANES)) * CHAIN
        table.lost[:], losses = 0, np.zeros((10, LANES), np.int16)
        for stage, hands in (UNCOUNTED, WARM_UP), (COUNTED, CHAIN):
            losses[:] = 0
            for hand in range(hands):
                play_hands(plan, np.uint64(1), firsts + hand, stage, table)
                table.lost[:10] = table.cards[:10]
                losses += table.cards[:10] == table.lowest
        chains.append(losses)
    losses = np.hstack(chains)
    rates = losses.mean(axis=1) / CHAIN
    return losses.var(axis=1) / (CHAIN * rates * (1 - rates))


def main():
    print(f"{REPEATS:,} tallies for each figure\n")
    for title, names, measure in [
        ("False alarms at 5%", FALSE_ALARMS, false_alarms),
        ("Coverage at 95%", COVERAGE, coverage),
    ]:
        rows = [[name, *(np.mean(measure(name, n, REPEATS)) for n in HANDS)] for name in names]
        headers = [title, *(f"{hands:,} hands" for hands in HANDS)]
        print(tabulate(rows, headers, "github", floatfmt=".1%"), end="\n\n")
    rows = []
    for a, b, wanted in [(8, 9, 0.8), (0, 9, 0.8), (0, 9, 0.95)]:
        hands, found = power(STATED, a, b, wanted, REPEATS)
        rows.append([f"{a} and {b}", f"{wanted:.0%}", f"{hands:,}", f"{np.mean(found):.1%}"])
    print(tabulate(rows, ["Seats", "Power asked", "`trials_needed`", "Power found"], "github"))
    errors = np.mean(settle_errors(REPEATS, 10**7))
    print(f"\nsettle named one of two equal seats within 10^7 hands in {errors:.1%} of runs")
    effects = chain_effects()
    print(f"BlogScript's variances are {effects.min():.3f} to {effects.max():.3f} of the binomial")


if __name__ == "__main__":
    main()
