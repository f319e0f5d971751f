"""Figures of how the evidence about two seats grows with the number of trials."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from cardstats import checks
from cardstats.mistakes import BadValue
from cardstats.plot import canvas, theme
from cardstats.plot.highest import Result
from cardstats.plot.seating import seats_of
from cardstats.results.chances import Chances
from cardstats.results.tally import Tally
from cardstats.results.wording import words_for
from cardstats.stats import planning
from cardstats.stats.contrasts import two_seats

COLUMNS = ("trials", "difference", "low", "high", "a", "b", "players", "event", "unit", "level")
USUAL_POWER, POINTS = 0.8, 60


@canvas.without_tex
def convergence(
    gaps: pd.DataFrame,
    *,
    exact: Chances | None = None,
    first_seat: int = 0,
    color: Any = None,
    palette: Any = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw the gap between two seats as trials accumulate, with its interval.

    Parameters
    ----------
    gaps : DataFrame
        From `cardstats.convergence`.
    exact : Chances, optional
        Mark the true gap.
    first_seat, color, palette, ax
        As for `seats`.

    Returns
    -------
    Axes

    Examples
    --------
    >>> import cardstats as cs
    >>> convergence(cs.convergence(cs.ChaseTheAce(4), -1, 0, 1e5, rng=1)).get_title()
    'From ... hands on, it is clear that the dealer loses more often than seat 0'
    """
    checks.frame("gaps", gaps, COLUMNS, "convergence")
    last = gaps.iloc[-1]
    table, a, b = seats_of(int(last["players"]), first_seat), int(last["a"]), int(last["b"])
    (colour,) = theme.colours([""], color, palette)
    trials, points = gaps["trials"], 100 * gaps[["difference", "low", "high"]]

    ax = canvas.axes(ax)
    (line,) = ax.plot(trials, points["difference"], color=colour)
    band = ax.fill_between(trials, points["low"], points["high"], color=colour, alpha=0.25, lw=0)
    thin: Any = {"color": theme.ink(ax), "linewidth": canvas.line_width()}
    entries = [(line, "so far"), (band, f"{100 * last['level']:g}% interval")]
    entries.append((ax.axhline(0, linestyle=":", **thin), "no gap"))
    if exact is not None:
        checks.instance("exact", exact, Chances)
        if exact.players != last["players"]:
            raise BadValue(f"exact has {exact.players} seats, but the run had {last['players']}")
        truth = 100 * (exact.probabilities[a] - exact.probabilities[b])
        entries.append((ax.axhline(truth, linestyle="--", **thin), "exact"))
    # The first intervals are far wider than the gap, and would flatten it.
    middle, reach = points["difference"].iloc[-1], 4 * (points["high"] - points["low"]).iloc[-1]
    reach = max(reach, 1.5 * abs(middle))
    ax.set_ylim(max(middle - reach, points["low"].min()), min(middle + reach, points["high"].max()))
    ax.set_ylabel(f"{canvas.capital(table.name(a))} minus {table.name(b)}\n(percentage points)")
    canvas.trials_axis(ax, last["unit"])
    return canvas.finish(ax, _settled(gaps, table.name(a), table.name(b)), entries)


def _settled(gaps: pd.DataFrame, first: str, second: str) -> str:
    last = gaps.iloc[-1]
    does, unit = words_for([last["event"]]).does, last["unit"]
    if last["low"] <= 0 <= last["high"]:
        played = canvas.round_count(last["trials"])
        return (
            f"After {played} {unit}s it is undecided whether {first} or {second} {does} more often"
        )
    side, clear = ("more", gaps["low"] > 0) if last["low"] > 0 else ("less", gaps["high"] < 0)
    since = canvas.round_count(gaps["trials"][clear[::-1].cummin()[::-1]].iloc[0])
    return f"From {since} {unit}s on, it is clear that {first} {does} {side} often than {second}"


@canvas.without_tex
def power(
    model: Result | Mapping[str, Result],
    a: int | str,
    b: int | str,
    *,
    alpha: float = 0.05,
    first_seat: int = 0,
    color: Any = None,
    palette: Any = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw the chance of telling two seats apart, against the number of trials.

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
    needed = [planning.trials_needed(each, a, b, alpha=alpha) for each in models.values()]
    span = max(1, min(needed) / 30), min(checks.MOST_TRIALS, 5 * max(needed))
    trials = np.unique(np.geomspace(*span, POINTS).astype(np.int64))
    styles = theme.series(list(models), color, palette)

    ax = canvas.axes(ax)
    entries: list[canvas.Entry] = []
    for (name, each), enough, style in zip(models.items(), needed, styles, strict=True):
        counts = sorted({*trials.tolist(), enough})
        chances = [planning.power(each, a, b, count, alpha=alpha) for count in counts]
        (line,) = ax.plot(counts, chances, markevery=[counts.index(enough)], **style)
        entries.append(
            (line, f"{name}{': ' * bool(name)}{canvas.round_count(enough)} {each.trial_name}s")
        )
    style = {"color": theme.ink(ax), "linewidth": canvas.line_width(), "linestyle": ":"}
    entries.append((ax.axhline(USUAL_POWER, **style), "four times in five"))
    (name, first), *others = models.items()
    ax.set(ylim=(0, 1.02), yticks=np.linspace(0, 1, 6))
    canvas.percent_axis(ax, f"Chance of p < {alpha:g}")
    canvas.trials_axis(ax, first.trial_name)
    table = seats_of(first, first_seat)
    one, other = map(table.name, two_seats(a, b, tuple(first.labels)))
    finding = f"telling {one} from {other} four times in five takes about "
    finding += f"{canvas.round_count(needed[0])} {first.trial_name}s"
    return canvas.finish(ax, f"{name}: {finding}" if others else canvas.capital(finding), entries)
