"""Step 2: the columns are chosen, by the user or by headings that leave only one reading."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from cardstats.io.tables import words
from cardstats.io.tables.layout import seat_columns
from cardstats.io.tables.table import Table

NAME_THEM = "name the columns with --seat, --count and --trials (seat=, count=, trials=)"
MOST_MISSING = 0.4  # Of a log's first cells that are not 0 or 1, for it still to look like a log.


class Options(NamedTuple):
    """What the user said of a table. `read_table` explains each."""

    trials: int | str | None = None
    seat: str | Sequence[str] | None = None
    count_column: str | None = None
    trial: str | None = None
    event: str | None = None
    seating: Sequence[str] | None = None


class Columns(NamedTuple):
    """The shape of a table, and the columns that play each part in it.

    A second column in `counts` is the opposite of the first, as wins are of losses.
    """

    shape: Literal["totals", "log", "names", "seat in each trial"]
    seats: list[int]
    counts: Sequence[int] = ()
    trial: Sequence[int] = ()
    trials: Sequence[int] = ()


def chosen(table: Table, options: Options) -> Columns:
    """Choose the columns, or ask."""
    if not isinstance(options.seat, str | None):
        return Columns("log", list(map(table.column, options.seat)))
    trial, count = table.columns(options.trial), table.columns(options.count_column)
    seats = table.columns(options.seat) or next(filter(None, map(table.headed, words.SEATS)), [])
    names = table.headed(words.NAMING.get(options.event or "", words.NAMES))
    events = table.headed(words.EVENTS.get(options.event or "", words.EVENT))
    numbering = [c for c in table.headed(words.TRIAL) if c not in table.headed(words.TRIALS)]
    numbering = trial or [c for c in numbering if table.headings[c] == "trial"] or numbering

    if len(seats) == 1 and numbering and (trial or table.body.duplicated(numbering).any()):
        flags = [c for c in count or events + names if table.is_all(c, words.MARK)]
        flags = [c for c in flags if table.headings[c] in words.EVENTS] or flags
        flags = count if count and trial else [c for c in flags if c not in seats]
        if len(flags) == 1:
            return Columns("seat in each trial", seats, flags, numbering)
    if names and not options.seat and set(seats) <= set(table.headed(words.SIZE)):
        seats = names
    if not count and not (numbering and set(seats) & set(names)):
        count = events or table.headed(words.COUNTED)
    if count:
        return _totals(table, options, seats, count)
    if options.seat or (names and seats == names):
        _check_names(table, options, seats, numbering)
        return Columns("names", seats, trial=trial)
    return _log(table, [c for c in seat_columns(table.headings) if c not in trial])


def _totals(table: Table, options: Options, seats: list[int], counts: list[int]) -> Columns:
    trials = table.columns(options.trials) or table.headed(words.TRIALS)
    counts = [column for column in counts if column not in trials + seats]
    counts.sort(key=lambda column: words.event_in(table.headings[column]) != "loses")
    if len(counts) != 1 and [words.event_in(h) for h in table.headings[counts]] != [
        "loses",
        "wins",
    ]:
        raise table.question(f"it is not clear which column holds the count; {NAME_THEM}")
    if counts[0] in table.headed(words.PERCENT):
        raise table.question(f"{table.named(counts)} holds percentages, and counts are needed")
    asides = table.headed(words.ASIDE) + table.headed(words.TRIAL) + table.headed(words.PERCENT)
    spare = [c for c in table.headings.index if c not in seats + counts + trials + asides]
    seats = seats or [column for column in spare if table.headings[column]] or spare
    if len(seats) != 1:
        raise table.question(f"it is not clear which column holds the seats; {NAME_THEM}")
    if table.body.duplicated(seats).any():
        ask_which_rows(table, asides + spare, seats)

    count = _roughly(table, counts[0])
    vague = counts[0] in table.headed(words.COUNT) and not options.count_column
    for column in [column for column in spare if column not in seats and table.headings[column]]:
        other = _roughly(table, column).dropna()
        own = count[other.index]
        whole = len(other) and (other % 1 == 0).all()
        alike = np.allclose(other / other.max(), own / own.max(), 0, 0.02)
        rate = alike and column not in table.headed(words.AVERAGE)  # Not the mean of so many.
        if whole and column in table.headed(words.EVENTS["loses"]) + table.headed(
            words.EVENTS["wins"]
        ):
            counts.append(column)
        elif vague and (whole or not rate):
            raise table.question(
                f"the count could be {table.named([*counts, column])}; {NAME_THEM}"
            )
        elif whole and not (trials or options.trials) and (other >= own).all():
            doubt = f"{table.named([column])} could be the number of hands"
            if not options.count_column:
                raise table.question(f"{doubt}; {NAME_THEM}")
            table.doubts.append(f"{doubt}, but was left out; --trials (trials=) takes its heading.")
    return Columns("totals", seats, counts, trials=trials)


def _roughly(table: Table, column: int) -> pd.Series:
    """Read a column's numbers well enough to tell what it could be. Other cells are NaN."""
    numerals = table.numerals()
    return table.body[column].map(lambda text: numerals.roughly(text.rstrip("% ")))


def _check_names(table: Table, options: Options, names: list[int], numbering: list[int]) -> None:
    """Ask, unless each row is surely one trial at one table, and the names are surely seats."""
    ask_which_rows(table, table.headed(words.SIZE), [])
    spare = [c for c, heading in table.headings.drop(names).items() if heading]
    spare = [column for column in spare if table.is_all(column, words.NUMBER)]
    if spare and not numbering and not table.body.duplicated(names).any():
        raise table.question(f"{table.named(spare)} could be the count; {NAME_THEM}")
    if options.seat:
        return
    if len({words.event_in(heading) for heading in table.headings[names]}) > 1:
        raise table.question("it names both winners and losers; choose with --event (event=)")
    by_name = f"name {table.named(names)} with --seat (seat=)"
    if turns := table.headed(words.STARTER) + table.headed(words.DEALER):
        problem = f"beside {table.named(turns)}, {table.named(names)} holds players and not seats"
        raise table.question(f"{problem}; to count by player, {by_name}")
    numbers = table.body[numbering]
    if numbering and not options.trial and (numbers == numbers.shift()).all(axis=1).any():
        problem = f"rows share a number under {table.named(numbering)}"
        raise table.question(
            f"{problem}; for ties, name it with --trial (trial=), or else {by_name}"
        )


def _log(table: Table, seats: list[int]) -> Columns:
    if percents := table.headed(words.PERCENT):
        raise table.question(f"{table.named(percents)} holds percentages, and counts are needed")
    roles = [c for kind in (words.STARTER, words.SEAT, words.NAMES) for c in table.headed(kind)]
    cells = [words.folded(text) for text in table.body[seats][:50].to_numpy().flat if text]
    strays = sum(not words.MARK.fullmatch(text) for text in cells)
    if roles or len(seats) < 2 or not cells or strays > MOST_MISSING * len(cells):
        raise table.question(f"found no table that explains itself; {NAME_THEM}")
    return Columns("log", seats)


def ask_which_rows(table: Table, columns: Sequence[int], key: list[int]) -> None:
    """Refuse several tables in one, if one of these columns parts the rows that share a `key`."""
    for column in columns:
        heading, values = table.headings[column], table.body[column].unique()
        parts = not key or not table.body.duplicated([column, *key]).any()
        if (
            heading
            and column not in key
            and parts
            and 1 < len(values) < len(table.body) + (not key)
        ):
            raise table.question(
                f"it has a table for each {heading!r} ({', '.join(values[:12])}); choose one "
                f"with --where {heading}={values[0]} (where=)"
            )
