"""A sweep, table by table: which seat is worst off, and the gap between two seats."""

from math import sqrt
from typing import Any

import numpy as np
import pandas as pd

from cardstats import checks
from cardstats.errors import BadValue
from cardstats.results.chances import SAME_RATE
from cardstats.results.column_kinds import check_unscaled, declared
from cardstats.results.seats import Seats
from cardstats.stats.contrasts import two_seats
from cardstats.stats.tails import normal_quantile
from cardstats.stats.verdicts import CONVENTIONAL

SWEEP_COLUMNS = ("label", "players", "seat", "rate", "low", "high", "exact", "event")


def worst_seats(rates: pd.DataFrame) -> pd.DataFrame:
    """Sum up each table of a `sweep`.

    Parameters
    ----------
    rates : DataFrame
        From `sweep`, or several joined by `pandas.concat`.

    Returns
    -------
    DataFrame
        A row for each `label` and number of `players`. The worst seat has the lowest rate of
        winning, or the highest of any other event. `clear` says whether one seat is worst beyond
        doubt; if so `seat` is that seat and `before_dealer` its distance from the dealer, and
        otherwise both are missing. `rate` is the worst rate. `ratio` is the highest rate over the
        lowest, and `excess` the highest over the mean. Noise inflates these where the rates are
        not `exact`, so go by `excess_low` and `excess_high`, which are 95% limits for all the
        tables at once.

    Examples
    --------
    >>> import cardstats as cs
    >>> worst = cs.stats.worst_seats(cs.sweep({"stated rules": cs.ChaseTheAce(10)})).iloc[0]
    >>> int(worst.seat), round(float(worst.ratio), 3)
    (8, 1.591)
    """
    tables = with_simultaneous_limits(rates).groupby(["label", "players"], sort=False, dropna=False)
    rows = [
        {"label": label, "players": players, **_summary(table, players)}
        for (label, players), table in tables
    ]
    summary = pd.DataFrame(rows).astype({"seat": "Int64", "before_dealer": "Int64"})
    summary.attrs.update(rates.attrs)
    return declared(summary, chance=["rate"], seat=["seat"])


def check_sweep(rates: pd.DataFrame) -> None:
    """Refuse anything but whole tables from `sweep`, each with a label and size of its own."""
    checks.frame("rates", rates, SWEEP_COLUMNS, "sweep")
    check_unscaled("rates", rates, "rate")
    for (label, players), seats in rates.groupby(["label", "players"], dropna=False)["seat"]:
        if not seats.is_unique:
            raise BadValue(
                f"{label!r} has two tables of {players} players; give each its own label"
            )
        if sorted(seats) != list(range(int(players))):
            needs = "needs a row for each seat, counted from 0"
            raise BadValue(f"{label!r} with {players} players {needs}")


def with_simultaneous_limits(rates: pd.DataFrame) -> pd.DataFrame:
    """Widen a sweep's intervals so that all of them hold at once (Bonferroni)."""
    check_sweep(rates)
    simulated = max(1, (~rates["exact"]).sum())
    stretch = normal_quantile(CONVENTIONAL / simulated) / normal_quantile(CONVENTIONAL)
    rate = rates["rate"]
    return rates.assign(
        low=(rate - stretch * (rate - rates["low"])).clip(lower=0),
        high=(rate + stretch * (rates["high"] - rate)).clip(upper=1),
    )


def counts_wins(rates: pd.DataFrame) -> bool:
    """Say whether a sweep's rates are all of winning, so that the lowest is the worst."""
    return set(rates["event"]) == {"wins"}


def _summary(table: pd.DataFrame, players: int) -> dict[str, object]:
    rate, low, high = (table[column].to_numpy(float) for column in ("rate", "low", "high"))
    harm, least, most = (-rate, -high, -low) if counts_wins(table) else (rate, low, high)
    worst = harm.argmax()
    clear = bool(least[worst] > np.delete(most, worst).max() + SAME_RATE)
    seat = table["seat"].iloc[worst]
    return {
        "seat": seat if clear else pd.NA,
        "before_dealer": players - 1 - seat if clear else pd.NA,
        "clear": clear,
        "rate": rate[worst],
        "ratio": rate.max() / rate.min() if rate.min() else np.inf,
        "excess": _excess(rate, rate),
        "excess_low": _excess(low, high),
        "excess_high": _excess(high, low),
        "exact": table["exact"].iloc[worst],
    }


def _excess(own: np.ndarray, others: np.ndarray) -> float:
    """Return the most that a seat is over the mean, with it at `own` and the rest at `others`."""
    means = (own + others.sum() - others) / len(own)
    return float(max(1.0, np.divide(own, means, out=np.ones(len(own)), where=means > 0).max()))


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
