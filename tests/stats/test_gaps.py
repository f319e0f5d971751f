import numpy as np
import pandas as pd
import pytest
from scipy.stats import multinomial

import cardstats as cs
from cardstats.stats.tails import clopper_pearson

RATES = cs.sweep(
    {"plain": [cs.ChaseTheAce(n) for n in (6, 2, 4)], "cuckoo": cs.ChaseTheAce.cuckoo(3)}
)


@pytest.mark.parametrize(("a", "b"), [(-2, -1), (-1, 0), (0, 1)])
def test_an_exact_gap_is_one_seats_chance_minus_the_others(a, b):
    games = [*map(cs.ChaseTheAce, (6, 2, 4)), cs.ChaseTheAce.cuckoo(3)]
    chances = [cs.solve(game).probabilities for game in games]
    gaps = cs.stats.gaps(RATES, a, b)
    assert list(gaps) == ["label", "players", "gap", "low", "high", "exact"]
    assert gaps.players.tolist() == [6, 2, 4, 3]
    assert gaps.gap.tolist() == pytest.approx([each[a] - each[b] for each in chances])
    assert (gaps.exact & (gaps.low == gaps.gap) & (gaps.high == gaps.gap)).all()


def test_the_order_of_a_sweeps_rows_does_not_matter():
    shuffled = cs.stats.gaps(RATES.sample(frac=1, random_state=1)).sort_values("players")
    assert shuffled.gap.tolist() == cs.stats.gaps(RATES).sort_values("players").gap.tolist()


@pytest.mark.parametrize(
    ("a", "b", "message"), [(3, -1, "with 2 players, a must"), (0, -2, "with 2 players, a and b")]
)
def test_every_table_must_have_both_seats(a, b, message):
    with pytest.raises(ValueError, match=message):
        cs.stats.gaps(RATES, a, b)


@pytest.mark.parametrize("trials", [1, 5, 20])
def test_intervals_cover_however_the_seats_tie(trials):
    """Every pair of counts is listed, so the coverage is exact."""
    limits = [(n / trials, *clopper_pearson(n, trials, 0.05)) for n in range(trials + 1)]
    pairs = np.ndindex(trials + 1, trials + 1)
    rows = [
        (str(pair), 2, seat, *limits[count], False, "loses")
        for pair in pairs
        for seat, count in enumerate(pair)
    ]
    gaps = cs.stats.gaps(pd.DataFrame(rows, columns=RATES.columns[:8]))
    low, high = (gaps[limit].to_numpy().reshape(trials + 1, -1) for limit in ("low", "high"))
    assert -1 - 1e-12 <= low.min() <= high.max() <= 1 + 1e-12
    ways = np.array([way for way in np.ndindex(*[trials + 1] * 3) if sum(way) <= trials])
    only_a, only_b, both = ways.T
    counts = np.c_[ways, trials - ways.sum(axis=1)]
    for chances in np.random.default_rng(1).dirichlet([0.7, 0.7, 0.2, 0.7], 300):
        cells, gap = (only_a + both, only_b + both), chances[0] - chances[1]
        covered = (low[cells] <= gap) & (gap <= high[cells])
        assert multinomial.pmf(counts, trials, chances) @ covered >= 0.95


@pytest.mark.parametrize("game", [cs.ChaseTheAce(2, ties="first"), cs.ChaseTheAce(10)], ids=str)
def test_simulated_gaps_cover_the_exact_one_without_being_far_too_wide(game):
    runs, (second_to_last, dealer) = 400, cs.solve(game).probabilities[-2:]
    gaps = cs.stats.gaps(cs.sweep(dict.fromkeys(range(runs), game), 2000, exact=False, rng=1))
    truth = second_to_last - dealer
    assert ((gaps.low <= truth) & (truth <= gaps.high)).mean() > 0.95 - 3 * (0.0475 / runs) ** 0.5
    standard_errors = (gaps.high - gaps.low).mean() / 2 / gaps.gap.std()
    assert standard_errors < 1.96 * (1 + 4 / (2 * runs) ** 0.5)
