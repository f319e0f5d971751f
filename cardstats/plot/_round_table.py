"""The table seen from above."""

import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Circle, FancyArrowPatch, Polygon
from matplotlib.path import Path

from cardstats import checks
from cardstats.plot import canvas, theme
from cardstats.plot._caption import finish
from cardstats.plot._seats import estimates_of, highest, measure_for, measure_in_words
from cardstats.plot.seat_labels import as_shown
from cardstats.plot.subtitles import about_ties, source_of, subtitle_of
from cardstats.results.chances import Chances
from cardstats.results.seats import Seats
from cardstats.results.tally import Tally

# Distances from the middle, as parts of the table's radius.
LOWEST, HIGHEST, CHAIRS, NAMES = 0.36, 0.94, 1.1, 1.22
LEAST_SPAN = 0.01  # Of the scale, so that a trifling difference gets a trifling bar.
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
    """Draw the table from above, with a bar for how far each seat is from a fair share.

    A bar points outwards from the dotted ring if the seat is above a fair table's rate, and inwards
    if it is below.

    Parameters
    ----------
    result : Tally or Chances
    measure, first_seat, labels, dealer, color, palette, ax
        As for `seats`.

    Returns
    -------
    Axes

    Examples
    --------
    >>> import cardstats as cs
    >>> cs.plot.round_table(cs.solve(cs.ChaseTheAce(4))).get_title()
    'The dealer loses most often'
    """
    checks.instance("result", result, Tally, Chances)
    table, players = as_shown(result.seats, first_seat, labels, dealer), result.players
    measure = measure_for([result], measure)
    rates, low, high = estimates_of(result, measure, 0.95)
    finding, fair = highest([result], 0.95, table), rates.mean()
    margin = max(0, LEAST_SPAN - (high.max() - low.min())) / 2
    span = low.min() - margin, high.max() + margin
    ring = float(np.interp(fair, span, (LOWEST, HIGHEST)))
    ends = np.array(np.interp(np.c_[rates, low, high], span, (LOWEST, HIGHEST)))
    (colour,) = theme.colours([""], color, palette)

    ax = canvas.axes(ax, grid=False)
    ax.set_axis_off()
    accent, thin = theme.accent(ax, color, palette), canvas.line_width()
    ax.add_patch(Circle((0, 0), 1, color=theme.faded(ax, 0.07), linewidth=0))
    # Play goes clockwise, and the last seat is nearest to the reader.
    angles = np.radians(-90 - 360 * np.arange(1, players + 1) / players)
    half_width = min(0.08, 2.6 * LOWEST / players)
    for seat, (angle, (end, *limits)) in enumerate(zip(angles, ends, strict=True)):
        outwards = np.array([np.cos(angle), np.sin(angle)])
        across = half_width * np.array([-outwards[1], outwards[0]])
        corners = np.outer([ring, end, end, ring], outwards) + np.outer([1, 1, -1, -1], across)
        named = seat in finding.seats
        shade = colour if end > ring else theme.faded(ax, 0.45, colour)
        ax.add_patch(Polygon(corners, color=accent if named else shade, linewidth=0))
        chair = accent if named else theme.faded(ax, 0.3)
        ax.add_patch(Circle(CHAIRS * outwards, min(0.07, 2.5 / players), color=chair, linewidth=0))
        if isinstance(result, Tally):
            ax.plot(*np.outer(limits, outwards).T, color=theme.ink(ax), linewidth=thin, marker="")
    dotted: Any = {"color": theme.ink(ax), "linestyle": ":", "linewidth": thin}
    ax.add_patch(Circle((0, 0), ring, fill=False, **dotted))

    # A second decimal is given if the highest seats would look the same without it.
    digits = 1 if len({f"{rate:.1%}" for rate in np.sort(rates)[-2:]}) > 1 else 2
    note = (
        f"{measure_in_words([result], measure)}. Bars point outwards above a fair table's "
        f"{fair:.{digits}%} (dotted), and inwards below it."
    )
    note = " ".join([note, *about_ties(rates)])
    if isinstance(result, Tally):
        note += " Whiskers are 95% intervals."
    finish(ax, table.sentence(finding.words), subtitle_of([result]), note, source_of([result]))
    canvas.lay_out(ax, now=True)
    figures = [f"{rate:.{digits}%}" for rate in rates]
    radius = _name_seats(ax, table, angles, figures, dict.fromkeys(finding.seats, accent))
    size = min(canvas.tick_size(ax), radius / 9)
    arc = Path.arc(20, 160)
    arrow = Path(0.26 * np.array(arc.vertices)[::-1], arc.codes)
    style: Any = {"arrowstyle": "->", "mutation_scale": size, "color": theme.muted(ax)}
    ax.add_patch(FancyArrowPatch(path=arrow, linewidth=thin / 1.5, **style))
    if size >= canvas.SMALLEST_TYPE:
        ax.text(0, -0.06, "order\nof play", color=theme.muted(ax), size=size, **TEXT)
    return ax


def _name_seats(
    ax: Axes, table: Seats, angles: np.ndarray, figures: list[str], accents: dict[int, Any]
) -> float:
    """Write the names round the table, make room for them, and return its radius in points."""
    players = len(angles)
    like_spokes = players > MOST_LEVEL
    names = {}
    for seat, figure in enumerate(figures):
        name = table.name(seat).removeprefix("the ").removesuffix(",")
        if like_spokes and table.are_numbers and seat != table.dealer:
            name = table.labels[seat]
        if like_spokes or (table.are_numbers and abs(np.cos(angles[seat])) > 0.5):
            names[seat] = f"{name}: {figure}"
        else:
            names[seat] = f"{textwrap.fill(name, 14)}\n{figure}"

    half_width, half_height = canvas.width(ax) / 2, canvas.height(ax) / 2
    size, half = canvas.tick_size(ax), min(half_width, half_height)
    size = min(size, (2.6 if like_spokes else 1.1) * half / players)
    longest = max(canvas.text_width(ax, name) for name in names.values()) / canvas.tick_size(ax)
    size = min(size, 0.45 * (half if like_spokes else half_width) / longest)
    lines = max(name.count("\n") + 1 for name in names.values())
    beside = 1.15 * size * longest
    above = beside if like_spokes else 1.3 * size * lines
    radius = min(half_width - beside, half_height - above) / NAMES
    canvas.to_scale(ax, half_width / radius, half_height / radius)

    for seat, name in names.items():
        x, y = np.cos(angles[seat]), np.sin(angles[seat])
        style: Any = {"ha": _side(x, "right", "left"), "va": _side(y, "top", "bottom")}
        if like_spokes:
            style = {
                "ha": "right" if x < 0 else "left",
                "rotation": np.degrees(angles[seat]) + 180 * (x < 0),
                "rotation_mode": "anchor",
            }
        style["color"] = accents.get(seat, theme.ink(ax))
        style["weight"] = "bold" if seat in accents else "normal"
        ax.text(NAMES * x, NAMES * y, name, size=size, **TEXT | style)
    return radius


def _side(position: float, if_below_0: str, if_above_0: str) -> str:
    return "center" if abs(position) < 0.3 else if_below_0 if position < 0 else if_above_0
