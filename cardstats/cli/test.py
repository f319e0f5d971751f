"""``test``: the verdicts on a saved run, a table or a games night."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import cardstats as cs
from cardstats.cli.options import Count, FileName, option
from cardstats.cli.out_folder import USUAL_FOLDER, OutFolder, named_charts, out_options
from cardstats.cli.printing import JSON, print_json, print_report
from cardstats.errors import BadValue

if TYPE_CHECKING:
    import pandas as pd

    from cardstats.results.tally import Tally

TABLE_ENDINGS = ("csv", "md", "tex")
PAGE = "report.html"
PIPE = "table"  # What the files made from a pipe are called.
TABLE_OPTIONS = [
    option("--seat", metavar="COLUMN[,...]", help="The column of seats, or a log's seat columns."),
    option("--count", metavar="COLUMN", help="The column of totals, or of 0 and 1 by trial."),
    option("--trial", metavar="COLUMN", help="The column that numbers the hands or games."),
    option("--trials", metavar="N|COLUMN", help="The number of hands or games, or its column."),
    option("--event", metavar="loses|wins|first_out", help="What is counted."),
    option("--where", metavar="COLUMN=VALUE", multiple=True, help="Read only these rows."),
    option("--seating", metavar="NAME,NAME,...", help="Everyone, in playing order."),
    option("--lives", type=int, help="For a games night at which losers are knocked out."),
    option("--sheet", metavar="NAME", help="The worksheet, if several hold tables."),
]


@click.command(
    params=[
        click.Argument(["file"], type=FileName(allow_dash=True)),
        *TABLE_OPTIONS,
        *out_options("The folder for the report, figure and tables.", USUAL_FOLDER),
        JSON,
    ]
)
def test(file: Path, out: Path, preset: str, kind: str, as_json: bool, **options: Any) -> None:
    """Test a saved run, or your own table or games night. FILE may be - for standard input."""
    from cardstats.reports.own_results import findings_in

    result, notes = _read(file, options)
    stem = file.stem if file.is_file() and file.parts[:2] != ("/", "dev") else PIPE
    found, folder = findings_in(result, stem, notes), OutFolder(out, preset, kind, f"{stem}_")
    tables = {
        f"{name}.{end}": table for name, table in found.tables.items() for end in TABLE_ENDINGS
    }
    files = [PAGE, *(chart.name for chart in named_charts(found.report)), *tables]
    folder.check(files)
    if as_json:
        print_json(found.data)
    else:
        print_report(found.report)
    for name, table in tables.items():
        cs.write_table(table, folder.file(name))
    folder.write_charts(found.report)
    folder.write_page(found.report, PAGE)
    folder.announce(files)


def _read(file: Path, given: dict[str, Any]) -> tuple["Tally | pd.DataFrame", list[str]]:
    """Return a tally or a night, and notes on how the file was read."""
    from cardstats.io import nights, saved_runs
    from cardstats.io._read_table import checked_options, opened, tally_in
    from cardstats.io.files import about, source_contents
    from cardstats.io.tables.cells import MOST_BYTES

    with about(file):
        data = source_contents(sys.stdin.buffer if str(file) == "-" else file, MOST_BYTES)
    if file.suffix.lower() == ".json" or data.startswith(b"{"):
        if used := [f"--{name}" for name, value in given.items() if value not in (None, ())]:
            raise BadValue(f"{', '.join(used)} is for tables, and this is a saved run")
        return saved_runs.parsed(data, str(file)), []

    seat, seating, event = given["seat"], given["seating"], given["event"]
    options = checked_options(
        _number_or_column(given["trials"]),
        seat.split(",") if seat and "," in seat else seat,
        given["count"],
        given["trial"],
        event and event.replace("-", "_"),
        seating and seating.split(","),
    )
    if not all("=" in pick for pick in given["where"]):
        raise BadValue("--where must be a heading and a value, such as --where players=4")
    where = dict(pick.split("=", 1) for pick in given["where"])
    with about(file):
        table = opened(data, options, where, given["sheet"])
        if given["lives"] is None and (seat or not nights.is_night(table)):
            return tally_in(table, options), table.notes + table.doubts
        night = nights.night_in(table, options.seating, given["lives"])
        if night.unlike_a_tally or given["lives"]:
            if night.unlike_a_tally:
                table.notes.append(f"It is tested hand by hand, as {night.unlike_a_tally}.")
            return night.to_frame(), table.notes
        return night.to_tally(options.trials, options.event), table.notes


def _number_or_column(trials: str | None) -> Any:
    if trials and trials.lstrip("+-")[:1].isdigit():
        return Count().convert(trials, None, None)
    return trials
