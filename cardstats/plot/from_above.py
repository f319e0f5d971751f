"""The table seen from above."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PatchCollection
from matplotlib.patches import FancyArrowPatch, Wedge
from matplotlib.path import Path

from cardstats import checks
from cardstats.plot import canvas, highest, theme
from cardstats.plot.seating import seats_of
from cardstats.results.chances import Chances
from cardstats.results.tally import Tally

RIM = 0.48  # The depth of a seat, as a part of the table's radius.
MOST_LABELLED = 16  # Larger tables have no room for every seat's figure.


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
    measure = highest.measure_for([result], measure)
    rates, low, high = highest.estimates(result, measure, 0.95)

    ax = canvas.axes(ax, grid=False)
    # Play goes clockwise, and the last seat is nearest to the reader.
    angles, half = -90 - 360 * np.arange(1, players + 1) / players, 180 / players
    wedges = [Wedge((0, 0), 1, angle - half, angle + half, width=RIM) for angle in angles]
    ring = PatchCollection(wedges, cmap=theme.shades(ax, color, palette), edgecolor=theme.paper(ax))
    ring.set(array=rates, clim=(max(0, low.min() - 0.005), high.max() + 0.005))
    ax.add_collection(ring)
    size = min(canvas.tick_size(ax), canvas.width(ax) / (16 + 1.2 * min(players, MOST_LABELLED)))
    text: Any = {"fontsize": size, "parse_math": False, "ha": "center", "va": "center"}
    step = 1 if players <= MOST_LABELLED or not table.are_numbers else 5
    for seat, angle in enumerate(np.radians(angles)):
        x, y = np.cos(angle), np.sin(angle)
        if players <= MOST_LABELLED:
            ink = theme.readable_on(ring.to_rgba(rates[seat]))
            ax.text((1 - RIM / 2) * x, (1 - RIM / 2) * y, f"{rates[seat]:.1%}", color=ink, **text)
        if seat == table.dealer or (seat % step == 0 and (step == 1 or 0 < seat < players - 3)):
            beside = {"ha": _side(x, "right", "left"), "va": _side(y, "top", "bottom")}
            name = table.tick(seat).replace("\n", ", ")
            ax.text(1.05 * x, 1.05 * y, name, color=theme.ink(ax), **text | beside)
    arc = Path.arc(20, 160)
    arrow = Path(0.4 * np.array(arc.vertices)[::-1], arc.codes)
    style: Any = {"arrowstyle": "->", "mutation_scale": size, "color": theme.faded(ax, 0.6)}
    ax.add_patch(FancyArrowPatch(path=arrow, **style))
    ax.text(0, 0, "order\nof play", color=theme.faded(ax, 0.7), **text)
    reach = 1.2 if table.are_numbers else 1.5
    ax.set(xlim=(-reach, reach), ylim=(-1.25, 1.2), aspect="equal")
    ax.set_axis_off()
    label = highest.measure_in_words([result], measure)
    ax.figure.colorbar(ring, ax=ax, format=canvas.Percents(), label=label, shrink=0.8)
    return canvas.finish(ax, table.sentence(highest.finding(result, 0.95, table)))


def _side(position: float, if_below_0: str, if_above_0: str) -> str:
    return "center" if abs(position) < 0.3 else if_below_0 if position < 0 else if_above_0
