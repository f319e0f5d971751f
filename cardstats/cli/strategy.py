"""``strategy``: best play, as a card for each seat."""

from pathlib import Path
from typing import Any

import click

import cardstats as cs
from cardstats.cli.game_options import built, options_of
from cardstats.cli.options import option
from cardstats.cli.out_folder import USUAL_FOLDER, OutFolder, out_options, was_given
from cardstats.cli.printing import JSON, print_json, print_report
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
        folder = OutFolder(out or USUAL_FOLDER, preset, kind if was_given("kind") else "pdf")
        _sheet(game, against, folder, as_json)
    else:
        _by_seat(game, against, OutFolder(out, preset, kind) if out else None, as_json)


def _sheet(game: ChaseTheAce, against: str, folder: OutFolder, as_json: bool) -> None:
    folder.check([SHEET])
    sheet = cs.strategy_sheet(game, against="best" if against == "best" else "strategy")
    if as_json:
        print_json(sheet)
    else:
        click.echo(sheet)
    cs.plot.save(cs.plot.sheet(sheet), folder.file(SHEET))
    folder.announce([SHEET])


def _by_seat(game: ChaseTheAce, against: str, folder: OutFolder | None, as_json: bool) -> None:
    from cardstats.best_play._equilibrium import best_responses
    from cardstats.reports import strategy as reports

    if folder:
        folder.check([reports.CHART])
    found: object
    if against == "best":
        found = equilibrium = cs.equilibrium(game)
        report = reports.equilibrium_report(game, equilibrium)
    else:
        responses = best_responses(game, watching=False)
        found, report = {"responses": responses}, reports.responses_report(game, responses)
    if as_json:
        print_json(found)
    else:
        print_report(report)
    if folder:
        folder.write_charts(report)
        folder.announce([reports.CHART])
