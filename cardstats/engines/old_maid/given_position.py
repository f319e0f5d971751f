"""Old Maid from a given position, with any number of seats.

State: for each group that is still in play, the set of seats that hold one of its cards, as a bit
mask; and whose turn it is. Groups are interchangeable, so the masks are sorted. A draw has the
recurrence given in `rounds`. Only the positions that can be reached are listed, which for a few
cards is far fewer than `positions` numbers.
"""

from collections import Counter
from fractions import Fraction
from functools import reduce
from operator import or_
from typing import Any

import numpy as np
from scipy import sparse

from cardstats.engines.contracts import Unsolvable
from cardstats.engines.generic.enumeration import as_chances
from cardstats.engines.old_maid.phases import NEGLIGIBLE
from cardstats.errors import BadValue
from cardstats.games.old_maid.pack import holders_of
from cardstats.games.old_maid.rules import OldMaid
from cardstats.results.chances import Chances

MOST_POSITIONS, MOST_FOR_FRACTIONS = 200_000, 1000

Position = tuple[tuple[int, ...], int]
Ending = int  # The seats that have the event, as a bit mask.
# The draws from one position: where each leads, the cards that lead there, and the cards offered.
Draws = list[tuple[Position | Ending, int, int]]


def chances(game: OldMaid, joint: bool, fractions: bool) -> Chances:
    """Solve a game that starts from given hands."""
    start = _settled(game, holders_of(game.given_hands), game.opener, giver=None)
    graph = _reachable(game, start)
    if fractions and len(graph) > MOST_FOR_FRACTIONS:
        raise BadValue(
            f"fractions are available for up to {MOST_FOR_FRACTIONS:,} positions, and this game "
            f"has {len(graph):,}; solve without them"
        )
    if isinstance(start, Ending):
        endings, draws = {start: Fraction(1)}, 0.0
    else:
        endings, draws = (_by_elimination if fractions else _by_iteration)(graph, start)
    seats_in = {mask: tuple(s for s in range(game.players) if mask >> s & 1) for mask in endings}
    by_seats = {seats_in[mask]: chance for mask, chance in endings.items()}
    return as_chances(game, by_seats, joint, fractions, float(draws))


def _next_seat(holding: int, seat: int) -> int:
    """Return this seat if it has cards, or else the next that has."""
    onward = holding >> seat << seat or holding
    return (onward & -onward).bit_length() - 1


def _settled(game: OldMaid, holders: list[int], turn: int, giver: int | None) -> Position | Ending:
    """Return how the game ends, if it is over, and otherwise the position."""
    holding = reduce(or_, holders)
    out = (1 << game.players) - 1 ^ holding
    if game.event == "first_out" and out:
        return 1 << giver if giver is not None and out >> giver & 1 else out
    if holding.bit_count() == 1:
        return holding
    return tuple(sorted(filter(None, holders))), _next_seat(holding, turn)


def _reachable(game: OldMaid, start: Position | Ending) -> dict[Position, Draws]:
    graph: dict[Position, Draws] = {}
    waiting = [start]
    while waiting:
        if isinstance(position := waiting.pop(), Ending) or position in graph:
            continue
        if len(graph) == MOST_POSITIONS:
            raise Unsolvable(game, f"it can reach over {MOST_POSITIONS:,} positions")
        holders, turn = position
        neighbour = _next_seat(reduce(or_, holders), turn + 1)
        giver, drawer = (turn, neighbour) if game.draw_from == "right" else (neighbour, turn)
        offered = Counter(seats for seats in holders if seats >> giver & 1)
        graph[position] = []
        for seats, cards in offered.items():
            after = list(holders)
            after[holders.index(seats)] ^= 1 << giver | 1 << drawer
            waiting.append(_settled(game, after, neighbour, giver))
            graph[position].append((waiting[-1], cards, offered.total()))
    return graph


def _by_iteration(graph: dict[Position, Draws], start: Position) -> tuple[dict[Ending, Any], float]:
    """Return the chance of each ending and the mean number of draws, by passing the chance on."""
    endings = list({to for draws in graph.values() for to, _, _ in draws if isinstance(to, Ending)})
    number = {place: n for n, place in enumerate([*graph, *endings])}
    moves = [(number[to], number[p], cards / of) for p in graph for to, cards, of in graph[p]]
    targets, sources, shares = zip(*moves, strict=True)
    step = sparse.csr_array((shares, (targets, sources)), (len(number), len(number)))
    flow, visits = np.zeros(len(number)), np.zeros(len(number))
    flow[number[start]] = 1
    while flow.sum() > NEGLIGIBLE:
        visits += flow
        flow = step @ flow
    return dict(zip(endings, visits[len(graph) :], strict=True)), visits[: len(graph)].sum()


def _by_elimination(graph: dict[Position, Draws], start: Position) -> tuple[dict[Ending, Any], Any]:
    """Return the same in fractions, by substituting each position into those that lead to it."""
    rows: dict[Any, Any] = {"start": Counter({start: Fraction(1)})}
    for position, draws in graph.items():
        rows[position] = Counter({"draws": Fraction(1)})
        for to, cards, offered in draws:
            rows[position][to] += Fraction(cards, offered)
    for position in sorted(graph, key=lambda each: sum(map(int.bit_count, each[0]))):
        row = rows.pop(position)
        leaves = 1 - row.pop(position, 0)
        for other in rows.values():
            if chance := other.pop(position, 0):
                other.update({to: chance * onward / leaves for to, onward in row.items()})
    mean_draws = rows["start"].pop("draws")
    return dict(rows["start"]), mean_draws
