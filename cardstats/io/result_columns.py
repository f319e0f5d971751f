"""Any result, table or dict of them as a list of columns, each of which knows what it holds."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any

import pandas as pd

from cardstats import checks
from cardstats.errors import BadValue
from cardstats.results.column_kinds import kind_of
from cardstats.results.seats import DEALER_MARK
from cardstats.results.tally import Tally

IN_WORDS: dict[Hashable, str] = {
    "df": "degrees of freedom",
    "pvalue": "p-value",
    "raw_pvalue": "raw p-value",
    "low": "lower limit",
    "high": "upper limit",
    "only_a": "trials with only a",
    "only_b": "trials with only b",
}


@dataclass(frozen=True)
class TableColumn:
    """A column to be written.

    Attributes
    ----------
    heading, title
        What the table calls it, and what is written above it.
    values : list
    kind : str or None
        As in `column_kinds.declared`. None is for a user's own column.
    dealer : int or None
        Among seats, the one to mark.
    """

    heading: Hashable
    title: Hashable
    values: list[Any]
    kind: str | None
    dealer: int | None = None


def tests_in(table: Any) -> pd.DataFrame | None:
    """Return a row for each test, if a table is a test's result or a dict of them."""
    tests = table if isinstance(table, Mapping) else {"value": table}
    if not tests or not all(isinstance(getattr(t, "sentence", None), str) for t in tests.values()):
        return None
    rows = pd.concat([test.to_frame() for test in tests.values()])
    labels = pd.Index(list(tests), name="quantity", tupleize_cols=False)
    return rows.set_axis(labels) if len(rows) == len(tests) else None


def columns_of(table: Any, as_posted: bool, for_print: bool) -> list[TableColumn]:
    """List the columns of a table, or of several side by side, starting with the rows' names."""
    split = _as_posted if as_posted else _split
    if not isinstance(table, Mapping):
        names, body = split(table, for_print)
        return names + body
    if not table:
        raise BadValue("table must hold at least one result")
    parts = {label: split(each, for_print) for label, each in table.items()}
    (first, (names, body)), *others = parts.items()
    for label, (other_names, other_body) in others:
        if _rows(names, body) != _rows(other_names, other_body):
            raise BadValue(f"{first!r} and {label!r} have different rows, so cannot share a table")
        if [name.dealer for name in names] != [name.dealer for name in other_names]:
            names = [replace(name, dealer=None) for name in names]
    return names + [
        replace(column, title=f"{label} {column.title}")
        for label, (_, body) in parts.items()
        for column in body
    ]


def _rows(names: list[TableColumn], body: list[TableColumn]) -> object:
    return [name.values for name in names], {len(column.values) for column in body}


def _split(table: Any, for_print: bool) -> tuple[list[TableColumn], list[TableColumn]]:
    """Return the columns of a table's index, unless it only numbers the rows, and the rest."""
    frame = table.to_frame() if hasattr(table, "to_frame") else table
    checks.instance("table", frame, pd.DataFrame)
    titles: dict[Hashable, str] = {}
    if for_print and isinstance(table, Tally):
        titles = {"count": table.words.plural, "rate": f"rate per {table.trial_name}"}
    elif isinstance(table, Tally) and table.event != "loses":  # A count is read back as losses.
        titles = {"count": table.words.plural}
    kinds = frame.attrs.get("kinds", {})
    if not for_print:
        facts = {name: frame.attrs[name] for name in kinds if name in frame.attrs}
        frame = frame.assign(**{name: fact for name, fact in facts.items() if name not in frame})
    flat, columns = frame.reset_index(drop=_only_numbers_rows(frame), allow_duplicates=True), []
    for heading, values in flat.items():
        kind, title = kind_of(frame, heading, values), heading
        if isinstance(heading, tuple):
            title = " ".join(filter(None, map(str, heading)))
        elif kind and for_print:
            title = IN_WORDS.get(heading, heading.replace("_", " "))
        title = titles.get(heading, title)
        dealer = frame.attrs.get("dealer") if heading == "seat" else None
        columns.append(TableColumn(heading, title, values.astype(object).tolist(), kind, dealer))
    in_index = len(columns) - len(frame.columns)
    body = [column for column in columns[in_index:] if column.kind != "note" or not for_print]
    if for_print and not body:
        raise BadValue("the table has no columns")
    return columns[:in_index], body


def _only_numbers_rows(frame: pd.DataFrame) -> bool:
    """Say whether an index holds nothing. A user's unnamed one may, as from `value_counts`."""
    if any(frame.index.names) or not pd.api.types.is_integer_dtype(frame.index):
        return False
    is_ours = any(heading in frame for heading in frame.attrs.get("kinds", ()))
    return is_ours or bool(frame.index.equals(pd.RangeIndex(len(frame))))


def _as_posted(tally: Any, for_print: bool) -> tuple[list[TableColumn], list[TableColumn]]:
    checks.instance("a table in the post's layout", tally, Tally)
    (seats,), does = _split(tally, for_print)[0], tally.words.does.capitalize()
    shares = [*tally.shares, 1.0] if for_print else [*(100 * tally.shares), 100.0]
    return [replace(seats, title="Position", values=[*seats.values, "Total"])], [
        TableColumn(does, does, [*tally.counts, tally.counts.sum()], "amount"),
        TableColumn(f"% {does}", f"% {does}", shares, "chance"),
    ]


def as_told(columns: list[TableColumn], option: str, named: Any, kind: str) -> list[TableColumn]:
    """Make the columns that an option names, if it was given, of a kind."""
    if named is None:
        return columns
    named = list(named) if pd.api.types.is_list_like(named) else [named]
    for name in named:
        if not any(name in (column.heading, column.title) for column in columns):
            titles = [column.title for column in columns]
            raise BadValue(f"{option} names {name!r}, but the columns are {titles}")
    return [
        replace(column, kind=kind) if column.heading in named or column.title in named else column
        for column in columns
    ]


def numbered_from(column: TableColumn, first_seat: int, name_dealer: bool) -> TableColumn:
    """Number a column of seats as it is to be shown."""

    def shown(seat: Any) -> Any:
        if isinstance(seat, float) and seat.is_integer():  # As pandas holds them beside blanks.
            seat = int(seat)
        if not isinstance(seat, Integral):
            return seat
        number = int(seat) + first_seat
        return f"{number}{DEALER_MARK}" if name_dealer and seat == column.dealer else number

    numbers = [seat for seat in column.values if isinstance(seat, Integral)]
    name_dealer &= max(numbers, default=None) == column.dealer  # Else they were renumbered.
    is_seats = column.kind == "seat"
    return replace(column, values=list(map(shown, column.values))) if is_seats else column
