import tracemalloc

import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.contingency_tables import mcnemar

import cardstats as cs
from cardstats.stats.tails import NEAR_UNDERFLOW
from cardstats.threads import cores
from tests.experiments.shared import OWN


@pytest.mark.parametrize(
    ("a", "b"),
    [
        (cs.ChaseTheAce(strategy=cs.Threshold(6)), cs.ChaseTheAce(ties="first")),
        (cs.BlogScript(), cs.ChaseTheAce()),
        (cs.OldMaid(), cs.OldMaid(first_draw=1)),
        (cs.Knockout(), cs.Knockout(rotate=False)),
        (OWN[0], cs.ChaseTheAce.cuckoo(4)),
        (OWN[1], cs.ChaseTheAce.cuckoo(4)),
    ],
    ids=str,
)
def test_a_contrast_is_mcnemars_test_on_the_records(a, b):
    table = cs.contrast(a, b, 34_000, rng=1)
    assert list(table)[:6] == ["a", "b", "difference", "low", "high", "pvalue"]
    first, second = (cs.records(game, 34_000, rng=1) for game in (a, b))
    for seat, row in table.iterrows():
        one, other = (frame[a.event][frame.seat == seat] for frame in (first, second))
        assert (row.a, row.b) == pytest.approx((one.mean(), other.mean()))
        assert row.difference == pytest.approx(row.a - row.b)
        textbook = mcnemar(pd.crosstab(one, other)).pvalue
        assert row.pvalue == pytest.approx(textbook, rel=1e-9, abs=NEAR_UNDERFLOW)


def test_pairing_narrows_the_interval():
    a, b = cs.ChaseTheAce(strategy=cs.Threshold(6)), cs.ChaseTheAce()
    paired = cs.contrast(a, b, 1e5, rng=1)
    apart = cs.stats.difference(cs.simulate(a, 1e5, rng=1), cs.simulate(b, 1e5, rng=2))
    assert ((paired.high - paired.low) < (apart.high - apart.low) / 2).all()


def test_seats_that_never_differ_still_get_an_interval():
    table = cs.contrast(cs.ChaseTheAce(3), cs.ChaseTheAce(3), 20, rng=1)
    assert (table.pvalue == 1).all()
    np.testing.assert_allclose([-table.low, table.high], 1 - 0.025 ** (1 / 20))


def test_a_contrasts_memory_does_not_grow_with_its_trials():
    def peak(trials):
        tracemalloc.start()
        cs.contrast(cs.ChaseTheAce(), cs.ChaseTheAce.cuckoo(), trials, rng=1)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    peak(10)
    assert peak(2e7) < peak(1e6) + 2e6 * cores()


def test_games_with_other_seats_or_events_are_not_contrasted():
    for other in cs.ChaseTheAce(4), cs.Knockout():
        with pytest.raises(ValueError, match="same seats and event"):
            cs.contrast(cs.ChaseTheAce(), other, 10)


def test_the_figure_of_a_contrast_draws_its_intervals():
    table = cs.contrast(cs.ChaseTheAce(4, king_blocks=True), cs.ChaseTheAce(4), 1e5, rng=1)
    ax = cs.plot.contrast(table, names=["kings", "none"])
    points, _, (whiskers,) = ax.containers[0]
    np.testing.assert_allclose(points.get_ydata().astype(float), 100 * table.difference)
    np.testing.assert_allclose(
        np.array(whiskers.get_segments())[:, :, 1], 100 * table[["low", "high"]]
    )
    expected = "With kings, 3 seats lose more often and the dealer loses less often than with none"
    assert " ".join(ax.get_title().split()) == expected
