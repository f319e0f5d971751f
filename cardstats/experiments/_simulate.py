"""`simulate`: many trials of a game, counted by seat."""

from concurrent.futures import BrokenExecutor, Executor
from contextlib import ExitStack, closing
from functools import partial
from os import PathLike
from typing import Any, NamedTuple

import numpy as np

from cardstats import checks
from cardstats.engines.contracts import Counted
from cardstats.engines.selection import simulator_for
from cardstats.errors import BadValue
from cardstats.experiments.blocks import (
    EXECUTOR_BLOCK_SECONDS,
    THREAD_BLOCK_SECONDS,
    local_pool,
    played_blocks,
)
from cardstats.games.playable import Playable, check_game
from cardstats.io.files import as_path
from cardstats.progress import progress_bar
from cardstats.results.runs import Run, seed_from
from cardstats.results.tally import Tally, added_histograms
from cardstats.streams.philox import DEALING_VERSION
from cardstats.threads import cores

MOST_WORKERS = 10**5
ASSUMED_WORKERS = 16  # Of an executor, which has no way to say.


class Reached(NamedTuple):
    """How far a run has got. It is replaced in one step, so Ctrl-C cannot catch it half updated."""

    stop: int
    counted: Counted

    def plus(self, stop: int, block: Counted) -> "Reached":
        """Add the next block."""
        joint, lengths = self.counted
        if lengths is not None and block.lengths is not None:
            block = block._replace(lengths=added_histograms(lengths, block.lengths))
        return Reached(stop, block._replace(joint=joint + block.joint))


def count_block(game: Playable, dealing: int, seed: int, start: int, stop: int) -> Counted:
    """Play a block, perhaps on another machine, which must play as this one does."""
    if dealing != DEALING_VERSION:
        raise BadValue(
            f"a worker has dealing version {DEALING_VERSION}, but the run has {dealing}; "
            "install the same cardstats everywhere"
        )
    return simulator_for(game.as_played()).count(seed, start, stop)


def simulate(
    game: Playable,
    trials: float,
    *,
    rng: Any = None,
    start: int = 0,
    workers: int | None = None,
    executor: Executor | None = None,
    progress: bool | None = None,
    checkpoint: str | PathLike[str] | None = None,
    overwrite: bool = False,
) -> Tally:
    """Play many trials of a game, and count how often each seat has the event.

    Trial k depends on the seed and k alone, so the counts are the same however the work is shared.

    Parameters
    ----------
    game : game
        Such as ``ChaseTheAce(players=10)``.
    trials : int
        The number of hands or games, which may be written ``1e7``.
    rng : int or anything that `numpy.random.default_rng` takes, optional
        An int below 2**64 is the seed. Anything else, such as a 128-bit int, starts a numpy
        generator, from which the seed is drawn. The tally records the seed.
    start : int, default 0
        The first trial. Runs of one seed over consecutive trials add up to one long run.
    workers : int, optional
        The number of threads; by default one for each core. With an `executor`, the number of its
        workers to keep busy; by default 16, or one for each core here if that is more.
    executor : concurrent.futures.Executor, optional
        Play the blocks there, such as on a process pool or on Dask's ``client.get_executor()``.
    progress : bool, optional
        Show a bar. By default one appears after a second, on a terminal or in a notebook.
    checkpoint : path, optional
        Save the run here every few seconds and at the end. Repeating the call carries on from the
        file, which supplies the seed if none is given. Asking for more trials extends the run.
    overwrite : bool, default False
        Start afresh, replacing whatever is at `checkpoint`.

    Returns
    -------
    Tally

    Examples
    --------
    >>> import cardstats as cs
    >>> game = cs.ChaseTheAce(3)
    >>> whole = cs.simulate(game, 1e4, rng=1)
    >>> whole == cs.simulate(game, 4000, rng=1) + cs.simulate(game, 6000, rng=1, start=4000)
    True
    """
    check_game(game)
    trials = checks.whole("trials", trials, 1, checks.MOST_TRIALS)
    start = checks.whole("start", start, 0, checks.LAST_TRIAL - trials + 1)
    if workers is None:
        workers = cores() if executor is None else max(cores(), ASSUMED_WORKERS)
    workers = checks.whole("workers", workers, 1, MOST_WORKERS)
    if executor is not None:
        checks.instance("executor", executor, Executor)
    game = game.as_played()
    stop, seed = start + trials, None if rng is None else seed_from(rng)
    reached = Reached(start, Counted(np.zeros((game.players, game.players), np.int64)))
    file = None
    if checkpoint is not None:
        from cardstats.experiments.checkpoints import Checkpoint  # It brings in pydantic.

        file = Checkpoint(as_path(checkpoint), checks.flag("overwrite", overwrite))
        if saved := file.resume(game, seed, range(start, stop)):
            assert saved.joint is not None
            if file.needs_confirming():
                how: Any = {"workers": workers, "executor": executor, "progress": progress}
                again = simulate(game, saved.trials or 0, rng=saved.seed, start=start, **how)
                file.confirm(again)
            seed = saved.seed
            reached = Reached(saved.runs[0].stop, Counted(saved.joint, saved.lengths))
    seed = seed_from(None) if seed is None else seed

    def tally() -> Tally:
        (joint, lengths), runs = reached.counted, (Run(seed, start, reached.stop),)
        played = reached.stop - start
        return Tally(joint.diagonal(), played, joint, (), game, runs, lengths, DEALING_VERSION)

    with ExitStack() as stack:
        counter = {"total": trials, "initial": reached.stop - start, "unit": f" {game.trial_name}s"}
        bar = stack.enter_context(progress_bar(progress, unit_scale=True, **counter))
        if file:
            stack.callback(lambda: file.save_last(tally()) if reached.stop > start else None)
        engine = simulator_for(game)
        remaining, seconds = range(reached.stop, stop), EXECUTOR_BLOCK_SECONDS
        if executor is None:
            pool, in_flight = stack.enter_context(local_pool([engine], seed, remaining, workers))
            seconds = THREAD_BLOCK_SECONDS
        else:
            engine.prepare(seed, remaining.start, remaining.stop)
            pool, in_flight = executor, 2 * workers
        work = partial(count_block, game, DEALING_VERSION, seed)
        blocks = played_blocks(work, engine.batch, remaining, pool, in_flight, seconds)
        try:
            for block in stack.enter_context(closing(blocks)):
                reached = reached.plus(*block)
                bar.update(reached.stop - start - bar.n)
                if file and file.is_due():
                    file.save(tally())
        except BrokenExecutor as error:
            kept = "nothing is saved, since the run has no checkpoint"
            if file:  # It is saved as this error leaves the `with`.
                kept = f"the trials so far are saved in {file.path}, and the same call carries on"
            raise type(error)(f"{str(error).rstrip('.')}; {kept}") from error.__cause__
    return tally()
