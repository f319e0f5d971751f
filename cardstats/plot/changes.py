"""A figure of how two games differ, seat by seat."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from cardstats import checks
from cardstats.plot import canvas
from cardstats.results.wording import listed, words_for
from cardstats.stats.verdicts import CONVENTIONAL

COLUMNS = ("a", "b", "difference", "low", "high", "pvalue")
MOST_NAMED = 2


def contrast(
    table: pd.DataFrame, *, names: Sequence[str] = ("a", "b"), ax: Axes | None = None
) -> Axes:
    """Draw each seat's rate in one game minus its rate in another, with its interval.

    Parameters
    ----------
    table : DataFrame
        From `cardstats.contrast` or `stats.difference`.
    names : two str
        What to call the games.
    ax : Axes, optional

    Returns
    -------
    Axes

    Examples
    --------
    >>> import cardstats as cs
    >>> same = cs.contrast(cs.ChaseTheAce(3), cs.ChaseTheAce(3), 1000, rng=1)
    >>> contrast(same).get_title()
    'No seat differs by more than 0.37 points...'
    """
    checks.frame("table", table, COLUMNS, "contrast")
    names = checks.in_order("names", names)
    checks.whole("the number of names", len(names), 2, 2)
    seats, named = np.arange(len(table)), list(table.index) != list(range(len(table)))
    points = 100 * table[["difference", "low", "high"]].to_numpy().T
    ax = canvas.axes(ax)
    style = canvas.series(0, canvas.marker_size(ax, len(table)))
    marks = ax.errorbar(seats, points[0], np.abs(points[1:] - points[0]), linestyle="", **style)
    zero = ax.axhline(0, color=canvas.GREY, linestyle=":", linewidth=canvas.line_width())
    ax.set_ylabel("Difference in rate\n(percentage points)")
    level = table.attrs.get("confidence_level")
    interval = f"{100 * level:g}% interval" if level else "interval"
    lines = canvas.seat_axis(ax, seats.tolist(), len(table), list(map(str, table.index)) * named)
    entries = [(marks, f"{names[0]} minus {names[1]}, with {interval}"), (zero, "no difference")]
    canvas.legend(ax, entries, below=lines)
    canvas.title(ax, _finding(table, names, named))
    return ax


def _finding(table: pd.DataFrame, names: Sequence[str], named: bool) -> str:
    """Name the seats that differ, allowing for how many were looked at."""
    words = words_for(filter(None, [table.attrs.get("event")]))
    differing = table[table["pvalue"] < CONVENTIONAL / len(table)]
    if differing.empty:
        most = np.ceil(1e4 * table[["low", "high"]].abs().max(axis=None)) / 100
        return f"No seat differs by more than {most:g} points between {names[0]} and {names[1]}"
    changes = []
    for side, sign in ("more", 1), ("less", -1):
        seats = differing.index[sign * differing["difference"] > 0]
        called = [str(seat) if named else f"seat {seat}" for seat in seats]
        if not named and len(table) - 1 in seats:
            called[-1] = "the dealer"
        if called:
            who = listed(called) if len(called) <= MOST_NAMED else f"{len(called)} seats"
            changes.append(f"{who} {words.do if len(called) > 1 else words.does} {side} often")
    return f"With {names[0]}, {listed(changes)} than with {names[1]}"
