"""The gap between two seats, at each table of a sweep."""

from math import sqrt
from typing import Any

import pandas as pd

from cardstats.errors import BadValue
from cardstats.results.column_kinds import declared
from cardstats.results.seats import Seats
from cardstats.stats._worst_seats import check_sweep
from cardstats.stats.contrasts import two_seats


def gaps(rates: pd.DataFrame, a: int = -2, b: int = -1) -> pd.DataFrame:
    """Find one seat's rate minus another's, at each table of a `sweep`.

    Parameters
    ----------
    rates : DataFrame
        From `sweep`, or several joined by `pandas.concat`.
    a, b : int, default -2 and -1
        The seats, which every table must have. By default, the second-to-last and the dealer.

    Returns
    -------
    DataFrame
        A row for each `label` and number of `players`: the `gap` (a minus b), its 95% limits `low`
        and `high`, and whether it is `exact`, in which case the limits equal the gap. Each row's
        limits stand alone.

    Examples
    --------
    >>> import cardstats as cs
    >>> rates = cs.sweep({"stated rules": [cs.ChaseTheAce(n) for n in (5, 6, 10)]})
    >>> cs.stats.gaps(rates).gap.round(5).tolist()
    [-0.00055, 0.00161, 0.0015]
    """
    check_sweep(rates)
    rows = []
    for (label, players), table in rates.groupby(["label", "players"], sort=False, dropna=False):
        try:
            places = two_seats(a, b, Seats.numbered(players).labels)
        except BadValue as trouble:
            raise BadValue(f"with {players} players, {trouble}") from None
        first, second = (table.iloc[table["seat"].tolist().index(place)] for place in places)
        rows.append((label, players, *_with_limits(first, second), first["exact"]))
    frame = pd.DataFrame(rows, columns=["label", "players", "gap", "low", "high", "exact"])
    frame.attrs.update(rates.attrs)
    return declared(frame, points=["gap", "low", "high"])


def _with_limits(a: Any, b: Any) -> tuple[float, float, float]:
    """Subtract one rate from another, and combine their margins by the MOVER method.

    A sweep has no pair counts, so this takes the most negative correlation that any rates within
    the limits allow. That gives the widest interval.
    """
    correlation = -1.0  # Possible only if the two rates can add up to 1.
    if a.high + b.high < 1:
        correlation = -sqrt(a.high * b.high / ((1 - a.high) * (1 - b.high)))
    elif a.low + b.low > 1:
        correlation = -sqrt((1 - a.low) * (1 - b.low) / (a.low * b.low))

    def margin(of_a: float, of_b: float) -> float:
        return sqrt(of_a**2 + of_b**2 - 2 * correlation * of_a * of_b)

    gap = a.rate - b.rate
    below = margin(a.rate - a.low, b.high - b.rate)
    above = margin(a.high - a.rate, b.rate - b.low)
    return gap, gap - below, gap + above
