"""`plot.seats`: each seat's rate or share, and what a title may say about the highest."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from numpy import ndarray

from cardstats import checks
from cardstats.errors import BadValue
from cardstats.plot import canvas, theme
from cardstats.plot.canvas import Entry
from cardstats.plot.seat_labels import Seats, seat_axis, seats_of
from cardstats.results.chances import Chances
from cardstats.results.games import Games
from cardstats.results.tally import Tally
from cardstats.results.wording import EVENTS, listed, plural, words_for
from cardstats.stats._equal_seats import equal_seats
from cardstats.stats._intervals import intervals
from cardstats.stats._seat_effect import Seating, seating_of
from cardstats.stats._worst_seats import SAME_RATE
from cardstats.stats.multiple_comparisons import highest_seat
from cardstats.stats.verdicts import evidence

Result = Tally | Chances
MOST_NAMED = 3


class Estimates(NamedTuple):
    """Each seat's rate or share, with its limits."""

    middle: ndarray
    low: ndarray
    high: ndarray


def measure_for(results: Iterable[Result], measure: str | None) -> str:
    """Return the measure that was asked for, or else the rate if all the results have one."""
    rated = all(isinstance(each, Chances) or each.trials for each in results)
    return checks.one_of("measure", measure or ("rate" if rated else "share"), ("rate", "share"))


def measure_in_words(results: list[Result], measure: str) -> str:
    """Write a measure as the label of an axis."""
    words = words_for(each.event for each in results)
    if measure == "share":
        return f"Share of {words.plural}"
    trial_names = sorted({each.trial_name for each in results})
    return f"{words.plural.capitalize()} per {listed(trial_names, 'or')}"


def estimates_of(result: Result, measure: str, level: float) -> Estimates:
    """Return a result's numbers. Exact ones are their own limits."""
    if isinstance(result, Chances):
        return Estimates(*(result.probabilities if measure == "rate" else result.shares,) * 3)
    return Estimates(*intervals(result, measure=measure, confidence_level=level).to_numpy().T)


def described(result: Result) -> str:
    """Say where a result's numbers come from."""
    table = f"{result.players} players"
    if isinstance(result, Chances):
        return f"{table}, exact"
    if result.trials:
        return f"{table}, {plural(result.trials, result.trial_name)}"
    return f"{table}, {result.counts.sum():,} {result.words.plural}"


def highest_in_words(result: Result, level: float, seats: Seats) -> str:
    """Say what can be said about the highest seat."""
    words = result.words
    if isinstance(result, Chances):
        top: Any = np.flatnonzero(result.probabilities >= result.probabilities.max() - SAME_RATE)
        if len(top) == result.players:
            return f"every seat {words.does} equally often"
        if len(top) > MOST_NAMED:
            return f"{len(top)} seats tie to {words.do} most often"
        names = listed([seats.name(seat) for seat in top])
        return f"{names} {words.do if len(top) > 1 else words.does} most often"
    if not evidence(equal_seats(result).log10_pvalue, 1 - level):
        return "no seat stands out from chance"
    top = highest_seat(result, confidence_level=level).candidates
    if len(top) <= MOST_NAMED and len(top) < result.players:
        return f"{listed([seats.name(seat) for seat in top], 'or')} {words.does} most often"
    return f"seats differ, but it is not clear which {words.does} most often"


VISIBLE = 0.02  # Less than this part of the axis is hidden by a marker.
SAME_LINE = 0.005  # Lines closer than this part of the axis run together.
BARS_WIDTH = 0.76  # Of all a seat's bars together.
HATCHES = (None, "..", "\\\\", "xx", "--", "++", "oo", "||", "**")  # One for each marker.


@canvas.without_tex
def seats(
    result: Result | Mapping[str, Result] | pd.DataFrame,
    *,
    exact: Chances | None = None,
    measure: str | None = None,
    only: Sequence[int | str] | None = None,
    confidence_level: float = 0.95,
    bars: bool = False,
    first_seat: int = 0,
    labels: Sequence[object] | None = None,
    dealer: int | str | None = None,
    color: Any = None,
    palette: Any = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw each seat's rate or share, with its interval.

    Parameters
    ----------
    result : Tally, Chances, a mapping of labels to them, or DataFrame
        Several are drawn side by side, and the title is about the first unless they all agree.
        Games from `read_games`, `read_night` or `records` are drawn as in `stats.by_seat`, and take
        no `exact`, `measure`, `only` or `dealer`.
    exact : Chances, optional
        Marked as a dash at each seat.
    measure : {"rate", "share"}, optional
        By default the rate, if the number of trials is known.
    only : sequence of seats, optional
        Draw just these seats, which lets narrow intervals be seen.
    confidence_level : float, default 0.95
    bars : bool, default False
        Draw bars from zero, in place of points.
    first_seat : {0, 1}, default 0
        The number shown for the first seat. Arguments still count seats from 0.
    labels : list, optional
        What to show for each seat instead.
    dealer : int or str, optional
        The seat to mark. By default it is the last, unless the result's seats have their own names.
    color : colour, optional
        For every series.
    palette : str, list or dict, optional
        As in seaborn. With one result, its second colour is the dealer's.
    ax : Axes, optional

    Returns
    -------
    Axes

    Examples
    --------
    >>> import cardstats as cs
    >>> seats(cs.datasets.blog()).get_title()
    'Seat 8 loses most often'
    >>> seats(cs.datasets.blog(), bars=True, first_seat=1, color="teal").get_title()
    'Seat 9 loses most often'
    """
    if isinstance(result, pd.DataFrame):
        if any(option is not None for option in (exact, measure, only, dealer)):
            raise BadValue("exact, measure, only and dealer are for tallies, and not for games")
        level = checks.level("confidence_level", confidence_level)
        seating, colour = (
            seating_of(Games.of(result, "result"), level),
            theme.colours([0], color, palette)[0],
        )
        return ratios(seating, level, checks.flag("bars", bars), first_seat, labels, colour, ax)
    results = _checked(result, exact)
    first, every = next(iter(results.values())), list(results.values())
    table, measure = (
        seats_of(first, first_seat, labels, dealer),
        measure_for(every, measure),
    )
    checks.level("confidence_level", confidence_level)
    chosen = _chosen(only) or range(first.players)
    shown = np.unique([checks.seat("only", seat, first.labels) for seat in chosen])
    numbers = [estimates_of(each, measure, confidence_level) for each in every]
    styles = theme.series(list(results), color, palette)

    ax = canvas.axes(ax)
    draw = _bars if checks.flag("bars", bars) else _points
    step = BARS_WIDTH / len(results) if bars else min(0.22, 0.8 / len(results))
    size = canvas.marker_size(ax, len(shown) * len(results))
    entries: list[Entry] = []
    for number, (name, style) in enumerate(zip(results, styles, strict=True)):
        places = shown + (number - (len(results) - 1) / 2) * step
        own = Estimates(*(each[shown] for each in numbers[number]))
        mark = draw(ax, places, own, step if bars else size, style)
        entries.append((mark, str(name) or described(first)))
    if table.dealer is not None and table.dealer in shown:
        if len(results) == 1 and not isinstance(palette, Mapping):  # Drawn over, in its own style.
            own = Estimates(*(each[[table.dealer]] for each in numbers[0]))
            colour = theme.colours(range(2), color, palette)[1]
            style = {"color": colour, "marker": "D", "hatch": "//"}
            mark = draw(ax, np.array([table.dealer]), own, step if bars else size, style)
        else:
            sides = table.dealer - 0.5, table.dealer + 0.5
            mark = ax.axvspan(*sides, color=theme.faded(ax, 0.09), zorder=0, linewidth=0)
        entries.append((mark, "dealer"))
    if exact is not None:
        truth = estimates_of(exact, measure, confidence_level).middle[shown]
        style = {"color": theme.ink(ax), "linewidth": canvas.line_width()}
        entries.append((ax.hlines(truth, shown - 0.45, shown + 0.45, **style), "exact"))
    if len(shown) == first.players:
        entries.append(_fair_lines(ax, [each.middle.mean() for each in numbers], styles))

    if bars:
        for line in [*ax.lines, *ax.collections]:
            line.set_path_effects(theme.halo(ax, canvas.line_width()))

    label, interval = (
        measure_in_words(every, measure),
        f"{100 * confidence_level:g}% interval",
    )
    widest = max((each.high - each.low)[shown].max() for each in numbers)
    if widest > VISIBLE * np.ptp(ax.get_ylim()):
        whisker = Line2D([], [], color=theme.ink(ax), marker="|", linestyle="", markersize=2 * size)
        entries.append((whisker, interval))
    elif widest:
        label += "\n(intervals too small to see)"
    canvas.percent_axis(ax, label)
    seat_axis(ax, table, shown.tolist())
    findings = [highest_in_words(each, confidence_level, table) for each in every]
    if len(shown) < first.players:
        findings = [f"of all {first.players} seats, {finding}" for finding in findings]
    agreed = len(set(findings)) == 1
    title = table.sentence(findings[0]) if agreed else f"{next(iter(results))}: {findings[0]}"
    return canvas.finish(ax, title, entries)


@canvas.without_tex
def ratios(
    seating: Seating,
    level: float = 0.95,
    bars: bool = False,
    first_seat: int = 0,
    labels: Sequence[object] | None = None,
    color: Any = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw each seat's events as a multiple of a fair table's."""
    table, words, ax = seating.table, EVENTS[seating.event], canvas.axes(ax)
    places, (style,) = np.arange(len(table)), theme.series([""], color, None)
    numbers = Estimates(*table[["ratio", "low", "high"]].to_numpy().T)
    draw, size = (_bars, BARS_WIDTH) if bars else (_points, canvas.marker_size(ax, len(table)))
    entries = [
        (draw(ax, places, numbers, size, style), f"observed, with {100 * level:g}% interval")
    ]
    entries.append(_fair_lines(ax, [1], [style]))
    allowing = ""
    if seating.adjusted is not None:
        heights, allowing = seating.adjusted / table["expected"], ", allowing for skill"
        look = {"color": theme.ink(ax), "linewidth": canvas.line_width()}
        entries.append(
            (ax.hlines(heights, places - 0.3, places + 0.3, **look), "given who sat there")
        )
    ax.set_ylabel(f"{words.plural.capitalize()}, as a multiple of a fair table's")
    seat_axis(ax, Seats(seats_of(list(table["label"]), first_seat, labels).labels, seating.dealer))
    if evidence(seating.verdict.log10_pvalue, 1 - level):
        return canvas.finish(
            ax, f"The seats do not all {words.do} equally often{allowing}", entries
        )
    return canvas.finish(ax, f"The seats differ no more than chance can explain{allowing}", entries)


def _checked(result: Any, exact: Chances | None) -> dict[str, Result]:
    results = canvas.labelled("result", result, Tally, Chances)
    if exact is not None:
        checks.instance("exact", exact, Chances)
    sizes = {each.players for each in [*results.values(), exact] if each is not None}
    if len(sizes) > 1:
        raise BadValue(f"results must have the same number of seats, not {sorted(sizes)}")
    events = {each.event for each in results.values() if each.game}
    if exact is not None and exact.game and events and exact.event not in events:
        raise BadValue(
            f"exact gives chances of {exact.event!r}, but the result counts {min(events)!r}"
        )
    return results


def _chosen(only: Any) -> list[Any]:
    if only is None:
        return []
    return list(only) if np.iterable(only) and not isinstance(only, str) else [only]


def _whiskers(numbers: Estimates) -> ndarray:
    return np.abs([numbers.middle - numbers.low, numbers.high - numbers.middle])


def _points(ax: Axes, places: ndarray, numbers: Estimates, size: float, style: Any) -> Any:
    look = {"color": style["color"], "marker": style["marker"], "markersize": size, "linestyle": ""}
    points = ax.errorbar(
        places, numbers.middle, _whiskers(numbers), elinewidth=canvas.line_width(), **look
    )
    return points.lines[0]


def _bars(ax: Axes, places: ndarray, numbers: Estimates, width: float, style: Any) -> Any:
    hatch = style.get("hatch") or HATCHES[theme.MARKERS.index(style["marker"])]
    look = {
        "facecolor": style["color"],
        "edgecolor": theme.paper(ax),
        "hatch": hatch,
        "linewidth": 0,
    }
    whiskers = {"ecolor": theme.ink(ax), "elinewidth": canvas.line_width()}
    ax.bar(places, numbers.middle, width, yerr=_whiskers(numbers), error_kw=whiskers, **look)
    return Patch(**look)


def _fair_lines(ax: Axes, levels: Sequence[float], styles: list[dict[str, Any]]) -> Entry:
    """Mark each series' mean. Games with more ties have a higher fair rate, so they can differ."""
    dotted: Any = {"linestyle": ":", "linewidth": canvas.line_width()}
    if np.ptp(levels) <= SAME_LINE * np.ptp(ax.get_ylim()):
        return ax.axhline(float(np.mean(levels)), color=theme.ink(ax), **dotted), "fair table"
    for level, style in zip(levels, styles, strict=True):
        ax.axhline(level, color=style["color"], **dotted)
    return Line2D([], [], color=theme.ink(ax), **dotted), "fair table, by colour"
