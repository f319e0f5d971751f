"""What `plot.sweep` draws when the games differ in a rule, and not in their seats."""

from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from cardstats.plot import canvas, theme
from cardstats.plot._seats import pick_out
from cardstats.plot.seat_labels import seat_axis
from cardstats.plot.sweeps import HOLLOW, finish_sweep, sweep_seats, swept_line
from cardstats.results.chances import SAME_RATE
from cardstats.results.escaping import printable
from cardstats.results.seats import Seats
from cardstats.results.wording import listed, words_for
from cardstats.stats.sweeps import with_simultaneous_limits

MOST_NAMED = 3  # Labels in a title.
MOST_LABELLED = 6  # Seats. Those of a larger table are shades of one scale.


def rates_by_rule(
    rates: pd.DataFrame, first_seat: int, color: Any, palette: Any, ax: Axes | None
) -> Axes:
    """Draw a line for each seat: its rate against the label."""
    rates, players = with_simultaneous_limits(rates), int(rates["players"].iloc[0])
    order, labels = pd.factorize(rates["label"], use_na_sentinel=False)
    are_numbers = all(isinstance(x, Real) and not isinstance(x, bool) for x in labels.tolist())
    are_numbers = are_numbers and bool(np.isfinite(labels.to_numpy(float)).all())
    rates = rates.assign(x=rates["label"].astype(float) if are_numbers else order).sort_values("x")
    seats = sweep_seats(rates, first_seat)
    names = list(map(seats.name, range(players)))
    if players > MOST_LABELLED and color is None and palette is None:
        palette = "viridis"
    styles = theme.series(names, color, palette)

    ax = canvas.axes(ax)
    size, ends = canvas.marker_size(ax, 1.5 * len(labels)), []
    joined = "-" if are_numbers else ":"
    for (_, own), name, style in zip(rates.groupby("seat"), names, styles, strict=True):
        look = style | {"markersize": size, "linestyle": joined}
        line = swept_line(ax, own["x"], own[["rate", "low", "high"]], own["exact"], look)
        ends.append((line, name))
    shown = np.linspace(0, players - 1, min(players, MOST_LABELLED)).round().astype(int)
    title, fairest = _fairest(rates)
    steps = np.diff(rates["x"].unique())
    for place in fairest:
        pick_out(ax, place, theme.accent(ax, color, palette, players), 0.6 * min(steps, default=1))
    canvas.percent_axis(ax, f"How often each seat {words_for(rates['event']).does}")
    if not are_numbers:
        seat_axis(ax, Seats(tuple(map(printable, labels))))
    elif (rates["x"] % 1 == 0).all():
        canvas.whole_ticks(ax.xaxis)
    ax.set_xlabel("Rule")
    note = "" if rates["exact"].all() else HOLLOW
    return finish_sweep(ax, rates, title, note, ends=[ends[seat] for seat in shown])


def _fairest(rates: pd.DataFrame) -> tuple[str, list[float]]:
    """Name every label that could have the smallest gap between its highest and lowest seats.

    Return the places of those that are named, too.
    """
    tables = rates.groupby("x")
    least = (tables["low"].max() - tables["high"].min()).clip(lower=0)
    most = tables["high"].max() - tables["low"].min()
    fairest = tables["label"].first(skipna=False)[least <= most.min() + SAME_RATE]
    names = list(map(printable, fairest))
    places = fairest.index.tolist() if len(names) <= MOST_NAMED else []
    exact = rates["exact"].all()
    if len(names) > MOST_NAMED and exact:
        which = f"{len(names)} rules are equally fair"
    elif len(names) > MOST_NAMED:
        which = f"Any of {len(names)} rules could be the fairest"
    elif exact and len(names) > 1:
        which = f"Of these rules the fairest are {listed(names)}"
    else:
        which = f"Of these rules the fairest is {listed(names, 'or')}"
    if most.min() <= SAME_RATE:
        return f"{which}, with all seats alike", places
    gap = f"{100 * most.min():.2f}" if exact else f"at most {np.ceil(1e4 * most.min()) / 100:.2f}"
    return f"{which}, with a gap of {gap} points between the highest seat and the lowest", places
