"""Choosing a table's shape and columns, from the user's options and the documented headings.

Nothing is chosen by what a column holds. Its values can raise a question, but never answer one.
"""

from collections.abc import Sequence
from typing import NamedTuple

from cardstats.io.tables import words
from cardstats.io.tables.options import Options, Unclear
from cardstats.io.tables.table import Table
from cardstats.io.tables.words import quoted

# For each shape: what a row is, the options that name its parts, and the others that it can use.
SHAPES = {
    "players": ("a player in a game", "trial seat outcome wins", "first person count seating"),
    "separate": ("one of your own games", "seat outcome wins separate", "first seating"),
    "winners": ("a game's winning or losing seat", "seat players", "trial seating separate"),
    "starter": ("a game, with its starter and winner", "first outcome wins players", "separate"),
    "log": ("a game, with each seat's outcome", "seat wins", "players"),
    "people": ("a game, with who sat in each seat", "seat outcome wins", "players"),
    "totals": ("a seat, with its total", "seat count", "seating players separate"),
    "night": ("a hand, with its dealer and losers", "seating", "lives"),
}
ANY = "COLUMN"  # What stands in an answer for a heading that only the user can give.
UNKNOWNS = {"wins": "VALUE", "players": "N", "separate": True}


class Columns(NamedTuple):
    """A table's shape, and the columns that play each part. `counts` holds totals or outcomes."""

    shape: str
    seats: list[int]
    counts: Sequence[int] = ()
    trial: Sequence[int] = ()
    person: Sequence[int] = ()


def chosen(table: Table, options: Options) -> Columns:
    """Choose the columns, or ask. Refuse any option that the shape has no use for."""
    if (columns := _by_headings(table, options)) is None:
        raise which_shape(table, options)
    if unused := _unused(options, columns.shape):
        problem = f"each row is {SHAPES[columns.shape][0]}, so it has no use for {quoted(unused)}"
        raise table.question(problem, {"that is right": dict.fromkeys(unused)})
    return columns


def _unused(options: Options, shape: str) -> list[str]:
    used = {*" ".join(SHAPES[shape][1:]).split(), "trials", "event", "where", "sheet", "draw"}
    used -= {"seat", "seating"} if options.first else {"draw"} if shape == "night" else set()
    used -= {"count"} if options.outcome else {"trial"} if options.separate else set()
    given = ["wins" if name == "rule" else name for name, value in vars(options).items() if value]
    return [options.event if name == "wins" else name for name in given if name not in used]


def _by_headings(table: Table, options: Options) -> Columns | None:
    outcome, count = table.columns(options.outcome), table.columns(options.count)
    seats, by_name = table.columns(options.first or options.seat), options.method == "person"
    if len(seats) > 1:
        fits = (by_name or (len(seats) == 2 and not options.method)) if outcome else not by_name
        return Columns("people" if outcome else "log", seats, outcome) if fits else None
    dealer, losers = table.headed(words.DEALER), table.headed(words.NAMING["loses"])
    if dealer and losers and not (seats or table.headed(words.SEATS[0])):
        return Columns("night", dealer[:1], losers)

    seats = seats or next(filter(None, map(table.headed, words.SEATS)), [])
    trial = table.columns(options.trial) or _preferred(table, table.headed(words.TRIAL), ["trial"])
    trial = [] if options.separate else trial
    winners = table.headed(words.NAMING.get(options.event, words.NAMES))
    events = table.headed(words.EVENTS.get(options.event, words.EVENT)) or table.headed(words.EVENT)
    if not events and trial and set(seats) & set(table.headed(words.SEAT)):
        events = winners  # Beside a column of seats, "winner" says yes or no.
    of_totals = (count and not options.trial) or isinstance(options.trials, str)
    by_player = options.first or options.person or outcome or options.rule
    if by_player or (seats and trial and (count or events) and not of_totals):
        outcome = outcome or count or _preferred(table, events, list(words.EVENTS)) or winners
        return _players(table, options, Columns("players", seats, outcome, trial))
    counts = count or events or table.headed(words.COUNT)
    if count or (counts and not (trial and winners) and counts != seats):
        return _totals(table, options, seats or winners or table.headed(words.RESULT), counts)
    if options.seat or (winners and not seats):
        # Other columns could hold who sat where, and then the winners are people and not seats.
        known = table.headed(words.NAMES, words.TRIAL, words.SIZE, words.ASIDE)
        turns = table.headed(words.STARTER, words.DEALER)
        told = options.seat or ((options.seating or options.players) and not turns)
        kinds = {words.NTH.sub("", words.folded(name)) for name in table.names(seats or winners)}
        if len(kinds) == 1 and (told or not any(table.headings.drop(known))):
            return Columns("winners", seats or winners, trial=trial)
    return _numbered_log(table)


def _preferred(table: Table, columns: list[int], headings: list[str]) -> list[int]:
    """Prefer the headings that `records` gives, beside which it may have "lost" or "round"."""
    return [column for column in columns if table.headings[column] in headings] or columns


def _players(table: Table, options: Options, found: Columns) -> Columns | None:
    person, used = table.columns(options.person), [*found.seats, *found.counts, *found.trial]
    if options.person is None and found.trial:
        person = [column for column in table.headed(words.PERSON) if column not in used][:1]
    if len(found.seats) != 1 or len(found.counts) != 1 or found.seats in (person, found.counts):
        return None
    if options.method == "person" and not person:
        if not options.first:
            answer = {"seat": options.seat or ANY, "person": ANY}
            raise table.question("who played?", {"a column says": answer})
        return found._replace(shape="starter")
    if not found.trial:
        return None if options.method or person else found._replace(shape="separate")
    return found._replace(person=person)


def _totals(table: Table, options: Options, seats: list[int], counts: list[int]) -> Columns | None:
    if len({*map(words.event_in, table.names(counts))}) == len(counts):  # Such as wins and losses.
        counts = [c for c in counts if c in table.headed(words.EVENTS["loses"])] or counts
    if not seats and not any(others := table.headings.drop(counts)):  # As pandas heads an index.
        seats = list(others.index)
    known = seats + counts + table.headed(words.ASIDE, words.PERCENT, words.TRIALS, words.SIZE)
    rivals = any(table.headings.drop(known)) and counts[0] in table.headed(words.COUNT)
    if len(seats) != 1 or len(counts) != 1 or (rivals and not options.count):
        return None
    return None if counts[0] in table.headed(words.PERCENT) else Columns("totals", seats, counts)


def _numbered_log(table: Table) -> Columns | None:
    """Take a table whose headings number the seats in turn, from 0 or 1, for a log."""
    found = {c: words.SEAT_NUMBER.fullmatch(words.folded(h)) for c, h in table.headings.items()}
    numbers = {c: float(match[1]) for c, match in found.items() if match}
    seats = sorted(numbers, key=numbers.__getitem__) + table.headed(words.DEALER)
    in_turn = sorted(numbers.values()) in ([*range(len(numbers))], [*range(1, len(numbers) + 1)])
    others = table.headings.drop(seats + table.headed(words.TRIAL, words.ASIDE, words.TOTAL))
    # Another column could be a seat, even with no heading, and the headings 0, 1 could be a hand.
    marks = len(table.body) > 2 and any(table.is_all(c, words.YES_OR_NO) for c in others.index)
    unsure = marks or any(others) or ({*table.headings} == {"0", "1"} and not table.from_frame)
    return Columns("log", seats) if len(numbers) > 1 and in_turn and not unsure else None


def event_of(table: Table, columns: Columns, options: Options) -> str:
    """Return what is counted: what the user said, or else what the headings say."""
    used = table.names([*columns.counts[:1], *([] if options.first else columns.seats)])
    by_value = options.rule and options.method != "person"  # As in --outcome lost --wins 0.
    said = list(filter(None, [options.event, *map(words.event_in, [] if by_value else used)]))
    if said and not {"loses", "wins"} <= set(said):
        return said[0]
    if options.event:
        raise table.question(f"{quoted(used)} cannot be counted as {options.event}")
    for column in table.columns(options.outcome):  # Only a bare yes or no could mean either event.
        if table.is_all(column, words.WON_OR_LOST) or not table.is_all(column, words.YES_OR_NO):
            return "wins"
    documented = table.headed(words.SEAT_NUMBER, words.DEALER, words.SEAT, words.COUNT)
    if {*columns.seats, *columns.counts} <= set(documented):
        return "loses"  # As the guide says of a numbered log, and of a seat's "count".
    answers = {"they won": {"event": "wins"}, "they lost": {"event": "loses"}}
    raise table.question(f"did those counted under {used[0]!r} win or lose?", answers)


def which_shape(table: Table, options: Options, problem: str = "") -> Unclear:
    """Ask what a row is, with an answer for each shape that could use the options given."""
    answers: dict[str, dict] = {}
    for shape, (row, needed, _) in SHAPES.items():
        if shape not in ("night", options.method and "separate") and not _unused(options, shape):
            answer = {name: UNKNOWNS.get(name, ANY) for name in needed.split()}
            answer |= {"seat": [ANY, ANY]} if shape in ("log", "people") else {}
            answer |= {"wins": "person"} if shape == "starter" else {}
            answers[f"each row is {row}"] = answer
    problem = problem or "its headings and the options do not say what it holds"
    recur = any(h and h in table.whole[c][:200].tolist() for c, h in table.headings.items())
    if not table.from_frame and (recur or table.headed(words.NUMBER)):
        problem += "; if it has no row of headings, add one, such as seat,wins or seat0,seat1"
        answers = {} if recur else answers
    if table.headed(words.PERCENT):
        problem += "; percentages cannot be tested, and counts are needed"
    return table.question(problem, answers)
