"""The exact value of each move at each information set of a hand, for best play.

Watchers' values come from `tree_walk`. For players who go by their own cards, and for each losing
rank, a seat's losses are the `seat_walk` forward to it, split by the card that it has just lost,
times the walk back in which it loses having asked, or having kept. Both walks merge the ranks that
play alike, and each such rank then gets an equal share of the result.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
from numba import uint32
from numpy import ndarray

from cardstats.compiling import kernel
from cardstats.engines.chase_the_ace.solvers import non_watchers, watchers
from cardstats.engines.chase_the_ace.solvers.non_watchers import (
    MOST_BYTES,
    PROCESS_BYTES,
    THREADS_WASTE,
    bytes_needed,
    check_size,
    count_deals,
    ways_to_lose,
)
from cardstats.engines.chase_the_ace.solvers.routes import Planner
from cardstats.engines.chase_the_ace.solvers.seat_walk import SeatWalk, Step, swaps
from cardstats.engines.chase_the_ace.solvers.showdown import Ends, losing_ranks, plays_of
from cardstats.engines.contracts import Decisions, Unsolvable, check_implemented
from cardstats.errors import BadValue
from cardstats.games.chase_the_ace.rules import ChaseTheAce
from cardstats.games.chase_the_ace.strategies import strategy_over
from cardstats.games.chase_the_ace.turn import KEEP, SWAP
from cardstats.threads import in_threads


class HandDecisions(Decisions):
    """The decisions of players who watch, or who go by their own cards.

    It refuses a game that would be too large if best play told every rank apart. The limit for
    watchers is lower if the game is to be `searched` for an equilibrium, which takes many walks.
    """

    def __init__(self, game: ChaseTheAce, watching: bool, searched: bool = False) -> None:
        self.game, self.watching, self.sets = game, watching, game.information_sets(watching)
        check_implemented(game, "best play")
        if watching:
            _check_watchers_reach(game, searched)
        else:
            self._threads = _walks_at_once(replace(game, strategy=None))
        self.has_few_sets = not watching
        self._cells = np.flatnonzero(self.sets.exists)
        self.seats = self.by_history(self.sets.seat)
        self.subgames = self.by_history(self.sets.pattern)
        may_swap = self.by_history(self.sets.has_choice)
        self.legal = np.array([np.ones_like(may_swap), may_swap])

    def by_history(self, values: ndarray) -> ndarray:
        """Give each set its history's value."""
        return values.repeat(self.sets.exists.sum(axis=(1, 2)))

    def by_set(self, grid: ndarray) -> ndarray:
        """Pick each set's value from a grid whose last axes are [history, lost or 0, held - 1]."""
        return grid.reshape(*grid.shape[:-3], -1).take(self._cells, axis=-1)

    def as_grid(self, values: ndarray) -> ndarray:
        """Lay each set's value out by [history, lost or 0, held - 1], with zeros elsewhere."""
        grid = np.zeros(self.sets.exists.shape, values.dtype)
        grid.put(self._cells, values)
        return grid

    def table_of(self, game: ChaseTheAce) -> ndarray:
        """Return a game's strategy as a table. The game must have the same rules as this one."""
        swaps = self.by_set(game.swap_chances(self.watching))
        return np.array([1 - swaps, swaps])

    def played_by(self, table: ndarray) -> ChaseTheAce:
        """Return the game in which all play by a table."""
        return replace(self.game, strategy=strategy_over({self.sets: self.as_grid(table[SWAP])}))

    def losses(self, table: ndarray, subgames: ndarray | None = None) -> ndarray:
        """Return the chance of reaching each set and losing, with each move."""
        if not self.watching:
            return self.by_set(_non_watchers_losses(self.played_by(table), self._threads))
        wanted = None if subgames is None else np.isin(self.sets.pattern, subgames)
        return self.by_set(watchers.losses_of(self.game, self.as_grid(table[SWAP]), wanted))

    def loss_changes(
        self, table: ndarray, losses: ndarray, sets: ndarray, probes: Iterable[ndarray]
    ) -> Iterator[ndarray]:
        """For watchers, walk only the paths through the sets that a probe changes."""
        if not self.watching:
            yield from super().loss_changes(table, losses, sets, probes)
            return
        planner = Planner(self.game, self.as_grid(table[SWAP]))
        history, lost, held = np.unravel_index(self._cells[sets], self.sets.exists.shape)
        wanted, place = np.unique(history, return_inverse=True)
        for chances in probes:
            changes = np.zeros((len(wanted), *self.sets.exists.shape[1:]))
            changes[place, lost, held] = chances[SWAP] - table[SWAP, sets]
            route = planner.for_changes(wanted, changes)
            by_row = watchers.losses_along(self.game, route, losing_ranks(self.game))
            yield by_row[:, route.rows[history], lost, held]

    def unwatched(self, losses: ndarray) -> ndarray:
        """Add up watchers' losses into those of players who go by their own cards."""
        each_seat = self.sets.exists[0].size
        pooled = self.seats * each_seat + self._cells % each_seat
        sets = self.game.players * each_seat
        return np.array([np.bincount(pooled, by_set, sets) for by_set in losses])

    def alike(self, table: ndarray) -> ndarray:
        """Let watchers' sets share a chance if they differ only in lost ranks that play alike.

        That keeps the solver's kinds of card few.
        """
        ranks = self.game.deck.ranks
        if not self.watching or self.game.pairs_cancel:
            return self._cells
        kinds = np.array([-1, *plays_of(self.as_grid(table[SWAP]))]) + 1
        lost = self._cells // ranks % (ranks + 1)
        return self._cells + ranks * (kinds[lost] - lost)

    def choose_among(self, best: ndarray, losses: ndarray) -> ndarray:
        """Break ties: keep a card that beats the one lost, and play any other as if dealt."""
        swaps = self.as_grid(~best[KEEP])
        lost, held = np.ogrid[: swaps.shape[1], 1 : swaps.shape[1]]
        unsafe = (held < lost) | ((held == lost) & self.as_grid(losses[KEEP] > 0))
        if_tied = self.by_set(swaps[:, :1] & unsafe)
        return np.where(best.all(axis=0), if_tied, best[SWAP]).astype(int)


def lone_losses(field: ChaseTheAce, hands: list[ChaseTheAce]) -> ndarray:
    """Return the chance of losing for one player who plays as in each hand, among the `field`.

    It is averaged over the seats. The values of that player's moves depend only on the field, so
    they are found once.
    """
    watching = any(hand.watching for hand in (field, *hands))
    check_implemented(field, "a lone player's loss")
    if watching:
        if_keeps, if_asks = watchers.losses_of(field, field.swap_chances(watching))
    else:
        if_keeps, if_asks = _non_watchers_losses(field, threads=1)
    tables = (hand.swap_chances(watching) for hand in hands)
    losses = [(if_asks * asks + if_keeps * (1 - asks)).sum() for asks in tables]
    return np.array(losses) / field.players


def _check_watchers_reach(game: ChaseTheAce, searched: bool) -> None:
    steps = watchers.MOST_STEPS_TO_SEARCH if searched else watchers.MOST_STEPS
    if reason := _too_large(game, steps):
        smaller = (replace(game, players=n, strategy=None) for n in range(game.players - 1, 1, -1))
        most = next(each.players for each in smaller if not _too_large(each, steps))
        job = "an equilibrium" if searched else "best play"
        raise BadValue(f"{job} for {game} is out of reach: {reason}; the most is {most}")


def _too_large(game: ChaseTheAce, most_steps: int) -> str | None:
    try:
        watchers.check_plays(game, range(game.deck.ranks), losing_ranks(game), most_steps)
    except Unsolvable as error:
        return error.args[1]
    return None


def _walks_at_once(game: ChaseTheAce) -> int:
    """Return how many walks fit in memory at once, or refuse a game for which not even one does.

    The two lowest losing ranks are most of the work, so more than two threads would not help.
    """
    unmerged = np.arange(game.deck.ranks)  # A search may come to tell every rank apart.
    largest, *others = (SeatWalk(game, rank, unmerged) for rank in losing_ranks(game)[:2])
    try:
        check_size(largest, PROCESS_BYTES)
    except Unsolvable as error:
        raise BadValue(f"best play for {game} is out of reach: {error.args[1]}") from None
    together = PROCESS_BYTES + THREADS_WASTE * sum(map(bytes_needed, [largest, *others]))
    return 2 if together <= MOST_BYTES else 1


def _non_watchers_losses(game: ChaseTheAce, threads: int) -> ndarray:
    """Return the chance of meeting each turn and losing, by [move, seat, lost or 0, held - 1]."""
    deals = sum(in_threads(_deals_by_move, non_watchers.walks(game), threads))
    losses = np.asarray(deals) / float(count_deals(game))
    if game.shown_rank:  # Its holder has no choice.
        losses[SWAP, ..., game.shown_rank - 1] = losses[KEEP, ..., game.shown_rank - 1]
    return losses


def _deals_by_move(walk: SeatWalk) -> ndarray:
    """Count the deals lost with the walk's rank, by kinds of card, and share them among ranks."""
    deals = np.zeros((2, *walk.ask_chances.shape))
    earlier, none = walk.roles(0).earlier, np.zeros(len(walk.ranks), bool)
    reach = unasked = walk.start()
    for seat, (kind, keeping, asking) in enumerate(losing := ways_to_lose(walk)):
        arrivals = unasked.keeping + unasked.asking
        deals[SWAP, seat, 0] = np.einsum("ij,ij->j", arrivals, asking)
        deals[KEEP, seat, 0, kind] = np.einsum("i,i", arrivals[:, kind], keeping)
        del arrivals
        if seat + 1 < len(losing):
            step, out = walk.steps[seat], deals[:, seat + 1, 1:]
            _after_a_swap(
                step, reach.asking, earlier.takes, *losing[seat + 1], out[SWAP], out[KEEP]
            )
            del unasked  # These are the largest arrays, so keep no more than are needed.
            unasked = walk.forward(step, reach, Ends(earlier.stays, none))
            reach = walk.forward(step, reach, earlier)
    by_rank = deals[:, :, np.append(0, walk.kind_of + 1)][..., walk.kind_of]
    return by_rank * walk.shares


@kernel
def _after_a_swap(
    step: Step,
    asking: ndarray,
    takes: ndarray,
    losing_kind: int,
    loses_keeping: ndarray,
    loses_asking: ndarray,
    if_it_asks: ndarray,
    if_it_keeps: ndarray,
) -> None:
    """Count the deals that the next seat loses, by the card that it lost and the one it got."""
    for pile in range(len(asking)):
        for lost in range(len(takes)):
            if takes[lost] and swaps(True, lost, step.blocker) and step.after[pile, lost] >= 0:
                next_pile, spare = uint32(step.after[pile, lost]), np.int64(step.left[pile, lost])
                for held in range(len(takes)):
                    deals = asking[pile, held] * (spare - (held == lost))
                    if_it_asks[lost, held] += deals * loses_asking[next_pile, held]
                deals = asking[pile, losing_kind] * (spare - (losing_kind == lost))
                if_it_keeps[lost, losing_kind] += deals * loses_keeping[next_pile]
