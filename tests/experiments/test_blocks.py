import json
import multiprocessing
import os
import re
import signal
import subprocess
import sys
import time
from concurrent.futures import (
    BrokenExecutor,
    Executor,
    Future,
    ProcessPoolExecutor,
    ThreadPoolExecutor,
)
from contextlib import ExitStack
from pathlib import Path

import pytest

import cardstats as cs
from cardstats.experiments import _simulate as simulation
from tests.cli.running import run
from tests.expecting import batch_of

GAMES = [cs.ChaseTheAce(5, strategy=lambda turn: turn.held / 13), cs.BlogScript(), cs.OldMaid(3)]


@pytest.fixture(scope="module")
def client():
    from distributed import Client, LocalCluster

    where = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, threads_per_worker=1, **where) as cluster, Client(cluster) as it:
        yield it


@pytest.mark.slow
def test_threads_processes_and_a_cluster_give_identical_counts(client):
    spawning = multiprocessing.get_context("spawn")
    with ThreadPoolExecutor(3) as threads, ProcessPoolExecutor(2, spawning) as processes:
        for game in GAMES:
            alone = cs.simulate(game, 5 * batch_of(game) + 3, rng=1, workers=1)
            for executor in threads, processes, client.get_executor():
                assert cs.simulate(game, alone.trials, rng=1, executor=executor) == alone


@pytest.mark.slow
def test_the_command_line_reaches_a_scheduler(client):
    address = client.scheduler.address
    done = run(f"simulate old-maid -n 1e5 --seed 1 --json --scheduler {address}")
    assert (
        json.loads(done.stdout)["counts"] == cs.simulate(cs.OldMaid(), 1e5, rng=1).counts.tolist()
    )


@pytest.mark.slow
def test_a_worker_killed_mid_run_costs_no_trials(client):
    victim = next(iter(client.run(os.getpid).values()))

    class Killing(Executor):
        inner, submitted = client.get_executor(), 0

        def submit(self, *arguments):
            self.submitted += 1
            if self.submitted == 20:
                os.kill(victim, getattr(signal, "SIGKILL", signal.SIGTERM))  # Windows lacks it.
            return self.inner.submit(*arguments)

    executor = Killing()
    tally = cs.simulate(cs.ChaseTheAce(), 5e8, rng=1, executor=executor, workers=2)
    assert executor.submitted > 20
    assert victim not in client.run(os.getpid).values()
    assert tally == cs.simulate(cs.ChaseTheAce(), 5e8, rng=1)


def test_work_in_flight_is_bounded_and_is_cancelled_on_ctrl_c():
    class Stalled(Future):
        def result(self, timeout=None):
            raise KeyboardInterrupt

    class Recording(Executor):
        def submit(self, *arguments):
            futures.append(Stalled())
            return futures[-1]

    futures = []
    with pytest.raises(KeyboardInterrupt):
        cs.simulate(cs.ChaseTheAce(), 1e13, executor=Recording(), workers=3)
    assert len(futures) == 6
    assert all(future.cancelled() for future in futures)


def test_a_worker_that_deals_differently_refuses_its_block():
    with pytest.raises(ValueError, match="same cardstats everywhere"):
        simulation.count_block(cs.OldMaid(), simulation.DEALING_VERSION + 1, 1, 0, 10)


@pytest.mark.slow
def test_counts_stay_right_past_2_to_the_32():
    game = cs.ChaseTheAce(2, deck=cs.Deck(2, 16), strategy=cs.Threshold(0))
    tally = cs.simulate(game, 6e9, rng=1)
    assert tally.counts.min() > 2**32
    assert cs.stats.fit(tally, cs.solve(game, joint=True)).pvalue > 1e-4


def test_a_rerun_is_never_taken_for_the_cancelled_run_before_it():
    class Recording(ThreadPoolExecutor):
        def submit(self, *arguments):
            calls.append(arguments)
            return super().submit(*arguments)

    calls = []
    with Recording() as executor:
        first, second = (cs.simulate(GAMES[0], 10, rng=1, executor=executor) for _ in range(2))
    assert first == second
    assert calls[0] != calls[1]  # Dask names a task after its arguments.


@pytest.mark.parametrize(
    ("checkpoint", "kept"), [("run.json", r"saved in run\.json"), (None, "nothing is saved")]
)
def test_cancelled_work_is_explained(checkpoint, kept):
    class Cancelling(ThreadPoolExecutor):
        blocks = 0

        def submit(self, *arguments):
            self.blocks += 1
            if self.blocks == 1:
                return super().submit(*arguments)
            (future := Future()).cancel()
            return future

    with Cancelling() as pool, pytest.raises(BrokenExecutor, match=f"cancelled the work.*{kept}"):
        cs.simulate(cs.ChaseTheAce(), 1e12, executor=pool, checkpoint=checkpoint)
    assert not checkpoint or cs.load(checkpoint).trials


FROM_PYTHON = """
import sys, cardstats as cs, distributed
executor = distributed.Client(sys.argv[-1], timeout=10).get_executor()
cs.simulate(cs.ChaseTheAce(), 1e15, checkpoint="run.json", executor=executor)
"""


@pytest.mark.slow
@pytest.mark.parametrize("from_python", [False, True])
def test_a_dead_scheduler_stops_the_run_with_its_cause_and_a_saved_file(from_python):
    def start(stack, line):
        pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
        process = stack.enter_context(
            subprocess.Popen([sys.executable, "-m", *line.split()], **pipes)
        )
        stack.callback(process.kill)
        return process

    def wait_for(name, process):
        while not (Path(name).exists() and Path(name).stat().st_size):
            assert process.poll() is None
            time.sleep(0.05)

    local = "--host 127.0.0.1 --dashboard-address 127.0.0.1:0 --scheduler-file where.json"
    with ExitStack() as stack:
        scheduler = start(stack, f"dask scheduler --port 0 {local}")
        wait_for("where.json", scheduler)
        start(stack, f"dask worker --no-nanny --nthreads 1 {local}")
        address = json.loads(Path("where.json").read_text())["address"]
        line = f"cardstats simulate chase-the-ace -n 1e15 --save run.json --scheduler {address}"
        Path("script.py").write_text(FROM_PYTHON)
        command = start(stack, f"script {address}" if from_python else line)
        wait_for("run.json", command)
        scheduler.kill()
        _, err = command.communicate(timeout=60)
    said = [line for line in err.splitlines() if not line.startswith("Waiting for a worker")]
    if from_python:
        assert re.search(r"BrokenExecutor: .*its scheduler.*saved in run\.json", err), err
    else:
        assert (command.returncode, len(said)) == (2, 1), err
        assert "dropped the work" in said[0]
    assert cs.load("run.json").trials
