"""Seats and people as a table names them: their labels, their order, and ties between them."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from cardstats import checks
from cardstats.errors import BadValue
from cardstats.io.tables import words
from cardstats.io.tables.options import Options, Unclear
from cardstats.io.tables.table import Table
from cardstats.io.tables.words import folded, is_among, quoted
from cardstats.results.seats import DEALER_MARK, Seats
from cardstats.results.wording import EVENTS

NOT_A_NAME = re.compile(r"|seat|hands|trials|games|players|seed|total|true|false|#.*[!?]|#n/a|\?+")


def coded(cells: pd.Series) -> pd.Categorical:
    """Gather the spellings of each name under the first. Only an empty cell is missing."""
    (codes, texts), firsts = pd.factorize(cells.to_numpy()), dict[str, str]()
    names = [firsts.setdefault(folded(text), text) if text else None for text in texts]
    return pd.Categorical(names, list(firsts.values()))[codes]


def names_in(table: Table, columns: Sequence[int], who: Iterable, options: Options) -> pd.DataFrame:
    """List each `name` in some columns of winners, with its `trial`. A draw's name is empty.

    A tie must be between those `who` played or, if that is not known, those who also win alone.
    """
    stated, texts = {*map(folded, who)} - {"", "-"}, pd.unique(np.ravel(table.body[list(columns)]))
    known = stated or {folded(text) for text in texts if not words.TIE.search(text)}

    def split(text: str) -> list[str]:
        if folded(text) in stated or options.is_draw(text):
            return [text if folded(text) in stated and not is_among(text, options.draw) else ""]
        if words.BLANK.fullmatch(text):
            if text and not stated and not any(map(str.isdecimal, known)):
                raise BadValue("this could be a name or a blank; list the seats with --seating")
            return []
        tied, joined = words.TIE.split(text), re.split(r"[;/+|]", text)
        if len(tied) > 1 and not all(folded(name) in known or name.isdecimal() for name in tied):
            raise BadValue("this could be one name or a tie; list the seats with --seating")
        if len(joined) > 1 and any(folded(name) in known for name in joined):
            raise BadValue("write a tie with &, or give this to --seating or --draw")
        return tied

    trial, does = table.trial_numbers([]).to_frame("trial"), EVENTS[options.event].does
    draws = quoted(t for t in texts if folded(t) not in stated and options.is_draw(t))
    drawn = f" {draws} is a draw." if draws else ""
    table.notes.append(f"Whoever is named under {quoted(table.names(columns))} {does}.{drawn}")
    lists = [trial.assign(name=table.read(column, split), column=column) for column in columns]
    if (names := pd.concat(lists).sort_index(kind="stable").explode("name").dropna()).empty:
        raise table.question(f"nobody is named under {quoted(table.names(columns))}")
    return names


def labelled(table: Table, cells: pd.Series, event: str) -> pd.Categorical:
    """Turn the names in some rows of a column into seats' labels."""
    named = coded(cells)
    firsts = cells[named.notna() & ~named.duplicated()]
    return named.rename_categories(labels_of(table, firsts, event))


def labels_of(table: Table, names: pd.Series, event: str, across: bool = False) -> list[str]:
    """Label the seats down a column, or `across` a row, with their names or plain numbers."""
    matches = [words.NUMBERED.fullmatch(folded(name)) for name in names]
    numbers = {match[1]: int(float(match[1][:18])) for match in matches if match}
    dealer = "dealer" in map(folded, names)
    numbered = sum(map(bool, matches)) >= max(2, len(names) / 2) or (numbers and dealer)
    highest, labels = max(numbers.values(), default=0), dict[str, str]()
    for (place, label), match in zip(names.items(), matches, strict=True):
        cell = (names.name, place) if across else (place, names.name)
        if NOT_A_NAME.fullmatch(folded(label)):
            raise table.fault(*cell, "a seat's name or number is needed here")
        if numbered:
            if not match and folded(label) != "dealer":
                raise table.fault(*cell, "the other seats are numbered, so this is not one of them")
            if match and match[2] and numbers[match[1]] < highest:
                raise table.fault(*cell, "the dealer plays last, so must have the highest number")
            label = str(numbers[match[1]] if match else highest + 1)
            if event != "loses" and (not match or match[2]):  # Only losses imply a dealer.
                label += DEALER_MARK
        if folded(label) in labels:
            raise table.fault(*cell, "that seat is listed twice; --where picks some rows")
        if len(labels) == checks.MOST_PLAYERS:
            raise table.fault(*cell, f"a table can have at most {checks.MOST_PLAYERS} seats")
        labels[folded(label)] = label
    return list(labels.values())


def are_ordered(labels: Sequence[str], options: Options) -> bool:
    """Say whether the seats' playing order is known, from the seating or their numbers."""
    return bool(options.seating) or Seats.labelled(labels).are_numbers


def in_order(labels: Sequence[str], options: Options) -> list[str]:
    """Order some seats: as the seating does, by number, or else as they come."""
    if strangers := [label for label in labels if options.seating and label not in options.seating]:
        draws = {"that is a draw": {"draw": [*options.draw, *strangers]}}
        raise Unclear(f"{quoted(strangers)} is not in the seating order", draws)
    if Seats.labelled(labels).are_numbers:
        labels = sorted(labels, key=lambda label: int(label.split()[0]))
    if len(order := list(options.seating or labels)) < 2 and not options.players:
        raise BadValue(f"it has only the seats {order}; list at least 2 with --seating")
    return order


def all_seats(table: Table, counts: pd.Series, options: Options, size: Any, ask: bool) -> list[str]:
    """List the seats, with any that never had the event. With no table's `size`, may `ask`."""
    order, players = in_order(counts.index, options), int(sizes_in(table, size or 0).max())
    numbered = order and all(map(str.isdecimal, order)) and not options.seating
    if numbered and int(order[-1]) <= checks.MOST_PLAYERS:
        first, last = int(order[0]), int(order[-1])
        if players:  # From 0 or 1, unless so few seats would not reach the last.
            first = min(first, max(1, last - players + 1))
        order = list(map(str, range(first, max(last + 1, first + players))))
    if len(order) == players or (not players and (options.seating or not ask)):
        return order
    answers: dict[str, dict] = {} if players else {"those are the seats": {"players": len(order)}}
    if len(order) > 2 and players in (0, len(order) - 1):
        for odd in counts.nsmallest(3).index:
            draws = [*options.draw, odd]
            answers[f"{odd!r} is a draw"] = {"players": len(order) - 1, "draw": draws}
    if not 0 < players < len(order):
        answers["there is another seat"] = {"seating": [*order, "NAME"]}
    found = ", ".join(f"{label!r} ({count:,})" for label, count in counts[:12].items())
    problem = f"which are the {players} seats?" if players else "how many seats are there?"
    raise table.question(f"{problem} It names {found}", answers)


def sizes_in(table: Table, players: object) -> np.ndarray:
    """Return how many played in each row's trial, given a number or a heading."""
    for column in table.columns(players):
        return table.counts(column, 2, checks.MOST_PLAYERS).to_numpy()
    return np.full(len(table.body), players)
