"""A strategy sheet, as a page to print."""

import textwrap
from typing import Any

from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from cardstats.errors import BadType

PAGE = (8.27, 11.0)  # In inches: the width of A4 and the height of US Letter, so it fits either.
MARGIN, GAP, ROW = 0.09, 0.014, 0.033  # As parts of the page.
INK, SHADE = "black", "0.92"  # It is for paper, so it ignores the theme.


def sheet(strategy_sheet: Any) -> Figure:
    """Lay out a strategy sheet on one page.

    Parameters
    ----------
    strategy_sheet : StrategySheet
        From `cardstats.strategy_sheet`.

    Returns
    -------
    Figure

    Examples
    --------
    >>> import cardstats as cs
    >>> cs.plot.save(cs.plot.sheet(cs.strategy_sheet(cs.ChaseTheAce(3))), "sheet.pdf").name
    'sheet.pdf'
    """
    if not hasattr(strategy_sheet, "cells"):
        raise BadType(f"plot.sheet needs what strategy_sheet returns, not {strategy_sheet!r:.60}")
    figure = Figure(PAGE, facecolor="white")
    figure.set_layout_engine("none")
    top = _paragraph(figure, 1 - 0.7 * MARGIN, strategy_sheet.title, size=20, weight="bold")
    top = _paragraph(figure, top, strategy_sheet.sentence, size=10) - GAP
    for number, rule in enumerate(strategy_sheet.rules, 1):
        top = _paragraph(figure, top, f"{number}. {rule}", size=12)

    headings, *rows = strategy_sheet.cells
    height = ROW * (len(rows) + 2)
    ax = figure.add_axes((MARGIN, top - GAP - height, 1 - 2 * MARGIN, height))
    ax.set_axis_off()
    table = ax.table([[textwrap.fill(each, 9) for each in headings], *rows], bbox=Bbox.unit())
    table.auto_set_font_size(False)
    for (row, column), cell in table.get_celld().items():
        is_card = row > 0 and column > 0
        size = 14 if is_card and len(cell.get_text().get_text()) < 6 else 9.5
        cell.set(height=1 if row else 2, edgecolor="0.6", facecolor="white" if is_card else SHADE)
        cell.set_text_props(ha="center", size=size, color=INK, parse_math=False, usetex=False)
    top -= height + 3 * GAP
    for note in strategy_sheet.notes:
        top = _paragraph(figure, top, note, size=9.5)
    return figure


def _paragraph(figure: Figure, top: float, words: str, **font: Any) -> float:
    """Write some words across the page from `top` down, and return where the next should start."""
    style: Any = {"color": INK, "parse_math": False, "usetex": False, "linespacing": 1.4}
    text = figure.text(MARGIN, top, words, va="top", **style, **font)
    letters = len(words) * (1 - 2 * MARGIN) * figure.bbox.width / text.get_window_extent().width
    text.set_text(textwrap.fill(words, int(0.97 * letters)))
    return top - text.get_window_extent().height / figure.bbox.height - GAP
