"""``reproduce``: the whole study on one screen, with its table and figures as files."""

from functools import partial
from pathlib import Path

import click

import cardstats as cs
from cardstats import checks
from cardstats.cli.options import Count, option
from cardstats.cli.output import (
    FIGURE_OPTIONS,
    JSON,
    check_folder,
    out_option,
    print_json,
    write_figures,
)

TABLE, PAGE = "curse_table.csv", "curse_report.html"
FIGURES = ("curse_seats", "curse_fit", "curse_last_seats")


@click.command(
    params=[
        option("--hands", type=Count(), default="1e7", help="Hands to play each way."),
        option("--seed", default=2015, help="Fixed, so that everyone sees the same study."),
        out_option("results", "The folder for the report, table and figures."),
        *FIGURE_OPTIONS,
        JSON,
    ]
)
def reproduce(hands: int, seed: int, out: Path, preset: str, kind: str, as_json: bool) -> None:
    """Repeat the 2015 experiment on the curse of the dealer."""
    checks.whole("hands", hands, 1, checks.MOST_TRIALS)
    names = [f"{name}.{kind}" for name in FIGURES]
    check_folder(out, [PAGE, TABLE, *names])

    from cardstats.cli import page
    from cardstats.cli.study_report import page_parts, report
    from cardstats.experiments._reproduce import SCRIPT, STATED

    study = cs.reproduce(hands, seed)
    if as_json:
        print_json(study)
    else:
        click.echo(report(study))
    cs.write_table(study, out / TABLE)
    seats = partial(cs.plot.seats, study.side_by_side, exact=study.exact)
    fits = {f"the {STATED}": study.fits[STATED], SCRIPT: study.fits[SCRIPT]}
    drawings = seats, partial(cs.plot.residuals, fits), partial(seats, only=[-3, -2, -1])
    write_figures(out, preset, dict(zip(names, drawings, strict=True)))
    page.write(out / PAGE, "The curse of the dealer", page_parts(study, *drawings))
    click.echo(f"Wrote {', '.join([PAGE, TABLE, *names])} in {out}", err=True)
