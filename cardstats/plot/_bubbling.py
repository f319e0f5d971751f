"""Figures of where cards go during a hand of Chase the Ace."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import PowerNorm

from cardstats import checks
from cardstats.cards import said
from cardstats.errors import BadValue
from cardstats.plot import canvas, theme
from cardstats.plot.heatmaps import card_names, heatmap
from cardstats.plot.seat_labels import Seats, seat_axis, seats_of

COLUMNS = ("seat", "rank", "probability", "players", "ranks")
LOWEST_SHOWN = 4


@canvas.without_tex
def bubbling(
    journeys: pd.DataFrame,
    *,
    seat: int = 0,
    first_seat: int = 0,
    color: Any = None,
    palette: Any = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw where a card of each rank ends up when it is dealt to one seat.

    Parameters
    ----------
    journeys : DataFrame
        From `cardstats.bubbling`.
    seat : int, default 0
    first_seat, color, palette, ax
        As for `round_table`.

    Returns
    -------
    Axes

    Examples
    --------
    >>> import cardstats as cs
    >>> bubbling(cs.bubbling(cs.ChaseTheAce(4))).get_title()
    'From seat 0, an ace moves +4.0 places...'
    """
    checks.frame("journeys", journeys, [*COLUMNS, "destination"], "bubbling")
    players = int(journeys["players"].max())
    seat = checks.whole("seat", seat, -players, players - 1) % players
    grid = _whole_grid(journeys[journeys["seat"] == seat], "destination", players + 1)
    table, cards = seats_of(players, first_seat), card_names(journeys)
    ax = canvas.axes(ax, grid=False)
    bar = {"label": "Chance", "format": canvas.Percents(), "ticks": [0, 0.05, 0.25, 0.5, 1]}
    scale = {"cmap": theme.shades(ax, color, palette), "norm": PowerNorm(0.5, 0, 1)}
    heatmap(ax, grid[::-1], cards[::-1], cbar_kws=bar, **scale)
    ax.axvline(players, color=theme.faded(ax, 0.6), linewidth=canvas.line_width())
    # The pack is labelled as one more seat, so that it is always among the ticks.
    seat_axis(ax, Seats((*table.labels, "0"), dealer=None), offset=0.5)
    ax.set_xticklabels([*(label.get_text() for label in ax.get_xticklabels()[:-1]), "\npack"])
    ax.set(xlabel="The seat where it ends up", ylabel=f"Card dealt to {table.name(seat)}")
    moved, middle = (grid @ (grid.columns - seat)).to_numpy(), (len(grid) - 1) // 2
    return canvas.finish(
        ax,
        f"From {table.name(seat)}, {said(cards[0])} moves {moved[0]:+.1f} places on average, "
        f"and {said(cards[middle])} moves {moved[middle]:+.1f}",
    )


@canvas.without_tex
def final_cards(
    finals: pd.DataFrame,
    *,
    first_seat: int = 0,
    color: Any = None,
    palette: Any = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw each seat's chance of ending with each rank, the lowest ranks picked out.

    Parameters
    ----------
    finals : DataFrame
        From `cardstats.final_cards`.
    first_seat, color, palette, ax
        As for `seats`.

    Returns
    -------
    Axes

    Examples
    --------
    >>> import cardstats as cs
    >>> final_cards(cs.final_cards(cs.ChaseTheAce(4))).get_title()
    'The dealer ends with a 4 or lower...'
    """
    checks.frame("finals", finals, COLUMNS, "final_cards")
    grid = _whole_grid(finals, "seat", int(finals["players"].max())).T
    low = min(LOWEST_SHOWN, grid.shape[1] // 2)
    table, cards = seats_of(len(grid), first_seat), card_names(finals)
    styles = theme.series(cards[:low], color, palette)
    ax = canvas.axes(ax)
    size, entries = canvas.marker_size(ax, len(grid)), []
    higher = ax.plot(grid.iloc[:, low:], color=theme.faded(ax, 0.35), lw=canvas.line_width() / 1.5)
    for rank, card, style in zip(grid.columns, cards, styles, strict=False):
        entries.append((ax.plot(grid[rank], markersize=size, **style)[0], card))
    canvas.percent_axis(ax, "Chance of ending with the card")
    seat_axis(ax, table)
    chance = grid.iloc[:, :low].sum(axis=1)
    low_card = f"{said(cards[low - 1])} or lower" if low > 1 else said(cards[0])
    title = (
        f"The dealer ends with {low_card} in "
        f"{chance.iloc[-1]:.0%} of hands, and {table.name(0)} in {chance.iloc[0]:.0%}"
    )
    return canvas.finish(ax, title, [*entries, (higher[0], "each higher card")])


def _whole_grid(table: pd.DataFrame, across: str, count: int) -> pd.DataFrame:
    """Set the chances out with a row for each rank. A title would be untrue of only some."""
    grid = table.pivot(index="rank", columns=across, values="probability")
    if (
        table.empty
        or list(grid) != list(range(count))
        or len(table) != count * table["ranks"].max()
    ):
        raise BadValue(f"the table must have a row for every rank and {across}, counted from 0")
    return grid
