"""The names that a table gives its seats."""

import re
from collections.abc import Sequence

from cardstats import checks
from cardstats.files.tables.sheet import Row
from cardstats.mistakes import BadValue

NUMBERED = re.compile(r"(\d+)(?:[.,]0+)?( ?\(?dealer\)?)?")
NOT_A_NAME = re.compile(r"(seat|hands|trials|games|players|seed)")


def order_and_labels(cells: Sequence[tuple[Row, int]]) -> tuple[list[int], list[str]]:
    """Put seats in playing order: by number if they are numbered, and otherwise as they come."""
    if len(cells) < 2:
        raise BadValue(f"it has {len(cells)} seat{'s' * (not cells)}, and at least 2 are needed")
    words = [row.word(column) for row, column in cells]
    matches = [NUMBERED.fullmatch(word) for word in words]
    numbers = [int(match[1]) for match in matches if match]
    numbered = len(numbers) >= max(2, len(cells) / 2) or (numbers and "dealer" in words)
    labels: dict[str, str] = {}
    for (row, column), word, match in zip(cells, words, matches, strict=True):
        label = row.text(column)
        if not word or NOT_A_NAME.fullmatch(word):
            raise row.fault(column, "a seat's name or number is needed here")
        if numbered:
            if not match and word != "dealer":
                raise row.fault(column, "the other seats are numbered, so this is not one of them")
            if match and match[2] and int(match[1]) < max(numbers):
                raise row.fault(column, "the dealer plays last, so must have the highest number")
            word = label = str(int(match[1]) if match else max(numbers) + 1)
        if word in labels:
            raise row.fault(column, "that seat is listed twice")
        if len(labels) == checks.MOST_PLAYERS:
            raise row.fault(column, f"a table can have at most {checks.MOST_PLAYERS} seats")
        labels[word] = label
    names = list(labels.values())
    order = sorted(range(len(names)), key=lambda place: int(names[place]) if numbered else place)
    return order, [names[place] for place in order]
