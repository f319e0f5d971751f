"""The tests of real results, against slow and independent workings."""

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from scipy.stats import chi2
from statsmodels.discrete.conditional_models import ConditionalLogit
from statsmodels.stats.contingency_tables import cochrans_q

import cardstats as cs
from benchmarks import nights
from cardstats import stats
from cardstats.results.games import Games
from tests.expecting import ROOT, assert_at_most
from tests.stats.test_seat_effect import NIGHT


def statsmodels_fit(games, seats, free):
    """Maximise statsmodels' likelihood, with the prior on skills, over those and `free` seats."""
    games = games[games.groupby("trial").had.transform("nunique") > 1]
    skills = pd.get_dummies(games.person)
    terms = pd.concat([skills, seats.loc[games.index]], axis=1) * 1.0
    model = ConditionalLogit(games.had * 1, terms.to_numpy(), groups=games.trial)
    precision = np.where(np.arange(terms.shape[1]) < skills.shape[1], 1 / 2**2, 0)
    fitted = (precision > 0) | free

    def loss(values):
        values = values * fitted
        slope = (model.score(values) - precision * values) * fitted
        return precision @ values**2 / 2 - model.loglike(values), -slope

    best = minimize(loss, np.zeros(len(precision)), jac=True).x
    return best, model.score(best) - precision * best, np.diag(precision) - model.hessian(best)


def test_with_random_seats_the_test_of_all_is_the_score_test_of_statsmodels_likelihood():
    games = nights.mixed_sizes(np.random.default_rng(1), 2, 60)
    seats = pd.get_dummies(games.seat, drop_first=True)
    _, score, information = statsmodels_fit(games.assign(had=games.wins), seats, False)
    ours = stats.equal_seats(games, random_seats=True)
    assert ours.statistic == pytest.approx(score @ np.linalg.solve(information, score), rel=1e-3)
    assert ours.df == 5


@pytest.mark.parametrize("seat", [-1, 3])
def test_a_seats_effect_is_that_of_statsmodels_likelihood_ties_included(seat):
    assert NIGHT.groupby("trial").loses.sum().max() > 1
    there = NIGHT.seat == (seat + NIGHT.players if seat < 0 else seat)
    best, _, information = statsmodels_fit(NIGHT.assign(had=NIGHT.loses), there, True)
    result = stats.seat_effect(NIGHT, seat, random_seats=True)
    error = np.linalg.inv(information)[-1, -1] ** 0.5
    assert np.log(result.odds_ratio) == pytest.approx(best[-1], abs=1e-4)
    wald = best[-1] + 1.96 * error * np.array([-1, 1])
    np.testing.assert_allclose(np.log([result.low, result.high]), wald, atol=error / 10)


def past_by_hand(games):
    """List each row's last result and total so far, and its share of being highest and lowest."""
    last, total, rows = {}, {}, []
    for _, trial in games.groupby("trial"):
        totals = np.array([total.get(person, 0) for person in trial.person])
        top, bottom = totals == totals.max(), totals == totals.min()
        before = [last.get(person, 0) for person in trial.person]
        rows += zip(before, totals, top / top.sum(), bottom / bottom.sum(), strict=True)
        for person, won in zip(trial.person, trial.wins, strict=True):
            last[person], total[person] = won, total.get(person, 0) + won
    return np.array(rows, float)


def test_the_default_scores_what_people_and_past_results_leave_of_the_seating():
    games = nights.event(np.random.default_rng(1), 2, crowd=20, rounds=12, memory=1)
    people, seats = (pd.get_dummies(games[name]).to_numpy(float) for name in ("person", "seat"))
    skills = statsmodels_fit(games.assign(had=games.wins), games[[]], False)[0]
    weights = pd.Series(np.exp(people @ skills))
    chance = (weights / weights.groupby(games.trial).transform("sum")).to_numpy()
    together = games.trial.to_numpy()[:, None] == games.trial.to_numpy()
    w = np.diag(chance) - np.outer(chance, chance) * together
    x = np.c_[people, past_by_hand(games)]
    rest = seats - x @ np.linalg.pinv(x.T @ w @ x, 1e-10) @ x.T @ w @ seats
    score, covariance = rest.T @ (games.wins - chance), rest.T @ w @ rest

    expected = score[1:] @ np.linalg.solve(covariance[1:, 1:], score[1:])
    assert stats.equal_seats(games).statistic == pytest.approx(expected, rel=1e-3)
    expected = score[2] ** 2 / covariance[2, 2]
    assert stats.seat_effect(games, 2).statistic == pytest.approx(expected, rel=1e-3)


def test_a_tied_trials_variance_is_its_squared_score():
    # Seats 0 and 1 win together 30 times and lose together 10 times, so each score is 1/2.
    games = nights.frame(np.zeros((40, 4), int), (np.arange(40) < 30)[:, None] == [1, 1, 0, 0])
    # Then seats 0, 1 and 2 of 7 win together 10 times, with a score of 4/7.
    more = nights.frame(np.zeros((10, 7), int), np.tile(np.arange(7) < 3, (10, 1)))
    games = pd.concat([games, more.assign(trial=more.trial + 40)]).drop(columns="person")
    expected = (20 / 2 + 10 * 4 / 7) ** 2 / (40 / 4 + 10 * (4 / 7) ** 2)
    assert stats.seat_effect(games, 0).statistic == pytest.approx(expected)


def test_each_person_with_no_name_is_someone_new():
    games = nights.some_unnamed(np.random.default_rng(1), 1)
    fresh = games.assign(person=games.person.fillna(pd.Series(100 + games.index)))
    for test in stats.equal_seats, stats.seat_effect:
        assert test(games).statistic == pytest.approx(test(fresh).statistic, rel=1e-4)
    # One person wins nine games in ten when starting, and half of the rest, against the unnamed.
    people = np.array([[0, 1]] * 50 + [[1, 0]] * 50)
    first_won = np.r_[np.arange(50) < 45, np.arange(50) < 25]
    order = np.random.default_rng(1).permutation(100)
    games = nights.frame(people[order], np.c_[first_won, ~first_won][order])
    assert stats.seat_effect(games, 0).pvalue < 0.001
    assert stats.seat_effect(games.replace({"person": {1: np.nan}}), 0).pvalue == 1


def test_trials_are_taken_in_order_of_date_and_then_of_number():
    games = nights.winner_starts(np.random.default_rng(1), 2, tables=1, games=60)
    games["date"] = pd.Timestamp("2020-01-01") + pd.to_timedelta(games.trial // 20, "D")
    expected = stats.equal_seats(games).statistic
    assert stats.equal_seats(games.sort_values("person")).statistic == pytest.approx(expected)
    # Newest first, with names for the games and the time of day.
    timed = games.assign(trial=games.trial.astype(str))
    timed["date"] += pd.to_timedelta(games.trial, "min")
    assert stats.equal_seats(timed[::-1]).statistic == pytest.approx(expected)
    assert Games.of(games).to_frame().date.equals(games.date)


def test_records_are_tested_as_their_tally_is():
    game = cs.ChaseTheAce(4)
    played, tally = cs.records(game, 500, rng=1), cs.simulate(game, 500, rng=1)
    assert stats.equal_seats(played) == stats.equal_seats(tally)
    table = stats.by_seat(played)
    assert table.observed.tolist() == tally.counts.tolist()
    np.testing.assert_allclose(table.high * table.expected / 500, stats.intervals(tally).high)
    assert stats.seat_effect(played).observed == tally.counts[-1]


def test_without_people_or_ties_the_statistic_is_cochrans():
    marks = np.eye(4, dtype=bool)[np.random.default_rng(1).integers(0, 4, 200)]
    games = nights.frame(np.zeros(marks.shape, int), marks, "wins").drop(columns="person")
    # A game that nobody won says nothing, but makes the tables differ.
    drawn = pd.DataFrame({"trial": -1, "seat": [0, 1], "wins": False})
    result = stats.equal_seats(pd.concat([games, drawn]))
    assert result.statistic == pytest.approx(cochrans_q(marks).statistic)
    assert result.method.startswith("conditional logit")


def test_two_teams_have_one_degree_of_freedom():
    marks = (np.arange(6) % 2 == 0) == (np.arange(400) < 220)[:, None]
    people = np.argsort(np.random.default_rng(1).random(marks.shape))
    result = stats.equal_seats(nights.frame(people, marks, "wins"))
    assert result.df == 1
    # Allowing for people and past results moves the score by a fraction of a standard error.
    assert result.statistic**0.5 == pytest.approx((220 - 200) / 10, abs=0.3)
    assert result.pvalue == pytest.approx(chi2.sf(result.statistic, result.df))


def test_a_weak_host_and_a_league_show_no_curse():
    host = nights.one_table(np.random.default_rng(1), 1, 200, share=0.8)
    assert stats.seat_effect(host.drop(columns="person")).pvalue < 0.01
    league = nights.loser_deals(np.random.default_rng(1), 1, tables=100)
    for night in host, league:
        assert min(stats.seat_effect(night).pvalue, stats.equal_seats(night).pvalue) > 0.001
    assert stats.seat_effect(league).method.startswith("Mantel-Haenszel")


def test_a_ladder_on_which_each_person_starts_against_the_next_shows_nothing():
    # Skills that fall steadily would explain any results, and only the prior says otherwise.
    people = np.arange(100)[:, None] + [0, 1]
    games = nights.played(np.random.default_rng(1), people, -np.arange(101) / 2, 1)
    assert stats.seat_effect(games, 0).method.startswith("conditional logit")
    assert stats.seat_effect(games, 0).pvalue == 1


def test_random_seats_is_offered_only_where_the_default_can_tell_little():
    rng = np.random.default_rng(1)
    strangers, regulars = nights.strangers(rng, 1), nights.club(rng, 1)
    for test in stats.seat_effect, stats.equal_seats:
        assert str(test(strangers)).startswith("Seat and person can hardly be told apart")
        assert "random_seats=True" in test(strangers).caveats
        assert "told apart" not in str(test(strangers, random_seats=True))
        assert not test(regulars).caveats
        assert "little information in so few games" in str(
            test(regulars[regulars.trial < 8].drop(columns="person").iloc[:-1])
        )
    with pytest.raises(TypeError, match="random_seats must be True or False"):
        stats.seat_effect(regulars, random_seats="no")


def test_one_person_who_always_starts_cannot_be_told_from_the_seat():
    won = np.eye(4, dtype=bool)[[0] * 95 + [1, 2, 3, 1, 2]]
    games = nights.frame(np.tile(np.arange(4), (100, 1)), won)
    verdict, ax = "Seat and person cannot be told apart", cs.plot.seats(games)
    assert ax.get_title() == verdict
    assert "skill" not in " ".join(text.get_text() for text in ax.texts)
    assert str(stats.equal_seats(games)).startswith(verdict)
    assert str(effect := stats.seat_effect(games, 0)).startswith(verdict)
    assert np.isnan([effect.adjusted, effect.odds_ratio]).all()


def test_the_seat_that_cannot_be_told_from_its_person_is_named():
    others = 1 + (np.arange(90)[:, None] + np.arange(3)) % 3
    won = np.eye(4, dtype=bool)[np.tile([0] * 7 + [1, 2, 3], 9)]
    games = nights.frame(np.c_[np.zeros(90, int), others], won)
    verdict = "Seat and person cannot be told apart for seat 0"
    assert str(stats.equal_seats(games)).startswith(verdict)
    assert cs.plot.seats(games).get_title() == verdict


def test_the_test_of_all_seats_says_which_differs_and_which_way():
    games = nights.club(np.random.default_rng(1), 1 / 4, games=400)
    games["seat"] = (games.seat + 2) % 4
    assert "Most clearly, seat 2 wins less often" in str(stats.equal_seats(games))
    assert cs.plot.seats(games, first_seat=1).get_title().endswith("seat 3 wins less often")


def test_the_figure_draws_by_seat_and_claims_what_the_test_does():
    file = ROOT / "data" / "examples" / "simulated_scores.csv"
    games = cs.read_games(
        file, trial="game", seat="seat", person="player", outcome="score", wins="highest"
    )
    for frame in games, games.drop(columns="person"):
        ax = cs.plot.seats(frame)
        np.testing.assert_allclose(
            ax.lines[0].get_ydata().astype(float), stats.by_seat(frame).ratio
        )
        assert ("do not all" in ax.get_title()) == (stats.equal_seats(frame).pvalue < 0.05)
    assert "do not all" in ax.get_title()


def test_the_figure_takes_random_seats():
    games = nights.strangers(np.random.default_rng(1), 3)
    assert cs.plot.seats(games, random_seats=True).get_title().endswith("seat 0 wins more often")
    assert "told apart" in cs.plot.seats(games[games.trial < 150]).get_title()


@pytest.mark.slow
@pytest.mark.parametrize("name", nights.DESIGNS)
def test_fair_seats_raise_few_false_alarms(name):
    for alarms in nights.alarms(name, 1, 60).T:
        assert_at_most(alarms, 0.05)


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", ["Twelve regulars, 100 games", "The winner starts, in one long match"]
)
def test_intervals_cover_a_large_ratio(name):
    given, covered = nights.intervals(name, 4, 60).T
    assert given.all()
    assert_at_most(~covered, 0.05)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda night: night.assign(seat=night.seat - 1), "seats in games must be from 0"),
        (lambda night: night.assign(loses=2), "true or false"),
        (lambda night: night.assign(person="A"), "a person twice"),
        (lambda night: night.assign(trial=range(len(night))), "equal_rates"),
    ],
)
def test_games_that_cannot_be_right_are_refused(change, message):
    with pytest.raises(ValueError, match=message):
        stats.seat_effect(change(NIGHT))


def ragged_games(rng):
    """Make a few games with any of ties, draws, lone players, and missing names and seats."""
    games, size = rng.integers(2, 30), rng.integers(2, 6)
    people = nights.drawn(rng, games, size + rng.choice([0, 1, 20]), size)
    people[1:][np.arange(size) >= rng.choice([1, 2, size, size], (games - 1, 1))] = -1
    frame = nights.frame(people, rng.random(people.shape) < rng.choice([0, 0.3, 0.5, 1]), "loses")
    if rng.random() < 0.3:
        frame["person"] = frame.person.where(frame.person > 0)
    if rng.random() < 0.3:
        frame["seat"] = frame.seat.where(frame.seat < rng.integers(1, 3))
    return frame


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(25))
def test_on_any_games_the_interval_agrees_with_the_test(seed):
    games, random_seats = ragged_games(np.random.default_rng(seed)), seed % 3 == 0
    effect = stats.seat_effect(games, 0, random_seats=random_seats)
    assert 0 < stats.equal_seats(games, random_seats=random_seats).pvalue <= 1
    if not np.isnan(effect.odds_ratio):
        assert effect.low <= effect.odds_ratio <= effect.high
        assert (effect.low <= 1 <= effect.high) == (effect.pvalue >= 0.05)
