"""`plot.convergence`: the gap between two seats, as trials accumulate."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from cardstats import checks
from cardstats.errors import BadValue
from cardstats.plot import canvas, theme
from cardstats.plot._caption import finish
from cardstats.plot.subtitles import seeded_source
from cardstats.results.chances import Chances
from cardstats.results.column_kinds import check_unscaled, facts_of
from cardstats.results.seats import Seats
from cardstats.results.wording import plural, words_for

COLUMNS = ("trials", "difference", "low", "high")
FACTS = ("a", "b", "last_seat", "players", "event", "unit", "level")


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
    >>> cs.plot.convergence(cs.convergence(cs.ChaseTheAce(4), -1, 0, 1e5, rng=1)).get_title()
    'From ... hands on, it is clear that the dealer loses more often than seat 0'
    """
    checks.frame("gaps", gaps, COLUMNS, "convergence", FACTS)
    check_unscaled("gaps", gaps, "difference")
    last = facts_of(gaps)
    players = int(last["players"])
    written_from = int(last["last_seat"]) - (players - 1)
    a, b = (checks.whole(seat, last[seat] - written_from, 0, players - 1) for seat in "ab")
    table = Seats.numbered(players, last.get("dealer", last["last_seat"]) == last["last_seat"])
    table = table.counted_from(first_seat or written_from)
    (colour,) = theme.colours([""], color, palette)
    trials, points = gaps["trials"], 100 * gaps[["difference", "low", "high"]]

    ax = canvas.axes(ax)
    (line,) = ax.plot(trials, points["difference"], color=colour)
    ax.fill_between(trials, points["low"], points["high"], color=colour, alpha=0.2, lw=0)
    ends = [(line, "gap so far"), (canvas.reference(ax, 0), "no gap")]
    if exact is not None:
        checks.instance("exact", exact, Chances)
        if exact.players != last["players"]:
            raise BadValue(f"exact has {exact.players} seats, but the run had {last['players']}")
        truth = 100 * (exact.probabilities[a] - exact.probabilities[b])
        ends.append((canvas.reference(ax, truth, "--"), "exact gap"))
    # The first intervals are far wider than the gap, and would flatten it.
    middle, reach = points["difference"].iloc[-1], 4 * (points["high"] - points["low"]).iloc[-1]
    reach = max(reach, 1.5 * abs(middle))
    ax.set_ylim(max(middle - reach, points["low"].min()), min(middle + reach, points["high"].max()))
    ax.set_ylabel(f"{canvas.capital(table.name(a))} minus {table.name(b)}\n(percentage points)")
    canvas.trials_axis(ax, last["unit"])
    title = _settled(gaps, table.in_title(a), table.in_title(b))
    game = last.get("game", f"{players} players")
    note = f"The band is a {100 * last['level']:g}% interval that holds at all points at once."
    subtitle = f"{game}, {plural(last['trials'], last['unit'])}"
    return finish(ax, title, subtitle, note, seeded_source(gaps), ends=ends)


def _settled(gaps: pd.DataFrame, first: str, second: str) -> str:
    last = facts_of(gaps)
    does, unit = words_for([last["event"]]).does, last["unit"]
    if last["low"] <= 0 <= last["high"]:
        played = canvas.round_count(last["trials"])
        return (
            f"After {played} {unit}s it is undecided whether {first} or {second} {does} more often"
        )
    side, clear = ("more", gaps["low"] > 0) if last["low"] > 0 else ("less", gaps["high"] < 0)
    since = canvas.round_count(gaps["trials"][clear[::-1].cummin()[::-1]].iloc[0])
    return f"From {since} {unit}s on, it is clear that {first} {does} {side} often than {second}"
