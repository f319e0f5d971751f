import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import cardstats as cs
from tests.expecting import batch_of

GAME = cs.Knockout(cs.ChaseTheAce(3, strategy=lambda turn: 1 / turn.held))


class Interrupting(ThreadPoolExecutor):
    """Stands in for Ctrl-C, after a number of blocks."""

    blocks = 5

    def submit(self, *arguments):
        self.blocks -= 1
        if not self.blocks:
            raise KeyboardInterrupt
        return super().submit(*arguments)


def test_an_interrupted_run_resumes_with_the_files_seed():
    with Interrupting(1) as executor, pytest.raises(KeyboardInterrupt):
        cs.simulate(GAME, 3e6, start=7, executor=executor, workers=1, checkpoint="run.json")
    part = cs.load("run.json")
    assert batch_of(GAME) < part.trials < 3e6
    whole = cs.simulate(GAME, 3e6, start=7, checkpoint="run.json")
    assert whole == cs.load("run.json") == cs.simulate(GAME, 3e6, start=7, rng=part.seed)


def test_more_trials_extend_a_run_and_the_same_call_plays_nothing():
    cs.simulate(GAME, 1000, rng=1, checkpoint="runs/run.json")
    longer = cs.simulate(GAME, 5000, checkpoint="runs/run.json")
    assert longer == cs.simulate(GAME, 5000, rng=1)
    with ThreadPoolExecutor() as closed:
        pass
    assert cs.simulate(GAME, 5000, executor=closed, checkpoint="runs/run.json") == longer


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"game": cs.Knockout(cs.ChaseTheAce(3))}, "different game"),
        ({"rng": 2}, "seed 1, not 2"),
        ({"trials": 999}, "already holds 1,000 trials"),
        ({"start": 1000}, "starts at trial 0"),
    ],
)
def test_a_different_run_is_refused_and_the_file_is_kept(change, message):
    call = {"game": GAME, "trials": 1000, "rng": 1, "checkpoint": "run.json"}
    saved = cs.simulate(**call)
    with pytest.raises(ValueError, match=message):
        cs.simulate(**call | change)
    assert cs.load("run.json") == saved
    assert cs.simulate(**call | change, overwrite=True) == cs.load("run.json") != saved


def test_an_unwritable_checkpoint_is_refused_before_any_work():
    Path("file").touch()
    with pytest.raises(OSError, match="cannot be written"):
        cs.simulate(GAME, 1e15, checkpoint="file/run.json")


@pytest.mark.slow
def test_a_run_killed_outright_at_any_moment_ends_with_the_same_counts():
    # With no pause between saves, most kills land in the middle of one.
    script = (
        "import cardstats as cs; from cardstats.experiments.checkpoints import Checkpoint;"
        "Checkpoint.is_due = lambda self: True;"
        "from cardstats.experiments import blocks; blocks.THREAD_BLOCK_SECONDS = 0;"
        "cs.simulate(cs.ChaseTheAce(), 1e15, checkpoint='run.json')"
    )
    played = 0
    for delay in np.random.default_rng(1).uniform(0, 0.1, 5):
        with subprocess.Popen([sys.executable, "-c", script]) as process:
            try:
                while not Path("run.json").exists() or cs.load("run.json").trials == played:
                    assert process.poll() is None
                    time.sleep(0.01)
                time.sleep(delay)
            finally:
                process.kill()
        played = cs.load("run.json").trials
    resumed = cs.simulate(cs.ChaseTheAce(), played + 10**6, checkpoint="run.json")
    assert resumed == cs.simulate(cs.ChaseTheAce(), played + 10**6, rng=resumed.seed)
