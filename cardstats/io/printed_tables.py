"""Tables in Markdown, LaTeX and HTML, in which users' text stays text."""

import html
import re
import textwrap

import pandas as pd
from tabulate import tabulate

from cardstats import checks
from cardstats.errors import BadValue
from cardstats.io.printed_numbers import is_number, printed
from cardstats.io.result_columns import TableColumn
from cardstats.results.escaping import printable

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
