"""The tests of real results, against slow and independent workings."""

from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from scipy.stats import binomtest, chi2
from statsmodels.discrete.conditional_models import ConditionalLogit
from statsmodels.stats.contingency_tables import cochrans_q

import cardstats as cs
from benchmarks import nights
from cardstats import stats
from cardstats.results.games import Games
from cardstats.stats.permutation import Reorderings, runs_of
from tests.expecting import assert_at_most
from tests.io.test_columns import TABLES
from tests.io.test_nights import sheet
from tests.io.test_read_table import EXAMPLES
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


def test_the_test_of_all_seats_is_the_score_test_of_statsmodels_likelihood():
    games = nights.mixed_sizes(np.random.default_rng(1), 60, 2)
    seats = pd.get_dummies(games.seat, drop_first=True)
    _, score, information = statsmodels_fit(games.assign(had=games.wins), seats, False)
    ours = stats.equal_seats(games)
    assert ours.statistic == pytest.approx(score @ np.linalg.solve(information, score), rel=1e-3)
    assert ours.df == 5


@pytest.mark.parametrize("seat", [-1, 3])
def test_a_seats_effect_is_that_of_statsmodels_likelihood_ties_included(seat):
    assert NIGHT.groupby("trial").loses.sum().max() > 1
    there = NIGHT.seat == (seat + NIGHT.players if seat < 0 else seat)
    best, _, information = statsmodels_fit(NIGHT.assign(had=NIGHT.loses), there, True)
    result, error = stats.seat_effect(NIGHT, seat), np.linalg.inv(information)[-1, -1] ** 0.5
    assert np.log(result.odds_ratio) == pytest.approx(best[-1], abs=1e-4)
    wald = best[-1] + 1.96 * error * np.array([-1, 1])
    np.testing.assert_allclose(np.log([result.low, result.high]), wald, atol=error / 10)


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
    assert result.df == pytest.approx(1, abs=0.01)
    assert result.pvalue == pytest.approx(binomtest(220, 400).pvalue, abs=0.01)
    assert result.pvalue == pytest.approx(chi2.sf(result.statistic, result.df))


@pytest.mark.parametrize("hands", ["AB BB BC CA AA AB BB", "CAB BB BAC AA AC CC CB"])
def test_the_moments_where_the_loser_deals_are_those_of_every_order(hands):
    games = Games.of(cs.read_night(sheet(hands), list("ABC")))
    first, *others = hands.split()
    steps = [
        (hand[1:], following[0]) for hand, following in zip(hands.split(), others, strict=False)
    ]
    counts = []
    for order in permutations(steps):
        dealers = [first[0], *(dealer for _, dealer in order)]
        losers = [*(lost for lost, _ in order), others[-1][1:]]
        pairs = zip(dealers, losers, strict=True)
        seats = [(ord(loser) - ord(dealer) - 1) % 3 for dealer, lost in pairs for loser in lost]
        counts.append(np.bincount(seats, minlength=3))
    excess, covariance = Reorderings(games, games.seat, runs_of(games)).scores
    np.testing.assert_allclose(excess, counts[0] - np.mean(counts, axis=0), atol=1e-12)
    np.testing.assert_allclose(covariance, np.cov(counts, rowvar=False, ddof=0), atol=1e-12)


def test_a_weak_host_and_a_league_show_no_curse():
    host = cs.read_night(TABLES / "host_deals.csv", list("ABCD"))
    assert stats.seat_effect(host.drop(columns="person")).pvalue < 0.01
    league = cs.read_night(TABLES / "league.csv", [f"P{number}" for number in range(24)])
    for night in host, league:
        assert min(stats.seat_effect(night).pvalue, stats.equal_seats(night).pvalue) > 0.1
    assert stats.seat_effect(league).method.startswith("permutation")


def test_a_winner_who_starts_is_also_tested_by_permutation():
    games = nights.league(np.random.default_rng(1), 100, 1).rename(columns={"loses": "wins"})
    assert stats.seat_effect(games.assign(seat=3 - games.seat), 0).pvalue == pytest.approx(
        stats.seat_effect(games).pvalue
    )
    assert stats.seat_effect(games).method.startswith("permutation")


def test_one_rematch_does_not_make_a_league():
    games = nights.strangers(np.random.default_rng(1), 50, 1)
    rematch = nights.league(np.random.default_rng(1), 3, 1, None).rename(columns={"loses": "wins"})
    assert runs_of(Games.of(rematch)) is not None
    assert runs_of(Games.of(pd.concat([games, rematch.assign(trial=rematch.trial + 50)]))) is None


def test_games_that_can_show_little_say_so():
    rng = np.random.default_rng(1)
    host = nights.weak_host(rng, 60, 1, share=1)
    assert all(
        "little information" in str(test(host)) for test in (stats.seat_effect, stats.equal_seats)
    )
    assert "too few games" in str(stats.equal_seats(nights.strangers(rng, 300, 5)))
    assert "too few games" not in str(stats.equal_seats(nights.mixed_sizes(rng, 300, 5)))


def test_the_figure_draws_by_seat_and_claims_what_the_test_does():
    games = cs.read_games(EXAMPLES / "simulated_scores.csv", outcome="score", wins="highest")
    for frame in games, games.drop(columns="person"):
        ax = cs.plot.seats(frame)
        np.testing.assert_allclose(
            ax.lines[0].get_ydata().astype(float), stats.by_seat(frame).ratio
        )
        assert ("do not all" in ax.get_title()) == (stats.equal_seats(frame).pvalue < 0.05)
    assert "do not all" in ax.get_title()


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name in nights.DESIGNS if name != nights.BEYOND_HELP])
def test_fair_seats_raise_few_false_alarms(name):
    for alarms in nights.findings(name, 100, 1, 100):
        assert_at_most(alarms, 0.05)


@pytest.mark.slow
def test_the_interval_where_the_loser_deals_covers_a_doubled_risk():
    covered = nights.covered("The loser deals, 4 hands a table", 1000, 2, 80)
    assert_at_most(np.logical_not(covered), 0.05)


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
