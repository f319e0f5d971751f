"""`plot.hand`: one hand of Chase the Ace, as cards on a table."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Ellipse, FancyArrowPatch, FancyBboxPatch
from matplotlib.path import Path
from numpy import ndarray

from cardstats.cards import said
from cardstats.errors import BadType
from cardstats.plot import canvas, theme
from cardstats.plot._caption import finish
from cardstats.results.hand_replay import HandReplay
from cardstats.results.seats import Seats
from cardstats.results.wording import listed

# In heights of a card: its width, and how far the final cards lie inside the dealt ones.
CARD_WIDTH, DEPTH = 0.72, 1.9
FACE, PRINT = "white", "0.1"  # A playing card looks the same in any theme.
TEXT: Any = {"parse_math": False, "ha": "center", "va": "center", "in_layout": False}
NOTE = "Each seat was dealt its outer card, and ends with its inner one. Play goes clockwise."
MOST_IN_WORDS = 12  # The seats of a larger table have room only for their numbers.


@canvas.without_tex
def hand(
    replay: HandReplay,
    ax: Axes | None = None,
    *,
    first_seat: int = 0,
    color: Any = None,
    palette: Any = None,
) -> Axes:
    """Draw a hand of Chase the Ace as cards on a table, with an arrow for each card that moved.

    The card that travels furthest is picked out. This is also how the replay shows in Jupyter.

    Parameters
    ----------
    replay : result of `cardstats.replay`
        Of `ChaseTheAce` or `BlogScript`, or one of the `hands` of a `Knockout`'s.
    ax, first_seat, color, palette
        As for `seats`.

    Returns
    -------
    Axes

    Examples
    --------
    >>> import cardstats as cs
    >>> cs.plot.hand(cs.replay(cs.ChaseTheAce(3), seed=1, trial=5)).get_title()
    'A 3 travels from seat 0 to the dealer, and seat 1 loses with an ace'
    """
    if not isinstance(replay, HandReplay):
        raise BadType(f"replay must be of one hand of Chase the Ace, not {type(replay).__name__}")
    players, moves = len(replay.moves), [move.name for move in replay.moves]
    seats = Seats.numbered(players).counted_from(first_seat)
    cards = [*map(replay.deck.name, replay.dealt)]
    origins = list(range(players + 1))  # Where the card at each place was dealt. The pack is last.
    for seat, move in enumerate(moves):
        if move == "swap":
            origins[seat], origins[seat + 1] = origins[seat + 1], origins[seat]
    furthest = max(range(players + 1), key=lambda n: (n - origins[n], -replay.dealt[origins[n]]))
    traveller = origins[furthest] if "swap" in moves else None
    (colour,) = theme.colours([""], color, palette)

    ax = canvas.axes(ax, grid=False)
    ax.set_axis_off()
    title = _story(seats, [cards[n] for n in origins], replay.seats, traveller, furthest)
    note = f"{NOTE} A cross is a swap that was blocked." if "blocked" in moves else NOTE
    finish(ax, title, replay.about or f"Chase the Ace, {players} players", note)
    canvas.lay_out(ax, now=True)
    table, accent = _largest_table(ax, players + 1), theme.accent(ax, color, palette)
    canvas.to_scale(ax, canvas.width(ax) / 2, canvas.height(ax) / 2)
    ax.add_patch(Ellipse((0, 0), *2 * table.radii, color=theme.faded(ax, 0.09), linewidth=0))
    for place, origin in enumerate(origins):
        mat = table.at([place, place], [0, 1]).T  # It joins the two cards of one seat.
        ax.plot(*mat, color=theme.faded(ax, 0.17), linewidth=0.5 * table.card, marker="", zorder=1)
        followed = accent if origin == traveller else None
        _card(ax, table, table.at(origin, 0), cards[origin], followed)
        loses = place in replay.seats
        ending = followed or (theme.ink(ax) if loses else None)
        _card(ax, table, table.at(place, 1), cards[origin], ending)
        if origin != place:
            _arrow(ax, table, origin, place, followed or colour)
        if place == players:
            name = "pack"
        elif players > MOST_IN_WORDS:
            name = seats.labels[place]
        else:
            name = seats.name(place).removeprefix("the ") + ("\nloses" if loses else "")
        _name(ax, table, place, name, "bold" if loses else "normal")
    for seat in np.flatnonzero(np.array(moves) == "blocked").tolist():
        cross: Any = {"markersize": table.card / 3, "markeredgewidth": table.card / 16}
        ax.plot(*table.at(seat + 0.5, 0.5), "x", color=theme.ink(ax), **cross)
    return ax


def _story(
    seats: Seats, final: list[str], losers: Sequence[int], start: int | None, end: int
) -> str:
    """Say which card went furthest, from `start` to `end`, and who lost."""
    journey = "No card moves"
    if start is not None:
        goal = seats.name(end) if end < len(seats.labels) else "the pack"
        journey = f"{canvas.capital(said(final[end]))} travels from {seats.name(start)} to {goal}"
    who, verb = listed([*map(seats.name, losers)]), "loses" if len(losers) == 1 else "lose"
    return f"{journey}, and {who} {verb} with {said(final[losers[0]])}"


@dataclass(frozen=True)
class Oval:
    """Where the cards lie, in points: the dealt ones' `radii`, and a `card`'s height."""

    radii: ndarray
    card: float
    places: int

    def at(self, place: Any, depth: Any) -> ndarray:
        """Locate a place, at a depth from 0 (dealt) to 1 (final). The pack is at the bottom."""
        turn = np.linspace(0, 2 * np.pi, 200)
        inner = self.radii - DEPTH * self.card
        # Places are spaced by the room that upright cards need on the inner oval.
        steps = np.hypot(inner[0] * np.cos(turn) / CARD_WIDTH, inner[1] * np.sin(turn))
        along = np.r_[0, (steps[1:] + steps[:-1]).cumsum()]
        along = 0.6 * along / along[-1] + 0.4 * turn / turn[-1]
        angle = np.interp((np.asarray(place) + 1) / self.places % 1, along, turn)
        radii = self.radii - DEPTH * self.card * np.asarray(depth)[..., None]
        return -radii * np.stack([np.sin(angle), np.cos(angle)], axis=-1)

    def covers(self, offsets: ndarray, reach: float) -> ndarray:
        """Say which offsets from a card's middle are within `reach` of its own sizes."""
        return (np.abs(offsets) < reach * self.card * np.array([CARD_WIDTH, 1])).all(axis=-1)


def _largest_table(ax: Axes, places: int) -> Oval:
    """Find the largest cards that do not touch."""
    size = canvas.tick_size(ax)
    room = np.array([canvas.width(ax), canvas.height(ax)]) / 2
    card = min(room.min() / 3.4, 4 * size)
    while True:
        names = min(size, card / 2) * np.array([4.6, 1.6])
        table = Oval(room - names - card / 2, card, places)
        final = table.at(np.arange(places), np.ones(places))
        touching = table.covers(final[:, None] - final, 1.12).sum() > places
        if not touching and table.radii.min() > (DEPTH + 0.55) * card:
            return table
        card *= 0.95


def _card(ax: Axes, table: Oval, middle: ndarray, name: str, outline: Any) -> None:
    width, height, name = CARD_WIDTH * table.card, table.card, canvas.as_typed(name)
    corner = middle - [width / 2, height / 2]
    edge: Any = {"edgecolor": outline or "0.45", "linewidth": height / (14 if outline else 45)}
    shape = f"round,pad=0,rounding_size={height / 10}"
    ax.add_patch(FancyBboxPatch(corner, width, height, shape, facecolor=FACE, zorder=2, **edge))
    size = min(0.45 * height, 0.7 * width * canvas.tick_size(ax) / canvas.text_width(ax, name))
    ax.text(middle[0], middle[1] - height / 30, name, size=size, color=PRINT, weight="bold", **TEXT)
    # A replay has no suits, so the pips in the corners are plain.
    pips = middle + np.outer([1, -1], [-0.32 * width, 0.35 * height])
    ax.plot(*pips.T, "d", color="0.45", markersize=height / 9, markeredgewidth=0, zorder=2.5)


def _arrow(ax: Axes, table: Oval, start: int, end: int, colour: Any) -> None:
    """Join where a card was dealt to where it ends, going between the two rings of cards."""
    steps = abs(end - start)
    along = np.linspace(0, 1, 40 * steps)
    depth = (np.minimum(2 * along * steps, 1) + np.maximum(1 - 2 * (1 - along) * steps, 0)) / 2
    ease = np.interp(along, [0.15 / steps, 1 - 0.15 / steps], [0, 1])
    points = table.at(start + (end - start) * ease, depth)
    in_view = ~table.covers(points - points[0], 0.52) & ~table.covers(points - points[-1], 0.56)
    width = table.card / (12 if end > start else 30)
    style: Any = {"arrowstyle": "-|>", "zorder": 1.5, "mutation_scale": table.card / 3}
    ax.add_patch(FancyArrowPatch(path=Path(points[in_view]), color=colour, lw=width, **style))


def _name(ax: Axes, table: Oval, place: int, name: str, weight: str) -> None:
    """Write a seat's name beyond its cards."""
    middle, style = table.at(place, 0), {"size": min(canvas.tick_size(ax), table.card / 2)}
    across, up = middle / table.radii
    if abs(across) > 0.75:
        beyond = np.sign(across) * np.array([CARD_WIDTH / 2 + 0.15, 0])
        side = {"ha": "left" if across > 0 else "right"}
    else:
        beyond, side = np.sign(up) * np.array([0, 0.62]), {"va": "bottom" if up > 0 else "top"}
        name = name.replace("\n", " ")
    x, y = middle + table.card * beyond
    ax.text(x, y, name, weight=weight, **TEXT | style | side)
