"""Finding the table among a sheet's titles and notes."""

import re
from collections.abc import Sequence
from itertools import pairwise

import pandas as pd

from cardstats.errors import BadValue
from cardstats.io.tables import words
from cardstats.io.tables.cells import Sheet
from cardstats.io.tables.table import Table, matching

MOST_ROWS_ABOVE = 60
CREDIT = re.compile(r"(```|# \D|(sources?|notes?):).*")
RULE = re.compile(r":?-+:?")  # Under the headings of a Markdown table.


def table_in(sheets: Sequence[Sheet], named: Sequence[str]) -> Table:
    """Find the one table, by the headings that the user `named` or else by those that are known."""
    sheets = [sheet for sheet in sheets if len(sheet.cells)]
    found = [(sheet, table) for sheet in sheets if (table := _recognised(sheet, named))]
    if len(found) > 1:
        raise BadValue(
            f"worksheets {[s.name for s, _ in found]} all hold tables; choose one (--sheet)"
        )
    if not found and not sheets:
        raise BadValue("found no table, as it is empty")
    if not found:  # Take the first full row for headings, so that a refusal can list them.
        sheet = max(sheets, key=lambda sheet: sheet.cells.size)
        filled = sheet.cells[:MOST_ROWS_ABOVE] != ""
        if filled.shape[1] > 2:  # The column of pandas' index has no heading.
            filled[0] |= filled.iloc[:, 1:].all(axis=1)
        row = 1 if sheet.headed else filled.sum(axis=1).idxmax()
        found = [(sheet, _under(sheet, sheet.cells.loc[row]))]
    sheet, table = found[0]
    if sheet.name:
        table.notes.insert(0, f"Worksheet {sheet.name!r}.")
    return table


def _recognised(sheet: Sheet, named: Sequence[str]) -> Table | None:
    rows = [row for _, row in sheet.cells[:MOST_ROWS_ABOVE].iterrows()]
    rows = [row for row in rows if not _is_rule(row)]
    candidates = rows[:1] if sheet.headed else rows
    for row in candidates:
        if (
            set(map(words.folded, named)) <= set(map(words.folded, row))
            if named
            else _is_known(row)
        ):
            return _under(sheet, row)
    for at, row in enumerate(candidates):  # The post's layout has seats above a row of counts.
        for distance, below in enumerate(rows[at + 1 :]):
            first = (below != "").idxmax()
            corner = words.SEAT.fullmatch(words.folded(row[first])) or not (row[first] or distance)
            if corner and matching(below[[first]], words.COUNTED) and matching(below, words.NUMBER):
                return _turned(sheet, row.name, first)
    if sheet.headed:
        return _under(sheet, rows[0])
    for row, below in pairwise(rows):  # A lone heading must have what it promises beneath it.
        counts = matching(below[matching(row, words.COUNTED)], words.NUMBER)
        if (counts and (below != "").sum() > 1) or (
            matching(row, words.NAMES) and ((row != "") >= (below != "")).all()
        ):
            return _under(sheet, row)
    for at, row in enumerate(rows):
        if _heads_a_log(row, rows[at - 1 : at], rows[at + 1 : at + 4]):
            marks = matching(row, words.MARK)
            if marks != list(range(len(marks))) or len(marks) < (row != "").sum():
                return _under(sheet, row)
            if len(marks) == 2:
                problem = "this could be a hand or a heading; head the columns seat0, seat1"
                raise Table(row, sheet.cells, None).fault(row.name, 0, problem)
            # There are no headings, so number the seats in a row just above this one.
            numbers = [str(column) if column in marks else "" for column in row.index]
            return _under(sheet, pd.Series(numbers, name=row.name - 0.5, dtype=object))
    return None


def _is_rule(row: pd.Series) -> bool:
    return len(matching(row, RULE)) == (row != "").sum()


def _is_known(row: pd.Series) -> bool:
    kinds = words.SEAT, words.COUNTED, words.NAMES, words.DEALER, words.TRIAL
    seat, counted, names, dealer, trial = (bool(matching(row, kind)) for kind in kinds)
    return (seat and (counted or trial)) or (names and (seat or counted or dealer or trial))


def seat_columns(headings: pd.Series) -> list[int]:
    """List the columns of a log whose headings could name seats."""
    others = [
        c for kind in (words.TRIAL, words.ASIDE, words.TOTAL) for c in matching(headings, kind)
    ]
    return [column for column, text in headings.items() if text and column not in others]


def _heads_a_log(row: pd.Series, above: list[pd.Series], below: list[pd.Series]) -> bool:
    """Say whether the next few rows fit under these headings, and are mostly 0s and 1s."""
    seats = seat_columns(row)
    if len(seats) < 2 or not below or not matching(below[0][seats], words.MARK):
        return False
    last, numbers = (row != "")[::-1].idxmax(), len(matching(row, words.NUMBER))
    if numbers == (row != "").sum() and any(r[last] and r.name == row.name - 1 for r in above):
        return False  # These numbers are data, under headings of their own.
    marks = sum(len(matching(each[seats], words.MARK)) for each in below)
    fitting = not any(any(each.loc[last + 2 :]) for each in below)
    return fitting and 2 * marks >= sum((each[seats] != "").sum() for each in below)


def _turned(sheet: Sheet, row: int, first: int) -> Table:
    """Turn the post's layout, so that it has a row for each seat."""
    lines = _without_notes(sheet, sheet.cells.loc[row])
    percents = lines.rows_with(first, words.PERCENT)
    if sheet.delimiter == " ":  # The sign is then a cell of its own.
        percents = lines.body.index[(lines.body == "%").any(axis=1)].union(percents)
    lines.skip(percents, "percentages")
    cells = sheet.cells.loc[[row, *lines.body.index], first:].T
    body = cells.iloc[1:]
    return Table(cells.iloc[0], body[(body != "").any(axis=1)], sheet.delimiter, True, lines.notes)


def _without_notes(sheet: Sheet, headings: pd.Series) -> Table:
    """Take the rows below these headings, but for comments, credits and lone phrases."""
    table = Table(headings, sheet.cells.loc[int(headings.name) + 1 :], sheet.delimiter)
    table.skip(sheet.cells.index[sheet.cells.index < headings.name], "above the headings")
    if sheet.headed:
        return table
    if sheet.delimiter == "|":
        rules = [row for row in table.rows_with(1, RULE) if _is_rule(table.body.loc[row])]
        if len(rules) > 1:
            raise BadValue(f"it holds two tables, the second from row {rules[1] - 1}; keep one")
        table.body = table.body.drop(rules)
    notes = set(table.rows_with(0, CREDIT))
    if (headings != "").sum() > 1:
        lone = table.body[table.body.to_numpy(bool).sum(axis=1) == 1]
        for row, text in zip(lone.index, map("".join, lone.to_numpy()), strict=True):
            if ": " in text or (" " in text and row - 1 not in sheet.cells.index):
                notes.add(row)
    table.skip(notes, "notes")
    return table


def _under(sheet: Sheet, headings: pd.Series) -> Table:
    """Take the table below these headings, which must be the only one and fit under them."""
    table, named = _without_notes(sheet, headings), headings.index[headings != ""]
    if matching(headings, words.MARK) != list(named):  # Otherwise a hand could look like them.
        alike = table.body[table.body[named[0]].to_numpy() == headings[named[0]]]
        table.skip(alike.index[(alike == headings).all(axis=1)], "the headings again")
    after_gaps = table.body[~(table.body.index - 1).isin(sheet.cells.index)]
    for row, cells in after_gaps[:MOST_ROWS_ABOVE].iterrows():
        if matching(cells[cells == headings], words.COUNTED):
            raise BadValue(f"it holds two tables, the second from row {row}; keep one")
    kept = [column for column in headings.index if headings[column] or table.body[column].any()]
    if kept[-1] > named[-1]:
        problem = "that column has no heading; quote any name or number that was split in two"
        raise table.fault((table.body[kept[-1]] != "").idxmax(), kept[-1], problem)
    if len(kept) < len(headings):
        table.headings, table.body = headings[kept], table.body[kept]
    return table
