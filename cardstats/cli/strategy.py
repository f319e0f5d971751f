"""``strategy``: best play, as a card for each seat."""

from pathlib import Path
from typing import Any

import click

import cardstats as cs
from cardstats.cli.game_options import built, options_of
from cardstats.cli.options import option, was_given
from cardstats.cli.out_folder import USUAL_FOLDER, OutFolder, out_options
from cardstats.cli.printing import JSON, print_json, show
from cardstats.games.chase_the_ace.rules import ChaseTheAce

SHEET = "strategy_sheet"


@click.command(
    params=[
        *options_of(ChaseTheAce),
        option(
            "--against",
            type=click.Choice(["best", "threshold"]),
            default="best",
            help="Whether the others play their best too, or keep to --threshold.",
        ),
        option("--watching", is_flag=True, help="Make a sheet for players who watch the table."),
        *out_options("Draw the strategy in this folder.  [default for a sheet: results]"),
        JSON,
    ]
)
def strategy(
    against: str,
    watching: bool,
    out: Path | None,
    preset: str,
    kind: str,
    as_json: bool,
    **fields: Any,
) -> None:
    """Print the best play for a hand of Chase the Ace, seat by seat.

    Gains are over the --threshold rule, which by default is the post's: swap a 7 or lower. With
    --watching, write a one-page sheet of short rules for every size of table, by default as a PDF.
    """
    game = built(ChaseTheAce, fields)
    if watching:
        kind = kind if was_given("kind") else "pdf"
        _sheet(game, against, OutFolder(out or USUAL_FOLDER, preset, kind, [SHEET]), as_json)
        return
    from cardstats.reports.strategy import CHART, equilibrium_report, responses_report

    folder = OutFolder(out, preset, kind, [CHART]) if out else None
    found, report = equilibrium_report(game) if against == "best" else responses_report(game)
    show(found, report, as_json)
    if folder:
        folder.write(report)


def _sheet(game: ChaseTheAce, against: str, folder: OutFolder, as_json: bool) -> None:
    sheet = cs.strategy_sheet(game, against="best" if against == "best" else "strategy")
    if as_json:
        print_json(sheet)
    else:
        click.echo(sheet)
    click.echo(f"Wrote {cs.plot.save(cs.plot.sheet(sheet), folder.file(SHEET))}", err=True)
