"""The names that a table gives its seats."""

import re
from collections.abc import Sequence

from cardstats import checks
from cardstats.files.tables.sheet import Row

NUMBERED = re.compile(r"(\d+)(?:[.,]0+)?(?: ?\(?dealer\)?)?")


def order_and_labels(cells: Sequence[tuple[Row, int]]) -> tuple[list[int], list[str]]:
    """Put seats in playing order: by number if all are numbered, and otherwise as they come."""
    numbers = [NUMBERED.fullmatch(row.word(column)) for row, column in cells]
    labels = [row.text(column) for row, column in cells]
    order = list(range(len(cells)))
    if all(numbers):
        labels = [str(int(number[1])) for number in numbers if number]
        order.sort(key=lambda place: int(labels[place]))
    seen: set[str] = set()
    for label, (row, column) in zip(labels, cells, strict=True):
        key = label if all(numbers) else row.word(column)
        if not key:
            raise row.fault(column, "a seat's name or number is needed here")
        if key in seen:
            raise row.fault(column, "that seat is listed twice")
        if len(seen) == checks.MOST_PLAYERS:
            raise row.fault(column, f"a table can have at most {checks.MOST_PLAYERS} seats")
        seen.add(key)
    if len(cells) < 2:
        raise ValueError(f"it has {len(cells)} seat{'s' * (not cells)}, and at least 2 are needed")
    return order, [labels[place] for place in order]
