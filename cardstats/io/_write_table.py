"""Tables for a spreadsheet, a post or a paper, in which users' text stays text."""

import html
import re
import sys
from collections.abc import Collection, Hashable
from math import floor, isfinite, log10
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from tabulate import tabulate

from cardstats import checks
from cardstats.errors import BadValue
from cardstats.io.files import AnyPath, as_path, write_atomically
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
    encoding = "utf-8-sig" if kind == "csv" and not text.isascii() else "utf-8"
    write_atomically(path, text.encode(encoding))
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
