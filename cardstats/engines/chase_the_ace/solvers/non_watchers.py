"""Exact chances for a hand in which players go by their own cards.

There is a `SeatWalk` round the table for each rank that could lose.

For the losing rank r, let F_s be the walk forward to seat s, and B_s the walk back to it in which
seat s ends with r. Seats before and after s may end with anything higher, or with r too if s would
still lose. Then seat s loses with r in sum(F_s * B_s) deals. For a pair s < t, the forward walk
also has seat s end with r, and meets B_t.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from math import perm
from typing import Any, NamedTuple

import numpy as np
from numpy import ndarray

from cardstats.engines.chase_the_ace.solvers.piles import pile_counts, piles
from cardstats.engines.chase_the_ace.solvers.seat_walk import SeatWalk, Weights, walk_for
from cardstats.engines.chase_the_ace.solvers.showdown import counts_pairs, losing_ranks
from cardstats.engines.contracts import Solver, Unsolvable
from cardstats.errors import BadValue
from cardstats.games.chase_the_ace import turn
from cardstats.games.chase_the_ace.rules import ChaseTheAce
from cardstats.progress import progress_bar
from cardstats.results.chances import Chances

MOST_BYTES = 1.5e9
PROCESS_BYTES = 2.5e8  # Python, numba and scipy, before any work.
THREADS_WASTE = 1.25  # Each thread holds on to memory that it has freed.
# Below this many deals, a float count is far nearer to the truth than 2**63.
MOST_DEALS_FOR_FRACTIONS = 2**96


class Losing(NamedTuple):
    """The ways to finish with a seat losing, from each of its states.

    A seat that keeps its card loses only with the losing `kind`, so `keeping` is that column alone.
    """

    kind: int
    keeping: ndarray
    asking: ndarray

    def deals(self, reach: Weights) -> float:
        """Count whole deals: the ways to reach each state times the ways to lose from it."""
        kept = np.einsum("i,i", reach.keeping[:, self.kind], self.keeping)
        return np.add(kept, np.einsum("ij,ij", reach.asking, self.asking))


@dataclass(frozen=True)
class NonWatchersSolver(Solver):
    """Solves a hand whose strategy does not watch."""

    game: ChaseTheAce

    def chances(self, joint: bool, fractions: bool, progress: bool | None) -> Chances:
        """Solve a hand."""
        game = self.game
        deals = count_deals(game)
        if fractions:
            check_fractions(game)
        seats = len(losing_ranks(game)) * game.players
        with progress_bar(progress, total=seats, desc="Solving", unit=" turns") as bar:
            losses = sum(deals_lost(walk, joint, bar.update) for walk in walks(game))
        exact = None
        if fractions:
            wrapped = sum(deals_lost(replace(walk, dtype=np.int64), False) for walk in walks(game))
            counts = map(unwrapped, np.diagonal(wrapped), np.diagonal(losses))
            exact = tuple(Fraction(count, deals) for count in counts)
        pairs = np.asarray(losses) / float(deals)
        return Chances(pairs.diagonal(), pairs if joint else None, exact, game=game)

    def loser_sets(self, fractions: bool) -> dict[tuple[int, ...], Any]:
        """Return the chance that just these seats lose, as a float or a `Fraction`.

        The state is that of the walk, and also the set of earlier seats that ended with the losing
        rank. Each step forward is taken twice: with the seat ending higher, and joining the set.
        """
        game = self.game
        if game.ties != "all":
            solved = self.chances(False, fractions, False)
            by_seat = solved.fractions or solved.probabilities.tolist()
            return {(seat,): chance for seat, chance in enumerate(by_seat)}
        deals: Any = Counter()
        for walk in walks(game):
            found = dict(_deals_by_losers(walk))
            if fractions:
                wrapped = _deals_by_losers(replace(walk, dtype=np.int64))
                found = {losers: unwrapped(count, found[losers]) for losers, count in wrapped}
            deals.update(found)
        total = Fraction(count_deals(game)) if fractions else float(count_deals(game))
        return {losers: count / total for losers, count in deals.items() if count}

    def most_at_once(self) -> int:
        """Return how many threads could each solve such a game within the limit on memory."""
        needed = max(bytes_needed(walk_for(self.game, rank)) for rank in losing_ranks(self.game))
        return int((MOST_BYTES - PROCESS_BYTES) // (THREADS_WASTE * needed))


def count_deals(game: ChaseTheAce) -> int:
    """Count the ways to deal a card to each seat and leave one on top of the pack."""
    return perm(game.deck.size, game.players + 1)


def check_fractions(game: ChaseTheAce) -> None:
    """Refuse a game whose counts of deals are not whole, or too large to recover."""
    if not np.isin(game.swap_chances(game.watching), (0, 1)).all():
        raise BadValue("fractions need an unmixed strategy, with every swap chance 0 or 1")
    if count_deals(game) > MOST_DEALS_FOR_FRACTIONS:
        cards = game.deck.size
        most = max(n for n in range(game.players) if perm(cards, n + 1) <= MOST_DEALS_FOR_FRACTIONS)
        raise BadValue(
            f"fractions are available for up to {most} players with {cards} cards, not "
            f"{game.players}; solve without them"
        )


def unwrapped(wrapped: int, roughly: float) -> int:
    """Recover a whole number from its last 64 bits and a float that is close to it."""
    return int(wrapped) + round((int(roughly) - int(wrapped)) / 2**64) * 2**64


def walks(game: ChaseTheAce) -> Iterator[SeatWalk]:
    """Yield a walk for each rank that can lose, having first refused a game that is too large."""
    planned = [walk_for(game, rank) for rank in losing_ranks(game)]
    for walk in planned:
        check_size(walk)
    while planned:
        yield planned.pop()  # Dropping each walk frees its piles.


def bytes_needed(walk: SeatWalk) -> int:
    """Estimate a walk's memory: 14 bytes for each pile and kind, and up to four `Weights` of 16."""
    piles = pile_counts(walk.sizes[walk.in_piles], walk.game.players - 1)
    return (14 * sum(piles) + 64 * max(piles)) * len(walk.ranks)


def check_size(walk: SeatWalk, besides: float = 0) -> None:
    """Refuse a walk that needs too much memory."""
    if (needed := bytes_needed(walk) + besides) > MOST_BYTES:
        reason = f"it needs about {needed / 1e9:,.1f} GB, and the limit is {MOST_BYTES / 1e9:g}"
        raise Unsolvable(walk.game, reason)


def ways_to_lose(walk: SeatWalk) -> list[Losing]:
    """Walk back from the dealer, noting how each seat can lose."""
    one = np.ones((1, len(walk.ranks)), walk.dtype)
    losing, finishes = [], Weights(one, one)  # Once the dealer has played, there is one way.
    # For the lowest rank, which is most of the work, later seats can often end with anything. The
    # ways to finish are then just the ways to deal the cards that are still to come.
    anything_goes, ways = not counts_pairs(walk.game, walk.losing), np.ones(1, walk.dtype)
    for seat, step in reversed(list(enumerate(walk.steps))):
        roles = walk.roles(seat)
        keeping, asking = walk.backward(step, finishes, roles.lowest)
        kind = int(roles.lowest.stays.argmax())
        losing.append(Losing(kind, keeping[:, kind].copy(), asking))
        anything_goes = anything_goes and bool(np.all(roles.later))
        if anything_goes:
            ways *= walk.game.deck.size - seat - 1
            finishes = Weights(*[np.full(step.left.shape, ways)] * 2)
        else:
            finishes = walk.backward(step, finishes, roles.later)
    return losing[::-1]


def deals_lost(walk: SeatWalk, joint: bool, tick: Callable[[], object] = int) -> ndarray:
    """Count the deals in which each seat, and perhaps each pair, loses with this walk's rank."""
    players = walk.game.players
    losing, reach = ways_to_lose(walk), walk.start()
    roles = list(map(walk.roles, range(players)))
    counts = np.zeros((players, players), walk.dtype)
    for seat, step in enumerate(walk.steps):
        counts[seat, seat] = losing[seat].deals(reach)
        if joint and walk.game.ties == "all":
            lost = walk.forward(step, reach, roles[seat].lowest)
            for other in range(seat + 1, players):
                counts[seat, other] = counts[other, seat] = losing[other].deals(lost)
                lost = walk.forward(walk.steps[other], lost, roles[other].earlier)
        reach = walk.forward(step, reach, roles[seat].earlier)
        tick()
    return counts


def _deals_by_losers(walk: SeatWalk) -> Iterator[tuple[tuple[int, ...], Any]]:
    """Walk the table, branching at each seat on whether it ends with the losing rank.

    A branch knows how many losing cards have been used, so piles need count only the other kinds.
    """
    players, suits = walk.game.players, walk.game.deck.suits
    if walk.losing == turn.DREW_KING:
        yield (players - 1,), deals_lost(walk, joint=False)[-1, -1].item()
        return
    loses, roles = walk.ranks == walk.losing, list(map(walk.roles, range(players)))
    by_size = list(piles(walk.sizes, walk.in_piles & ~loses, players - 1))

    def left(seat: int, losers: int) -> Any:
        return by_size[seat - losers][0] - (losers * loses).astype(np.uint8)

    def onward(seat: int, losers: tuple[int, ...], reach: Weights) -> Iterator[Any]:
        if seat == players:
            if losers:
                yield losers, (reach.keeping + reach.asking).sum().item()
            return
        cards_left, after = left(seat, len(losers)), by_size[seat - len(losers)][1]
        branches = [(roles[seat].safe, losers, after)]
        if len(losers) < suits:
            same_pile = np.where(loses, np.arange(len(after), dtype=np.int32)[:, None], -1)
            branches.append((roles[seat].lowest, (*losers, seat), same_pile))
        for ends, now_losing, leads in branches:
            if seat == players - 1:
                step = walk.step(seat, cards_left, leads.clip(max=0), None)
            else:
                step = walk.step(seat, cards_left, leads, left(seat + 1, len(now_losing)))
            yield from onward(seat + 1, now_losing, walk.forward(step, reach, ends))

    yield from onward(0, (), walk.start())
