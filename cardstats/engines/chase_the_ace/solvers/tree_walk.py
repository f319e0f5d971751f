"""Walking down the tree of histories, over every deal at once.

`seat_walk` remembers the cards that are behind it. Here that would put the largest states at the
last seats, where there are thousands of histories. So this walk holds the cards that are still to
come, and its states shrink as the histories multiply.

State, at a history, once its seat has chosen:

    F     the *pile*: how many cards of each kind the later seats and the top of the pack hold
    h     the kind with which the seat asks to swap, or `KEPT`, since a kept card is done with

A(F, h) is the number of deals with those cards, in one given order, weighted by the chances of the
choices so far. A move takes one card f off the pile, by a *link* that gives the next seat a card:

    keep       A(F + f, KEPT)  gives it f
    blocked    A(F + f, h)     gives it f,  where f is the blocking kind
    swap       A(F + f, h)     gives it h,  and it has lost f

A link is left out if the seat may not end so, given the losing rank, or if it never asks with h.
Write q for the next seat's chance of asking with the card g that it gets. A link adds q times its
deals to A'(F, g), and the rest to A'(F, KEPT). That is `_forward`. `_backward` is its transpose. It
counts the ways to play on from a state, over every order of the pile, and multiplying the two gives
the deals that a seat loses with each choice.

The walk is depth first, so memory is that of one path down the tree. A path's *levels* are the
deal, which "keeps" and whose A is a product of falling factorials, then each seat, and then the top
of the pack, which always "asks". The loops index with unsigned numbers, which spares numba its test
for negative ones.
"""

from typing import NamedTuple

import numpy as np
from numba import uint32
from numpy import ndarray

from cardstats.compiling import inlined, pasted, row_kernel
from cardstats.engines.chase_the_ace.solvers.cases import FACE_UP, NEVER, Case
from cardstats.engines.chase_the_ace.solvers.routes import PACK, Route
from cardstats.games.chase_the_ace import turn
from cardstats.games.chase_the_ace.information_sets import NO_HISTORY
from cardstats.games.chase_the_ace.turn import KEEP, SWAP

swaps, seen_as = inlined(turn.swaps), inlined(turn.move)

KEPT = -1
MOVES = len(turn.MOVES)
LOWEST, SAFE, EARLIER, LATER = range(4)  # A seat's `Roles`, in order.
STAYS, TAKES = range(2)
Job = tuple[Case, list[int]]  # A case, and the rows of seat 0's from which to walk it.


class Walk(NamedTuple):
    """One case's way down from one of seat 0's histories."""

    root: int
    spans: ndarray  # By level: its piles' start and stop among the states, and start in `larger`.
    slots: ndarray  # By [level, kind]: the slot from which it is dealt that kind.
    larger: ndarray  # As in `Piles`.
    same: ndarray  # Each pile's own number, since a face-up card leaves it as it was.
    blockers: ndarray  # By level: the kind that refuses its swap, or -1.
    ends: ndarray  # By [level, role, STAYS or TAKES, kind].
    ways: ndarray  # To deal each kind.
    ranks: ndarray  # One of each kind.
    kind_of: ndarray  # By rank - 1.
    shares: ndarray  # As in `Kinds`.
    # The rest is working space.
    reach: ndarray  # A, by [h, pile].
    finishes: ndarray  # Likewise, the ways to play on if a seat before is the loser,
    to_lose: ndarray  # and those in which the seat asks and is the loser itself.
    path: ndarray  # By level: its row of the route.
    tried: ndarray  # By level: how many of its branches have been taken.
    links: ndarray  # Rows of h, f, and the kind that the next seat gets.


def deals_by_lowest(case: Case, roots: list[int], route: Route) -> ndarray:
    """Count a case's deals by the seats that stand lowest, as a bit mask."""
    deals = np.zeros(2**case.game.players, case.dtype)
    for walk in _walks(case, roots, route):
        _count_lowest(walk, route, np.full(len(walk.path), SAFE), deals)
    return deals


def deals_lost(route: Route, jobs: list[Job]) -> ndarray:
    """Count the deals that are lost in some jobs, by [move, row, rank lost or 0, rank held - 1]."""
    losses = np.zeros((2, *route.table.shape))
    for case, roots in jobs:
        for walk in _walks(case, roots, route):
            _walk_losses(walk, route, losses)
    return losses


def _walks(case: Case, roots: list[int], route: Route) -> list[Walk]:
    """Set out a walk from each of these rows of seat 0's. They share their working space."""
    levels, kinds = case.game.players + 2, len(case.ranks)
    # These are by [root, level]. A level's piles hold the face-down cards of all the later levels.
    face_up = np.pad(route.patterns[roots, None] >> np.arange(levels - 2) & 1, [(0, 0), (1, 1)])
    sizes = levels - case.shown - (1 - face_up).cumsum(axis=1)
    firsts, larger, _ = case.piles
    counts = np.diff(firsts)[sizes]
    width = counts.sum(axis=1).max()
    # The levels are laid out from the deal's at the start, to the pack's one pile at the very end.
    stops = counts.cumsum(axis=1)
    stops[:, -1] = width
    spans = np.stack([stops - counts, stops, firsts[sizes]], axis=2)
    slots = case.slots[face_up]
    slots[:, -1] = case.slot_of  # Even a king lies face down on the pack.
    reach, finishes, to_lose = np.empty((3, kinds + 1, width), case.dtype)
    reach[KEPT, : counts[0, 0]] = case.deals()
    finishes[:KEPT, -1] = case.discards  # The top of the pack has only to be one of these.
    same = np.arange(counts.max(), dtype=larger.dtype)
    rules = larger, same, case.blockers, case.ends, case.ways, case.ranks, case.kind_of
    path, tried, links = np.full(levels, PACK), np.zeros(levels, int), np.empty((kinds**2, 3), int)
    return [
        Walk(root, span, slot, *rules, case.shares, reach, finishes, to_lose, path, tried, links)
        for root, span, slot in zip(roots, spans, slots, strict=True)
    ]


@row_kernel
def _count_lowest(walk: Walk, route: Route, roles: ndarray, deals: ndarray) -> None:
    """Go forward only, and take each move twice: with the next seat safe, and standing lowest."""
    level, pack = 0, len(walk.path) - 1
    walk.tried[0] = 0
    while level >= 0:
        made, role = divmod(walk.tried[level], 2)  # The role is `LOWEST`, then `SAFE`.
        walk.tried[level] += 1
        if made == MOVES:
            level -= 1
        elif (level + 1 < pack or role == SAFE) and _go(walk, route, level, made):
            roles[level + 1] = role
            _forward(walk, route, level, made, roles[level], role)
            if level + 1 < pack:
                level += _is_reached(walk, route, level + 1)
                continue
            mask = 0
            for seat in range(pack - 1):
                mask |= (roles[1 + seat] == LOWEST) << seat
            for kind in range(len(walk.ranks)):
                deals[mask] += walk.reach[kind, -1] * walk.finishes[kind, -1]


@row_kernel
def _walk_losses(walk: Walk, route: Route, losses: ndarray) -> None:
    """Go forward into each history, and add its losses on the way back."""
    level, every_rank = 0, route.asks[PACK]
    walk.tried[0] = 0
    while level > 0 or walk.tried[0] == 0:
        made = walk.tried[level]
        walk.tried[level] += 1
        if made == MOVES:  # All are done, so return along the move that led here.
            level -= 1
            made, row = walk.tried[level] - 1, walk.path[level]
            if route.valued[walk.path[level + 1]]:
                _add_move_losses(walk, route, level, made, losses)
            if route.backward[row]:
                _backward(walk, route, level, made, LATER, route.asks[row], walk.finishes)
            if route.valued[row] and made != KEEP:
                _backward(walk, route, level, made, LOWEST, every_rank, walk.to_lose)
        elif _go(walk, route, level, made):
            row = walk.path[level + 1]
            if route.forward[row]:
                _forward(walk, route, level, made, EARLIER, EARLIER)
            level += 1
            if route.backward[row]:
                _clear(walk, level, route.asks[row], walk.finishes)
            if route.valued[row]:
                _clear(walk, level, every_rank, walk.to_lose)


@inlined
def _go(walk: Walk, route: Route, level: int, made: int) -> bool:
    """Extend the path by a move, or say that the route does not go that way."""
    row = walk.root if level == 0 and made == KEEP else route.after[walk.path[level], made]
    if row != NO_HISTORY:
        walk.path[level + 1], walk.tried[level + 1] = row, 0
    return row != NO_HISTORY


@pasted
def _links(walk: Walk, level: int, made: int, role: int, asks: ndarray) -> ndarray:
    """List a move's links, for a seat that `asks` with the marked ranks."""
    kinds, ends, count = len(walk.ranks), walk.ends[level, role], 0
    for found in range(kinds):
        if_asked = seen_as(True, swaps(True, found, walk.blockers[level]))
        if walk.slots[level + 1, found] == NEVER or made not in (KEEP, if_asked):
            continue
        for had in range(KEPT, 0) if made == KEEP else range(kinds):
            may_end = ends[TAKES, found] if made == SWAP else ends[STAYS, had]
            if made == KEEP or (may_end and asks[walk.ranks[had] - 1]):
                link = walk.links[count]
                link[0], link[1], link[2] = had, found, had if made == SWAP else found
                count += 1
    return walk.links[:count]


@pasted
def _at(walk: Walk, level: int, states: ndarray, had: int) -> ndarray:
    """Pick out a level's states with one h, by pile."""
    return states[had, walk.spans[level, 0] : walk.spans[level, 1]]


@pasted
def _before(walk: Walk, level: int, found: int) -> ndarray:
    """Return, by the next level's pile, this level's pile with the card `found` still in it."""
    slot = walk.slots[level + 1, found]
    return walk.same if slot == FACE_UP else walk.larger[slot, walk.spans[level + 1, 2] :]


@inlined
def _choice(
    walk: Walk, route: Route, level: int, role: int, made: int, found: int, held: int
) -> tuple[tuple[int, float], tuple[int, float]]:
    """Return the two values of h that a seat can choose, each with its chance."""
    row, lost = walk.path[level], walk.ranks[found] if made == SWAP else 0
    asks = route.table[row, lost, walk.ranks[held] - 1]
    return (held, asks), (KEPT, (route.totals[row] - asks) * walk.ends[level, role, STAYS, held])


@inlined
def _clear(walk: Walk, level: int, asks: ndarray, states: ndarray) -> None:
    """Set a level's states to zero, leaving out the kinds with which it never asks."""
    for had in range(KEPT, len(walk.ranks)):
        if had == KEPT or asks[walk.ranks[had] - 1]:
            _at(walk, level, states, had).fill(0)


@inlined
def _is_reached(walk: Walk, route: Route, level: int) -> bool:
    for had in range(KEPT, len(walk.ranks)):
        if had == KEPT or route.asks[walk.path[level], walk.ranks[had] - 1]:
            for deals in _at(walk, level, walk.reach, had):
                if deals:
                    return True
    return False


@inlined
def _forward(walk: Walk, route: Route, level: int, made: int, role: int, next_role: int) -> None:
    """Fill in the next level's A."""
    _clear(walk, level + 1, route.asks[walk.path[level + 1]], walk.reach)
    for had, found, gets in _links(walk, level, made, role, route.asks[walk.path[level]]):
        reach, before = _at(walk, level, walk.reach, had), _before(walk, level, found)
        for has, chance in _choice(walk, route, level + 1, next_role, made, found, gets):
            onward, weight = _at(walk, level + 1, walk.reach, has), chance * walk.ways[found]
            for pile in range(len(onward) if weight else 0):
                if before[pile] >= 0:
                    onward[pile] += weight * reach[uint32(before[pile])]


@inlined
def _backward(
    walk: Walk, route: Route, level: int, made: int, role: int, asks: ndarray, into: ndarray
) -> None:
    """Add the ways to play on through a move, given the next level's `finishes`."""
    for had, found, gets in _links(walk, level, made, role, asks):
        ways, before = _at(walk, level, into, had), _before(walk, level, found)
        for has, chance in _choice(walk, route, level + 1, LATER, made, found, gets):
            onward, weight = _at(walk, level + 1, walk.finishes, has), chance * walk.ways[found]
            for pile in range(len(onward) if weight else 0):
                if before[pile] >= 0:
                    ways[uint32(before[pile])] += weight * onward[pile]


@inlined
def _add_move_losses(walk: Walk, route: Route, level: int, made: int, losses: ndarray) -> None:
    """Add the deals that the next seat loses at each of its turns, if it keeps and if it asks."""
    row, kept = walk.path[level + 1], _at(walk, level + 1, walk.finishes, KEPT)
    for had, found, gets in _links(walk, level, made, EARLIER, route.asks[walk.path[level]]):
        reach, before = _at(walk, level, walk.reach, had), _before(walk, level, found)
        asked, if_keeps, if_asks = _at(walk, level + 1, walk.to_lose, gets), 0.0, 0.0
        for pile in range(len(kept)):
            if before[pile] >= 0:
                if_keeps += reach[uint32(before[pile])] * kept[pile]
                if_asks += reach[uint32(before[pile])] * asked[pile]
        if_keeps *= walk.ends[level + 1, LOWEST, STAYS, gets]
        for lost in range(1, len(walk.kind_of) + 1) if made == SWAP else range(1):
            if lost and walk.kind_of[lost - 1] != found:
                continue
            for held in range(1, len(walk.kind_of) + 1):
                if walk.kind_of[held - 1] == gets:
                    share = walk.shares[lost, held - 1] * walk.ways[found]
                    losses[SWAP, row, lost, held - 1] += share * if_asks
                    if if_keeps:
                        losses[KEEP, row, lost, held - 1] += share * if_keeps
