"""`contrast`: two games played on the same trials."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from cardstats import checks
from cardstats.engines.contracts import Simulator
from cardstats.engines.selection import simulator_for
from cardstats.errors import BadValue
from cardstats.experiments.blocks import local_pool, played_blocks
from cardstats.games.playable import Playable, check_game
from cardstats.progress import progress_bar
from cardstats.results.runs import seed_from
from cardstats.results.wording import plural, shared_phrases
from cardstats.stats._difference import COLUMNS, described
from cardstats.stats.contrasts import Contrast
from cardstats.stats.verdicts import as_pvalue

PIECE = 2**17  # Trials compared at a time: enough to hide the cost of each call.
USUAL = "the usual rules"
METHOD = "exact McNemar test"


def contrast(
    a: Playable, b: Playable, trials: float, *, rng: Any = None, confidence_level: float = 0.95
) -> pd.DataFrame:
    """Play two games on the same trials, and compare each seat's rate in them.

    Two strategies or sets of rules get the same deals, and so differ in few trials. Pairing them
    gives a much narrower interval than two separate runs would.

    Parameters
    ----------
    a, b : game
        With the same number of seats and the same event.
    trials : int
    rng
        As for `simulate`. ``attrs["seed"]`` records the seed.
    confidence_level : float, default 0.95

    Returns
    -------
    DataFrame
        By seat: the rates `a` and `b`, their `difference` (a minus b) with limits `low` and
        `high`, and the `pvalue` of McNemar's exact test. Each row stands alone. Its `attrs` say
        what was compared.

    Examples
    --------
    >>> import cardstats as cs
    >>> blocking = cs.contrast(cs.ChaseTheAce(4, king_blocks=True), cs.ChaseTheAce(4), 1e4, rng=1)
    >>> bool(blocking.loc[3, "high"] < 0)
    True
    """
    for game in a, b:
        check_game(game)
    if (a.players, a.event) != (b.players, b.event):
        raise BadValue(f"the games must have the same seats and event, but they are {a} and {b}")
    trials = checks.whole("trials", trials, 1, checks.MOST_TRIALS)
    alpha = 1 - checks.level("confidence_level", confidence_level)
    engines, seed = [simulator_for(game.as_played()) for game in (a, b)], seed_from(rng)
    batch = max(engine.batch for engine in engines)
    work = partial(_compared, engines, a.players, seed, max(PIECE, batch))
    counts = np.zeros((3, a.players), np.int64)
    for engine in engines:
        engine.prepare(seed, 0, trials)
    with progress_bar(None, total=trials, unit=f" {a.trial_name}s", unit_scale=True) as bar:
        for block, more in played_blocks(work, batch, range(trials), local_pool(engines)):
            counts += more
            bar.update(len(block))
    rows = []
    for in_a, in_b, in_both in counts.T.tolist():
        paired = Contrast(METHOD, in_a - in_both, in_b - in_both)
        pvalue = as_pvalue(paired.test().log10_p)
        rows.append((in_a / trials, in_b / trials, *paired.interval(trials, alpha), pvalue))
    frame = pd.DataFrame(rows, columns=COLUMNS).rename_axis("seat")
    frame.attrs.update(method=METHOD, dealer=a.players - 1 if a.dealer and b.dealer else None)
    both = f"{_both(a, b)}, {plural(trials, a.trial_name)}"
    return described(frame, event=a.event, level=confidence_level, game=both, seed=seed)


def _both(a: Playable, b: Playable) -> str:
    """Say what two games share, and then how they differ."""
    shared = shared_phrases([a.description, b.description])
    first, second = (
        ", ".join(phrase for phrase in game.description if phrase not in shared) for game in (a, b)
    )
    if not (first or second):
        return ", ".join(shared)
    return f"{', '.join(shared)} ({first or USUAL} versus {second or USUAL})"


def _compared(
    engines: list[Simulator], players: int, seed: int, piece: int, start: int, stop: int
) -> np.ndarray:
    """Count each seat's events in the first game, in the second, and in both."""
    counts = np.zeros((3, players), np.int64)
    for first in range(start, stop, piece):
        last = min(first + piece, stop)
        a, b = (np.packbits(engine.events(seed, first, last).marks, axis=1) for engine in engines)
        counts += np.bitwise_count([a, b, a & b]).sum(axis=2, dtype=np.uint32)
    return counts
