"""A log with a row for each hand and a 0/1 column for each seat."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, islice
from operator import itemgetter

import numpy as np

from cardstats.files.tables.numerals import Numerals
from cardstats.files.tables.seat_names import order_and_labels
from cardstats.files.tables.sheet import HAND_NUMBER, TOTAL, Row, under
from cardstats.mistakes import BadValue
from cardstats.results.tally import Tally
from cardstats.results.wording import numbered

ASIDE = re.compile(r"id|index|unnamed: 0|date|time(stamp)?|notes?|comments?|seed|tie[sd]?")
MARK = re.compile(r"([01])(?:[.,]0+)?(?:e[+-]?0+)?|(false|no)|(true|yes)", re.IGNORECASE)
CHUNK = 2**16
GLANCE = 50


@lru_cache(maxsize=256)
def _mark(text: str) -> int | None:
    """Read a cell as 0 or 1, if it is one."""
    match = MARK.fullmatch(text)
    return match and int(match[1] or bool(match[3]))


def seat_columns(header: Row) -> list[int]:
    """List the columns whose headings could name seats."""
    others = [column for kind in (HAND_NUMBER, ASIDE, TOTAL) for column in header.columns(kind)]
    return [column for column in header.filled() if column not in others]


def heads_a_log(header: Row, below: list[Row]) -> bool:
    """Say whether the next few rows fit under these headings, and are mostly 0s and 1s."""
    seats, below = seat_columns(header), below[:3]
    cells = [row.text(column) for row in below for column in seats if row.text(column)]
    marks = sum(_mark(cell) is not None for cell in cells)
    opens = any(_mark(row.text(column)) is not None for row in below[:1] for column in seats)
    fitting = all(len(row.cells) <= len(header.cells) + 1 for row in below)
    return len(seats) >= 2 and fitting and opens and 2 * marks >= len(cells)


def read_log(header: Row, rows: Iterable[Row], delimiter: str | None) -> Tally:
    """Count the losses, and the pairs of them."""
    if None not in map(_mark, header.cells):  # There seems to be no heading.
        if len(header.cells) == 2:
            raise header.fault(
                0, "this could be a hand or a heading; head the columns seat0, seat1"
            )
        header, rows = Row(0, list(numbered(len(header.cells)))), chain([header], rows)
    rows = iter(rows)
    first_rows, seats = list(islice(rows, GLANCE)), seat_columns(header)
    _check_headings(header, first_rows)
    blank_is_0 = all(
        _mark(row.text(seat)) != 0 for row in first_rows for seat in seats if not row.columns(TOTAL)
    )
    order, labels = order_and_labels([(header, column) for column in seats])
    seats, sums = [seats[place] for place in order], header.columns(TOTAL)
    joint, hands, totals = np.zeros((len(seats), len(seats)), np.int64), 0, []
    marks = bytearray()

    def add_up() -> None:
        lost = np.frombuffer(bytes(marks), np.uint8).reshape(-1, len(seats)).astype(np.float32)
        joint[:] += (lost.T @ lost).astype(np.int64)  # Exact, as a chunk is far short of 2**24.
        marks.clear()

    for row, lost in _marked(header, chain(first_rows, rows), seats, blank_is_0):
        if lost is None:
            totals.append(row)
            continue
        if totals:
            raise _not_a_hand(totals[0], seats)
        if sums and re.sub(r"[.,]0+$", "", row.text(sums[0])) != str(sum(lost)):
            raise row.fault(sums[0], f"that row adds up to {sum(lost)}")
        marks += lost
        hands += 1
        if hands % CHUNK == 0:
            add_up()
    add_up()
    for row in totals:
        _check_totals(row, seats, joint.diagonal().tolist(), delimiter)
    if not hands:
        raise BadValue("the log has no hands")
    return Tally.from_counts(joint.diagonal(), hands, joint=joint, labels=labels)


def _check_headings(header: Row, rows: list[Row]) -> None:
    """Refuse a seat's column that has no heading. One that numbers the hands may go without."""
    for column in set(range(len(header.cells))) - set(header.filled()):
        marks = [_mark(row.text(column)) for row in rows[:-1]]  # The last may be totals.
        if len(marks) > 2 and None not in marks:
            raise header.fault(column, "the 0s and 1s below it need a seat's name")


def _marked(
    header: Row, rows: Iterable[Row], seats: list[int], blank_is_0: bool
) -> Iterator[tuple[Row, bytes | None]]:
    """Yield each row with its 0s and 1s, or with None if it can only be a row of totals."""
    cells, before = itemgetter(*seats), range(min(seats))
    for row in under(header, rows):
        if blank_is_0:
            row = Row(
                row.number, [row.text(c) or "0" * (c in seats) for c in range(len(header.cells))]
            )
        try:
            lost = bytes(map(_mark, cells(row.cells)))  # type: ignore[arg-type]
        except (TypeError, IndexError):  # A cell is not 0 or 1, or is missing.
            lost = None
        for column in before:
            if row.text(column)[:1].isalpha() and TOTAL.fullmatch(row.word(column)):
                lost = None
        yield row, lost


def _not_a_hand(row: Row, seats: list[int]) -> BadValue:
    for column in seats:
        if _mark(row.text(column)) is None and not row.columns(TOTAL):
            return row.fault(column, "a log needs 0 or 1 for every seat in every hand")
    return row.fault(row.columns(TOTAL)[0], "more hands follow these totals")


def _check_totals(row: Row, seats: list[int], counts: list[int], delimiter: str | None) -> None:
    numerals, labelled = Numerals.of(row.cells, delimiter), row.columns(TOTAL)
    for column, count in zip(seats, counts, strict=True):
        if labelled:
            if column not in labelled and row.text(column) and numerals.count(row, column) != count:
                raise row.fault(column, f"that column adds up to {count:,}, not to this total")
        elif re.sub(r"\D", "", row.text(column)) != str(count):
            raise _not_a_hand(row, seats)
