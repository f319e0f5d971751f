"""A figure of a strategy."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.patches import Patch

from cardstats import checks
from cardstats.mistakes import BadType
from cardstats.plot import canvas

SHADES = LinearSegmentedColormap.from_list("swaps", ["#f4f4f4", canvas.COLOURS[1]])


def strategy(play: Any, *, lost: int | None = None, ax: Axes | None = None) -> Axes:
    """Draw which cards each seat swaps.

    Parameters
    ----------
    play : ChaseTheAce, Strategy, or the result of `equilibrium` or `best_response`
        Of a strategy for several table sizes, the largest is drawn.
    lost : int, optional
        Draw the turn after losing this rank, instead of a turn with the card that was dealt.
    ax : Axes, optional

    Returns
    -------
    Axes

    Examples
    --------
    >>> import cardstats as cs
    >>> strategy(cs.ChaseTheAce(4)).get_title()
    'With the card it was dealt,...every seat swaps up to rank 7'
    """
    if hasattr(getattr(play, "strategy", play), "function"):
        raise BadType("a watching strategy has too many turns to draw; see strategy_sheet")
    tables = getattr(getattr(play, "strategy", play), "tables", None)
    table = play.swap_table if hasattr(play, "swap_table") else tables and tables[max(tables)]
    if table is None:
        raise BadType(f"play must be a ChaseTheAce, a Strategy or a result with one, not {play!r}")
    players, _, ranks = table.shape
    first = 0 if lost is None else 1  # Nobody swaps with seat 0.
    chances = table[first:, 0 if lost is None else checks.whole("lost", lost, 1, ranks)]
    seats, held = range(first, players), range(1, ranks + 1)

    ax = canvas.axes(ax)
    edges = np.arange(first, players + 1) - 0.5, np.arange(ranks + 1) + 0.5
    ax.pcolormesh(*edges, chances.T, cmap=SHADES, vmin=0, vmax=1, edgecolor="w", linewidth=0.5)
    size = min(0.85 * canvas.text_size(), canvas.width(ax) / len(seats) / 3)
    for row, column in np.argwhere((chances > 0) & (chances < 1)):
        chance = chances[row, column]
        style: Any = {"color": "w" if chance > 0.6 else canvas.INK, "fontsize": size}
        text = f"{chance:.1%}" if len(seats) < 6 else f"{chance:.0%}"
        ax.text(seats[row], held[column], text, ha="center", va="center_baseline", **style)
    ax.set_yticks(held[:: 1 + (ranks > 13)])
    ax.set_ylabel("Rank held (ace is 1)")
    keys = [(Patch(color=SHADES(1.0)), "swap"), (Patch(color=SHADES(0.0)), "keep")]
    if ax.texts:
        keys.insert(1, (Patch(color=SHADES(0.5)), "swap with this chance"))
    canvas.legend(ax, keys, below=canvas.seat_axis(ax, seats, players))
    canvas.title(ax, _finding(chances, lost))
    return ax


def _finding(chances: np.ndarray, lost: int | None) -> str:
    turn = "With the card it was dealt" if lost is None else f"After losing rank {lost}"
    highest = ((chances > 0) * np.arange(1, chances.shape[1] + 1)).max(axis=1)
    if not highest.any():
        return f"{turn}, no seat swaps"
    low, high = highest.min(), highest.max()
    if not np.array_equal((chances > 0).sum(axis=1), highest):  # Some lower card is kept.
        return f"{turn}, no seat swaps above rank {high}"
    if low == high:
        return f"{turn}, every seat swaps up to rank {high}"
    return f"{turn}, a seat swaps up to rank {low} {'or' if high == low + 1 else 'to'} {high}"
