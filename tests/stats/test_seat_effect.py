import numpy as np
import pandas as pd
import pytest

import cardstats as cs
from benchmarks import nights
from tests.expecting import ROOT
from tests.io.test_nights import SEATING, sheet

NIGHT = cs.read_night(
    ROOT / "data" / "examples" / "simulated_knockout_night.csv",
    ["North", "East", "South", "West"],
    lives=2,
)


@pytest.mark.parametrize("hands", ["AA AA AB AA AC AA AA AA", "AB", "AB BB BB BB"])
def test_with_one_dealer_or_one_loser_seat_and_person_cannot_be_told_apart(hands):
    result = cs.stats.seat_effect(cs.read_night(sheet(hands), SEATING))
    assert (result.pvalue, result.low, result.high) == (1, 0, np.inf)
    assert "seat and person cannot be told apart" in str(result)


@pytest.mark.parametrize(("hands", "odds"), [("AA BB CC DD " * 5, np.inf), ("AB BC CD DA " * 5, 0)])
def test_a_dealer_who_always_or_never_loses_has_an_open_interval(hands, odds):
    result = cs.stats.seat_effect(cs.read_night(sheet(hands), SEATING))
    assert result.odds_ratio == odds in (result.low, result.high)
    assert 0 < (result.low if odds else result.high) < np.inf


def test_a_doubled_risk_is_found_and_measured():
    result = cs.stats.seat_effect(
        nights.knockouts(np.random.default_rng(1), 2000, 2), confidence_level=0.9999
    )
    assert 1 < result.low < 2 < result.high


def test_the_figure_draws_each_persons_losses_and_the_dealers():
    ax, dealer = cs.plot.night(NIGHT), cs.stats.seat_effect(NIGHT)
    losses = NIGHT.groupby("person", observed=True).loses.sum().tolist()
    assert [bar.get_height() for bar in ax.patches] == [*losses, dealer.observed]
    fair = ax.lines[0].get_ydata()[::3]
    np.testing.assert_allclose([fair[:-1].sum(), fair[-1]], [sum(losses), dealer.expected])


def test_anything_but_a_night_is_refused():
    with pytest.raises(TypeError, match="read_night"):
        cs.stats.seat_effect(cs.datasets.blog())
    with pytest.raises(ValueError, match="twice in one trial"):
        cs.stats.seat_effect(pd.concat([NIGHT, NIGHT]))
