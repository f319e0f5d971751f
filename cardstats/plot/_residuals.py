"""A figure of how far counts are from a model."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from cardstats.plot import canvas, theme
from cardstats.plot._caption import finish
from cardstats.plot.seat_labels import as_shown, seat_axis
from cardstats.results.seats import Seats
from cardstats.results.wording import listed
from cardstats.stats.goodness_of_fit import Fit
from cardstats.stats.verdicts import evidence


@canvas.without_tex
def residuals(
    fits: Fit | Mapping[str, Fit],
    *,
    first_seat: int = 0,
    labels: Sequence[object] | None = None,
    color: Any = None,
    palette: Any = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw how far a tally is from each of several models, seat by seat.

    Parameters
    ----------
    fits : result of `stats.fit`, or a mapping of models' names to them
    first_seat, labels, color, palette, ax
        As for `seats`.

    Returns
    -------
    Axes

    Examples
    --------
    >>> import cardstats as cs
    >>> missed = cs.stats.fit(cs.datasets.blog(), cs.solve(cs.ChaseTheAce(10), joint=True))
    >>> cs.plot.residuals({"the rules": missed}).get_title()
    'The counts miss the rules by up to 47 standard errors'
    """
    named = canvas.labelled("fits", fits, Fit, unlabelled="the model")
    widest = max(named.values(), key=lambda each: len(each.labels))
    players = len(widest.labels)
    table = as_shown(Seats.labelled(widest.labels, widest.dealer is not None), first_seat, labels)
    styles = theme.series(list(named), color, palette)
    ax = canvas.axes(ax)
    ends: list[canvas.Entry] = []
    for (name, each), style in zip(named.items(), styles, strict=True):
        (line,) = ax.plot(each.residuals, markersize=canvas.marker_size(ax, players), **style)
        ends.append((line, f"against {name}"))
    ax.axhspan(-2, 2, color=theme.faded(ax, 0.15), zorder=0, linewidth=0)
    ax.set_ylabel("Counts minus model\n(standard errors)")
    seat_axis(ax, table)
    title = f"The counts {listed([_distance(name, each) for name, each in named.items()])}"
    note = "Chance alone usually keeps a seat inside the grey band."
    return finish(ax, title, f"{players} seats", note, ends=ends)


def _distance(name: str, fit: Fit) -> str:
    """Say how far the counts are from a model, calling it a miss only if that is clear."""
    worst = np.abs(fit.residuals).max()
    if np.isinf(fit.log10_pvalue):
        return f"are impossible under {name}"
    if evidence(fit.log10_pvalue) == "clear":
        return f"miss {name} by up to {worst:.{int(worst < 10)}f} standard errors"
    return f"are within {np.ceil(10 * worst) / 10:.1f} standard errors of {name}"
