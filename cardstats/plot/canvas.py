"""The look that all the figures share. Nothing here changes matplotlib's settings."""

import textwrap
from collections.abc import Sequence
from math import ceil
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colorbar import Colorbar
from matplotlib.ticker import PercentFormatter
from matplotlib.transforms import ScaledTranslation

from cardstats.results.wording import printable

# Okabe and Ito's colour-blind safe palette. Series differ in shape too, for greyscale.
INK, GREY, PALE, DEALER = "#222222", "#777777", "#dddddd", "#D55E00"
COLOURS = (INK, "#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", DEALER)
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*")
LETTER_WIDTH, LINE_HEIGHT = 0.6, 1.25  # In font sizes.
MOST_LINES = 4  # Names that need more than this are turned on their sides.


def axes(ax: Axes | None) -> Axes:
    """Return `ax`, or the axes of a new figure."""
    if ax is None:
        import matplotlib.pyplot as plt

        ax = plt.figure(layout="constrained").add_subplot()
    ax.spines[["top", "right"]].set_visible(False)
    # Ticks are made when drawn, which may be after a preset has ended.
    ax.tick_params(labelsize=text_size())
    ax.set_axisbelow(True)
    return ax


def text_size() -> float:
    """Return the size of small text, in points."""
    return 0.9 * mpl.rcParams["font.size"]


def line_width() -> float:
    """Return a width of line that suits the text."""
    return mpl.rcParams["font.size"] / 10


def series(number: int, size: float) -> dict[str, Any]:
    """Return the colour and marker of the n-th series."""
    colour, marker = COLOURS[number % len(COLOURS)], MARKERS[number % len(MARKERS)]
    return {"color": colour, "marker": marker, "markersize": size, "linewidth": line_width()}


def width(ax: Axes) -> float:
    """Return the width of the axes, in points."""
    return ax.bbox.width * 72 / ax.figure.dpi


def letters(ax: Axes, size: float | None = None) -> int:
    """Estimate how many letters fit across the axes."""
    return max(12, int(width(ax) / (LETTER_WIDTH * (size or text_size()))))


def marker_size(ax: Axes, across: float) -> float:
    """Return a size at which this many markers fit side by side."""
    return min(mpl.rcParams["lines.markersize"], 0.85 * width(ax) / across)


def title(ax: Axes, text: str) -> None:
    """Give the axes a title, in lines of even length that fit."""
    size = 1.1 * mpl.rcParams["font.size"]
    text, room = printable(text), letters(ax, 0.93 * size)
    lines = len(textwrap.wrap(text, room))
    evenly = next(w for w in range(len(text) // lines, 999) if len(textwrap.wrap(text, w)) <= lines)
    ax.set_title(textwrap.fill(text, evenly), fontsize=size, parse_math=False)


def as_typed(label: object) -> str:
    """Return a user's label with its line breaks, but nothing that would break an SVG."""
    return "\n".join(map(printable, str(label).splitlines()))


def capital(text: str) -> str:
    """Capitalise the first letter only."""
    return text[0].upper() + text[1:]


def legend(ax: Axes, entries: Sequence[tuple[Any, str]], below: float = 2) -> None:
    """Add a legend, its labels drawn as typed, under `below` lines of the axis's own labels."""
    handles, labels = [each for each, _ in entries], [as_typed(label) for _, label in entries]
    drop = ScaledTranslation(
        0, -(LINE_HEIGHT * below + 0.7) * text_size() / 72, ax.figure.dpi_scale_trans
    )
    columns = next(
        (
            columns
            for columns in range(len(labels), 1, -1)
            if sum(max(map(len, column)) + 4 for column in np.array_split(labels, columns))
            <= 1.1 * letters(ax)
        ),
        1,
    )
    drawn = ax.legend(
        handles,
        labels,
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        bbox_transform=ax.transAxes + drop,
        ncols=columns,
        frameon=False,
        fontsize=text_size(),
        borderpad=0,
        handlelength=1.4,
        handletextpad=0.4,
        columnspacing=1.0,
    )
    for text in drawn.get_texts():
        text.set_parse_math(False)


def percent_axis(ax: Axes, label: str) -> None:
    """Mark the vertical axis in percent, with a pale grid."""
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.set_ylabel(label)
    ax.grid(axis="y", color=PALE, linewidth=line_width() / 2)


def colour_bar(ax: Axes, mesh: ScalarMappable, label: str, **options: Any) -> Colorbar:
    """Add a colour bar as a child of `ax`, so that no other axes are made or moved."""
    bar = ax.figure.colorbar(mesh, cax=ax.inset_axes((1.02, 0, 0.035, 1)), **options)
    bar.set_label(label, fontsize=text_size())
    bar.ax.tick_params(labelsize=text_size())
    return bar


def thinned(ax: Axes, places: Sequence[int], labels: Sequence[str]) -> tuple[list[int], list[str]]:
    """Keep as many evenly spaced ticks as fit, and always the last."""
    room = letters(ax) / len(places)
    needed = max(map(len, labels[:-1] or labels)) + 2
    step = next(step for step in (1, 2, 5, 10, 20, 50) if step * room >= needed or step == 50)
    clearance = ceil((needed + max(map(len, labels[-1].split()))) / 2 / room) if step > 1 else 1
    kept = [*range(0, len(places) - clearance, step), len(places) - 1]
    return [places[i] for i in kept], [labels[i] for i in kept]


def seat_axis(ax: Axes, seats: Sequence[int], players: int, names: Sequence[str] = ()) -> float:
    """Label the horizontal axis with seats, and return the height of the labels in lines."""
    ax.set_xlim(min(seats) - 0.6, max(seats) + 0.6)
    if not names:
        labels = [f"{seat}\ndealer" if seat == players - 1 else str(seat) for seat in seats]
        ax.set_xticks(*thinned(ax, seats, labels))
        ax.set_xlabel("Seat, in playing order", labelpad=0)
        return 3
    names, room = list(map(printable, names)), max(1, letters(ax) // len(seats) - 1)
    upright = [textwrap.wrap(names[seat], room, break_long_words=False) for seat in seats]
    lines = max(map(len, upright))
    if lines <= MOST_LINES and all(len(line) <= room for name in upright for line in name):
        ax.set_xticks(seats, list(map("\n".join, upright)), parse_math=False)
        return lines
    size = min(text_size(), width(ax) / len(seats))
    shown = [textwrap.fill(names[seat], 15) if room > 3 else names[seat] for seat in seats]
    ax.tick_params(axis="x", labelsize=size)
    ax.set_xticks(seats, shown, parse_math=False, rotation=90)
    tallest = max(label.get_window_extent().height for label in ax.get_xticklabels())
    return tallest * 72 / ax.figure.dpi / (LINE_HEIGHT * text_size())
