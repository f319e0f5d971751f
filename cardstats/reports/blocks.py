"""The parts that a report is made of. They hold plain text, which each renderer escapes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Columns = Mapping[str, Sequence[str]]  # By heading. The first has labels, and the rest numbers.


@dataclass(frozen=True)
class Title:
    """What a page is called."""

    text: str


@dataclass(frozen=True)
class Heading:
    """The start of a section."""

    text: str


@dataclass(frozen=True)
class Paragraph:
    """Some sentences, perhaps with a few words to `lead` them."""

    text: str
    lead: str = ""


@dataclass(frozen=True)
class Answers:
    """Rows of short phrases that line up, with no headings."""

    rows: Sequence[Sequence[str]]


@dataclass(frozen=True)
class Grid:
    """A table of numbers."""

    columns: Columns


@dataclass(frozen=True)
class SideBySide:
    """Tables with the same rows, each under a heading of its own."""

    tables: Mapping[str, Columns]


@dataclass(frozen=True)
class Chart:
    """A figure, which `draw` puts on its `ax`. With a `name`, it is also written as a file."""

    draw: Callable[..., "Axes"]
    name: str = ""


@dataclass(frozen=True)
class Appendix:
    """Blocks that a page has room for, and a screen does not."""

    blocks: "Report"


Block = Title | Heading | Paragraph | Answers | Grid | SideBySide | Chart | Appendix
Report = list[Block]
