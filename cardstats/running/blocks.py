"""Playing a range of trials as blocks on an executor.

Counts do not depend on where blocks begin and end, so their size can follow the clock: long enough
to hide the cost of handing one out, and short enough for Ctrl-C and a progress bar.
"""

import time
from collections import deque
from collections.abc import Generator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import suppress
from typing import TypeVar
from uuid import uuid4

from cardstats.engines.choosing import simulator_for
from cardstats.engines.engine import Counted
from cardstats.games.playable import Playable
from cardstats.mistakes import BadValue
from cardstats.streams.philox import DEALING_VERSION

MOST_GROWTH = 8  # A short block is timed too roughly to plan a much longer one.
WAKE_SECONDS = 0.5
Result = TypeVar("Result")


def _play_block(
    game: Playable, dealing: int, seed: int, start: int, stop: int, call: str = ""
) -> tuple[Counted, float]:
    """Play and time a block. `call` keeps Dask from taking it for an earlier, cancelled one."""
    if dealing != DEALING_VERSION:
        raise BadValue(
            f"a worker has dealing version {DEALING_VERSION}, but the run has {dealing}; "
            "install the same cardstats everywhere"
        )
    game.check_unchanged()
    began = time.perf_counter()
    return simulator_for(game).count(game, seed, start, stop), time.perf_counter() - began


def _result(future: Future[Result], executor: Executor) -> Result:
    """Wait for a block, waking so that Ctrl-C works on Windows and a dead cluster is noticed."""
    while not future.done():
        with suppress(TimeoutError):
            return future.result(WAKE_SECONDS)
        # Dask's executor can leave its futures pending for ever once its scheduler has gone.
        if getattr(getattr(executor, "_client", None), "status", "running") != "running":
            raise BrokenExecutor("the Dask client has lost its scheduler")
    return future.result()


def played_blocks(
    game: Playable,
    seed: int,
    trials: range,
    executor: Executor,
    in_flight: int,
    seconds: float,
) -> Generator[tuple[int, Counted], None, None]:
    """Yield each block's end and counts, in order, with at most `in_flight` blocks handed out."""
    pending: deque[tuple[int, int, Future[tuple[Counted, float]]]] = deque()
    start, batches, call = trials.start, 1, uuid4().hex
    batch = simulator_for(game).batch(game)
    try:
        while pending or start < trials.stop:
            while start < trials.stop and len(pending) < in_flight:
                # Blocks shrink towards the end, so that the workers finish together.
                share = (trials.stop - start) // (in_flight * batch) + 1
                stop = min((start // batch + min(batches, share)) * batch, trials.stop)
                block = executor.submit(_play_block, game, DEALING_VERSION, seed, start, stop, call)
                pending.append((start, stop, block))
                start = stop
            first, stop, future = pending[0]
            counted, took = _result(future, executor)
            pending.popleft()
            growth = min(MOST_GROWTH, seconds / max(took, 1e-9))
            batches = max(1, int((stop - first) * growth / batch))
            yield stop, counted
    finally:
        for _, _, future in pending:
            future.cancel()
