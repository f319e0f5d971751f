"""`simulate`: many trials of a game, counted by seat."""

from concurrent.futures import BrokenExecutor, Executor
from contextlib import closing
from functools import partial
from os import PathLike
from typing import Any

from cardstats import checks
from cardstats.engines.contracts import Counted
from cardstats.engines.selection import simulator_for
from cardstats.errors import BadValue
from cardstats.experiments.blocks import EXECUTOR_BLOCK_SECONDS, Pool, local_pool, played_blocks
from cardstats.games.playable import Playable, check_game
from cardstats.io.files import as_path
from cardstats.progress import progress_bar
from cardstats.results.runs import Run, seed_from
from cardstats.results.tally import Tally
from cardstats.streams.philox import DEALING_VERSION
from cardstats.threads import cores

MOST_WORKERS = 10**5
ASSUMED_WORKERS = 16  # Of an executor, which has no way to say.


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
    if workers is not None:
        workers = checks.whole("workers", workers, 1, MOST_WORKERS)
    if executor is not None:
        checks.instance("executor", executor, Executor)
    game = game.as_played()
    stop, seed = start + trials, None if rng is None else seed_from(rng)
    file = tally = None
    if checkpoint is not None:
        from cardstats.experiments.checkpoints import Checkpoint  # It brings in pydantic.

        how: Any = {"start": start, "workers": workers, "executor": executor, "progress": progress}
        file = Checkpoint(as_path(checkpoint), checks.flag("overwrite", overwrite))
        tally = file.resume(game, seed, range(start, stop), partial(simulate, game, **how))
    seed, _, reached = tally.runs[0] if tally else (seed_from(seed), start, start)

    engine = simulator_for(game)
    engine.prepare(seed, reached, stop)
    if executor is None:
        pool = local_pool([engine], workers)
    else:
        in_flight = 2 * (workers or max(cores(), ASSUMED_WORKERS))
        pool = Pool(executor, in_flight, EXECUTOR_BLOCK_SECONDS)
    work = partial(count_block, game, DEALING_VERSION, seed)
    counter = {"total": trials, "initial": reached - start, "unit": f" {game.trial_name}s"}
    bar = progress_bar(progress, unit_scale=True, **counter)
    try:
        with bar, closing(played_blocks(work, engine.batch, range(reached, stop), pool)) as blocks:
            for block, counted in blocks:
                # The tally is replaced in one step, so Ctrl-C cannot catch it half updated.
                run = Run(seed, block.start, block.stop)
                if tally:
                    tally += tally.of_another_run(run, *counted)
                else:
                    tally = tally_of(game, run, counted)
                bar.update(len(block))
                if file and file.is_due():
                    file.save(tally)
    except BrokenExecutor as error:
        kept = "nothing is saved, since the run has no checkpoint"
        if file:
            kept = f"the trials so far are saved in {file.path}, and the same call carries on"
        raise type(error)(f"{str(error).rstrip('.')}; {kept}") from error.__cause__
    finally:
        if file and tally:
            file.save_last(tally)
    assert tally is not None
    return tally


def tally_of(game: Playable, run: Run, counted: Counted) -> Tally:
    """Make the tally of what an engine has counted."""
    (joint, lengths), trials = counted, run.stop - run.start
    return Tally(joint.diagonal(), trials, joint, (), game, (run,), lengths, DEALING_VERSION)
