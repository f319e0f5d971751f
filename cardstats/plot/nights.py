"""A figure of a games night."""

from math import isnan

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from cardstats.plot import canvas
from cardstats.stats.seat_effects import SeatEffect, by_person, seat_effect
from cardstats.stats.verdicts import evidence


def night(hands: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """Draw the losses of each person, and of whoever dealt, beside those of a fair table.

    Parameters
    ----------
    hands : DataFrame
        From `read_night`.
    ax : Axes, optional

    Returns
    -------
    Axes

    Examples
    --------
    >>> import cardstats as cs
    >>> sheet = pd.DataFrame({"dealer": list("ABC") * 2, "loser": list("ABABCA")})
    >>> night(cs.read_night(sheet, ["A", "B", "C"])).get_title()
    'The dealer lost 2 hands against a...fair 2.0, which chance can explain'
    """
    people, dealer = by_person(hands), seat_effect(hands)
    places = np.arange(len(people) + 1)
    ax = canvas.axes(ax)
    bars = ax.bar(places[:-1], people["losses"], 0.6, color=canvas.COLOURS[5])
    dealers = ax.bar(places[-1:], [dealer.observed], 0.6, color=canvas.DEALER)
    fair = [*people["expected"], dealer.expected]
    dashes = ax.hlines(fair, places - 0.42, places + 0.42, canvas.INK, lw=1.5 * canvas.line_width())
    ax.set_ylabel("Hands lost")
    ax.yaxis.set_major_locator(MaxNLocator(integer=True))
    names = [*map(str, people.index), "whoever dealt"]
    entries = [
        (bars, "by person"),
        (dealers, "by the dealer"),
        (dashes, "expected at a fair table"),
    ]
    canvas.legend(ax, entries, below=canvas.seat_axis(ax, places.tolist(), len(names), names))
    record = f"The dealer lost {dealer.observed:,} hands against a fair {dealer.expected:,.1f}"
    canvas.title(ax, f"{record}, {_verdict(dealer)}")
    return ax


def _verdict(dealer: SeatEffect) -> str:
    if isnan(dealer.odds_ratio):
        return "but seat and person cannot be told apart"
    if not evidence(dealer.log10_pvalue):
        unusual_dealers = abs(dealer.adjusted - dealer.expected) > 0.1 * dealer.expected
        return f"which chance{' and who dealt' * unusual_dealers} can explain"
    return f"and dealing {'raises' if dealer.odds_ratio > 1 else 'lowers'} a player's risk"
