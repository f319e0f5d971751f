"""``--out``: the folder in which a command writes its figures and its page."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import click
from click.core import ParameterSource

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


def was_given(*options: str) -> bool:
    """Say whether the user typed any of these options."""
    source = click.get_current_context().get_parameter_source
    return any(source(name) != ParameterSource.DEFAULT for name in options)


@dataclass(frozen=True)
class OutFolder:
    """Where files go, how figures are sized, and their file type. Names begin with `prefix`."""

    path: Path
    preset: str
    kind: str
    prefix: str = ""

    def file(self, name: str) -> Path:
        """Return a file's path. A name with no ending is a figure's."""
        return self.path / (self.prefix + (name if Path(name).suffix else f"{name}.{self.kind}"))

    def check(self, names: Iterable[str]) -> None:
        """Make the folder and see that these files can be written, before any long work."""
        for file in map(self.file, names):
            try:
                check_writable(file)
            except OSError as trouble:
                in_the_way = self.path.is_file()
                reason = "it is not a folder" if in_the_way else f"{file.name} {trouble.strerror}"
                raise BadValue(f"cannot write to --out {self.path}: {reason}") from None

    def write_charts(self, report: Report) -> None:
        """Draw each named chart on axes of its own, needing no display, and save it."""
        from matplotlib.figure import Figure

        from cardstats import plot

        with plot.preset(self.preset), warnings.catch_warnings(record=True) as caught:
            for chart in named_charts(report):
                ax = chart.draw(ax=Figure(layout="constrained").add_subplot())
                plot.save(ax, self.file(chart.name))
        for message in dict.fromkeys(str(warning.message) for warning in caught):
            click.echo(message, err=True)

    def write_page(self, report: Report, name: str) -> None:
        """Write the report as a web page."""
        from cardstats.reports.html import as_page

        write_atomically(self.file(name), as_page(report).encode())

    def announce(self, names: Iterable[str]) -> None:
        """Say what was written."""
        first, *others = map(self.file, names)
        several = f"{', '.join(file.name for file in [first, *others])} in {self.path}"
        click.echo(f"Wrote {several if others else first}", err=True)


def named_charts(report: Report) -> list[Chart]:
    """List the charts that are written as files."""
    return [block for block in report if isinstance(block, Chart) and block.name]
