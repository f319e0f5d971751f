"""The axes that all the figures share, and the size of their type."""

import re
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache, wraps
from math import ceil
from typing import Any, TypeVar

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.gridspec import SubplotParams
from matplotlib.layout_engine import PlaceHolderLayoutEngine
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.textpath import text_to_path
from matplotlib.ticker import Formatter, MaxNLocator, StrMethodFormatter

from cardstats import checks
from cardstats.errors import BadValue
from cardstats.plot import theme
from cardstats.results.escaping import printable

Entry = tuple[Any, str]  # A mark, and what it is called.
Plot = TypeVar("Plot", bound=Callable[..., Axes])
SMALLEST_TYPE = 6.5  # In points.
LETTERS_ACROSS, LINES_DOWN = 28, 24  # A panel must be this many times the size of its type.
HINTING = 1.05  # Drawn text can be this much wider than its outline.
MISSING_LETTER = "Glyph .* missing from|Matplotlib currently does not support"


@contextmanager
def missing_letters() -> Iterator[list[str]]:
    """Gather, and do not show, matplotlib's warning for each letter that the font lacks."""
    missing, show = [], warnings.showwarning

    def sort(message: Any, *where: Any, **more: Any) -> None:
        if re.match(MISSING_LETTER, str(message)):
            missing.append(str(message))
        else:
            show(message, *where, **more)

    with warnings.catch_warnings():
        warnings.filterwarnings("always", MISSING_LETTER)
        warnings.showwarning = sort
        yield missing


def without_tex(plot: Plot) -> Plot:
    """Draw with TeX switched off, since it would read the % and $ in labels as commands."""

    @wraps(plot)
    def plain(*arguments: Any, **options: Any) -> Axes:
        with theme.settings({"text.usetex": False}), missing_letters():  # `save` tells of those.
            return plot(*arguments, **options)

    return plain  # type: ignore[return-value]


def labelled(field: str, given: Any, *kinds: type, unlabelled: str = "") -> dict[Any, Any]:
    """Check one result, or a mapping of labels to several, and return them by label."""
    results = dict(given) if isinstance(given, Mapping) else {unlabelled: given}
    if not results:
        raise BadValue(f"{field} must hold at least one {kinds[0].__name__}")
    for each in results.values():
        checks.instance(field, each, *kinds)
    return results


def axes(ax: Axes | None, grid: bool = True) -> Axes:
    """Return `ax`, or the axes of a new figure. With no theme, they get a pale `grid`."""
    if ax is None:
        import matplotlib.pyplot as plt

        ax = plt.figure(layout="constrained").add_subplot()
    checks.instance("ax", ax, Axes)
    for axis in ax.xaxis, ax.yaxis:
        axis.set_major_formatter(StrMethodFormatter("{x:,g}"))
    fit_type(ax, ax)
    for text in ax.findobj(Text):
        text.set_usetex(False)
    if not grid:
        ax.grid(False)
    elif theme.is_default("axes.edgecolor", "axes.grid", "axes.facecolor"):
        ax.grid(axis="y", color=theme.faded(ax, 0.13), linewidth=line_width() / 2)
        ax.spines[["top", "right"]].set_visible(False)
    ax.set_axisbelow(True)
    return ax


def panel_size(ax: Axes) -> tuple[float, float]:
    """Return the width and height, in points, that the axes and their labels have between them."""
    place, box = ax.get_subplotspec(), ax.figure.bbox
    if place is None:
        return 1.3 * width(ax), 1.3 * height(ax)
    place = place.get_topmost_subplotspec()
    grid, to_points = place.get_gridspec(), 72 / ax.figure.dpi
    across, down = np.array(grid.get_width_ratios()), np.array(grid.get_height_ratios())
    return (
        to_points * box.width * across[place.colspan].sum() / across.sum(),
        to_points * box.height * down[place.rowspan].sum() / down.sum(),
    )


def largest_type(ax: Axes) -> float:
    across, down = panel_size(ax)
    return max(SMALLEST_TYPE, min(across / LETTERS_ACROSS, down / LINES_DOWN))


def fit_type(ax: Axes, panel: Axes) -> None:
    """Make the labels of some axes, such as a colour bar's, no larger than a panel has room for."""
    largest = largest_type(panel)
    for axis in ax.xaxis, ax.yaxis:
        # Ticks are made when drawn, which may be after a preset has ended, so this is always set.
        axis.set_tick_params(labelsize=min(largest, _tick_font(axis).get_size_in_points()))
        axis.label.set_fontsize(min(largest, axis.label.get_fontproperties().get_size_in_points()))


def _tick_font(axis: Any) -> FontProperties:
    return axis.get_major_ticks(1)[0].label1.get_fontproperties()


def tick_size(ax: Axes) -> float:
    """Return the size of the ticks' labels, in points."""
    return _tick_font(ax.xaxis).get_size_in_points()


def line_width() -> float:
    """Return the width of a thin line."""
    return 0.75 * mpl.rcParams["lines.linewidth"]


def width(ax: Axes) -> float:
    """Return the width of the axes, in points."""
    return ax.bbox.width * 72 / ax.figure.dpi


def height(ax: Axes) -> float:
    """Return the height of the axes, in points."""
    return ax.bbox.height * 72 / ax.figure.dpi


def text_width(ax: Axes, text: str) -> float:
    """Measure a tick's label, in points."""
    return max(_measured(line, _tick_font(ax.xaxis).copy()) for line in text.split("\n"))


def marker_size(ax: Axes, across: float) -> float:
    """Return a size at which this many markers fit side by side."""
    return min(mpl.rcParams["lines.markersize"], 0.85 * width(ax) / across)


def as_typed(label: object) -> str:
    """Return a user's label with its line breaks, but nothing that would break an SVG."""
    return "\n".join(map(printable, str(label).splitlines()))


def capital(text: str) -> str:
    """Capitalise the first letter only."""
    return text[0].upper() + text[1:]


class Percents(Formatter):
    """Writes chances as percentages, all with the fewest decimals that will do."""

    def __call__(self, x: float, pos: int | None = None) -> str:
        """Write one."""
        return self.format_ticks([x])[0]

    def format_ticks(self, values: list[float]) -> list[str]:
        """Write an axis's."""
        exact = (n for n in range(9) if all(abs(round(v, n + 2) - v) < 1e-13 for v in values))
        decimals = next(exact, 9)
        return [self.fix_minus(f"{value:z.{decimals}%}") for value in values]


def percent_axis(ax: Axes, label: str) -> None:
    """Mark the vertical axis in percent."""
    ax.yaxis.set_major_formatter(Percents())
    ax.set_ylabel(label)


def whole_ticks(axis: Any) -> None:
    """Put an axis's ticks at whole numbers."""
    axis.set_major_locator(MaxNLocator("auto", integer=True, min_n_ticks=1, steps=[1, 2, 5, 10]))
    axis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))


def trials_axis(ax: Axes, unit: str) -> None:
    """Make the horizontal axis a logarithmic count of hands or games."""
    ax.set_xscale("log")
    ax.xaxis.set_major_formatter(round_count)
    ax.xaxis.set_minor_formatter("")
    ax.set_xlabel(f"{unit.capitalize()}s played")
    ax.margins(x=0)


def round_count(count: float, _tick: float = 0) -> str:
    """Write a large count as it is said, to three digits."""
    count = float(f"{count:.3g}")
    for size, name in (1e12, "trillion"), (1e9, "billion"), (1e6, "million"):
        if count >= size:
            return f"{count / size:,g} {name}"
    return f"{count:,.0f}"


def reference(ax: Axes, level: float, linestyle: str = ":") -> Line2D:
    """Draw a thin level line, against which the data is read."""
    return ax.axhline(level, color=theme.ink(ax), linestyle=linestyle, linewidth=line_width())


def heatmap(ax: Axes, grid: Any, rows: Sequence[str], **options: Any) -> None:
    """Draw a grid with its first row at the top, and as many of the `rows`' names as fit.

    A cell's middle is at its column and row plus a half.
    """
    import seaborn  # It is slow to import, and most figures do without it.

    ax.set_facecolor(theme.paper(ax))
    seaborn.heatmap(np.asarray(grid), ax=ax, xticklabels=False, yticklabels=False, **options)
    if bar := ax.collections[-1].colorbar:
        fit_type(bar.ax, ax)
    room = 0.85 * height(ax) / len(rows)  # The captions will take the rest.
    step = next((step for step in (1, 2, 5, 10) if step * room > 1.25 * tick_size(ax)), 50)
    ax.set_yticks(np.arange(0, len(rows), step) + 0.5, rows[::step], parse_math=False, rotation=0)


def from_zero(ax: Axes) -> None:
    """Start the vertical axis at 0, and still let it grow to fit a panel that shares it."""
    ax.update_datalim([(0, 0)], updatex=False)
    ax.lines[0].sticky_edges.y.append(0)
    ax.autoscale_view()


def to_scale(ax: Axes, half_width: float, half_height: float) -> None:
    """Centre the axes on 0, and keep a drawing's shape however the panel changes."""
    ax.update_datalim([(-half_width, -half_height), (half_width, half_height)])
    ax.margins(0)
    ax.set_aspect("equal", adjustable="datalim")


def lay_out(ax: Axes, now: bool = False) -> None:
    """Make room for the labels, unless the user has placed the axes themselves.

    A figure's own layout engine does so when drawn, which is too late if sizes are needed `now`.
    """
    figure: Any = ax.get_figure(root=True)
    engine, place = figure.get_layout_engine(), ax.get_subplotspec()
    if engine and not isinstance(engine, PlaceHolderLayoutEngine):
        if now:
            engine.execute(figure)
    elif place and all(each.get_subplotspec() for each in figure.axes):
        spacing = place.get_topmost_subplotspec().get_gridspec().get_subplot_params(figure)
        # A placeholder is what an earlier `tight_layout` leaves behind.
        if vars(spacing) == vars(figure.subplotpars if engine else SubplotParams()):
            with warnings.catch_warnings(action="ignore", category=UserWarning):  # If none fits.
                figure.tight_layout()
                figure.tight_layout()  # Titles wrap anew once the axes have changed.


@lru_cache(maxsize=1024)
def wrapped(text: str, font: FontProperties, room: float) -> str:
    """Break some words into lines of at most `room` points, all of about one length."""
    if "\n" in text:
        return "\n".join(wrapped(line, font, room) for line in text.split("\n"))
    if (length := HINTING * _measured(text, font)) <= room:
        return text
    words, space = text.split(" "), _measured("n n", font) - _measured("nn", font)
    widths = [HINTING * (_measured(word, font) + space) for word in words]
    room = min(room, length / ceil(length / room) + max(widths))
    lines, used = [[words[0]]], widths[0]
    for word, needed in zip(words[1:], widths[1:], strict=True):
        if used + needed - space > room:
            lines.append([])
            used = 0
        lines[-1].append(word)
        used += needed
    return "\n".join(map(" ".join, lines))


@lru_cache(maxsize=4096)
def _measured(line: str, font: FontProperties) -> float:
    return text_to_path.get_text_width_height_descent(line, font, ismath=False)[0]
