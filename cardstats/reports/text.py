"""A report as text for a terminal, without its charts and its appendix."""

import textwrap

from tabulate import tabulate

from cardstats.reports.blocks import (
    Answers,
    Block,
    Columns,
    Grid,
    Heading,
    Paragraph,
    Report,
    SideBySide,
    Title,
)
from cardstats.results.wording import printable, tabulated

WIDTH = 100


def as_text(report: Report) -> str:
    """Lay a report out to the width of a screen."""
    return "\n".join(filter(None, map(_block, report))).lstrip("\n")


def _block(block: Block) -> str:
    match block:
        case Title(text) | Paragraph(text, lead=""):
            return _wrapped(text)
        case Paragraph(text, lead):
            return _wrapped(f"{lead}: {text}", indent="  ")
        case Heading(text):
            return "\n" + printable(text)
        case Answers(rows):
            return textwrap.indent(tabulate(rows, tablefmt="plain", disable_numparse=True), "  ")
        case Grid(columns):
            return tabulated(columns, "simple")
        case SideBySide(tables):
            parts = [
                _compact(*table, numbers=place > 0) for place, table in enumerate(tables.items())
            ]
            return "\n".join(" | ".join(line).rstrip() for line in zip(*parts, strict=True))
    return ""


def _wrapped(text: str, indent: str = "") -> str:
    return textwrap.fill(printable(text), WIDTH, subsequent_indent=indent, break_on_hyphens=False)


def _compact(heading: str, columns: Columns, numbers: bool) -> list[str]:
    """Set a table's columns one space apart, in lines of equal length."""
    cells = [[name, *column] for name, column in columns.items()]
    widths, align = [max(map(len, column)) for column in cells], str.rjust if numbers else str.ljust
    lines = [heading, *(" ".join(map(align, row, widths)) for row in zip(*cells, strict=True))]
    return [line.ljust(max(map(len, lines))) for line in lines]
