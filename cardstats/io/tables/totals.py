"""Step 3, for a table of totals: the counts are read, and the seats are labelled."""

import re
from collections.abc import Callable, Sequence
from decimal import Decimal

import numpy as np
import pandas as pd

from cardstats import checks
from cardstats.errors import BadValue
from cardstats.io.tables import summaries, words
from cardstats.io.tables.columns import Columns, Options
from cardstats.io.tables.table import Table
from cardstats.io.tables.words import folded
from cardstats.results.games import Groups
from cardstats.results.tally import Tally
from cardstats.results.wording import EVENTS, are_numbers, plural

NO_COINCIDENCE = 50  # A last seat with this many losses is unlikely to equal the rest by chance.
SUMMARIES = "totals or averages"
SEPARATE = "if each played games of its own, give --separate (in Python, use stats.equal_rates)"


def totals_in(table: Table, columns: Columns, options: Options, event: str) -> Tally | Groups:
    """Read each seat's count. Seats that played different trials are separate groups."""
    (seat,), count, numerals = columns.seats, columns.counts[0], table.numerals()
    found = summaries.summaries_among_seats(table, seat, count)
    table.skip(found, SUMMARIES)
    rows, names = table.body.index, table.body[seat].tolist()
    labels = seat_labels(names, event, lambda place, why: table.fault(rows[place], seat, why))
    counts = pd.Series(table.read(count, numerals.count, np.int64), rows)
    for row, label in found.items():
        summaries.check_summary(table, row, count, label, counts)
    last_is_sum = len(counts) > 2 and NO_COINCIDENCE <= counts.iloc[-1] == counts.iloc[:-1].sum()
    if last_is_sum and not found and not labels[-1].isdigit():
        problem = "its count is the sum of the others; label a total Total, or add one below"
        raise table.fault(rows[-1], seat, problem)

    trials = _trials(table, columns, options, counts)
    if trials is not None and (counts > trials).any():
        row = (counts > trials).idxmax()
        problem = f"that is more {EVENTS[event].plural} than the {trials[row]:,} hands"
        raise table.fault(row, count, problem)
    order = in_playing_order(labels)
    if trials is not None and (options.separate or trials.nunique() > 1):
        places = list(map(labels.index, enough(order)))
        return Groups(order, counts.to_numpy()[places], trials.to_numpy()[places], event)
    if options.separate:
        raise table.question("separate groups need their numbers of games; give --trials")
    # Totals from value_counts, under "loser", lack any seat that never had the event.
    if options.seating or options.players or words.event_in(table.headings[seat]):
        most = None if isinstance(options.players, str) else options.players
        order = all_seats(table, labels, options.seating, most)
    by_label = dict(zip(labels, counts.tolist(), strict=True))
    return Tally(
        np.array([by_label.get(label, 0) for label in enough(order)]),
        None if trials is None else int(trials.iloc[0]),
        labels=order,
        event=event,
        ordered=bool(options.seating) or are_numbers(order),
    )


def _trials(
    table: Table, columns: Columns, options: Options, counts: pd.Series
) -> pd.Series | None:
    """Return each seat's number of trials, on which the options and all the columns must agree."""
    numerals, trials = table.numerals(), None
    if isinstance(options.trials, int):
        trials = pd.Series(options.trials, counts.index)
    for column in columns.trials:
        played = pd.Series(table.read(column, lambda text: numerals.count(text) if text else None))
        played, given = played.set_axis(counts.index), played.dropna().unique()
        if len(given) > 1 and played.isna().any():
            raise table.fault(played.isna().idxmax(), column, "the number of hands is needed here")
        if 0 in given:
            raise table.fault((played == 0).idxmax(), column, "there must be at least one hand")
        if len(given):
            played = played.where(played.notna(), given[0]).astype(np.int64)
            if trials is not None and (played != trials).any():
                row = (played != trials).idxmax()
                raise table.fault(
                    row, column, f"the number of hands is also given as {trials[row]:,}"
                )
            trials = played
    for opposite in columns.counts[1:2]:
        others = table.read(opposite, numerals.count, np.int64)
        decided, both = counts + others, table.named(columns.counts)
        if options.separate or (trials is not None and trials.nunique() > 1):
            return decided if trials is None else trials
        if decided.nunique() > 1 and (
            trials is None or not (options.event or options.count_column)
        ):
            raise table.question(
                f"{both} add up differently from seat to seat; {SEPARATE}, and if all played the "
                "same hands, give --count and --trials (count=, trials=)"
            )
        if len(counts) == 2 and trials is None and counts.iloc[0] != others[1]:
            raise table.question(
                f"one side's wins are not the other's losses; {SEPARATE}, and if both can win one "
                "game, give the number of games with --trials (trials=)"
            )
        trials = decided if trials is None else trials
    return trials


NUMBERED = re.compile(r"(\d+|\d(?:\.\d+)?e\+?0?[01])(?:[.,]0+)?( ?\(?dealer\)?)?")
NOT_A_NAME = re.compile(
    r"|seat|hands|trials|games|players|seed|nan|null|n/a|<na>|true|false|#.*[!?]|#n/a"
)


def seat_labels(
    names: Sequence[str], event: str, fault: Callable[[int, str], BadValue]
) -> list[str]:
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
            if event != "loses" and (not match or match[2]):  # Only losses imply a dealer.
                label += " (dealer)"
        if folded(label) in labels:
            raise fault(place, "that seat is listed twice")
        if place == checks.MOST_PLAYERS:
            raise fault(place, f"a table can have at most {checks.MOST_PLAYERS} seats")
        labels[folded(label)] = label
    return list(labels.values())


def in_playing_order(labels: Sequence[str]) -> list[str]:
    """Sort seats that are numbered. Named ones stay as they come."""
    if are_numbers(labels):
        return sorted(labels, key=lambda label: int(label.split()[0]))
    return list(labels)


def enough(labels: list[str]) -> list[str]:
    """Refuse a table of one seat."""
    if len(labels) < 2:
        raise BadValue(f"it has {plural(len(labels), 'seat')}, and at least 2 are needed")
    return labels


def all_seats(
    table: Table, labels: Sequence[str], seating: Sequence[str] | None, players: int | None
) -> list[str]:
    """List the seats in order, with any that never had the event and so were never named."""
    order = in_playing_order(labels)
    if seating is not None:
        if strangers := set(labels) - set(seating):
            raise BadValue(f"{sorted(strangers)} must be in the seating order, {list(seating)}")
        return list(seating)
    numbered = bool(order) and all(map(str.isdecimal, order))
    if numbered and int(order[-1]) <= checks.MOST_PLAYERS:
        first, last = int(order[0]), int(order[-1])
        if players is not None:  # From 0 or 1, unless so few seats would not reach the last.
            first = min(first, max(1, last - players + 1))
            last = max(last, first + players - 1)
        order = list(map(str, range(first, last + 1)))
    if players is None:
        how = "--players" if numbered else "--seating"
        table.notes.append(f"A seat that is never named may be missing; if so, give {how}.")
    elif len(order) != players:
        raise BadValue(
            f"it names the seats {order}, but {players} played; list every seat with --seating "
            "(seating=), or if these are people, say who went first with --first (first=)"
        )
    return order
