"""`simulate` and `replay`."""

from contextlib import ExitStack, closing
from typing import Any

import numpy as np

from cardstats import checks
from cardstats.games.playable import Playable, Replay, check_game
from cardstats.progress import progress_bar
from cardstats.results.runs import MOST_SEED, Run
from cardstats.results.tally import Tally, added_histograms
from cardstats.running.blocks import played_blocks
from cardstats.running.seeds import seed_from
from cardstats.threads import cores, thread_pool

MOST_WORKERS = 4096
BLOCK_SECONDS = 0.05


def simulate(
    game: Playable,
    trials: float,
    *,
    rng: Any = None,
    start: int = 0,
    workers: int | None = None,
    progress: bool | None = None,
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
        An int is the seed; anything else yields one by a single draw. The tally records it.
    start : int, default 0
        The first trial. Runs of one seed that follow on add up to the whole.
    workers : int, optional
        The number of threads; by default one for each core.
    progress : bool, optional
        Show a bar. By default one appears after a second, on a terminal or in a notebook.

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
    start = checks.whole("start", start, 0, checks.MOST_TRIALS - trials)
    workers = cores() if workers is None else checks.whole("workers", workers, 1, MOST_WORKERS)
    seed = seed_from(rng)

    joint, lengths = np.zeros((game.players, game.players), np.int64), None
    with ExitStack() as stack:
        unit = f" {game.trial_name}s"
        bar = stack.enter_context(progress_bar(progress, total=trials, unit=unit, unit_scale=True))
        executor = stack.enter_context(thread_pool(workers))
        todo = range(start, start + trials)
        blocks = played_blocks(game, seed, todo, executor, 2 * workers, BLOCK_SECONDS)
        for stop, counted in stack.enter_context(closing(blocks)):
            joint += counted.joint
            if counted.lengths is not None:
                lengths = added_histograms(
                    np.zeros(0, int) if lengths is None else lengths, counted.lengths
                )
            bar.update(stop - start - bar.n)
    runs = (Run(seed, start, start + trials),)
    return Tally(joint.diagonal(), trials, joint, game=game, runs=runs, lengths=lengths)


def replay(game: Playable, seed: int, trial: int) -> Replay:
    """Play again one trial of ``simulate(game, ..., rng=seed)``, card by card.

    Parameters
    ----------
    game : game
    seed : int
    trial : int
        Counted from 0.

    Returns
    -------
    Replay
        Readable when printed. Its `seats` are the seats that had the event.

    Examples
    --------
    >>> import cardstats as cs
    >>> print(cs.replay(cs.ChaseTheAce(3), seed=1, trial=5))
    Dealt: 3 5 A, with 5 on top of the pack
      seat 0 holds 3 and swaps it with seat 1 for 5
      seat 1 lost 5, holds 3 and swaps it with seat 2 for A
      seat 2 (dealer) lost A, holds 3 and keeps it
    Final: 5 A 3, so seat 1 loses with A
    """
    check_game(game)
    seed = checks.whole("seed", seed, 0, MOST_SEED)
    return game.play(seed, checks.whole("trial", trial, 0, checks.MOST_TRIALS - 1))
