import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

import cardstats as cs
from benchmarks import nights
from tests.expecting import ROOT

SEATING = list("ABCD")
NIGHT = cs.read_night(
    ROOT / "data" / "examples" / "simulated_knockout_night.csv",
    ["North", "East", "South", "West"],
    lives=2,
)


def sheet(hands):
    """Make a night's sheet from words, each of which is the dealer and then the loser."""
    return pd.DataFrame(map(tuple, hands.split()), columns=["dealer", "loser"])


@pytest.mark.parametrize("hands", ["AA AA AB AA AC AA AA AA", "AB", "AB BB BB BB"])
def test_with_one_dealer_or_one_loser_seat_and_person_cannot_be_told_apart(hands):
    result = cs.stats.seat_effect(cs.read_night(sheet(hands), SEATING))
    assert (result.pvalue, result.low, result.high) == (1, 0, np.inf)
    assert str(result).startswith("Seat and person cannot be told apart")


@pytest.mark.parametrize(("hands", "odds"), [("AA BB CC DD " * 5, np.inf), ("AB BC CD DA " * 5, 0)])
def test_a_dealer_who_always_or_never_loses_has_an_open_interval(hands, odds):
    result = cs.stats.seat_effect(cs.read_night(sheet(hands), SEATING))
    assert result.odds_ratio == odds in (result.low, result.high)
    assert 0 < (result.low if odds else result.high) < np.inf
    assert (result.way, result.doubt) == ("more" if odds else "less", "")


def test_a_doubled_risk_is_found_and_measured():
    result = cs.stats.seat_effect(
        nights.knockouts(np.random.default_rng(1), 2, 2000), confidence_level=0.9999
    )
    assert 1 < result.low < 2 < result.high


@pytest.mark.parametrize("level", [0.5, 0.9, 0.99])
def test_without_people_the_interval_for_two_seats_is_wilsons(level):
    won = np.arange(100) < 62
    games = nights.frame(np.zeros((100, 2), int), np.c_[won, ~won]).drop(columns="person")
    result = cs.stats.seat_effect(games, 0, confidence_level=level)
    rates = np.array(binomtest(62, 100).proportion_ci(level, "wilson"))
    np.testing.assert_allclose([result.low, result.high], rates / (1 - rates), rtol=1e-4)
    assert result.odds_ratio == pytest.approx(62 / 38, rel=1e-4)
    assert f"{100 * level:g}% interval" in str(result)


def test_more_or_less_is_said_after_allowing_for_skill():
    # One person deals 300 hands and loses 70% of them, but loses 95% of the other 100.
    rng = np.random.default_rng(1)
    hands = rng.permutation(["AA"] * 210 + ["AB"] * 90 + ["BA"] * 95 + ["BB"] * 5)
    people = np.array([[1, 0] if hand[0] == "A" else [0, 1] for hand in hands])
    lost = np.array([[hand[0] != hand[1], hand[0] == hand[1]] for hand in hands])
    games = nights.frame(people, lost, "loses")
    result = cs.stats.seat_effect(games)
    assert result.observed == 215 > result.expected == 200
    assert result.high < 1
    assert "this seat loses less often" in str(result)
    assert "seat 0 loses more often" in str(cs.stats.equal_seats(games))
    assert cs.plot.night(games).get_title().endswith("dealing lowers a player's risk")


@pytest.mark.parametrize("random_seats", [False, True])
def test_among_people_who_play_a_few_games_each_there_is_a_test_but_no_ratio(random_seats):
    games = nights.club(np.random.default_rng(1), 4, games=600, crowd=200, size=2)
    result = cs.stats.seat_effect(games, 0, random_seats=random_seats)
    assert result.pvalue < 0.001
    assert np.isnan(result.odds_ratio)
    assert (result.low, result.high) == (0, np.inf)
    assert "too few games each to give an odds ratio" in str(result)


def test_a_small_ratio_is_given_from_games_that_would_bias_a_large_one():
    def ratio(odds):
        games = nights.club(np.random.default_rng(1), odds, games=3000, crowd=250)
        return cs.stats.seat_effect(games, 0).odds_ratio

    assert ratio(1) == pytest.approx(1, abs=0.2)
    assert np.isnan(ratio(4))


def test_skill_is_not_credited_with_an_effect_that_the_test_sees_only_part_of():
    assert np.isnan(cs.stats.seat_effect(nights.matches(np.random.default_rng(1), 4), 0).adjusted)
    assert cs.stats.seat_effect(NIGHT).adjusted == pytest.approx(44.5, abs=1)


def test_the_figures_title_says_if_the_dealer_cannot_be_told_from_the_seat():
    night = cs.read_night(sheet("AA " * 19 + "AB"), SEATING)
    assert cs.plot.night(night).get_title().startswith("Seat and person cannot be told apart")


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
