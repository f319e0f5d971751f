"""A sweep, table by table: which seat is worst off, and by how much."""

import numpy as np
import pandas as pd

from cardstats import checks

SWEEP_COLUMNS = ("label", "players", "seat", "rate", "low", "high", "exact")
SAME_RATE = 1e-12  # Exact rates closer than this differ only by rounding.


def worst_seats(rates: pd.DataFrame) -> pd.DataFrame:
    """Sum up each table of a `sweep`.

    Parameters
    ----------
    rates : DataFrame
        From `sweep`.

    Returns
    -------
    DataFrame
        For each `label` and number of `players`: the `seat` with the highest `rate` (which is the
        worst one if the event is losing), how many places it is `before_dealer`, and whether it is
        `clear` of every other seat's interval. `ratio` is the highest rate over the lowest, and
        `excess` the highest over the mean. Noise inflates both where the rates are not `exact`.

    Examples
    --------
    >>> import cardstats as cs
    >>> worst = worst_seats(cs.sweep({"stated rules": cs.ChaseTheAce(10)})).iloc[0]
    >>> int(worst.seat), round(float(worst.ratio), 3)
    (8, 1.591)
    """
    checks.frame("rates", rates, SWEEP_COLUMNS, "sweep")
    rows = []
    for (label, players), table in rates.groupby(["label", "players"], sort=False, dropna=False):
        top = table[table["rate"] >= table["rate"].max() - SAME_RATE].iloc[-1]
        rivals, lowest = table[table["seat"] != top["seat"]], table["rate"].min()
        rows.append(
            {
                "label": label,
                "players": players,
                "seat": top["seat"],
                "before_dealer": players - 1 - top["seat"],
                "clear": bool(top["low"] > rivals["high"].max() + SAME_RATE),
                "rate": top["rate"],
                "ratio": top["rate"] / lowest if lowest else np.inf,
                "excess": top["rate"] / table["rate"].mean() if top["rate"] else 1.0,
                "exact": top["exact"],
            }
        )
    summary = pd.DataFrame(rows)
    summary.attrs.update(rates.attrs)
    return summary
