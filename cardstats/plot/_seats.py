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
from cardstats.plot._caption import finish
from cardstats.plot.canvas import Entry
from cardstats.plot.seat_labels import as_shown, seat_axis
from cardstats.plot.subtitles import about_ties, source_of, subtitle_of
from cardstats.results.chances import SAME_RATE, Chances
from cardstats.results.games import Games
from cardstats.results.seats import Seats
from cardstats.results.tally import Tally
from cardstats.results.wording import listed, words_for
from cardstats.stats._equal_seats import equal_seats
from cardstats.stats._intervals import intervals
from cardstats.stats.multiple_comparisons import highest_seat
from cardstats.stats.real_results._by_seat import AllSeats, all_seats
from cardstats.stats.verdicts import evidence

Result = Tally | Chances
Estimates = ndarray  # Three rows: each seat's rate or share, its lower limit and its upper one.
MOST_NAMED = 3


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
        return np.tile(result.probabilities if measure == "rate" else result.shares, (3, 1))
    return intervals(result, measure=measure, confidence_level=level).to_numpy().T


class Finding(NamedTuple):
    """What a title says, and the seats that it names."""

    words: str
    seats: Sequence[int] = ()


def highest(results: Sequence[Result], level: float, seats: Seats) -> Finding:
    """Say what is true of the highest seat in every one of some results, or else what is drawn."""
    words = words_for(each.event for each in results)
    first, *others = (_highest(each, level, seats) for each in results)
    if any(other != first for other in others):
        return Finding(f"how often each seat {words.does}")
    return Finding(f"in each case, {first.words}", first.seats) if others else first


def _highest(result: Result, level: float, seats: Seats) -> Finding:
    words = result.words
    if isinstance(result, Chances):
        chances = result.probabilities
        top = np.flatnonzero(chances >= chances.max() - SAME_RATE).tolist()
        if len(top) == result.players:
            return Finding(f"every seat {words.does} equally often")
        if len(top) > MOST_NAMED:
            return Finding(f"{len(top)} seats tie to {words.do} most often")
        names = listed([*map(seats.in_title, top)])
        return Finding(f"{names} {words.do if len(top) > 1 else words.does} most often", top)
    if not evidence(equal_seats(result).log10_pvalue, 1 - level):
        return Finding("no seat stands out from chance")
    top = sorted(highest_seat(result, confidence_level=level).candidates)
    if len(top) <= MOST_NAMED and len(top) < result.players:
        return Finding(f"{listed([*map(seats.in_title, top)], 'or')} {words.does} most often", top)
    return Finding(f"seats differ, but it is not clear which {words.does} most often")


VISIBLE = 0.02  # Less than this part of the axis is hidden by a marker.
SAME_LINE = 0.005  # Lines closer than this part of the axis run together.
BARS_WIDTH = 0.76  # Of all a seat's bars together.
# What a bar has in place of each marker. A diamond is for the seat that the title names.
PATTERNS = (None, "..", "\\\\", "xx", "--", "++", "oo", "||", "**", "//")
HATCHES = dict(zip([*theme.MARKERS, "D"], PATTERNS, strict=True))


@canvas.without_tex
def seats(
    result: Result | Mapping[str, Result] | pd.DataFrame,
    *,
    exact: Chances | None = None,
    measure: str | None = None,
    only: Sequence[int | str] | None = None,
    highlight: Sequence[int | str] | None = None,
    confidence_level: float = 0.95,
    random_seats: bool = False,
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
        Several are drawn side by side, and the title says only what is true of them all.
        Games from `read_games`, `read_night` or `records` are drawn as in `stats.by_seat`, and take
        no `exact`, `measure`, `only`, `highlight` or `dealer`.
    exact : Chances, optional
        Marked as a dash at each seat.
    measure : {"rate", "share"}, optional
        By default the rate, if the number of trials is known.
    only : sequence of seats, optional
        Draw just these seats, which lets narrow intervals be seen.
    highlight : sequence of seats, optional
        The seats to pick out, to suit a title of your own; ``[]`` for none. By default they are
        those that the title names.
    confidence_level : float, default 0.95
    random_seats : bool, default False
        For games, as in `stats.seat_effect`.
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
        As in seaborn. With one result, its second colour is for the seat that the title names.
    ax : Axes, optional

    Returns
    -------
    Axes

    Examples
    --------
    >>> import cardstats as cs
    >>> cs.plot.seats(cs.datasets.blog()).get_title()
    'The second-to-last seat loses most often'
    >>> tally = cs.Tally.from_counts([10, 90, 20])
    >>> cs.plot.seats(tally, bars=True, first_seat=1, color="teal").get_title()
    'Seat 2 loses most often'
    """
    level, bars = checks.level("confidence_level", confidence_level), checks.flag("bars", bars)
    if isinstance(result, pd.DataFrame):
        if any(option is not None for option in (exact, measure, only, highlight, dealer)):
            raise BadValue("exact, measure, only, highlight and dealer are not for games")
        games, colour = Games.of(result, "result"), theme.colours([0], color, palette)[0]
        found = all_seats(games, random_seats, level)
        return ratios(found, level, bars, first_seat, labels, colour, ax)
    results = _checked(result, exact)
    first, every = next(iter(results.values())), list(results.values())
    table, measure = as_shown(first.seats, first_seat, labels, dealer), measure_for(every, measure)
    shown = np.unique(_chosen("only", only, first) or range(first.players))
    numbers = np.array([estimates_of(each, measure, level) for each in every])
    styles = theme.series(list(results), color, palette)

    finding = highest(every, level, table)
    if exact is not None and (finding.seats or len(every) > 1):
        # The title must hold for the exact chances too, since they are drawn.
        with_exact = highest([*every, exact], level, table)
        finding = finding if with_exact.seats == finding.seats else with_exact
    elif exact is not None:
        finding = Finding(f"in these counts, {finding.words}")
    picked = finding.seats if highlight is None else _chosen("highlight", highlight, first)
    named = [seat for seat in picked if seat in shown]

    ax = canvas.axes(ax)
    accent = theme.accent(ax, color, palette, len(results))
    draw = _bars if bars else _points
    in_order = all(isinstance(each, Chances) or each.ordered for each in every)
    joined = in_order and not bars and np.ptp(shown) == len(shown) - 1
    middles, lows, highs = numbers[:, :, shown].swapaxes(0, 1)
    widest = (highs - lows).max()
    whiskers_show = widest > VISIBLE * (highs.max() - (0 if bars else lows.min()))
    if bars:
        size = step = BARS_WIDTH / len(results)
    else:  # Series are set side by side only if they must be, since it shifts their lines.
        step = min(0.12, 0.6 / len(results)) if whiskers_show or not joined else 0
        size = canvas.marker_size(ax, 1.2 * len(shown) * (len(results) if step else 1))
    series: list[Entry] = []
    for number, (name, style) in enumerate(zip(results, styles, strict=True)):
        places = shown + (number - (len(results) - 1) / 2) * step
        style["linestyle"] = "-" if joined else ""
        mark = draw(ax, places, numbers[number][:, shown], size, style)
        if name != "":
            series.append((mark, str(name)))
    for seat in named:
        if len(results) == 1:  # Drawn over, in a style of its own.
            style = {"color": accent, "marker": "D"}
            draw(ax, np.array([seat]), numbers[0][:, [seat]], size if bars else 1.2 * size, style)
        else:
            pick_out(ax, seat, accent)
    ends, keys, notes = (series, [], []) if joined else ([], series, [])
    if exact is not None:
        truth = estimates_of(exact, measure, level)[0, shown]
        ends.append((dashes(ax, shown, truth), "exact"))
    if len(shown) == first.players:
        if line := _fair_line(ax, middles.mean(axis=1), styles):
            ends.append((line, "fair table"))
        else:
            notes.append("Each dotted line is a fair table for the series of its colour.")
        notes += about_ties(*middles)
    if bars:
        for artist in [*ax.lines, *ax.collections]:
            artist.set_path_effects(theme.halo(ax, canvas.line_width()))

    limits = f"{100 * level:g}% intervals"
    if whiskers_show:
        notes.append(f"Whiskers are {limits}.")
    elif widest:
        notes.append(f"The {limits} are too small to see.")
    canvas.percent_axis(ax, measure_in_words(every, measure))
    seat_axis(ax, table, shown.tolist(), named=named, accent=accent)
    title = finding.words
    if len(shown) < first.players and not title.startswith("how"):
        title = f"of all {first.players} seats, {title}"
    subtitle, note, source = subtitle_of(every), " ".join(notes), source_of(every)
    return finish(ax, table.sentence(title), subtitle, note, source, ends=ends, keys=keys)


def pick_out(ax: Axes, place: float, accent: Any, width: float = 1) -> None:
    """Put a pale band behind the marks at the place that the title names."""
    sides = place - width / 2, place + width / 2
    ax.axvspan(*sides, color=theme.faded(ax, 0.14, accent), zorder=0, linewidth=0)


def dashes(ax: Axes, places: ndarray, heights: Any) -> Line2D:
    """Draw a level dash at each place, all as one broken line."""
    across = (places[:, None] + [-0.42, 0.42, np.nan]).ravel()[:-1]
    up = np.repeat(np.asarray(heights, float), 3)[:-1]
    return ax.plot(across, up, color=theme.ink(ax), linewidth=canvas.line_width(), marker="")[0]


@canvas.without_tex
def ratios(
    found: AllSeats,
    level: float = 0.95,
    bars: bool = False,
    first_seat: int = 0,
    labels: Sequence[object] | None = None,
    color: Any = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw each seat's events as a multiple of a fair table's."""
    table, words, ax = found.table, found.words, canvas.axes(ax)
    places, (style,) = np.arange(len(table)), theme.series([""], color, None)
    numbers = table[["ratio", "low", "high"]].to_numpy().T
    draw, size = (_bars, BARS_WIDTH) if bars else (_points, canvas.marker_size(ax, len(table)))
    draw(ax, places, numbers, size, style)
    ends = [(canvas.reference(ax, 1), "fair table")]
    if found.adjusted is not None:
        heights = (found.adjusted / table["expected"]).loc[np.isfinite]
        if len(heights):
            marks = dashes(ax, heights.index.to_numpy(), heights)
            ends.append((marks, "expected from skill alone"))
    ax.set_ylabel(f"{words.plural.capitalize()}, as a multiple of a fair table's")
    names = as_shown(found.seats, first_seat, labels)
    accent = theme.accent(ax, color, None)
    allowing, named = "" if found.adjusted is None else ", allowing for skill", []
    title = found.doubt or f"The seats differ no more than chance can explain{allowing}"
    if evidence(found.verdict.log10_pvalue, 1 - level):
        named = [found.clearest]
        pick_out(ax, found.clearest, accent)
        title = f"The seats do not all {words.do} equally often{allowing}. "
        title += f"Most clearly, {names.name(found.clearest)} {found.way}"
    seat_axis(ax, names, named=named, accent=accent)
    subtitle = f"Recorded games, {len(table)} seats, {table['observed'].sum():,.0f} {words.plural}"
    return finish(ax, title, subtitle, f"Whiskers are {100 * level:g}% intervals.", ends=ends)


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


def _chosen(field: str, given: Any, result: Result) -> list[int]:
    """Check an option that is None, one seat or several, and return their numbers."""
    if given is None:
        return []
    several = given if np.iterable(given) and not isinstance(given, str) else [given]
    return [checks.seat(field, seat, result.labels) for seat in several]


def _points(ax: Axes, places: ndarray, numbers: Estimates, size: float, style: Any) -> Line2D:
    look = {"linestyle": "", "markersize": size, "linewidth": canvas.line_width()} | style
    return ax.errorbar(places, numbers[0], abs(numbers[1:] - numbers[0]), **look).lines[0]


def _bars(ax: Axes, places: ndarray, numbers: Estimates, width: float, style: Any) -> Patch:
    look = {"facecolor": style["color"], "edgecolor": theme.paper(ax), "linewidth": 0}
    look["hatch"] = HATCHES[style["marker"]]
    whiskers = {"ecolor": theme.ink(ax), "elinewidth": canvas.line_width()}
    ax.bar(places, numbers[0], width, yerr=abs(numbers[1:] - numbers[0]), error_kw=whiskers, **look)
    return Patch(**look)


def _fair_line(ax: Axes, levels: ndarray, styles: list[dict[str, Any]]) -> Line2D | None:
    """Mark each series' mean, which ties can alter. Return the line if one does for them all."""
    if np.ptp(levels) <= SAME_LINE * np.ptp(ax.get_ylim()):
        return canvas.reference(ax, float(np.mean(levels)))
    for level, style in zip(levels, styles, strict=True):
        canvas.reference(ax, level).set_color(style["color"])
    return None
