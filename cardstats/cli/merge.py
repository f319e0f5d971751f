"""``merge``: adding up saved runs."""

from pathlib import Path

import click

import cardstats as cs
from cardstats.cli import output
from cardstats.cli.options import option
from cardstats.errors import BadValue

MOST_RUNS_LISTED = 20


@click.command(
    params=[
        click.Argument(["files"], type=output.FileName(), nargs=-1, required=True),
        option("--save", type=click.Path(dir_okay=False), metavar="FILE", help="Keep the sum."),
        output.OVERWRITE,
        output.JSON,
    ]
)
def merge(files: tuple[Path, ...], save: str | None, overwrite: bool, as_json: bool) -> None:
    """Add up saved runs of one game."""
    total = cs.load(files[0])
    for file in files[1:]:
        part = cs.load(file)
        try:
            total += part
        except BadValue as error:
            raise BadValue(f"{file}: {error}") from None
    if save:
        cs.save(total, save, overwrite=overwrite)
    if as_json:
        output.print_json(total)
    else:
        click.echo(total)
        for seed, start, stop in total.runs[:MOST_RUNS_LISTED]:
            click.echo(f"Covers trials {start:,} to {stop - 1:,} of seed {seed}.")
        if (more := len(total.runs) - MOST_RUNS_LISTED) > 0:
            click.echo(f"And {more:,} more ranges of trials, which --json lists.")
