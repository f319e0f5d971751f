"""Step 1: a library turns a text file, a workbook or a DataFrame into cells of text."""

import csv
import io
import json
import re
import zipfile
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise, zip_longest
from typing import Any, NamedTuple
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import python_calamine as calamine
from bs4.dammit import UnicodeDammit

from cardstats.errors import BadValue
from cardstats.io.tables import words

MOST_BYTES, MOST_UNPACKED_BYTES = 250 * 10**6, 10**9
MOST_COLUMNS, CHUNK = 1000, 2**10
SAMPLE_CHARACTERS = 20_000
ZIPPED, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
# Without a byte-order mark, the first that fits is taken. Detectors garble names with one accent.
ENCODINGS = ["utf-8", "cp1252", "latin-1"]
MARKS = "\t;|,"  # The delimiters besides the space. The first are the least likely within a cell.
# A formula's cell, and its saved value. calamine gives one with no value as an empty cell.
FORMULA = re.compile(
    rb'<c r="([A-Z]+)(\d+)"(?![^>]*"str")[^>]*><f[^<]*(?:</f>)?(?:<v ?/>|<v>([^<]*)</v>)?</c>'
)
# A program that cannot work out formulas may save 0 for each, and ask for this.
RECALCULATE = re.compile(rb'fullCalcOnLoad="(1|true)"')


class Sheet(NamedTuple):
    """Cells by row number (from 1) and column (from 0). A DataFrame's are `headed` in row 1."""

    cells: pd.DataFrame
    name: str = ""
    delimiter: str | None = None
    headed: bool = False


def sheets_in(source: bytes | pd.DataFrame, name: str | None, named: Sequence[str]) -> list[Sheet]:
    """Return a workbook's visible sheets or the one named, or else the only table there is."""
    try:
        if isinstance(source, bytes) and source.startswith((ZIPPED, OLD_EXCEL)):
            return list(_worksheets(source, name))
        if name is not None:
            raise BadValue(f"it is not a workbook, so it has no worksheet called {name!r}")
        return [_text_sheet(source, named) if isinstance(source, bytes) else _frame_sheet(source)]
    except (calamine.CalamineError, zipfile.BadZipFile) as error:
        raise BadValue(f"it is not a readable workbook ({error})") from None
    except (UnicodeError, csv.Error) as error:
        raise BadValue(f"it cannot be read as a text table ({error})") from None


def _text_sheet(data: bytes, named: Sequence[str]) -> Sheet:
    decoded = UnicodeDammit(data or b"\n", user_encodings=ENCODINGS)
    file = io.TextIOWrapper(io.BytesIO(decoded.markup), decoded.original_encoding)
    sample = file.read(SAMPLE_CHARACTERS)
    delimiter = _delimiter(sample, named)
    file.seek(0)
    lines = csv.reader(file, delimiter=delimiter, skipinitialspace=True)  # For text lined up.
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
    whole = whole.fillna("") if ragged else whole
    if delimiter == " " and sample.lstrip("\n").startswith(" ") and len(whole) > 1:
        filled = (whole[:2] != "").sum(axis=1).tolist()
        if filled[1] == filled[0] + 1:  # R and pandas print no heading over the rows' names.
            whole.iloc[0] = whole.iloc[0].shift(fill_value="")
    return Sheet(whole, delimiter=delimiter)


def _delimiter(sample: str, named: Sequence[str]) -> str:
    """Choose the mark that gives most lines the same number of cells, whatever the prose around."""
    if re.search(r"\| ?:?-+:? ?\||\| ?:?---", sample):  # The rule of a Markdown table.
        return "|"
    lines = list(filter(None, re.sub(r'"[^"\n]*"', "text", sample).splitlines()))

    def support(pattern: str) -> int:
        counts = (len(re.findall(pattern, line)) for line in lines)
        return max(Counter(filter(None, counts)).values(), default=0)

    best = max(MARKS, key=lambda mark: support(re.escape(mark)))
    marked = [line for line in lines if best in line]  # Perhaps only in numbers, such as 1,204.
    if 2 * len(marked) < len(lines) and any(_heads_names(*pair, named) for pair in pairwise(lines)):
        return "\t"  # It has one column, whose names may hold spaces and commas.
    spaces = rf"(?<=[^\s{MARKS}]) +(?=[^\s{MARKS}])"
    spaced = support(spaces) > len(marked) and all(re.search(spaces, line) for line in marked)
    return " " if spaced else best


def _heads_names(line: str, below: str, named: Sequence[str]) -> bool:
    """Say whether a whole line is one heading, and not a title or two such as ``game winner``."""
    heading = words.folded(line)
    if named:
        return [heading] == list(map(words.folded, named))
    two = " " in heading and (below[:1].isdigit() or heading.startswith("dealer"))
    title = words.event_in(below) or re.search(rf"\b({words.COUNT.pattern})\b", words.folded(below))
    return bool(words.NAMES.fullmatch(heading) and not two and not title)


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
        yield Sheet(_as_text(cells), name)


def is_bg_stats(data: bytes) -> bool:
    """Say whether a file is an export of the BG Stats app."""
    return b"{" in data[:8] and b'"playerScores"' in data


def bg_stats_plays(data: bytes) -> pd.DataFrame:
    """Return a row for each player in each play of such an export."""
    try:
        export = json.loads(data)
        games = {game["id"]: game for game in export["games"]}
        namesakes = Counter(words.folded(player["name"]) for player in export["players"])
        names = {}
        for player in export["players"]:
            name, unique = player["name"], namesakes[words.folded(player["name"])] == 1
            if not player.get("isAnonymous"):  # That one entry stands for any stranger.
                names[player["id"]] = name if unique else f"{name} #{player['id']}"
        rows = [
            {
                "play": number,
                "game": games[play["gameRefId"]]["name"],
                "players": len(play["playerScores"]),
                "person": names.get(score["playerRefId"]),
                "startPlayer": bool(score.get("startPlayer")),
                "winner": bool(score.get("winner")),
                "ignored": bool(play.get("ignored")),
                "cooperative": bool(games[play["gameRefId"]].get("cooperative")),
            }
            for number, play in enumerate(export["plays"], 1)
            for score in play["playerScores"]
        ]
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise BadValue(f"it is a damaged BG Stats export ({error!r:.100})") from None
    return pd.DataFrame(rows)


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
