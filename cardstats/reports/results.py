"""Reports on what `simulate`, `solve` and a merge give."""

from dataclasses import dataclass

import numpy as np

from cardstats import stats
from cardstats.reports.blocks import Grid, Heading, Paragraph, Report
from cardstats.results.by_seat import BySeat
from cardstats.results.chances import SAME_RATE, Chances
from cardstats.results.tally import Tally
from cardstats.results.wording import listed
from cardstats.stats._largest_gap import LargestGap
from cardstats.stats.multiple_comparisons import ExtremeSeat
from cardstats.stats.verdicts import Significance, evidence

MOST_RUNS_LISTED = 20


@dataclass(frozen=True)
class SeatVerdicts:
    """Whether the seats differ, by how much, and which is highest."""

    equal_seats: Significance
    largest_gap: LargestGap
    highest_seat: ExtremeSeat

    @classmethod
    def on(cls, tally: Tally) -> "SeatVerdicts":
        """Run the tests."""
        return cls(stats.equal_seats(tally), stats.largest_gap(tally), stats.highest_seat(tally))

    def paragraphs(self) -> Report:
        """Give the verdicts, but name no seat unless the seats differ."""
        if not evidence(self.equal_seats.log10_pvalue):
            return [Paragraph(self.equal_seats.sentence)]
        return [Paragraph(verdict.sentence) for verdict in vars(self).values()]


def seats_table(result: BySeat) -> Report:
    """Give a result's numbers."""
    return [Heading(result.heading()), Grid(result.cells()), *map(Paragraph, result.notes())]


def simulation_report(tally: Tally) -> Report:
    """Give the counts and the verdicts."""
    verdicts = SeatVerdicts.on(tally).paragraphs()
    return [*seats_table(tally), Heading("Does the seat matter?"), *verdicts]


def chances_report(chances: Chances) -> Report:
    """Give the exact chances, any for pairs of seats, and the verdict."""
    report = seats_table(chances)
    if chances.joint is not None:
        by_seat = zip(chances.labels, chances.joint, strict=True)
        pairs = {seat: [f"{chance:.4%}" for chance in row] for seat, row in by_seat}
        heading = Heading(f"The chance that both of two seats {chances.words.do}")
        report += [heading, Grid({"seat": chances.labels, **pairs})]
    return [*report, Heading("Does the seat matter?"), Paragraph(_exact_verdict(chances))]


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
