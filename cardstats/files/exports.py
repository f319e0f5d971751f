"""Tables for a spreadsheet, a post or a paper, in which users' text stays text."""

import re
from numbers import Integral
from pathlib import Path
from typing import Any

import pandas as pd
from tabulate import tabulate

from cardstats import checks
from cardstats.files.atomic import write_atomically
from cardstats.files.paths import AnyPath, as_path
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


ESCAPES = {"csv": _in_csv, "md": _in_markdown, "tex": _in_latex}


def write_table(table: Any, path: AnyPath, *, digits: int = 6) -> Path:
    """Write a result or a DataFrame as CSV, Markdown or LaTeX.

    Parameters
    ----------
    table : DataFrame, or a tally, chances or test result
    path : path
        Ending in ``.csv``, ``.md`` or ``.tex``. In a CSV, text
        that a spreadsheet would run as a formula gets an apostrophe in front.
    digits : int, default 6
        Significant digits in Markdown and LaTeX. A CSV keeps them all.

    Returns
    -------
    Path

    Examples
    --------
    >>> import cardstats as cs
    >>> tally = cs.Tally.from_counts([1, 3], labels=["North", "South"])
    >>> print(write_table(tally, "losses.md").read_text())
    | seat   |   count |   share |
    |:-------|--------:|--------:|
    | North  |       1 |    0.25 |
    | South  |       3 |    0.75 |
    """
    frame, path = table.to_frame() if hasattr(table, "to_frame") else table, as_path(path)
    checks.instance("table", frame, pd.DataFrame)
    kind = checks.one_of("the file's ending", path.suffix.lower().lstrip("."), list(ESCAPES))
    digits = checks.whole("digits", digits, 1, 17)
    numbered = not any(frame.index.names) and pd.api.types.is_integer_dtype(frame.index)
    frame = frame.reset_index(drop=numbered)
    align = ["right" if pd.api.types.is_numeric_dtype(dtype) else "left" for dtype in frame.dtypes]

    def cell(value: Any) -> str:
        if pd.isna(value) is True:
            return ""
        if pd.api.types.is_float(value):
            return str(value) if kind == "csv" else f"{value:.{digits}g}"
        return str(value) if isinstance(value, Integral) else ESCAPES[kind](printable(value))

    headings = frame.columns
    if headings.nlevels > 1:
        headings = [" ".join(filter(None, map(str, levels))) for levels in headings]
    cells = frame.astype(object).map(cell).set_axis(list(map(cell, headings)), axis=1)
    if kind == "csv":
        # The byte-order mark is how Excel knows that names are in UTF-8.
        text = cells.to_csv(index=False, lineterminator="\n")
        text = "\ufeff" * (not text.isascii()) + text
    else:
        style = "pipe" if kind == "md" else "latex_raw"
        text = tabulate(
            cells, "keys", style, showindex=False, colalign=align, disable_numparse=True
        )
        text += "\n"
    write_atomically(path, text.encode())
    return path
