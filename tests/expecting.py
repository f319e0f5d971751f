"""Reference tables, and comparisons whose tolerances come from standard errors."""

from pathlib import Path

import numpy as np
import pandas as pd

from cardstats.engines.generic.plain import PlainSimulator
from cardstats.engines.selection import simulator_for

ROOT = Path(__file__).parents[1]
# A right answer strays this far about once in 150,000 comparisons.
STANDARD_ERRORS = 4.5


def reference(name):
    return pd.read_csv(ROOT / "tests" / "reference" / f"{name}.csv")


def assert_rates(counts, trials, chances, reference_trials=np.inf):
    chances = np.asarray(chances, dtype=float)
    error = np.sqrt(np.abs(chances * (1 - chances)) * (1 / trials + 1 / reference_trials))
    gaps = np.abs(np.asarray(counts) / trials - chances)
    assert (gaps <= STANDARD_ERRORS * error + 1e-12).all(), gaps / (error + 1e-300)


def assert_at_most(happened, promised):
    """Check that something happened no more often than promised, give or take 3 standard errors."""
    assert np.mean(happened) <= promised + 3 * np.sqrt(promised * (1 - promised) / len(happened))


def joint_of(replays, players):
    joint = np.zeros((players, players), int)
    for replay in replays:
        joint[np.ix_(replay.seats, replay.seats)] += 1
    return joint


def counted(game, seed, start, stop):
    return simulator_for(game).count(seed, start, stop)


def batch_of(game):
    return simulator_for(game).batch


def assert_kernel_matches_replay(game, seed, start, trials):
    """Check a block's counts, and that it is the sum of its trials played one at a time."""
    assert not isinstance(simulator_for(game), PlainSimulator)
    replays = list(game.replays(seed, start, start + trials))
    for trial, replay in enumerate(replays[:8], start):
        alone = counted(game, seed, trial, trial + 1)
        assert tuple(np.flatnonzero(alone.joint.diagonal())) == replay.seats
    block = counted(game, seed, start, start + trials)
    np.testing.assert_array_equal(block.joint, joint_of(replays, game.players))
    if game.length_name:
        lengths = np.bincount([replay.length for replay in replays])
        np.testing.assert_array_equal(np.trim_zeros(block.lengths, "b"), lengths)
