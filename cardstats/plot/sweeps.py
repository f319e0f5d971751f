"""What the figures of a sweep share."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from cardstats.plot import canvas, theme
from cardstats.plot._caption import finish
from cardstats.plot.subtitles import seeded_source
from cardstats.results.seats import Seats

MOST_SPANS = 4  # Of table sizes, in a title.
HOLLOW = "Hollow marks are simulated, with 95% intervals that hold all at once."


def lines_by_label(
    tables: pd.DataFrame, limits: pd.DataFrame, color: Any, palette: Any, ax: Axes | None
) -> tuple[Axes, list[canvas.Entry]]:
    """Draw the `limits` of each of some tables against its size, with a line for each label."""
    groups = dict(list(tables.groupby("label", sort=False, dropna=False)))
    styles, ax = theme.series(list(groups), color, palette), canvas.axes(ax)
    size, ends = canvas.marker_size(ax, 1.5 * tables["players"].nunique()), []
    for (label, rows), style in zip(groups.items(), styles, strict=True):
        rows, look = rows.sort_values("players"), style | {"markersize": size}
        if (rows["players"].diff() > 1).any():  # A solid line would vouch for the sizes between.
            look["linestyle"] = ":"
        line = swept_line(ax, rows["players"], limits.loc[rows.index], rows["exact"], look)
        ends.append((line, str(label)))
    players_axis(ax)
    return ax, ends


def players_axis(ax: Axes) -> None:
    """Make the horizontal axis the size of the table."""
    ax.set_xlabel("Players")
    canvas.whole_ticks(ax.xaxis)


def sweep_seats(rates: pd.DataFrame, first_seat: int = 0) -> Seats:
    """Return the seats of a sweep's largest table."""
    seats = Seats.numbered(int(rates["players"].max()), all(rates.get("dealer", ())))
    return seats.counted_from(first_seat)


def swept_line(
    ax: Axes, x: pd.Series, limits: pd.DataFrame, exact: pd.Series, style: dict[str, Any]
) -> Line2D:
    """Join some estimates, and make the simulated ones hollow, with whiskers.

    The columns of `limits` are the estimate, its lower limit and its upper one.
    """
    (line,) = ax.plot(x, limits.iloc[:, 0], **style)
    middle, low, high = limits[~exact].to_numpy().T
    hollow: dict[str, Any] = style | {"markerfacecolor": theme.paper(ax), "linestyle": ""}
    ax.errorbar(x[~exact], middle, np.abs([low - middle, high - middle]), **hollow)
    return line


def spans_of(players: pd.Series) -> list[str]:
    """Write some sizes of table, with three or more in a row as "2 to 5"."""
    sizes = np.sort(players.to_numpy())
    runs = np.split(sizes, np.flatnonzero(np.diff(sizes) > 1) + 1)
    return [
        span
        for run in runs
        for span in ([f"{run[0]} to {run[-1]}"] if len(run) > 2 else map(str, run))
    ]


def finish_sweep(ax: Axes, rates: pd.DataFrame, title: str, note: str = "", **labels: Any) -> Axes:
    """Caption a figure of a sweep."""
    return finish(ax, title, _subtitle(rates), note, seeded_source(rates), **labels)


def _noted(table: pd.DataFrame, *columns: str) -> str:
    """Join what some of a sweep's columns say of its games. A table made by hand may lack them."""
    said = (table[column].dropna().astype(str).unique() for column in columns if column in table)
    return ", ".join(filter(None, ("; ".join(filter(None, each)) for each in said)))


def _subtitle(rates: pd.DataFrame) -> str:
    """Say what a sweep's games share. Their labels say how they differ."""
    one_label = rates["label"].nunique(dropna=False) == 1
    game = _noted(rates, "game", "rules") if one_label else _noted(rates, "game")
    fewest, most = rates["players"].min(), rates["players"].max()
    game = game or "Several games"
    if fewest < most:
        game += f", {fewest} to {most} players"
    if rates["exact"].all():
        sample = "exact"
    else:
        trials = _noted(rates[~rates["exact"]], "sample") or "simulated"
        sample = f"exact or {trials} a table" if rates["exact"].any() else f"{trials} a table"
    return f"{game}, {sample}"
