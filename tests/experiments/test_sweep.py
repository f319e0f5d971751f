import pandas as pd
import pytest

import cardstats as cs
from tests.expecting import assert_at_most, assert_rates, reference


def test_the_worst_seat_depends_on_the_size_of_the_table():
    rates = cs.sweep({"stated": [cs.ChaseTheAce(n) for n in (2, 5, 6, 25, 26)]})
    assert list(rates)[:8] == ["label", "players", "seat", "rate", "low", "high", "exact", "event"]
    worst = cs.stats.worst_seats(rates)
    assert worst.before_dealer.tolist() == [0, 0, 1, 1, 0]
    assert (worst.clear & worst.exact).all()


def test_a_sweep_simulates_only_what_it_cannot_solve():
    games = {"script": cs.BlogScript(), "stated": [cs.ChaseTheAce(10)]}
    rates = cs.sweep(games, 1e6, rng=1)
    script, stated = (rates[rates.label == label] for label in games)
    assert (stated.exact & (stated.low == stated.high)).all()
    assert (~script.exact & (script.low < script.rate) & (script.rate < script.high)).all()
    assert_rates(script.rate.to_numpy() * 1e6, 1e6, reference("blog_script").losses / 2e9)
    assert rates.equals(cs.sweep(games, 1e6, rng=rates.attrs["seed"]))


def test_a_fair_table_has_no_clear_worst_seat():
    rates = cs.sweep({"fair": cs.ChaseTheAce(6, strategy=cs.Threshold(0))})
    assert not cs.stats.worst_seats(rates).clear.any()


def test_noise_names_no_worst_seat_and_is_bounded():
    fair = [cs.ChaseTheAce(n, strategy=cs.Threshold(0)) for n in range(2, 9)]
    sweeps = (cs.sweep({"fair": fair}, 1000, exact=False, rng=seed) for seed in range(40))
    summaries = list(map(cs.stats.worst_seats, sweeps))
    assert_at_most([each.seat.notna().any() for each in summaries], 0.05)
    assert_at_most([(each.excess_low > 1).any() for each in summaries], 0.05)
    assert all((each.excess_high > each.excess).all() for each in summaries)


def test_the_limits_of_a_simulated_excess_hold_the_exact_one():
    games = {"stated": [cs.ChaseTheAce(n) for n in range(2, 9)]}
    exact = cs.stats.worst_seats(cs.sweep(games)).excess
    rough = cs.stats.worst_seats(cs.sweep(games, 1e5, exact=False, rng=1))
    assert ((rough.excess_low > 1) & (rough.excess_low < exact) & (exact < rough.excess_high)).all()


def test_joined_sweeps_cannot_hold_one_table_twice():
    rates = cs.sweep({"stated": cs.ChaseTheAce(3)})
    with pytest.raises(ValueError, match="two tables of 3 players"):
        cs.stats.worst_seats(pd.concat([rates, rates]))


def test_a_label_cannot_hold_two_games_of_one_size():
    with pytest.raises(ValueError, match="two games for 3 players"):
        cs.sweep({"both": [cs.ChaseTheAce(3), cs.ChaseTheAce.cuckoo(3)]})


def test_a_sweep_keeps_each_game_with_its_own_answer_however_it_is_found():
    too_large = cs.ChaseTheAce(30, strategy=cs.Threshold(12))
    games = [cs.ChaseTheAce(12), cs.Knockout(cs.ChaseTheAce(3)), too_large, cs.ChaseTheAce(2)]
    tables = cs.sweep({"mixed": games}, 1000, rng=1).groupby("players", sort=False)
    assert tables.exact.all().to_dict() == {12: True, 3: True, 30: False, 2: True}
    for game in games[0], games[1], games[3]:
        assert tables.get_group(game.players).rate.tolist() == cs.solve(game).probabilities.tolist()
