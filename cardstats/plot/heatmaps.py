"""Heatmaps, which seaborn draws. A cell's middle is at its column and row plus a half."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
import seaborn
from matplotlib.axes import Axes

from cardstats.cards import Deck
from cardstats.plot import canvas, theme


def heatmap(ax: Axes, grid: pd.DataFrame, rows: Sequence[str], **options: Any) -> None:
    """Draw a grid with its first row at the top, and as many of the `rows`' names as fit."""
    labelled = grid.set_axis(range(len(grid)), axis=0).rename_axis(index=None, columns=None)
    ax.set_facecolor(theme.paper(ax))
    seaborn.heatmap(labelled, ax=ax, xticklabels=False, yticklabels=False, **options)
    if bar := ax.collections[-1].colorbar:
        canvas.fit_type(bar.ax, ax)
    height = 0.85 * canvas.height(ax)  # The captions will take the rest.
    step = next(
        s
        for s in (1, 2, 5, 10, 50)
        if s * height > 1.25 * canvas.tick_size(ax) * len(rows) or s == 50
    )
    places = [row + 0.5 for row in range(0, len(rows), step)]
    ax.set_yticks(places, rows[::step], parse_math=False, rotation=0)


def card_names(frame: pd.DataFrame) -> list[str]:
    """Name the ranks of a table that has a `rank` column, and for a named pack a `card` one."""
    ranks = sorted(frame["rank"].unique().tolist())
    if "card" in frame:
        names = dict(zip(frame["rank"], frame["card"], strict=True))
        return [canvas.as_typed(names[rank]) for rank in ranks]
    return list(map(Deck(max(2, ranks[-1])).name, ranks))
