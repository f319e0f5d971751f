"""Checks on arguments. Each error names the field, the value and what is allowed."""

from collections.abc import Collection, Iterable, Mapping, Sequence, Set
from decimal import Decimal
from numbers import Real
from typing import Any

from cardstats.errors import BadType, BadValue

MOST_PLAYERS = 51
MOST_TRIALS = 10**16  # In one tally. Beyond this, floats are too coarse for the statistics.
LAST_TRIAL = 9 * 10**18  # Trials are numbered with signed 64-bit integers.
FROM_COUNTS = "; for counts by seat, pass Tally.from_counts(counts, trials=...)"


def whole(field: str, value: Any, low: int, high: int) -> int:
    """Return `value` as an int between `low` and `high` inclusive; ``1e7`` counts as whole."""
    allowed = f"{field} must be a whole number from {low:,} to {high:,}"
    if isinstance(value, bool) or not isinstance(value, Real | Decimal):
        raise BadType(f"{allowed}, not {value!r}")
    number: Any = value
    is_nan = isinstance(value, Decimal) and value.is_nan()  # Comparing that raises an error.
    if is_nan or not (low <= number <= high and number == int(number)):
        raise BadValue(f"{allowed}, not {value}")
    return int(number)


def flag(field: str, value: Any) -> bool:
    """Return `value` as a bool, refusing things such as ``"no"`` that merely count as true."""
    if getattr(value, "ndim", 0) or value not in (True, False):
        raise BadType(f"{field} must be True or False, not {value!r}")
    return bool(value)


def one_of(field: str, value: Any, choices: Collection[str]) -> str:
    """Return `value`, which must be among `choices`."""
    if not isinstance(value, str) or value not in choices:
        raise BadValue(f"{field} must be one of {', '.join(map(repr, choices))}, not {value!r}")
    return str(value)


def level(field: str, value: Any) -> float:
    """Return a confidence level, power or false-alarm rate, strictly between 0 and 1."""
    if not isinstance(value, Real):
        raise BadType(f"{field} must be a number between 0 and 1, not {value!r}")
    if not 0 < float(value) < 1:
        raise BadValue(f"{field} must be strictly between 0 and 1, such as 0.95, not {value}")
    return float(value)


def seat(field: str, value: Any, labels: Sequence[str]) -> int:
    """Return the index of a seat given by number (negative counts back) or by label."""
    if isinstance(value, str):
        return labels.index(one_of(field, value, labels))
    return whole(field, value, -len(labels), len(labels) - 1) % len(labels)


def in_order(field: str, values: Any) -> list[Any]:
    """Return a list's items. A set has no order, and a dict would give its keys."""
    if isinstance(values, str | bytes | Set | Mapping) or not isinstance(values, Iterable):
        raise BadType(f"{field} must be a list in playing order, not {values!r:.80}")
    return list(values)


def instance(field: str, value: Any, *kinds: type) -> None:
    """Refuse a `value` that is none of `kinds`."""
    if not isinstance(value, kinds):
        wanted = " or a ".join(kind.__name__ for kind in kinds)
        is_counts = isinstance(value, list | tuple | Mapping) or getattr(value, "ndim", 0) == 1
        advice = FROM_COUNTS if is_counts and "Tally" in wanted else ""
        raise BadType(f"{field} must be a {wanted}, not {value!r:.80}{advice}")


def frame(
    field: str, value: Any, columns: Sequence[str], source: str, facts: Sequence[str] = ()
) -> None:
    """Refuse anything but a table with rows, these columns and these facts, as `source` makes."""
    if not set(columns) <= set(getattr(value, "columns", ())) or value.empty:
        raise BadType(f"{field} must be a table from {source}, with rows of {', '.join(columns)}")
    if missing := [fact for fact in facts if fact not in [*value.attrs, *value.columns]]:
        raise BadType(
            f"{field} has lost its {', '.join(missing)}; pass one table from {source}, or a CSV "
            "of it from write_table"
        )
