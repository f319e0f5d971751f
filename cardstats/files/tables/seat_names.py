"""The names that a table gives its seats."""

import re
from collections.abc import Callable, Sequence
from decimal import Decimal

from cardstats import checks
from cardstats.files.tables.words import folded
from cardstats.mistakes import BadValue

NUMBERED = re.compile(r"(\d+|\d(?:\.\d+)?e\+?0?[01])(?:[.,]0+)?( ?\(?dealer\)?)?")
NOT_A_NAME = re.compile(r"|seat|hands|trials|games|players|seed|nan|null|n/a|<na>|#.*[!?]|#n/a")


def seat_labels(names: Sequence[str], fault: Callable[[int, str], BadValue]) -> list[str]:
    """Label each seat with its name or, if the seats are numbered, with its plain number."""
    matches = [NUMBERED.fullmatch(folded(name)) for name in names]
    numbers = {match[1]: int(Decimal(match[1])) for match in matches if match}
    dealer = "dealer" in map(folded, names)
    numbered = sum(map(bool, matches)) >= max(2, len(names) / 2) or (numbers and dealer)
    highest = max(numbers.values(), default=0)
    labels: dict[str, str] = {}
    for place, (label, match) in enumerate(zip(names, matches, strict=True)):
        if NOT_A_NAME.fullmatch(folded(label)):
            raise fault(place, "a seat's name or number is needed here")
        if numbered:
            if not match and folded(label) != "dealer":
                raise fault(place, "the other seats are numbered, so this is not one of them")
            if match and match[2] and numbers[match[1]] < highest:
                raise fault(place, "the dealer plays last, so must have the highest number")
            label = str(numbers[match[1]] if match else highest + 1)
        if folded(label) in labels:
            raise fault(place, "that seat is listed twice")
        if place == checks.MOST_PLAYERS:
            raise fault(place, f"a table can have at most {checks.MOST_PLAYERS} seats")
        labels[folded(label)] = label
    return list(labels.values())


def in_playing_order(labels: Sequence[str]) -> list[str]:
    """Sort seats that are numbered. Named ones stay as they come."""
    if len(labels) < 2:
        raise BadValue(f"it has {len(labels)} seat{'s' * (not labels)}, and at least 2 are needed")
    return sorted(labels, key=int) if all(map(str.isdecimal, labels)) else list(labels)
