"""Tables for a spreadsheet, a post or a paper, in which users' text stays text."""

import re
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd
from tabulate import tabulate

from cardstats import checks
from cardstats.files.atomic import write_atomically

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
        "\n": " ",
    }
)


def _in_csv(text: str) -> str:
    return f"'{text}" if text.startswith(("=", "+", "-", "@", "\t", "\r")) else text


def _in_markdown(text: str) -> str:
    escaped = re.sub(r"([\\`*_\[\]|$~])", r"\\\1", text.replace("\n", " "))
    return escaped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


ESCAPES = {"csv": _in_csv, "md": _in_markdown, "tex": lambda text: text.translate(LATEX)}


def write_table(table: Any, path: str | PathLike[str], *, digits: int = 6) -> Path:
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
    frame, path = table.to_frame() if hasattr(table, "to_frame") else table, Path(path)
    checks.instance("table", frame, pd.DataFrame)
    kind = checks.one_of("the file's ending", path.suffix.lower().lstrip("."), list(ESCAPES))
    digits = checks.whole("digits", digits, 1, 17)
    numbered = not any(frame.index.names) and pd.api.types.is_integer_dtype(frame.index)
    frame = frame.reset_index(drop=numbered)
    align = ["right" if pd.api.types.is_numeric_dtype(dtype) else "left" for dtype in frame.dtypes]

    def cell(value: Any) -> str:
        if pd.isna(value) is True:
            return ""
        if isinstance(value, float):
            return str(value) if kind == "csv" else f"{value:.{digits}g}"
        return ESCAPES[kind](value) if isinstance(value, str) else str(value)

    cells = frame.map(cell).rename(columns=cell)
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
    write_atomically(path, text)
    return path
