"""``--out``: a figure of what ``simulate`` or ``solve`` found."""

from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import click
from click.core import ParameterSource

import cardstats as cs
from cardstats.cli import output
from cardstats.cli.options import option

DRAWING = [
    output.out_option(None, "Draw the result in this folder."),
    option(
        "--chart",
        type=click.Choice(["points", "bars", "table"]),
        help="What to draw, in --out or else in results.  [default: points]",
    ),
    *output.FIGURE_OPTIONS,
]


class Drawing(NamedTuple):
    """What was asked for."""

    game_name: str
    out: Path | None
    chart: str | None
    preset: str
    kind: str

    @property
    def path(self) -> Path | None:
        """Where the figure goes, if there is to be one."""
        source = click.get_current_context().get_parameter_source
        if all(source(name) == ParameterSource.DEFAULT for name in self._fields[1:]):
            return None
        name = f"{self.game_name}_{self.chart or 'points'}.{self.kind}"
        return (self.out or Path("results")) / name

    def check(self) -> None:
        """See that the figure can be written, before any long work."""
        if self.path:
            output.check_folder(self.path.parent, [self.path.name])

    def draw(self, result: Any) -> None:
        """Write the figure."""
        if not self.path:
            return
        draw = partial(cs.plot.seats, result, bars=self.chart == "bars")
        if self.chart == "table":
            draw = partial(cs.plot.round_table, result)
        output.write_figures(self.path.parent, self.preset, {self.path.name: draw})
        click.echo(f"Wrote {self.path}", err=True)
