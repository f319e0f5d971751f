"""What `equal_seats` says of each seat, and the lowest seat as the mirror of the highest."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from statsmodels.stats.contingency_tables import Table

import cardstats as cs
from cardstats import stats


def test_untied_counts_get_the_textbooks_adjusted_residuals():
    result = stats.equal_seats(cs.Tally.from_counts([10, 20, 30, 40]))
    assert result.expected.tolist() == [25] * 4
    assert_allclose(result.residuals, np.array([-15, -5, 5, 15]) / np.sqrt(100 * 0.25 * 0.75))


def test_with_ties_the_residuals_add_up_to_cochrans_q():
    result = stats.equal_seats(cs.simulate(cs.ChaseTheAce(10), 1e4, rng=1))
    plain = stats.equal_seats(cs.simulate(cs.ChaseTheAce(2), 1e4, rng=1))
    assert plain.residuals[1] ** 2 == pytest.approx(plain.statistic)
    assert np.sum(result.residuals**2) * 0.9 / 9 == pytest.approx(result.statistic / result.df)


def test_games_at_tables_of_two_sizes_are_judged_among_those_who_played():
    games = pd.DataFrame({"trial": [1, 1, 2, 2, 2, 2], "seat": [0, 1, 0, 1, 2, 3]})
    result = stats.equal_seats(games.assign(wins=games.seat == 0))
    assert result.expected.tolist() == [0.75, 0.75, 0.25, 0.25]
    assert result.residuals[0] == pytest.approx(1.25 / np.sqrt(1 / 4 + 3 / 16))


def test_separate_games_get_the_residuals_of_a_contingency_table():
    seat = np.repeat([0, 1, 2], [30, 20, 10])
    wins = np.arange(60) % (seat + 2) == 0
    games = pd.DataFrame({"trial": range(60), "players": pd.NA, "seat": seat, "wins": wins})
    expected = Table(pd.crosstab(seat, wins).to_numpy()).standardized_resids[:, 1]
    # The textbook divides by n where the exact variance has n - 1.
    assert_allclose(stats.equal_seats(games).residuals, expected * np.sqrt(59 / 60))


def test_the_lowest_seat_is_the_highest_at_escaping():
    records = cs.records(cs.ChaseTheAce(6), 300, rng=1)
    losses = records.loses.to_numpy(int).reshape(-1, 6)
    lost, escaped = (
        cs.Tally.from_counts(marks.sum(axis=0), 300, joint=marks.T @ marks)
        for marks in (losses, 1 - losses)
    )
    lowest, highest = stats.lowest_seat(lost), stats.highest_seat(escaped)
    assert lowest.leader == lost.counts.argmin()
    assert (lowest.candidates, lowest.pvalue) == (highest.candidates, highest.pvalue)
    assert "seat 0 loses least often" in str(stats.lowest_seat(cs.datasets.blog()))


@pytest.mark.parametrize("counts", [[1, 2], np.array([1, 2]), pd.Series([1, 2])])
@pytest.mark.parametrize("test", [stats.equal_seats, stats.intervals, stats.lowest_seat])
def test_plain_counts_are_pointed_to_a_tally(test, counts):
    with pytest.raises(TypeError, match=r"Tally\.from_counts"):
        test(counts)
