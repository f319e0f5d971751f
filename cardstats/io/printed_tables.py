"""Tables in Markdown, LaTeX and HTML, in which users' text stays text."""

import html
import re
import sys
import textwrap
from math import floor, isfinite, log10
from numbers import Integral
from typing import Any

import pandas as pd
from tabulate import tabulate

from cardstats import checks
from cardstats.errors import BadValue
from cardstats.io.result_columns import TableColumn
from cardstats.results.column_kinds import SCALED
from cardstats.results.escaping import printable

MOST_DECIMALS = 20
SEPARATED_FROM = 10_000  # A user's smaller whole numbers may be years, and are left as they are.
# In letters. LaTeX never breaks a cell, so in a table wider than a journal's column we do.
COLUMN_WIDTH, HEADING_WIDTH, CELL_WIDTH = 40, 8, 20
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


def _in_markdown(text: str) -> str:
    escaped = re.sub(r"([\\`*_\[\]|$~])", r"\\\1", text)
    return escaped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _in_latex(text: str) -> str:
    return re.sub(r"(?<=([-',]))(?=\1)", "{}", text.translate(LATEX))  # Or -- would be a dash.


def _in_html(text: str) -> str:
    return html.escape(text).encode("ascii", "xmlcharrefreplace").decode()  # Safe in any encoding.


ESCAPES = {"md": _in_markdown, "tex": _in_latex, "html": _in_html}


def printed_table(
    columns: list[TableColumn], layout: str, style: str, digits: int, booktabs: bool
) -> str:
    """Lay some columns out down the page, or else across it."""
    rows = [
        [printable(column.title) + " (points)" * (column.kind == "points"), *cells]
        for column, cells in zip(columns, printed(columns, digits), strict=True)
    ]
    if layout == "down":
        rows = list(map(list, zip(*rows, strict=True)))
        numeric = [all(is_number(v) or pd.isna(v) is True for v in c.values) for c in columns]
    else:
        numeric = [False] + [True] * len(columns[0].values)
    sides = ["right" if each else "left" for each in numeric]
    if style == "tex":
        return _tabular(rows, [side[0] for side in sides], booktabs)
    headings, *body = ([ESCAPES[style](cell) for cell in row] for row in rows)
    kind, align = "pipe" if style == "md" else "unsafehtml", sides if body else None
    return tabulate(body, headings, kind, colalign=align, disable_numparse=True) + "\n"


def _tabular(rows: list[list[str]], sides: list[str], booktabs: bool) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]

    def line(row: list[str], width: int, anchor: str) -> str:
        cells = []
        for cell, side in zip(row, sides, strict=True):
            parts = [cell]
            if sum(widths) > COLUMN_WIDTH:
                parts = textwrap.wrap(cell, width, break_long_words=False, break_on_hyphens=False)
            text = r"\\".join(map(_in_latex, parts))
            if len(parts) > 1:
                text = rf"\begin{{tabular}}[{anchor}]{{@{{}}{side}@{{}}}}{text}\end{{tabular}}"
            cells.append(re.sub(r"^-(?=\d)", "$-$", text) if side == "r" else text)
        return " & ".join(cells) + r" \\"

    form, top, middle, bottom = "".join(sides), r"\hline", r"\hline", r"\hline"
    if booktabs:  # Its rules end flush with the text.
        form, top, middle, bottom = f"@{{}}{form}@{{}}", r"\toprule", r"\midrule", r"\bottomrule"
    headings, body = line(rows[0], HEADING_WIDTH, "b"), (line(r, CELL_WIDTH, "t") for r in rows[1:])
    inside = "\n".join([top, headings, middle, *body, bottom])
    return f"\\begin{{tabular}}{{{form}}}\n{inside}\n\\end{{tabular}}\n"


def captioned(table: str, style: str, caption: str, label: str | None) -> str:
    """Put a caption above a table, and in LaTeX give it any label."""
    checks.instance("caption", caption, str)
    words = ESCAPES[style](printable(caption))
    if style == "md":
        return f"Table: {words}\n\n{table}"  # Pandoc makes this a caption, and it reads as one.
    if style == "html":
        return table.replace("<table>", f"<table>\n<caption>{words}</caption>", 1)
    lines = [r"\begin{table}", r"\centering", rf"\caption{{{words}}}"]
    if label is not None:
        checks.instance("label", label, str)
        if not re.fullmatch(r"[\w:./-]+", label, re.ASCII):
            raise BadValue(f"label may have only letters, digits and _ : . / -, not {label!r}")
        lines.append(rf"\label{{{label}}}")
    return "\n".join([*lines, r"\smallskip", table + r"\end{table}"]) + "\n"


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
