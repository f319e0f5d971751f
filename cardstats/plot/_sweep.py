"""Figures of a sweep."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patheffects import withStroke

from cardstats import stats
from cardstats.errors import BadValue
from cardstats.plot import canvas, theme
from cardstats.plot.rule_sweep import rates_by_rule
from cardstats.plot.seat_labels import seat_axis
from cardstats.plot.sweeps import (
    HOLLOW,
    MOST_SPANS,
    finish_sweep,
    lines_by_label,
    players_axis,
    spans_of,
    sweep_seats,
)
from cardstats.results.chances import SAME_RATE
from cardstats.results.seats import Seats
from cardstats.results.wording import Words, listed, words_for
from cardstats.stats.sweeps import counts_wins, with_simultaneous_limits


@canvas.without_tex
def sweep(
    rates: pd.DataFrame,
    *,
    first_seat: int = 0,
    color: Any = None,
    palette: Any = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw how unequal the seats are at each table size, with a line for each label.

    If several labels all have one table size, the sweep is over a rule. Then each seat's rate is
    drawn against the label, and the title names the fairest.

    Parameters
    ----------
    rates : DataFrame
        From `cardstats.sweep`. Simulated tables get hollow markers, and intervals that hold for
        all of them at once.
    first_seat, color, palette, ax
        As for `seats`.

    Returns
    -------
    Axes

    Examples
    --------
    >>> import cardstats as cs
    >>> rates = cs.sweep({"stated rules": [cs.ChaseTheAce(n) for n in range(2, 8)]})
    >>> cs.plot.sweep(rates).get_title()
    "A table's highest seat loses..."
    """
    summary, words = stats.worst_seats(rates), words_for(rates["event"])
    if len(summary) > 1 and summary["players"].nunique() == 1:
        return rates_by_rule(rates, first_seat, color, palette, ax)
    over = summary[["excess", "excess_low", "excess_high"]] - 1
    ax, ends = lines_by_label(summary, over, color, palette, ax)
    canvas.from_zero(ax)
    canvas.percent_axis(ax, "Highest seat's rate above a fair table's")
    note = "" if summary["exact"].all() else HOLLOW
    return finish_sweep(ax, rates, _excess_finding(summary, words), note, ends=ends)


@canvas.without_tex
def worst_seats(
    rates: pd.DataFrame, *, color: Any = None, palette: Any = None, ax: Axes | None = None
) -> Axes:
    """Draw which seat is worst off at each table size, with a row for each label.

    Parameters
    ----------
    rates : DataFrame
        From `cardstats.sweep`.
    color, palette, ax
        As for `seats`.

    Returns
    -------
    Axes

    Examples
    --------
    >>> import cardstats as cs
    >>> rates = cs.sweep({"stated rules": [cs.ChaseTheAce(n) for n in range(2, 8)]})
    >>> cs.plot.worst_seats(rates).get_title()
    'The dealer loses most often with 2 to 5 players, and the second-to-last seat with 6 and 7'
    """
    summary = stats.worst_seats(rates)
    rows, labels = pd.factorize(summary["label"], use_na_sentinel=False)
    clear, before = summary["clear"], summary["before_dealer"].fillna(-1).astype(int)
    last = sweep_seats(rates).name(-1).removeprefix("the ")
    kinds = {
        last: (clear & (before == 0), "s"),
        "second-to-last": (clear & (before == 1), "o"),
        "an earlier seat": (clear & (before > 1), "<"),
        "tied or unclear": (~clear, "x"),
    }
    colours = theme.colours(list(kinds), color, palette)
    ax = canvas.axes(ax)
    size, keys = canvas.marker_size(ax, np.ptp(summary["players"]) + 8), []
    for (name, (where, marker)), colour in zip(kinds.items(), colours, strict=True):
        if where.any():
            fill = theme.paper(ax) if marker == "o" else colour  # Hollow, to differ in greyscale.
            style: Any = {"color": colour, "markerfacecolor": fill, "markersize": size}
            (marks,) = ax.plot(summary["players"][where], rows[where], marker, **style)
            keys.append((marks, name))
    ax.set_yticks(range(len(labels)), list(map(canvas.as_typed, labels)), parse_math=False)
    ax.set_ylim(len(labels) - 0.5, -0.5)
    players_axis(ax)
    note = "The dealer is the last seat." if last == "dealer" else ""
    return finish_sweep(ax, rates, _worst_finding(summary, rates), note, keys=keys)


@canvas.without_tex
def seat_map(
    rates: pd.DataFrame,
    *,
    first_seat: int = 0,
    color: Any = None,
    palette: Any = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw every seat of every table against a fair table, and mark each table's worst.

    Parameters
    ----------
    rates : DataFrame
        From `cardstats.sweep`, with a single label.
    first_seat, color, palette, ax
        As for `strategy`.

    Returns
    -------
    Axes

    Examples
    --------
    >>> import cardstats as cs
    >>> cs.plot.seat_map(cs.sweep({"two": cs.ChaseTheAce(2)})).get_title()
    'The dealer loses most often with 2 players'
    """
    summary = stats.worst_seats(rates)
    if summary["label"].nunique() > 1:
        raise BadValue(f"rates must have one label, not {summary['label'].unique().tolist()}")
    sizes = range(summary["players"].min(), summary["players"].max() + 1)
    grid = rates.pivot(index="players", columns="seat", values="rate").reindex(sizes)
    unfairness = grid.div(grid.mean(axis=1), axis=0) - 1
    seats = sweep_seats(rates, first_seat)
    ax = canvas.axes(ax, grid=False)
    reach = max(0.01, unfairness.abs().max(axis=None))
    shades = theme.shades(ax, color, palette, diverging=True)
    bar = {"label": "Rate against a fair table", "format": canvas.Percents()}
    rows = list(map(str, sizes))
    canvas.heatmap(ax, unfairness, rows, cmap=shades, vmin=-reach, vmax=reach, cbar_kws=bar)

    def mark(seats: pd.DataFrame, marker: str) -> Any:
        places = seats["seat"].astype(float) + 0.5, seats["players"] - sizes[0] + 0.5
        size = canvas.marker_size(ax, 2 * len(grid.columns))
        halo = [withStroke(linewidth=0.4 * size, foreground=theme.paper(ax))]
        style: Any = {"markersize": size, "markeredgewidth": 0.15 * size, "path_effects": halo}
        return ax.plot(*places, marker, color=theme.ink(ax), **style)[0]

    # Shades either side of fair look alike in greyscale, so a sign marks the side.
    limits = with_simultaneous_limits(rates)
    fair = limits.groupby("players")["low"].transform("mean").to_numpy()
    minus = mark(limits[limits["high"].to_numpy() < fair - SAME_RATE], "_")
    dots = mark(summary[summary["clear"]], "o")
    seat_axis(ax, Seats(seats.labels), offset=0.5)
    ax.set(xlabel=f"Seat (each row ends with {seats.name(-1)})", ylabel="Players")
    sure = "" if summary["exact"].all() else "clearly "
    keys = [
        (dots, sure + ("lowest" if counts_wins(rates) else "highest")),
        (minus, f"{sure}below fair"),
    ]
    return finish_sweep(ax, rates, _worst_finding(summary, rates), keys=keys)


def _excess_finding(summary: pd.DataFrame, words: Words) -> str:
    """Say how far above fair the highest seats are, going by the limits and not by the noise."""
    least, most = summary["excess_low"].min() - 1, summary["excess_high"].max() - 1
    if summary["exact"].all():
        low, high = f"{least:.0%}", f"{most:.0%}"
        amount = low if low == high else f"from {low} to {high}"
    elif summary["excess_low"].max() <= 1 + SAME_RATE:
        return (
            f"No table is clearly unfair: no seat {words.does} over {np.ceil(100 * most):.0f}% "
            "more often than is fair"
        )
    else:
        amount = f"between {np.floor(100 * least):.0f}% and {np.ceil(100 * most):.0f}%"
    return f"A table's highest seat {words.does} {amount} more often than is fair"


def _worst_finding(summary: pd.DataFrame, rates: pd.DataFrame) -> str:
    """Say where the last two seats are the worst, if that can be said shortly of every table."""
    clear = summary[summary["clear"]]
    fares = f"{words_for(rates['event']).does} {'least' if counts_wins(rates) else 'most'} often"
    if "wins" in set(rates["event"]) and not counts_wins(rates):
        fares = "fares worst"
    if clear.empty:
        tables = "this table" if len(summary) == 1 else f"any of these {len(summary)} tables"
        return f"No one seat clearly {fares} at {tables}"
    plain = f"Which seat {fares}, by the size of the table"
    places = sorted(set(clear["before_dealer"]))
    if places[-1] > 1:
        return plain
    names = [sweep_seats(rates).name(-1 - place) for place in places]
    unclear = len(summary) - len(clear)
    if summary["label"].nunique() > 1:
        if unclear:
            return f"Wherever one seat clearly {fares}, it is {listed(names, 'or')}"
        return f"At every one of these tables, {listed(names, 'or')} {fares}"
    spans = [spans_of(clear["players"][clear["before_dealer"] == place]) for place in places]
    if sum(map(len, spans)) > MOST_SPANS:
        return plain
    finding = f"{canvas.capital(names[0])} {fares} with {listed(spans[0])} players"
    if len(places) > 1:
        finding += f", and {names[1]} with {listed(spans[1])}"
    if unclear:
        finding += f"; {unclear} {'tables are' if unclear > 1 else 'table is'} tied or unclear"
    return finding
