"""`repeat`: the same experiment many times over."""

from functools import partial
from typing import Any

import numpy as np

from cardstats import checks
from cardstats.engines.contracts import Counted, Simulator
from cardstats.engines.selection import simulator_for
from cardstats.experiments._simulate import tally_of
from cardstats.experiments.blocks import local_pool, played_blocks
from cardstats.games.playable import Playable, check_game
from cardstats.progress import progress_bar
from cardstats.results.runs import Run, seed_from
from cardstats.results.tally import Tally

SHORT = 2**11  # An experiment of fewer trials would leave a kernel's lanes empty,
PIECE = 2**16  # so it is played with others, this many trials at a time.
MOST_BYTES, TALLY_BYTES = 2 * 10**9, 800  # For all the tallies, and for one without its counts.


def repeat(game: Playable, trials: float, times: float, *, rng: Any = None) -> list[Tally]:
    """Simulate the same experiment many times, to see what chance alone does to its result.

    Parameters
    ----------
    game : game
    trials : int
        The hands or games in each experiment.
    times : int
        The number of experiments. Their tallies may take 2 GB, which is a million of ten seats.
    rng
        As for `simulate`. The experiments are consecutive trials of one seed, so they add up to
        ``simulate(game, trials * times, rng=rng)``.

    Returns
    -------
    list of Tally

    Examples
    --------
    >>> import cardstats as cs
    >>> evenings = cs.repeat(cs.ChaseTheAce(4), 20, times=1000, rng=1)
    >>> evenings[3] == cs.simulate(cs.ChaseTheAce(4), 20, rng=1, start=60)
    True
    """
    check_game(game)
    times = checks.whole("times", times, 1, MOST_BYTES // (TALLY_BYTES + 12 * game.players**2))
    trials = checks.whole("trials", trials, 1, checks.MOST_TRIALS // times)
    game, seed = game.as_played(), seed_from(rng)
    engine = simulator_for(game)
    work = partial(_counted, engine, seed, trials)
    batch = max(1, engine.batch // trials) if trials < SHORT else 1
    counted: list[Counted] = []
    engine.prepare(seed, 0, times * trials)
    with progress_bar(None, total=times, unit=" experiments") as bar:
        for _, more in played_blocks(work, batch, range(times), local_pool([engine])):
            counted += more
            bar.update(len(more))
    runs = [Run(seed, k * trials, (k + 1) * trials) for k in range(times)]
    first = tally_of(game, runs[0], counted[0])
    return [first.of_another_run(run, *each) for run, each in zip(runs, counted, strict=True)]


def _counted(engine: Simulator, seed: int, trials: int, first: int, stop: int) -> list[Counted]:
    """Count some experiments. Short ones share a call, as a kernel plays thousands at once."""
    if trials >= SHORT:
        return [engine.count(seed, k * trials, (k + 1) * trials) for k in range(first, stop)]
    counted: list[Counted] = []
    step = max(PIECE, engine.batch) // trials
    for begin in range(first, stop, step):
        marks, lengths = engine.events(seed, begin * trials, min(begin + step, stop) * trials)
        # Floats multiply fastest, and these sums are small enough to be exact.
        by_experiment = marks.reshape(len(marks), -1, trials).swapaxes(0, 1).astype(np.float32)
        joints = (by_experiment @ by_experiment.swapaxes(1, 2)).astype(np.int64)
        if lengths is not None:
            counted += map(Counted, joints, map(np.bincount, lengths.reshape(-1, trials)))
        else:
            counted += map(Counted, joints)
    return counted
