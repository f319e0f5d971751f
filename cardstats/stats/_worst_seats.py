"""A sweep, table by table: which seat is worst off, and by how much."""

import numpy as np
import pandas as pd

from cardstats import checks
from cardstats.errors import BadValue
from cardstats.results.chances import SAME_RATE
from cardstats.results.column_kinds import check_unscaled, declared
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
    repeats = rates[rates.duplicated(["label", "players", "seat"])]
    if len(repeats):
        label, players = repeats[["label", "players"]].astype(object).iloc[0]
        raise BadValue(f"{label!r} has two tables of {players} players; give each its own label")
    tables = rates.groupby(["label", "players"], dropna=False)["seat"]
    partial = rates[(tables.transform("size") != rates["players"]) | (tables.transform("min") != 0)]
    if len(partial):
        label, players = partial[["label", "players"]].astype(object).iloc[0]
        raise BadValue(
            f"{label!r} with {players} players needs a row for each seat, counted from 0"
        )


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
