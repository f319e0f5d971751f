"""A log with a row for each hand and a 0/1 column for each seat."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, islice
from operator import itemgetter

import numpy as np

from cardstats.files.tables.numerals import Numerals
from cardstats.files.tables.seat_names import order_and_labels
from cardstats.files.tables.sheet import TOTALS, Row, under
from cardstats.results.tally import Tally
from cardstats.results.wording import numbered

NOT_A_SEAT = re.compile(
    r"(hand|trial|game|round|deal)s?( ?(#|no\.?|number|id))?|#|no\.?|id|index|unnamed: 0|date|time"
    r"|notes?|comments?"
)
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
    words = ((column, header.word(column)) for column in header.filled())
    return [
        column for column, word in words if word not in TOTALS and not NOT_A_SEAT.fullmatch(word)
    ]


def looks_like_log(header: Row, first: Row) -> bool:
    """Say whether most of what is under the headings is 0 or 1."""
    seats = seat_columns(header)
    marks = sum(_mark(first.text(column)) is not None for column in seats)
    return len(seats) >= 2 and 2 * marks >= len(seats) and len(first.cells) <= len(header.cells) + 1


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
    order, labels = order_and_labels([(header, column) for column in seats])
    seats, sums = [seats[place] for place in order], header.columns(TOTALS)
    joint, hands, totals = np.zeros((len(seats), len(seats)), np.int64), 0, []
    marks = bytearray()

    def add_up() -> None:
        lost = np.frombuffer(bytes(marks), np.uint8).reshape(-1, len(seats)).astype(np.float32)
        joint[:] += (lost.T @ lost).astype(np.int64)  # Exact, as a chunk is far short of 2**24.
        marks.clear()

    for row, lost in _marked(header, chain(first_rows, rows), seats):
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
        raise ValueError("the log has no hands")
    return Tally.from_counts(joint.diagonal(), hands, joint=joint, labels=labels)


def _check_headings(header: Row, rows: list[Row]) -> None:
    """Refuse a seat's column that has no heading. One that numbers the hands may go without."""
    for column in set(range(len(header.cells))) - set(header.filled()):
        marks = [_mark(row.text(column)) for row in rows[:-1]]  # The last may be totals.
        if len(marks) > 2 and None not in marks:
            raise header.fault(column, "the 0s and 1s below it need a seat's name")


def _marked(
    header: Row, rows: Iterable[Row], seats: list[int]
) -> Iterator[tuple[Row, bytes | None]]:
    """Yield each row with its 0s and 1s, or with None if it can only be a row of totals."""
    cells, first = itemgetter(*seats), min(seats)
    for row in under(header, rows):
        try:
            lost = bytes(map(_mark, cells(row.cells)))  # type: ignore[arg-type]
        except (TypeError, IndexError):  # A cell is not 0 or 1, or is missing.
            lost = None
        labelled = first and row.cells[0][:1].isalpha() and row.word(0) in TOTALS
        yield row, None if labelled else lost


def _not_a_hand(row: Row, seats: list[int]) -> ValueError:
    for column in seats:
        if _mark(row.text(column)) is None and not row.columns(TOTALS):
            return row.fault(column, "a log needs 0 or 1 for every seat in every hand")
    return row.fault(row.columns(TOTALS)[0], "more hands follow these totals")


def _check_totals(row: Row, seats: list[int], counts: list[int], delimiter: str | None) -> None:
    numerals, labelled = Numerals.of(row.cells, delimiter), row.columns(TOTALS)
    for column, count in zip(seats, counts, strict=True):
        if labelled:
            if column not in labelled and row.text(column) and numerals.count(row, column) != count:
                raise row.fault(column, f"that column adds up to {count:,}, not to this total")
        elif re.sub(r"\D", "", row.text(column)) != str(count):
            raise _not_a_hand(row, seats)
