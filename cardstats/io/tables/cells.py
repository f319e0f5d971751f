"""Step 1: a library turns a text file, a workbook or a DataFrame into cells of text."""

import csv
import io
import re
import zipfile
from collections.abc import Iterator
from itertools import islice, zip_longest
from typing import Any, NamedTuple
from xml.etree import ElementTree

import chardet
import clevercsv
import numpy as np
import pandas as pd
import python_calamine as calamine

from cardstats.errors import BadValue

MOST_BYTES, MOST_UNPACKED_BYTES = 250 * 10**6, 10**9
MOST_COLUMNS, CHUNK = 1000, 2**10
SAMPLE_CHARACTERS = 20_000
ZIPPED, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
ESCAPING = ["utf-7", "hz", "iso-2022-jp", "iso-2022-kr"]  # Valid UTF-8 can look like these.
# A formula that no spreadsheet has worked out, which calamine gives as an empty cell.
UNWORKED = re.compile(
    rb'<c r="([A-Z]+)(\d+)"(?![^>]*"str")[^>]*><f[^<]*(?:</f>)?(?:<v ?/>|<v></v>)?</c>'
)


class Sheet(NamedTuple):
    """Cells by row number (from 1) and column (from 0). A DataFrame's are `headed` in row 1."""

    cells: pd.DataFrame
    name: str = ""
    delimiter: str | None = None
    headed: bool = False


def sheets_in(source: bytes | pd.DataFrame, name: str | None) -> list[Sheet]:
    """Return a workbook's visible sheets or the one named, or else the only table there is."""
    try:
        if isinstance(source, bytes) and source.startswith((ZIPPED, OLD_EXCEL)):
            return list(_worksheets(source, name))
        if name is not None:
            raise BadValue(f"it is not a workbook, so it has no worksheet called {name!r}")
        return [_text_sheet(source) if isinstance(source, bytes) else _frame_sheet(source)]
    except (calamine.CalamineError, zipfile.BadZipFile) as error:
        raise BadValue(f"it is not a readable workbook ({error})") from None
    except (UnicodeError, clevercsv.Error, csv.Error) as error:
        raise BadValue(f"it cannot be read as a text table ({error})") from None


def _text_sheet(data: bytes) -> Sheet:
    found = chardet.detect(data, max_bytes=len(data) + 1, exclude_encodings=ESCAPING)
    file = io.TextIOWrapper(io.BytesIO(data), found["encoding"] or "utf-8")
    sample = file.read(SAMPLE_CHARACTERS)
    dialect = clevercsv.Detector().detect(sample, list(",;\t| "))
    # Prose round a Markdown table can outvote its bars.
    delimiter = "|" if re.search(r"\| ?:?---", sample) else (dialect and dialect.delimiter) or ","
    file.seek(0)
    lines = csv.reader(
        file,
        delimiter=delimiter,
        quotechar=(dialect and dialect.quotechar) or '"',  # The first may come after the sample.
        skipinitialspace=True,  # Pasted text is lined up with spaces.
    )
    chunks, rows = [pd.DataFrame()], 0
    while chunk := list(islice(lines, CHUNK)):
        if (width := max(map(len, chunk))) > MOST_COLUMNS:
            raise BadValue(f"it has over {MOST_COLUMNS:,} columns")
        if lines.line_num > rows + len(chunk):  # Some quoted cell runs over more than one line.
            _check_quotes(chunk, rows + 1, delimiter)
        cells = np.empty((width, len(chunk)), object)
        for column, texts in enumerate(zip_longest(*chunk, fillvalue="")):
            cells[column] = list(map(str.strip, texts))
        numbers = range(rows + 1, (rows := rows + len(chunk)) + 1)
        chunks.append(pd.DataFrame(cells.T, numbers, dtype=object)[cells.astype(bool).any(axis=0)])
    whole = pd.concat(chunks)
    ragged = len({len(chunk.columns) for chunk in chunks[1:]}) > 1
    return Sheet(whole.fillna("") if ragged else whole, delimiter=delimiter)


def _check_quotes(rows: list[list[str]], first: int, delimiter: str) -> None:
    """Refuse a cell in which a stray quotation mark has swallowed the rows that follow."""
    for row, cells in enumerate(rows, first):
        for column, text in enumerate(cells):
            if any(line.count(delimiter) >= max(1, column) for line in text.split("\n")[1:]):
                raise cell_fault(row, column, text, "a quotation mark runs on into the rows below")


def _frame_sheet(frame: pd.DataFrame) -> Sheet:
    headings = list(frame.columns)
    if frame.index.name or not isinstance(frame.index, pd.RangeIndex) or len(headings) == 1:
        headings = [*frame.index.names, *headings]
        frame = frame.reset_index(allow_duplicates=True)
    body = frame.set_axis(range(len(headings)), axis=1).set_axis(range(1, len(frame) + 1))
    top = pd.DataFrame([list(map(as_text, headings))], index=[1], dtype=object)
    return Sheet(pd.concat([top, _as_text(body)]), headed=True)


def _worksheets(data: bytes, wanted: str | None) -> Iterator[Sheet]:
    archive = zipfile.ZipFile(io.BytesIO(data)) if data.startswith(ZIPPED) else None
    parts = {part.filename: part.file_size for part in archive.infolist()} if archive else {}
    if sum(parts.values()) > MOST_UNPACKED_BYTES:
        raise BadValue(f"it unpacks to over {MOST_UNPACKED_BYTES / 1e6:,.0f} MB; save it as CSV")
    book, merges = calamine.load_workbook(io.BytesIO(data)), "content.xml" not in parts
    names = [s.name for s in book.sheets_metadata if s.visible == calamine.SheetVisibleEnum.Visible]
    if wanted not in (None, *book.sheet_names):
        raise BadValue(f"it has no worksheet called {wanted!r}, only {book.sheet_names}")
    for name in names if wanted is None else [wanted]:
        page = book.get_sheet_by_name(name, load_merged_cells=merges)
        rows = page.to_python(skip_empty_area=False, preserve_errors=True)
        cells = pd.DataFrame([list(map(_error_as_text, row)) for row in rows], dtype=object)
        if archive and "xl/workbook.xml" in parts:
            for letters, row in UNWORKED.findall(_sheet_xml(archive, name)):
                column = sum(26**n * (code - 64) for n, code in enumerate(reversed(letters)))
                cells.loc[int(row) - 1, column - 1] = "#FORMULA!"
            cells = cells.sort_index().sort_index(axis=1)
        for (top, left), (bottom, right) in page.merged_cell_ranges if merges else ():
            if top in cells.index and left in cells.columns:
                value = cells.at[top, left]  # Words that span columns are a title, not data.
                cells.loc[top:bottom, left : left if isinstance(value, str) else right] = value
        yield Sheet(_as_text(cells), name)


def _error_as_text(value: Any) -> Any:
    return value.value if isinstance(value, calamine.CellError) else value


def _sheet_xml(archive: zipfile.ZipFile, name: str) -> bytes:
    book, links = map(archive.read, ("xl/workbook.xml", "xl/_rels/workbook.xml.rels"))
    sheet = next(s for s in ElementTree.XML(book).iterfind(".//{*}sheet") if s.get("name") == name)
    link = next(value for key, value in sheet.items() if key.endswith("}id"))
    target = next(r.attrib["Target"] for r in ElementTree.XML(links) if r.get("Id") == link)
    return archive.read(target[1:] if target.startswith("/") else f"xl/{target}")


def _as_text(frame: pd.DataFrame) -> pd.DataFrame:
    """Write each cell as trimmed text, and leave out the blank rows."""
    columns, filled = {}, np.zeros(len(frame), bool)
    for column in frame:
        codes, values = pd.factorize(frame.pop(column))  # A missing cell has the code -1.
        texts = np.array([*map(as_text, values), ""], object)
        columns[column] = texts[codes]
        filled |= (texts != "")[codes]
    return pd.DataFrame(columns, frame.index + 1, dtype=object, copy=False)[filled]


def as_text(value: Any) -> str:
    """Write a cell's value as a user would type it."""
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, float) and value.is_integer():
        return f"{value:.0f}"
    if isinstance(value, float):
        # A fourth decimal keeps the number 1.234 from being taken for 1,234 written with a point.
        return re.sub(r"(\.\d{3})$", r"\g<1>0", str(value))
    return "" if value is None else str(value)


def cell_fault(row: int, column: int, text: str, problem: object) -> BadValue:
    """Make an error that names a cell as a spreadsheet would."""
    cell = f"cell {letters_of(column)}{row} (row {row}, column {column + 1})"
    return BadValue(f"{cell} {f'holds {text!r:.60}' if text else 'is empty'}: {problem}")


def letters_of(column: int) -> str:
    """Write a column as A, B, and so on to Z, AA and beyond."""
    return (letters_of(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)
