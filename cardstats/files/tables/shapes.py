"""`read_table`: find the heading, and with it the shape of the table."""

from collections.abc import Callable, Sequence
from itertools import chain, islice
from os import PathLike
from pathlib import Path

import clevercsv

from cardstats import checks
from cardstats.files.tables import by_seat, games_night, hand_log
from cardstats.files.tables.sheet import Row, Sheet, sheets_in
from cardstats.mistakes import BadValue
from cardstats.results.tally import Tally

MOST_ROWS_ABOVE = 60
SHAPES = (
    "found no table. It needs columns headed seat and losses; or rows that begin Position and "
    "Loses; or a heading for each seat above rows of 0 and 1; or columns headed dealer and loser"
)
NO_NIGHT = "a seating order is only for a table with columns headed dealer and loser"


def read_table(
    path: str | PathLike[str],
    trials: float | None = None,
    *,
    seating: Sequence[str] | None = None,
    sheet: str | None = None,
) -> Tally:
    """Read your own counts from a CSV, TSV, text or xlsx file. docs/your-tables.md has the shapes.

    Parameters
    ----------
    path : path
        At most 250 MB.
    trials : int, optional
        The number of hands, if the file does not say. Without it there are shares but no rates.
    seating : sequence of str, optional
        For a sheet of dealers and losers: everyone's name, in playing order.
    sheet : str, optional
        Which worksheet to read, if several hold tables.

    Returns
    -------
    Tally

    Raises
    ------
    ValueError
        Naming the cell, for anything ambiguous or impossible.

    Examples
    --------
    >>> _ = Path("mine.csv").write_text("Seat;Losses\\nNorth;1.204\\nSouth;980\\nTotal;2.184\\n")
    >>> tally = read_table("mine.csv", trials=2000)
    >>> tally.labels, tally.counts.tolist()
    (('North', 'South'), [1204, 980])
    """
    path = Path(path)
    hands = None if trials is None else checks.whole("trials", trials, 1, checks.MOST_TRIALS)
    try:
        sheets = (each for each in sheets_in(path) if sheet in (None, each.name))
        readers = {each.name: _reader(each, hands, seating) for each in sheets}
        if not readers:
            raise BadValue(f"it has no worksheet called {sheet!r}")
        tables = {name: read for name, read in readers.items() if read}
        if not tables:
            raise BadValue(SHAPES if seating is None else NO_NIGHT)
        if len(tables) > 1:
            raise BadValue(f"worksheets {list(tables)} all hold tables; choose one (--sheet)")
        tally = tables.popitem()[1]()
        if hands and hands != tally.trials:
            raise BadValue(f"it has {tally.trials:,} rows of hands, but trials is {hands:,}")
    except (UnicodeError, clevercsv.Error) as error:
        raise BadValue(f"{path}: it cannot be read as a text table ({error})") from None
    except ValueError as error:
        raise BadValue(f"{path}: {error}") from None
    return tally


def _reader(
    sheet: Sheet, trials: int | None, seating: Sequence[str] | None
) -> Callable[[], Tally] | None:
    """Return a function that reads the sheet's table, if it has one."""
    top = list(islice(sheet.rows, MOST_ROWS_ABOVE))

    def heading(fits: Callable[[Row, list[Row]], object]) -> int | None:
        return next((at for at, row in enumerate(top) if fits(row, top[at + 1 :])), None)

    def body(at: int) -> chain[Row]:
        return chain(top[at + 1 :], sheet.rows)

    if (night := heading(_names_dealers_and_losers)) is not None:
        return lambda: games_night.read_night(top[night], body(night), seating)
    if seating is not None:
        return None
    if (rows := heading(_heads_seats_and_losses)) is not None:
        return lambda: by_seat.in_rows(top[rows], body(rows), sheet.delimiter, trials)
    if (post := heading(_lists_positions)) is not None:
        return lambda: by_seat.in_columns(top[post], top[post + 1 :], sheet.delimiter, trials)
    if (log := heading(hand_log.heads_a_log)) is not None:
        return lambda: hand_log.read_log(top[log], body(log), sheet.delimiter)
    return None


def _names_dealers_and_losers(row: Row, below: list[Row]) -> object:
    return row.columns(games_night.DEALER) and row.columns(games_night.LOSER)


def _heads_seats_and_losses(row: Row, below: list[Row]) -> object:
    return row.columns(by_seat.SEAT) and row.columns(by_seat.LOSSES)


def _lists_positions(row: Row, below: list[Row]) -> object:
    first = row.filled()[0]
    counts = (each for each in below if "%" not in each.cells)
    return row.word(first) in by_seat.SEAT and any(r.word(first) in by_seat.LOSSES for r in counts)
