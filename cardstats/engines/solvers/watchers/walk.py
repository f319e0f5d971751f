"""Walking down the tree of sights, over every deal at once.

`hand.walk` remembers the cards that are behind it. Here that would put the largest states at the
last seats, where there are thousands of sights. So this walk holds the cards that are still to
come, and its states shrink as the sights multiply.

State, at a sight, as its seat is about to play:

    F     the *pile*: how many cards of each kind the later seats and the top of the pack hold
    h     the kind that the seat holds

A(F, h) is the number of deals with those cards, in one given order, weighted by the chances of the
choices that lead to the sight. At seat 0 it is a product of falling factorials. Write q(lost, held)
for the chance of asking. Each move takes one card f off the pile:

    keep       A'(F, f) = sum over h of A(F + f, h) (1 - q)
    blocked    A'(F, f) = sum over h of A(F + f, h) q,        where f is the blocking kind
    swap       A'(F, h) = sum over f of A(F + f, h) q,        and the next seat has lost f

Each sum is over the cards that the seat may end with, given the losing rank. That is `forward`.
`backward` is its transpose. It counts the ways to play on from a state, over every order of the
pile, and multiplying the two gives the deals that a seat loses with each choice.

Sights are taken in batches, depth first, so memory is that of one path down the tree.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy import ndarray

from cardstats.engines.solvers.showdown import Ends
from cardstats.engines.solvers.watchers import kernels
from cardstats.engines.solvers.watchers.cases import Case
from cardstats.engines.solvers.watchers.kernels import Finishes, Moves
from cardstats.games.chase_the_ace.sights import NO_SIGHT, Sights

BATCH = 2**16  # States at a time: few enough to stay in the processor's cache.


class Batch(NamedTuple):
    """Sights of one seat, whose piles have one `size`, and their A by [sight, pile, kind held]."""

    seat: int
    size: int
    sights: ndarray
    keeping: ndarray
    asking: ndarray


class Walk(NamedTuple):
    """One case's way down the tree."""

    case: Case
    tree: Sights
    table: ndarray
    wanted: ndarray  # By sight: whether to go there.

    def starts(self) -> Iterator[Batch]:
        """Yield seat 0's sights."""
        case, tree = self.case, self.tree
        roots = np.flatnonzero((tree.seat == 0) & self.wanted)
        roots = roots[[len(tree.all[root].kings) == case.shown for root in roots]]
        for shows_king in set(tree.shows_king[roots].tolist()):
            size, deals = case.first_deals(shows_king)
            chosen = roots[tree.shows_king[roots] == shows_king]
            for part in _parts(len(chosen), deals.size):
                asking = deals * self.table[chosen[part], :1].take(case.ranks - 1, axis=2)
                yield Batch(0, size, chosen[part], deals - asking, asking)

    def moves_from(self, batch: Batch, copies: int = 1) -> Iterator[Moves]:
        """Yield the moves from a batch, few enough at a time to make so many `copies` of each."""
        case, game = self.case, self.case.game
        after = self.tree.after[batch.sights]
        blocker = case.king if game.blocking_rank(batch.seat) else -1
        possible = (after != NO_SIGHT) & [True, True, blocker >= 0]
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
        kernels.forward(moves, batch.keeping, batch.asking, ends, keeping, asking)
        return Batch(batch.seat + 1, moves.size, moves.sights, keeping, asking)

    def add_losses(self, shares: ndarray, losses: ndarray) -> None:
        """Add the deals lost, by [asks or keeps, sight, rank lost or 0, rank held - 1].

        `shares` is the part of its kinds' deals that each pair of ranks has.
        """
        kind_of, loses = self.case.kind_of, self.case.endings[0].lowest.stays
        for batch in self.starts():
            finishes, deals = self._finishes(batch, shares, losses), batch.keeping + batch.asking
            if_asks = np.einsum("spk,spk->sk", deals, finishes.asking_to_lose)
            if_keeps = np.einsum("spk,sp->sk", deals, finishes.kept) * loses
            losses[:, batch.sights, 0] += np.array([if_asks, if_keeps])[:, :, kind_of] * shares[0]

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
                kernels.add_losses(moves, *reach, endings, onward, case.kind_of, shares, losses)
            kernels.backward(moves, endings, onward, finishes)
        return finishes


def _parts(count: int, states_each: int) -> list[slice]:
    """Cut so many sights into batches. If they have no states, there is nothing to do."""
    step = max(1, BATCH // max(1, states_each))
    return [slice(first, first + step) for first in range(0, count if states_each else 0, step)]
