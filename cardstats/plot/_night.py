"""A figure of a games night."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from cardstats.errors import BadValue
from cardstats.plot import canvas, theme
from cardstats.plot._caption import finish
from cardstats.plot._seats import dashes
from cardstats.plot.seat_labels import as_shown, seat_axis
from cardstats.results.games import Games
from cardstats.results.seats import Seats
from cardstats.results.wording import plural
from cardstats.stats.real_results._seat_effect import SeatEffect, seat_effect
from cardstats.stats.verdicts import evidence


@canvas.without_tex
def night(
    hands: pd.DataFrame,
    *,
    random_seats: bool = False,
    color: Any = None,
    palette: Any = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw the losses of each person, and of whoever dealt, beside those of a fair table.

    Parameters
    ----------
    hands : DataFrame
        From `read_night`.
    random_seats, color, palette, ax
        As for `seats`.

    Returns
    -------
    Axes

    Examples
    --------
    >>> import pandas as pd
    >>> import cardstats as cs
    >>> sheet = pd.DataFrame({"dealer": list("ABC") * 2, "loser": list("ABABCA")})
    >>> cs.plot.night(cs.read_night(sheet, ["A", "B", "C"])).get_title()
    'The dealer lost 2 hands against a fair 2.0, which chance and who dealt can explain'
    """
    games = Games.of(hands, "hands")
    if games.seats.dealer is None:
        raise BadValue("hands must count losses, by seats from 0; use plot.seats for other games")
    people, dealer = games.by_person(), seat_effect(games, random_seats=random_seats)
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
    names = as_shown(Seats((*map(str, people.index), "any dealer")), 0)
    seat_axis(ax, names, named=[len(people)], accent=accent)
    subtitle = f"Recorded games, {len(people)} people, {plural(len(games.sizes), 'hand')}"
    return finish(ax, _title(dealer), subtitle, ends=[(fair, "fair table")])


def _title(dealer: SeatEffect) -> str:
    record = f"dealer lost {dealer.observed:,} hands against a fair {dealer.expected:,.1f}"
    if evidence(dealer.log10_pvalue):
        way = "raises" if dealer.way == "more" else "lowers"
        return f"The {record}, and dealing {way} a player's risk"
    if dealer.doubt:
        return f"{dealer.doubt}: the {record}"
    usual_dealers = abs(dealer.adjusted - dealer.expected) <= 0.1 * dealer.expected
    causes = "chance" if usual_dealers else "chance and who dealt"
    return f"The {record}, which {causes} can explain"
