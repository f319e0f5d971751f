"""`plot.save`: writing a figure to a file."""

import io
from numbers import Real
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure

from cardstats import checks
from cardstats.io.files import AnyPath, as_path, write_atomically
from cardstats.plot import theme
from cardstats.plot._preset import FORMATS

# TrueType fonts stay editable in a PDF. With a fixed salt and no dates, files come out the same.
SAVING: Any = {"pdf.fonttype": 42, "svg.fonttype": "none", "svg.hashsalt": "cardstats"}
SAVING["savefig.bbox"] = "standard"  # "tight" would change the size.
UNDATED = {"pdf": {"CreationDate": None}, "svg": {"Date": None}, "png": {}}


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
