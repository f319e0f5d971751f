"""Figures with a point for each seat."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from numpy import ndarray

from cardstats import checks
from cardstats.mistakes import BadValue
from cardstats.plot import canvas
from cardstats.results.chances import Chances
from cardstats.results.tally import Tally
from cardstats.results.wording import listed, words_for
from cardstats.stats.equality import equal_seats
from cardstats.stats.estimates import intervals
from cardstats.stats.goodness import Fit
from cardstats.stats.ranking import highest_seat
from cardstats.stats.spread import SAME_RATE
from cardstats.stats.verdicts import evidence

Result = Tally | Chances
MOST_NAMED = 3
VISIBLE = 0.02  # Less than this part of the axis is hidden by a marker.
SAME_LINE = 0.005  # Lines closer than this part of the axis run together.


def seats(
    result: Result | Mapping[str, Result],
    *,
    exact: Chances | None = None,
    measure: str | None = None,
    only: Sequence[int | str] | None = None,
    confidence_level: float = 0.95,
    ax: Axes | None = None,
) -> Axes:
    """Draw each seat's rate or share, with its interval.

    Parameters
    ----------
    result : Tally, Chances, or a mapping of labels to them
        Several are drawn side by side, and the title is about the first unless they all agree.
    exact : Chances, optional
        Marked as a dash at each seat.
    measure : {"rate", "share"}, optional
        By default the rate, if the number of trials is known.
    only : sequence of seats, optional
        Draw just these seats, which lets narrow intervals be seen.
    confidence_level : float, default 0.95
    ax : Axes, optional

    Returns
    -------
    Axes

    Examples
    --------
    >>> import cardstats as cs
    >>> seats(cs.datasets.blog()).get_title()
    'Seat 8 loses most often'
    """
    results = dict(result) if isinstance(result, Mapping) else {"": result}
    for each in results.values() or [result]:
        checks.instance("result", each, Tally, Chances)
    if exact is not None:
        checks.instance("exact", exact, Chances)
    first = next(iter(results.values()))
    sizes = {each.players for each in [*results.values(), exact or first]}
    if len(sizes) > 1:
        raise BadValue(f"results must have the same number of seats, not {sorted(sizes)}")
    rated = all(isinstance(each, Chances) or each.trials for each in results.values())
    measure = checks.one_of("measure", measure or ("rate" if rated else "share"), ("rate", "share"))
    chosen = range(first.players) if only is None or not len(only) else only
    shown = np.unique([checks.seat("only", seat, first.labels) for seat in chosen])
    numbers = {name: _numbers(each, measure, confidence_level) for name, each in results.items()}

    ax = canvas.axes(ax)
    size = canvas.marker_size(ax, len(shown) * len(results))
    entries: list[tuple[Any, str]] = []
    for number, (name, (estimate, low, high)) in enumerate(numbers.items()):
        offset = (number - (len(results) - 1) / 2) * min(0.22, 0.8 / len(results))
        whiskers = np.abs([estimate - low, high - estimate])[:, shown]
        style = canvas.series(number, size)
        points = ax.errorbar(shown + offset, estimate[shown], whiskers, linestyle="", **style)
        entries.append((points, str(name) or _described(first)))
        if len(results) == 1 and not first.named and shown[-1] == first.players - 1:
            style.update(color=canvas.DEALER, marker="D", linestyle="")
            ax.errorbar(shown[-1:], estimate[-1:], whiskers[:, -1:], **style)
    if exact is not None:
        truth = _numbers(exact, measure, confidence_level)[0][shown]
        dashes = ax.hlines(
            truth, shown - 0.4, shown + 0.4, color=canvas.COLOURS[1], linewidth=canvas.line_width()
        )
        entries.append((dashes, "exact"))
    if len(shown) == first.players:
        entries += _fair_lines(ax, [estimate.mean() for estimate, _, _ in numbers.values()])

    words = words_for(each.event for each in results.values())
    label = f"Share of {words.plural}"
    if measure == "rate":
        trial_names = sorted({each.trial_name for each in results.values()})
        label = f"{words.plural.capitalize()} per {listed(trial_names, 'or')}"
    widest = max((high - low)[shown].max() for _, low, high in numbers.values())
    if widest > VISIBLE * np.ptp(ax.get_ylim()):
        label += f"\n({100 * confidence_level:g}% intervals)"
    elif widest:
        label += "\n(intervals inside the markers)"
    canvas.percent_axis(ax, label)
    ax.set_ylim(bottom=max(ax.get_ylim()[0], -0.02 * ax.get_ylim()[1]))
    lines = canvas.seat_axis(ax, shown.tolist(), first.players, first.labels if first.named else ())
    canvas.legend(ax, entries, below=lines)
    findings = {name: _finding(each, confidence_level) for name, each in results.items()}
    name, finding = next(iter(findings.items()))
    if len(set(findings.values())) > 1:
        canvas.title(ax, f"{name}: {finding}")
    else:
        canvas.title(
            ax, finding if finding.startswith(tuple(first.labels)) else canvas.capital(finding)
        )
    return ax


def _fair_lines(ax: Axes, levels: Sequence[float]) -> list[tuple[Any, str]]:
    """Mark each series' mean. Games with more ties have a higher fair rate, so they can differ."""
    style: Any = {"linestyle": ":", "linewidth": canvas.line_width()}
    if np.ptp(levels) <= SAME_LINE * np.ptp(ax.get_ylim()):
        return [(ax.axhline(float(np.mean(levels)), color=canvas.GREY, **style), "fair table")]
    for number, level in enumerate(levels):
        ax.axhline(level, color=canvas.series(number, 0)["color"], **style)
    return [(Line2D([], [], color=canvas.GREY, **style), "fair table, in each series' colour")]


def _numbers(result: Result, measure: str, level: float) -> tuple[ndarray, ...]:
    if isinstance(result, Chances):
        return (result.probabilities if measure == "rate" else result.shares,) * 3
    return tuple(intervals(result, measure=measure, confidence_level=level).to_numpy().T)


def _described(result: Result) -> str:
    game = str(result.game) if len(str(result.game)) < 30 else type(result.game).__name__
    if isinstance(result, Chances):
        return f"{game}, exact" if result.game else "exact"
    if result.trials:
        return f"{result.trials:,} {result.trial_name}s" + (f" of {game}" if result.game else "")
    return f"{result.counts.sum():,} {result.words.plural}"


def _finding(result: Result, level: float) -> str:
    """Say what can be said about the highest seat."""
    words = result.words
    if isinstance(result, Chances):
        top: Any = np.flatnonzero(result.probabilities >= result.probabilities.max() - SAME_RATE)
        if len(top) == result.players:
            return f"every seat {words.does} equally often"
        if len(top) > MOST_NAMED:
            return f"{len(top)} seats tie to {words.do} most often"
        names = listed([result.seat_name(seat) for seat in top])
        return f"{names} {words.do if len(top) > 1 else words.does} most often"
    if not evidence(equal_seats(result).log10_pvalue, 1 - level):
        return "no seat stands out from chance"
    top = highest_seat(result, confidence_level=level).candidates
    if len(top) <= MOST_NAMED and len(top) < result.players:
        return f"{listed([result.seat_name(seat) for seat in top], 'or')} {words.does} most often"
    return f"seats differ, but it is not clear which {words.does} most often"


def residuals(fits: Fit | Mapping[str, Fit], *, ax: Axes | None = None) -> Axes:
    """Draw how far a tally is from each of several models, seat by seat.

    Parameters
    ----------
    fits : result of `stats.fit`, or a mapping of models' names to them
    ax : Axes, optional

    Returns
    -------
    Axes

    Examples
    --------
    >>> import cardstats as cs
    >>> missed = cs.stats.fit(cs.datasets.blog(), cs.solve(cs.ChaseTheAce(10), joint=True))
    >>> residuals({"the rules": missed}).get_title()
    'The counts miss the rules by up to 47 standard errors'
    """
    named = dict(fits) if isinstance(fits, Mapping) else {"the model": fits}
    for each in named.values() or [fits]:
        checks.instance("fits", each, Fit)
    ax = canvas.axes(ax)
    entries: list[tuple[Any, str]] = []
    for number, (name, each) in enumerate(named.items()):
        size = canvas.marker_size(ax, len(each.residuals))
        (line,) = ax.plot(each.residuals, **canvas.series(number, size))
        entries.append((line, f"against {name}"))
    entries.append((ax.axhspan(-2, 2, color=canvas.PALE, zorder=0), "usual for chance"))
    players = max(len(each.residuals) for each in named.values())
    ax.set_ylabel("Counts minus model\n(standard errors)")
    canvas.legend(ax, entries, below=canvas.seat_axis(ax, range(players), players))
    canvas.title(
        ax, f"The counts {listed([_distance(name, each) for name, each in named.items()])}"
    )
    return ax


def _distance(name: str, fit: Fit) -> str:
    """Say how far the counts are from a model, calling it a miss only if that is clear."""
    worst = np.abs(fit.residuals).max()
    if np.isinf(fit.log10_pvalue):
        return f"are impossible under {name}"
    if evidence(fit.log10_pvalue) == "clear":
        return f"miss {name} by up to {worst:.{int(worst < 10)}f} standard errors"
    return f"are within {np.ceil(10 * worst) / 10:.1f} standard errors of {name}"
