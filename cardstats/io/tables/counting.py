"""Step 3: the cells of the chosen columns are counted."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from decimal import Decimal

import numpy as np
import pandas as pd

from cardstats import checks
from cardstats.errors import BadValue
from cardstats.io.tables import summaries, words
from cardstats.io.tables.columns import Columns, Options, ask_which_rows
from cardstats.io.tables.table import Table
from cardstats.io.tables.words import folded
from cardstats.results.counts import with_absent_seats
from cardstats.results.tally import Tally
from cardstats.results.wording import EVENTS, plural

NO_COINCIDENCE = 50  # A last seat with this many losses is unlikely to equal the rest by chance.
CHUNK, GLANCE = 2**16, 50
SUMMARIES = "totals or averages"


def counted(table: Table, columns: Columns, options: Options) -> Tally:
    """Count a table of any shape."""
    used = [*columns.counts[:1], *columns.seats]
    events = [event for c in used if (event := words.event_in(table.headings[c]))]
    if {"loses", "wins"} <= {options.event, *events}:
        raise table.question(
            f"{table.named(used)} cannot be counted as {options.event or 'one event'}"
        )
    event = options.event or next(iter(events), "loses")
    if columns.shape == "totals":
        return _totals(table, columns, options, event)
    count = {"log": _log, "names": _names, "seat in each trial": _seat_in_each_trial}[columns.shape]
    marks = count(table, columns, options)
    if options.trials not in (None, len(marks)):
        raise BadValue(f"it has {len(marks):,} rows of hands, but trials is {options.trials!r}")
    return tally_of(marks, event)


def tally_of(marks: pd.DataFrame, event: str) -> Tally:
    """Count the events and their pairs, from a row of 0s and 1s for each trial."""
    joint = np.zeros((marks.shape[1], marks.shape[1]), np.int64)
    for start in range(0, len(marks), CHUNK):
        chunk = marks.iloc[start : start + CHUNK].to_numpy(np.float32)
        joint += (chunk.T @ chunk).astype(np.int64)  # Exact, as a chunk is far short of 2**24.
    return Tally.from_counts(
        joint.diagonal(), len(marks), joint=joint, labels=list(marks), event=event
    )


def _totals(table: Table, columns: Columns, options: Options, event: str) -> Tally:
    (seat,), count, numerals = columns.seats, columns.counts[0], table.numerals()
    found = summaries.summaries_among_seats(table, seat, count)
    table.skip(found, SUMMARIES)
    rows, names = table.body.index, table.body[seat].tolist()
    labels = seat_labels(names, lambda place, problem: table.fault(rows[place], seat, problem))
    order = in_playing_order(labels)
    counts = pd.Series(table.read(count, numerals.count, np.int64), rows)
    for row, label in found.items():
        summaries.check_summary(table, row, count, label, counts)
    last_is_sum = len(counts) > 2 and NO_COINCIDENCE <= counts.iloc[-1] == counts.iloc[:-1].sum()
    if last_is_sum and not found and not labels[-1].isdigit():
        problem = "its count is the sum of the others; label a total Total, or add one below"
        raise table.fault(rows[-1], seat, problem)

    trials = _trials(table, columns, options, counts)
    if trials and counts.max() > trials:
        problem = f"that is more {EVENTS[event].plural} than the {trials:,} hands"
        raise table.fault(counts.idxmax(), count, problem)
    if words.event_in(table.headings[seat]):  # As from value_counts, under "loser".
        order = _all_seats(table, labels, options)
    by_label = dict(zip(labels, counts.tolist(), strict=True))
    return Tally.from_counts(by_label, trials, labels=order, event=event)


def _trials(table: Table, columns: Columns, options: Options, counts: pd.Series) -> int | None:
    """Return the one number of trials that the options and all the columns agree on."""
    trials, numerals = options.trials if isinstance(options.trials, int) else None, table.numerals()
    for column in columns.trials:
        played = table.read(column, lambda text: numerals.count(text) if text else None)
        for row, hands in zip(counts.index, played, strict=True):
            trials = trials or hands
            if hands == 0:
                raise table.fault(row, column, "there must be at least one hand")
            if hands and hands != trials:
                problem = f"the number of hands is also given as {trials:,}; seats that played "
                raise table.fault(row, column, problem + "different numbers cannot be compared")
    for opposite in columns.counts[1:2]:
        decided = set(counts + table.read(opposite, numerals.count, np.int64))
        if len(decided) > 1 and not (trials and (options.event or options.count_column)):
            raise table.question(
                f"{table.named(columns.counts)} add up differently from seat to seat; if all "
                "played the same hands, give --count and --trials (count=, trials=)"
            )
        trials = trials or decided.pop()
    return trials


def _mark(text: str) -> int:
    if not (match := words.MARK.fullmatch(text.casefold())):
        raise BadValue("a log needs 0 or 1 for every seat in every hand; --seat names the seats")
    return int(match[1] or bool(match[3]))


def _log(table: Table, columns: Columns, options: Options) -> pd.DataFrame:
    seats, row = columns.seats, table.headings.name
    names = table.headings[seats].tolist()
    labels = seat_labels(names, lambda place, problem: table.fault(row, seats[place], problem))
    found = summaries.summary_rows(table, [c for c in table.headings.index if c < min(seats)])
    table.skip(found, SUMMARIES)
    last = table.body[seats][1:].tail(
        1
    )  # Totals may go unlabelled, if they are plainly not a hand.
    if (
        len(last)
        and all(map(words.NUMBER.fullmatch, last.iloc[0]))
        and max(map(table.numerals().roughly, last.iloc[0])) > 1
    ):
        found[last.index[0]] = "total"
        table.skip(last.index, "totals")
    if table.body.empty:
        raise BadValue("the log has no hands")
    for column in table.headings.index[table.headings == ""]:
        if not options.seat and len(table.body) > 2 and table.is_all(column, words.MARK):
            raise table.fault(row, column, "the 0s and 1s below it need a seat's name")

    glance = table.body[seats][:GLANCE].to_numpy().flat
    blank_is_0 = not any(words.ZERO.fullmatch(text.casefold()) for text in glance)
    read = (lambda text: _mark(text or "0")) if blank_is_0 else _mark
    marks = pd.DataFrame({c: table.read(c, read, np.uint8) for c in seats}, table.body.index)
    for summary, label in found.items():
        for column in seats:
            summaries.check_summary(table, summary, column, label, marks[column])
    for column in [] if options.seat else table.headed(words.TOTAL)[:1]:
        wrong = marks.sum(axis=1) != table.read(column, table.numerals().count, np.int64)
        if wrong.any():
            at = wrong.idxmax()
            raise table.fault(at, column, f"that row adds up to {marks.loc[at].sum()}")
    return marks.set_axis(labels, axis=1)[labels if options.seat else in_playing_order(labels)]


def _seats_named(table: Table, column: int, rows: pd.Series) -> pd.Series:
    """Turn the names in some rows of a column into seats' labels."""
    first = rows.drop_duplicates()
    first = first[~first.map(words.folded).duplicated()]
    labels = seat_labels(
        first.tolist(), lambda place, why: table.fault(first.index[place], column, why)
    )
    known = dict(zip(map(words.folded, first), labels, strict=True))
    return rows.map({name: known[words.folded(name)] for name in rows.unique()})


def _all_seats(table: Table, labels: Sequence[str], options: Options) -> list[str]:
    """List the seats in order, with any that never had the event and so were never named."""
    if options.seating is None:
        table.notes.append(
            "If a seat that is never named is missing below, list all with --seating."
        )
        order = in_playing_order(labels)
        return with_absent_seats(order) if order[0].isdecimal() and order[-1].isdecimal() else order
    if strangers := set(labels) - set(options.seating):
        raise BadValue(f"{sorted(strangers)} must be in the seating order, {list(options.seating)}")
    return list(options.seating)


def _names(table: Table, columns: Columns, options: Options) -> pd.DataFrame:
    labels = summaries.summary_rows(table, list(table.headings.index[:1]))
    seating = set(map(words.folded, options.seating or ()))
    last = [row for row in table.body.index[-1:] if row in labels and labels[row] not in seating]
    table.skip([row for row in last if words.SURELY_SUMMARY.fullmatch(labels[row])], SUMMARIES)
    first, *others = columns.seats
    texts = set(map(words.folded, pd.unique(table.body[columns.seats].to_numpy().ravel())))
    mentions = Counter(name for text in texts for name in words.BETWEEN_NAMES.split(text))

    def names_in(text: str) -> list[str]:
        whole, names = words.folded(text), words.BETWEEN_NAMES.split(text)
        if whole in seating or (len(names) == 1 and not words.NOBODY.fullmatch(whole)):
            return [text]
        known = [n for n in map(words.folded, names) if n.isdecimal() or mentions[n] > 1]
        if len(names) > 1 and not (known or seating):
            raise BadValue("this could be one name or a tie; list the seats with --seating")
        return names if len(names) > 1 else []

    lists = [table.read(first, names_in)]
    lists += [table.read(column, lambda text: names_in(text) if text else []) for column in others]
    names = pd.Series(sum(lists[1:], lists[0]), table.body.index).explode().dropna()
    seats = _seats_named(table, first, names)
    order = _all_seats(table, list(seats.unique()), options)
    trial = pd.Series(table.trial_numbers(columns.trial), table.body.index)
    marks = np.zeros((trial.max() + 1, len(order)), np.uint8)
    marks[trial[seats.index], pd.Index(order).get_indexer(seats)] = 1
    return pd.DataFrame(marks, columns=order)


def _seat_in_each_trial(table: Table, columns: Columns, options: Options) -> pd.DataFrame:
    (seat,), (count,) = columns.seats, columns.counts
    table.skip(summaries.summary_rows(table, list(columns.trial)), SUMMARIES)
    seats = _seats_named(table, seat, table.body[seat])
    order, trial = in_playing_order(list(seats.unique())), table.trial_numbers(columns.trial)
    cell = pd.Series(trial * len(order) + pd.Index(order).get_indexer(seats), seats.index)
    rows_per_trial = np.bincount(trial)[trial]
    if (repeats := cell.duplicated()).any() or rows_per_trial.min() < len(order):
        ask_which_rows(table, table.headed(words.SIZE), [])
        if repeats.any():
            ask_which_rows(table, table.headings.index, [*columns.trial, seat])
            raise table.fault(repeats.idxmax(), seat, "that seat is listed twice in one trial")
        problem = f"that trial lacks some of the seats {order}; pick one table's rows with --where"
        raise table.fault(seats.index[rows_per_trial.argmin()], columns.trial[0], problem)
    marks = np.empty(len(cell), np.uint8)
    marks[cell] = table.read(count, _mark, np.uint8)
    return pd.DataFrame(marks.reshape(-1, len(order)), columns=order)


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
        raise BadValue(f"it has {plural(len(labels), 'seat')}, and at least 2 are needed")
    return sorted(labels, key=int) if all(map(str.isdecimal, labels)) else list(labels)
