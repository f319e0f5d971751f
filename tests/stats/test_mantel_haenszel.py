"""The test against later games, beside every order of the games and the textbook's formulas."""

from itertools import permutations, product

import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.contingency_tables import StratifiedTable, mcnemar

from benchmarks import nights
from cardstats import stats
from cardstats.results.games import Games
from cardstats.stats.real_results.mantel_haenszel import MantelHaenszel


def scored(frame):
    games = Games.of(frame)
    return MantelHaenszel(games, games.seat, games.fair_variances(games.seat)[0])


def last_winner_starts(past):
    return np.roll(np.arange(3), -past[-1].argmax() if len(past) else 0)


def leader_starts(past):
    return np.argsort(-past.sum(axis=0), kind="stable")


@pytest.mark.parametrize("rule", [last_winner_starts, leader_starts])
def test_over_every_order_the_excess_has_mean_0_and_the_covariance_that_is_claimed(rule):
    outcomes, tests = [(1, 0, 0), (1, 0, 0), (0, 1, 1), (0, 0, 1)], []
    for order in map(np.array, permutations(outcomes)):
        people = np.array([rule(order[:trial]) for trial in range(len(order))])
        tests.append(scored(nights.frame(people, np.take_along_axis(order, people, 1) > 0)))
    excesses = np.array([test.excess for test in tests])
    np.testing.assert_allclose(excesses.mean(axis=0), 0, atol=1e-12)
    claimed = np.mean([test.covariance for test in tests], axis=0)
    assert claimed.diagonal().min() > 0.1
    np.testing.assert_allclose(np.cov(excesses, rowvar=False, ddof=0), claimed, atol=1e-12)


def test_it_is_the_textbook_test_with_a_stratum_for_each_game():
    games = nights.winner_starts(np.random.default_rng(1), 2, tables=1, games=80)
    tables = []
    for row in games[(games.seat == 0) & (games.trial < 79)].itertuples():
        later = games.wins[(games.person == row.person) & (games.trial > row.trial)]
        tables.append([[row.wins, not row.wins], [later.sum(), (~later).sum()]])
    textbook = StratifiedTable(np.array(tables, float).transpose(1, 2, 0)).test_null_odds()
    ours = stats.seat_effect(games, 0)
    assert ours.method.startswith("Mantel-Haenszel")
    assert ours.statistic == pytest.approx(textbook.statistic)


def two_game_matches(both, neither, split):
    """Make matches in which the starter won both games, or neither, or one person won both."""
    starter_won = np.repeat([[1, 1], [0, 0], [1, 0]], [both, neither, split], axis=0).ravel() > 0
    pairs = np.arange(len(starter_won)).reshape(-1, 2)
    people = np.hstack([pairs, pairs[:, ::-1]]).reshape(-1, 2)
    return nights.frame(people, np.c_[starter_won, ~starter_won])


@pytest.mark.parametrize("random_seats", [False, True])
def test_two_game_matches_get_mcnemars_test_and_the_root_of_its_ratio(random_seats):
    result = stats.seat_effect(two_game_matches(90, 10, 70), 0, random_seats=random_seats)
    assert result.statistic == pytest.approx(mcnemar([[0, 90], [10, 0]], False, False).statistic)
    assert result.odds_ratio == pytest.approx(3, rel=1e-4)
    # At the upper limit, the 90 matches each weigh 1 / ratio**2, and the 10 each weigh -1.
    weights = np.repeat([result.high**-2, -1], [90, 10])
    assert weights.sum() / np.sqrt(weights @ weights) == pytest.approx(-1.96, abs=0.01)


def test_matches_that_all_point_one_way_get_wilsons_limit():
    result = stats.seat_effect(two_game_matches(100, 0, 70), 0)
    assert (result.odds_ratio, result.high) == (np.inf, np.inf)
    assert result.low == pytest.approx((100 / 1.96**2) ** 0.5, rel=1e-3)


@pytest.mark.parametrize("odds", [1 / 3, 3])
def test_at_the_true_ratio_the_excess_has_mean_0_however_skill_differs(odds):
    weights, people = np.array([1, 2, 5]), np.array([[0, 1, 2], [2, 0, 1], [1, 2, 0]])
    chances = weights[people] * np.array([odds, 1, 1])
    total = 0
    for seats in product(range(3), repeat=3):
        won = np.eye(3, dtype=bool)[list(seats)]
        test = scored(nights.frame(people, won))
        # `given` rescales the excess, so weight the strata here as it does.
        had, share, *later = test.strata
        hits, misses = later[0] + later[1] / odds, later[2] + later[3] / odds
        excess = share @ (had * misses / odds - (1 - had) * hits)
        assert abs(excess) < 1e-12 or test.given(np.log(odds))[0] * excess > 0
        total += chances[won].prod() * excess
    assert total == pytest.approx(0, abs=1e-9)


def test_a_match_that_ends_on_a_result_is_not_evidence():
    # Equal players, first to two, and the loser starts: these are all the matches, in proportion.
    people, won = [], []
    for match, winners in enumerate(["00", "00", "11", "11", "010", "011", "100", "101"]):
        starters = [0, *(1 - int(winner) for winner in winners[:-1])]
        people += [[2 * match + each, 2 * match + 1 - each] for each in starters]
        won += [[int(w) == s, int(w) != s] for w, s in zip(winners, starters, strict=True)]
    test = scored(nights.frame(np.array(people), np.array(won)))
    assert test.excess[0] == pytest.approx(0)
    assert test.covariance[0, 0] == pytest.approx(1)


def test_the_exact_test_is_preferred_where_fitted_skills_are_biased():
    games = nights.matches(np.random.default_rng(1), 1, pairs=2000, first_to=2)
    for result in stats.seat_effect(games, 0), stats.equal_seats(games):
        assert result.method.startswith("Mantel-Haenszel")
    assert np.isnan(stats.seat_effect(games, 0).odds_ratio)


def test_tables_are_found_however_their_rows_are_interleaved():
    games = nights.winner_starts(np.random.default_rng(1), 2)
    by_table = games.assign(trial=games.trial + 1000 * (games.person // 4))
    assert stats.equal_seats(games).statistic == pytest.approx(
        stats.equal_seats(by_table).statistic
    )


def test_games_are_compared_only_with_those_of_the_same_date():
    # Each of two people has a night of winning nine games in ten, and the winner starts.
    rng, rounds = np.random.default_rng(1), []
    for skills in np.array([[2.2, 0], [0, 2.2]]):
        people = np.array([[0, 1]])
        for _ in range(200):
            rounds.append((people, won := nights.winners(rng, people, skills, 1)))
            people = people if won[0, 0] else people[:, ::-1]
    games = nights.in_rounds(rounds)
    dated = games.assign(date=pd.Categorical(np.where(games.trial < 200, "Friday", "Sunday")))
    each = [scored(night) for _, night in dated.groupby("date", observed=True)]
    expected = sum(t.excess[0] for t in each) ** 2 / sum(t.covariance[0, 0] for t in each)
    assert stats.seat_effect(dated, 0).statistic == pytest.approx(expected)
    assert expected < 9 < 100 < stats.seat_effect(games, 0).statistic
