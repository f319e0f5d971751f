"""A report as text for a terminal, without its charts."""

import textwrap
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import chain, islice

from tabulate import tabulate

from cardstats.reports.blocks import Block, Grid, Heading, Paragraph, Report, Tests
from cardstats.results.display import tabulated
from cardstats.results.escaping import printable

WIDTH, LABEL_WIDTH = 100, 30


def as_text(report: Report) -> str:
    """Lay a report out to the width of a screen."""
    return "\n".join(filter(None, map(_block, report))).lstrip("\n")


def _block(block: Block) -> str:
    match block:
        case Paragraph(text, lead, link):
            words = _wrapped(f"{lead}: {text}", indent="  ") if lead else _wrapped(text)
            return f"{words}\n{link}".rstrip()
        case Heading(text):
            return "\n" + printable(text)
        case Tests(groups):
            return _tests(groups)
        case Grid(columns):
            return tabulated(columns, "simple")
    return ""


def _wrapped(text: str, indent: str = "") -> str:
    return textwrap.fill(printable(text), WIDTH, subsequent_indent=indent, break_on_hyphens=False)


def _tests(groups: Mapping[str, Sequence[Sequence[str]]]) -> str:
    """Line up the rows of all the groups, and put each group's name above its own."""
    rows = [Tests.HEADINGS, *([_cut(label), *rest] for label, *rest in chain(*groups.values()))]
    lines = iter(tabulate(rows, tablefmt="plain", disable_numparse=True).splitlines())
    headings = f"  {next(lines)}"
    hanging = " " * headings.index(Tests.HEADINGS[-1])
    fill = partial(textwrap.fill, width=WIDTH, initial_indent="  ", subsequent_indent=hanging)
    written = [headings]
    for name, group in groups.items():
        written += [printable(name), *map(fill, islice(lines, len(group)))]
    return "\n".join(written)


def _cut(label: str) -> str:
    return label if len(label) <= LABEL_WIDTH else f"{label[: LABEL_WIDTH - 3]}..."
