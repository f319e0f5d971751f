"""What each column of a table holds, declared where the table is made, so that it prints right.

A table carries the declaration in its `attrs`. A verdict's fields carry it in their types.
"""

from collections import defaultdict
from collections.abc import Collection, Hashable
from dataclasses import fields
from typing import TYPE_CHECKING, Annotated, Any, get_args, get_origin

import numpy as np

if TYPE_CHECKING:
    import pandas as pd

Probability = Annotated[float, "chance"]  # Or a difference of chances.
PValue = Annotated[float, "pvalue"]
Seat = Annotated[int, "seat"]
SeatOrNone = Annotated[int | None, "seat"]

RESCALED = 10  # No rounding makes a chance this much larger, and turning it into a percentage does.


def declared(frame: "pd.DataFrame", **headings: Collection[str]) -> "pd.DataFrame":
    """Note in a table which of its columns are of each kind. Any others are amounts.

    The kinds are `chance`, `pvalue`, `seat`, `serial` (a number that only identifies), and `note`
    (a fact about the whole table, repeated on each row so that it outlasts a CSV).
    """
    kinds = dict.fromkeys(frame.columns, "amount")
    for kind, named in headings.items():
        kinds |= dict.fromkeys(named, kind)
    chances = [heading for heading in frame.columns if kinds[heading] == "chance"]
    sizes = {heading: np.abs(frame[heading].to_numpy(float)) for heading in chances}
    largest = {heading: float(np.nanmax(size, initial=0)) for heading, size in sizes.items()}
    frame.attrs.update(kinds=kinds, largest_chances=largest)
    return frame


def kinds_of_fields(result: Any) -> dict[str, list[str]]:
    """List a dataclass's fields under the kinds that their types declare."""
    kinds = defaultdict(list)
    for field in fields(result):
        if get_origin(field.type) is Annotated:
            kinds[get_args(field.type)[1]].append(field.name)
    return kinds


def kind_of(frame: "pd.DataFrame", heading: Hashable, column: "pd.Series") -> str | None:
    """Return what a column was declared to hold, unless it has since come to hold something else.

    That happens because pandas hands `attrs` on to whatever is computed from a table.
    """
    kind: str | None = frame.attrs.get("kinds", {}).get(heading)
    if kind == "chance":
        most = min(1, RESCALED * frame.attrs["largest_chances"][heading])
        return kind if column.dtype.kind == "f" and not (column.abs() > most).any() else "amount"
    return kind
