"""Sizing figures for where they will appear, and writing them to files."""

import io
from contextlib import AbstractContextManager
from numbers import Real
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure

from cardstats import checks
from cardstats.files.atomic import write_atomically
from cardstats.files.paths import AnyPath, as_path
from cardstats.plot import theme
from cardstats.plot.presets import FORMATS, PRESETS

# TrueType fonts stay editable in a PDF. With a fixed salt and no dates, files come out the same.
SAVING: Any = {"pdf.fonttype": 42, "svg.fonttype": "none", "svg.hashsalt": "cardstats"}
SAVING["savefig.bbox"] = "standard"  # "tight" would change the size.
SMALL_TEXT = ("xtick.labelsize", "ytick.labelsize", "legend.fontsize")
UNDATED = {"pdf": {"CreationDate": None}, "svg": {"Date": None}, "png": {}}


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


def save(figure: Figure | Axes, path: AnyPath, *, dpi: float = 300) -> Path:
    """Write a figure at its own size. The same figure always gives the same bytes.

    Parameters
    ----------
    figure : Figure, Axes or seaborn grid
    path : path
        Ending in ``.png``, ``.pdf`` or ``.svg``. Missing folders are made.
    dpi : float, default 300
        The resolution of a PNG.

    Returns
    -------
    Path

    Examples
    --------
    >>> import cardstats as cs
    >>> save(cs.plot.seats(cs.datasets.blog()), "seats.pdf").name
    'seats.pdf'
    """
    drawn_on = getattr(figure, "figure", figure)
    checks.instance("figure", drawn_on, Figure, SubFigure)
    checks.instance("dpi", dpi, Real)
    path, whole = as_path(path), drawn_on.get_figure(root=True)
    assert isinstance(whole, Figure)
    kind = checks.one_of("the file's ending", path.suffix.lower().lstrip("."), FORMATS)
    places = [(ax, ax.get_position(original=True), ax.get_in_layout()) for ax in whole.axes]
    drawn = io.BytesIO()  # A figure that fails to draw must not cost the file that it replaces.
    with theme.settings(SAVING):
        whole.savefig(drawn, format=kind, dpi=dpi, metadata=UNDATED[kind])
    # The layout starts from where the axes were left, so put them back for the next time.
    for ax, place, in_layout in places:
        ax.set_position(place)
        ax.set_in_layout(in_layout)
    write_atomically(path, drawn.getvalue())
    return path
