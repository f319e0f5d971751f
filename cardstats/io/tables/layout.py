"""Finding the table among a file's sheets, titles and notes."""

import csv
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import pandas as pd

from cardstats.errors import BadValue
from cardstats.io.tables import cells, words
from cardstats.io.tables.options import Unclear
from cardstats.io.tables.table import Table, matching
from cardstats.io.tables.text_files import text_sheet

MOST_ROWS_ABOVE = 60
CREDIT = re.compile(r"(```|# \D|(sources?|notes?):).*")


def table_in(source: Any, name: str | None, named: Sequence[str]) -> Table:
    """Find the one table, by the headings that the user `named` or else by documented ones."""
    try:
        if isinstance(source, bytes) and source.startswith((cells.ZIPPED, cells.OLD_EXCEL)):
            sheets = dict(cells.worksheets(source, name))
        elif name is not None:
            raise BadValue(f"it is not a workbook, so it has no worksheet called {name!r}")
        else:
            is_text = isinstance(source, bytes)
            sheets = {"": text_sheet(source, named) if is_text else cells.frame_sheet(source)}
    except cells.UNREADABLE as error:
        raise BadValue(f"it is not a readable workbook ({error})") from None
    except (UnicodeError, csv.Error, pd.errors.ParserError) as error:
        raise BadValue(f"it cannot be read as a text table ({error})") from None
    if not any(sheet.body.size for sheet in sheets.values()):
        raise BadValue("found no table, as it is empty")
    found = {name: table for name, sheet in sheets.items() if (table := _recognised(sheet, named))}
    if len(found) > 1:
        answers = {f"you want {name!r}": {"sheet": name} for name in found}
        raise Unclear(f"worksheets {words.quoted(found)} all hold tables; choose one", answers)
    if found:
        return found.popitem()[1]
    # Take the first row that is as wide as most for the headings.
    sheet = max(sheets.values(), key=lambda sheet: sheet.body.size)
    widths = ((sheet.body[:MOST_ROWS_ABOVE] != "") * sheet.body.columns).max(axis=1)
    row = 1 if sheet.from_frame else (widths >= widths.quantile(0.75)).idxmax()
    return _under(sheet, sheet.body.loc[row])


def _recognised(sheet: Table, named: Sequence[str]) -> Table | None:
    rows = [row for _, row in sheet.body[:MOST_ROWS_ABOVE].iterrows()]
    candidates, wanted = rows[:1] if sheet.from_frame else rows, set(map(words.folded, named))
    for row in candidates:
        if wanted <= set(map(words.folded, row)) if named else _is_documented(row):
            return _under(sheet, row)
    for at, row in enumerate(candidates):  # The post's layout has seats above a row of counts.
        for distance, below in enumerate(rows[at + 1 :]):
            first = (below != "").idxmax()
            corner = words.SEAT.fullmatch(words.folded(row[first])) or not (row[first] or distance)
            if corner and matching(below[[first]], words.COUNTED) and matching(below, words.NUMBER):
                return _turned(sheet, row.name, first)
    for row, below in pairwise(candidates):  # A title such as "Winners" has wider rows beneath it.
        if matching(row, words.NAMES) and ((row != "") >= (below != "")).all():
            return _under(sheet, row)
    return None


def _is_documented(row: pd.Series) -> bool:
    kinds = words.SEAT, words.COUNTED, words.NAMES, words.DEALER, words.TRIAL
    seat, counted, names, dealer, trial = (bool(matching(row, kind)) for kind in kinds)
    log = trial and len(matching(row, words.SEAT_NUMBER)) > 1
    return log or (seat and (counted or trial)) or (names and (seat or counted or dealer or trial))


def _turned(sheet: Table, row: int, first: int) -> Table:
    """Turn the post's layout, so that it has a row for each seat."""
    lines = _without_notes(sheet, sheet.body.loc[row])
    lines.skip({r for c in lines.body for r in lines.rows_with(c, words.PERCENT)}, "percentages")
    turned = sheet.body.loc[[row, *lines.body.index], first:].T
    body = turned[1:][turned[1:].any(axis=1)]
    return replace(lines, body=body, headings=turned.iloc[0], turned=True)


def _without_notes(sheet: Table, headings: pd.Series) -> Table:
    """Take the rows below these headings, but for comments, credits and lone phrases."""
    table = replace(sheet, body=sheet.body.loc[headings.name + 1 :], headings=headings)
    table.skip(sheet.body.index[sheet.body.index < headings.name], "above the headings")
    if sheet.from_frame:
        return table
    notes = set(table.rows_with(0, CREDIT))
    if (headings != "").sum() > 1:
        lone = table.body[table.body.astype(bool).sum(axis=1) == 1]
        for row, text in zip(lone.index, map("".join, lone.to_numpy()), strict=True):
            if ": " in text or (" " in text and row - 1 not in sheet.body.index):
                notes.add(row)
    table.skip(notes, "notes")
    return table


def _under(sheet: Table, headings: pd.Series) -> Table:
    """Take the table below these headings, which must be the only one and fit under them."""
    table, named = _without_notes(sheet, headings), headings.index[headings != ""]
    if not all(words.YES_OR_NO.fullmatch(words.folded(text)) for text in headings):  # As a hand is.
        alike = table.body[table.body[named[0]].to_numpy() == headings[named[0]]]
        table.skip(alike.index[(alike == headings).all(axis=1)], "the headings again")
    after_gaps = table.whole[~(table.whole.index - 1).isin(sheet.body.index)]
    for row, below in after_gaps[:MOST_ROWS_ABOVE].iterrows():
        if matching(below[below == headings], words.COUNTED):
            raise BadValue(f"it holds two tables, the second from row {row}; keep one")
    kept = [column for column in headings.index if headings[column] or table.body[column].any()]
    for column in kept if sheet.delimiter else ():
        # An unquoted delimiter makes a line too long, or leaves the 234 of 1,234 after the rest.
        too_long = column >= sheet.widths[headings.name]
        if too_long or (column == named[-1] + 1 and table.is_all(column, re.compile(r"|\d{3}"))):
            problem = "that column has no heading; quote any name or number that was split in two"
            raise table.fault((table.body[column] != "").idxmax(), column, problem)
    table.headings, table.body = headings[kept], table.body[kept]
    return table
