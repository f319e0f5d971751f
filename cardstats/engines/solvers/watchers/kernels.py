"""The loops of `walk`, which sets out the mathematics.

They index with unsigned numbers, which spares numba its test for negative ones.
"""

from typing import NamedTuple

import numpy as np
from numba import uint32
from numpy import ndarray

from cardstats.compiling import inlined, kernel
from cardstats.engines.solvers.showdown import Endings, Ends
from cardstats.games.chase_the_ace import turn

swaps, seen_as = inlined(turn.swaps), inlined(turn.move)


class Moves(NamedTuple):
    """Some moves from a batch, and how the next seat gets its card."""

    origins: ndarray  # For each move, its sight's place in the batch.
    made: ndarray  # For each: keep, swap or blocked.
    sights: ndarray  # For each, the next seat's sight.
    size: int  # Of the next seat's piles.
    before: ndarray  # By [the next seat's pile, kind dealt to it]: this seat's pile, or -1.
    ways: ndarray  # To deal each kind.
    blocker: int  # The kind that refuses the swap, or -1.
    ranks: ndarray  # One of each kind.
    table: ndarray  # The chances of asking, by [sight, rank lost or 0, rank held - 1].


class Finishes(NamedTuple):
    """The ways to play on from a batch's states."""

    kept: ndarray  # By [sight, pile], once the seat has kept its card.
    asking: ndarray  # By [sight, pile, kind held], if it asks and a seat before it is the loser.
    asking_to_lose: ndarray  # The same, if it is the loser itself.


@inlined
def _read_chances(moves: Moves, move: int, chances: ndarray) -> None:
    """Copy the next seat's chances of asking, by [1 + kind lost or 0, kind held]."""
    by_rank, ranks = moves.table[moves.sights[move]], moves.ranks
    for held in range(len(ranks)):
        chances[0, held] = by_rank[0, ranks[held] - 1]
        for lost in range(len(ranks) if moves.made[move] == turn.SWAP else 0):
            chances[1 + lost, held] = by_rank[ranks[lost], ranks[held] - 1]


@inlined
def _may_find(moves: Moves, move: int, found: int) -> bool:
    """Say whether a move can be made when the next seat was dealt this kind."""
    made = moves.made[move]
    return made == turn.KEEP or made == seen_as(True, swaps(True, found, moves.blocker))


@inlined
def _staying(reach: ndarray, stays: ndarray, staying: ndarray) -> None:
    """Add up each pile's deals over the kinds that the seat may stay with."""
    for pile in range(len(reach)):
        staying[pile] = 0
        for held in range(len(stays)):
            staying[pile] += reach[pile, held] * stays[held]


@kernel
def forward(
    moves: Moves,
    keeping: ndarray,
    asking: ndarray,
    ends: Ends,
    next_keeping: ndarray,
    next_asking: ndarray,
) -> None:
    """Fill in the next seat's A, split by whether it will ask."""
    piles, kinds = moves.before.shape
    chances = np.empty((kinds + 1, kinds), asking.dtype)
    staying = np.empty(asking.shape[1], asking.dtype)
    for move, made in enumerate(moves.made):
        reach = (keeping if made == turn.KEEP else asking)[moves.origins[move]]
        will_keep, will_ask = next_keeping[move], next_asking[move]
        _read_chances(moves, move, chances)
        if made != turn.SWAP:
            _staying(reach, ends.stays, staying)
        for pile in range(piles):
            for found in range(kinds):
                if moves.before[pile, found] < 0 or not _may_find(moves, move, found):
                    continue
                before = uint32(moves.before[pile, found])
                if made != turn.SWAP:
                    deals = staying[before] * moves.ways[found]
                    will_ask[pile, found] = deals * chances[0, found]
                    will_keep[pile, found] = deals * (1 - chances[0, found])
                elif ends.takes[found]:  # Such a kind has a slot of its own, so its `ways` is 1.
                    for held in range(kinds):
                        will_ask[pile, held] += reach[before, held] * chances[1 + found, held]
                        will_keep[pile, held] += reach[before, held] * (
                            1 - chances[1 + found, held]
                        )


@kernel
def backward(moves: Moves, endings: Endings, onward: Finishes, finishes: Finishes) -> None:
    """Add the ways to play on through these moves."""
    piles, kinds = moves.before.shape
    chances, later, lowest = np.empty((kinds + 1, kinds)), endings.later, endings.lowest
    if_keeps = np.empty(kinds)
    for move, made in enumerate(moves.made):
        origin, if_asks = moves.origins[move], onward.asking[move]
        kept, asking = finishes.kept[origin], finishes.asking[origin]
        to_lose = finishes.asking_to_lose[origin]
        _read_chances(moves, move, chances)
        for pile in range(piles):
            for held in range(kinds):
                if_keeps[held] = onward.kept[move, pile] * later.stays[held]
            for found in range(kinds):
                if moves.before[pile, found] < 0 or not _may_find(moves, move, found):
                    continue
                before = uint32(moves.before[pile, found])
                if made != turn.SWAP:
                    ways = _either(chances[0, found], if_asks[pile, found], if_keeps[found])
                    if made == turn.KEEP:
                        kept[before] += ways * moves.ways[found]
                        continue
                    for held in range(kinds):
                        asking[before, held] += ways * later.stays[held]
                        to_lose[before, held] += ways * lowest.stays[held]
                    continue
                for into, takes in (asking, later.takes[found]), (to_lose, lowest.takes[found]):
                    for held in range(kinds if takes else 0):
                        chance = chances[1 + found, held]
                        into[before, held] += _either(chance, if_asks[pile, held], if_keeps[held])


@inlined
def _either(ask_chance: float, if_asks: float, if_keeps: float) -> float:
    return ask_chance * if_asks + (1 - ask_chance) * if_keeps


@kernel
def add_losses(
    moves: Moves,
    keeping: ndarray,
    asking: ndarray,
    endings: Endings,
    onward: Finishes,
    kind_of: ndarray,
    shares: ndarray,
    losses: ndarray,
) -> None:
    """Add the deals that the next seat loses at each of its turns, if it asks and if it keeps."""
    piles, kinds = moves.before.shape
    staying, earlier = np.empty(asking.shape[1]), endings.earlier
    if_asks, if_keeps = np.empty((kinds + 1, kinds)), np.empty((kinds + 1, kinds))
    for move, made in enumerate(moves.made):
        reach = (keeping if made == turn.KEEP else asking)[moves.origins[move]]
        to_lose, kept = onward.asking_to_lose[move], onward.kept[move]
        if_asks.fill(0)
        if_keeps.fill(0)
        if made != turn.SWAP:
            _staying(reach, earlier.stays, staying)
        for pile in range(piles):
            for found in range(kinds):
                if moves.before[pile, found] < 0 or not _may_find(moves, move, found):
                    continue
                before = uint32(moves.before[pile, found])
                if made != turn.SWAP:
                    deals = staying[before] * moves.ways[found]
                    if_asks[0, found] += deals * to_lose[pile, found]
                    if_keeps[0, found] += deals * kept[pile]
                elif earlier.takes[found]:
                    for held in range(kinds):
                        if_asks[1 + found, held] += reach[before, held] * to_lose[pile, held]
                        if_keeps[1 + found, held] += reach[before, held] * kept[pile]
        sight, handed = moves.sights[move], made == turn.SWAP
        for lost in range(1, len(kind_of) + 1) if handed else range(1):
            row = 1 + kind_of[lost - 1] if handed else 0
            for rank, kind in enumerate(kind_of):
                share = shares[lost, rank]
                losses[0, sight, lost, rank] += share * if_asks[row, kind]
                losses[1, sight, lost, rank] += (
                    share * if_keeps[row, kind] * endings.lowest.stays[kind]
                )
