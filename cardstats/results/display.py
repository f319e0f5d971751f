"""How a result is laid out in a terminal and in Jupyter."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import Any


def tabulated(columns: Mapping[str, Sequence[str]], style: str) -> str:
    """Lay out a column of labels and some of numbers, in one of tabulate's styles."""
    from tabulate import tabulate

    align = ["left"] + ["right"] * (len(columns) - 1)
    return tabulate(columns, "keys", style, colalign=align, disable_numparse=True)


def shown_as_printed(result: object, printer: Any, _in_a_cycle: bool) -> None:
    """Serve as a class's `_repr_pretty_`, so that IPython shows what `print` would."""
    printer.text(str(result))


def as_html(lines: Sequence[str], table: str) -> str:
    """Put a line of text above a table and any others below, with nothing taken for mathematics."""
    heading, *notes = (f"<p>{escape(line, quote=False)}</p>" for line in lines)
    return f'<div class="tex2jax_ignore mathjax_ignore">{heading}{table}{"".join(notes)}</div>'
