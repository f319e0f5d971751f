"""Exact chances for a hand in which the players watch.

Each seat's own chance follows from the values of its choices. For sets of losers, the `tree_walk`
goes forward only, and takes each move twice: with the seat ending safe, and with it standing
lowest.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np
from numpy import ndarray

from cardstats.engines.chase_the_ace.solvers.cases import ANY, Case, cases_of, plays_of
from cardstats.engines.chase_the_ace.solvers.own_cards import (
    check_fractions,
    count_deals,
    unwrapped,
)
from cardstats.engines.chase_the_ace.solvers.showdown import losing_ranks
from cardstats.engines.chase_the_ace.solvers.tree_walk import Batch, TreeWalk
from cardstats.engines.contracts import ANY_DECK, Rules, Solver, Unsolvable
from cardstats.engines.generic.enumeration import as_chances
from cardstats.games.chase_the_ace.rules import ChaseTheAce
from cardstats.games.chase_the_ace.turn import KEEP, SWAP
from cardstats.progress import progress_bar
from cardstats.results.chances import Chances
from cardstats.threads import cores, thread_pool

RULES: Rules = {
    **ANY_DECK,
    ChaseTheAce: {"players", "strategy", "king_blocks", "deck_king_blocks", "ties"}
    | {"kings_shown", "deck_king_loses", "pairs_cancel"},
}
MOST_THREADS = 2  # Each needs memory for a walk of its own.


@dataclass(frozen=True)
class WatchersSolver(Solver):
    """Solves a hand with any strategy, but is the slower where `OwnCardsSolver` applies."""

    game: ChaseTheAce

    def chances(self, joint: bool, fractions: bool, progress: bool | None) -> Chances:
        """Solve a hand."""
        game = self.game
        if joint or fractions:
            return as_chances(game, self.loser_sets(fractions, progress), joint, fractions)
        table = game.swap_chances(watching=True)
        if_keeps, if_asks = losses_of(game, table)
        by_history = (table * if_asks + (1 - table) * if_keeps).sum(axis=(1, 2))
        return Chances(np.bincount(game.watchers_sets.seat, by_history), game=game)

    def loser_sets(
        self, fractions: bool, progress: bool | None = False
    ) -> dict[tuple[int, ...], Any]:
        """Return the chance that just these seats lose, as a float or a `Fraction`."""
        game = self.game
        if fractions:
            check_fractions(game)
        tree, cases = game.watchers_sets, checked_cases(game)
        table = game.swap_chances(watching=True)
        everywhere, whole_table = np.ones(len(table), bool), table.astype(np.int64)

        def deals_in(case: Case) -> list[Any]:
            found = _deals_by_lowest(TreeWalk(case, tree, table, everywhere))
            if not fractions:
                return found.tolist()
            wrapping = TreeWalk(replace(case, dtype=np.int64), tree, whole_table, everywhere)
            return list(map(unwrapped, _deals_by_lowest(wrapping), found))

        deals: Any = Counter()
        bar = progress_bar(progress, total=len(cases), desc="Solving", unit=" cases")
        with bar, thread_pool(min(cores(), MOST_THREADS)) as pool:
            for by_mask in pool.map(deals_in, cases):
                deals.update({mask: count for mask, count in enumerate(by_mask) if mask and count})
                bar.update()
        total = Fraction(count_deals(game)) if fractions else float(count_deals(game))
        by_losers: Any = Counter()
        for mask, count in deals.items():
            lowest = [bool(mask >> seat & 1) for seat in range(game.players)]
            by_losers[game.after_ties(lowest)] += count / total
        return dict(by_losers)


def checked_cases(game: ChaseTheAce) -> list[Case]:
    """List a game's cases, or refuse a game that is too large."""
    cases = cases_of(game, plays_of(game.swap_chances(watching=True)), losing_ranks(game))
    check_cases(game, cases)
    return cases


def _deals_by_lowest(walk: TreeWalk) -> ndarray:
    """Count a case's deals by the seats that stand lowest, as a bit mask."""
    deals = np.zeros(2**walk.case.game.players, walk.case.dtype)
    for batch in walk.starts():
        for masks, counts in _onward(walk, batch, np.zeros(len(batch.histories), np.int64)):
            np.add.at(deals, masks, counts)
    return deals


def _onward(walk: TreeWalk, batch: Batch, masks: ndarray) -> Iterator[tuple[ndarray, ndarray]]:
    if batch.seat == walk.case.game.players:
        yield masks, batch.asking[:, 0] @ walk.case.discards
        return
    endings = walk.case.endings[batch.seat]
    for moves in walk.moves_from(batch, copies=2):
        safe, lowest = (walk.forward(batch, moves, ends) for ends in (endings.safe, endings.lowest))
        keeping = np.concatenate([safe.keeping, lowest.keeping])
        asking = np.concatenate([safe.asking, lowest.asking])
        before = masks[moves.origins]
        now_lowest = np.concatenate([before, before | 1 << batch.seat])
        reached = keeping.any(axis=(1, 2)) | asking.any(axis=(1, 2))
        if reached.any():
            histories = np.tile(moves.histories, 2)[reached]
            both = Batch(safe.seat, safe.size, histories, keeping[reached], asking[reached])
            yield from _onward(walk, both, now_lowest[reached])


JOBS = 4  # Fixed, so that sums are made in one order on every machine.
MOST_STATES = 8 * 10**6  # In one batch. A walk takes about 80 bytes for each.
MOST_STEPS = 6 * 10**9


def check_cases(game: ChaseTheAce, cases: list[Case]) -> None:
    """Refuse cases that need too much memory or time."""
    states = [case.most_piles * len(case.ranks) for case in cases]
    steps = sum(each * len(case.ranks) for each, case in zip(states, cases, strict=True))
    if max(states) > MOST_STATES or steps > MOST_STEPS:
        reason = "pairs that cancel" if game.pairs_cancel else f"{game.deck.ranks} ranks"
        raise Unsolvable(game, f"with {reason}, {game.players} watching players are too many")


def losses_of(game: ChaseTheAce, table: ndarray, wanted: ndarray | None = None) -> ndarray:
    """Return the chance of meeting each turn and losing, by [move, history, lost or 0, held - 1].

    The others play by `table`. If only some histories are `wanted`, the answer is right for those
    whose every earlier and later history is wanted too.
    """
    return _turn_chances(game, table, losing_ranks(game), wanted)


def arrivals_of(game: ChaseTheAce, table: ndarray, wanted: ndarray) -> ndarray:
    """Return the chance of meeting each turn, by [history, lost or 0, held - 1]."""
    return _turn_chances(game, table, [ANY], wanted)[KEEP]


def _turn_chances(
    game: ChaseTheAce, table: ndarray, losing: list[int], wanted: ndarray | None
) -> ndarray:
    tree = game.watchers_sets
    table = table * tree.choices
    cases = cases_of(game, plays_of(table), losing)
    check_cases(game, cases)
    wanted = np.ones(len(table), bool) if wanted is None else wanted
    walks = [TreeWalk(case, tree, table, wanted) for case in cases]
    deals, jobs = np.zeros((2, *table.shape)), (walks[job::JOBS] for job in range(JOBS))
    with thread_pool(min(cores(), MOST_THREADS)) as pool:
        for more in pool.map(partial(_deals_lost, table), jobs):
            deals += more
    deals[SWAP, ~tree.has_choice] = deals[KEEP, ~tree.has_choice]
    deals /= float(count_deals(game))
    return deals


def _deals_lost(table: ndarray, walks: list[TreeWalk]) -> ndarray:
    deals = np.zeros((2, *table.shape))
    for walk in walks:
        walk.add_losses(_shares(walk.case), deals)
    return deals


def _shares(case: Case) -> ndarray:
    """Return each turn's part of its kinds' deals, by [rank lost or 0, rank held - 1].

    Ranks of one kind are interchangeable, so this is exact even for a seat that tells them apart.
    """
    suits, kind_of = case.game.deck.suits, case.kind_of
    of_kind = case.sizes[kind_of]
    same_rank, same_kind = np.eye(len(kind_of)), kind_of[:, None] == kind_of
    held_given_lost = (suits - same_rank) / np.maximum(of_kind - same_kind, 1)
    return np.vstack([suits / of_kind, (suits / of_kind)[:, None] * held_given_lost])
