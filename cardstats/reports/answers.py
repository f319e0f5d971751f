"""How a report gives a test: as a plain answer, and as a row in its table of tests."""

from cardstats.reports.blocks import Heading, Paragraph, Report, Tests
from cardstats.stats.verdicts import (
    CLEAR,
    CONVENTIONAL,
    Significance,
    bound_in_points,
    evidence,
    pvalue_digits,
)

POINTS = "A point is one percentage point."
GRADES = f'"Yes" needs p below {CLEAR}, and "probably" below {CONVENTIONAL}.'


def answer(test: Significance, claim: str, doubt: str = "") -> str:
    """Answer a question with the `claim`, if the test supports it, or else with any `doubt`."""
    if grade := evidence(test.log10_pvalue):
        return f"{'Yes' if grade == 'clear' else 'Probably'}: {claim}."
    return f"{doubt or 'These results cannot tell'}."


def row(label: str, size: str, test: Significance) -> list[str]:
    """Give the size of what was found before its p-value."""
    return [label, size, pvalue_digits(test.log10_pvalue), test.method]


def gap_between(low: float, high: float) -> str:
    """Write limits in points for a gap that has no sign."""
    least, most = bound_in_points(low, high)
    return f"{least} to {most}" if float(least) else f"at most {most}"


def tests_table(groups: dict[str, list[list[str]]], *notes: str) -> Report:
    """Gather a report's tests."""
    return [Heading("The tests"), Tests(groups), Paragraph(" ".join(notes))]
