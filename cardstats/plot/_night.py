"""A figure of a games night."""

from math import isnan
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from cardstats.errors import BadValue
from cardstats.plot import canvas, theme
from cardstats.plot.seat_labels import seat_axis, seats_of
from cardstats.results.games import Games
from cardstats.stats._seat_effect import SeatEffect, by_person, effect_of
from cardstats.stats.verdicts import evidence


@canvas.without_tex
def night(
    hands: pd.DataFrame, *, color: Any = None, palette: Any = None, ax: Axes | None = None
) -> Axes:
    """Draw the losses of each person, and of whoever dealt, beside those of a fair table.

    Parameters
    ----------
    hands : DataFrame
        From `read_night`.
    color, palette, ax
        As for `seats`.

    Returns
    -------
    Axes

    Examples
    --------
    >>> import cardstats as cs
    >>> sheet = pd.DataFrame({"dealer": list("ABC") * 2, "loser": list("ABABCA")})
    >>> night(cs.read_night(sheet, ["A", "B", "C"])).get_title()
    'The dealer lost 2 hands against a fair 2.0, which chance can explain'
    """
    games = Games.of(hands, "hands")
    if not games.has_dealer:
        raise BadValue("hands must count losses, by seats from 0; use plot.seats for other games")
    people, dealer = by_person(games), effect_of(games, -1)
    places = np.arange(len(people) + 1)
    person_colour, dealer_colour = theme.colours(["people", "dealer"], color, palette)
    ax = canvas.axes(ax)
    look: Any = {"width": 0.6, "edgecolor": theme.paper(ax), "linewidth": 0}
    bars = ax.bar(places[:-1], people["losses"], color=person_colour, **look)
    dealers = ax.bar(places[-1:], [dealer.observed], color=dealer_colour, hatch="//", **look)
    fair = [*people["expected"], dealer.expected]
    dashes = ax.hlines(fair, places - 0.42, places + 0.42, theme.ink(ax))
    dashes.set_path_effects(theme.halo(ax, canvas.line_width() * 1.4))
    ax.set_ylabel("Hands lost")
    canvas.whole_ticks(ax.yaxis)
    seat_axis(ax, seats_of([*map(str, people.index), "whoever dealt"], 0))
    entries = [(bars, "by person"), (dealers, "by the dealer"), (dashes, "if the table were fair")]
    record = f"The dealer lost {dealer.observed:,} hands against a fair {dealer.expected:,.1f}"
    return canvas.finish(ax, f"{record}, {_verdict(dealer)}", entries)


def _verdict(dealer: SeatEffect) -> str:
    if isnan(dealer.odds_ratio):
        return "but seat and person cannot be told apart"
    if not evidence(dealer.log10_pvalue):
        unusual_dealers = abs(dealer.adjusted - dealer.expected) > 0.1 * dealer.expected
        return f"which {'chance and who dealt' if unusual_dealers else 'chance'} can explain"
    return f"and dealing {'raises' if dealer.odds_ratio > 1 else 'lowers'} a player's risk"
