"""``--out``: the folder in which a command writes its figures, its tables and its page."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

import cardstats as cs
from cardstats.cli.options import option
from cardstats.errors import BadValue
from cardstats.io.files import as_path, check_writable, write_atomically
from cardstats.plot._preset import FORMATS, PRESETS
from cardstats.reports.blocks import Chart, Report

USUAL_FOLDER = Path("results")


def out_options(help: str, default: Path | None = None) -> list[click.Option]:
    """Make the options that an `OutFolder` is made from."""
    presets, formats = click.Choice(list(PRESETS)), click.Choice(FORMATS)
    return [
        option("--out", type=as_path, default=default, metavar="DIR", help=help),
        option("--preset", type=presets, default="blog", help="What the figures are sized for."),
        option("--format", "kind", type=formats, default="png", help="The figures' file type."),
    ]


@dataclass(frozen=True)
class OutFolder:
    """The files that a command will write. Making it checks that it can, before any long work.

    Each file's name begins with the `prefix`. One of the `names` with no ending is a figure's, and
    the first may be a page's.
    """

    path: Path
    preset: str
    kind: str
    names: Sequence[str]
    prefix: str = ""

    def __post_init__(self) -> None:
        for file in map(self.file, self.names):
            try:
                check_writable(file)
            except OSError as trouble:
                in_the_way = self.path.is_file()
                reason = "it is not a folder" if in_the_way else f"{file.name} {trouble.strerror}"
                raise BadValue(f"cannot write to --out {self.path}: {reason}") from None

    def file(self, name: str) -> Path:
        """Return a file's path."""
        return self.path / (self.prefix + (name if Path(name).suffix else f"{name}.{self.kind}"))

    def write(self, report: Report, tables: Mapping[str, Any] = {}) -> None:
        """Write these tables and the report's named charts, and any page, and say so."""
        from matplotlib.figure import Figure  # A bare figure needs no display.

        from cardstats.reports.html import as_page

        for name, table in tables.items():
            cs.write_table(table, self.file(name))
        with cs.plot.preset(self.preset), warnings.catch_warnings(record=True) as caught:
            for chart in named_charts(report):
                ax = chart.draw(ax=Figure(layout="constrained").add_subplot())
                cs.plot.save(ax, self.file(chart.name))
        for message in dict.fromkeys(str(warning.message) for warning in caught):
            click.echo(message, err=True)
        first, *others = files = list(map(self.file, self.names))
        if first.suffix == ".html":
            write_atomically(first, as_page(report).encode())
        several = f"{', '.join(file.name for file in files)} in {self.path}"
        click.echo(f"Wrote {several if others else first}", err=True)


def named_charts(report: Report) -> list[Chart]:
    """List the charts that are written as files."""
    return [block for block in report if isinstance(block, Chart) and block.name]
