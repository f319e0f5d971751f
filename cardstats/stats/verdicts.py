"""Test results, which print as a sentence."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from math import ceil, floor, isinf, log
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple, TypeVar

from cardstats.results.by_seat import ArrayValue
from cardstats.results.column_kinds import PValue, declared, kinds_of_fields
from cardstats.results.display import as_html
from cardstats.results.seats import Seats
from cardstats.results.tally import Tally

if TYPE_CHECKING:
    import pandas as pd

CLEAR = 0.001
CONVENTIONAL = 0.05


@dataclass(frozen=True, kw_only=True, eq=False)
class Verdict(ArrayValue):
    """A finding that prints as a sentence. It ends with any `caveats`."""

    sentence: str = field(repr=False)
    caveats: str = field(repr=False, default="")

    def __str__(self) -> str:
        return self.sentence

    def to_frame(self) -> "pd.DataFrame":
        """Return the numbers, and the method if there is one, as a table with one row."""
        import pandas as pd  # It is slow to import, and a sentence does without it.

        row = {name: v for name, v in self._values().items() if isinstance(v, int | float | str)}
        return declared(pd.DataFrame([row]), **kinds_of_fields(self))

    def _values(self) -> dict[str, object]:
        return {each.name: getattr(self, each.name) for each in fields(self) if each.repr}

    def _repr_html_(self) -> str:
        return as_html([self.sentence], "")


@dataclass(frozen=True, kw_only=True, eq=False)
class Significance(Verdict):
    """The result of a test.

    Attributes
    ----------
    statistic : float
        The test statistic, on the chi-square scale unless the test says otherwise.
    df : float
        Its degrees of freedom, which a correction for ties can make fractional.
    pvalue : float
        Too small a value is rounded up to the smallest float, about 2e-308. It is 0 only for
        counts that are impossible.
    log10_pvalue : float
        The p-value's logarithm, however small.
    method : str
        The test that was chosen.
    """

    statistic: float
    df: float
    pvalue: PValue
    log10_pvalue: Annotated[float, "note"]
    method: str


Test = TypeVar("Test", bound=Significance)


class Outcome(NamedTuple):
    """A test's name, statistic and degrees of freedom, and the natural log of its p-value."""

    method: str
    statistic: float
    df: float
    log_p: float
    from_statistic: bool = True  # Otherwise the p-value is not that statistic's chi-square tail.

    @property
    def log10_p(self) -> float:
        """The p-value's logarithm to base 10."""
        return float(self.log_p / log(10))

    @property
    def written(self) -> str:
        """The method and its p-value, with the statistic only if the p-value follows from it."""
        if not self.from_statistic or not self.df:
            return f"{self.method}, {written_pvalue(self.log10_p)}"
        df = f"{round(self.df, 2):g}"
        degrees = "1 degree" if df == "1" else f"{df} degrees"
        statistic = f"{self.statistic:,.1f} on {degrees} of freedom"
        return f"{self.method}: {statistic}, {written_pvalue(self.log10_p)}"

    def as_result(self, kind: type[Test], **others: Any) -> Test:
        """Make a public result, given its other fields."""
        numbers: Any = {"statistic": self.statistic, "df": self.df, "log10_pvalue": self.log10_p}
        return kind(**numbers, pvalue=as_pvalue(self.log10_p), method=self.method, **others)

    def saying(self, finding: str, more: str = "") -> Significance:
        """Make the result, whose sentence is the finding, the test, and any `more` sentences."""
        sentence = f"{finding} ({self.written}).{more}"
        return self.as_result(Significance, sentence=sentence, caveats=more.strip())


def people_or_seats(labels: Sequence[str]) -> str:
    """Write, as a further sentence, that seats known only by name may be people."""
    if Seats.labelled(labels).are_numbers or len(labels) == 1:
        return ""
    return " If these names are people's, seat and person cannot be told apart."


def as_pvalue(log10_pvalue: float) -> float:
    """Undo the logarithm, without letting a possible result underflow to 0."""
    return 0.0 if isinf(log10_pvalue) else max(10**log10_pvalue, sys.float_info.min)


def written_pvalue(log10_pvalue: float) -> str:
    """Write ``p = 0.0446`` or ``p = 8e-47711``."""
    return "impossible" if isinf(log10_pvalue) else f"p = {pvalue_digits(log10_pvalue)}"


def pvalue_digits(log10_pvalue: float) -> str:
    """Write a p-value, however small."""
    if isinf(log10_pvalue) or log10_pvalue > -4:
        return f"{10**log10_pvalue:.3g}"
    exponent = floor(log10_pvalue)
    leading = round(10 ** (log10_pvalue - exponent))
    return f"{leading}e{exponent}" if leading < 10 else f"1e{exponent + 1}"


def evidence(log10_pvalue: float, alpha: float = CONVENTIONAL) -> str | None:
    """Grade a p-value as "clear", "some" or (past 0.05) "weak" evidence; None above `alpha`."""
    pvalue = 10**log10_pvalue
    if pvalue >= alpha:
        return None
    if pvalue < CLEAR:
        return "clear"
    return "some" if pvalue < CONVENTIONAL else "weak"


def more_or_less(subject: str, estimate: float, test: Outcome, alpha: float) -> str:
    """Say whether a test shows that, for example, "the dealer loses" more often or less."""
    if grade := evidence(test.log10_p, alpha):
        return (
            f"There is {grade} evidence that {subject} {'more' if estimate > 0 else 'less'} often"
        )
    return f"These counts cannot tell whether {subject} more or less often"


def measure_of(tally: Tally) -> str:
    """Say what a tally's seats can be compared by: ``"rate"``, or else ``"share"``."""
    return "rate" if tally.trials else "share"


def measured(tally: Tally) -> str:
    """Write the same for a sentence, such as ``rate per hand``."""
    return f"rate per {tally.trial_name}" if tally.trials else f"share of {tally.words.plural}"


def in_points(difference: float, low: float, high: float, level: float) -> tuple[str, str]:
    """Write a difference and its interval in percentage points, to the digits that matter."""
    decimals = max(1, _decimals(high - low))
    gap, least, most = (f"{100 * value:+.{decimals}f}" for value in (difference, low, high))
    return f"{gap} percentage points", f"{100 * level:g}% interval {least} to {most}"


def bound_in_points(low: float, high: float) -> tuple[str, str]:
    """Write two bounds in percentage points, rounded outwards, but never down to 0."""
    decimals = max(0, _decimals(high - low), _decimals(low) - 1 if low > 0 else 0)
    scale = 10**decimals
    least, most = floor(100 * low * scale) / scale, ceil(100 * high * scale) / scale
    return f"{least:.{decimals}f}", f"{most:.{decimals}f}"


def _decimals(width: float) -> int:
    """Return the decimal places that show a width, in percentage points, to two digits."""
    return 1 - floor(log(max(100 * width, 1e-12), 10))
