"""Reports on what `simulate`, `solve` and a merge give."""

import numpy as np

from cardstats import stats
from cardstats.reports.blocks import Grid, Heading, Paragraph, Report
from cardstats.results.by_seat import BySeat
from cardstats.results.chances import SAME_RATE, Chances
from cardstats.results.tally import Tally
from cardstats.results.wording import listed
from cardstats.stats.verdicts import Verdict, evidence

MOST_RUNS_LISTED = 20


def seats_table(result: BySeat) -> Report:
    """Give a result's numbers."""
    return [Heading(result.heading()), Grid(result.cells()), *map(Paragraph, result.notes())]


def report_on(result: Tally | Chances) -> Report:
    """Give the numbers, any exact chances for pairs of seats, and the verdicts."""
    report, question = seats_table(result), Heading("Does the seat matter?")
    if isinstance(result, Tally):
        verdicts: list[Verdict] = [equal := stats.equal_seats(result)]
        if evidence(equal.log10_pvalue):  # No seat is named unless the seats differ.
            verdicts += [stats.largest_gap(result), stats.highest_seat(result)]
        return [*report, question, *(Paragraph(verdict.sentence) for verdict in verdicts)]
    if result.joint is not None:
        by_seat = zip(result.labels, result.joint, strict=True)
        pairs = {seat: [f"{chance:.4%}" for chance in row] for seat, row in by_seat}
        heading = Heading(f"The chance that both of two seats {result.words.do}")
        report += [heading, Grid({"seat": result.labels, **pairs})]
    return [*report, question, Paragraph(_exact_verdict(result))]


def _exact_verdict(chances: Chances) -> str:
    rates, does, trials = chances.probabilities, chances.words.do, f"{chances.trial_name}s"
    fair = f"At a fair table each seat would {does} in {rates.mean():.3%} of {trials}."
    if np.ptp(rates) <= SAME_RATE:
        return f"No: all seats are alike. {fair}"
    most, least = (
        listed([*map(chances.seats.name, np.flatnonzero(abs(rates - end) <= SAME_RATE).tolist())])
        + f" ({end:.3%})"
        for end in (rates.max(), rates.min())
    )
    return f"Yes. {fair} The chance is highest for {most}, and lowest for {least}."


def merge_report(total: Tally) -> Report:
    """Give the counts, and the trials that they cover."""
    report = seats_table(total)
    for seed, start, stop in total.runs[:MOST_RUNS_LISTED]:
        report.append(Paragraph(f"Covers trials {start:,} to {stop - 1:,} of seed {seed}."))
    if (more := len(total.runs) - MOST_RUNS_LISTED) > 0:
        report.append(Paragraph(f"And {more:,} more ranges of trials, which --json lists."))
    return report
