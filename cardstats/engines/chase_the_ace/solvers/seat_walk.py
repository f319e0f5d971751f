"""Walking round the table over every deal at once. It serves all who do not watch.

Cards are dealt only as they are needed, so a seat's neighbour gets a card when the seat plays.
Ranks that play alike are one *kind* of card.

State, just before seat s plays:

    P     the *pile*: how many cards of each kind the earlier seats ended with
    h     the kind that seat s holds
    a     whether it will ask to swap, or keep its card

W_s(P, h, a) is the number of deals that reach the state, weighted by the chances of the choices on
the way. Write n(P, f) for the cards of kind f that are not in P, and q(lost, held) for the next
seat's chance of asking. Each state adds to the next seat's in one of three ways:

    it keeps h        (P + h, f)  gets  W(P, h, keep) * n(P + h, f),  for each kind f dealt next
    it is blocked     (P + h, b)  gets  W(P, h, ask)  * n(P + h, b),  where b is the blocking kind
    it swaps for f    (P + f, h)  gets  W(P, h, ask)  * n(P + h, f),  for each other kind f

Each amount is then divided between asking and keeping by q(f, h) after a swap, and otherwise by
q(nothing, the kind dealt). That is `forward`. `backward` is its transpose, and counts the ways to
finish from a state. The sum over states of the two multiplied together counts whole deals.

A walk is for one losing rank. No seat may end with anything lower, which keeps the piles few.
`showdown` says how the house rules change that.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numba import uint32
from numpy import ndarray

from cardstats.compiling import inlined, row_kernel
from cardstats.engines.chase_the_ace.solvers import showdown
from cardstats.engines.chase_the_ace.solvers.piles import piles
from cardstats.engines.chase_the_ace.solvers.showdown import Ends, Kinds
from cardstats.games.chase_the_ace import turn
from cardstats.games.chase_the_ace.rules import ChaseTheAce

swaps = inlined(turn.swaps)


class Weights(NamedTuple):
    """A weight for each state, by ``[pile, kind held]``: if the seat will keep, and will ask."""

    keeping: ndarray
    asking: ndarray


class Step(NamedTuple):
    """One seat's turn, as the kernels see it."""

    left: ndarray  # [pile, kind]: cards not in the pile.
    after: ndarray  # [pile, kind]: the next seat's pile if this seat ends with the kind, or -1.
    blocker: int  # The kind that refuses the swap, or -1.
    next_left: ndarray  # The next seat's `left`.
    next_ask_chances: ndarray  # [1 + kind lost or 0, kind held]: the next seat's chance of asking.


class SeatWalk(Kinds):
    """The deals in which no seat stands below the rank `losing`."""

    @cached_property
    def ask_chances(self) -> ndarray:
        """The swap table by kind."""
        table = self.game.swap_table[:, np.append(0, self.ranks)][:, :, self.ranks - 1]
        return np.ascontiguousarray(table, self.dtype)

    @cached_property
    def in_piles(self) -> ndarray:
        """Mark the kinds that a seat can end with."""
        return (self.ranks >= self.losing) | showdown.counts_pairs(self.game, self.losing)

    @cached_property
    def steps(self) -> list[Step]:
        """Every seat's turn."""
        lefts, afters = zip(*piles(self.sizes, self.in_piles, self.game.players - 1), strict=True)
        return list(map(self.step, range(self.game.players), lefts, afters, [*lefts[1:], None]))

    def step(self, seat: int, left: ndarray, after: ndarray, next_left: ndarray | None) -> Step:
        """Describe a seat's turn. The dealer's has no `next_left`."""
        if next_left is None:
            # The top of the pack is one more seat, for which only the number of cards matters.
            next_left = np.zeros((1, len(self.sizes)), np.uint8)
            next_left[0, 0] = self.game.deck.size - self.game.players
            if showdown.counts_pairs(self.game, self.losing):
                losing = showdown.losing_ranks_with((self.sizes - left).astype(np.int8))
                after = np.where(losing == self.losing, after, np.int32(-1))
        next_ask_chances = self.ask_chances[(seat + 1) % self.game.players]
        return Step(left, after, self.blocker(seat), next_left, next_ask_chances)

    def start(self) -> Weights:
        """Return the deals that reach seat 0."""
        ask_chances = self.ask_chances[0, :1]
        return Weights(self.sizes * (1 - ask_chances), self.sizes * ask_chances)

    def zeros(self, left: ndarray) -> Weights:
        """Return a weight of zero for every state of these piles."""
        # Adding into `np.zeros` would make the system map each page twice: to read, and to write.
        return Weights(np.full(left.shape, 0, self.dtype), np.full(left.shape, 0, self.dtype))

    def forward(self, step: Step, reach: Weights, ends: Ends) -> Weights:
        """Carry `reach` past a seat, keeping the deals in which it `ends` with certain kinds."""
        following = self.zeros(step.next_left)
        _take(step, reach.asking, ends.takes, following)
        _stay(step, reach, ends.stays, np.zeros(len(step.next_left), self.dtype), following)
        return following

    def backward(self, step: Step, finishes: Weights, ends: Ends) -> Weights:
        """Count the ways to finish from before a seat, if it `ends` with certain kinds."""
        earlier = self.zeros(step.left)
        _backward(step, finishes, ends, np.zeros(len(step.next_left), self.dtype), earlier)
        return earlier


def walk_for(game: ChaseTheAce, losing: int | None) -> SeatWalk:
    """Make the walk for a losing rank, or for every deal, with as few kinds as will do."""
    table = game.swap_table.copy()
    table[0, 1:] = 0  # Seat 0 never loses a card before its turn.
    kind_of = showdown.kinds_of(game, losing, showdown.plays_of(table))
    return SeatWalk(game, losing or turn.DREW_KING, kind_of)


# The kernels index with unsigned numbers, which spares numba its test for negative ones.


@row_kernel
def _take(step: Step, asking: ndarray, takes: ndarray, out: Weights) -> None:
    """Add the deals in which the seat swaps, so that the next seat gets the card that it held."""
    left, after, blocker, _, next_ask_chances = step
    next_keeping, next_asking = out
    for pile in range(len(left)):
        for found in range(len(takes)):
            if takes[found] and swaps(True, found, blocker) and after[pile, found] >= 0:
                next_pile, spare = uint32(after[pile, found]), np.int64(left[pile, found])
                for held in range(len(takes)):
                    deals = asking[pile, held] * (spare - (held == found))
                    go_on_to_ask = deals * next_ask_chances[1 + found, held]
                    next_asking[next_pile, held] += go_on_to_ask
                    next_keeping[next_pile, held] += deals - go_on_to_ask


@row_kernel
def _stay(step: Step, reach: Weights, stays: ndarray, undealt: ndarray, out: Weights) -> None:
    """Add the deals in which the seat keeps its card, by choice or blocked.

    `undealt` starts as zeros, and gathers deals by the next pile, before its card is dealt.
    """
    left, after, blocker, next_left, next_ask_chances = step
    (keeping, asking), (next_keeping, next_asking) = reach, out
    if_unasked = next_ask_chances[0]
    for pile in range(len(left)):
        for held in range(len(stays)):
            if stays[held] and after[pile, held] >= 0:
                next_pile = uint32(after[pile, held])
                undealt[next_pile] += keeping[pile, held]
                if blocker >= 0:
                    deals = asking[pile, held] * (np.int64(left[pile, blocker]) - (held == blocker))
                    next_asking[next_pile, blocker] += deals * if_unasked[blocker]
                    next_keeping[next_pile, blocker] += deals * (1 - if_unasked[blocker])
    for onward in range(len(next_left)):
        for dealt in range(len(stays)):
            deals = undealt[onward] * np.int64(next_left[onward, dealt])
            next_asking[onward, dealt] += deals * if_unasked[dealt]
            next_keeping[onward, dealt] += deals * (1 - if_unasked[dealt])


@inlined
def _ways_on(finishes: Weights, pile: int, held: int, ask_chance: float) -> float:
    """Count the ways to finish from a seat that has yet to choose."""
    return (
        ask_chance * finishes.asking[pile, held] + (1 - ask_chance) * finishes.keeping[pile, held]
    )


@row_kernel
def _backward(step: Step, finishes: Weights, ends: Ends, undealt: ndarray, out: Weights) -> None:
    """Do what `_take` and `_stay` do, transposed."""
    left, after, blocker, next_left, next_ask_chances = step
    keeping, asking = out
    if_unasked, kinds = next_ask_chances[0], len(ends.stays)
    for onward in range(len(next_left)):
        for dealt in range(kinds):
            ways = _ways_on(finishes, onward, dealt, if_unasked[dealt])
            undealt[onward] += ways * np.int64(next_left[onward, dealt])
    for pile in range(len(left)):
        for end in range(kinds):  # The kind that this seat ends with.
            if after[pile, end] < 0:
                continue
            next_pile, spare = uint32(after[pile, end]), np.int64(left[pile, end])
            if ends.stays[end]:
                keeping[pile, end] = undealt[next_pile]
            if ends.stays[end] and blocker >= 0:
                ways = _ways_on(finishes, next_pile, blocker, if_unasked[blocker])
                asking[pile, end] += ways * (np.int64(left[pile, blocker]) - (end == blocker))
            if ends.takes[end] and swaps(True, end, blocker):
                for held in range(kinds):
                    ways = _ways_on(finishes, next_pile, held, next_ask_chances[1 + end, held])
                    asking[pile, held] += ways * (spare - (held == end))
