"""`plot.save`: writing a figure to a file."""

import io
import warnings
from numbers import Real
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure

from cardstats import checks
from cardstats.io.files import AnyPath, as_path, write_atomically
from cardstats.plot import canvas, theme
from cardstats.plot._preset import FORMATS

# TrueType fonts stay editable in a PDF. With a fixed salt and no dates, files come out the same.
SAVING: Any = {"pdf.fonttype": 42, "svg.fonttype": "none", "svg.hashsalt": "cardstats"}
SAVING["savefig.bbox"] = "standard"  # "tight" would change the size.
UNDATED = {"pdf": {"CreationDate": None}, "svg": {"Date": None}, "png": {}}
NO_FONT = (
    "The font lacks some letters, which are drawn as boxes. Save the figure as SVG, or add a font "
    "that has them to matplotlib's font.family: say, put the line 'font.family: DejaVu Sans, Noto "
    "Sans CJK JP' in a file called matplotlibrc in this folder."
)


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
    >>> cs.plot.save(cs.plot.seats(cs.datasets.blog()), "seats.pdf").name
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
    with theme.settings(SAVING), canvas.missing_letters() as missing:
        whole.savefig(drawn, format=kind, dpi=dpi, metadata=UNDATED[kind])
    if missing and kind != "svg":  # An SVG's text is drawn by its reader's own fonts.
        warnings.warn(NO_FONT, stacklevel=2)
    # The layout starts from where the axes were left, so put them back for the next time.
    for ax, place, in_layout in places:
        ax.set_position(place)
        ax.set_in_layout(in_layout)
    write_atomically(path, drawn.getvalue())
    return path
