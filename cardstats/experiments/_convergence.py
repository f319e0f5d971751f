"""`convergence`: the gap between two seats, as trials accumulate."""

from itertools import accumulate, pairwise
from typing import Any

import numpy as np
import pandas as pd

from cardstats import checks
from cardstats.experiments._simulate import simulate
from cardstats.games.playable import Playable, check_game
from cardstats.progress import progress_bar
from cardstats.results.column_kinds import declared
from cardstats.results.runs import seed_from
from cardstats.results.seats import Seats
from cardstats.stats.confidence_sequences import anytime_interval
from cardstats.stats.contrasts import two_seats

LOOKS, SPAN = 100, 1000  # The looks are spread evenly, by ratio, over the last factor of SPAN.


def convergence(
    game: Playable,
    a: int,
    b: int,
    trials: float,
    *,
    rng: Any = None,
    confidence_level: float = 0.95,
) -> pd.DataFrame:
    """Follow one seat's rate minus another's through a run.

    Parameters
    ----------
    game : game
    a, b : int
        The seats. -1 is the dealer.
    trials : int
    rng
        As for `simulate`, whose very trials these are. ``attrs["seed"]`` records the seed.
    confidence_level : float, default 0.95
        The chance that the interval holds at every look at once, as in `settle`.

    Returns
    -------
    DataFrame
        A row for each of up to 100 looks: the `trials` so far, the `difference`, and its limits
        `low` and `high`. Its `attrs` say what was compared.

    Examples
    --------
    >>> import cardstats as cs
    >>> bool(cs.convergence(cs.ChaseTheAce(4), -1, 0, 1e5, rng=1).low.iloc[-1] > 0)
    True
    """
    check_game(game)
    a, b = two_seats(a, b, Seats.numbered(game.players).labels)
    trials = checks.whole("trials", trials, 2, checks.MOST_TRIALS)
    level = checks.level("confidence_level", confidence_level)
    spread = np.geomspace(max(1, trials / SPAN), trials, LOOKS)[:-1]
    looks = progress_bar(None, iterable=sorted({0, *map(int, spread), trials}), unit=" looks")
    game, seed = game.as_played(), seed_from(rng)
    tallies = accumulate(
        simulate(game, stop - start, rng=seed, start=start, progress=False)
        for start, stop in pairwise(looks)
    )
    rows = [
        (t.trials, t.rates[a] - t.rates[b], *anytime_interval(t, a, b, 1 - level)) for t in tallies
    ]
    frame = pd.DataFrame(rows, columns=["trials", "difference", "low", "high"])
    # The last seat's number shows a figure whether a CSV has numbered the seats from 1.
    last = game.players - 1
    seats = {"a": a, "b": b, "last_seat": last, "dealer": last if game.dealer else None}
    notes = {"players": game.players, "event": game.event, "unit": game.trial_name, "level": level}
    notes |= {"game": ", ".join(game.description), "seed": seed}
    frame.attrs.update(seats | notes)
    return declared(frame, points=["difference", "low", "high"], seat=seats, note=notes)
