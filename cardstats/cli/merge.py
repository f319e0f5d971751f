"""``merge``: adding up saved runs."""

from pathlib import Path

import click

import cardstats as cs
from cardstats.cli import output
from cardstats.games.options import option
from cardstats.mistakes import BadValue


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
        except ValueError as error:
            raise BadValue(f"{file}: {error}") from None
    if save:
        cs.save(total, save, overwrite=overwrite)
    if as_json:
        output.print_json(total)
    else:
        click.echo(total)
        for seed, start, stop in total.runs:
            click.echo(f"Covers trials {start:,} to {stop - 1:,} of seed {seed}.")
