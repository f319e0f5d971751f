"""Tables of counts: a row for each seat, or the post's layout with a column for each."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from cardstats import checks
from cardstats.files.tables.numerals import Numerals
from cardstats.files.tables.seat_names import order_and_labels
from cardstats.files.tables.sheet import AVERAGE, TOTAL, Row, under
from cardstats.results.tally import Tally

SEAT = ("seat", "seats", "position", "positions", "player", "players", "name")
LOSSES = ("losses", "loses", "loss", "lost", "count", "counts")
HANDS = ("hands", "hands played", "trials", "games")
NO_COINCIDENCE = 50  # A last seat with this many losses is unlikely to equal the rest by chance.

Cell = tuple[Row, int]


class Entry(NamedTuple):
    """The cells about one seat, or about the total."""

    seat: Cell
    losses: Cell
    hands: Cell | None


def in_rows(header: Row, rows: Iterable[Row], delimiter: str | None, trials: int | None) -> Tally:
    """Read ``seat, losses`` and perhaps ``hands``."""
    seat = next(column for word in SEAT for column in header.columns([word]))
    losses, hands = _only(header, LOSSES), _only(header, HANDS)
    assert losses is not None
    body = list(islice(under(header, rows), 2 * checks.MOST_PLAYERS))
    entries = [
        Entry(
            (row, (row.columns(TOTAL) or [seat])[0]),
            (row, losses),
            None if hands is None else (row, hands),
        )
        for row in body
    ]
    numerals = Numerals.of((cell for row in body for cell in row.cells[seat + 1 :]), delimiter)
    return _tally(entries, numerals, trials)


def in_columns(
    header: Row, rows: Sequence[Row], delimiter: str | None, trials: int | None
) -> Tally:
    """Read a ``Position`` row, a ``Loses`` row and perhaps a ``Hands`` row, but no percents."""
    first = header.filled()[0]
    losses, *again = (row for row in rows if row.word(first) in LOSSES and "%" not in row.cells)
    if again:
        raise again[0].fault(first, f"row {losses.number} gives the losses already")
    if len(losses.cells) > len(header.cells):
        raise losses.fault(len(losses.cells) - 1, "there is no position above it")
    hands = next((row for row in rows if row.word(first) in HANDS), None)
    entries = [
        Entry((header, column), (losses, column), hands and (hands, column))
        for column in range(first + 1, len(header.cells))
        if header.text(column) or losses.text(column)
    ]
    return _tally(entries, Numerals.of((c for row in rows for c in row.cells), delimiter), trials)


def _only(header: Row, words: Sequence[str]) -> int | None:
    columns = header.columns(words)
    if len(columns) > 1:
        raise header.fault(columns[1], f"another column gives the {words[0]} already")
    return columns[0] if columns else None


def _tally(entries: Sequence[Entry], numerals: Numerals, trials: int | None) -> Tally:
    entries = [entry for entry in entries if not AVERAGE.fullmatch(Row.word(*entry.seat))]
    totals = [entry for entry in entries if TOTAL.fullmatch(Row.word(*entry.seat))]
    seats = [entry for entry in entries if entry not in totals]
    order, labels = order_and_labels([entry.seat for entry in seats])
    counts = [numerals.count(*entry.losses) for entry in seats]
    if (
        not totals
        and len(counts) > 2
        and counts[-1] == sum(counts[:-1]) >= NO_COINCIDENCE
        and not labels[-1].isdigit()
    ):
        problem = "its losses are the sum of the others; label a total Total, or add one below"
        raise Row.fault(*seats[-1].seat, problem)
    for entry in totals:
        if Row.text(*entry.losses) and numerals.count(*entry.losses) != sum(counts):
            raise Row.fault(
                *entry.losses, f"the losses add up to {sum(counts):,}, not to this total"
            )

    for entry in seats + totals:
        if entry.hands and Row.text(*entry.hands):
            hands = numerals.count(*entry.hands)
            if not hands:
                raise Row.fault(*entry.hands, "there must be at least one hand")
            # A totals row may repeat the hands, or add them up over the seats.
            if (
                trials
                and hands != trials
                and not (entry in totals and hands == trials * len(seats))
            ):
                raise Row.fault(*entry.hands, f"the number of hands is also given as {trials:,}")
            trials = trials or hands
    for entry, count in zip(seats, counts, strict=True):
        if trials and count > trials:
            raise Row.fault(*entry.losses, f"that is more losses than the {trials:,} hands")
    return Tally.from_counts([counts[place] for place in order], trials, labels=labels)
