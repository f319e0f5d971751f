"""Playing a range of trials as blocks on an executor.

Counts do not depend on where blocks begin and end, so their size can follow the clock: long enough
to hide the cost of handing one out, and short enough for Ctrl-C and a progress bar.
"""

import time
from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future
from contextlib import suppress
from typing import NamedTuple, TypeVar
from uuid import uuid4

from cardstats.engines.contracts import Simulator
from cardstats.threads import WAKE_SECONDS, DaemonPool, ThisThread, cores

MOST_GROWTH = 8  # A short block is timed too roughly to plan a much longer one.
THREAD_BLOCK_SECONDS, EXECUTOR_BLOCK_SECONDS = 0.1, 0.5
Result = TypeVar("Result")
Work = Callable[[int, int], Result]  # It plays the trials from one number up to another.


class Pool(NamedTuple):
    """Where blocks are played, how many are handed out at once, and how long each should take."""

    executor: Executor
    in_flight: int
    seconds: float


def local_pool(engines: Sequence[Simulator], workers: int | None = None) -> Pool:
    """Return the threads that suit these engines: by default, one for each core."""
    if not all(engine.is_compiled for engine in engines):
        return Pool(ThisThread(), 1, THREAD_BLOCK_SECONDS)
    workers = workers or cores()
    return Pool(DaemonPool(workers), 2 * workers, THREAD_BLOCK_SECONDS)


def _timed(work: Work[Result], start: int, stop: int, call: str) -> tuple[Result, float]:
    """Play and time a block. `call` is unique, so Dask never reuses an earlier, cancelled task."""
    began = time.perf_counter()
    return work(start, stop), time.perf_counter() - began


def _check_scheduler(executor: Executor) -> None:
    if getattr(getattr(executor, "_client", None), "status", "running") != "running":
        raise BrokenExecutor("the Dask client has lost its scheduler") from None


def _result(future: Future[Result], executor: Executor) -> Result:
    """Wait for a block, waking so that Ctrl-C works on Windows and a dead cluster is noticed."""
    while not future.done():
        with suppress(TimeoutError):
            return future.result(WAKE_SECONDS)
        # Dask's executor can leave its futures pending for ever once its scheduler has gone.
        _check_scheduler(executor)
    return future.result()


def played_blocks(
    work: Work[Result], batch: int, trials: range, pool: Pool
) -> Generator[tuple[range, Result], None, None]:
    """Yield each block's trials and result, in order."""
    executor, in_flight, seconds = pool
    pending: deque[tuple[range, Future[tuple[Result, float]]]] = deque()
    start, batches, call = trials.start, 1, uuid4().hex
    try:
        while pending or start < trials.stop:
            while start < trials.stop and len(pending) < in_flight:
                # Blocks shrink towards the end, so that the workers finish together.
                share = (trials.stop - start) // (in_flight * batch) + 1
                stop = min((start // batch + min(batches, share)) * batch, trials.stop)
                future = executor.submit(_timed, work, start, stop, call)
                pending.append((range(start, stop), future))
                start = stop
            counted, took = _result(pending[0][1], executor)
            block, _ = pending.popleft()
            growth = min(MOST_GROWTH, seconds / max(took, 1e-9))
            batches = max(1, int(len(block) * growth / batch))
            yield block, counted
    except Exception as error:
        _check_scheduler(executor)
        if isinstance(error, CancelledError):  # It has no message of its own.
            raise BrokenExecutor(
                "the executor cancelled the work, as Dask does when it loses its scheduler"
            ) from None
        raise
    finally:
        for _, future in pending:
            future.cancel()
