"""``reproduce``: the whole study as text, with its page, table and figures as files."""

from pathlib import Path

import click

from cardstats import checks
from cardstats.cli.options import count, option
from cardstats.cli.out_folder import USUAL_FOLDER, OutFolder, out_options
from cardstats.cli.printing import JSON, print_report, show

TABLE, PAGE = "curse_table.csv", "curse_report.html"


@click.command(
    params=[
        option("--hands", type=count, default="1e7", help="Hands to play each way."),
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

    folder = OutFolder(out, preset, kind, [PAGE, TABLE, *CHARTS])
    first = rerun(hands, seed)
    report = answers(first)
    if not as_json:  # The answers need not wait for the long run.
        print_report(report)
        click.echo()
    study = completed(first)
    rest = details(study)
    show(study, rest, as_json)
    folder.write(report + rest, {TABLE: study})
