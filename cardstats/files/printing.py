"""A table's numbers as they should be printed."""

import sys
from collections.abc import Collection, Hashable
from math import floor, isfinite, log10
from numbers import Integral
from typing import Any

import pandas as pd

from cardstats.results.wording import printable

# The last word of a heading under which cardstats gives chances, or differences of them.
CHANCES = {"rate", "share", "probability", "chance", "estimate", "low", "high", "difference"}
CHANCES |= {"a", "b", "gain", "slope", "observed", "keep", "swap"}
MOST_DECIMALS = 20
NOT_AMOUNTS = {"seed", "trial", "year"}  # Whole numbers that take no separators.


def is_number(value: Any) -> bool:
    """Say whether a cell holds an int or a float."""
    return (isinstance(value, Integral) and not isinstance(value, bool)) or pd.api.types.is_float(
        value
    )


def percent_columns(frame: pd.DataFrame) -> list[Hashable]:
    """List the columns whose headings say that they hold chances, and whose values could."""
    names = CHANCES - {"low", "high"} if "odds_ratio" in frame else CHANCES
    return [
        heading
        for heading, column in frame.items()
        if (_last_word(heading) in names or str(heading).startswith("rate per"))
        and pd.api.types.is_float_dtype(column)
        and not (column.abs() > 1).any()
    ]


def _last_word(heading: Hashable) -> str:
    name = str(heading[-1] if isinstance(heading, tuple) else heading)
    return name.replace(" ", "_").rpartition("_")[2].lower()


def printed(frame: pd.DataFrame, digits: int, percents: Collection[Hashable]) -> list[list[str]]:
    """Write each column with its decimals in line. All the percentages get the same number."""
    columns = [(heading, column.astype(object).tolist()) for heading, column in frame.items()]
    chances = [v for heading, values in columns if heading in percents for v in values]
    in_percents = _decimals([100 * chance for chance in chances if is_number(chance)], digits)
    written = []
    for heading, values in columns:
        decimals = in_percents if heading in percents else _decimals(values, digits)
        name = "" if heading == "log10_pvalue" else _last_word(heading)
        if heading not in percents and _mixes_counts_and_chances(values):
            values = [int(v) if is_number(v) and abs(v) > 1 else v for v in values]
        written.append([_cell(value, name, decimals, heading in percents) for value in values])
    return written


def _mixes_counts_and_chances(values: list[Any]) -> bool:
    """Say whether a column has whole numbers among fractions, as a table turned round does."""
    large = [abs(v) for v in values if is_number(v) and abs(v) > 1]
    return all(isfinite(v) and v == int(v) for v in large) and max(large, default=0) >= 1000


def _decimals(values: list[Any], digits: int) -> int:
    """Return the decimals that show `digits` digits of the largest number that has any."""
    fractions = [abs(v) for v in values if is_number(v) and isfinite(v) and v != int(v)]
    decimals = max(0, digits - 1 - floor(log10(max(fractions)))) if fractions else 0
    while decimals and all(f"{value:.{decimals}f}".endswith("0") for value in fractions):
        decimals -= 1
    return decimals


def _cell(value: Any, heading: str, decimals: int, is_percent: bool) -> str:
    if pd.isna(value) is True:
        return ""
    if not is_number(value):
        return printable(value)
    if is_percent:
        return f"{value:z,.{min(decimals, MOST_DECIMALS)}%}"
    if isinstance(value, Integral):
        return str(value) if heading in NOT_AMOUNTS else f"{value:,}"
    if heading == "pvalue" and value == sys.float_info.min:  # No float is smaller.
        return "< 1e-307"
    would_vanish = 0 < abs(value) < 10 ** -min(decimals, MOST_DECIMALS)
    if heading == "pvalue" or would_vanish or not isfinite(value):
        return f"{value:.3g}"
    return f"{value:z,.{decimals}f}"
