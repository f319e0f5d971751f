"""Rows of totals and averages, which are left out only if that is what they are."""

from decimal import Decimal

import pandas as pd

from cardstats.errors import BadValue
from cardstats.io.tables import words
from cardstats.io.tables.table import Table


def summary_rows(table: Table, columns: list[int]) -> dict[int, str]:
    """Find the rows that one of these columns calls a total or an average, with their labels."""
    found: dict[int, str] = {}
    for column in columns:
        rows = table.rows_with(column, words.SUMMARY)
        found |= table.body[column][rows].map(words.folded).to_dict()
    return dict(sorted(found.items()))


def is_summary(table: Table, cell: str, label: str, counts: pd.Series) -> bool:
    """Say whether a cell is the total of these counts or, to its own precision, their average."""
    try:
        number = table.numerals().number(cell.rstrip("% "))
    except BadValue:
        return False
    total = int(counts.sum())
    if words.TOTAL.fullmatch(label):
        return number == total
    average = Decimal(total * (100 if "%" in cell else 1)) / max(1, len(counts))
    return abs(number - average) <= Decimal(10) ** max(-9, int(number.as_tuple().exponent)) / 2


def check_summary(table: Table, row: int, column: int, label: str, counts: pd.Series) -> None:
    """Refuse a total or an average that is not one."""
    cell = table.cell(row, column)
    if cell and words.folded(cell) != label and not is_summary(table, cell, label, counts):
        if words.TOTAL.fullmatch(label):
            raise table.fault(
                row, column, f"the counts add up to {counts.sum():,}, not to this total"
            )
        raise table.fault(row, column, f"the rest have an average of {counts.mean():g}, not this")


def summaries_among_seats(table: Table, seat: int, count: int) -> dict[int, str]:
    """Find the summaries in a table of totals by seat, where "Mean Gene" may be a player."""
    labels = summary_rows(table, [c for c in table.headings.index if c == seat or c < count])
    found = {row: label for row, label in labels.items() if words.SURELY_SUMMARY.fullmatch(label)}
    counts = table.body[count].drop(list(found)).map(table.numerals().roughly)
    for row, label in labels.items():
        above, total = counts.loc[: row - 1].dropna(), words.TOTAL.fullmatch(label)
        if row in found or len(above) < 2:
            continue
        if is_summary(table, table.cell(row, count), label, above):
            if not total and counts[row] % 1 == 0:
                raise table.fault(row, seat, "this could be a player or the average; label it anew")
            found[row], counts = label, counts.drop(row)
        elif total and row == counts.index[-1] and counts[row] > above.max():
            found[row] = label  # It is a total that does not add up, and will be refused.
    return found
