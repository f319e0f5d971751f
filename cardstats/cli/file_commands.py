"""``test`` and ``merge``: commands that start from files."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import cardstats as cs
from cardstats.cli import output
from cardstats.games.options import Count, option
from cardstats.mistakes import BadValue

if TYPE_CHECKING:
    from cardstats.results.tally import Tally

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
TABLE_ENDINGS = ("csv", "md", "tex")


@click.command(
    params=[
        click.Argument(["file"], type=FILE),
        option("--trials", type=Count(), help="The number of hands, if the table does not say."),
        option(
            "--seating",
            metavar="NAME,NAME,...",
            help="For a sheet of dealers and losers: everyone, in playing order.",
        ),
        option("--sheet", metavar="NAME", help="The worksheet, if several hold tables."),
        output.out_option("results", "The folder for the figure and tables."),
        *output.FIGURE_OPTIONS,
        output.JSON,
    ]
)
def test(
    file: Path,
    trials: int | None,
    seating: str | None,
    sheet: str | None,
    out: Path,
    preset: str,
    kind: str,
    as_json: bool,
) -> None:
    """Test a saved run, or your own CSV, text or xlsx table."""
    if file.suffix.lower() != ".json" and not _begins_as_json(file):
        tally = cs.read_table(
            file, trials, seating=seating.split(",") if seating else None, sheet=sheet
        )
    elif (trials, seating, sheet) != (None, None, None):
        raise BadValue("--trials, --seating and --sheet are for tables, and this is a saved run")
    else:
        tally = cs.load(file)
    figure = f"{file.stem}_seats.{kind}"
    tables = [f"{file.stem}_intervals.{ending}" for ending in TABLE_ENDINGS]
    intervals = cs.stats.intervals(tally, measure="rate" if tally.trials else "share")
    output.check_folder(out, [figure, *tables])

    if as_json:
        found = {"tally": tally, "intervals": intervals.attrs | intervals.to_dict("list")}
        output.print_json(found | _verdicts(tally))
    else:
        limits = [f"{low:.3%} to {high:.3%}" for _, low, high in intervals.to_numpy()]
        click.echo(tally.describe({f"95% interval of {intervals.attrs['measure']}": limits}))
        click.echo(f"Intervals: {intervals.attrs['method']}.")
        print_verdicts(tally)
    for name in tables:
        cs.write_table(
            intervals.rename(columns={"estimate": intervals.attrs["measure"]}), out / name
        )
    output.write_figures(out, preset, {figure: partial(cs.plot.seats, tally)})
    click.echo(f"Wrote {', '.join([figure, *tables])} in {out}", err=True)


def _begins_as_json(file: Path) -> bool:
    with file.open("rb") as stream:
        return stream.read(1) == b"{"


def _verdicts(tally: "Tally") -> dict[str, Any]:
    return {
        "equal_seats": cs.stats.equal_seats(tally),
        "largest_gap": cs.stats.largest_gap(tally),
        "highest_seat": cs.stats.highest_seat(tally),
    }


def print_verdicts(tally: "Tally") -> None:
    """Say whether the seats differ and, only if they do, by how much and which is highest."""
    from cardstats.stats.verdicts import evidence

    verdicts = _verdicts(tally)
    equality = verdicts["equal_seats"]
    shown = verdicts.values() if evidence(equality.log10_pvalue) else [equality]
    click.echo("\n".join(["", *map(output.wrapped, shown)]))


@click.command(
    params=[
        click.Argument(["files"], type=FILE, nargs=-1, required=True),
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
