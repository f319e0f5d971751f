"""Tables for a spreadsheet, a post or a paper, in which users' text stays text."""

import html
import re
from collections.abc import Collection, Hashable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from tabulate import tabulate

from cardstats import checks
from cardstats.files.atomic import write_atomically
from cardstats.files.paths import AnyPath, as_path
from cardstats.files.printing import is_number, percent_columns, printed
from cardstats.mistakes import BadValue
from cardstats.results.tally import Tally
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
SEATS = ("seat", "a", "b", "leader", "higher", "destination")  # Headings of seats' numbers.
STYLES = {"md": "pipe", "tex": "latex_raw", "html": "unsafehtml"}


def write_table(
    table: Any,
    path: AnyPath,
    *,
    digits: int = 5,
    percent: Collection[Hashable] | None = None,
    layout: str = "down",
    first_seat: int = 0,
) -> Path:
    """Write a result or a DataFrame as CSV, Markdown, LaTeX or HTML.

    A CSV holds the plain numbers in full. The others are for print: chances become percentages,
    decimals line up, counts have separators, and the dealer is named.

    Parameters
    ----------
    table : DataFrame, or a tally, chances or test result
    path : path
        Ending in ``.csv``, ``.md``, ``.tex`` or ``.html``.
    digits : int, default 5
        Significant digits in the largest number of each printed column.
    percent : list of headings, optional
        The columns to print as percentages. By default, those that hold chances.
    layout : {"down", "across", "post"}, default "down"
        A row for each seat; a column for each; or, for a tally, the three rows of the 2015 post.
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
    kind = checks.one_of("the file's ending", path.suffix.lower().lstrip("."), ["csv", *ESCAPES])
    text = table_text(table, kind, digits, percent, layout, first_seat)
    # The byte-order mark is how Excel knows that names are in UTF-8.
    write_atomically(path, ("\ufeff" * (kind == "csv" and not text.isascii()) + text).encode())
    return path


def table_text(
    table: Any,
    kind: str,
    digits: int = 5,
    percent: Collection[Hashable] | None = None,
    layout: str = "down",
    first_seat: int = 0,
) -> str:
    """Return what `write_table` writes."""
    digits = checks.whole("digits", digits, 1, 17)
    layout = checks.one_of("layout", layout, ("down", "across", "post"))
    frame = _frame_of(table, layout, for_print=kind != "csv")
    frame = _with_seats(frame, checks.whole("first_seat", first_seat, 0, 1), kind != "csv")
    if layout == "post":
        frame = frame.rename(columns={"seat": "Position"})
        if kind != "csv":
            percent = frame.columns[-1:]
    if percent is None:
        percent = percent_columns(frame)
    elif isinstance(percent, str):
        percent = [percent]
    if missing := [heading for heading in percent if heading not in frame]:
        raise BadValue(f"percent names {missing[0]!r}, but the columns are {list(frame.columns)}")
    if kind == "csv":
        return _csv_text(frame, layout)
    return _printed_text(frame, layout, kind, digits, percent)


def _csv_text(frame: pd.DataFrame, layout: str) -> str:
    columns = []
    for heading, column in frame.items():
        name = _heading(heading) if isinstance(heading, tuple) else heading
        columns.append([_csv_cell(value) for value in [name, *column.astype(object)]])
    rows = list(zip(*columns, strict=True)) if layout == "down" else columns
    return pd.DataFrame(rows).to_csv(index=False, header=False, lineterminator="\n")


def _printed_text(
    frame: pd.DataFrame, layout: str, kind: str, digits: int, percent: Collection[Hashable]
) -> str:
    columns = [
        list(map(ESCAPES[kind], [_heading(heading), *cells]))
        for heading, cells in zip(frame.columns, printed(frame, digits, percent), strict=True)
    ]
    rows: list[Any]
    if layout == "down":
        rows = list(zip(*columns, strict=True))
        numeric = [column.dropna().map(is_number).all() for _, column in frame.items()]
    else:
        rows, numeric = columns, [False] + [True] * len(frame)
    align = ["right" if each else "left" for each in numeric] if rows[1:] else None
    return tabulate(rows[1:], rows[0], STYLES[kind], colalign=align, disable_numparse=True) + "\n"


def _frame_of(table: Any, layout: str, for_print: bool) -> pd.DataFrame:
    if layout == "post":
        checks.instance("a table in the post's layout", table, Tally)
        name = table.words.does.capitalize()
        frame = table.to_frame()[[]]
        return frame.assign(
            **{name: table.counts, f"% {name}": table.shares * (1 if for_print else 100)}
        )
    frame = table.to_frame() if hasattr(table, "to_frame") else table
    checks.instance("table", frame, pd.DataFrame)
    if for_print and frame.columns.empty:
        raise BadValue("the table has no columns")
    if for_print and isinstance(table, Tally):
        headings = {"count": table.words.plural, "rate": f"rate per {table.trial_name}"}
        frame = frame.rename(columns=headings)
    return frame


def _with_seats(frame: pd.DataFrame, first_seat: int, name_dealer: bool) -> pd.DataFrame:
    """Make the index the first columns, unless it only numbers the rows, and number the seats."""
    is_numbers = pd.api.types.is_integer_dtype(frame.index)
    dealer = frame.attrs.get("dealer") if name_dealer and frame.index.name == "seat" else None
    frame = frame.reset_index(drop=is_numbers and not any(frame.index.names))
    for place, (heading, column) in enumerate(frame.items()):
        if heading in SEATS and pd.api.types.is_integer_dtype(column):
            shown = column + first_seat
            if heading == "seat" and dealer is not None:
                shown = shown.astype(str) + np.where(column == dealer, " (dealer)", "")
            frame.isetitem(place, shown)
    return frame


def _heading(heading: Hashable) -> str:
    levels = heading if isinstance(heading, tuple) else [heading]
    return printable(" ".join(filter(None, map(str, levels))))


def _csv_cell(value: Any) -> str:
    if pd.isna(value) is True:
        return ""
    return str(value) if is_number(value) else _in_csv(printable(value))
