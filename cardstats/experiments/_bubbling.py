"""Do low cards bubble along the table?"""

import numpy as np
import pandas as pd

from cardstats import checks
from cardstats.engines.chase_the_ace.solvers.journeys import journeys
from cardstats.games.chase_the_ace.rules import ChaseTheAce
from cardstats.results.column_kinds import declared


def bubbling(game: ChaseTheAce) -> pd.DataFrame:
    """Find exactly where a card of each rank, dealt to each seat, ends up.

    Parameters
    ----------
    game : ChaseTheAce
        Any that `solve` accepts.

    Returns
    -------
    DataFrame
        The `probability` that a card of `rank` dealt to `seat` ends at `destination`. That is a
        seat, or the number of players for a card that the dealer `discarded` into the pack. A named
        pack adds the `card`. Each row repeats the numbers of `players` and `ranks`, and the
        `game` in words.

    Examples
    --------
    >>> bubbling(ChaseTheAce(3)).query("seat == 0 and rank == 1").probability.round(3).tolist()
    [0.0, 0.0, 0.0, 1.0]
    """
    checks.instance("game", game, ChaseTheAce)
    frame = _tidy(game, journeys(game).destinations, ["seat", "rank", "destination"])
    frame.insert(3, "discarded", frame["destination"] == game.players)
    return frame


def final_cards(game: ChaseTheAce) -> pd.DataFrame:
    """Find exactly how likely each seat is to end the hand with each rank.

    Parameters
    ----------
    game : ChaseTheAce
        Any that `solve` accepts.

    Returns
    -------
    DataFrame
        The `probability` that `seat` ends with `rank`. The other columns are as in `bubbling`.

    Examples
    --------
    >>> final_cards(ChaseTheAce(3)).groupby("seat").probability.sum().round(9).tolist()
    [1.0, 1.0, 1.0]
    """
    checks.instance("game", game, ChaseTheAce)
    return _tidy(game, journeys(game, follow=False).final, ["seat", "rank"])


def _tidy(game: ChaseTheAce, chances: np.ndarray, axes: list[str]) -> pd.DataFrame:
    index = pd.MultiIndex.from_product([range(size) for size in chances.shape], names=axes)
    frame = pd.DataFrame({"probability": chances.ravel()}, index=index).reset_index()
    frame["rank"] += 1
    if game.deck.names:
        frame["card"] = frame["rank"].map(game.deck.name)
    frame = frame.assign(
        players=game.players, ranks=chances.shape[1], game=", ".join(game.description)
    )
    seats = ["seat", "destination"]
    return declared(frame, chance=["probability"], seat=seats, note=["players", "ranks", "game"])
