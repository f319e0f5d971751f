"""Reports on what `simulate`, `solve` and a merge give."""

from dataclasses import dataclass

from cardstats import stats
from cardstats.reports.blocks import Grid, Heading, Paragraph, Report
from cardstats.results.by_seat import BySeat
from cardstats.results.chances import Chances
from cardstats.results.tally import Tally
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
    """Give the exact chances, and any for pairs of seats."""
    if chances.joint is None:
        return seats_table(chances)
    by_seat = zip(chances.labels, chances.joint, strict=True)
    pairs = {seat: [f"{chance:.4%}" for chance in row] for seat, row in by_seat}
    heading = Heading(f"The chance that both of two seats {chances.words.do}")
    return [*seats_table(chances), heading, Grid({"seat": chances.labels, **pairs})]


def merge_report(total: Tally) -> Report:
    """Give the counts, and the trials that they cover."""
    report = seats_table(total)
    for seed, start, stop in total.runs[:MOST_RUNS_LISTED]:
        report.append(Paragraph(f"Covers trials {start:,} to {stop - 1:,} of seed {seed}."))
    if (more := len(total.runs) - MOST_RUNS_LISTED) > 0:
        report.append(Paragraph(f"And {more:,} more ranges of trials, which --json lists."))
    return report
