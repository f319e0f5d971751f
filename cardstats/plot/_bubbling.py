"""Figures of where cards go during a hand of Chase the Ace."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from cardstats import checks
from cardstats.cards import Deck, said
from cardstats.errors import BadValue
from cardstats.plot import canvas, theme
from cardstats.plot._caption import finish
from cardstats.plot.seat_labels import seat_axis
from cardstats.results.column_kinds import facts_of
from cardstats.results.seats import Seats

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
    """Draw how far round the table a card of each rank travels when it is dealt to one seat.

    Parameters
    ----------
    journeys : DataFrame
        From `cardstats.bubbling`.
    seat : int, default 0
    first_seat, color, palette, ax
        As for `seats`.

    Returns
    -------
    Axes

    Examples
    --------
    >>> import cardstats as cs
    >>> cs.plot.bubbling(cs.bubbling(cs.ChaseTheAce(4))).get_title()
    'Dealt to seat 0, an ace travels all the way to the pack in 100% of hands, and a 4 in...'
    """
    checks.frame("journeys", journeys, [*COLUMNS, "destination"], "bubbling")
    players = int(journeys["players"].max())
    seat = checks.whole("seat", seat, -players, players - 1) % players
    grid = _whole_grid(journeys[journeys["seat"] == seat], "destination", players + 1)
    table, cards = Seats.numbered(players).counted_from(first_seat), _card_names(journeys)
    # A card moves back at most one seat, when that seat takes it.
    places = np.arange(max(0, seat - 1), players + 1)
    reaches = grid.to_numpy()[:, ::-1].cumsum(axis=1)[:, ::-1][:, places]
    low = min(LOWEST_SHOWN, len(cards) // 2)
    styles = theme.series(cards[:low], color, palette)

    ax = canvas.axes(ax)
    size, ends = canvas.marker_size(ax, 1.5 * len(places)), []
    grey: Any = {"color": theme.faded(ax, 0.4), "linewidth": canvas.line_width() / 1.5}
    higher = ax.plot(places, reaches[low:].T, marker="", **grey)
    for card, chances, style in zip(cards, reaches, styles, strict=False):
        (line,) = ax.plot(places, chances, markersize=size, **style)
        ends.append((line, f"{said(card)}: {chances[-1]:.0%}"))
    ends.append((higher[0], f"{cards[low]} to {cards[-1]}" if len(higher) > 1 else cards[-1]))
    canvas.percent_axis(ax, "Chance of getting at least this far")
    # The pack is labelled as one more seat, so that it is always among the ticks.
    seat_axis(ax, Seats((*table.labels, "000")), places.tolist())
    ax.set_xticklabels([*(label.get_text() for label in ax.get_xticklabels()[:-1]), "\npack"])
    ax.set_xlabel(f"Seat, in playing order (the dealer is {table.labels[-1]})")
    title = f"Dealt to {table.name(seat)}, {said(cards[0])} travels all the way to the pack in "
    title += f"{reaches[0, -1]:.0%} of hands"
    if low > 1:
        title += f", and {said(cards[low - 1])} in {reaches[low - 1, -1]:.0%}"
    return finish(ax, title, _subtitle(journeys), ends=ends)


@canvas.without_tex
def final_cards(
    finals: pd.DataFrame,
    *,
    first_seat: int = 0,
    color: Any = None,
    palette: Any = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw each seat's chance of ending the hand with a low card, split by rank.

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
    >>> cs.plot.final_cards(cs.final_cards(cs.ChaseTheAce(4))).get_title()
    'The dealer ends with a 4 or lower...'
    """
    checks.frame("finals", finals, COLUMNS, "final_cards")
    grid = _whole_grid(finals, "seat", int(finals["players"].max())).T
    low = min(LOWEST_SHOWN, grid.shape[1] // 2)
    table, cards = Seats.numbered(len(grid)).counted_from(first_seat), _card_names(finals)
    chances = grid.to_numpy()[:, :low]
    tops, places, named = chances.cumsum(axis=1), np.arange(len(grid)), [0, len(grid) - 1]

    ax = canvas.axes(ax)
    if palette is None:
        (colour,) = theme.colours([""], color, None)
        colours = [theme.faded(ax, strength, colour) for strength in np.linspace(1, 0.4, low)]
    else:
        colours = theme.colours(cards[:low], color, palette)
    accent, ends = theme.accent(ax, color, palette, 1 if palette is None else low), []
    look: Any = {"width": 0.76, "edgecolor": theme.paper(ax), "linewidth": canvas.line_width() / 2}
    for card, own, top, shade in zip(cards, chances.T, tops.T, colours, strict=False):
        ax.bar(places, own, bottom=top - own, color=shade, **look)
        middle = Line2D([places[-1] + 0.38], [top[-1] - own[-1] / 2], color=shade, linewidth=6)
        middle.set(transform=ax.transData, solid_capstyle="butt")
        ends.append((middle, said(card)))
    all_fit = 1.6 * canvas.text_width(ax, "00%") * len(places) < canvas.width(ax)
    for place in places if all_fit else named:
        # In a crowd, a figure must clear the bars beside its own.
        near = 0 if all_fit else 1 + len(places) // 10
        top = tops[max(0, place - near) : place + near + 1, -1].max()
        if top > tops[place, -1]:
            ax.vlines(place, tops[place, -1], top, accent, linewidth=look["linewidth"])
        style: Any = {"color": accent, "weight": "bold"} if place in named else {}
        style |= {"size": canvas.tick_size(ax), "ha": "center", "textcoords": "offset points"}
        ax.annotate(f"{tops[place, -1]:.0%}", (place, top), (0, 2), va="bottom", **style)
    ax.margins(y=0.16)
    ax.grid(False)
    canvas.percent_axis(ax, "Chance of ending with the card")
    seat_axis(ax, table, named=named, accent=accent)
    low_card = f"{said(cards[low - 1])} or lower" if low > 1 else said(cards[0])
    title = (
        f"The dealer ends with {low_card} in "
        f"{tops[-1, -1]:.0%} of hands, and {table.name(0)} in {tops[0, -1]:.0%}"
    )
    return finish(ax, title, _subtitle(finals), ends=ends)


def _subtitle(table: pd.DataFrame) -> str:
    game = facts_of(table).get("game", f"Chase the Ace, {table['players'].max()} players")
    return f"{game}, exact"


def _whole_grid(table: pd.DataFrame, across: str, count: int) -> pd.DataFrame:
    """Set the chances out with a row for each rank. A title would be untrue of only some."""
    grid = table.pivot(index="rank", columns=across, values="probability")
    if list(grid) != list(range(count)) or len(table) != count * table["ranks"].max():
        raise BadValue(f"the table must have a row for every rank and {across}, counted from 0")
    return grid


def _card_names(table: pd.DataFrame) -> list[str]:
    """Name a table's ranks. Only a named pack has a `card` column."""
    if "card" in table:
        return list(map(canvas.as_typed, table.groupby("rank")["card"].first(skipna=False)))
    deck = Deck(table["ranks"].max(), suits=1)
    return list(map(deck.name, deck.in_order()))
