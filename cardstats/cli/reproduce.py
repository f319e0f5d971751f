"""``reproduce``: the whole study as text, with its page, table and figures as files."""

from pathlib import Path

import click

import cardstats as cs
from cardstats import checks
from cardstats.cli.options import Count, option
from cardstats.cli.out_folder import USUAL_FOLDER, OutFolder, out_options
from cardstats.cli.printing import JSON, print_json, print_report

TABLE, PAGE = "curse_table.csv", "curse_report.html"


@click.command(
    params=[
        option("--hands", type=Count(), default="1e7", help="Hands to play each way."),
        option("--seed", default=2015, help="Fixed, so that everyone sees the same study."),
        *out_options("The folder for the report, table and figures.", USUAL_FOLDER),
        JSON,
    ]
)
def reproduce(hands: int, seed: int, out: Path, preset: str, kind: str, as_json: bool) -> None:
    """Repeat the 2015 experiment on the curse of the dealer."""
    checks.whole("hands", hands, 1, checks.MOST_TRIALS)

    from cardstats.experiments.study import completed, rerun
    from cardstats.reports._reproduce import CHARTS, answers, details

    folder, files = OutFolder(out, preset, kind), [PAGE, TABLE, *CHARTS]
    folder.check(files)
    first = rerun(hands, seed)
    report = answers(first)
    if not as_json:  # The answers need not wait for the long run.
        print_report(report)
        click.echo()
    study = completed(first)
    report += (rest := details(study))
    if as_json:
        print_json(study)
    else:
        print_report(rest)
    cs.write_table(study, folder.file(TABLE))
    folder.write_charts(report)
    folder.write_page(report, PAGE)
    folder.announce(files)
