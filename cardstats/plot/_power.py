"""`plot.power`: the chance that a test finds a difference, by the number of trials."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from cardstats import checks, stats
from cardstats.plot import canvas, theme
from cardstats.plot._seats import Result
from cardstats.plot.seat_labels import seats_of
from cardstats.results.chances import Chances
from cardstats.results.tally import Tally

USUAL_POWER, POINTS = 0.8, 60


@canvas.without_tex
def power(
    model: Result | Mapping[str, Result],
    a: int | str | None = None,
    b: int | str | None = None,
    *,
    alpha: float = 0.05,
    first_seat: int = 0,
    color: Any = None,
    palette: Any = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw the chance that a test finds a model's difference, against the number of trials.

    Parameters
    ----------
    model : Chances, Tally, or a mapping of labels to them
        The title is about the first.
    a, b, alpha
        As for `stats.power`.
    first_seat, color, palette, ax
        As for `seats`.

    Returns
    -------
    Axes

    Examples
    --------
    >>> import cardstats as cs
    >>> power(cs.solve(cs.ChaseTheAce(10), joint=True), 8, 9).get_title()
    'Telling seat 8 from the dealer four times in five takes about 896,000 hands'
    """
    models = canvas.labelled("model", model, Tally, Chances)
    needed = [stats.trials_needed(each, a, b, alpha=alpha) for each in models.values()]
    span = max(1, min(needed) / 30), min(checks.MOST_TRIALS, 5 * max(needed))
    trials = np.unique(np.geomspace(*span, POINTS).astype(np.int64))
    styles = theme.series(list(models), color, palette)

    ax = canvas.axes(ax)
    entries: list[canvas.Entry] = []
    for (name, each), enough, style in zip(models.items(), needed, styles, strict=True):
        counts = sorted({*trials.tolist(), enough})
        chances = stats.power(each, a, b, counts, alpha=alpha)
        (line,) = ax.plot(counts, chances, markevery=[counts.index(enough)], **style)
        amount = f"{canvas.round_count(enough)} {each.trial_name}s"
        entries.append((line, f"{name}: {amount}" if name else amount))
    style = {"color": theme.ink(ax), "linewidth": canvas.line_width(), "linestyle": ":"}
    entries.append((ax.axhline(USUAL_POWER, **style), "four times in five"))
    (name, first), *others = models.items()
    ax.set(ylim=(0, 1.02), yticks=np.linspace(0, 1, 6))
    canvas.percent_axis(ax, f"Chance of p < {alpha:g}")
    canvas.trials_axis(ax, first.trial_name)
    table = seats_of(first, first_seat)
    if a is None:
        task = "showing that the seats differ"
    else:
        other = "the rest" if b is None else table.name(checks.seat("b", b, first.labels))
        task = f"telling {table.name(checks.seat('a', a, first.labels))} from {other}"
    finding = f"{task} four times in five takes about "
    finding += f"{canvas.round_count(needed[0])} {first.trial_name}s"
    return canvas.finish(ax, f"{name}: {finding}" if others else canvas.capital(finding), entries)
