import numpy as np
from hypothesis import strategies as st

import cardstats as cs

EXACT = cs.solve(cs.ChaseTheAce(10), joint=True)
LOG = (np.random.default_rng(1).random((500, 4)) < [0.2, 0.25, 0.3, 0.22]).astype(int)


def from_log(log):
    log = np.asarray(log)
    return cs.Tally.from_counts(log.sum(axis=0), len(log), joint=log.T @ log)


logs = st.integers(2, 5).flatmap(
    lambda seats: st.lists(st.tuples(*[st.integers(0, 1)] * seats), min_size=1, max_size=40)
)


def views(log):
    full = from_log(log)
    yield full
    yield cs.Tally.from_counts(full.counts, full.trials)
    if full.counts.any():
        yield cs.Tally.from_counts(full.counts)
        yield cs.Tally.from_counts(full.counts, joint=full.joint)
