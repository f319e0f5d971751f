"""``merge`` and ``verify``: adding up saved runs, and playing one again."""

import sys
from pathlib import Path

import click

import cardstats as cs
from cardstats.cli.options import OVERWRITE, existing_file, option
from cardstats.cli.printing import JSON, show
from cardstats.errors import BadValue
from cardstats.reports.blocks import Paragraph

NOT_VERIFIED = 3  # The exit status.


@click.command(
    params=[
        click.Argument(["files"], type=existing_file, nargs=-1, required=True),
        option("--save", type=click.Path(dir_okay=False), metavar="FILE", help="Keep the sum."),
        OVERWRITE,
        JSON,
    ]
)
def merge(files: tuple[Path, ...], save: str | None, overwrite: bool, as_json: bool) -> None:
    """Add up saved runs of one game."""
    from cardstats.reports.results import merge_report

    total = cs.load(files[0])
    for file in files[1:]:
        part = cs.load(file)
        try:
            total += part
        except BadValue as error:
            raise BadValue(f"{file}: {error}") from None
    if save:
        cs.save(total, save, overwrite=overwrite)
    show(total, merge_report(total), as_json)


@click.command(params=[click.Argument(["file"], type=existing_file), JSON])
def verify(file: Path, as_json: bool) -> None:
    """Play a saved run again, and say whether it gives the saved counts."""
    verdict = cs.verify(cs.load(file))
    show(verdict, [Paragraph(verdict.sentence)], as_json)
    if not verdict:
        sys.exit(NOT_VERIFIED)
