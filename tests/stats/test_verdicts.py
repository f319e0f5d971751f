import pytest

import cardstats as cs
from cardstats import stats
from tests.stats.tallies import EXACT, from_log, views

BLOG = cs.datasets.blog()


def test_the_posts_table_gives_the_reference_statistics():
    result = stats.equal_seats(BLOG)
    assert (round(result.statistic, 2), result.df) == (219_789.58, 9)
    assert round(result.log10_pvalue, 1) == -47_710.1
    assert result.pvalue > 0
    assert round(stats.compare(BLOG, -2, -1).pvalue, 4) == 0.0446


@pytest.mark.parametrize(
    "log",
    [[[0, 0, 0]] * 9, [[1, 1, 1]] * 9, [[1, 1, 0]] * 9, [[1, 0, 0], [0, 1, 0]] * 200, [[0, 1, 0]]],
    ids=["no losses", "all always lose", "two always together", "one never loses", "one hand"],
)
def test_degenerate_tallies_never_give_nan(log):
    for tally in views(log):
        results = [stats.equal_seats(tally), stats.compare(tally, 0, 1), stats.compare(tally, 2)]
        results += [stats.trend(tally), stats.highest_seat(tally), stats.fit(tally, from_log(log))]
        for result in results:
            assert 0 < result.pvalue <= 1
            assert "nan" not in f"{result} {result!r}"
        assert results[-1].pvalue == 1
        assert stats.pairwise(tally).notna().all(axis=None)
        measure = "share" if tally.counts.any() else "rate"
        assert stats.intervals(tally, measure=measure).notna().all(axis=None)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: stats.compare(BLOG, 9, -1), "different seats"),
        (lambda: stats.compare(BLOG, 10), "a must be a whole number from -10 to 9"),
        (lambda: stats.compare(cs.Tally.from_counts([0, 0]), 0, 1), "no losses"),
        (lambda: stats.intervals(BLOG, confidence_level=95), "confidence_level"),
        (lambda: stats.intervals(BLOG, measure="percent"), "measure"),
        (lambda: stats.intervals(cs.Tally.from_counts([1, 2])), "rates are unknown"),
        (lambda: stats.intervals(cs.Tally.from_counts([0, 0], 5), measure="share"), "no losses"),
        (lambda: stats.equal_seats([1, 2]), "tally must be a Tally"),
        (lambda: stats.equal_seats(BLOG, method="wald"), "method"),
        (lambda: stats.power(EXACT, 8, 9, 0), "trials"),
        (lambda: stats.largest_gap(cs.Tally.from_counts([0, 0])), "no losses"),
        (lambda: stats.difference(BLOG, cs.Tally.from_counts([1, 2], 3)), "10 seats.* at 2"),
        (lambda: stats.difference(BLOG, cs.Tally.from_counts(BLOG.counts)), "number of trials"),
        (lambda: stats.difference(*[cs.simulate(EXACT.game, 9, rng=1)] * 2), "share trials"),
        (lambda: stats.one_seat(13, 12, EXACT), "count .* 0 to 12"),
        (lambda: stats.trials_needed(cs.Tally.from_counts([5, 6], 11), 0, 1), "larger tally"),
        (
            lambda: stats.trials_needed(cs.solve(cs.ChaseTheAce(strategy=cs.Threshold(0))), 0, 1),
            "same chance",
        ),
    ],
)
def test_bad_questions_are_refused_with_the_reason(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()
