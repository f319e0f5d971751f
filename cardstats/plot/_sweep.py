"""Figures of a sweep."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patheffects import withStroke

from cardstats import stats
from cardstats.errors import BadValue
from cardstats.plot import canvas, theme
from cardstats.plot.heatmaps import heatmap
from cardstats.plot.rule_sweep import rates_by_rule
from cardstats.plot.seat_labels import Seats, seat_axis, seats_of
from cardstats.results.wording import Words, listed, words_for
from cardstats.stats._worst_seats import SAME_RATE, counts_wins, with_simultaneous_limits

MOST_STRETCHES = 4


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
    >>> sweep(rates).get_title()
    "A table's highest seat loses..."
    """
    summary, words = stats.worst_seats(rates), _words(rates)
    if len(summary) > 1 and summary["players"].nunique() == 1:
        return rates_by_rule(rates, first_seat, color, palette, ax)
    groups = dict(list(summary.groupby("label", sort=False, dropna=False)))
    styles = theme.series(list(groups), color, palette)
    ax = canvas.axes(ax)
    size, entries = canvas.marker_size(ax, 1.5 * summary["players"].nunique()), []
    hollow: Any = {"markersize": size, "markerfacecolor": theme.paper(ax), "linestyle": ""}
    for (label, tables), style in zip(groups.items(), styles, strict=True):
        tables = tables.sort_values("players")
        (line,) = ax.plot(tables["players"], tables["excess"] - 1, markersize=size, **style)
        rough = tables[~tables["exact"]]
        whiskers = np.abs(rough[["excess_low", "excess_high"]].T - rough["excess"]).to_numpy()
        ax.errorbar(rough["players"], rough["excess"] - 1, whiskers, **hollow, **style)
        entries.append((line, str(label)))
    if not summary["exact"].all():
        mark = Line2D([], [], marker="o", color=theme.ink(ax), **hollow)
        entries.append((mark, "simulated, with 95% interval"))
    canvas.from_zero(ax)
    canvas.percent_axis(ax, "Highest seat's rate above a fair table's")
    _players_axis(ax)
    return canvas.finish(ax, _excess_finding(summary, words), entries)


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
    >>> worst_seats(rates).get_title()
    'The dealer loses most often with 2 to 5 players'
    """
    summary = stats.worst_seats(rates)
    rows, labels = pd.factorize(summary["label"], use_na_sentinel=False)
    clear, before = summary["clear"], summary["before_dealer"].fillna(-1).astype(int)
    kinds = {
        _last_seat(rates): (clear & (before == 0), "s"),
        "second-to-last": (clear & (before == 1), "o"),
        "an earlier seat": (clear & (before > 1), "<"),
        "tied or unclear": (~clear, "x"),
    }
    colours = theme.colours(list(kinds), color, palette)
    ax = canvas.axes(ax)
    size, entries = canvas.marker_size(ax, np.ptp(summary["players"]) + 8), []
    for (name, (where, marker)), colour in zip(kinds.items(), colours, strict=True):
        if where.any():
            fill = theme.paper(ax) if marker == "o" else colour  # Hollow, to differ in greyscale.
            style: Any = {"color": colour, "markerfacecolor": fill, "markersize": size}
            (marks,) = ax.plot(summary["players"][where], rows[where], marker, **style)
            entries.append((marks, name))
    ax.set_yticks(range(len(labels)), list(map(canvas.as_typed, labels)), parse_math=False)
    ax.set_ylim(len(labels) - 0.5, -0.5)
    _players_axis(ax)
    return canvas.finish(ax, _dealer_finding(summary, rates), entries)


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
        As for `round_table`.

    Returns
    -------
    Axes

    Examples
    --------
    >>> import cardstats as cs
    >>> seat_map(cs.sweep({"two": cs.ChaseTheAce(2)})).get_title()
    'The dealer loses most often with 2 players'
    """
    summary = stats.worst_seats(rates)
    if summary["label"].nunique() > 1:
        raise BadValue(f"rates must have one label, not {summary['label'].unique().tolist()}")
    sizes = range(summary["players"].min(), summary["players"].max() + 1)
    grid = rates.pivot(index="players", columns="seat", values="rate").reindex(sizes)
    unfairness = grid.div(grid.mean(axis=1), axis=0) - 1
    numbers = seats_of(len(grid.columns), first_seat).labels
    ax = canvas.axes(ax, grid=False)
    reach = max(0.01, unfairness.abs().max(axis=None))
    shades = theme.shades(ax, color, palette, diverging=True)
    bar = {"label": "Rate against a fair table", "format": canvas.Percents()}
    heatmap(
        ax, unfairness, list(map(str, sizes)), cmap=shades, vmin=-reach, vmax=reach, cbar_kws=bar
    )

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
    seat_axis(ax, Seats(numbers, dealer=None), offset=0.5)
    ax.set(xlabel=f"Seat (each row ends with the {_last_seat(rates)})", ylabel="Players")
    sure = "" if summary["exact"].all() else "clearly "
    entries = [
        (dots, sure + ("lowest" if counts_wins(rates) else "highest")),
        (minus, f"{sure}below fair"),
    ]
    return canvas.finish(ax, _dealer_finding(summary, rates), entries)


def _words(rates: pd.DataFrame) -> Words:
    return words_for(rates["event"])


def _last_seat(rates: pd.DataFrame) -> str:
    return "dealer" if all(rates.get("dealer", ())) else "last seat"


def _players_axis(ax: Axes) -> None:
    ax.set_xlabel("Players")
    canvas.whole_ticks(ax.xaxis)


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


def _dealer_finding(summary: pd.DataFrame, rates: pd.DataFrame) -> str:
    """Say where the dealer is the worst seat, and at how many tables that is left open."""
    clear = summary[summary["clear"]]
    fares = f"{_words(rates).does} {'least' if counts_wins(rates) else 'most'} often"
    if "wins" in set(rates["event"]) and not counts_wins(rates):
        fares = "fares worst"
    if clear.empty:
        tables = "this table" if len(summary) == 1 else f"any of these {len(summary)} tables"
        return f"No one seat clearly {fares} at {tables}"
    sizes = np.sort(clear["players"][clear["before_dealer"] == 0].to_numpy())
    stretches = np.split(sizes, np.flatnonzero(np.diff(sizes) > 1) + 1)
    where = f"at {len(sizes)} of these {len(summary)} tables"
    if len(sizes) and summary["label"].nunique() == 1 and len(stretches) <= MOST_STRETCHES:
        spans = [
            span
            for run in stretches
            for span in ([f"{run[0]} to {run[-1]}"] if len(run) > 2 else map(str, run))
        ]
        where = f"with {listed(spans)} players"
    finding = f"The {_last_seat(rates)} {fares} {where}"
    if unclear := len(summary) - len(clear):
        finding += f"; {unclear} {'tables are' if unclear > 1 else 'table is'} tied or unclear"
    return finding
