"""Exact chances for a hand in which the players watch.

Each seat's own chance follows from the values of its choices. For sets of losers, the `tree_walk`
goes forward only, and takes each move twice: with the seat ending safe, and with it standing
lowest.
"""

from collections import Counter
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial, reduce
from operator import iadd
from typing import Any

import numpy as np
from numpy import ndarray

from cardstats.engines.chase_the_ace.solvers.cases import (
    ANY,
    Case,
    cases_of,
    numbers_shown,
    plays_of,
)
from cardstats.engines.chase_the_ace.solvers.own_cards import (
    check_fractions,
    count_deals,
    unwrapped,
)
from cardstats.engines.chase_the_ace.solvers.routes import PACK, Planner, Route
from cardstats.engines.chase_the_ace.solvers.showdown import losing_ranks
from cardstats.engines.chase_the_ace.solvers.tree_walk import add_losses, deals_by_lowest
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
        route = _route_to(game, game.swap_chances(watching=True), None)
        cases = _checked_cases(game, route, losing_ranks(game))
        whole = route._replace(
            table=route.table.astype(np.int64), totals=route.totals.astype(np.int64)
        )

        def deals_in(case: Case) -> list[Any]:
            found = deals_by_lowest(case, route)
            if not fractions:
                return found.tolist()
            return list(
                map(unwrapped, deals_by_lowest(replace(case, dtype=np.int64), whole), found)
            )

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


JOBS = 4  # Fixed, so that sums are made in one order on every machine.
MOST_STATES = 8 * 10**6  # In one batch. A walk takes about 80 bytes for each.
MOST_STEPS = 6 * 10**9


def check_cases(game: ChaseTheAce, cases: list[Case]) -> None:
    """Refuse cases that need too much memory or time."""
    states = [case.most_piles * len(case.ranks) for case in cases]
    steps = sum(each * len(case.ranks) for each, case in zip(states, cases, strict=True))
    if max(states, default=0) > MOST_STATES or steps > MOST_STEPS:
        reason = "pairs that cancel" if game.pairs_cancel else f"{game.deck.ranks} ranks"
        raise Unsolvable(game, f"with {reason}, {game.players} watching players are too many")


def losses_of(game: ChaseTheAce, table: ndarray, wanted: ndarray | None = None) -> ndarray:
    """Return the chance of meeting each turn and losing, by [move, history, lost or 0, held - 1].

    The others play by `table`. If only some histories are `wanted`, the rest are given zeros.
    """
    return losses_along(
        game, _route_to(game, table, wanted), losing_ranks(game), np.arange(len(table))
    )


def arrivals_of(game: ChaseTheAce, table: ndarray, wanted: ndarray) -> ndarray:
    """Return the chance of meeting each turn, by [history, lost or 0, held - 1]."""
    return losses_along(game, _route_to(game, table, wanted), [ANY], np.arange(len(table)))[KEEP]


def _route_to(game: ChaseTheAce, table: ndarray, wanted: ndarray | None) -> Route:
    wanted = np.ones(len(table), bool) if wanted is None else wanted
    return Planner(game.watchers_sets, table).to(wanted)


def losses_along(game: ChaseTheAce, route: Route, losing: list[int], histories: ndarray) -> ndarray:
    """Return the chance of losing with these ranks, by [move, place in `histories`, lost, held]."""
    cases = _checked_cases(game, route, losing)
    with thread_pool(min(cores(), MOST_THREADS)) as pool:
        parts = pool.map(partial(_deals_lost, route), (cases[job::JOBS] for job in range(JOBS)))
        deals = reduce(iadd, parts)
    deals /= float(count_deals(game))
    rows = np.full(len(game.watchers_sets.seat), PACK)  # Which never loses.
    rows[route.histories] = range(len(route.histories))
    chances, no_choice = (
        deals.take(rows[histories], axis=1),
        ~game.watchers_sets.has_choice[histories],
    )
    chances[SWAP, no_choice] = chances[KEEP, no_choice]
    return chances


def checked_cases(game: ChaseTheAce) -> list[Case]:
    """List a game's cases, or refuse a game that is too large."""
    return _checked_cases(game, _route_to(game, game.swap_chances(True), None), losing_ranks(game))


def _checked_cases(game: ChaseTheAce, route: Route, losing: list[int]) -> list[Case]:
    cases, face_up = [], np.bitwise_count(route.patterns)
    for shown in numbers_shown(game):
        if len(rows := np.flatnonzero(face_up == shown)):
            cases += cases_of(game, plays_of(route.table[row] for row in rows), losing, shown)
    check_cases(game, cases)
    return cases


def _deals_lost(route: Route, cases: list[Case]) -> ndarray:
    deals = np.zeros((2, *route.table.shape))
    for case in cases:
        add_losses(case, route, deals)
    return deals
