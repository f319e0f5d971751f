"""A figure of how long games last."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from cardstats.errors import BadValue
from cardstats.plot import canvas, theme
from cardstats.plot._caption import finish
from cardstats.plot.subtitles import source_of, subtitle_of
from cardstats.results.tally import Tally

SHOWN = 0.999  # The axis ends once this fraction of games have.
MARKERS_PER_LINE = 25


@canvas.without_tex
def lengths(
    tally: Tally | Mapping[str, Tally],
    *,
    color: Any = None,
    palette: Any = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw the distribution of the number of draws or hands in a game.

    Parameters
    ----------
    tally : Tally, or a mapping of labels to them
        Of `OldMaid` or `Knockout`.
    color, palette, ax
        As for `seats`.

    Returns
    -------
    Axes

    Examples
    --------
    >>> import cardstats as cs
    >>> cs.plot.lengths(cs.simulate(cs.OldMaid(), 1e5, rng=1)).get_title()
    'A game lasts 31 draws on average'
    """
    tallies = canvas.labelled("tally", tally, Tally)
    histograms, units = {}, set()
    for name, each in tallies.items():
        if each.game is None or each.lengths is None:
            raise BadValue("only a simulated game of several draws or hands has lengths")
        histograms[name] = each.lengths / each.lengths.sum()
        units.add(each.game.length_name or "")
    end = max(int(np.searchsorted(shares.cumsum(), SHOWN)) for shares in histograms.values()) + 1

    styles = theme.series(list(tallies), color, palette)
    ax = canvas.axes(ax)
    keys, size = [], canvas.marker_size(ax, 3 * MARKERS_PER_LINE)
    for (name, shares), style in zip(histograms.items(), styles, strict=True):
        every = 1 + end // MARKERS_PER_LINE
        (line,) = ax.plot(shares[: end + 1], markevery=every, markersize=size, **style)
        if name != "":
            keys.append((line, str(name)))
    unit = " or ".join(sorted(units))
    ax.set(xlim=(0, end), xlabel=f"{unit.capitalize()} in a game")
    canvas.whole_ticks(ax.xaxis)
    canvas.from_zero(ax)
    canvas.percent_axis(ax, "Games of that length")
    means = [each.mean_length or 0 for each in tallies.values()]
    least, most = (f"{mean:.{int(max(means) < 20)}f}" for mean in (min(means), max(means)))
    amount = most if least == most else f"from {least} to {most}"
    title, results = f"A game lasts {amount} {unit} on average", list(tallies.values())
    # All the lines end at nothing, so a key tells them apart better than labels there would.
    return finish(ax, title, subtitle_of(results), source=source_of(results), keys=keys)
