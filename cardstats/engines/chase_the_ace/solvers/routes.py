"""Planning a `tree_walk`: which histories it must visit, and what it must work out at each.

The losses at a history depend only on the histories before and after it. If it cannot arise they
are zero, and the play after it matters only if a seat could bring it about by straying alone.
"""

from typing import NamedTuple

import numpy as np
from numpy import ndarray

from cardstats.engines.chase_the_ace.solvers.cases import most_shown
from cardstats.games.chase_the_ace.information_sets import NO_HISTORY
from cardstats.games.chase_the_ace.rules import ChaseTheAce
from cardstats.games.chase_the_ace.turn import KEEP

PACK = -1  # A route's last row, to which the dealer's moves lead.


class Route(NamedTuple):
    """Some of a tree's histories, with a row for each in order, and then one for the `PACK`."""

    rows: ndarray  # By history. One that is left out has `PACK`, which never loses.
    patterns: ndarray  # By row, but for the last: a bit mask of the seats with a card face up.
    after: ndarray  # By [row, move]: the next row, or `NO_HISTORY`.
    table: ndarray  # The chances of asking, by [row, rank lost or 0, rank held - 1].
    totals: ndarray  # By row: the sum of the chances of asking and keeping, or of their changes.
    asks: ndarray  # By [row, rank held - 1]: whether the seat ever asks.
    valued: ndarray  # By row: whether its losses are wanted.
    forward: ndarray  # By row: whether it is valued, or comes before one that is.
    backward: ndarray  # By row: whether it is valued, or comes after one that is.


class Planner:
    """Plans routes through a tree whose seats play by a table, which is 0 outside its `choices`."""

    def __init__(self, game: ChaseTheAce, table: ndarray) -> None:
        tree = game.watchers_sets
        self.tree, self.table = tree, table
        self._can_be_dealt = np.bitwise_count(tree.pattern) <= most_shown(game)
        self._asks: ndarray = np.any(table, axis=1)
        self._ever_asks: ndarray = np.any(self._asks, axis=1)
        # The histories are numbered seat by seat, and in the order of the moves that lead to them.
        firsts = np.searchsorted(tree.seat, range(tree.players + 1))
        self._later_seats = list(map(slice, firsts[1:-1], firsts[2:]))
        self._parent, self._move = np.zeros((2, len(table)), int)
        is_move = tree.after[: firsts[-2]] != NO_HISTORY
        self._parent[firsts[1] :], self._move[firsts[1] :] = np.nonzero(is_move)

    def to(self, wanted: ndarray | None = None) -> Route:
        """Plan to find the losses at the marked histories, or else at all."""
        every = np.ones(len(self.table), bool)
        return self._route(every if wanted is None else wanted, every, self._ever_asks)

    def for_changes(self, wanted: ndarray, changes: ndarray) -> Route:
        """Plan to find how the losses at some histories change, if their rows have these `changes`.

        `wanted` lists the histories. No changed one may come after another, so that each loss is
        linear in the changes. The walk is then as usual, but takes only the paths through those
        histories, with the changes in place of the chances.
        """
        is_wanted, is_changed = np.zeros((2, len(self.table)), bool)
        is_wanted[wanted], is_changed[wanted] = True, changes.any(axis=(1, 2))
        among = self._and_before(is_changed) | self._and_after(is_changed)
        route = self._route(is_wanted & ~is_changed, among, self._ever_asks | is_changed)
        rows = route.rows[wanted]
        chosen = is_changed[wanted] & (rows != PACK)
        rows, changes = rows[chosen], changes[chosen]
        route.table[rows], route.totals[rows], route.asks[rows] = changes, 0, changes.any(axis=1)
        return route

    def _route(self, wanted: ndarray, among: ndarray, ever_asks: ndarray) -> Route:
        """Plan to value the `wanted` histories that can arise, going only `among` some."""
        tree, parent = self.tree, self._parent
        is_made = (self._move == KEEP) | ever_asks[parent]
        valued = wanted & among & self._can_be_dealt & ~self._and_after(~is_made)
        forward, backward = self._and_before(valued), valued.copy()
        for seat in self._later_seats:
            follows = valued[parent[seat]] | backward[parent[seat]] & is_made[seat]
            backward[seat] |= follows & among[seat]
        histories = np.flatnonzero(forward | backward)
        row_of = np.full(len(wanted), PACK)
        row_of[histories] = np.arange(len(histories))
        # A move that is left out leads to no row, and one of the dealer's leads to the last.
        after = np.where(row_of == PACK, NO_HISTORY, row_of)[tree.after]
        after[tree.seat == tree.players - 1] = len(histories)
        after[tree.after == NO_HISTORY] = NO_HISTORY

        def rows(by_history: ndarray, for_the_pack: int) -> ndarray:
            by_row = by_history.take(np.append(histories, 0), axis=0)
            by_row[PACK] = for_the_pack
            return by_row

        return Route(
            rows=row_of,
            patterns=tree.pattern[histories],
            after=rows(after, NO_HISTORY),
            table=rows(self.table, 1),
            totals=np.ones(len(histories) + 1, self.table.dtype),
            asks=rows(self._asks, True),
            valued=rows(valued, False),
            forward=rows(forward, False),
            backward=rows(backward, False),
        )

    def _and_before(self, marked: ndarray) -> ndarray:
        marked = marked.copy()
        for seat in reversed(self._later_seats):
            marked[self._parent[seat][marked[seat]]] = True
        return marked

    def _and_after(self, marked: ndarray) -> ndarray:
        marked = marked.copy()
        for seat in self._later_seats:
            marked[seat] |= marked[self._parent[seat]]
        return marked
