"""`plot.preset`: figures' sizes. It imports nothing heavy, so that ``--help`` can list them."""

from contextlib import AbstractContextManager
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


SMALL_TEXT = ("xtick.labelsize", "ytick.labelsize", "legend.fontsize")


def preset(name: str) -> AbstractContextManager[None]:
    """Size the figures made inside a ``with`` block, and their text, for where they will appear.

    Parameters
    ----------
    name : {"column", "page", "blog", "slides"}
        A journal column (3.4 inches wide), a full page (7), a blog (7.5) or slides (13.33).

    Examples
    --------
    >>> import cardstats as cs
    >>> with preset("column"):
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
        "figure.constrained_layout.w_pad": text / 144,
        "figure.constrained_layout.h_pad": text / 144,
    }
    return theme.settings(settings | dict.fromkeys(SMALL_TEXT, 0.88 * text))
