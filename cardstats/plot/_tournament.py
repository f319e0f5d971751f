"""A figure of what each strategy gains or loses against each field."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from cardstats import checks
from cardstats.errors import BadValue
from cardstats.plot import canvas, theme
from cardstats.plot._caption import finish
from cardstats.plot.subtitles import seeded_source
from cardstats.results.chances import SAME_RATE
from cardstats.results.column_kinds import facts_of
from cardstats.results.wording import words_for

COLUMNS = ("strategy", "field", "rate", "low", "high", "fair", "exact")


@canvas.without_tex
def tournament(
    table: pd.DataFrame, *, color: Any = None, palette: Any = None, ax: Axes | None = None
) -> Axes:
    """Draw one player's rate with each strategy against each field, shaded by its gap from fair.

    Parameters
    ----------
    table : DataFrame
        From `cardstats.tournament`.
    color, palette, ax
        As for `strategy`.

    Returns
    -------
    Axes

    Examples
    --------
    >>> import cardstats as cs
    >>> strategies = {f"up to {rank}": cs.Threshold(rank) for rank in (2, 7)}
    >>> cs.plot.tournament(cs.tournament(cs.ChaseTheAce(3), strategies)).get_title()
    'Against every field, "up to 7" loses least often'
    """
    checks.frame("table", table, COLUMNS, "tournament")
    if table.duplicated(["strategy", "field"]).any():
        raise BadValue("table must have one row for each strategy and field")
    rows, strategies = table["strategy"].factorize()
    columns, fields = table["field"].factorize()
    gaps = np.full((len(strategies), len(fields)), np.nan)
    gaps[rows, columns] = 100 * (table["rate"] - table["fair"])
    ax = canvas.axes(ax, grid=False)
    reach, shades = max(0.01, np.nanmax(np.abs(gaps))), theme.shades(ax, color, palette, True)
    scale = {"vmin": -reach, "vmax": reach, "cbar_kws": {"label": "Points above a fair rate"}}
    canvas.heatmap(ax, gaps, list(map(canvas.as_typed, strategies)), cmap=shades, **scale)

    room, names = 0.8 * canvas.width(ax) / len(fields), list(map(canvas.as_typed, fields))
    upright = max(canvas.text_width(ax, name) for name in names) > room
    middles = np.arange(len(fields)) + 0.5
    ax.set_xticks(middles, names, parse_math=False, rotation=90 if upright else 0)
    size = canvas.tick_size(ax) * min(1, room / canvas.text_width(ax, "100.0%"))
    if size >= canvas.SMALLEST_TYPE:
        for row, column, cell in zip(rows, columns, table.itertuples(), strict=True):
            text = f"{cell.rate:.1%}"
            if not cell.exact:
                text += f"\n±{100 * max(cell.high - cell.rate, cell.rate - cell.low):.1f}"
            ink = theme.readable_on(shades(0.5 + gaps[row, column] / (2 * reach)))
            ax.text(column + 0.5, row + 0.5, text, color=ink, size=size, ha="center", va="center")
    event, game = (facts_of(table).get(fact, "") for fact in ("event", "game"))
    ax.set(
        xlabel="The field: everyone else's strategy",
        ylabel=f"How often one player {words_for([event]).does}, with",
    )
    title, leader = _finding(table, event)
    for label in ax.get_yticklabels():
        if label.get_text() == leader:
            label.set(color=theme.accent(ax, color, palette, 2), fontweight="bold")
    note = "" if table["exact"].all() else "Margins are for 95% intervals, in points."
    return finish(ax, title, game, note, seeded_source(table))


def _finding(table: pd.DataFrame, event: str) -> tuple[str, str | None]:
    """Name the strategy that is best against every field, if the limits leave no doubt of one."""
    if not event or table["strategy"].nunique() < 2:
        return "One player against each field", None
    low, high = (table.low, table.high) if event == "wins" else (-table.high, -table.low)
    to_beat = low.groupby(table["field"]).transform("max")
    leaders = set(table["strategy"][high >= to_beat - SAME_RATE])
    does = f"{words_for([event]).does} {'most' if event == 'wins' else 'least'} often"
    if len(leaders) == 1:
        leader = canvas.as_typed(leaders.pop())
        return f'Against every field, "{leader}" {does}', leader
    clearly = "" if table["exact"].all() else "clearly "
    return f"No one strategy {clearly}{does} against every field", None
