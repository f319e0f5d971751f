"""A table of text whose cells know where they came from, and reading them as words or numbers."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property, partial
from itertools import filterfalse
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd

from cardstats import checks
from cardstats.errors import BadValue
from cardstats.io.tables.options import Answers, Unclear
from cardstats.io.tables.words import BLANK, SUMMARY, as_text, folded, is_among, quoted, texts_in

SPACERS = re.compile(r"(?<=\d)[\s'\u2019_](?=\d{3}(?!\d))")  # As in 1 037 209.
GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([.,])(\d{2,3}\1)*\d{3}((?!\1)[.,]\d+)?")  # 1,037,209.5
PLAIN = re.compile(r"[+-]?\d+(?:([.,])\d+)?([eE][+-]?\d{1,2})?")
EITHER = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")  # 1.234 may be thousands or a fraction.
NO_VALUE = re.compile(r"#(N/A|[A-Z/0_]{3,}[!?])")  # A spreadsheet's errors.


def matching(cells: pd.Series, words: re.Pattern[str]) -> list[int]:
    """List the places in a row that hold these words."""
    return [place for place, text in cells.items() if text and words.fullmatch(folded(text))]


@dataclass
class Table:
    """Text by row (from 1) and column (from 0). If `turned`, its rows were the sheet's columns.

    A whole sheet has no `headings` yet. For a text file, `widths` counts the cells in each row.
    `notes` gathers how it was read, and `doubts` the results that were left out. A night's losses
    are not `alike` enough to add up by seat unless the deal went evenly round a full table.
    """

    body: pd.DataFrame
    headings: pd.Series = field(default_factory=pd.Series)
    delimiter: str | None = None
    widths: Sequence[int] = ()
    from_frame: bool = False
    turned: bool = False
    alike: bool = True
    notes: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.whole = self.body  # With any rows that come to be skipped.
        self.used: set[int] = set()  # The columns that have been read.

    def headed(self, *kinds: re.Pattern[str]) -> list[int]:
        """List the columns that have these headings."""
        return [column for words in kinds for column in matching(self.headings, words)]

    def columns(self, option: object) -> list[int]:
        """List the columns that an option names, which may be none."""
        columns = []
        for heading in texts_in(option) if option and not isinstance(option, int) else ():
            found = [c for c, text in self.headings.items() if folded(text) == folded(heading)]
            if len(found) != 1:
                raise self.question(f"it has {len(found) or 'no'} columns headed {heading!r}")
            columns += found
        return columns

    def names(self, columns: Iterable[int]) -> list[str]:
        """List these columns' headings."""
        return [self.headings[column] for column in columns]

    def rows_with(self, column: int, words: re.Pattern[str]) -> pd.Index:
        """List the rows that hold these words, passing quickly over a million hands' numbers."""
        cells = self.body[column]
        texts = set(filterfalse(str.isdigit, cells.to_numpy()))
        found = [text for text in texts if words.fullmatch(folded(text))]
        return cells.index[cells.isin(found)] if found else cells.index[:0]

    def is_all(self, column: int, words: re.Pattern[str]) -> bool:
        """Say whether every cell of a column is one of these words."""
        return all(words.fullmatch(folded(text)) for text in self.body[column].unique())

    def read(self, column: int, reader: Callable[[str], Any], dtype: Any = object) -> np.ndarray:
        """Read a column. If the reader refuses a cell, say which."""
        self.used.add(column)
        codes, texts = pd.factorize(self.body[column].to_numpy())
        values = np.empty(len(texts), dtype)
        for code, text in enumerate(texts):
            try:
                if NO_VALUE.fullmatch(text):
                    raise BadValue("it has no value; mend it, or let a spreadsheet work it out")
                values[code] = reader(text)
            except BadValue as error:
                raise self.fault(self.body.index[np.argmax(codes == code)], column, error) from None
        return values[codes]

    @cached_property
    def thousands(self) -> str:
        """The thousands mark of the numbers that have one reading, or both marks if they differ."""
        cells, marks = filterfalse(str.isalnum, set(self.body.to_numpy().flat)), set()
        texts = (SPACERS.sub("", cell).rstrip("% \xa0") for cell in cells)
        for text in filterfalse(EITHER.fullmatch, texts):
            if grouped := GROUPED.fullmatch(text):
                marks.add(grouped[1])
            elif (plain := PLAIN.fullmatch(text)) and plain[1]:
                marks.add("." if plain[1] == "," else ",")
        # Spreadsheets use semicolons where the comma is the decimal mark.
        return "".join(marks) or ("." if self.delimiter == ";" else ",")

    def number(self, cell: str) -> Decimal:
        """Read a number as people write it, or give NaN."""
        text = SPACERS.sub("", cell).replace("\u2212", "-")
        grouped = GROUPED.fullmatch(text)
        if grouped and (not EITHER.fullmatch(text) or grouped[1] == self.thousands):
            text = text.replace(grouped[1], "")
        return Decimal(text.replace(",", ".") if PLAIN.fullmatch(text) else "NaN")

    def counts(self, column: int, least: int = 0, most: int = checks.MOST_TRIALS) -> pd.Series:
        """Read a column of whole numbers."""

        def count(cell: str) -> int:
            if EITHER.fullmatch(cell) and cell[-4] != self.thousands:
                raise BadValue("it could be thousands or a fraction; write it with no mark")
            if (number := self.number(cell)).is_nan():
                raise BadValue("a count is needed here" + ", not a percentage" * ("%" in cell))
            # 1e7 is a round number, but 1.33E+06 is what a spreadsheet left of 1325231.
            if int(number.as_tuple().exponent) > 0 and number.normalize().as_tuple().digits[1:]:
                raise BadValue("it looks rounded; write the count out in full")
            return checks.whole("a count", number, least, most)

        return pd.Series(self.read(column, count, np.int64), self.body.index)

    def trial_numbers(self, columns: Sequence[int]) -> pd.Series:
        """Number the trials from 0: one for each row, or for each value of these columns."""
        if not columns:
            return pd.Series(np.arange(len(self.body)), self.body.index)
        keys = [self.read(column, _trial_key) for column in columns]
        return self.body.groupby(keys, sort=False).ngroup()

    def pick(self, where: Mapping[str, Any], trial: Sequence[int]) -> None:
        """Keep each trial that has a row with all these values, and none with those after !=."""
        kept = numbers = self.trial_numbers(trial)
        for key, given in where.items():
            heading, values = as_text(key).removesuffix("!=").strip(), texts_in(given)
            (column,), negated = self.columns([heading]), as_text(key).endswith("!=")
            which = f"rows with {quoted(values)} under {heading!r}"
            if not (has := self.read(column, partial(is_among, values=values), bool)).any():
                raise BadValue(f"it has no {which}, only {quoted(self.body[column].unique())}")
            kept = kept.where(~numbers.isin(numbers[has]) if negated else has)
            which = f"games that have {which}" if trial else which
            self.notes.append(f"{'Left out' if negated else 'Kept only'} the {which}.")
        self.body = self.body[numbers.isin(kept)]

    def check_one_table(self, columns: list[int]) -> None:
        """Ask which rows to read, if the values in one of these columns mark different tables."""
        for column, heading in self.headings[columns].items():
            if len(values := self.body[column].unique()) > 1:
                answers = {f"you want {v!r}": {"where": {heading: [v]}} for v in values[:12]}
                raise self.question(f"it has a table for each {heading!r}", answers)

    def skip(self, rows: Iterable[int], why: str) -> None:
        """Leave rows out, and say so."""
        if rows := sorted(rows):
            self.body = self.body.drop(rows, errors="ignore")
            lines = [f"column {_letters(r)}" if self.turned else f"row {r}" for r in rows[:6]]
            more = f" and {len(rows) - 6:,} more" * (len(rows) > 6)
            self.notes.append(f"Skipped {', '.join(lines)}{more}: {why}.")

    def skip_summaries(self, labels: Sequence[int], needed: Sequence[int]) -> None:
        """Leave out the rows labelled as totals or averages, and those with no `needed` cell."""
        self.skip({r for c in labels for r in self.rows_with(c, SUMMARY)}, "totals or averages")
        if needed:
            self.skip(self.body.index[~self.body[list(needed)].astype(bool).any(axis=1)], "notes")
        if self.body.empty:
            raise self.question("no rows of results are left")

    def fault(self, row: int, column: int, why: object, answers: Answers | None = None) -> Unclear:
        """Make an error that names a cell as a spreadsheet would."""
        text = self.headings[column] if row == self.headings.name else self.whole.at[row, column]
        row, column = (column, row) if self.turned else (row, column)
        cell = f"cell {_letters(column)}{row} (row {row}, column {column + 1})"
        return Unclear(f"{cell} {f'holds {text!r:.60}' if text else 'is empty'}: {why}", answers)

    def question(self, problem: str, answers: Answers | None = None) -> Unclear:
        """Make an error that lists the headings, for the user to choose from."""
        headings = quoted(filter(None, self.headings), 60)
        return Unclear(f"{problem} (its headings are {headings})", answers, self)


def _trial_key(text: str) -> str:
    """Take 2.0 for 2. Letter case is kept, as it can be all that tells two ids apart."""
    if BLANK.fullmatch(text):
        raise BadValue("each row needs the number of its trial")
    return normalize("NFKC", text).removesuffix(".0")


def _letters(column: int) -> str:
    """Write a column as A, B, and so on to Z, AA and beyond."""
    return (_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)
