"""Columns of numbers as they are printed, with their decimals in line."""

import sys
from math import floor, isfinite, log10
from numbers import Integral
from typing import Any

import pandas as pd

from cardstats.io.result_columns import TableColumn
from cardstats.results.column_kinds import SCALED
from cardstats.results.escaping import printable

MOST_DECIMALS = 20
SEPARATED_FROM = 10_000  # A user's smaller whole numbers may be years, and are left as they are.


def is_number(value: Any) -> bool:
    """Say whether a cell holds an int or a float."""
    is_whole = isinstance(value, Integral) and not isinstance(value, bool)
    return is_whole or pd.api.types.is_float(value)


def printed(columns: list[TableColumn], digits: int) -> list[list[str]]:
    """Write each column with its decimals in line. Percentages get the same, as do points."""
    shared = {}
    for scaled in SCALED:
        values = [v for column in columns if column.kind == scaled for v in column.values]
        shared[scaled] = _decimals([100 * value for value in values if is_number(value)], digits)
    written = []
    for column in columns:
        values, kind = column.values, column.kind
        decimals = shared[kind] if kind in shared else _decimals(values, digits)
        if kind not in shared and _mixes_counts_and_chances(values):
            values = [int(v) if is_number(v) and abs(v) > 1 else v for v in values]
        if kind is None and not any(is_number(v) and abs(v) >= SEPARATED_FROM for v in values):
            kind = "serial"
        written.append([_cell(value, kind, decimals) for value in values])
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


def _cell(value: Any, kind: str | None, decimals: int) -> str:
    if pd.isna(value) is True:
        return ""
    if not is_number(value):
        return printable(value)
    if kind in SCALED:
        return f"{100 * value:z,.{min(decimals, MOST_DECIMALS)}f}" + "%" * (kind == "chance")
    if isinstance(value, Integral):
        return str(value) if kind == "serial" else f"{value:,}"
    if kind == "pvalue" and value == sys.float_info.min:  # No float is smaller.
        return "< 1e-307"
    would_vanish = 0 < abs(value) < 10 ** -min(decimals, MOST_DECIMALS)
    if kind == "pvalue" or would_vanish or not isfinite(value):
        return f"{value:.3g}"
    return f"{value:z,.{decimals}f}"
