"""`plot.power`: the chance that a test finds a difference, by the number of trials."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from cardstats import checks, stats
from cardstats.plot import canvas, theme
from cardstats.plot._caption import finish
from cardstats.plot._seats import Result
from cardstats.plot.seat_labels import as_shown
from cardstats.plot.subtitles import source_of, subtitle_of
from cardstats.results.chances import Chances
from cardstats.results.tally import Tally

POINTS = 60


@canvas.without_tex
def power(
    model: Result | Mapping[str, Result],
    a: int | str | None = None,
    b: int | str | None = None,
    *,
    power: float = 0.8,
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
    a, b, alpha
        As for `stats.power`.
    power : float, default 0.8
        The chance to mark, with the trials that it takes.
    first_seat, color, palette, ax
        As for `seats`.

    Returns
    -------
    Axes

    Examples
    --------
    >>> import cardstats as cs
    >>> cs.plot.power(cs.solve(cs.ChaseTheAce(10), joint=True), 8, 9).get_title()
    'It takes about 896,000 hands to have an 80% chance of telling the second-to-last seat...'
    """
    models = canvas.labelled("model", model, Tally, Chances)
    needed = [stats.trials_needed(each, a, b, power=power, alpha=alpha) for each in models.values()]
    span = max(1, min(needed) / 30), min(checks.MOST_TRIALS, 5 * max(needed))
    trials = np.unique(np.geomspace(*span, POINTS).astype(np.int64))
    styles = theme.series(list(models), color, palette)

    ax = canvas.axes(ax)
    keys: list[canvas.Entry] = []
    for (name, each), enough, style in zip(models.items(), needed, styles, strict=True):
        counts = sorted({*trials.tolist(), enough})
        chances = stats.power(each, a, b, counts, alpha=alpha)
        (line,) = ax.plot(counts, chances, markevery=[counts.index(enough)], **style)
        amount = f"{canvas.round_count(enough)} {each.trial_name}s"
        keys.append((line, f"{name}: {amount}"))
    chance = f"{100 * power:g}% chance"
    ends = [(canvas.reference(ax, power), chance)]
    first, *others = every = list(models.values())
    if not others:  # The title gives the number.
        keys, drop = [], {"color": theme.accent(ax, color, palette), "markevery": [1]}
        ax.plot(needed * 2, [0, power], marker="D", linewidth=canvas.line_width(), **drop)
    ax.set(ylim=(0, 1.02), yticks=np.linspace(0, 1, 6))
    canvas.percent_axis(ax, f"Chance that a test finds it (p < {alpha:g})")
    canvas.trials_axis(ax, first.trial_name)
    table = as_shown(first.seats, first_seat)
    if a is None:
        task = "showing that the seats differ"
    else:
        other = "the rest" if b is None else table.in_title(checks.seat("b", b, first.labels))
        task = f"telling {table.in_title(checks.seat('a', a, first.labels))} from {other}"
    least, most = map(canvas.round_count, (min(needed), max(needed)))
    amount = f"about {most}" if least == most else f"from {least} to {most}"
    article = "an" if chance[0] == "8" or int(100 * power) in (11, 18) else "a"
    title = f"It takes {amount} {first.trial_name}s to have {article} {chance} of {task}"
    return finish(ax, title, subtitle_of(every), source=source_of(every), ends=ends, keys=keys)
