"""Exact chances for a hand in which the players watch.

Each seat's own chance follows from the values of its choices. For sets of losers, the `tree_walk`
goes forward only, and takes each move twice: with the seat ending safe, and with it standing
lowest.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial, reduce
from operator import iadd
from typing import Any

import numpy as np
from numpy import ndarray

from cardstats.engines.chase_the_ace.solvers.cases import ANY, cases_of, most_shown
from cardstats.engines.chase_the_ace.solvers.non_watchers import (
    check_fractions,
    count_deals,
    unwrapped,
)
from cardstats.engines.chase_the_ace.solvers.routes import PACK, Planner, Route
from cardstats.engines.chase_the_ace.solvers.showdown import losing_ranks, plays_of
from cardstats.engines.chase_the_ace.solvers.tree_walk import Job, deals_by_lowest, deals_lost
from cardstats.engines.contracts import Solver, Unsolvable
from cardstats.engines.generic.enumeration import Endings, as_chances
from cardstats.games.chase_the_ace.rules import ChaseTheAce
from cardstats.games.chase_the_ace.turn import KEEP, SWAP
from cardstats.progress import progress_bar
from cardstats.results.chances import Chances
from cardstats.threads import in_threads

# Each thread needs memory for a walk of its own. The work is always cut into this many parts, so
# that sums are made in one order on every machine.
MOST_THREADS = 2
MOST_STATES = 8 * 10**6  # At one history. A walk takes about 80 bytes for each.
MOST_STEPS = 6 * 10**9
MOST_STEPS_TO_SEARCH = 25 * 10**8  # An equilibrium takes dozens of walks.


@dataclass(frozen=True)
class WatchersSolver(Solver):
    """Solves a hand with any strategy. If nobody watches, `NonWatchersSolver` is faster."""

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

    def loser_sets(self, fractions: bool, progress: bool | None = False) -> Endings:
        """Return the chance that just these seats lose, as a float or a `Fraction`."""
        game = self.game
        if fractions:
            check_fractions(game)
        route = Planner(game, game.swap_chances(watching=True)).to()
        whole = route._replace(table=route.table.astype(int), totals=route.totals.astype(int))

        def deals_in(job: Job) -> list[Any]:
            case, roots = job
            found = deals_by_lowest(case, roots, route)
            if not fractions:
                return found.tolist()
            wrapped = deals_by_lowest(replace(case, dtype=np.int64), roots, whole)
            return list(map(unwrapped, wrapped, found))

        deals: Any = Counter()
        jobs = _jobs(game, route, losing_ranks(game))
        found = in_threads(deals_in, jobs, MOST_THREADS)
        bar = progress_bar(progress, iterable=found, total=len(jobs), desc="Solving", unit=" cases")
        for by_mask in bar:
            deals.update({mask: count for mask, count in enumerate(by_mask) if mask and count})
        total = Fraction(count_deals(game)) if fractions else float(count_deals(game))
        by_losers: Any = Counter()
        for mask, count in deals.items():
            lowest = [bool(mask >> seat & 1) for seat in range(game.players)]
            by_losers[game.after_ties(lowest)] += count / total
        return dict(by_losers)


def check_plays(
    game: ChaseTheAce, plays: Sequence[object], losing: list[int], most_steps: int = MOST_STEPS
) -> None:
    """Refuse a game that needs too much memory or time, given the `plays_of` its table."""
    every = (cases_of(game, plays, losing, shown) for shown in range(most_shown(game) + 1))
    sizes = [(case.most_piles, len(case.ranks)) for cases in every for case in cases]
    states = max(piles * kinds for piles, kinds in sizes)
    if states > MOST_STATES or sum(piles * kinds**2 for piles, kinds in sizes) > most_steps:
        reason = "pairs that cancel" if game.pairs_cancel else f"{game.deck.ranks} ranks"
        raise Unsolvable(game, f"with {reason}, {game.players} watching players are too many")


def losses_of(game: ChaseTheAce, table: ndarray, wanted: ndarray | None = None) -> ndarray:
    """Return the chance of meeting each turn and losing, by [move, history, lost or 0, held - 1].

    The others play by `table`, which must be 0 wherever there is no choice. If only some histories
    are `wanted`, the rest are given zeros.
    """
    route = Planner(game, table).to(wanted)
    return losses_along(game, route, losing_ranks(game))[:, route.rows]


def arrivals_of(game: ChaseTheAce, table: ndarray, wanted: ndarray) -> ndarray:
    """Return the chance of meeting each turn, by [history, lost or 0, held - 1]."""
    route = Planner(game, table).to(wanted)
    return losses_along(game, route, [ANY])[KEEP, route.rows]


def losses_along(game: ChaseTheAce, route: Route, losing: list[int]) -> ndarray:
    """Return the chance of losing with these ranks, by [move, route's row, lost or 0, held - 1]."""
    jobs = _jobs(game, route, losing)
    parts = (jobs[part::MOST_THREADS] for part in range(MOST_THREADS))
    deals = reduce(iadd, in_threads(partial(deals_lost, route), parts, MOST_THREADS))
    no_choice = route.rows[~game.watchers_sets.has_choice & (route.rows != PACK)]
    deals[SWAP, no_choice] = deals[KEEP, no_choice]
    deals /= float(count_deals(game))
    return deals


def _jobs(game: ChaseTheAce, route: Route, losing: list[int]) -> list[Job]:
    """List a route's jobs, or refuse a game that is too large.

    Each pattern of face-up cards has its own tree, and merges the ranks that play alike in that.
    """
    rows_of, roots_of = defaultdict(list), defaultdict(list)
    for row, pattern in enumerate(route.patterns.tolist()):
        rows_of[pattern].append(row)
    for pattern, rows in rows_of.items():
        plays = tuple(plays_of(route.table[row] for row in rows))
        roots_of[plays, pattern.bit_count()].append(rows[0])
    if roots_of:
        check_plays(game, list(zip(*(plays for plays, _ in roots_of), strict=True)), losing)
    return [
        (case, roots)
        for (plays, shown), roots in roots_of.items()
        for case in cases_of(game, plays, losing, shown)
    ]
