"""Counts as people write them: 1,037,209 or 1.037.209 or 1 037 209, 12.0, 1e7."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal

from cardstats import checks
from cardstats.errors import BadValue

SPACERS = re.compile(r"(?<=\d)[\s'\u2019_](?=\d{3}(?!\d))")
GROUPED = {
    mark: re.compile(rf"[+-]?[1-9]\d{{0,2}}(\{mark}\d{{2,3}})*\{mark}\d{{3}}(\{other}\d+)?")
    for mark, other in (",.", ".,")
}
PLAIN = re.compile(r"[+-]?\d+([.,]\d+)?([eE][+-]?\d{1,2})?")
EITHER = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
OTHER = {",": ".", ".": ","}


@dataclass(frozen=True)
class Numerals:
    """How one table writes numbers. `thousands` is a comma, a point, or None if unclear."""

    thousands: str | None

    @classmethod
    def of(cls, cells: Iterable[str], delimiter: str | None) -> "Numerals":
        """Go by the numbers that can be read only one way, or failing those by the delimiter."""
        marks = set()
        for cell in cells:
            text = SPACERS.sub("", cell).rstrip("% \xa0")
            if not EITHER.fullmatch(text):
                marks |= {mark for mark, grouped in GROUPED.items() if grouped.fullmatch(text)}
                if (plain := PLAIN.fullmatch(text)) and plain[1]:
                    marks.add(OTHER[plain[1][0]])
        # Spreadsheets use semicolons where the comma is the decimal mark.
        marks = marks or {"." if delimiter == ";" else ","}
        return cls(marks.pop() if len(marks) == 1 else None)

    def number(self, cell: str) -> Decimal:
        """Read a number, whole or not."""
        text = SPACERS.sub("", cell).replace("\u2212", "-")
        for mark, grouped in GROUPED.items():
            if grouped.fullmatch(text) and (mark == self.thousands or not EITHER.fullmatch(text)):
                text = text.replace(mark, "")
        if not PLAIN.fullmatch(text):
            needed = "a count is needed here"
            raise BadValue(f"{needed}, not a percentage" if "%" in text else needed)
        return Decimal(text.replace(",", "."))

    def roughly(self, cell: str) -> float:
        """Read a number, or give NaN."""
        try:
            return float(self.number(cell))
        except BadValue:
            return float("nan")

    def count(self, cell: str) -> int:
        """Read a whole number that is not negative."""
        if EITHER.fullmatch(cell) and cell[-4] != self.thousands:
            whole = cell[:-4] + cell[-3:]
            raise BadValue(f"it could be thousands or a fraction; write whole numbers, as {whole}")
        number = self.number(cell)
        if number < 0 or number != number.to_integral_value():
            raise BadValue(f"a count cannot be {'negative' if number < 0 else 'fractional'}")
        if number > checks.MOST_TRIALS:
            raise BadValue(f"a count can be at most {checks.MOST_TRIALS:.0e}")
        # 1e7 is a round number, but 1.33E+06 is what a spreadsheet left of 1325231.
        if int(number.as_tuple().exponent) > 0 and len(number.normalize().as_tuple().digits) > 1:
            raise BadValue("it looks rounded; write the count out in full")
        return int(number)
