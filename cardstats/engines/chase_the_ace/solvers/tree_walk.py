"""Walking down the tree of histories, over every deal at once.

`seat_walk` remembers the cards that are behind it. Here that would put the largest states at the
last seats, where there are thousands of histories. So this walk holds the cards that are still to
come, and its states shrink as the histories multiply.

State, at a history, as its seat is about to play:

    F     the *pile*: how many cards of each kind the later seats and the top of the pack hold
    h     the kind that the seat holds

A(F, h) is the number of deals with those cards, in one given order, weighted by the chances of the
choices that lead to the history. At seat 0 it is a product of falling factorials. Write q(lost,
held) for the chance of asking. Each move takes one card f off the pile:

    keep       A'(F, f) = sum over h of A(F + f, h) (1 - q)
    blocked    A'(F, f) = sum over h of A(F + f, h) q,        where f is the blocking kind
    swap       A'(F, h) = sum over f of A(F + f, h) q,        and the next seat has lost f

Each sum is over the cards that the seat may end with, given the losing rank. That is `forward`.
`backward` is its transpose. It counts the ways to play on from a state, over every order of the
pile, and multiplying the two gives the deals that a seat loses with each choice.

Histories are taken in batches, depth first, so memory is that of one path down the tree.
The loops index with unsigned numbers, which spares numba its test for negative ones.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numba import uint32
from numpy import ndarray

from cardstats.compiling import inlined, kernel
from cardstats.engines.chase_the_ace.solvers.cases import Case
from cardstats.engines.chase_the_ace.solvers.showdown import Endings, Ends
from cardstats.games.chase_the_ace import turn
from cardstats.games.chase_the_ace.information_sets import NO_HISTORY, WatchersSets

swaps, seen_as = inlined(turn.swaps), inlined(turn.move)


class Moves(NamedTuple):
    """Some moves from a batch, and how the next seat gets its card."""

    origins: ndarray  # For each move, its history's place in the batch.
    made: ndarray  # For each: keep, swap or blocked.
    histories: ndarray  # For each, the next seat's history.
    size: int  # Of the next seat's piles.
    before: ndarray  # By [the next seat's pile, kind dealt to it]: this seat's pile, or -1.
    ways: ndarray  # To deal each kind.
    blocker: int  # The kind that refuses the swap, or -1.
    ranks: ndarray  # One of each kind.
    table: ndarray  # The chances of asking, by [history, rank lost or 0, rank held - 1].


class Finishes(NamedTuple):
    """The ways to play on from a batch's states."""

    kept: ndarray  # By [history, pile], once the seat has kept its card.
    asking: ndarray  # By [history, pile, kind held], if it asks and a seat before it is the loser.
    asking_to_lose: ndarray  # The same, if it is the loser itself.


@inlined
def _read_chances(moves: Moves, move: int, chances: ndarray) -> None:
    """Copy the next seat's chances of asking, by [1 + kind lost or 0, kind held]."""
    by_rank, ranks = moves.table[moves.histories[move]], moves.ranks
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
def forward_moves(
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
def backward_moves(moves: Moves, endings: Endings, onward: Finishes, finishes: Finishes) -> None:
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
                    ways *= moves.ways[found]
                    if made == turn.KEEP:
                        kept[before] += ways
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
def add_move_losses(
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
        history, handed = moves.histories[move], made == turn.SWAP
        for lost in range(1, len(kind_of) + 1) if handed else range(1):
            row = 1 + kind_of[lost - 1] if handed else 0
            for rank, kind in enumerate(kind_of):
                share = shares[lost, rank]
                losses[turn.SWAP, history, lost, rank] += share * if_asks[row, kind]
                losses[turn.KEEP, history, lost, rank] += (
                    share * if_keeps[row, kind] * endings.lowest.stays[kind]
                )


BATCH = 2**16  # States at a time: few enough to stay in the processor's cache.


class Batch(NamedTuple):
    """One seat's histories, with piles of one `size`, and their A by [history, pile, kind held]."""

    seat: int
    size: int
    histories: ndarray
    keeping: ndarray
    asking: ndarray


class TreeWalk(NamedTuple):
    """One case's way down the tree."""

    case: Case
    tree: WatchersSets
    table: ndarray
    wanted: ndarray  # By history: whether to go there.

    def starts(self) -> Iterator[Batch]:
        """Yield seat 0's histories."""
        case, tree = self.case, self.tree
        roots = np.flatnonzero((tree.seat == 0) & self.wanted)
        roots = roots[[len(tree.histories[root].kings) == case.shown for root in roots]]
        for shows_king in set(tree.shows_king[roots].tolist()):
            size, deals = case.first_deals(shows_king)
            chosen = roots[tree.shows_king[roots] == shows_king]
            for part in _parts(len(chosen), deals.size):
                asking = deals * self.table[chosen[part], :1].take(case.ranks - 1, axis=2)
                yield Batch(0, size, chosen[part], deals - asking, asking)

    def moves_from(self, batch: Batch, copies: int = 1) -> Iterator[Moves]:
        """Yield the moves from a batch, few enough at a time to make so many `copies` of each."""
        case, game = self.case, self.case.game
        after = self.tree.after[batch.histories]
        rank = game.blocking_rank(batch.seat)
        blocker = int(case.kind_of[rank - 1]) if rank else -1
        possible = (after != NO_HISTORY) & [True, True, blocker >= 0]
        is_king = np.arange(len(case.ranks)) == case.king
        if batch.seat == game.players - 1:
            # The top of the pack is one more seat, which always "asks" and then is done.
            table = np.ones_like(self.table[:1])
            groups = [(possible, False, np.ones_like(is_king))]
        else:
            table, shows_king = self.table, self.tree.shows_king[after]
            possible &= self.wanted[after]
            unshown = ~(is_king & game.kings_shown)
            groups = [
                (possible & ~shows_king, False, unshown),
                (possible & shows_king, True, is_king),
            ]
        for chosen, is_shown, may_be_dealt in groups:
            origins, made = map(np.ascontiguousarray, np.nonzero(chosen))
            if not len(origins):
                continue
            if is_shown:  # That card is in no pile.
                size, piles = batch.size, np.arange(batch.asking.shape[1], dtype=np.int32)[:, None]
            else:
                size, piles = batch.size - 1, case.piles_of(batch.size - 1)[1][:, case.slot_of]
            before = np.ascontiguousarray(np.where(may_be_dealt, piles, np.int32(-1)))
            for part in _parts(len(origins), copies * before.size):
                chosen_moves = origins[part], made[part], after[origins[part], made[part]]
                yield Moves(*chosen_moves, size, before, case.ways, blocker, case.ranks, table)

    def forward(self, batch: Batch, moves: Moves, ends: Ends) -> Batch:
        """Carry a batch along some moves, keeping the deals in which its seat `ends` so."""
        keeping, asking = np.zeros((2, len(moves.made), *moves.before.shape), self.case.dtype)
        forward_moves(moves, batch.keeping, batch.asking, ends, keeping, asking)
        return Batch(batch.seat + 1, moves.size, moves.histories, keeping, asking)

    def add_losses(self, shares: ndarray, losses: ndarray) -> None:
        """Add the deals lost, by [move, history, rank lost or 0, rank held - 1].

        `shares` is the part of its kinds' deals that each pair of ranks has.
        """
        kind_of, loses = self.case.kind_of, self.case.endings[0].lowest.stays
        for batch in self.starts():
            finishes, deals = self._finishes(batch, shares, losses), batch.keeping + batch.asking
            if_asks = np.einsum("spk,spk->sk", deals, finishes.asking_to_lose)
            if_keeps = np.einsum("spk,sp->sk", deals, finishes.kept) * loses
            losses[:, batch.histories, 0] += (
                np.array([if_keeps, if_asks])[:, :, kind_of] * shares[0]
            )

    def _finishes(self, batch: Batch, shares: ndarray, losses: ndarray) -> Finishes:
        """Walk on from a batch, adding the later seats' losses on the way back."""
        case, endings = self.case, self.case.endings[batch.seat]
        finishes = Finishes(np.zeros(batch.asking.shape[:2]), *np.zeros((2, *batch.asking.shape)))
        is_dealer = batch.seat == case.game.players - 1
        for moves in self.moves_from(batch):
            if is_dealer:
                done = np.tile(case.discards, (len(moves.made), 1, 1))
                onward = Finishes(np.zeros((len(done), 1)), done, done)
            else:
                onward = self._finishes(self.forward(batch, moves, endings.earlier), shares, losses)
                reach = batch.keeping, batch.asking
                add_move_losses(moves, *reach, endings, onward, case.kind_of, shares, losses)
            backward_moves(moves, endings, onward, finishes)
        return finishes


def _parts(count: int, states_each: int) -> list[slice]:
    """Cut so many histories into batches. If they have no states, there is nothing to do."""
    step = max(1, BATCH // max(1, states_each))
    return [slice(first, first + step) for first in range(0, count if states_each else 0, step)]
