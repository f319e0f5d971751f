"""Tables for a spreadsheet, a post or a paper, in which users' text stays text."""

from collections.abc import Collection, Hashable
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from cardstats import checks
from cardstats.errors import BadValue
from cardstats.io.files import AnyPath, as_path, write_atomically
from cardstats.io.printed_tables import ESCAPES, captioned, is_number, printed_table
from cardstats.io.result_columns import TableColumn, as_told, columns_of, numbered_from, tests_in
from cardstats.results.column_kinds import SCALED
from cardstats.results.escaping import printable


def write_table(
    table: Any,
    path: AnyPath,
    *,
    digits: int = 5,
    percent: Collection[Hashable] | None = None,
    seats: Collection[Hashable] | None = None,
    layout: str = "down",
    first_seat: int = 0,
    caption: str | None = None,
    label: str | None = None,
    booktabs: bool = False,
) -> Path:
    """Write a result or a DataFrame as CSV, Markdown, LaTeX or HTML.

    A CSV holds the plain numbers in full. The others are for print: chances become percentages and
    gaps percentage points, decimals line up, counts have separators, and the dealer is named.

    Parameters
    ----------
    table : DataFrame, or a tally, chances or test result, or a dict of them
        Those in a dict stand side by side, under their labels, and must have the same rows.
    path : path
        Ending in ``.csv``, ``.md``, ``.tex`` or ``.html``.
    digits : int, default 5
        Significant digits in the largest number of each printed column.
    percent, seats : list of headings, optional
        All the columns to print as percentages, and any further ones that hold seats' numbers. The
        tables that cardstats makes declare their own; nothing is read into a heading.
    layout : {"down", "across", "post"}, default "down"
        A row for each seat; a column for each; or, for a tally, the table of the 2015 post. A
        test's numbers are likewise printed down the page, or across it.
    first_seat : {0, 1}, default 0
        The number shown for the first seat.
    caption : str, optional
        For any printed format. In LaTeX it makes the table a ``table`` environment.
    label : str, optional
        For LaTeX: the name by which to refer to a table that has a caption.
    booktabs : bool, default False
        For LaTeX: draw the rules of the booktabs package.

    Returns
    -------
    Path

    Examples
    --------
    >>> import cardstats as cs
    >>> print(cs.write_table(cs.Tally.from_counts([1200, 3400]), "losses.md").read_text())
    | seat       |   losses |   share |
    |:-----------|---------:|--------:|
    | 0          |    1,200 | 26.087% |
    | 1 (dealer) |    3,400 | 73.913% |
    """
    path = as_path(path)
    style = checks.one_of("the file's ending", path.suffix.lower().lstrip("."), ["csv", *ESCAPES])
    digits = checks.whole("digits", digits, 1, 17)
    layout = checks.one_of("layout", layout, ("down", "across", "post"))
    first_seat, for_print = checks.whole("first_seat", first_seat, 0, 1), style != "csv"
    booktabs = checks.flag("booktabs", booktabs)
    if caption is not None and not for_print:
        raise BadValue("a CSV has no place for a caption")
    if label is not None and caption is None:
        raise BadValue("a label refers to a table's caption, so give one too")
    if for_print and layout != "post" and (tests := tests_in(table)) is not None:
        table, layout = tests, "across" if layout == "down" else "down"

    columns = columns_of(table, as_posted=layout == "post", for_print=for_print)
    if percent is not None:
        columns = [replace(c, kind="amount") if c.kind in SCALED else c for c in columns]
    columns = as_told(as_told(columns, "percent", percent, "chance"), "seats", seats, "seat")
    kinds = {column.kind for column in columns}
    if first_seat and seats is None and None in kinds and "seat" not in kinds:
        raise BadValue(
            "first_seat needs seats=[...], to name the columns whose values are seats' numbers. "
            "For a column for each seat, pass the untransposed table with layout='across'"
        )
    columns = [numbered_from(column, first_seat, for_print) for column in columns]
    if for_print:
        text = printed_table(columns, layout, style, digits, booktabs)
        text = text if caption is None else captioned(text, style, caption, label)
    else:
        text = _csv_text(columns, layout)
    # The byte-order mark is how Excel knows that names are in UTF-8.
    encoding = "utf-8-sig" if style == "csv" and not text.isascii() else "utf-8"
    write_atomically(path, text.encode(encoding))
    return path


def _csv_text(columns: list[TableColumn], layout: str) -> str:
    cells = [list(map(_csv_cell, [column.title, *column.values])) for column in columns]
    rows = list(zip(*cells, strict=True)) if layout == "down" else cells
    return pd.DataFrame(rows).to_csv(index=False, header=False, lineterminator="\n")


def _csv_cell(value: Any) -> str:
    if pd.isna(value) is True:
        return ""
    if is_number(value):
        return str(value)
    text = printable(value)  # A spreadsheet would run any of these as a formula.
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
