"""``test``: the verdicts on a saved run, a table or a games night."""

import csv
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cardstats.cli.options import count, existing_file, option, was_given
from cardstats.cli.out_folder import USUAL_FOLDER, OutFolder, named_charts, out_options
from cardstats.cli.printing import JSON, show
from cardstats.errors import BadValue

if TYPE_CHECKING:
    from cardstats.reports.real_results import Results

TABLE_ENDINGS = ("csv", "md", "tex")
PAGE = "report.html"
PIPE = "table"  # What the files made from a pipe are called.
RULE = "VALUE|highest|lowest|person"
TABLE_OPTIONS = [
    option("--trial", metavar="COLUMN[,...]", help="The columns that say which game a row is in."),
    option("--seat", metavar="COLUMN[,...]", help="The column of seats, or a column for each."),
    option("--first", metavar="COLUMN", help="Or who went first, as true and false or by name."),
    option("--person", metavar="COLUMN", help="The column of who played, to allow for skill."),
    option("--outcome", metavar="COLUMN", help="The column of scores, places or results."),
    option("--wins", metavar=RULE, multiple=True, help="Which outcome wins. It may be repeated."),
    option("--loses", metavar=RULE, multiple=True, help="Or which outcome loses."),
    option("--draw", metavar="VALUE", multiple=True, help="An outcome that means that nobody won."),
    option("--players", metavar="N|COLUMN", help="How many played, where a row is a whole game."),
    option("--count", metavar="COLUMN", help="The column of totals."),
    option("--trials", metavar="N|COLUMN", help="The number of hands or games, or its column."),
    option("--separate", is_flag=True, help="Each row is from games of its own."),
    option("--event", metavar="loses|wins|first_out", help="What is counted."),
    option("--where", metavar="COLUMN[!]=VALUE", multiple=True, help="Read only these."),
    option("--seating", metavar="NAME,NAME,...", help="Everyone, in playing order."),
    option("--lives", type=int, help="For a games night at which losers are knocked out."),
    option("--sheet", metavar="NAME", help="The worksheet, if several hold tables."),
]


@click.command(
    params=[
        click.Argument(["file"], type=existing_file),
        *TABLE_OPTIONS,
        option("--random-seats", is_flag=True, help="Seats owed nothing to skill or results."),
        *out_options("The folder for the report, figure and tables.", USUAL_FOLDER),
        JSON,
    ]
)
def test(
    file: Path, out: Path, preset: str, kind: str, as_json: bool, random_seats: bool, **options: Any
) -> None:
    """Test a saved run, or your own games, totals or night. FILE may be - for standard input."""
    from cardstats.reports.real_results import findings_in

    result, notes = _read(file, options)
    stem = file.stem if file.is_file() and file.parts[:2] != ("/", "dev") else PIPE
    found = findings_in(result, stem, notes, random_seats)
    tables = {f"{name}.{end}": each for name, each in found.tables.items() for end in TABLE_ENDINGS}
    files = [PAGE, *(chart.name for chart in named_charts(found.report)), *tables]
    folder = OutFolder(out, preset, kind, files, f"{stem}_")
    show(found.data, found.report, as_json)
    folder.write(found.report, tables)


def _read(file: Path, given: dict[str, Any]) -> tuple["Results", list[str]]:
    """Return what a file holds, and notes on how it was read."""
    from cardstats.cli.questions import ask
    from cardstats.io import saved_runs
    from cardstats.io._read_table import MOST_BYTES, results_in
    from cardstats.io.files import about, source_contents
    from cardstats.io.tables import bg_stats
    from cardstats.io.tables.options import Options, Unclear

    with about(file):
        data = source_contents(sys.stdin.buffer if str(file) == "-" else file, MOST_BYTES)
    if (file.suffix.lower() == ".json" or data.startswith(b"{")) and not bg_stats.is_export(data):
        if used := [f"--{name}" for name in given if was_given(name)]:
            raise BadValue(f"{', '.join(used)} is for tables, and this is a saved run")
        return saved_runs.parsed(data, str(file)), []

    keywords = {name: value for name, value in given.items() if was_given(name)}
    keywords |= {name: PARSERS[name](keywords[name]) for name in keywords.keys() & PARSERS}
    options = Options.of(**keywords)
    with about(file):
        try:
            results, table = results_in(data, options)
        except Unclear as question:
            ask(file, keywords, question)
    return results, table.notes + table.doubts


def _listed(text: str) -> list[str]:
    """Split a list at its commas, but for those within quotation marks."""
    return next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True), [])


def _picks(picks: tuple[str, ...]) -> dict[str, list[str]]:
    where: dict[str, list[str]] = {}
    for pick in picks:
        heading, equals, value = pick.partition("=")
        if not equals:
            raise BadValue("--where must be a heading and a value, such as --where players=4")
        where.setdefault(f"{heading}=" if heading.endswith("!") else heading, []).append(value)
    return where


def _number_or_column(text: str) -> Any:
    return count(text) if text.lstrip("+-")[:1].isdigit() else text


PARSERS: dict[str, Callable[[Any], Any]] = {
    "trials": _number_or_column,
    "players": _number_or_column,
    "trial": _listed,
    "seating": _listed,
    "seat": lambda text: names[0] if len(names := _listed(text)) == 1 else names,
    "event": lambda text: text.replace("-", "_"),
    "where": _picks,
}
