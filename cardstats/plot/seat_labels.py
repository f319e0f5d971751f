"""The axis that lists a figure's seats."""

import textwrap
from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes

from cardstats import checks
from cardstats.errors import BadValue
from cardstats.plot import canvas
from cardstats.results.escaping import printable
from cardstats.results.seats import Seats

MOST_LINES, MOST_LETTERS = 3, 32  # Of a name. The middle of a longer one is left out.
TURNED_HEIGHT = 0.25  # The part of a panel that names may take, if turned on their sides.


def as_shown(
    seats: Seats,
    first_seat: int,
    labels: Sequence[object] | None = None,
    dealer: int | str | None = None,
) -> Seats:
    """Apply a figure's options to some seats, and shorten any long names."""
    shown: Sequence[object] = seats.counted_from(first_seat).labels
    if labels is not None and len(shown := checks.in_order("labels", labels)) != len(seats.labels):
        raise BadValue(f"there are {len(shown)} labels for {len(seats.labels)} seats")
    deals = seats.dealer if dealer is None else checks.seat("dealer", dealer, seats.labels)
    return Seats(tuple(_shortened(printable(label), MOST_LETTERS) for label in shown), deals)


def seat_axis(
    ax: Axes,
    seats: Seats,
    shown: Sequence[int] = (),
    offset: float = 0,
    named: Sequence[int] = (),
    accent: Any = None,
) -> None:
    """Label the horizontal axis with all the seats, or those `shown`, at `offset` from each.

    The labels of those that the title has `named` are in the `accent` colour.
    """
    shown = shown or range(len(seats.labels))
    ticks = {seat: seats.labels[seat] for seat in shown}
    if seats.dealer in ticks and "dealer" not in ticks[seats.dealer].casefold():
        ticks[seats.dealer] += "\ndealer"
    ax.set_xlim(shown[0] + offset - 0.6, shown[-1] + offset + 0.6)
    ax.grid(False, axis="x")
    room = 0.9 * canvas.width(ax) / (shown[-1] - shown[0] + 1.2)
    if seats.are_numbers:
        ax.set_xlabel("Seat, in playing order")
        shown = _thinned(ax, shown, list(ticks.values()), room)
        texts, rotation = [ticks[seat] for seat in shown], 0
    else:
        texts, rotation = _fitted(ax, list(ticks.values()), 0.9 * room)
    ax.set_xticks([seat + offset for seat in shown], texts, parse_math=False, rotation=rotation)
    for seat, label in zip(shown, ax.get_xticklabels(), strict=False):
        if seat in named:
            label.set(color=accent, fontweight="bold")


def _thinned(ax: Axes, shown: Sequence[int], ticks: list[str], room: float) -> Sequence[int]:
    """Keep as many evenly spaced numbers as fit, and always the last."""
    widest = canvas.text_width(ax, max(ticks[:-1] or ticks, key=len) + " ")
    last = canvas.text_width(ax, ticks[-1] + " ")
    step = next((step for step in (1, 2, 5, 10, 20) if step * room >= 1.3 * widest), 50)
    if step == 1:
        return shown  # "dealer" is on a line of its own, beneath its neighbours.
    start = -int(ticks[0].split()[0]) % step
    clear = [seat for seat in shown[start::step] if (shown[-1] - seat) * room > (widest + last) / 2]
    return [*clear, shown[-1]]


def _fitted(ax: Axes, ticks: list[str], room: float) -> tuple[list[str], int]:
    """Break names into lines, or turn them if that shows more. Return them and their angle."""
    broken = [t if canvas.text_width(ax, t) <= room else "\n".join(t.split()) for t in ticks]
    if all(canvas.text_width(ax, t) <= room and t.count("\n") < MOST_LINES for t in broken):
        return broken, 0
    size, ticks = canvas.tick_size(ax), [tick.replace("\n", ", ") for tick in ticks]
    smaller = min(size, 0.95 * room)
    letter = canvas.text_width(ax, "".join(ticks)) / len("".join(ticks))  # The average width.
    across = int(0.9 * room / letter)
    down = int(TURNED_HEIGHT * canvas.panel_size(ax)[1] / (letter * smaller / size))
    upright = (MOST_LINES - 1) * across  # A line is lost to breaking at the ends of words.
    if upright > down and max(map(len, ticks)) > down:
        return [textwrap.fill(_shortened(tick, upright), across) for tick in ticks], 0
    ax.tick_params(axis="x", labelsize=smaller)
    return [_shortened(tick, down) for tick in ticks], 90


def _shortened(name: str, letters: int) -> str:
    """Leave out a long name's middle, since similar names often differ only at the end."""
    end = max(1, letters // 3)
    return name if len(name) <= letters else f"{name[: letters - end - 1]}…{name[-end:]}"
