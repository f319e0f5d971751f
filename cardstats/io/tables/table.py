"""The table within a sheet: headings, and rows whose cells know where they came from."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import filterfalse
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_list_like

from cardstats.errors import BadValue
from cardstats.io.tables.cells import as_text, cell_fault, letters_of
from cardstats.io.tables.numerals import Numerals
from cardstats.io.tables.words import BLANK, folded

NO_VALUE = re.compile(r"#(N/A|[A-Z/0_]{3,}[!?])")  # A spreadsheet's errors.
NO_TRIAL = re.compile(f"{BLANK.pattern}|{NO_VALUE.pattern}", re.IGNORECASE)


def matching(cells: pd.Series, words: re.Pattern[str]) -> list[int]:
    """List the places in a row that hold these words."""
    return [place for place, text in cells.items() if text and words.fullmatch(folded(text))]


@dataclass
class Table:
    """Headings over a body of text. If `turned`, its rows were the sheet's columns.

    `notes` gathers how it was read, and `doubts` what was left out or may have been overlooked.
    If rows were picked, `unpicked` is the table before that, and `vetoed` those ruled out by !=.
    """

    headings: pd.Series
    body: pd.DataFrame
    delimiter: str | None
    turned: bool = False
    notes: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    unpicked: "Table | None" = None
    vetoed: list[int] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.whole = self.body  # With any rows that come to be skipped.

    def cell(self, row: int, column: int) -> str:
        """Return a cell's text."""
        return self.headings[column] if row == self.headings.name else self.whole.at[row, column]

    def numerals(self) -> Numerals:
        """Work out how this table writes numbers."""
        return Numerals.of(self.body[:200].to_numpy().flat, self.delimiter)

    def headed(self, words: re.Pattern[str]) -> list[int]:
        """List the columns that have these headings."""
        return matching(self.headings, words)

    def column(self, heading: str) -> int:
        """Return the column that the user named."""
        columns = [c for c, text in self.headings.items() if folded(text) == folded(heading)]
        if len(columns) != 1:
            raise self.question(f"it has {len(columns) or 'no'} columns headed {heading!r}")
        return columns[0]

    def columns(self, option: object) -> list[int]:
        """List the column that an option names, if it names one."""
        return [self.column(option)] if isinstance(option, str) else []

    def named(self, columns: Iterable[int]) -> str:
        """Write these columns' headings, for a message."""
        return ", ".join(repr(self.headings[c]) if self.headings[c] else "(none)" for c in columns)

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
        codes, texts = pd.factorize(self.body[column])
        values = np.empty(len(texts), dtype)
        for code, text in enumerate(texts):
            try:
                if NO_VALUE.fullmatch(text):
                    raise BadValue("it has no value; mend it, or let a spreadsheet work it out")
                values[code] = reader(text)
            except BadValue as problem:
                raise self.fault(
                    self.body.index[np.argmax(codes == code)], column, problem
                ) from None
        return values[codes]

    def trial_numbers(self, columns: Sequence[int]) -> np.ndarray:
        """Number the trials from 0: one for each row, or for each value of these columns."""
        if not columns:
            return np.arange(len(self.body))
        for column in columns:
            for row in self.rows_with(column, NO_TRIAL)[:1]:
                raise self.fault(row, column, "each row needs the number of its trial")
        return self.body.groupby(list(columns), sort=False).ngroup().to_numpy()

    def pick(self, where: Mapping[str, Any], needed: Sequence[str]) -> None:
        """Keep the rows that have these values, or lack them if a heading ends in ``!=``."""
        self.unpicked, alike = replace(self), []
        for key, given in where.items():
            heading = as_text(key).removesuffix("!=").strip()
            values = [as_text(each) for each in (given if is_list_like(given) else [given])]
            column, wanted = self.column(heading), {folded(value) for value in values}
            cells, texts = self.unpicked.body[column], self.unpicked.body[column].unique()
            has = cells.isin(
                [t for t in texts if {folded(t), folded(t).removesuffix(".0")} & wanted]
            )
            if not has.any():
                found = ", ".join(texts[:12])
                raise BadValue(
                    f"no row has {' or '.join(values)} under {heading!r}, which holds {found}"
                )
            if negated := as_text(key).endswith("!="):
                self.vetoed += cells.index[has].tolist()
            elif len(values) == 1 and folded(heading) not in map(folded, needed):
                alike.append(column)
            self.body = self.body[(has != negated)[self.body.index]]
            which = f"{'is not' if negated else 'is'} {' or '.join(values)}"
            self.notes.append(f"Kept the {len(self.body):,} rows in which {heading!r} {which}.")
        if self.body.empty:
            raise BadValue("--where (where=) leaves no rows")
        self.headings, self.body = self.headings.drop(alike), self.body.drop(columns=alike)

    def note_columns(self, **parts: Sequence[int]) -> None:
        """Say which columns were used for what, and which were left out."""
        used = {column for columns in parts.values() for column in columns}
        parts["left_out"] = [column for column in self.headings.index if column not in used]
        said = [f"{part.replace('_', ' ')}: {self.named(c)}" for part, c in parts.items() if c]
        self.notes.append(f"{'Rows' if self.turned else 'Columns'} used for {'; '.join(said)}.")

    def skip(self, rows: Iterable[int], why: str) -> None:
        """Leave rows out, and say so."""
        if rows := sorted(rows):
            self.body = self.body.drop(rows, errors="ignore")
            shown = ", ".join(map(self._line, rows[:6]))
            if len(rows) > 6:
                shown += f" and {len(rows) - 6:,} more"
            self.notes.append(f"Skipped {shown}: {why}.")

    def fault(self, row: int, column: int, problem: object) -> BadValue:
        """Make an error that names a cell."""
        place = (column, row) if self.turned else (row, column)
        return cell_fault(*place, self.cell(row, column), problem)

    def question(self, problem: str) -> BadValue:
        """Make an error that lists the headings, for the user to choose from."""
        whole = self.unpicked or self
        headed = whole.headings.index[whole.headings != ""]
        return BadValue(f"{problem}. Its headings are {whole.named(headed)}")

    def _line(self, row: int) -> str:
        return f"column {letters_of(row)}" if self.turned else f"row {row}"
