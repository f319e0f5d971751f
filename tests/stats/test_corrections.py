"""Known answers, worked out apart from cardstats, that each fail if one correction is dropped."""

from math import ceil, hypot, log, sqrt

import numpy as np
import pandas as pd
import pytest
from scipy import special
from scipy.stats import binomtest, chi2, chisquare, norm, t
from statsmodels.stats.proportion import proportion_confint

import cardstats as cs
from cardstats import stats
from cardstats.stats.confidence_sequences import SHARE_PRIOR, anytime_interval

counts = cs.Tally.from_counts


def exact_limits(count, trials, alpha=0.05):
    return proportion_confint(count, trials, alpha, "beta")


def tally_of(*kinds):
    """Make a tally from pairs of a number of trials and each seat's 0 or 1 in them."""
    rows = np.repeat([seats for _, seats in kinds], [trials for trials, _ in kinds], axis=0)
    return counts(rows.sum(axis=0), len(rows), joint=rows.T @ rows), rows


def test_newcombes_limits_each_take_the_margins_on_their_own_side():
    row = stats.difference(counts([56, 0], 70), counts([8, 0], 80)).iloc[0]
    (a_low, a_high), (b_low, b_high) = exact_limits(56, 70), exact_limits(8, 80)
    assert row.low == pytest.approx(0.7 - hypot(0.8 - a_low, b_high - 0.1))
    assert row.high == pytest.approx(0.7 + hypot(a_high - 0.8, 0.1 - b_low))


@pytest.mark.parametrize(("tables", "clear"), [(1, True), (5, False)])
def test_worst_seats_allows_for_every_simulated_rate_in_the_sweep(tables, clear):
    # The rates are 2.5 standard errors from their middle. Two rates need 2.24, and ten need 2.81.
    margin = 0.02 * norm.isf(0.025)
    rows = [
        (label, 2, seat, rate, rate - margin, rate + margin, False)
        for label in range(tables)
        for seat, rate in enumerate([0.45, 0.55])
    ]
    rates = pd.DataFrame(rows, columns=["label", "players", "seat", "rate", "low", "high", "exact"])
    worst = stats.worst_seats(rates.assign(event="loses")).iloc[0]
    assert worst.clear == clear
    assert worst.excess_high == pytest.approx(2 * (0.55 + 0.02 * norm.isf(0.025 / (2 * tables))))


@pytest.mark.parametrize(("pvalue", "named"), [(0.0124, True), (0.0126, False)])
def test_a_contrasts_title_allows_for_the_seats_that_were_looked_at(pvalue, named):
    table = stats.difference(*(cs.Tally.from_counts([n] * 4, trials=100) for n in (30, 20)))
    title = cs.plot.contrast(table.assign(pvalue=[pvalue, 0.5, 0.5, 0.5])).get_title()
    assert ("seat 0" in title) == named


@pytest.mark.parametrize(("rounds", "correction"), [(1, 0.5), (2, 0)])
def test_a_seat_effect_has_a_continuity_correction_if_few_losses_are_expected(rounds, correction):
    # Each of three people deals three times a round, and loses as dealer twice and otherwise once.
    sheet = pd.DataFrame({"dealer": list("ABC" * 3 * rounds), "loser": list("ABCABCBCA" * rounds)})
    result = stats.seat_effect(cs.read_night(sheet, list("ABC")).drop(columns="person"))
    excess, variance = 3 * rounds, 9 * rounds * (1 / 3) * (2 / 3)
    assert result.statistic == pytest.approx((excess - correction) ** 2 / variance, rel=1e-4)


def test_each_game_of_a_sweep_has_trials_of_its_own():
    game = cs.ChaseTheAce(3)
    rates = cs.sweep({"first": game, "second": game}, 1000, exact=False, rng=1)
    runs = [cs.simulate(game, 1000, rng=1, start=start).rates for start in (0, 1000)]
    assert rates.rate.tolist() == np.concatenate(runs).tolist()


def test_the_least_gap_holds_for_all_pairs_at_once():
    tally = counts([100, 200, 210, 300], 810)
    expected = stats.compare(tally, 3, 0, confidence_level=1 - 0.05 / 6).low
    assert stats.largest_gap(tally).low == pytest.approx(expected)


def test_pairwise_intervals_hold_for_all_pairs_at_once():
    tally = counts([100, 200, 210, 300], 810)
    expected = stats.compare(tally, 0, 1, confidence_level=1 - 0.05 / 6)
    assert stats.pairwise(tally).loc[0, ["low", "high"]].tolist() == pytest.approx(
        [expected.low, expected.high]
    )


def test_a_seat_is_ruled_out_as_highest_only_after_allowing_for_its_rivals():
    assert 0.05 / 3 < binomtest(38, 38 + 60).pvalue < 0.05
    assert stats.highest_seat(counts([20, 38, 58, 60], 176)).candidates == (1, 2, 3)


def test_simultaneous_intervals_share_out_the_risk():
    frame = stats.intervals(counts([10, 20, 30, 40], 100), simultaneous=True)
    assert frame.loc[0, ["low", "high"]].tolist() == pytest.approx(exact_limits(10, 100, 0.05 / 4))


def test_a_shares_interval_is_korn_and_graubards():
    tally, rows = tally_of((4, [1, 1, 0]), (3, [0, 1, 1]), (2, [0, 0, 1]), (3, [0, 1, 0]))
    events, share = rows.sum(), 4 / rows.sum()
    effect = (np.sum((rows[:, 0] - share * rows.sum(axis=1)) ** 2) + 1) / (4 * (1 - share) + 1)
    effect *= (t.isf(0.025, len(rows) - 1) / t.isf(0.025, events - 1)) ** 2
    found = stats.intervals(tally, measure="share").loc[0, ["low", "high"]].tolist()
    assert found == pytest.approx(exact_limits(4 / effect, events / effect))


def test_uneven_ties_get_the_estimated_degrees_of_freedom():
    tally, rows = tally_of(
        (22, [1, 1, 0, 0, 0, 0]), (9, [0, 0, 1, 1, 0, 0]), (9, [0, 0, 0, 0, 1, 1])
    )
    centred = rows - rows.mean(axis=1, keepdims=True)
    eigenvalues = np.linalg.eigvalsh(centred.T @ centred)
    rough = eigenvalues.sum() ** 2 / np.sum(eigenvalues**2)
    freedom = 39 * rough / (40 - rough)
    cochran = 5 * np.sum(centred.sum(axis=0) ** 2) / np.sum(centred**2)
    assert stats.equal_seats(tally).pvalue == pytest.approx(chi2.sf(cochran * freedom / 5, freedom))


def test_the_trials_needed_have_fleiss_continuity_correction():
    connor = ((norm.isf(0.025) * sqrt(0.7) + norm.ppf(0.8) * sqrt(0.7 - 0.1**2)) / 0.1) ** 2
    expected = ceil(connor / 4 * (1 + sqrt(1 + 4 / (connor * 0.1))) ** 2)
    assert stats.trials_needed(cs.Chances([0.4, 0.3, 0.3]), 0, 1) == expected


def test_the_least_misfit_allows_for_the_seat_having_been_chosen():
    result = stats.fit(counts([400, 300, 300], 1000), cs.Chances([0.3, 0.35, 0.35]))
    assert result.low == pytest.approx(exact_limits(400, 1000, 0.05 / 3)[0] - 0.3)


def test_small_counts_are_tested_seat_by_seat_with_bonferronis_correction():
    result = stats.fit(counts([9, 2, 1]), cs.Chances([0.3, 0.35, 0.35]))
    assert result.pvalue == pytest.approx(3 * 2 * binomtest(9, 12, 0.3, "greater").pvalue)


def test_without_pair_counts_the_shares_get_most_of_the_risk_but_not_all():
    observed, chances = [340, 290, 370], [0.3, 0.33, 0.37]
    shares = chisquare(observed, 1000 * np.array(chances)).pvalue
    assert stats.fit(counts(observed, 1000), cs.Chances(chances)).pvalue == pytest.approx(
        shares / 0.95
    )


def test_a_confidence_sequence_keeps_part_of_its_risk_for_the_discordant_trials():
    def martingale(lead):
        mixture = special.betaln(500 + lead + SHARE_PRIOR, 500 - lead + SHARE_PRIOR)
        return np.exp(mixture - special.betaln(SHARE_PRIOR, SHARE_PRIOR) + 1000 * log(2))

    tally, _ = tally_of((550, [1, 0]), (450, [0, 1]))
    just_enough = 1 / (0.95 * martingale(50))
    assert anytime_interval(tally, 0, 1, 1.01 * just_enough)[0] > 0
    assert anytime_interval(tally, 0, 1, 0.99 * just_enough)[0] < 0
