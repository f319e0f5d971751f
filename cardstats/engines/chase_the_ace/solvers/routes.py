"""Planning a `tree_walk`: which histories it need visit, and what it must work out at each.

The losses at a history depend only on the histories before and after it. If it cannot arise they
are zero, and the play after it matters only if a seat could bring it about by straying alone.
"""

from typing import NamedTuple

import numpy as np
from numpy import ndarray

from cardstats.games.chase_the_ace.information_sets import NO_HISTORY, WatchersSets
from cardstats.games.chase_the_ace.turn import KEEP

PACK = -1  # A route's last row, to which the dealer's moves lead.


class Route(NamedTuple):
    """Some of a tree's histories, with a row for each in order, and then one for the `PACK`."""

    histories: ndarray  # By row, but for the last.
    patterns: ndarray  # The same: a bit mask of the seats with a card face up.
    after: ndarray  # By [row, move]: the next row, or `NO_HISTORY`.
    table: ndarray  # The chances of asking, by [row, rank lost or 0, rank held - 1].
    totals: ndarray  # By row: what the chances of asking and keeping add up to.
    asks: ndarray  # By [row, rank held - 1]: whether the seat ever asks.
    valued: ndarray  # By row: whether its losses are wanted.
    forward: ndarray  # By row: whether it is valued, or comes before one that is.
    backward: ndarray  # By row: whether it is valued, or comes after one that is.


class Planner:
    """Plans routes through a tree whose seats play by one table."""

    def __init__(self, tree: WatchersSets, table: ndarray) -> None:
        self.tree, self.table = tree, table * tree.choices
        self._asks = self.table.any(axis=1)
        self._ever_asks = self._asks.any(axis=1)
        # The histories are numbered seat by seat, and in the order of the moves that lead to them.
        firsts = np.searchsorted(tree.seat, range(tree.players + 1))
        self._later_seats = list(map(slice, firsts[1:-1], firsts[2:]))
        self._parent, self._move = np.zeros((2, len(table)), int)
        is_move = tree.after[: firsts[-2]] != NO_HISTORY
        self._parent[firsts[1] :], self._move[firsts[1] :] = np.nonzero(is_move)

    def to(self, wanted: ndarray) -> Route:
        """Plan to find the losses at the marked histories."""
        return self._route(wanted, np.ones_like(wanted), self._ever_asks)

    def for_changes(self, wanted: ndarray, changes: ndarray) -> Route:
        """Plan to find how the losses at some histories change, if their rows have these `changes`.

        No changed history may come after another. A loss is then linear in them, so the walk is as
        usual, but takes only the paths through them, with the changes in place of the chances.
        """
        is_wanted, is_changed = np.zeros((2, len(self.table)), bool)
        is_wanted[wanted], is_changed[wanted] = True, changes.any(axis=(1, 2))
        among = self._and_before(is_changed) | self._and_after(is_changed)
        route = self._route(is_wanted & ~is_changed, among, self._ever_asks | is_changed)
        rows = np.flatnonzero(is_changed[route.histories])
        changes = changes[wanted.searchsorted(route.histories[rows])]
        route.table[rows], route.totals[rows], route.asks[rows] = changes, 0, changes.any(axis=1)
        return route

    def _route(self, wanted: ndarray, among: ndarray, ever_asks: ndarray) -> Route:
        tree, parent = self.tree, self._parent
        is_made = (self._move == KEEP) | ever_asks[parent]
        valued = wanted & among & ~self._and_after(~is_made)
        forward, backward = self._and_before(valued), valued.copy()
        for seat in self._later_seats:
            follows = valued[parent[seat]] | backward[parent[seat]] & is_made[seat]
            backward[seat] |= follows & among[seat]
        histories = np.flatnonzero(forward | backward)
        row_of = np.full(len(wanted) + 1, NO_HISTORY)
        row_of[histories] = range(len(histories))
        is_last = (tree.seat == tree.players - 1)[:, None] & (tree.after != NO_HISTORY)

        def rows(by_history: ndarray, for_the_pack: int) -> ndarray:
            by_row = by_history.take(np.append(histories, 0), axis=0)
            by_row[PACK] = for_the_pack
            return by_row

        return Route(
            histories=histories,
            patterns=tree.pattern[histories],
            after=rows(np.where(is_last, len(histories), row_of[tree.after]), NO_HISTORY),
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
