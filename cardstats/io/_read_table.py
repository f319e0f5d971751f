"""`read_table`, `read_games` and `read_night`: a user's file, with an account of its reading."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain
from typing import Any, TypeAlias

import pandas as pd

from cardstats.errors import BadValue
from cardstats.io.files import AnyPath, about, as_path, source_contents
from cardstats.io.nights import melted_night
from cardstats.io.tables import bg_stats, words
from cardstats.io.tables.columns import SHAPES, chosen, event_of
from cardstats.io.tables.games import melted
from cardstats.io.tables.layout import table_in
from cardstats.io.tables.options import Options
from cardstats.io.tables.scoring import scored
from cardstats.io.tables.table import Table
from cardstats.io.tables.totals import totals_in
from cardstats.results.games import Games, Groups
from cardstats.results.tally import Tally

MOST_BYTES = 250 * 10**6
Source: TypeAlias = AnyPath | pd.DataFrame | pd.Series


def read_table(
    path: Source,
    trials: float | str | None = None,
    *,
    seat: str | Sequence[str] | None = None,
    count: str | None = None,
    trial: str | Sequence[str] | None = None,
    event: str | None = None,
    where: Mapping[str, Any] | None = None,
    seating: Sequence[str] | None = None,
    sheet: str | None = None,
    players: int | str | None = None,
    draw: object = None,
    separate: bool = False,
) -> Tally:
    """Read your own results from a text file, a workbook or a DataFrame.

    Columns that you do not name are found only by their headings in docs/your-tables.md.
    Anything unclear or impossible raises a `ValueError` that names the cell or the headings.

    Parameters
    ----------
    path : path or DataFrame
        A file may be up to 250 MB, and may be a pipe.
    trials : int or str, optional
        The number of hands or games, or its column. Without it there are shares but no rates.
    seat : str or list of str, optional
        The column of seats. For a log with a column for each seat, those columns in playing order.
    count : str, optional
        The column of each seat's total or, with `trial`, of whether it had the event.
    event : {"loses", "wins", "first_out"}, optional
        What is counted. It is needed unless the headings say.
    where : mapping, optional
        Read only the rows with these values, such as ``{"players": 4}`` or ``{"map!=": "old"}``.
    seating : list of str, optional
        Every seat's name, or at a games night every person's, in playing order.
    sheet : str, optional
        The worksheet, if several hold tables or it is hidden.
    trial, players, draw, separate : optional
        As for `read_games`, which is for trials that do not all have the same seats.

    Returns
    -------
    Tally

    Examples
    --------
    >>> import pandas as pd
    >>> import cardstats as cs
    >>> games = pd.DataFrame({"game": [1, 2, 3], "winner": ["red", "blue", "red"]})
    >>> tally = cs.read_table(games)
    >>> tally.labels, tally.counts.tolist(), tally.event
    (('red', 'blue'), [2, 1], 'wins')
    """
    with _reading(**locals()) as (results, table):
        if not table.alike:
            raise BadValue("its deal does not go evenly round a full table, so use read_night")
        if isinstance(results, Groups):
            rates = f"stats.equal_rates({results.counts.tolist()}, {results.trials.tolist()})"
            raise BadValue(f"its seats played separate games; use {rates}")
        if isinstance(results, Games) and not results.at_one_table:
            table.check_one_table(table.headed(words.SIZE))
            raise BadValue("its trials do not all have the same known seats; use read_games")
    return results.to_tally() if isinstance(results, Games) else results


def read_games(
    path: Source,
    *,
    trial: str | Sequence[str] | None = None,
    seat: str | Sequence[str] | None = None,
    first: str | None = None,
    person: str | None = None,
    outcome: str | None = None,
    wins: object = None,
    loses: object = None,
    draw: object = None,
    players: int | str | None = None,
    where: Mapping[str, Any] | None = None,
    seating: Sequence[str] | None = None,
    sheet: str | None = None,
    event: str | None = None,
    separate: bool = False,
) -> pd.DataFrame:
    """Read real results: who sat where in each game, and how they did.

    Tables may differ in size. Rows with no seat and games with a blank outcome are left out, and a
    warning counts them. docs/your-tables.md has the shapes.

    Parameters
    ----------
    path : path or DataFrame
        As for `read_table`, or an export of the BG Stats app, which needs no options.
    trial : str or list of str, optional
        The columns that say which game a row belongs to. Without one, each row is its own game.
    seat : str or list of str, optional
        The column of seats, or a column for each seat that holds its outcome or who sat there.
    first : str, optional
        In place of `seat`, the column that says who went first, as true and false or by name.
    person, outcome : str, optional
        The columns of who played, and of how they did.
    wins, loses : optional
        Which outcome counts: a value such as ``"W"`` or a list of them, ``"highest"``,
        ``"lowest"``, or ``"person"`` if the outcome names someone.
    draw : optional
        The outcome, or a list of those, that means that nobody won.
    players : int or str, optional
        How many played, or its column, where a row is a whole game.
    where : mapping, optional
        Read only the games that have a row with these values, such as ``{"game": "Hearts"}``, or
        that have none, such as ``{"person!=": "Bot"}``. A list stands for any of its values.
    seating, sheet, event : optional
        As for `read_table`.
    separate : bool, optional
        Each row is a game of its own, whatever a column headed `game` or `round` may say.

    Returns
    -------
    DataFrame
        A row for each player in each game: its `trial`, its number of `players`, the `seat` counted
        from 0, the file's `label` for it, the `person`, and whether that player `wins` or `loses`.
        What the file does not say is missing.

    Examples
    --------
    >>> import pandas as pd
    >>> import cardstats as cs
    >>> scores = pd.DataFrame({"game": 7, "turn": [1, 2], "who": ["Red", "Blue"], "vp": [8, 10]})
    >>> cs.read_games(scores, trial="game", seat="turn", person="who", outcome="vp", wins="highest")
       trial  players  seat label person   wins
    0      0        2     0     1    Red  False
    1      0        2     1     2   Blue   True
    """
    with _reading(**locals()) as (results, table):
        if isinstance(results, Tally | Groups):
            raise table.question("it holds totals, and not games; use read_table")
    return results.to_frame()


def read_night(
    path: Source, seating: Sequence[str], *, lives: int | None = None, sheet: str | None = None
) -> pd.DataFrame:
    """Read a score sheet that names each hand's dealer and losers, at a table that may change.

    Parameters
    ----------
    path : path or DataFrame
        With columns `dealer` and `loser`. A `playing` column may list who was in each hand.
    seating : list of str
        Everyone's name, in playing order.
    lives : int, optional
        Each player's lives. Those who run out are knocked out, and a new game starts when one
        player or none is left.
    sheet : str, optional
        The worksheet, if several hold tables or it is hidden.

    Returns
    -------
    DataFrame
        A row for each player in each hand: its `trial`, its number of `players`, the `seat` (the
        dealer's is last), the `person`, whether that person `loses`, and any `date` that it gives.

    Examples
    --------
    >>> import pandas as pd
    >>> import cardstats as cs
    >>> sheet = pd.DataFrame({"dealer": ["North", "South"], "loser": ["East", "North"]})
    >>> cs.read_night(sheet, ["North", "East", "South"], lives=1).query("loses")
       trial  players  seat person  loses
    0      0        3     0   East   True
    3      1        2     0  North   True
    """
    with _reading(path, seating=seating, lives=lives, sheet=sheet) as (night, table):
        if not (isinstance(night, Games) and night.people and table.headed(words.DEALER)):
            raise table.question("a games night needs columns headed dealer and loser")
    return night.to_frame().drop(columns="label").astype({"players": "int64", "seat": "int64"})


@contextmanager
def _reading(path: Source, **options: Any) -> Iterator[tuple[Tally | Games | Groups, Table]]:
    """Read a file, name it in any refusal, and otherwise warn of what was left out."""
    with about(path):
        yield (read := results_in(path, Options.of(**options)))
    for doubt in read[1].doubts:
        warnings.warn(doubt, stacklevel=4)


def results_in(source: Source | bytes, options: Options) -> tuple[Tally | Games | Groups, Table]:
    """Read a table of any shape. The `Table` has the notes on how it was read."""
    if not isinstance(source, pd.DataFrame | pd.Series | bytes):
        source = source_contents(as_path(source), MOST_BYTES)
    left_out: list[str] = []
    if isinstance(source, bytes) and bg_stats.is_export(source):
        if options.headings() or options.rule:
            raise BadValue("it is a BG Stats export, whose columns need not be named")
        source, left_out = bg_stats.plays_in(source)
        options = replace(options, **bg_stats.OPTIONS)
    table = table_in(source, options.sheet, options.headings())
    if table.body.empty:
        raise table.question("found no table, as there are no rows under the headings")
    columns, table.doubts = chosen(table, options), left_out
    table.notes.append(f"Each {'column' if table.turned else 'row'} is {SHAPES[columns.shape][0]}.")
    if options.where:
        table.pick(options.where, columns.trial if columns.shape == "players" else [])
    options = replace(options, event=event_of(table, columns, options))
    results: Tally | Games | Groups
    if columns.shape == "totals":
        results = totals_in(table, columns, options)
    else:
        melt = melted_night if columns.shape == "night" else melted
        results = scored(table, melt(table, columns, options), columns, options)
    unused = list(filter(None, table.headings.drop([*table.used, *chain(*columns[1:])])))
    seats = "Who went first" if options.first else f"The seat ({words.quoted(results.labels, 60)})"
    parts = {seats: columns.seats, "The game": columns.trial, "The person": columns.person}
    for part, found in parts.items():
        table.notes += [f"{part} comes from {words.quoted(table.names(found))}."] if found else []
    table.notes += [f"It makes no use of {words.quoted(unused)}."] if unused else []
    return results, table
