"""`read_table` and `read_night`: a user's own file, with an account of how it was read."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import pandas as pd

from cardstats import checks
from cardstats.errors import BadType, BadValue
from cardstats.io import nights
from cardstats.io.files import AnyPath, about, as_path, source_contents
from cardstats.io.tables import cells, words
from cardstats.io.tables.columns import Options, chosen
from cardstats.io.tables.counting import counted
from cardstats.io.tables.layout import table_in
from cardstats.io.tables.table import Table
from cardstats.results.tally import Tally
from cardstats.results.wording import EVENTS

Source: TypeAlias = AnyPath | pd.DataFrame | pd.Series


def read_table(
    path: Source,
    trials: float | str | None = None,
    *,
    seat: str | Sequence[str] | None = None,
    count: str | None = None,
    trial: str | None = None,
    event: str | None = None,
    where: Mapping[str, Any] | None = None,
    seating: Sequence[str] | None = None,
    sheet: str | None = None,
) -> Tally:
    """Read your own results from a text file, a workbook or a DataFrame.

    Columns are chosen unasked only if their headings leave one reading. docs/your-tables.md has
    the shapes.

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
    trial : str, optional
        The column that says which hand or game a row belongs to.
    event : {"loses", "wins", "first_out"}, optional
        What is counted. By default it is what the headings say, or else losing.
    where : mapping, optional
        Read only the rows with these values, such as ``{"players": 4}``.
    seating : list of str, optional
        Everyone's name in playing order, for a sheet that names dealers, losers or winners.
    sheet : str, optional
        The worksheet, if several hold tables or it is hidden.

    Returns
    -------
    Tally

    Raises
    ------
    ValueError
        Naming the cell or listing the headings, for anything ambiguous or impossible.

    Examples
    --------
    >>> games = pd.DataFrame({"game": [1, 2, 3], "winner": ["red", "blue", "red"]})
    >>> tally = read_table(games)
    >>> tally.labels, tally.counts.tolist(), tally.event
    (('red', 'blue'), [2, 1], 'wins')
    """
    with about(path):
        options = checked_options(trials, seat, count, trial, event, seating)
        table = opened(path, options, where, sheet)
        tally = tally_in(table, options)
    for doubt in table.doubts:
        warnings.warn(doubt, stacklevel=2)
    return tally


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
        dealer's is last), the `person`, and whether that person `loses`.

    Examples
    --------
    >>> sheet = pd.DataFrame({"dealer": ["North", "South"], "loser": ["East", "North"]})
    >>> read_night(sheet, ["North", "East", "South"], lives=1).query("loses")
       trial  players  seat person  loses
    0      0        3     0   East   True
    3      1        2     0  North   True
    """
    with about(path):
        seating = nights.checked_seating(seating)
        return nights.night_in(opened(path, Options(), None, sheet), seating, lives).to_frame()


def checked_options(
    trials: Any, seat: Any, count: Any, trial: Any, event: Any, seating: Any
) -> Options:
    """Check `read_table`'s options. A DataFrame's headings may be numbers, so those become text."""
    if not isinstance(trials, str | None):
        trials = checks.whole("trials", trials, 1, checks.MOST_TRIALS)
    if pd.api.types.is_list_like(seat):
        seat = [cells.as_text(each) for each in checks.in_order("seat", seat)]
    elif seat is not None:
        seat = cells.as_text(seat)
    count, trial = (None if each is None else cells.as_text(each) for each in (count, trial))
    if event is not None:
        checks.one_of("event", event, EVENTS)
    seating = None if seating is None else nights.checked_seating(seating)
    return Options(trials, seat, count, trial, event, seating)


def opened(
    source: Source | bytes, options: Options, where: Mapping[str, Any] | None, sheet: str | None
) -> Table:
    """Find the table in a file, and keep the rows that are wanted."""
    if not isinstance(where, Mapping | None):
        raise BadType(f"where must be a dict of heading: value, not {where!r:.80}")
    if isinstance(source, pd.Series):
        source = source.to_frame(source.name or "count")
    elif not isinstance(source, pd.DataFrame | bytes):
        source = source_contents(as_path(source), cells.MOST_BYTES)
    seats = [options.seat] if isinstance(options.seat, str) else options.seat or []
    named = [each for each in (*seats, options.count_column, options.trial) if each]
    table = table_in(cells.sheets_in(source, sheet), named)
    for heading, value in (where or {}).items():
        table.pick(cells.as_text(heading), value)
    if table.body.empty:
        raise table.question("found no table, as there are no rows under the headings")
    return table


def tally_in(table: Table, options: Options) -> Tally:
    """Choose a table's columns and count them."""
    if nights.is_night(table) and not options.seat:
        return nights.night_in(table, options.seating, None).to_tally(options.trials, options.event)
    columns = chosen(table, options)
    if options.seating and not (columns.shape == "names" or table.headed(words.NAMES)):
        raise BadValue("a seating order is only for a table that names dealers, losers or winners")
    tally = counted(table, columns, options)
    table.note_columns(
        seats=columns.seats,
        counts=columns.counts[:1],
        checked_against=columns.counts[1:],
        trial=columns.trial,
        trials=columns.trials,
    )
    return tally
