"""`plot.gaps`: the gap between two seats, by the size of the table."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from cardstats import stats
from cardstats.plot import canvas
from cardstats.plot.sweeps import MOST_SPANS, finish_sweep, lines_by_label, spans_of, sweep_seats
from cardstats.results.chances import SAME_RATE
from cardstats.results.wording import listed, words_for
from cardstats.stats.sweeps import with_simultaneous_limits


@canvas.without_tex
def gaps(
    rates: pd.DataFrame,
    a: int = -2,
    b: int = -1,
    *,
    first_seat: int = 0,
    color: Any = None,
    palette: Any = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw one seat's rate minus another's against the size of table, with a line for each label.

    Parameters
    ----------
    rates : DataFrame
        From `cardstats.sweep`. Simulated tables get hollow markers, and intervals.
    a, b
        As for `stats.gaps`.
    first_seat, color, palette, ax
        As for `seats`.

    Returns
    -------
    Axes

    Examples
    --------
    >>> import cardstats as cs
    >>> rates = cs.sweep({"stated rules": [cs.ChaseTheAce(n) for n in range(2, 11)]})
    >>> cs.plot.gaps(rates).get_title()
    'The second-to-last seat loses more often than the dealer with 6 to 10 players, and less often
    with 2 to 5'
    """
    found, seats = stats.gaps(rates, a, b), sweep_seats(rates, first_seat)
    first, second = seats.name(int(a)), seats.name(int(b))
    ax, ends = lines_by_label(found, 100 * found[["gap", "low", "high"]], color, palette, ax)
    canvas.reference(ax, 0)
    which = " minus ".join(name.removeprefix("the ") for name in (first, second))
    ax.set_ylabel(f"{canvas.capital(which)}\n(percentage points)")
    # The title speaks of every table, so it goes by limits that hold for all of them at once.
    cautious = stats.gaps(with_simultaneous_limits(rates), a, b)
    title = _finding(cautious, first, second, words_for(rates["event"]).does)
    note = "" if found["exact"].all() else "Hollow marks are simulated, with 95% intervals."
    return finish_sweep(ax, rates, title, note, ends=ends if len(ends) > 1 else ())


def _finding(gaps: pd.DataFrame, first: str, second: str, does: str) -> str:
    """Say at which tables the first seat's rate is the higher, and at which the lower."""
    sides = {"more": gaps["low"] > SAME_RATE, "less": gaps["high"] < -SAME_RATE}
    sides = {side: where for side, where in sides.items() if where.any()}
    if not sides:
        return f"At none of these tables does {first} clearly differ from {second}"
    (side, where), *others = sides.items()
    claim = f"{canvas.capital(first)} {does} {side} often than {second}"
    if where.all() and len(gaps) > 1:
        return f"{claim} at every one of these tables"
    places = [spans_of(gaps["players"][each]) for each in sides.values()]
    if gaps["label"].nunique(dropna=False) == 1 and sum(map(len, places)) <= MOST_SPANS:
        rest = f", and less often with {listed(places[1])}" if others else ""
        return f"{claim} with {listed(places[0])} players{rest}"
    rest = f", and less often at {sides['less'].sum()}" if others else ""
    return f"{claim} at {where.sum()} of these {len(gaps)} tables{rest}"
