import pickle
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cardstats as cs
from cardstats.results import runs

GAME = cs.ChaseTheAce(3)


def test_rates_are_per_hand_and_shares_are_of_all_losses():
    blog = cs.datasets.blog()
    assert (blog.rates[-1], blog.shares[-1]) == (1325231 / 10**7, 1325231 / 11996760)
    assert blog.joint is None
    assert list(blog.to_frame()) == ["count", "share", "rate"]


def test_without_trials_there_are_shares_but_no_rates():
    tally = cs.Tally.from_counts([1, 3])
    assert list(tally.to_frame()) == ["count", "share"]
    assert "unknown" in str(tally)
    with pytest.raises(ValueError, match="rates are unknown"):
        _ = tally.rates


@pytest.mark.parametrize("result", [cs.simulate(GAME, 100, rng=1), cs.solve(GAME, joint=True)])
def test_results_are_immutable_values(result):
    copy = pickle.loads(pickle.dumps(result))
    assert copy == result
    assert hash(copy) == hash(result)
    assert copy != cs.simulate(GAME, 100, rng=2)
    for array in result.joint, copy.joint:
        with pytest.raises(ValueError, match="read-only"):
            array[0, 0] = 0


def test_sums_keep_track_of_seeds_and_trials():
    a, b, c = (cs.simulate(GAME, 10, rng=seed, start=at) for seed, at in [(1, 0), (1, 10), (2, 0)])
    assert ((b + a).runs, (b + a).seed) == (((1, 0, 20),), 1)
    assert sum([a, b, c]).runs == ((1, 0, 20), (2, 0, 10))
    assert (a + c).seed is None
    np.testing.assert_array_equal((a + c).joint, a.joint + c.joint)


def test_a_sum_knows_only_what_both_sides_know():
    total = cs.Tally.from_counts([1, 2], 3, joint=[[1, 0], [0, 2]]) + cs.Tally.from_counts([4, 4])
    assert (total.counts.tolist(), total.trials, total.joint) == ([5, 6], None, None)


@pytest.mark.parametrize(
    ("other", "message"),
    [
        (cs.simulate(GAME, 10, rng=1, start=9), "share trials 9 to 9 of seed 1"),
        (cs.simulate(cs.ChaseTheAce.cuckoo(3), 10, rng=2), "different games"),
        (cs.Tally.from_counts([1, 2, 3]), "different games"),
    ],
)
def test_sums_refuse_shared_trials_and_other_games(other, message):
    with pytest.raises(ValueError, match=message):
        cs.simulate(GAME, 10, rng=1) + other


@pytest.mark.parametrize(
    ("counts", "options", "message"),
    [
        ([1, -2], {}, r"counts\[1\] .* not -2"),
        ([1, 2.5], {}, r"counts\[1\] .* not 2.5"),
        ([1, np.nan], {}, r"counts\[1\] .* not nan"),
        ([1], {}, "number of counts"),
        ([[1, 2]], {}, "must be a list"),
        ([5, 1], {"trials": 4}, "more than the 4 trials"),
        ([1, 1], {"labels": ["A", "A"]}, "different names"),
        ([1, 1], {"joint": [[1, 0], [0, 2]]}, "diagonal"),
        ([1, 1], {"joint": [[1, 1], [0, 1]]}, "symmetric"),
        ([1, 3], {"joint": [[1, 2], [2, 3]]}, "outnumber"),
        ([3, 3], {"trials": 4, "joint": [[3, 1], [1, 3]]}, "more than the 4 trials"),
        ([2, 2, 2], {"trials": 9, "joint": [[2, 2, 2], [2, 2, 0], [2, 0, 2]]}, "contradicts"),
        ([2, 2, 2], {"trials": 4, "joint": np.diag([2, 2, 2])}, "contradicts"),
    ],
)
def test_impossible_counts_are_refused(counts, options, message):
    with pytest.raises(ValueError, match=message):
        cs.Tally.from_counts(counts, **options)


def test_labels_stay_text_in_a_notebook():
    tally = cs.Tally.from_counts([40, 2], 50, labels=["<b>&", "007"])
    for shown in tally, cs.stats.compare(tally, 0, 1):
        assert "&lt;b&gt;&amp;" in shown._repr_html_()
        assert "<b>" not in shown._repr_html_()
        assert "007" in shown._repr_html_()


@pytest.mark.parametrize(
    "counts",
    [
        Counter([3, 3, 0, 2, 3]),
        pd.Series([3, 3, 0, 2, 3]).value_counts(),
        pd.Series([3.0, 3.0, 0.0, 2.0, 3.0]).value_counts(),
        pd.Series({"3": 3, "1": 0, "0": 1, "2": 1}),
    ],
)
def test_counts_keyed_by_seat_number_are_put_in_playing_order(counts):
    assert cs.Tally.from_counts(counts, 5) == cs.Tally.from_counts([1, 0, 1, 3], 5)


def test_counts_keyed_by_name_follow_the_labels():
    counts = Counter(["South", "South", "North"])
    assert cs.Tally.from_counts(counts).labels == ("South", "North")
    tally = cs.Tally.from_counts(counts, joint=[[2, 1], [1, 1]], labels=["North", "East", "South"])
    assert tally.joint.tolist() == [[1, 0, 1], [0, 0, 0], [1, 0, 2]]


def test_wins_are_called_wins_and_never_added_to_losses():
    wins = cs.Tally.from_counts([40, 10, 10], 60, event="wins")
    said = [wins, cs.stats.equal_seats(wins), cs.stats.compare(wins, 0), cs.stats.trend(wins)]
    said += [cs.stats.highest_seat(wins), cs.plot.seats(wins).get_title()]
    assert all(
        "win" in str(each).lower() and "los" not in str(each).replace("closest", "")
        for each in said
    )
    with pytest.raises(ValueError, match="cannot add wins to losses"):
        wins + cs.Tally.from_counts([1, 2, 3], 6)
    with pytest.raises(ValueError, match="counts wins"):
        cs.stats.fit(wins, cs.solve(cs.ChaseTheAce(3)))


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 12), st.integers(1, 4)), max_size=6))
def test_runs_merge_in_any_order_unless_they_share_a_trial(parts):
    given_runs = [runs.Run(seed, start, start + length) for seed, start, length in parts]
    trials = Counter((seed, k) for seed, start, stop in given_runs for k in range(start, stop))
    if trials.total() > len(trials):
        with pytest.raises(ValueError, match="share trials"):
            runs.merged((), given_runs)
        return
    fused = runs.merged((), given_runs)
    assert [(seed, k) for seed, start, stop in fused for k in range(start, stop)] == sorted(trials)
    assert all((seed, stop) not in trials for seed, _, stop in fused)
    assert all(runs.covers(fused, run) for run in given_runs)
    assert not any(runs.covers(fused, run._replace(stop=run.stop + 1)) for run in fused)


def test_many_seeds_are_counted_and_not_listed():
    total = sum(cs.simulate(cs.ChaseTheAce(2), 1, rng=seed) for seed in range(9))
    assert str(total).splitlines()[0] == "Losses in 9 hands of ChaseTheAce(players=2), from 9 seeds"
