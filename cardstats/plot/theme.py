"""Colours, taken from the caller or else from the theme that is active."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import cycle, islice
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import Colormap, LinearSegmentedColormap, is_color_like, to_rgb, to_rgba
from matplotlib.patheffects import withStroke

from cardstats.errors import BadValue

# Okabe and Ito's colour-blind safe palette. Series differ in shape too, for greyscale.
OKABE_ITO = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#56B4E9", "#777777", "#E69F00")
BELOW_AND_ABOVE = ("#1B7837", "#762A83")  # ColorBrewer's green and purple, which are safe too.
MARKERS = ("o", "s", "^", "v", "P", "X", "*", "<", ">")


def is_default(*settings: Any) -> bool:
    """Say whether the user has left these of matplotlib's settings alone."""
    return all(mpl.rcParams[name] == mpl.rcParamsDefault[name] for name in settings)


@contextmanager
def settings(values: Mapping[Any, Any]) -> Iterator[None]:
    """Change some of matplotlib's settings for a while.

    `rc_context` would put back all of them, including those that Jupyter makes as the first figure
    is opened, and later figures would then not be shown.
    """
    before = {name: mpl.rcParams[name] for name in values}
    try:
        mpl.rcParams.update(values)
        yield
    finally:
        mpl.rcParams.update(before)


def ink(ax: Axes) -> Any:
    """Return the colour of text on these axes."""
    return ax.xaxis.label.get_color()


def paper(ax: Axes) -> Any:
    """Return the colour behind the marks. On a clear background it is the opposite of the ink."""
    backgrounds = ax.get_facecolor(), ax.figure.get_facecolor()
    solid = (to_rgb(each) for each in backgrounds if to_rgba(each)[3])
    return next(solid, tuple(1 - np.array(to_rgb(ink(ax)))))


def faded(ax: Axes, strength: float, colour: Any = None) -> Any:
    """Mix a colour, by default the ink, with the background. A `strength` of 1 leaves it whole."""
    full = np.array(to_rgb(ink(ax) if colour is None else colour))
    return tuple(strength * full + (1 - strength) * np.array(paper(ax)))


def muted(ax: Axes) -> Any:
    """Return the colour of the lesser words."""
    return faded(ax, 0.7)


def as_text(ax: Axes, colour: Any) -> Any:
    """Mix some ink into a mark's colour, so that words in it can be read."""
    return tuple(0.7 * np.array(to_rgb(colour)) + 0.3 * np.array(to_rgb(ink(ax))))


def halo(ax: Axes, width: float) -> list[Any]:
    """Return the path effects that keep a line this wide in view where it crosses a bar."""
    return [withStroke(linewidth=2 * width, foreground=paper(ax), alpha=0.7)]


def colours(names: Sequence[Hashable], color: Any, palette: Any) -> list[Any]:
    """Return a colour for each series: all `color`, or from a `palette` as seaborn reads it."""
    if color is not None and palette is not None:
        raise BadValue("give color or palette, not both")
    if color is not None:
        if not is_color_like(color):
            raise BadValue(f"color must be one of matplotlib's colours, not {color!r:.60}")
        return [color] * len(names)
    if isinstance(palette, Mapping):
        if any(name == "" or isinstance(names, range) for name in names):
            raise BadValue(
                "this figure has no labelled series, so give palette as a list or a name"
            )
        if missing := [name for name in names if name not in palette]:
            raise BadValue(f"palette has no colour for {missing[0]!r}")
        return [palette[name] for name in names]
    if isinstance(palette, Colormap):
        return list(palette(np.linspace(0, 1, len(names) + 2)[1:-1]))
    if isinstance(palette, list | tuple) and not palette:
        raise BadValue("palette must have at least one colour")
    if palette is not None:
        import seaborn  # It is slow to import, and most figures do without it.

        return list(seaborn.color_palette(palette, len(names)))
    chosen = _themed()
    if len(chosen) > len(names):  # The second colour is kept for the accent.
        del chosen[1:2]
    return list(islice(cycle(chosen), len(names)))


def _themed() -> list[Any]:
    themed = mpl.rcParams["axes.prop_cycle"].by_key().get("color")
    return list(themed if themed and not is_default("axes.prop_cycle") else OKABE_ITO)


def accent(ax: Axes, color: Any, palette: Any, series: int = 1) -> Any:
    """Return the colour of what the title names, which is none of so many series' colours."""
    if color is not None or isinstance(palette, Mapping):
        return ink(ax)
    if palette is not None:
        return colours(range(2), None, palette)[1] if series == 1 else ink(ax)
    return _themed()[1] if len(_themed()) > series else ink(ax)


def series(names: Sequence[Hashable], color: Any, palette: Any) -> list[dict[str, Any]]:
    """Return a colour and a marker for each series."""
    pairs = zip(colours(names, color, palette), cycle(MARKERS))
    return [{"color": colour, "marker": marker} for colour, marker in pairs]


def shades(ax: Axes, color: Any, palette: Any, diverging: bool = False) -> Colormap:
    """Return a scale from the background to one colour, or between two; or the `palette`'s own."""
    if isinstance(palette, Colormap) and color is None:
        return palette
    steps = len(palette) if isinstance(palette, list | tuple) else 32
    if palette is not None and steps != 1:
        return LinearSegmentedColormap.from_list("palette", colours(range(steps), color, palette))
    first, second = colours(range(2), color, palette)
    if color is not None or palette is not None:  # There is only the one colour.
        below, above = faded(ax, 0.7), first
    else:
        below, above = BELOW_AND_ABOVE if is_default("axes.prop_cycle") else (first, second)
    ends = [below, faded(ax, 0.05), above] if diverging else [faded(ax, 0.08, first), first]
    return LinearSegmentedColormap.from_list("theme", ends)


def readable_on(colour: Any) -> str:
    """Return black or white, whichever shows better on a colour."""
    from seaborn.utils import relative_luminance

    return "black" if relative_luminance(colour) > 0.25 else "white"
