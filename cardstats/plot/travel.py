"""Figures of where cards go during a hand of Chase the Ace."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import PowerNorm
from matplotlib.ticker import MaxNLocator, PercentFormatter

from cardstats import checks
from cardstats.plot import canvas

LOWEST_SHOWN = 4


def bubbling(journeys: pd.DataFrame, *, seat: int = 0, ax: Axes | None = None) -> Axes:
    """Draw where a card of each rank ends up when it is dealt to one seat.

    Parameters
    ----------
    journeys : DataFrame
        From `cardstats.bubbling`.
    seat : int, default 0
    ax : Axes, optional

    Returns
    -------
    Axes

    Examples
    --------
    >>> import cardstats as cs
    >>> bubbling(cs.bubbling(cs.ChaseTheAce(4))).get_title()
    'From seat 0, an ace moves +4.0 places...'
    """
    checks.frame("journeys", journeys, ["seat", "rank", "destination", "probability"], "bubbling")
    players = int(journeys["destination"].max())
    seat = checks.whole("seat", seat, -players, players - 1) % players
    grid = journeys[journeys["seat"] == seat].pivot(
        index="rank", columns="destination", values="probability"
    )
    ax = canvas.axes(ax)
    mesh = ax.pcolormesh(grid.columns, grid.index, grid, cmap="Blues", norm=PowerNorm(0.5, 0, 1))
    ax.axvline(players - 0.5, color=canvas.GREY, linewidth=0.8)
    places = range(players + 1)
    ax.set_xticks(*canvas.thinned(ax, places, [*map(str, range(players)), "pack"]))
    ax.set(xlabel="The seat where it ends up", ylabel=f"Rank dealt to seat {seat}")
    ax.yaxis.set_major_locator(MaxNLocator(integer=True))
    ticks = [0, 0.05, 0.25, 0.5, 1]
    canvas.colour_bar(ax, mesh, "Chance", format=PercentFormatter(1, decimals=0), ticks=ticks)
    moved = grid @ (np.array(places) - seat)
    middle = moved.index[(len(moved) - 1) // 2]
    canvas.title(
        ax,
        f"From seat {seat}, an ace moves {moved.iloc[0]:+.1f} places on average, "
        f"and rank {middle} moves {moved[middle]:+.1f}",
    )
    return ax


def final_cards(finals: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """Draw each seat's chance of ending with each rank, the lowest ranks picked out.

    Parameters
    ----------
    finals : DataFrame
        From `cardstats.final_cards`.
    ax : Axes, optional

    Returns
    -------
    Axes

    Examples
    --------
    >>> import cardstats as cs
    >>> final_cards(cs.final_cards(cs.ChaseTheAce(4))).get_title()
    'The dealer ends with rank 4 or lower...'
    """
    checks.frame("finals", finals, ["seat", "rank", "probability"], "final_cards")
    grid = finals.pivot(index="seat", columns="rank", values="probability")
    low = min(LOWEST_SHOWN, grid.shape[1] // 2)
    ax = canvas.axes(ax)
    size, entries = canvas.marker_size(ax, len(grid)), []
    higher = ax.plot(grid.iloc[:, low:], color=canvas.GREY, alpha=0.5, linewidth=0.7)
    for number, rank in enumerate(grid.columns[:low]):
        (line,) = ax.plot(grid[rank], **canvas.series(number, size))
        entries.append((line, "ace" if rank == 1 else str(rank)))
    canvas.percent_axis(ax, "Chance of ending\nwith the rank")
    lines = canvas.seat_axis(ax, range(len(grid)), len(grid))
    canvas.legend(ax, [*entries, (higher[0], "each higher rank")], below=lines)
    chance = grid.iloc[:, :low].sum(axis=1)
    canvas.title(
        ax,
        f"The dealer ends with rank {low} or lower in {chance.iloc[-1]:.0%} of hands, "
        f"and seat 0 in {chance.iloc[0]:.0%}",
    )
    return ax
