"""A result's numbers by seat, and what a title may say about its highest seat."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy import ndarray

from cardstats import checks
from cardstats.plot.seating import Seats
from cardstats.results.chances import Chances
from cardstats.results.tally import Tally
from cardstats.results.wording import listed, words_for
from cardstats.stats.equality import equal_seats
from cardstats.stats.estimates import intervals
from cardstats.stats.ranking import highest_seat
from cardstats.stats.spread import SAME_RATE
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


def estimates(result: Result, measure: str, level: float) -> Estimates:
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
        return f"{table}, {result.trials:,} {result.trial_name}{'s' * (result.trials > 1)}"
    return f"{table}, {result.counts.sum():,} {result.words.plural}"


def finding(result: Result, level: float, seats: Seats) -> str:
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
