"""A text file or a worksheet as rows of text, each cell knowing where it was."""

import re
import unicodedata
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import clevercsv
from clevercsv.encoding import get_encoding
from python_calamine import CalamineError, CalamineWorkbook

from cardstats.mistakes import BadValue

MOST_BYTES = 250 * 10**6
MOST_UNPACKED_BYTES = 10**9
SAMPLE_CHARACTERS = 20_000
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
DELIMITERS = ",;\t| "
TOTAL = re.compile(r"((grand )?totals?|sum)( .*)?|overall|all")
AVERAGE = re.compile(r"(average|mean)( .*)?")
HAND_NUMBER = re.compile(r"(hand|trial|game|round|deal)s?( ?(#|no\.?|number|id))?|#|no\.?")
CREDIT = re.compile(r"```|# \D|(sources?|notes?):", re.IGNORECASE)


class Row(NamedTuple):
    """A row that is not blank. `number` counts from 1, as a spreadsheet does."""

    number: int
    cells: list[str]

    def text(self, column: int) -> str:
        """Return a cell, or nothing past the row's end."""
        return self.cells[column] if column < len(self.cells) else ""

    def word(self, column: int) -> str:
        """Return a cell in the form in which headings and names are compared."""
        return folded(self.text(column))

    def filled(self) -> list[int]:
        """List the columns that hold something."""
        return [column for column, cell in enumerate(self.cells) if cell]

    def columns(self, words: Iterable[str] | re.Pattern[str]) -> list[int]:
        """List the columns that hold one of these words, or match this pattern."""
        if isinstance(words, re.Pattern):
            return [column for column in self.filled() if words.fullmatch(self.word(column))]
        return [column for column in self.filled() if self.word(column) in words]

    def fault(self, column: int, problem: str) -> BadValue:
        """Make an error that names a cell."""
        letters, rest = "", column + 1
        while rest:
            rest, letter = divmod(rest - 1, 26)
            letters = chr(ord("A") + letter) + letters
        cell = f"cell {letters}{self.number} (row {self.number}, column {column + 1})"
        holds = f"holds {self.text(column)!r:.60}" if self.text(column) else "is empty"
        return BadValue(f"{cell} {holds}: {problem}")


class Sheet(NamedTuple):
    """The rows of a table, and the delimiter if it came from a text file."""

    name: str
    rows: Iterator[Row]
    delimiter: str | None = None


def folded(text: str) -> str:
    """Ignore letter case, spacing, underscores, a closing colon and how accents are encoded."""
    return " ".join(
        unicodedata.normalize("NFKC", text).casefold().replace("_", " ").rstrip(":").split()
    )


def sheets_in(path: Path) -> Iterator[Sheet]:
    """Yield a workbook's sheets, or a text file as one."""
    if (size := path.stat().st_size) > MOST_BYTES:
        raise BadValue(f"it is {size / 1e6:,.0f} MB, and the limit is {MOST_BYTES / 1e6:,.0f} MB")
    try:
        yield from _worksheets(path) if path.suffix.lower() in WORKBOOKS else [_text_sheet(path)]
    except (CalamineError, zipfile.BadZipFile) as error:
        raise BadValue(f"it is not a readable workbook ({error})") from None


def _text_sheet(path: Path) -> Sheet:
    encoding = get_encoding(path)
    with path.open(encoding=encoding, newline="") as file:
        dialect = clevercsv.Detector().detect(file.read(SAMPLE_CHARACTERS), DELIMITERS)
    if dialect is None:
        raise BadValue("it does not look like a table")
    dialect.quotechar = dialect.quotechar or '"'  # The first quote may come after the sample.
    lines: Iterable[list[str]] = clevercsv.stream_table(path, dialect, encoding)
    if dialect.delimiter == " ":  # Pasted text is lined up with runs of spaces.
        lines = ([cell for cell in line if cell] for line in lines)
    return Sheet("", _rows(_stripped(lines, dialect.delimiter or ",")), dialect.delimiter)


def _stripped(lines: Iterable[list[str]], delimiter: str) -> Iterator[list[str]]:
    """Trim the cells, refusing one in which a stray quotation mark has swallowed the next rows."""
    for number, cells in enumerate(lines, 1):
        if "\n" in (text := "".join(cells)) or "\r" in text:
            for column, cell in enumerate(cells):
                if any(line.count(delimiter) >= max(1, column) for line in cell.splitlines()[1:]):
                    problem = "a quotation mark here runs on into the rows below"
                    raise Row(number, cells).fault(column, problem)
        yield list(map(str.strip, cells))


def _worksheets(path: Path) -> Iterator[Sheet]:
    if path.suffix.lower() != ".xls":
        with zipfile.ZipFile(path) as archive:
            size = sum(entry.file_size for entry in archive.infolist())
        if size > MOST_UNPACKED_BYTES:
            limit = f"the limit is {MOST_UNPACKED_BYTES / 1e6:,.0f} MB"
            raise BadValue(f"it unpacks to {size / 1e6:,.0f} MB, and {limit}; save it as CSV")
    with CalamineWorkbook.from_path(path) as book:
        for name in book.sheet_names:
            page = book.get_sheet_by_name(name, load_merged_cells=False)
            lines = page.to_python(skip_empty_area=False)
            yield Sheet(name, _rows(list(map(_as_text, line)) for line in lines))


def _as_text(value: Any) -> str:
    if isinstance(value, float):
        # A fourth decimal keeps the number 1.234 from being taken for 1,234 written with a point.
        return (
            str(int(value)) if value.is_integer() else re.sub(r"(\.\d{3})$", r"\g<1>0", str(value))
        )
    return str(value).strip()


def _rows(lines: Iterable[list[str]]) -> Iterator[Row]:
    for number, cells in enumerate(lines, 1):
        while cells and not cells[-1]:
            cells.pop()
        # A Markdown table has a rule under its heading.
        if cells and not ("---" in cells[-1] and not "".join(cells).strip("-:")):
            yield Row(number, cells)


def under(header: Row, rows: Iterable[Row]) -> Iterator[Row]:
    """Yield the rows of a table, leaving out notes and any repeat of its heading.

    A note is a comment, a credit, or a lone phrase that has a colon or follows a blank row.
    """
    previous = header.number
    for row in rows:
        apart, previous = row.number > previous + 1, row.number
        if CREDIT.match(row.cells[0]) or row.cells == header.cells:
            continue
        if " " in (last := row.cells[-1]) and not any(row.cells[:-1]) and (apart or ": " in last):
            continue
        if len(row.cells) > len(header.cells):
            problem = "that column has no heading; quote any name or number that was split in two"
            raise row.fault(len(row.cells) - 1, problem)
        yield row
