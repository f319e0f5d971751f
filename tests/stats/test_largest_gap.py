from itertools import permutations

import pytest
from hypothesis import given

from cardstats import stats
from tests.stats.tallies import logs, views


@given(logs)
def test_the_largest_gap_bounds_every_pairs_interval(log):
    for tally in views(log):
        gap = stats.largest_gap(tally)
        pairs = permutations(range(tally.players), 2)
        assert gap.high == pytest.approx(max(stats.compare(tally, a, b).high for a, b in pairs))
        table = stats.pairwise(tally)
        assert 0 <= gap.low <= max(0, table.low.max(), -table.high.min()) + 1e-12
        assert gap.low <= gap.observed <= gap.high
