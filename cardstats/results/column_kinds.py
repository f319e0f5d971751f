"""What a table means, declared where it is made, so that it is printed and drawn rightly.

It is all in the table's `attrs`: the kind of each column, and any facts about the whole table, such
as its game and its seed. A verdict's fields declare their kinds in their types.
"""

from collections import defaultdict
from collections.abc import Collection, Hashable
from dataclasses import fields
from itertools import chain
from typing import TYPE_CHECKING, Annotated, Any, get_args, get_origin

import numpy as np

from cardstats.errors import BadValue

if TYPE_CHECKING:
    import pandas as pd

Probability = Annotated[float, "chance"]
Difference = Annotated[float, "points"]
PValue = Annotated[float, "pvalue"]
Seat = Annotated[int, "seat"]
SeatOrNone = Annotated[int | None, "seat"]

SCALED = ("chance", "points")  # The kinds that are multiplied by 100 in print.


def declared(frame: "pd.DataFrame", **headings: Collection[str]) -> "pd.DataFrame":
    """Return a table that knows which of its columns are of each kind. Any others are amounts.

    The kinds are `chance`, `points` (a difference of chances), `pvalue`, `seat`, `serial` (a number
    that only identifies) and `note` (for a program, and left out of print). A fact in `attrs` that
    is given a kind is written to a CSV as one more column.
    """
    from cardstats.results.result_table import DeclaredValues, ResultTable  # These load pandas.

    kinds = dict.fromkeys(frame.columns, "amount")
    for kind, named in headings.items():
        kinds |= dict.fromkeys(named, kind)
    chances = {name: DeclaredValues(frame[name]) for name in frame if kinds[name] in SCALED}
    table = ResultTable(frame)
    table.attrs = frame.attrs | {"kinds": kinds, "chances": chances}
    return table


def kinds_of_fields(result: Any) -> dict[str, list[str]]:
    """List a dataclass's fields under the kinds that their types declare."""
    kinds = defaultdict(list)
    for field in fields(result):
        if get_origin(field.type) is Annotated:
            kinds[get_args(field.type)[1]].append(field.name)
    return kinds


def kind_of(frame: "pd.DataFrame", heading: Hashable, column: "pd.Series") -> str | None:
    """Return what a column was declared to hold.

    pandas hands `attrs` on to whatever is computed from a table. So a column counts as chances only
    while it has the values that were declared, which may since have been rounded.
    """
    kind: str | None = frame.attrs.get("kinds", {}).get(heading)
    if kind not in SCALED:
        return kind
    original, now = np.array(frame.attrs["chances"].get(heading, []), float), column.dropna()
    roundings = chain([original], map(original.round, range(1, 16)))
    return kind if any(now.isin(values).all() for values in roundings) else "amount"


def facts_of(table: "pd.DataFrame") -> dict[Any, Any]:
    """Return the facts about a table, which are among its columns if it was read from a CSV."""
    return {heading: column.iloc[-1] for heading, column in table.items()} | table.attrs


def check_unscaled(field: str, table: "pd.DataFrame", heading: str) -> None:
    """Refuse a table whose chances have been rescaled, since what is said of it would be false."""
    column, was_scaled = table[heading], table.attrs.get("kinds", {}).get(heading) in SCALED
    if (column.abs() > 1).any() or (was_scaled and kind_of(table, heading, column) not in SCALED):
        raise BadValue(f"the {heading} in {field} has been changed; pass the table as it was made")
