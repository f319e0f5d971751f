"""`plot.preset`: figures' sizes. It imports nothing heavy, so that ``--help`` can list them."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from cardstats import checks

# Width and height in inches, and the size of text in points.
PRESETS = {
    "column": (3.4, 2.8, 8),
    "page": (7.0, 4.2, 9),
    "blog": (7.5, 4.8, 11),
    "slides": (13.33, 7.5, 20),
}
FORMATS = ("png", "pdf", "svg")

CAPTIONED = ContextVar("captioned", default=True)
SMALL_TEXT = ("xtick.labelsize", "ytick.labelsize", "legend.fontsize")
MARGINS = ("figure.constrained_layout.w_pad", "figure.constrained_layout.h_pad")
SPACING = ("axes.labelpad", *(f"{x}tick.major.{part}" for x in "xy" for part in ("pad", "size")))


@contextmanager
def preset(name: str, captions: bool = True) -> Iterator[None]:
    """Size the figures made inside a ``with`` block, and their text, for where they will appear.

    Parameters
    ----------
    name : {"column", "page", "blog", "slides"}
        A journal column (3.4 inches wide), a full page (7), a blog (7.5) or slides (13.33).
    captions : bool, default True
        With False, figures get no title, subtitle, note or source, since a journal sets its own.

    Examples
    --------
    >>> import cardstats as cs
    >>> with cs.plot.preset("column"):
    ...     ax = cs.plot.seats(cs.datasets.blog())
    >>> float(ax.figure.get_figwidth())
    3.4
    """
    from cardstats.plot import theme  # It brings in matplotlib.

    width, height, text = PRESETS[checks.one_of("preset", name, list(PRESETS))]
    settings: Any = {
        "figure.figsize": (width, height),
        "savefig.bbox": "standard",
        "font.size": text,
        "axes.titlesize": 1.1 * text,
        "axes.labelsize": text,
        "lines.markersize": 0.55 * text,
        "lines.linewidth": 0.13 * text,
        "axes.linewidth": 0.07 * text,
    }
    settings |= dict.fromkeys(SMALL_TEXT, 0.88 * text) | dict.fromkeys(MARGINS, text / 144)
    if not checks.flag("captions", captions):  # The journal's page supplies the white space.
        settings |= dict.fromkeys(MARGINS, 1 / 72) | dict.fromkeys(SPACING, text / 4)
    before = CAPTIONED.set(bool(captions))
    try:
        with theme.settings(settings):
            yield
    finally:
        CAPTIONED.reset(before)
