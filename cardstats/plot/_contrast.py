"""A figure of how two games differ, seat by seat."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from cardstats import checks
from cardstats.errors import BadValue
from cardstats.plot import canvas, theme
from cardstats.plot._caption import finish
from cardstats.plot._seats import Finding
from cardstats.plot.seat_labels import seat_axis
from cardstats.plot.subtitles import seeded_source
from cardstats.results.column_kinds import check_unscaled, facts_of
from cardstats.results.escaping import printable
from cardstats.results.seats import Seats
from cardstats.results.wording import listed, words_for
from cardstats.stats.verdicts import CONVENTIONAL

COLUMNS = ("a", "b", "difference", "low", "high", "pvalue")
MOST_NAMED = 2


@canvas.without_tex
def contrast(
    table: pd.DataFrame,
    *,
    names: Sequence[str] = ("a", "b"),
    first_seat: int = 0,
    color: Any = None,
    palette: Any = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw each seat's rate in one game minus its rate in another, with its interval.

    Parameters
    ----------
    table : DataFrame
        From `cardstats.contrast` or `stats.difference`.
    names : two str
        What to call the games.
    first_seat, color, palette, ax
        As for `seats`.

    Returns
    -------
    Axes

    Examples
    --------
    >>> import cardstats as cs
    >>> same = cs.contrast(cs.ChaseTheAce(3), cs.ChaseTheAce(3), 1000, rng=1)
    >>> cs.plot.contrast(same).get_title()
    'No seat differs by more than 0.37 points...'
    """
    checks.frame("table", table, COLUMNS, "contrast", facts=("players", "event", "level"))
    check_unscaled("table", table, "difference")
    facts = facts_of(table)
    names = checks.in_order("names", names)
    checks.whole("the number of names", len(names), 2, 2)
    seats = _seats(table, facts.get("dealer"), first_seat)
    points = 100 * table[["difference", "low", "high"]].to_numpy().T
    (style,) = theme.series([""], color, palette)
    ax = canvas.axes(ax)
    style |= {"markersize": canvas.marker_size(ax, len(table)), "linestyle": ""}
    ax.errorbar(range(len(table)), points[0], np.abs(points[1:] - points[0]), **style)
    finding = _finding(table.reset_index(drop=True), names, seats)
    title, named = finding.words, list(finding.seats)
    style |= {"color": (accent := theme.accent(ax, color, palette)), "marker": "D"}
    if named:
        ax.errorbar(named, points[0, named], np.abs(points[1:] - points[0])[:, named], **style)
    ends = [(canvas.reference(ax, 0), "no difference")]
    ax.set_ylabel(f"Change in {words_for([facts['event']]).plural}\n(percentage points)")
    seat_axis(ax, seats, named=named, accent=accent)
    subtitle = facts.get("game", f"{facts['players']} players")
    note = f"Each point is the rate with {names[0]} minus that with {names[1]}, and its "
    note += f"{100 * facts['level']:g}% interval."
    return finish(ax, title, subtitle, note, seeded_source(table), ends=ends)


def _seats(table: pd.DataFrame, dealer: int | None, first_seat: int) -> Seats:
    """Label the rows, which may be only some of the seats, or in another order."""
    if "seat" not in [*table.columns, table.index.name]:
        raise BadValue("table has lost its seats: it needs a column, or an index, called 'seat'")
    seats = pd.Index(table.get("seat", table.index))
    first = checks.whole("first_seat", first_seat, 0, 1)
    labels = seats + first if pd.api.types.is_integer_dtype(seats) else seats
    deals = table.get("deals", seats == dealer)  # A CSV from version 0.3 has this column.
    # The dealer is the last seat, unless the seats have been renumbered.
    is_dealer = np.flatnonzero(deals & (seats == seats.max())).tolist()
    return Seats(tuple(map(printable, labels)), next(iter(is_dealer), None))


def _finding(table: pd.DataFrame, names: Sequence[str], seats: Seats) -> Finding:
    """Name the seats that differ, allowing for how many were looked at."""
    facts = facts_of(table)
    words, players = words_for([facts["event"]]), facts["players"]
    differing = table[table["pvalue"] < CONVENTIONAL / players]
    if differing.empty:
        most = np.ceil(1e4 * table[["low", "high"]].abs().max(axis=None)) / 100
        none = "No seat" if len(table) == players else "None of these seats"
        gap = f"more than {most:g} points between {names[0]} and {names[1]}"
        return Finding(f"{none} differs by {gap}")
    changes, named = [], list[int]()
    for side, sign in ("more", 1), ("less", -1):
        changed = differing.index[sign * differing["difference"] > 0].tolist()
        if called := list(map(seats.in_title, changed)):
            named += changed if len(called) <= MOST_NAMED else []
            who = listed(called) if len(called) <= MOST_NAMED else f"{len(called)} seats"
            changes.append(f"{who} {words.do if len(called) > 1 else words.does} {side} often")
    return Finding(f"With {names[0]}, {listed(changes)} than with {names[1]}", named)
