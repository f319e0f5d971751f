"""Sheets of cells, each of them text, from a workbook or a DataFrame."""

import io
import re
import zipfile
from collections.abc import Iterator
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import python_calamine as calamine

from cardstats.errors import BadValue
from cardstats.io.tables.table import Table
from cardstats.io.tables.words import as_text

MOST_UNPACKED_BYTES = 10**9
ZIPPED, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
UNREADABLE = calamine.CalamineError, zipfile.BadZipFile
# A formula's cell, and its saved value. calamine gives one with no value as an empty cell.
FORMULA = re.compile(
    rb'<c r="([A-Z]+)(\d+)"(?![^>]*"str")[^>]*><f[^<]*(?:</f>)?(?:<v ?/>|<v>([^<]*)</v>)?</c>'
)
# A program that cannot work out formulas may save 0 for each, and ask for this.
RECALCULATE = re.compile(rb'fullCalcOnLoad="(1|true)"')


def frame_sheet(frame: pd.DataFrame | pd.Series) -> Table:
    """Lay out a DataFrame, with its index if that holds anything."""
    frame = frame.to_frame(frame.name or "count") if isinstance(frame, pd.Series) else frame
    headings = list(frame.columns)
    if frame.index.name or not isinstance(frame.index, pd.RangeIndex) or len(headings) == 1:
        headings = [*frame.index.names, *headings]
        frame = frame.reset_index(allow_duplicates=True)
    body = frame.set_axis(range(len(headings)), axis=1).set_axis(range(1, len(frame) + 1))
    top = pd.DataFrame([list(map(as_text, headings))], index=[1], dtype=object)
    return Table(pd.concat([top, cells_of(body)]), from_frame=True)


def worksheets(data: bytes, wanted: str | None) -> Iterator[tuple[str, Table]]:
    """Read the sheet that is wanted, or else every visible one."""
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
        rows = page.to_python(skip_empty_area=False, preserve_errors=True)  # As their `value`.
        cells = pd.DataFrame(rows, dtype=object).map(lambda cell: getattr(cell, "value", cell))
        if archive and "xl/workbook.xml" in parts:
            unworked = [b"", b"0"] if RECALCULATE.search(archive.read("xl/workbook.xml")) else [b""]
            formulas = FORMULA.findall(_sheet_xml(archive, name))
            for letters, row, _ in (formula for formula in formulas if formula[2] in unworked):
                column = sum(26**n * (code - 64) for n, code in enumerate(reversed(letters)))
                cells.loc[int(row) - 1, column - 1] = "#FORMULA!"
            cells = cells.sort_index().sort_index(axis=1)
        for (top, left), (bottom, right) in page.merged_cell_ranges if merges else ():
            if top in cells.index and left in cells.columns:
                value = cells.at[top, left]  # Words that span columns are a title, not data.
                cells.loc[top:bottom, left : left if isinstance(value, str) else right] = value
        yield name, Table(cells_of(cells), notes=[f"Worksheet {name!r}."])


def _sheet_xml(archive: zipfile.ZipFile, name: str) -> bytes:
    book, links = map(archive.read, ("xl/workbook.xml", "xl/_rels/workbook.xml.rels"))
    sheet = next(s for s in ElementTree.XML(book).iterfind(".//{*}sheet") if s.get("name") == name)
    link = next(value for key, value in sheet.items() if key.endswith("}id"))
    target = next(r.attrib["Target"] for r in ElementTree.XML(links) if r.get("Id") == link)
    return archive.read(target[1:] if target.startswith("/") else f"xl/{target}")


def cells_of(frame: pd.DataFrame) -> pd.DataFrame:
    """Write each cell as trimmed text, and leave out the blank rows."""
    columns, filled = {}, np.zeros(len(frame), bool)
    for column in frame:
        codes, values = pd.factorize(frame.pop(column))  # A missing cell has the code -1.
        texts = np.array([*map(as_text, values), ""], object)
        columns[column] = texts[codes]
        filled |= (texts != "")[codes]
    cells = pd.DataFrame(columns, frame.index + 1, dtype=object, copy=False)
    return cells if filled.all() else cells[filled]
