"""``merge``: adding up saved runs."""

from pathlib import Path

import click

import cardstats as cs
from cardstats.cli.options import OVERWRITE, FileName, option
from cardstats.cli.printing import JSON, print_json, print_report
from cardstats.errors import BadValue


@click.command(
    params=[
        click.Argument(["files"], type=FileName(), nargs=-1, required=True),
        option("--save", type=click.Path(dir_okay=False), metavar="FILE", help="Keep the sum."),
        OVERWRITE,
        JSON,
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
        print_json(total)
    else:
        from cardstats.reports.results import merge_report

        print_report(merge_report(total))
