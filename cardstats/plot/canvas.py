"""The axes, title and legend that all the figures share. Nothing here changes the settings."""

import textwrap
import warnings
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, partial, wraps
from math import ceil
from typing import Any, TypeVar

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.gridspec import SubplotParams
from matplotlib.layout_engine import PlaceHolderLayoutEngine
from matplotlib.text import Text
from matplotlib.textpath import text_to_path
from matplotlib.ticker import Formatter, MaxNLocator, StrMethodFormatter

from cardstats import checks
from cardstats.errors import BadValue
from cardstats.plot import theme
from cardstats.results.wording import printable

Entry = tuple[Any, str]  # A mark, and what the legend says of it.
Plot = TypeVar("Plot", bound=Callable[..., Axes])
# The parts of the axes' height above which a legend is set in smaller type, and may cover data.
USUAL_HEADROOM, MOST_HEADROOM = 0.2, 0.5
SMALLEST_TYPE = 6.5  # In points.
LETTERS_ACROSS, LINES_DOWN = 28, 24  # A panel must be this many times the size of its type.
HINTING = 1.03  # Drawn text can be this much wider than its outline.


def without_tex(plot: Plot) -> Plot:
    """Draw with TeX switched off, since it would read the % and $ in labels as commands."""

    @wraps(plot)
    def plain(*arguments: Any, **options: Any) -> Axes:
        with theme.settings({"text.usetex": False}):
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


def _panel(ax: Axes) -> tuple[float, float]:
    """Return the width and height, in points, that the axes and their labels have between them."""
    place, box = ax.get_subplotspec(), ax.figure.bbox
    if place is None:
        return 1.3 * width(ax), 1.3 * ax.bbox.height * 72 / ax.figure.dpi
    place = place.get_topmost_subplotspec()
    grid, to_points = place.get_gridspec(), 72 / ax.figure.dpi
    across, down = np.array(grid.get_width_ratios()), np.array(grid.get_height_ratios())
    return (
        to_points * box.width * across[place.colspan].sum() / across.sum(),
        to_points * box.height * down[place.rowspan].sum() / down.sum(),
    )


def _largest_type(ax: Axes) -> float:
    across, down = _panel(ax)
    return max(SMALLEST_TYPE, min(across / LETTERS_ACROSS, down / LINES_DOWN))


def fit_type(ax: Axes, panel: Axes) -> None:
    """Make the labels of some axes, such as a colour bar's, no larger than a panel has room for."""
    largest = _largest_type(panel)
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


def from_zero(ax: Axes) -> None:
    """Start the vertical axis at 0, and still let it grow to fit a panel that shares it."""
    ax.update_datalim([(0, 0)], updatex=False)
    ax.lines[0].sticky_edges.y.append(0)
    ax.autoscale_view()


def finish(ax: Axes, title: str, entries: Sequence[Entry] = ()) -> Axes:
    """Add the title, and a legend inside the axes, above the data."""
    heading = ax.set_title(printable(title).replace("$", r"\$"), parse_math=True, usetex=False)
    heading.set_fontsize(
        min(1.2 * _largest_type(ax), heading.get_fontproperties().get_size_in_points())
    )
    for text, side in (heading, "width"), (ax.xaxis.label, "width"), (ax.yaxis.label, "height"):
        # matplotlib wraps text to the figure, and has no public way to wrap it to a panel.
        text.set_wrap(True)
        text._get_wrap_line_width = partial(_room, ax, text, side)  # type: ignore[attr-defined]
    _lay_out(ax)  # So that the legend is measured against the axes' final size.
    if entries:
        _legend(ax, entries)
    return ax


def _lay_out(ax: Axes) -> None:
    """Make room for the labels, unless the user has placed the axes themselves."""
    figure: Any = ax.get_figure(root=True)
    engine, place = figure.get_layout_engine(), ax.get_subplotspec()
    if engine and not isinstance(engine, PlaceHolderLayoutEngine):
        engine.execute(figure)
    elif place and all(each.get_subplotspec() for each in figure.axes):
        spacing = place.get_topmost_subplotspec().get_gridspec().get_subplot_params(figure)
        # A placeholder is what an earlier `tight_layout` leaves behind.
        if vars(spacing) == vars(figure.subplotpars if engine else SubplotParams()):
            with warnings.catch_warnings(action="ignore", category=UserWarning):  # If none fits.
                figure.tight_layout()
                figure.tight_layout()  # Titles wrap anew once the axes have changed.


def _room(ax: Axes, text: Text, side: str) -> float:
    """Return the width at which to wrap a text: the axes', or less if that evens out its lines."""
    # Wrapping leaves the axes less room, so going by them alone could squeeze them to nothing.
    least = 0.7 * _panel(ax)[side == "height"] * ax.figure.dpi / 72
    room, words = max(least, getattr(ax.bbox, side)), text.get_text()
    if "\n" in words or not words.strip():
        return room
    length = _measured(words, text.get_fontproperties().copy()) * ax.figure.dpi / 72
    lines = ceil(HINTING * length / room)
    longest_word = length * max(map(len, words.split())) / len(words)
    return min(room, length / lines + longest_word)


@lru_cache
def _measured(line: str, font: FontProperties) -> float:
    return text_to_path.get_text_width_height_descent(line, font, ismath=False)[0]


def _legend(ax: Axes, entries: Sequence[Entry]) -> None:
    handles, labels = [mark for mark, _ in entries], [as_typed(label) for _, label in entries]
    for place, label in enumerate(labels):
        if (too_wide := text_width(ax, label) / (0.75 * width(ax))) > 1:
            labels[place] = textwrap.fill(label, max(8, int(len(label) / too_wide)))
    style: Any = {"edgecolor": "none", "facecolor": theme.paper(ax), "loc": "upper left"}
    style |= {"handlelength": 1.4, "handletextpad": 0.5, "columnspacing": 1, "borderaxespad": 0.2}
    themed = FontProperties(size=mpl.rcParams["legend.fontsize"]).get_size_in_points()
    usual = 0.9 * tick_size(ax) if theme.is_default("legend.fontsize") else themed
    usual = min(usual, _largest_type(ax))
    for size in usual, 0.85 * usual:
        for columns in range(min(6, len(labels)), 0, -1):
            legend = ax.legend(handles, labels, ncols=columns, fontsize=size, **style)
            for text in legend.get_texts():
                text.set_parse_math(False)
            if (box := legend.get_window_extent()).width <= 0.97 * ax.bbox.width:
                break
        if box.height <= USUAL_HEADROOM * ax.bbox.height or size < 1.15 * SMALLEST_TYPE:
            break
    legend.set_in_layout(False)
    _add_headroom(ax, min(MOST_HEADROOM, box.height / ax.bbox.height + 0.03))


def _add_headroom(ax: Axes, part: float) -> None:
    """Extend the vertical axis so that its top `part` is empty."""
    bottom, top = ax.get_ylim()
    if ax.get_autoscaley_on():  # Leave it on, for a panel that shares the axis.
        ax.update_datalim([(0, bottom + (ax.dataLim.y1 - bottom) / (1 - part))], updatex=False)
        ax.autoscale_view()
    else:
        ax.set_ylim(bottom, bottom + (top - bottom) / (1 - part))
