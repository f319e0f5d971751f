"""Counts that come keyed by seat, as from `value_counts` or a `Counter`."""

from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np

from cardstats import checks
from cardstats.mistakes import BadValue


def in_seat_order(
    counts: Any, labels: Sequence[str] | None, joint: Any
) -> tuple[list[Any], Sequence[str], Any]:
    """Return the counts, their labels and any pair counts, all in playing order."""
    keys, values = [_label(key) for key, _ in counts.items()], [n for _, n in counts.items()]
    if len(set(keys)) < len(keys):
        raise BadValue(f"counts must have each seat once, not {keys}")
    seats = keys
    if labels is not None and set(keys) <= set(map(_label, labels)):
        seats = list(map(_label, labels))
    elif keys and all(key.isdecimal() for key in keys):
        seats = sorted(keys, key=int)
        # Counting leaves out a seat that never had the event.
        if isinstance(counts, Mapping) or counts.name == "count":
            seats = with_absent_seats(seats)
    places = [keys.index(seat) if seat in keys else len(keys) for seat in seats]
    if joint is not None and np.shape(joint) == (len(keys), len(keys)):
        joint = np.pad(np.asarray(joint), (0, 1))[np.ix_(places, places)]
    return [[*values, 0][place] for place in places], seats if labels is None else labels, joint


def with_absent_seats(numbers: Sequence[str]) -> list[str]:
    """Fill the gaps among sorted seat numbers, unless they are too high to be seats."""
    first, last = int(numbers[0]), int(numbers[-1])
    if last > checks.MOST_PLAYERS:
        return list(numbers)
    return list(map(str, range(min(first, 1), last + 1)))


def _label(key: Any) -> str:
    whole = isinstance(key, Real) and not isinstance(key, bool) and float(key).is_integer()
    return str(int(key) if whole else key)
