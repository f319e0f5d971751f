"""A figure of a strategy."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from cardstats import checks
from cardstats.cards import Deck, said
from cardstats.errors import BadType, BadValue
from cardstats.plot import canvas, theme
from cardstats.plot._caption import finish
from cardstats.plot.seat_labels import seat_axis
from cardstats.results.seats import Seats

Pattern = tuple[int | None, ...]
CLOSE = "too close to call"


class Moves(NamedTuple):
    """The chance of a move, with a row for each thing seen and a column for each seat."""

    chances: pd.DataFrame
    seats: Seats
    seen: str  # What the rows are.
    keys: tuple[str, str, str]  # For a chance of 1, one in between, and 0.
    title: str
    about: Sequence[str]
    close: Any = False  # Marks the cells that are too close to call.


@canvas.without_tex
def strategy(
    play: Any,
    *,
    lost: int | str | None = None,
    sees: Pattern | None = None,
    move: int = 1,
    first_seat: int = 0,
    color: Any = None,
    palette: Any = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw which cards each seat swaps, or when it makes a move in a game of your own.

    Parameters
    ----------
    play : ChaseTheAce, Strategy, or the result of `equilibrium` or `best_response`
        Of a strategy for several table sizes, the largest is drawn.
    lost : int or str, optional
        Draw the turn after losing this card, instead of a turn with the card that was dealt.
    sees : tuple, optional
        For a game of your own: what is seen, with None for the number that goes up the side, such
        as ``(None, 0)``. By default that is the first number, and the rest are the commonest.
    move : int, default 1
        For a game of your own: the move whose chance is drawn.
    first_seat, ax
        As for `seats`.
    color : colour, optional
        The strongest shade.
    palette : str, list or Colormap, optional
        A scale of shades instead.

    Returns
    -------
    Axes

    Examples
    --------
    >>> import cardstats as cs
    >>> cs.plot.strategy(cs.ChaseTheAce(4)).get_title()
    'With the card it was dealt, every seat swaps up to a 7'
    """
    if isinstance(getattr(play, "choices", None), pd.DataFrame):
        if lost is not None:
            raise BadValue("for a game of your own, say what is seen with sees, not lost")
        moves = _own_moves(play, _commonest(play.choices) if sees is None else sees, move)
    elif sees is not None or move != 1:
        raise BadValue("sees and move are for the best play that is found for a game of your own")
    else:
        moves = _swaps(play, lost)
    grid, seats = moves.chances, moves.seats.counted_from(first_seat)
    mixed = grid.map(lambda p: f"{p:.{int(grid.shape[1] < 6)}%}" if 0 < p < 1 else "")
    ax = canvas.axes(ax, grid=False)
    shades = theme.shades(ax, color, palette)
    size = min(0.85 * canvas.tick_size(ax), canvas.width(ax) / grid.shape[1] / 3)
    look = {"cmap": shades, "vmin": 0, "vmax": 1, "linewidths": 0.5, "linecolor": theme.paper(ax)}
    written = mixed + np.where(moves.close, "?", "")
    look |= {"annot": written, "fmt": "", "annot_kws": {"size": size}}
    canvas.heatmap(ax, grid, list(map(canvas.as_typed, grid.index)), cbar=False, **look)
    ax.set_ylabel(moves.seen)
    seat_axis(ax, seats, list(grid), offset=0.5 - grid.columns[0])
    keys = [
        (Patch(color=shades(p)), key) for p, key in zip((1.0, 0.5, 0.0), moves.keys, strict=True)
    ]
    shown = keys if mixed.any(axis=None) else keys[::2]
    return finish(ax, moves.title, ", ".join(moves.about), keys=shown)


def _swaps(play: Any, lost: int | str | None) -> Moves:
    if hasattr(getattr(play, "strategy", play), "function"):
        raise BadType(
            "a watching strategy has too many turns to draw; see strategy_sheet, or for a game of "
            "your own, draw the result of equilibrium or best_response"
        )
    tables = getattr(getattr(play, "strategy", play), "tables", None)
    table = play.swap_table if hasattr(play, "swap_table") else tables and tables[max(tables)]
    if table is None:
        raise BadType(f"play must be a ChaseTheAce, a Strategy or a result with one, not {play!r}")
    players, _, ranks = table.shape
    game = getattr(play, "game", play)
    deck = getattr(game, "deck", Deck(ranks))
    taken = 0 if lost is None else deck.rank_of(lost, "lost")
    seats = range(1 if taken else 0, players)  # Nobody swaps with seat 0.
    chances, cards = table[seats, taken], list(map(deck.name, range(1, ranks + 1)))
    about = getattr(game, "description", (f"{players} players",))  # A bare strategy has none.
    if game is not play:  # The figure itself says what the strategy is.
        about = tuple(phrase for phrase in about if phrase != "a custom strategy")
    if hasattr(play, "converged"):
        about += ("at equilibrium",)
    grid, keys = pd.DataFrame(chances.T, cards, seats), ("swap", "swap with this chance", "keep")
    title = _finding(deck, chances, taken)
    return Moves(grid[::-1], Seats.numbered(players), "Card held", keys, title, about)


def _own_moves(play: Any, pattern: Pattern, move: int) -> Moves:
    """Set out a move's chance by seat and x, the number that is None in the pattern."""
    checks.instance("sees", pattern, tuple)
    if pattern.count(None) > 1:
        raise BadValue(f"sees may have only one None, not {pattern}")
    move = checks.whole("move", move, 0, int(play.choices.move.max()))
    seen = f"({', '.join('x' if number is None else str(number) for number in pattern)})"
    rows = play.choices[play.choices.move == move]
    rows = rows[rows.caveat.isin(["", CLOSE]) & rows.sees.apply(_fits, pattern=pattern)]
    if rows.empty:
        raise BadValue(f"no seat sees {seen} often enough to be drawn")
    rows = rows.assign(x=rows.sees.str[pattern.index(None)] if None in pattern else "")
    shown = range(rows.seat.min(), rows.seat.max() + 1)
    grid, caveats = (
        rows.pivot(index="x", columns="seat", values=values).reindex(columns=shown)[::-1]
        for values in ("probability", "caveat")
    )
    close, keys = caveats == CLOSE, (f"move {move}", "with this chance", "another")
    about = [each for each in play.game.description if each != "a custom strategy"]
    about.append("exact best play" if play.exact else "best play by sampling")
    if close.any(axis=None):
        about.append("? is too close to call")
    if grid.isna().any(axis=None):
        about.append("blank is seldom or never seen")
    side, finding = "", f"the chance of move {move}"
    if None in pattern:
        side, finding = f"x, on seeing {seen}", _own_finding(grid, move)
    return Moves(grid, play.chances.seats, side, keys, f"Seeing {seen}, {finding}", about, close)


def _commonest(choices: pd.DataFrame) -> Pattern:
    seen, sets = Counter[Pattern](), choices[choices.move == 0]
    for sees, reached in zip(sets.sees, sets.reached, strict=True):
        seen[(None, *sees[1:]) if sees else ()] += reached
    return seen.most_common(1)[0][0]


def _fits(sees: tuple[int, ...], pattern: Pattern) -> bool:
    pairs = zip(pattern, sees, strict=False)
    return len(sees) == len(pattern) and all(wanted in (None, seen) for wanted, seen in pairs)


def _own_finding(grid: pd.DataFrame, move: int) -> str:
    """Give the seats' limits, if each makes the move up to some x. The highest x is first."""
    made = [column.dropna() > 0 for _, column in grid.items() if column.notna().any()]
    if not any(each.any() for each in made):
        return f"no seat makes move {move}"
    if not all(each.any() and each.is_monotonic_increasing for each in made):
        return f"when each seat makes move {move}"
    limits = sorted(each.idxmax() for each in made)
    if limits[0] < limits[-1]:
        between = "or" if limits[-1] == limits[0] + 1 else "to"
        return f"a seat makes move {move} up to a limit of {limits[0]} {between} {limits[-1]}"
    who = "every seat" if len(made) > 1 else "the seat"
    return f"{who} makes move {move} up to {limits[0]}"


def _finding(deck: Deck, chances: np.ndarray, lost: int) -> str:
    turn = f"After losing {said(deck.name(lost))}" if lost else "With the card it was dealt"
    highest = ((chances > 0) * np.arange(1, chances.shape[1] + 1)).max(axis=1)
    if not highest.any():
        return f"{turn}, no seat swaps"
    low, high = highest.min(), highest.max()
    if not low or not np.array_equal((chances > 0).sum(axis=1), highest):  # A lower card is kept.
        return f"{turn}, no seat swaps above {said(deck.name(high))}"
    least, most = said(deck.name(low)), said(deck.name(high))
    if low == high:
        return f"{turn}, every seat swaps up to {most}"
    if high == low + 1:
        return f"{turn}, a seat swaps up to {least} or {most}"
    return f"{turn}, the seats' limits run from {least} to {most}"
