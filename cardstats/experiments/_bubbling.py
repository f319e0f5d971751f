"""Do low cards bubble along the table?"""

import numpy as np
import pandas as pd

from cardstats import checks
from cardstats.engines.chase_the_ace.solvers.journeys import destinations, final_chances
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
    >>> import cardstats as cs
    >>> journeys = cs.bubbling(cs.ChaseTheAce(3))
    >>> journeys.query("seat == 0 and rank == 1").probability.round(3).tolist()
    [0.0, 0.0, 0.0, 1.0]
    """
    checks.instance("game", game, ChaseTheAce)
    frame = _tidy(game, ["seat", "rank", "destination"], probability=destinations(game))
    frame.insert(3, "discarded", frame["destination"] == game.players)
    return frame


def final_cards(game: ChaseTheAce) -> pd.DataFrame:
    """Find exactly how likely each seat is to end the hand with each rank, and to lose with it.

    Parameters
    ----------
    game : ChaseTheAce
        Any that `solve` accepts.

    Returns
    -------
    DataFrame
        The `probability` that `seat` ends with `rank`, and the chance that it does so and `loses`.
        The other columns are as in `bubbling`.

    Examples
    --------
    >>> import cardstats as cs
    >>> cs.final_cards(cs.ChaseTheAce(3)).groupby("seat").probability.sum().round(9).tolist()
    [1.0, 1.0, 1.0]
    """
    checks.instance("game", game, ChaseTheAce)
    final, loses = final_chances(game)
    return _tidy(game, ["seat", "rank"], probability=final, loses=loses)


def _tidy(game: ChaseTheAce, axes: list[str], **chances: np.ndarray) -> pd.DataFrame:
    index = pd.MultiIndex.from_product(map(range, chances["probability"].shape), names=axes)
    columns = {name: each.ravel() for name, each in chances.items()}
    frame = pd.DataFrame(columns, index).reset_index()
    frame["rank"] += 1
    if game.deck.names:
        frame["card"] = frame["rank"].map(game.deck.name)
    notes = {"players": game.players, "ranks": game.deck.ranks, "game": ", ".join(game.description)}
    return declared(frame.assign(**notes), chance=chances, seat=["seat", "destination"], note=notes)
