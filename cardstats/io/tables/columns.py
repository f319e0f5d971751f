"""Step 2: the columns are chosen, by the user or by headings that leave only one reading."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from cardstats.errors import BadValue
from cardstats.io.tables import words
from cardstats.io.tables.layout import seat_columns
from cardstats.io.tables.table import Table

NAME_THEM = "name the columns with --seat, --count and --trials (seat=, count=, trials=)"
WHICH_WINS = "--wins highest, lowest, person or the winning value"
NAME_THE_GAMES = (
    "for a row for each player in each game, name the columns with --trial, --seat or --first, and "
    f"--outcome, and unless that is yes or no give {WHICH_WINS} (in Python, use read_games)"
)
SLIPS = 0.25  # If more of the rows than this repeat a seat in a trial, it is by design.
MOST_MISSING = 0.4  # Of a log's first cells that are not 0 or 1, for it still to look like a log.


class Options(NamedTuple):
    """What the user said of a table. `read_table` and `read_games` explain each.

    `rule` is the value of ``wins=`` or ``loses=``, and `separate` says that no trials are shared.
    """

    trials: int | str | None = None
    seat: str | Sequence[str] | None = None
    count_column: str | None = None
    trial: str | None = None
    event: str | None = None
    seating: Sequence[str] | None = None
    first: str | None = None
    person: str | None = None
    outcome: str | None = None
    rule: str | None = None
    draw: str | None = None
    players: int | str | None = None
    separate: bool = False

    def headings(self) -> list[str]:
        """List the headings that were named."""
        seats = [self.seat] if isinstance(self.seat, str) else self.seat or []
        others = self.count_column, self.trial, self.first, self.person, self.outcome, self.players
        return [each for each in (*seats, *others) if isinstance(each, str)]


class Columns(NamedTuple):
    """The shape of a table, and the columns that play each part in it.

    A row is a seat (totals), a player in a trial (players), or a whole trial. That has a column for
    each seat (log), or names the seats that had the event (names), or the people who went first
    and had the event (starter). A second column in `counts` is the opposite of the first.
    """

    shape: Literal["totals", "players", "log", "names", "starter"]
    seats: list[int]
    counts: Sequence[int] = ()
    trial: Sequence[int] = ()
    trials: Sequence[int] = ()
    person: Sequence[int] = ()


def chosen(table: Table, options: Options) -> Columns:
    """Choose the columns, or ask."""
    trial, count = table.columns(options.trial), table.columns(options.count_column)
    if not isinstance(options.seat, str | None):
        return Columns("log", list(map(table.column, options.seat)), table.columns(options.outcome))
    seats = table.columns(options.seat) or next(filter(None, map(table.headed, words.SEATS)), [])
    names = table.headed(words.NAMING.get(options.event or "", words.NAMES))
    events = table.headed(words.EVENTS.get(options.event or "", words.EVENT))
    numbering = [c for c in table.headed(words.TRIAL) if c not in table.headed(words.TRIALS)]
    numbering = trial or [c for c in numbering if table.headings[c] == "trial"] or numbering
    repeated = bool(numbering) and table.body.duplicated(numbering).any()
    told = options.first or options.person or options.outcome or options.rule

    if told or (len(seats) == 1 and (trial or repeated)):
        flags = [c for c in events + names if c not in seats and table.is_all(c, words.OUTCOME)]
        flags = [c for c in flags if table.headings[c] in words.EVENTS] or flags
        if count and (trial or told or table.is_all(count[0], words.OUTCOME)):
            flags = count
        flags = table.columns(options.outcome) or flags
        if told or len(flags) == 1:
            return _players(table, options, seats, flags, numbering if trial or repeated else [])
        if not (names or events or count or options.seat or table.headed(words.COUNTED)):
            raise table.question(f"it is not clear who won; {NAME_THE_GAMES}")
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


def _players(
    table: Table, options: Options, seats: list[int], outcome: list[int], trial: list[int]
) -> Columns:
    if options.first and options.seat:
        raise BadValue("give either --seat (seat=) or --first (first=), not both")
    seats, person = table.columns(options.first) or seats, table.columns(options.person)
    if len(seats) != 1 or len(outcome) != 1 or seats == person:
        missing = "outcome" if len(outcome) != 1 else "seat"
        raise table.question(f"it is not clear which column holds the {missing}; {NAME_THE_GAMES}")
    unasked = trial and options.outcome and not (options.trial or options.first)
    if unasked and table.body.duplicated(trial + seats).mean() > SLIPS:
        trial = []  # It numbers something else, such as the rounds in one player's log.
    one_row_each = not trial or not (table.unpicked or table).body.duplicated(trial).any()
    if one_row_each and options.first and options.rule == "person" and not person:
        return Columns("starter", seats, outcome)
    people = [c for c in table.headed(words.PERSON) if c not in seats + outcome + trial]
    if not person and len(people) == 1 and not one_row_each:
        named = table.body[table.body[people[0]] != ""]
        person = [] if named.duplicated(trial + people).any() else people
    return Columns("players", seats, outcome, [] if one_row_each else trial, person=person)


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
        if table.is_all(counts[0], words.OUTCOME):
            raise table.question(f"its seats come again and again; {NAME_THE_GAMES}")
        ask_which_rows(table, asides + spare, seats)

    count = _roughly(table, counts[0])
    vague = counts[0] in table.headed(words.COUNT) and not options.count_column
    for column in [column for column in spare if column not in seats and table.headings[column]]:
        other = _roughly(table, column).dropna()
        own = count[other.index]
        in_percent = table.body[column].astype(str).str.endswith("%").any()
        whole = len(other) and (other % 1 == 0).all() and not in_percent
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
            if not options.count_column or other.nunique() > 1:
                raise table.question(
                    f"{doubt}; if so, give --trials {table.headings[column]} (trials=), and if "
                    "not, give --trials the number that every seat played, or delete that column"
                )
            table.doubts.append(f"{doubt}, but was left out; --trials (trials=) takes its heading.")
    return Columns("totals", seats, counts, trials=trials)


def _roughly(table: Table, column: int) -> pd.Series:
    """Read a column's numbers well enough to tell what it could be. Other cells are NaN."""
    numerals = table.numerals()
    return table.body[column].map(lambda text: numerals.roughly(text.rstrip("% ")))


def _check_names(table: Table, options: Options, names: list[int], numbering: list[int]) -> None:
    """Ask, unless each row is surely one trial at one table, and the names are surely seats."""
    if any(table.is_all(column, words.TRUTH) for column in names):
        how, starter = NAME_THE_GAMES, table.headed(words.STARTER)
        if len(numbering) == len(starter) == 1 and table.is_all(starter[0], words.TRUTH):
            trial, first, outcome = table.headings[[*numbering, *starter, names[0]]]
            how = f"give --trial {trial} --first {first} --outcome {outcome} (or use read_games)"
        raise table.question(f"true and false are not seats; {how}")
    spare = [c for c, heading in table.headings.drop(names).items() if heading]
    spare = [c for c in spare if c not in table.headed(words.SIZE) + table.columns(options.players)]
    spare = [column for column in spare if table.is_all(column, words.NUMBER)]
    if spare and not numbering and not table.body.duplicated(names).any():
        raise table.question(f"{table.named(spare)} could be the count; {NAME_THEM}")
    if options.seat:
        return
    if len({words.event_in(heading) for heading in table.headings[names]}) > 1:
        raise table.question("it names both winners and losers; choose with --event (event=)")
    by_name = f"name {table.named(names)} with --seat (seat=)"
    if (
        numbering
        and table.is_all(names[0], words.OUTCOME)
        and table.body.duplicated(numbering).any()
    ):
        raise table.question(f"it has a row for each player; {NAME_THE_GAMES}")
    winners = {name for name in table.body[names[0]][:200] if name[:1].isalpha()}
    others = table.body[:200].drop(columns=table.headed(words.NAMES))
    holders = [column for column in others if len(winners & set(others[column])) > 1]
    if turns := holders or table.headed(words.STARTER) + table.headed(words.DEALER):
        problem = f"beside {table.named(turns)}, {table.named(names)} holds players and not seats"
        rule = "--loses" if words.event_in(table.headings[names[0]]) == "loses" else "--wins"
        how = f"--seat {','.join(table.headings[turns])}"
        if len(holders) < 2:
            how = f"--players the number who played, and --first {table.headings[turns[0]]}"
        how += f" --outcome {table.headings[names[0]]} {rule} person (in Python, use read_games)"
        raise table.question(f"{problem}; give {how}, or to count by player, {by_name}")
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
        raise table.question(
            f"its headings do not say what it holds. For totals, {NAME_THEM}. Or {NAME_THE_GAMES}. "
            "For one player's log, do the same without --trial"
        )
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
