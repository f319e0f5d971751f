"""The parts that a report is made of. They hold plain text, which each renderer escapes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Columns = Mapping[str, Sequence[str]]  # By heading. The first has labels, and the rest numbers.


@dataclass(frozen=True)
class Heading:
    """The start of a section, or at `level` 1 what the page is called."""

    text: str
    level: int = 2


@dataclass(frozen=True)
class Paragraph:
    """Some sentences, perhaps with a few words to `lead` them and a `link` to follow them."""

    text: str
    lead: str = ""
    link: str = ""


@dataclass(frozen=True)
class Tests:
    """A table of tests, grouped by what they measure. Its columns are the `HEADINGS`."""

    HEADINGS: ClassVar = ("", "size (95% limits)", "p", "test")

    groups: Mapping[str, Sequence[Sequence[str]]]


@dataclass(frozen=True)
class Grid:
    """A table of numbers."""

    columns: Columns


@dataclass(frozen=True)
class Chart:
    """A figure, which `draw` puts on its `ax`. With a `name`, it is also written as a file."""

    draw: Callable[..., "Axes"]
    name: str = ""


Block = Heading | Paragraph | Tests | Grid | Chart
Report = list[Block]
