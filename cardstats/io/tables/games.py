"""Melting each shape of table to a row for each player: a `trial`, `seat`, `score` and `person`."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from cardstats.io.tables import seats, words
from cardstats.io.tables.columns import ANY, Columns, which_shape
from cardstats.io.tables.options import Options
from cardstats.io.tables.scoring import SEPARATE, scores_by_name, scores_in
from cardstats.io.tables.table import Table
from cardstats.io.tables.words import folded, quoted
from cardstats.results.games import UNKNOWN
from cardstats.results.seats import FIRST


def melted(table: Table, columns: Columns, options: Options) -> pd.DataFrame:
    """Melt a table of any shape but totals or a night."""
    labels, shape = [*columns.trial, *table.headed(words.TRIAL)], columns.shape
    labels += [c for c in table.headings.index if c < min(columns.seats) and shape == "log"]
    needed = [*columns.seats, *columns.counts, *columns.trial] if shape == "players" else []
    table.skip_summaries(labels, needed)
    by_game = shape in ("winners", "starter") and columns.trial and not options.trial
    if by_game and table.whole.duplicated(trial := columns.trial).any():
        tie = {"they tie": {"trial": table.names(trial)}}
        answers = tie | {"each is a player": {"outcome": ANY}} if shape == "winners" else {}
        raise table.question(f"rows share a {quoted(table.names(trial))}", {**answers, **SEPARATE})
    melt = {"log": _wide, "people": _wide, "winners": _winners, "starter": _starter}
    return melt.get(shape, _players)(table, columns, options)


def _players(table: Table, columns: Columns, options: Options) -> pd.DataFrame:
    """Take a row for each player in each trial, or for one player in each."""
    table.check_one_table([] if columns.trial else table.headed(words.SIZE))
    (seat,), rows = columns.seats, table.trial_numbers(columns.trial).to_frame("trial")
    if not options.first:
        cells = table.body[seat]
        if seat not in table.headed(words.PERSON):  # A person may be called NA.
            cells = cells.mask(table.read(seat, words.BLANK.fullmatch, bool), "")
        named = seats.labelled(table, cells, options.event)
        rows["seat"] = named.set_categories(seats.in_order(named.categories, options))
    elif table.is_all(seat, words.YES_OR_NO):
        rows["seat"] = _first(table.read(seat, lambda t: words.YES.fullmatch(folded(t)), bool))
    elif columns.person:
        rows["seat"] = _first(table.read(seat, folded) == table.read(columns.person[0], folded))
    else:
        raise which_shape(table, options, f"{options.first!r} is not true or false")
    if columns.person:
        rows["person"] = seats.coded(table.body[columns.person[0]])
        _put_in_order_of_play(table, rows, columns.trial)
    if options.method == "person":
        names = seats.names_in(table, columns.counts, rows["person"].cat.categories, options)
        rows["score"] = scores_by_name(table, names.assign(trial=rows["trial"]), rows, "person")
    else:
        seated = rows["seat"].notna().to_numpy() | bool(options.first)
        rows["score"] = scores_in(table, columns.counts, options, seated)
    if options.first and not columns.trial:
        rows.loc[table.rows_with(seat, words.BLANK), "score"] = np.nan
    return rows.sort_values(["trial", "seat"])


def _put_in_order_of_play(table: Table, rows: pd.DataFrame, numbering: Sequence[int]) -> None:
    """Renumber the trials by any ISO dates, then by their numbers, for the test that uses skill."""
    firsts = table.body[~rows["trial"].duplicated()]
    numbered = all(firsts[column].str.isdecimal().all() for column in numbering)
    keys = [firsts[column].astype(float) for column in reversed(numbering) if numbered]
    for column in [c for c in table.headed(words.DATE) if firsts[c].any()][:1]:
        rows["date"] = table.read(column, lambda text: words.TIME.sub("", text))
        if firsts[column].str.match(r"\d{4}-\d\d-\d\d").all():
            keys.append(pd.factorize(firsts[column], sort=True)[0])
    rows["trial"] = np.lexsort([firsts.index, *keys]).argsort()[rows["trial"]]


def _wide(table: Table, columns: Columns, options: Options) -> pd.DataFrame:
    """Melt a column for each seat, which holds its outcome or else who sat there."""
    labels = seats.labels_of(table, table.headings[columns.seats], options.event, across=True)
    sizes = seats.sizes_in(table, options.players or len(labels))
    rows, taken = _seats_taken(table, labels, sizes), np.arange(len(labels)) < sizes[:, None]
    if not columns.counts:
        scores = scores_in(table, columns.seats, options)
        last, rest = scores[-1], scores[:-1]
        is_largest = options.method and abs(last).max() > np.nanmax(abs(rest), initial=1)
        if is_largest and (last == np.nansum(rest, axis=0)).all():
            problem = "this row is the sum of the others; label it Total, to the left of the seats"
            raise table.fault(table.body.index[-1], columns.seats[0], problem)
        return rows.assign(score=scores[taken])
    rows.index = table.body.index[rows["trial"]]
    rows["person"] = seats.coded(pd.Series(table.body[columns.seats].to_numpy()[taken]))
    if options.method == "person":
        names = seats.names_in(table, columns.counts, rows["person"].cat.categories, options)
        score = scores_by_name(table, names, rows, "person")
    else:  # The rule gives the first seat's outcome, and the one value left is the second's.
        first = scores_in(table, columns.counts, options)[:, 0]
        left = seats.coded(table.body[columns.counts[0]][first == 0]).categories
        if len(left) > 1 or (any(map(options.is_draw, left)) and not options.draw):
            draws = {value: [*options.draw, *left.drop(value)] or "none" for value in left[:4]}
            answers = {f"it is {value!r}": {"draw": draw} for value, draw in draws.items()}
            answers |= {} if len(left) > 1 else {"that is a draw": {"draw": left[0]}}
            raise table.question(f"which of {quoted(left)} is the second seat's?", answers)
        table.notes += [f"That is for the first seat, and {value!r} the second." for value in left]
        score = np.column_stack([first, np.where(first <= 1, 1 - first, first)])[taken]
    return rows.assign(score=np.where(rows["person"].isna(), np.nan, score))


def _winners(table: Table, columns: Columns, options: Options) -> pd.DataFrame:
    """Melt a row that names the seats that had the event in a trial."""
    first, told = columns.seats[0], columns.trial or options.seating or options.players
    could_be_totals = options.seat and not told and table.body[first].is_unique
    if table.is_all(first, words.TRUTH) or could_be_totals:
        raise which_shape(table, options, f"{table.headings[first]!r} seems not to name winners")
    trial = table.trial_numbers(columns.trial if options.trial else [])
    names = seats.names_in(table, columns.seats, options.seating, options).assign(trial=trial)
    named = seats.labelled(table, names["name"].rename(first), options.event)
    names["name"], counts = named.add_categories("").fillna(""), named.value_counts()
    size = [column for column in table.headed(words.SIZE) if column != first][:1]
    if not (options.players or seats.are_ordered(named.categories, options)):
        table.check_one_table(size)
    players = options.players or table.names(size)
    unseen = options.where and table.whole[first].nunique() > table.body[first].nunique()
    labels = seats.all_seats(table, counts, options, players, ask=bool(options.seat or unseen))
    sizes = seats.sizes_in(table, players or len(labels))
    rows = _seats_taken(table, labels, sizes[~trial.duplicated()])
    return rows.assign(score=scores_by_name(table, names, rows, "seat"))


def _starter(table: Table, columns: Columns, options: Options) -> pd.DataFrame:
    """Melt a row that names who went first in a trial, and who had the event."""
    if not (players := options.players or table.names(table.headed(words.SIZE))):
        raise table.question("how many played each game?", {"N played": {"players": "N"}})
    sizes, starters = seats.sizes_in(table, players), table.body[columns.seats[0]]
    names = seats.names_in(table, columns.counts, starters.unique(), options)
    people = seats.coded(pd.concat([starters, names["name"]]))
    starter, winner = np.split(people.codes, [len(starters)])
    if len(others := people.categories[starter.max() + 1 :]) and not options.draw:
        answers = {f"{name!r} is a draw": {"draw": name} for name in others[:3]}
        answers["nothing there is a draw"] = {"draw": "none"}
        raise table.question(f"is there a draw among {quoted(others)}? None went first", answers)
    who = (starter[:, None] + np.arange(sizes.max())) % len(people.categories)
    if not (all_played := (sizes == len(people.categories)).all()):
        # Of the others, only winners have names. Keeping those would make them all look strong.
        who[:, 1:], other = UNKNOWN, (winner != starter[names["trial"]]) & (winner != UNKNOWN)
        seat = names[other].groupby("trial").cumcount() % (sizes.max() - 1) + 1
        who[names["trial"][other], seat] = winner[other]
    rows = _seats_taken(table, range(sizes.max()), sizes)
    rows["person"] = pd.Categorical.from_codes(who[rows["trial"], rows["seat"]], people.categories)
    rows["score"] = scores_by_name(table, names[starters[names.index] != ""], rows, "person")
    return rows.assign(seat=_first(rows["seat"] == 0)).drop(columns=[] if all_played else "person")


def _first(went_first: np.ndarray) -> pd.Categorical:
    return pd.Categorical.from_codes(np.where(went_first, 0, UNKNOWN), [FIRST])


def _seats_taken(table: Table, labels: Sequence, sizes: np.ndarray) -> pd.DataFrame:
    """Make a row for each of the first `sizes` seats in each trial."""
    if sizes.max() > len(labels):
        raise table.question(f"{sizes.max()} played, but there are only {len(labels)} seats")
    every = np.tile(np.arange(len(labels), dtype=np.int8), (len(sizes), 1))
    seat = pd.Categorical.from_codes(every[every < sizes[:, None]], labels)
    trial = np.arange(len(sizes), dtype=np.int32).repeat(sizes)
    return pd.DataFrame({"trial": trial, "seat": seat}, copy=False)
