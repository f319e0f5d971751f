"""Figures of a sweep across table sizes."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import CenteredNorm
from matplotlib.patheffects import withStroke
from matplotlib.ticker import MaxNLocator, PercentFormatter

from cardstats.mistakes import BadValue
from cardstats.plot import canvas
from cardstats.results.wording import Words, listed, words_for
from cardstats.stats import spread

MOST_STRETCHES = 4


def sweep(rates: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """Draw how unequal the seats are at each table size, with a line for each label.

    Parameters
    ----------
    rates : DataFrame
        From `cardstats.sweep`. Simulated tables get hollow markers, and intervals that hold for
        all of them at once.
    ax : Axes, optional

    Returns
    -------
    Axes

    Examples
    --------
    >>> import cardstats as cs
    >>> rates = cs.sweep({"stated rules": [cs.ChaseTheAce(n) for n in range(2, 8)]})
    >>> sweep(rates).get_title().splitlines()[0]
    "A table's highest seat loses..."
    """
    summary, words = spread.worst_seats(rates), _words(rates)
    ax = canvas.axes(ax)
    size, entries = canvas.marker_size(ax, 1.5 * summary["players"].nunique()), []
    for number, (label, tables) in enumerate(summary.groupby("label", sort=False, dropna=False)):
        tables, style = tables.sort_values("players"), canvas.series(number, size)
        (line,) = ax.plot(tables["players"], tables["excess"] - 1, **style)
        rough = tables[~tables["exact"]]
        whiskers = np.abs(rough[["excess_low", "excess_high"]].T - rough["excess"]).to_numpy()
        ax.errorbar(rough["players"], rough["excess"] - 1, whiskers, ls="", mfc="white", **style)
        entries.append((line, str(label)))
    if not summary["exact"].all():
        (hollow,) = ax.plot([], [], "o", color=canvas.GREY, mfc="white", markersize=size)
        entries.append((hollow, "simulated, with 95% interval"))
    ax.set_ylim(bottom=0)
    canvas.percent_axis(ax, "Highest seat's rate\nabove a fair table's")
    _players_axis(ax)
    canvas.legend(ax, entries)
    canvas.title(ax, _excess_finding(summary, words))
    return ax


def worst_seats(rates: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """Draw which seat has the highest rate at each table size, with a row for each label.

    Parameters
    ----------
    rates : DataFrame
        From `cardstats.sweep`.
    ax : Axes, optional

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
    summary, words = spread.worst_seats(rates), _words(rates)
    rows, labels = pd.factorize(summary["label"], use_na_sentinel=False)
    clear, before = summary["clear"], summary["before_dealer"].fillna(-1).astype(int)
    kinds: dict[str, Any] = {
        "dealer": (clear & (before == 0), {"marker": "s", "color": canvas.DEALER}),
        "second-to-last": (clear & (before == 1), {"marker": "o", "color": canvas.INK, "mfc": "w"}),
        "an earlier seat": (clear & (before > 1), {"marker": "<", "color": canvas.COLOURS[1]}),
        "tied or unclear": (~clear, {"marker": "x", "color": canvas.GREY}),
    }
    ax = canvas.axes(ax)
    size, entries = canvas.marker_size(ax, np.ptp(summary["players"]) + 8), []
    for name, (where, style) in kinds.items():
        if where.any():
            (marks,) = ax.plot(summary["players"][where], rows[where], ls="", ms=size, **style)
            entries.append((marks, name))
    ax.set_yticks(range(len(labels)), list(map(canvas.as_typed, labels)), parse_math=False)
    ax.set_ylim(len(labels) - 0.5, -0.5)
    _players_axis(ax)
    canvas.legend(ax, entries)
    canvas.title(ax, _dealer_finding(summary, words))
    return ax


def seat_map(rates: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """Draw every seat of every table against a fair table, and mark each table's highest.

    Parameters
    ----------
    rates : DataFrame
        From `cardstats.sweep`, with a single label.
    ax : Axes, optional

    Returns
    -------
    Axes

    Examples
    --------
    >>> import cardstats as cs
    >>> seat_map(cs.sweep({"two": cs.ChaseTheAce(2)})).get_title()
    'The dealer loses most often with 2 players'
    """
    summary = spread.worst_seats(rates)
    if summary["label"].nunique() > 1:
        raise BadValue(f"rates must have one label, not {summary['label'].unique().tolist()}")
    sizes = range(summary["players"].min(), summary["players"].max() + 1)
    grid = rates.pivot(index="players", columns="seat", values="rate").reindex(sizes)
    unfairness = grid.div(grid.mean(axis=1), axis=0) - 1
    ax = canvas.axes(ax)
    mesh = ax.pcolormesh(grid.columns, sizes, unfairness, cmap="PuOr_r", norm=CenteredNorm())
    # Shades either side of fair look alike in greyscale, so a sign marks the side.
    size = canvas.marker_size(ax, 2 * len(grid.columns))
    limits = spread.with_simultaneous_limits(rates)
    fair = limits.groupby("players")["low"].transform("mean").to_numpy()
    below = limits[limits["high"].to_numpy() < fair - spread.SAME_RATE]
    (minus,) = ax.plot(
        below["seat"], below["players"], "_", color=canvas.INK, ms=size, mew=0.15 * size
    )
    minus.set_path_effects([withStroke(linewidth=0.35 * size, foreground="w")])
    clear = summary[summary["clear"]]
    (dots,) = ax.plot(
        clear["seat"], clear["players"], "o", color=canvas.INK, mec="w", mew=0.4, ms=size
    )
    ax.invert_yaxis()
    ax.set(xlabel="Seat, in playing order (each row ends with the dealer)", ylabel="Players")
    for axis in ax.xaxis, ax.yaxis:
        axis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1, steps=[1, 2, 5, 10]))
    canvas.colour_bar(ax, mesh, "Rate against a fair table", format=PercentFormatter(1))
    sure = "" if summary["exact"].all() else "clearly "
    canvas.legend(ax, [(dots, f"{sure}highest"), (minus, f"{sure}below fair")])
    canvas.title(ax, _dealer_finding(summary, _words(rates)))
    return ax


def _words(rates: pd.DataFrame) -> Words:
    return words_for(rates.get("event", ()))


def _players_axis(ax: Axes) -> None:
    ax.set_xlabel("Players")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1, steps=[1, 2, 5, 10]))


def _excess_finding(summary: pd.DataFrame, words: Words) -> str:
    """Say how far above fair the highest seats are, going by the limits and not by the noise."""
    least, most = summary["excess_low"].min() - 1, summary["excess_high"].max() - 1
    if summary["exact"].all():
        bounds = dict.fromkeys(f"{bound:.0%}" for bound in (least, most))
        amount = f"{'from ' * (len(bounds) > 1)}{' to '.join(bounds)}"
    elif summary["excess_low"].max() <= 1 + spread.SAME_RATE:
        return (
            f"No table is clearly unfair: no seat {words.does} over {np.ceil(100 * most):.0f}% "
            "more often than is fair"
        )
    else:
        amount = f"between {np.floor(100 * least):.0f}% and {np.ceil(100 * most):.0f}%"
    return f"A table's highest seat {words.does} {amount} more often than is fair"


def _dealer_finding(summary: pd.DataFrame, words: Words) -> str:
    """Say where the dealer is the highest seat, and at how many tables that is left open."""
    clear = summary[summary["clear"]]
    if clear.empty:
        tables = "this table" if len(summary) == 1 else f"any of these {len(summary)} tables"
        return f"No one seat clearly {words.does} most often at {tables}"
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
    finding = f"The dealer {words.does} most often {where}"
    if unclear := len(summary) - len(clear):
        finding += f"; {unclear} {'tables are' if unclear > 1 else 'table is'} tied or unclear"
    return finding
