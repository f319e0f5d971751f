"""``test``: the verdicts on a saved run, a table or a games night."""

import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import cardstats as cs
from cardstats.cli import output
from cardstats.cli.options import Count, option
from cardstats.errors import BadValue

if TYPE_CHECKING:
    import pandas as pd

    from cardstats.results.tally import Tally

TABLE_ENDINGS = ("csv", "md", "tex")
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
        click.Argument(["file"], type=output.FileName(allow_dash=True)),
        *TABLE_OPTIONS,
        output.out_option("results", "The folder for the report, figure and tables."),
        *output.FIGURE_OPTIONS,
        output.JSON,
    ]
)
def test(file: Path, out: Path, preset: str, kind: str, as_json: bool, **options: Any) -> None:
    """Test a saved run, or your own table or games night. FILE may be - for standard input."""
    result, notes = _read(file, options)
    stem = file.stem if file.is_file() and file.parts[:2] != ("/", "dev") else PIPE
    draw: Any
    if isinstance(result, cs.Tally):
        found, text, table = _about_a_tally(result)
        figure, table_name, draw = f"{stem}_seats.{kind}", "intervals", cs.plot.seats
    else:
        found, text, table = _about_a_night(result)
        figure, table_name, draw = f"{stem}_night.{kind}", "people", cs.plot.night
    tables = [f"{stem}_{table_name}.{ending}" for ending in TABLE_ENDINGS]
    report = f"{stem}_report.html"
    output.check_folder(out, [report, figure, *tables])

    if as_json:
        output.print_json(found | {"reading": notes})
    else:
        click.echo("\n".join([*map(output.wrapped, notes), *[""] * bool(notes), text]))
    for name in tables:
        cs.write_table(table, out / name)
    output.write_figures(out, preset, {figure: partial(draw, result)})
    _write_page(out / report, stem, result, found, table, notes)
    click.echo(f"Wrote {', '.join([report, figure, *tables])} in {out}", err=True)


def _write_page(
    path: Path, name: str, result: Any, found: dict[str, Any], table: Any, notes: list[str]
) -> None:
    from cardstats.cli import night_report, page

    if isinstance(result, cs.Tally):
        verdicts = output.worth_saying({key: found[key] for key in output.VERDICTS})
        figures = [partial(cs.plot.seats, result), partial(cs.plot.round_table, result)]
        caption = f"{result.heading()}, with 95% limits ({table.attrs['method']})."
        table = table.assign(**{result.words.plural: result.counts}).iloc[:, [3, 0, 1, 2]]
    else:
        verdicts = [found["seat_effect"], night_report.under_the_rules(found)]
        figures = [partial(cs.plot.night, result)]
        caption = "How each person did, and the losses expected at a fair table."
    parts = [*map(page.paragraph, verdicts), page.figure(figures[0]), page.heading("The numbers")]
    parts += [page.paragraph(caption), page.table(table, digits=4), *map(page.figure, figures[1:])]
    if notes:
        parts += [page.heading("How the file was read"), *map(page.paragraph, notes)]
    page.write(path, "Does the seat matter?", [page.paragraph(name, "Data"), *parts])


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
            how = [f"It is tested hand by hand, as {night.unlike_a_tally}."]
            return night.to_frame(), table.notes + how * bool(night.unlike_a_tally)
        return night.to_tally(options.trials, options.event), table.notes


def _number_or_column(trials: str | None) -> Any:
    if trials and trials.lstrip("+-")[:1].isdigit():
        return Count().convert(trials, None, None)
    return trials


def _about_a_tally(tally: "Tally") -> tuple[dict[str, Any], str, "pd.DataFrame"]:
    intervals = cs.stats.intervals(tally, measure="rate" if tally.trials else "share")
    measure, method = intervals.attrs["measure"], intervals.attrs["method"]
    limits = [f"{low:.3%} to {high:.3%}" for _, low, high in intervals.to_numpy()]
    verdicts = output.verdicts_on(tally)
    lines = [tally.describe({f"95% interval of {measure}": limits}), f"Intervals: {method}."]
    about = {key: intervals.attrs[key] for key in ("method", "measure", "confidence_level")}
    found = {"tally": tally, "intervals": about | intervals.to_dict("list"), **verdicts}
    text = "\n".join([*lines, "", output.in_words(verdicts)])
    return found, text, intervals.rename(columns={"estimate": measure})


def _about_a_night(night: "pd.DataFrame") -> tuple[dict[str, Any], str, "pd.DataFrame"]:
    from cardstats.cli.night_report import findings, report

    found = findings(night)
    return found | {"people": found["people"].to_dict("index")}, report(found), found["people"]
