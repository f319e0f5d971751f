"""A figure of a strategy."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from cardstats.cards import Deck, said
from cardstats.errors import BadType
from cardstats.plot import canvas, theme
from cardstats.plot._caption import finish
from cardstats.plot.heatmaps import heatmap
from cardstats.plot.seat_labels import seat_axis, seats_of
from cardstats.plot.subtitles import description_of


@canvas.without_tex
def strategy(
    play: Any,
    *,
    lost: int | str | None = None,
    first_seat: int = 0,
    color: Any = None,
    palette: Any = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw which cards each seat swaps.

    Parameters
    ----------
    play : ChaseTheAce, Strategy, or the result of `equilibrium` or `best_response`
        Of a strategy for several table sizes, the largest is drawn.
    lost : int or str, optional
        Draw the turn after losing this card, instead of a turn with the card that was dealt.
    first_seat, ax
        As for `seats`.
    color : colour, optional
        The strongest shade.
    palette : str, list or Colormap, optional
        A scale of shades instead.

    Returns
    -------
    Axes

    Examples
    --------
    >>> import cardstats as cs
    >>> strategy(cs.ChaseTheAce(4)).get_title()
    'With the card it was dealt, every seat swaps up to a 7'
    """
    if hasattr(getattr(play, "strategy", play), "function"):
        raise BadType("a watching strategy has too many turns to draw; see strategy_sheet")
    tables = getattr(getattr(play, "strategy", play), "tables", None)
    table = play.swap_table if hasattr(play, "swap_table") else tables and tables[max(tables)]
    if table is None:
        raise BadType(f"play must be a ChaseTheAce, a Strategy or a result with one, not {play!r}")
    players, _, ranks = table.shape
    game = getattr(getattr(play, "chances", play), "game", play)
    deck = getattr(game, "deck", Deck(ranks))
    taken = 0 if lost is None else deck.rank_of(lost, "lost")
    first, seats = int(lost is not None), seats_of(players, first_seat)  # Nobody swaps with seat 0.
    chances = table[first:, taken]

    ax = canvas.axes(ax, grid=False)
    shades, grid = theme.shades(ax, color, palette), pd.DataFrame(chances.T[::-1])
    mixed = grid.map(lambda p: f"{p:.{int(len(chances) < 6)}%}" if 0 < p < 1 else "")
    size = min(0.85 * canvas.tick_size(ax), canvas.width(ax) / len(chances) / 3)
    look = {"cmap": shades, "vmin": 0, "vmax": 1, "linewidths": 0.5, "linecolor": theme.paper(ax)}
    cards = [canvas.as_typed(deck.name(rank)) for rank in range(ranks, 0, -1)]
    heatmap(ax, grid, cards, cbar=False, annot=mixed, fmt="", annot_kws={"size": size}, **look)
    ax.set_ylabel("Card held")
    seat_axis(ax, seats, range(first, players), offset=0.5 - first)
    keys = [(Patch(color=shades(1.0)), "swap"), (Patch(color=shades(0.0)), "keep")]
    if mixed.any(axis=None):
        keys.insert(1, (Patch(color=shades(0.5)), "swap with this chance"))
    about = description_of(game) or (f"{players} players",)
    if game is not play:  # The figure itself says what the strategy is.
        about = tuple(phrase for phrase in about if phrase != "a custom strategy")
    if hasattr(play, "nash_conv"):
        about += ("at equilibrium",)
    return finish(ax, _finding(deck, chances, taken), ", ".join(about), keys=keys)


def _finding(deck: Deck, chances: np.ndarray, lost: int) -> str:
    turn = f"After losing {said(deck.name(lost))}" if lost else "With the card it was dealt"
    highest = ((chances > 0) * np.arange(1, chances.shape[1] + 1)).max(axis=1)
    if not highest.any():
        return f"{turn}, no seat swaps"
    low, high = highest.min(), highest.max()
    if not low or not np.array_equal((chances > 0).sum(axis=1), highest):  # A lower card is kept.
        return f"{turn}, no seat swaps above {said(deck.name(high))}"
    least, most = said(deck.name(low)), said(deck.name(high))
    if low == high:
        return f"{turn}, every seat swaps up to {most}"
    if high == low + 1:
        return f"{turn}, a seat swaps up to {least} or {most}"
    return f"{turn}, the seats' limits run from {least} to {most}"
