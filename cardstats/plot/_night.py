"""A figure of a games night."""

from collections.abc import Mapping
from math import isnan
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from cardstats.errors import BadValue
from cardstats.plot import canvas, theme
from cardstats.plot._caption import finish
from cardstats.plot._seats import dashes
from cardstats.plot.seat_labels import seat_axis, seats_of
from cardstats.results.games import Games
from cardstats.results.wording import plural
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
    ax = canvas.axes(ax)
    if isinstance(palette, Mapping):
        colour, accent = theme.colours(["people", "dealer"], color, palette)
    else:
        (colour,), accent = theme.colours([""], color, palette), theme.accent(ax, color, palette)
    look: Any = {"width": 0.6, "edgecolor": theme.paper(ax), "linewidth": 0}
    ax.bar(places[:-1], people["losses"], color=colour, **look)
    ax.bar(places[-1:], [dealer.observed], color=accent, hatch="//", **look)
    fair = dashes(ax, places, [*people["expected"], dealer.expected])
    fair.set_path_effects(theme.halo(ax, canvas.line_width() * 1.4))
    ax.set_ylabel("Hands lost")
    canvas.whole_ticks(ax.yaxis)
    names = seats_of([*map(str, people.index), "any dealer"], 0)
    seat_axis(ax, names, named=[len(people)], accent=accent)
    record = f"The dealer lost {dealer.observed:,} hands against a fair {dealer.expected:,.1f}"
    subtitle = f"Recorded games, {len(people)} people, {plural(len(games.sizes), 'hand')}"
    return finish(ax, f"{record}, {_verdict(dealer)}", subtitle, ends=[(fair, "fair table")])


def _verdict(dealer: SeatEffect) -> str:
    if isnan(dealer.odds_ratio):
        return "but seat and person cannot be told apart"
    if not evidence(dealer.log10_pvalue):
        unusual_dealers = abs(dealer.adjusted - dealer.expected) > 0.1 * dealer.expected
        return f"which {'chance and who dealt' if unusual_dealers else 'chance'} can explain"
    return f"and dealing {'raises' if dealer.odds_ratio > 1 else 'lowers'} a player's risk"
