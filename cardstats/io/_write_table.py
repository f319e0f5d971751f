"""Tables for a spreadsheet, a post or a paper, in which users' text stays text."""

import html
import re
from collections.abc import Collection, Hashable
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd
from tabulate import tabulate

from cardstats import checks
from cardstats.errors import BadValue
from cardstats.io.files import AnyPath, as_path, write_atomically
from cardstats.io.printed_numbers import is_number, printed
from cardstats.io.result_columns import TableColumn, as_told, columns_of, numbered_from
from cardstats.results.wording import printable

LATEX = str.maketrans(
    {sign: f"\\{sign}" for sign in "&%$#_{}"}
    | {sign: f"{{{sign}}}" for sign in "[]*"}  # After a line's end these would be its options.
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
    }
)


def _in_csv(text: str) -> str:
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _in_markdown(text: str) -> str:
    escaped = re.sub(r"([\\`*_\[\]|$~])", r"\\\1", text)
    return escaped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _in_latex(text: str) -> str:
    return re.sub(r"(?<=([-',]))(?=\1)", "{}", text.translate(LATEX))  # Or -- would be a dash.


def _in_html(text: str) -> str:
    return html.escape(text).encode("ascii", "xmlcharrefreplace").decode()  # Safe in any encoding.


ESCAPES = {"md": _in_markdown, "tex": _in_latex, "html": _in_html}
STYLES = {"md": "pipe", "tex": "latex_raw", "html": "unsafehtml"}


def write_table(
    table: Any,
    path: AnyPath,
    *,
    digits: int = 5,
    percent: Collection[Hashable] | None = None,
    seats: Collection[Hashable] | None = None,
    layout: str = "down",
    first_seat: int = 0,
) -> Path:
    """Write a result or a DataFrame as CSV, Markdown, LaTeX or HTML.

    A CSV holds the plain numbers in full. The others are for print: chances become percentages,
    decimals line up, counts have separators, and the dealer is named.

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
        A row for each seat; a column for each; or, for a tally, the table of the 2015 post.
    first_seat : {0, 1}, default 0
        The number shown for the first seat.

    Returns
    -------
    Path

    Examples
    --------
    >>> import cardstats as cs
    >>> print(write_table(cs.Tally.from_counts([1200, 3400]), "losses.md").read_text())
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

    columns = columns_of(table, as_posted=layout == "post", for_print=for_print)
    if percent is not None:
        columns = [replace(c, kind="amount") if c.kind == "chance" else c for c in columns]
    columns = as_told(as_told(columns, "percent", percent, "chance"), "seats", seats, "seat")
    kinds = {column.kind for column in columns}
    if first_seat and seats is None and None in kinds and "seat" not in kinds:
        raise BadValue(
            "first_seat needs seats=[...], to name the columns whose values are seats' numbers. "
            "For a column for each seat, pass the untransposed table with layout='across'"
        )
    columns = [numbered_from(column, first_seat, for_print) for column in columns]
    text = (
        _printed_text(columns, layout, style, digits) if for_print else _csv_text(columns, layout)
    )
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
    return str(value) if is_number(value) else _in_csv(printable(value))


def _printed_text(columns: list[TableColumn], layout: str, style: str, digits: int) -> str:
    cells = [
        list(map(ESCAPES[style], [printable(column.title), *written]))
        for column, written in zip(columns, printed(columns, digits), strict=True)
    ]
    rows: list[Any]
    if layout == "down":
        rows = list(zip(*cells, strict=True))
        numeric = [all(is_number(v) or pd.isna(v) is True for v in c.values) for c in columns]
    else:
        rows, numeric = cells, [False] + [True] * len(columns[0].values)
    align = ["right" if each else "left" for each in numeric] if rows[1:] else None
    return tabulate(rows[1:], rows[0], STYLES[style], colalign=align, disable_numparse=True) + "\n"
