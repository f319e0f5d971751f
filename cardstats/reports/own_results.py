"""What ``cardstats test`` finds in a saved run, a user's table or a games night."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import pandas as pd

from cardstats import plot, stats
from cardstats.experiments._solve import solve
from cardstats.games.chase_the_ace.rules import ChaseTheAce
from cardstats.reports.blocks import Chart, Grid, Heading, Paragraph, Report, Title
from cardstats.reports.results import SeatVerdicts, seats_table
from cardstats.results.tally import Tally
from cardstats.results.wording import printable
from cardstats.stats._seat_effect import by_person


@dataclass(frozen=True)
class Findings:
    """A report, the same as `data` for a program, and its table to write as files, by name."""

    report: Report
    data: dict[str, Any]
    tables: dict[str, pd.DataFrame]


def findings_in(result: Tally | pd.DataFrame, name: str, notes: list[str]) -> Findings:
    """Test a tally or a night, whose file has this name and was read as the `notes` say."""
    found = _of_a_tally(result) if isinstance(result, Tally) else _of_a_night(result)
    report = [Title("Does the seat matter?"), Paragraph(name, lead="Data"), *found.report]
    if notes:
        report += [Heading("How the file was read"), *map(Paragraph, notes)]
    return Findings(report, found.data | {"reading": notes}, found.tables)


def _of_a_tally(tally: Tally) -> Findings:
    measure, verdicts = "rate" if tally.trials else "share", SeatVerdicts.on(tally)
    intervals = stats.intervals(tally, measure=measure)
    limits = [f"{low:.3%} to {high:.3%}" for _, low, high in intervals.to_numpy()]
    report = [
        *verdicts.paragraphs(),
        Chart(partial(plot.seats, tally), "seats"),
        *seats_table(tally, {f"95% interval of {measure}": limits}),
        Paragraph(f"Intervals: {intervals.attrs['method']}."),
        Chart(partial(plot.round_table, tally)),
    ]
    about = {key: intervals.attrs[key] for key in ("method", "measure", "confidence_level")}
    data = {"tally": tally, "intervals": about | intervals.to_dict("list"), **vars(verdicts)}
    return Findings(report, data, {"intervals": intervals.rename(columns={"estimate": measure})})


def _of_a_night(night: pd.DataFrame) -> Findings:
    dealer, people = stats.seat_effect(night), by_person(night)
    losers = night[night["loses"]].groupby("players").size()
    # Each loss is the dealer's with the dealer's share of the losses at a table of that size.
    expected = float(losers @ [solve(ChaseTheAce(players)).shares[-1] for players in losers.index])
    columns = {
        "person": list(map(printable, people.index)),
        **{name: [f"{n:,}" for n in people[name]] for name in ("hands", "dealt", "losses")},
        "expected at a fair table": [f"{losses:,.1f}" for losses in people["expected"]],
    }
    report: Report = [
        Paragraph(dealer.sentence),
        Paragraph(
            "Under the rules of Chase the Ace, with the post's strategy, the dealer would be "
            f"expected to lose {expected:,.1f} of these hands."
        ),
        Chart(partial(plot.night, night), "night"),
        Heading("How each person did"),
        Grid(columns),
    ]
    data = {
        "seat_effect": dealer,
        "expected_under_the_rules": expected,
        "people": people.to_dict("index"),
    }
    return Findings(report, data, {"people": people})
