"""`decompose`: why one seat loses more often than another."""

import numpy as np
import pandas as pd

from cardstats import checks
from cardstats.experiments._bubbling import final_cards
from cardstats.games.chase_the_ace.rules import ChaseTheAce
from cardstats.results.column_kinds import declared
from cardstats.results.seats import Seats
from cardstats.stats.contrasts import two_seats


def decompose(game: ChaseTheAce, a: int = -2, b: int = -1) -> pd.DataFrame:
    """Split the exact gap between two seats into worse cards and fewer rivals.

    This is Kitagawa's decomposition. Let p be a seat's chance of ending with a rank, and q its
    chance of losing if it does, or 0 if it never ends with it. The gap is the sum over the ranks of
    p_a q_a - p_b q_b, which is (p_a - p_b)(q_a + q_b)/2 + (q_a - q_b)(p_a + p_b)/2.

    Parameters
    ----------
    game : ChaseTheAce
        Any that `final_cards` accepts.
    a, b : int, default -2 and -1
        The seats. By default, the second-to-last and the dealer.

    Returns
    -------
    DataFrame
        A row for each `rank`. `cards` is the first term: the part due to ending with that rank more
        often. `rivals` is the second: the part due to the same card losing more often. Together
        they sum to a's chance of losing minus b's.

    Examples
    --------
    >>> import cardstats as cs
    >>> cs.decompose(cs.ChaseTheAce(10))[["cards", "rivals"]].sum().round(5).tolist()
    [-0.00108, 0.00258]
    """
    checks.instance("game", game, ChaseTheAce)
    seats = list(two_seats(a, b, Seats.numbered(game.players).labels))
    finals = final_cards(game).pivot(index="seat", columns="rank").loc[seats]
    p, loses = finals["probability"].to_numpy(float), finals["loses"].to_numpy(float)
    q = np.divide(loses, p, out=np.zeros_like(p), where=p > 0)
    parts = {"cards": (p[0] - p[1]) * q.mean(axis=0), "rivals": (q[0] - q[1]) * p.mean(axis=0)}
    return declared(pd.DataFrame({"rank": range(1, game.deck.ranks + 1), **parts}), points=parts)
