"""Scoring outcomes, and deciding from the scores who had the event in each trial.

A score is a rank, higher for the event, or else 1 or 0. A blank outcome's score is NaN.
"""

import re
from collections.abc import Sequence
from math import inf, isnan, nan
from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray

from cardstats import checks
from cardstats.errors import BadValue
from cardstats.io.tables import seats, words
from cardstats.io.tables.columns import ANY, Columns
from cardstats.io.tables.options import Answers, Options
from cardstats.io.tables.table import Table
from cardstats.io.tables.words import folded, is_among, quoted
from cardstats.results.games import Games
from cardstats.results.wording import EVENTS, plural

DRAWN, UNREADABLE = inf, -inf
RANKED = {"highest": 1, "lowest": -1}
FIRST_PLACE = re.compile(r"\D*1(\.0|\D*)")  # Such as 1, 1st, =1 or 1 DH.
SEPARATE: Answers = {"each row is a game of its own": {"trial": None, "separate": True}}


def scores_in(table: Table, columns: Sequence, options: Options, seated: Any = True) -> ndarray:
    """Score these columns' outcomes. A row that is not `seated` needs no readable one."""
    marks = words.LOST if options.event == "loses" else words.WON
    sign, seen = RANKED.get(options.method or ""), dict[str, float]()

    def score(text: str) -> float:
        plain = folded(text)
        if is_among(text, options.draw):
            return DRAWN
        if words.BLANK.fullmatch(plain):
            return nan
        if sign:
            number = float(table.number(re.sub(r"(st|nd|rd|th)$", "", plain)))
            return UNREADABLE if isnan(number) else sign * number
        if options.rule:
            return is_among(text, options.rule)
        yes = words.YES.fullmatch(plain) or marks.fullmatch(plain)
        return bool(yes) if words.YES_OR_NO.fullmatch(plain) else UNREADABLE

    kind = float if sign else np.float16
    read = [table.read(c, lambda text: seen.setdefault(text, score(text)), kind) for c in columns]
    for column, scores in zip(columns, read, strict=True):
        for row in table.body.index[(scores == UNREADABLE) & seated][:1]:
            raise table.fault(row, column, *_which_rule(list(seen), options))
        scores[np.isnan(scores) & np.logical_not(seated)] = UNREADABLE
    yes, no = (quoted(text for text in seen if seen[text] == value) for value in (1, 0))
    if options.rule and not (sign or yes):
        raise table.question(f"no outcome is {quoted(options.rule)}; they are {quoted(seen)}")
    which = f"The {options.method} number" if sign else f"An outcome of {yes or 'yes'}"
    does = EVENTS[options.event].does + (f", and not {no}" if no and not sign else "")
    drawn = f" {quoted(options.draw)} is a draw." if options.draw else ""
    table.notes.append(f"{which} under {quoted(table.names(columns))} {does}.{drawn}")
    return np.column_stack(read)


def _which_rule(outcomes: list[str], options: Options) -> tuple[str, Answers]:
    """Say why an outcome cannot be read, and which rules could read all of these."""
    event = "loses" if options.event == "loses" else "wins"
    if options.method:
        firsts = list(filter(FIRST_PLACE.fullmatch, outcomes)) * (options.method == "lowest")
        answers = {"these are places": {event: firsts}} if firsts else {}
        return f"a number is needed here, to find the {options.method}", answers
    rules = {"the person named": "person", "one value": "VALUE"}
    if any(map(words.NUMBER.fullmatch, outcomes)):
        rules = {"the highest": "highest", "the lowest": "lowest"}
    why = f"it must be 0 or 1, or yes or no, but the outcomes are {quoted(outcomes)}"
    return why, {f"{which} {event}": {event: rule} for which, rule in rules.items()}


def scores_by_name(table: Table, names: pd.DataFrame, rows: pd.DataFrame, part: str) -> ndarray:
    """Score melted rows by whether their seat or person is among their trial's `names`."""
    trial, who, named = rows["trial"], rows[part].cat, names[names["name"] != ""]
    known = pd.Index(map(folded, who.categories))
    codes, texts = pd.factorize(named["name"])
    # Number each pair of a trial and a name. Strangers and the unnamed get numbers of their own.
    places = known.get_indexer(list(map(folded, texts))) % (len(known) + 1)
    wanted = named["trial"].astype(np.int64) * (len(known) + 2) + places[codes]
    present = trial.astype(np.int64) * (len(known) + 2) + who.codes.to_numpy()
    found = present.isin(wanted)
    for row, name in named[~wanted.isin(present[found])][:1].iterrows():
        answers = {f"{name['name']!r} is a draw": {"draw": name["name"]}}
        raise table.fault(row, name["column"], "it must name someone who played that game", answers)
    return np.where(np.isin(trial, names["trial"]), found, np.float16(nan))


def scored(table: Table, rows: pd.DataFrame, columns: Columns, options: Options) -> Games:
    """Decide who had the event, and leave out the rows and the games that cannot be judged."""
    trial, score = rows["trial"].to_numpy(), rows.pop("score").to_numpy()
    blank, had = np.isnan(score), score == 1
    if options.method in RANKED:
        had = score == pd.Series(score).groupby(trial).transform("max").to_numpy()
    elif not (score == 0).any():  # The file has no other way to say no than a blank beside a yes.
        blank &= ~np.isin(trial, trial[had])
    rows["had"] = had & ~np.isin(trial, trial[score == DRAWN])
    _check_once(table, rows, columns, options)
    rows = _leave_out(table, rows, blank, "with a blank outcome")
    if not options.first and (seatless := int(rows["seat"].isna().sum())):
        table.doubts.append(f"Left out {plural(seatless, 'row')} with no seat.")
        rows = rows.dropna(subset="seat")
    if columns.shape == "players":
        rows = _whole_games(table, rows, table.names(columns.trial), options, trial.max() + 1)
        _check_headings(table, rows, columns, options)
    trial = pd.factorize(rows["trial"])[0] if len(rows) < len(trial) else trial
    if options.trials not in (None, trial[-1] + 1):
        raise BadValue(f"it has {trial[-1] + 1:,} rows of hands, but trials is {options.trials!r}")
    seat, labels = rows["seat"].array.codes, list(rows["seat"].cat.categories)
    ordered = columns.shape in ("log", "people") or seats.are_ordered(labels, options)
    known: dict = {"date": pd.Categorical(rows["date"])} if "date" in rows else {}
    if "person" in rows:
        person = rows["person"].array.remove_unused_categories()
        known |= {"person": person.codes, "people": list(person.categories)}
    had = rows["had"].to_numpy()
    return Games(trial, seat, had, options.event, labels, ordered=ordered, **known)


def _check_once(table: Table, rows: pd.DataFrame, columns: Columns, options: Options) -> None:
    """Ask about a seat or a person that comes twice in one trial."""
    by_row = columns.shape == "players" and not options.first
    for part in rows.columns.intersection(["seat", "person"] if by_row else ["person"]):
        for row in rows.index[rows.duplicated(["trial", part]) & rows[part].notna()][:1]:
            answers = {} if options.method or part == "person" else dict(SEPARATE)
            if trial := table.names(columns.trial):
                answers["a game's rows also share another column"] = {"trial": [ANY, *trial]}
            if part == "person" and columns.person and not options.person:
                answers["that column does not hold people"] = {"person": ""}
            column, *_ = columns.person if part == "person" and columns.person else columns.seats
            raise table.fault(row, column, f"a {part} comes twice in one game", answers)


def _check_headings(table: Table, rows: pd.DataFrame, columns: Columns, options: Options) -> None:
    """Ask about a documented heading whose column seems to have its other usual meaning."""
    seat, outcome = table.names([*columns.seats, *columns.counts])
    one_seat_wins = rows["seat"][rows["had"]].nunique() == 1
    if one_seat_wins and words.POSITION.fullmatch(folded(seat)) and not options.seat:
        answers: Answers = {"it is": {"seat": seat}, "it is where they finished": {"seat": ANY}}
        raise table.question(f"is {seat!r} the seat? It decides every game", answers)
    says_yes = words.NAMES.fullmatch(folded(outcome)) and not options.method
    if says_yes and not (rows.groupby("trial")["had"].mean() % 1).any():
        answer = {"trial": table.names(columns.trial), "seat": outcome, "players": "N"}
        answers = {"it names a seat": answer | dict.fromkeys(["outcome", "person", "wins"])}
        raise table.question(f"{outcome!r} is the same for everyone in a game", answers)


def _whole_games(
    table: Table, rows: pd.DataFrame, trial: list[str], options: Options, every: int
) -> pd.DataFrame:
    """Leave out the games with no starter or no rival. Ask first, if their column was not named."""
    if options.first:
        starters = np.bincount(rows["trial"], rows["seat"].notna())[rows["trial"]]
        rows = _leave_out(table, rows, starters != 1, "with no one starter")
    if (sizes := np.bincount(rows["trial"])).max() > checks.MOST_PLAYERS:
        raise table.question(f"a game can have at most {checks.MOST_PLAYERS} rows")
    if (whole := np.count_nonzero(sizes > 1)) < (1 if options.trial else every):
        answers = {"it does": {"trial": trial}} if whole else {}
        problem = f"does {quoted(trial)} number the games? Only {whole:,} of {every:,} are whole"
        raise table.question(problem, {**answers, **({} if options.method else SEPARATE)})
    return _leave_out(table, rows, sizes[rows["trial"]] == 1, "with only one player")


def _leave_out(table: Table, rows: pd.DataFrame, faulty: ndarray, why: str) -> pd.DataFrame:
    """Leave out the trials that have a faulty row, and count them for the user."""
    if not len(lost := rows["trial"][faulty].unique()):
        return rows
    table.doubts.append(f"Left out {plural(len(lost), 'game')} {why}.")
    if (rows := rows[~rows["trial"].isin(lost)]).empty:
        raise table.question(f"nothing is left without the games {why}")
    return rows
