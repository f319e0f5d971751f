"""Tables whose ties leave a textbook test for them, which ours must then equal."""

import numpy as np
import pytest
from scipy.stats import binomtest, chisquare

import cardstats as cs
from benchmarks import tables
from cardstats import stats


def played(table, times):
    """Make the tally in which each of the table's groups lost so many hands."""
    joint = table.pair_sums(times)
    return cs.Tally.from_counts(joint.diagonal(), sum(times), joint=joint)


both_views = pytest.mark.parametrize("view", [lambda tally: tally, tables.bare])


@both_views
@pytest.mark.parametrize(("losses", "hands"), [(14, 20), (15, 21), (60, 100)])
def test_two_teams_get_the_sign_test(view, losses, hands):
    tally = view(played(tables.teams(10, 5), [losses, hands - losses]))
    expected = binomtest(losses, hands).pvalue
    assert stats.equal_seats(tally).pvalue == pytest.approx(expected)
    assert stats.compare(tally, 0, 9).pvalue == pytest.approx(expected)
    assert stats.trend(tally).pvalue == pytest.approx(expected)


@both_views
@pytest.mark.parametrize(("losses", "hands"), [(4, 4), (0, 4), (14, 20), (90, 200)])
def test_a_dealer_against_the_table_gets_the_sign_test(view, losses, hands):
    tally = view(played(tables.dealer_against_the_table(7), [hands - losses, losses]))
    assert stats.compare(tally, -1).pvalue == pytest.approx(binomtest(losses, hands).pvalue)


def test_a_partnership_is_tested_as_one_seat_of_five():
    tally = played(tables.teams(10, 2), [9, 3, 2, 3, 3])
    expected = 2 * binomtest(9, 20, 0.2, alternative="greater").pvalue
    assert stats.compare(tally, 0).pvalue == pytest.approx(expected)


def test_a_game_known_to_have_no_ties_gets_the_binomial_test():
    tally = cs.Tally(np.array([0, 0, 0, 4]), 4, game=cs.ChaseTheAce(4, ties="first"))
    assert stats.compare(tally, -1).pvalue == pytest.approx(2 / 4**4)


@both_views
def test_one_winner_is_tested_by_its_wins(view):
    wins = [55, 27, 30, 25, 28, 26, 29, 27, 24, 29]
    losses, by_wins = view(played(tables.one_winner(10), wins)), cs.Tally.from_counts(wins, 300)
    assert stats.equal_seats(losses).pvalue == pytest.approx(chisquare(wins).pvalue)
    for seats in (0,), (0, 1):
        lost, won = stats.compare(losses, *seats), stats.compare(by_wins, *seats)
        assert (lost.pvalue, lost.difference) == pytest.approx((won.pvalue, -won.difference))


@both_views
def test_the_interval_of_a_seat_that_never_loses_reaches_past_its_estimate(view):
    table = tables.dealer_never_loses(10)
    result = stats.compare(view(played(table, [20] * 9 + [3] * 9)), -1)
    assert result.low < -tables.truth(table).probabilities[:-1].mean() < result.difference


@pytest.mark.parametrize(
    ("tally", "assumed"),
    [
        (cs.datasets.blog(), "in each hand some seat loses, but not every seat"),
        (cs.Tally.from_counts([3, 4, 5]), "Without the number of hands, this assumes that ties"),
        (cs.Tally.from_counts([3, 4, 5], 50), "this assumes that ties are rare"),
        (cs.Tally.from_counts([47, 46, 45], 50), "rare for two seats not to lose in one hand"),
    ],
)
def test_counts_alone_say_what_they_assume(tally, assumed):
    for result in stats.equal_seats(tally), stats.compare(tally, -1), stats.trend(tally):
        assert assumed in str(result)
    assert "assumes" not in str(stats.compare(tally, 0, 1))


def test_the_posts_dealer_keeps_its_figures():
    result = stats.compare(cs.datasets.blog(), -1)
    assert round(result.statistic, 1) == 14_600.3
    assert np.round([result.low, result.high], 6).tolist() == [0.013714, 0.014187]


@pytest.mark.parametrize(("players", "hands"), [(4, 210), (10, 400), (10, 700)])
def test_draws_do_not_hide_teams_from_counts_alone(players, hands):
    tally = cs.Tally.from_counts(np.repeat([60, 40], players // 2), hands)
    for test in stats.equal_seats, stats.trend:
        assert test(tally).pvalue == pytest.approx(binomtest(60, 100).pvalue)


def test_counts_that_are_consistent_with_a_model_are_not_also_said_to_differ_from_it():
    chances = cs.Chances([0.1] * 10, np.diag([0.1] * 10))
    result = stats.fit(cs.Tally.from_counts([1108] + [988] * 9, 10_000), chances)
    assert (result.pvalue > 0.05, result.residuals[0] > 3.5, result.low) == (True, True, 0)
