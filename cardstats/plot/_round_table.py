"""The table seen from above."""

import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PatchCollection
from matplotlib.patches import FancyArrowPatch, Wedge
from matplotlib.path import Path

from cardstats import checks
from cardstats.plot import canvas, theme
from cardstats.plot._seats import estimates_of, highest_in_words, measure_for, measure_in_words
from cardstats.plot.seat_labels import Seats, seats_of
from cardstats.results.chances import Chances
from cardstats.results.tally import Tally

RIM = 0.48  # The depth of a seat, as a part of the table's radius.
MOST_LABELLED = 16  # Larger tables have no room for every seat's figure.
MOST_LEVEL = 12  # With more names than this, they point outwards like spokes.
TEXT: Any = {"parse_math": False, "ha": "center", "va": "center", "in_layout": False}


@canvas.without_tex
def round_table(
    result: Tally | Chances,
    *,
    measure: str | None = None,
    first_seat: int = 0,
    labels: Sequence[object] | None = None,
    dealer: int | str | None = None,
    color: Any = None,
    palette: Any = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw the table from above, with each seat shaded by its rate or share.

    The scale spans the seats' 95% intervals, so differences that chance could make look faint.

    Parameters
    ----------
    result : Tally or Chances
    measure, first_seat, labels, dealer, ax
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
    >>> round_table(cs.solve(cs.ChaseTheAce(4))).get_title()
    'The dealer loses most often'
    """
    checks.instance("result", result, Tally, Chances)
    table, players = seats_of(result, first_seat, labels, dealer), result.players
    measure = measure_for([result], measure)
    rates, low, high = estimates_of(result, measure, 0.95)

    ax = canvas.axes(ax, grid=False)
    # Play goes clockwise, and the last seat is nearest to the reader.
    angles, half = -90 - 360 * np.arange(1, players + 1) / players, 180 / players
    wedges = [Wedge((0, 0), 1, angle - half, angle + half, width=RIM) for angle in angles]
    ring = PatchCollection(wedges, cmap=theme.shades(ax, color, palette), edgecolor=theme.paper(ax))
    ring.set(array=rates, clim=(max(0, low.min() - 0.005), high.max() + 0.005))
    ax.add_collection(ring)
    ax.set_axis_off()
    label = measure_in_words([result], measure)
    bar = ax.figure.colorbar(ring, ax=ax, format=canvas.Percents(), label=label, shrink=0.8)
    canvas.fit_type(bar.ax, ax)
    canvas.finish(ax, table.sentence(highest_in_words(result, 0.95, table)))

    radius = _name_seats(ax, table, angles)
    size = min(canvas.tick_size(ax), radius / max(7, 0.7 * min(players, MOST_LABELLED)))
    for rate, angle in zip(
        rates, np.radians(angles) if players <= MOST_LABELLED else (), strict=False
    ):
        x, y = (1 - RIM / 2) * np.cos(angle), (1 - RIM / 2) * np.sin(angle)
        ax.text(x, y, f"{rate:.1%}", color=theme.readable_on(ring.to_rgba(rate)), size=size, **TEXT)
    arc = Path.arc(20, 160)
    arrow = Path(0.4 * np.array(arc.vertices)[::-1], arc.codes)
    style: Any = {"arrowstyle": "->", "mutation_scale": size, "color": theme.faded(ax, 0.6)}
    ax.add_patch(FancyArrowPatch(path=arrow, **style))
    ax.text(0, 0, "order\nof play", color=theme.faded(ax, 0.7), size=size, **TEXT)
    return ax


def _name_seats(ax: Axes, table: Seats, angles: np.ndarray) -> float:
    """Write the names round the table, make room for them, and return its radius in points."""
    players = len(angles)
    like_spokes = players > MOST_LEVEL and not table.are_numbers
    names = {}
    for seat in range(players):
        thinned_out = (
            table.are_numbers
            and players > MOST_LABELLED
            and not (seat % 5 == 0 and 0 < seat < players - 3)
        )
        name = table.tick(seat).replace("\n", ", ")
        if seat == table.dealer or not thinned_out:
            names[seat] = name if like_spokes else textwrap.fill(name, 12, break_long_words=False)

    half_width, half_height = np.array(ax.bbox.size) * (72 / ax.figure.dpi) / 2
    size, half = canvas.tick_size(ax), min(half_width, half_height)
    if like_spokes:
        size = min(size, 3 * half / players)
    longest = max(canvas.text_width(ax, name) for name in names.values()) / canvas.tick_size(ax)
    size = min(size, 0.45 * (half if like_spokes else half_width) / longest)
    lines = max(name.count("\n") + 1 for name in names.values())
    beside = size * (2 if table.are_numbers else longest)
    above = beside if like_spokes else 1.3 * size * lines
    radius = min(half_width - beside, half_height - above) / 1.05
    ax.set(
        xlim=np.array([-1, 1]) * half_width / radius,
        ylim=np.array([-1, 1]) * half_height / radius,
        aspect="equal",
    )

    for seat, name in names.items():
        x, y = np.cos(np.radians(angles[seat])), np.sin(np.radians(angles[seat]))
        place: Any = {"ha": _side(x, "right", "left"), "va": _side(y, "top", "bottom")}
        if like_spokes:
            place = {
                "ha": "right" if x < 0 else "left",
                "rotation": angles[seat] + 180 * (x < 0),
                "rotation_mode": "anchor",
            }
        ax.text(1.05 * x, 1.05 * y, name, color=theme.ink(ax), size=size, **TEXT | place)
    return radius


def _side(position: float, if_below_0: str, if_above_0: str) -> str:
    return "center" if abs(position) < 0.3 else if_below_0 if position < 0 else if_above_0
