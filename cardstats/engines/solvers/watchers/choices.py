"""The exact value of every choice that a watching player can face."""

from concurrent.futures import Executor
from functools import partial
from math import perm

import numpy as np
from numpy import ndarray

from cardstats.engines.engine import Unsolvable
from cardstats.engines.solvers.showdown import losing_ranks
from cardstats.engines.solvers.watchers.cases import ANY, Case, cases_of, plays_of
from cardstats.engines.solvers.watchers.walk import Walk
from cardstats.games.chase_the_ace.rules import ChaseTheAce
from cardstats.games.chase_the_ace.sights import sights_of

JOBS = 4  # Fixed, so that sums are made in one order on every machine.
MOST_STATES = 8 * 10**6  # In one batch. A walk takes about 80 bytes for each.
MOST_STEPS = 6 * 10**9


def watched_table(game: ChaseTheAce) -> ndarray:
    """Return any strategy's chances of asking, by [sight, lost or 0, held - 1]."""
    if game.watching:
        return game.strategy.table(game.players)
    tree = sights_of(game.players, game.view)
    return game.swap_table[tree.seat] * tree.turns(game.deck.ranks)


def check_size(game: ChaseTheAce, cases: list[Case]) -> None:
    """Refuse cases that need too much memory or time."""
    states = [case.most_piles * len(case.ranks) for case in cases]
    steps = sum(each * len(case.ranks) for each, case in zip(states, cases, strict=True))
    if max(states) > MOST_STATES or steps > MOST_STEPS:
        reason = "pairs that cancel" if game.pairs_cancel else f"{game.deck.ranks} ranks"
        raise Unsolvable(game, f"with {reason}, {game.players} watching players are too many")


def losses_of(
    game: ChaseTheAce, table: ndarray, pool: Executor, wanted: ndarray | None = None
) -> ndarray:
    """Return the chance of meeting each turn and losing, by [asks or keeps, sight, lost, held - 1].

    The others play by `table`. If only some sights are `wanted`, the answer is right for those
    whose every earlier and later sight is wanted too.
    """
    return _chances(game, table, losing_ranks(game), pool, wanted)


def arrivals_of(game: ChaseTheAce, table: ndarray, pool: Executor, wanted: ndarray) -> ndarray:
    """Return the chance of meeting each turn, by [sight, lost or 0, held - 1]."""
    return _chances(game, table, [ANY], pool, wanted)[1]


def _chances(
    game: ChaseTheAce, table: ndarray, losing: list[int], pool: Executor, wanted: ndarray | None
) -> ndarray:
    tree = sights_of(game.players, game.view)
    table = table * tree.turns(game.deck.ranks)
    cases = cases_of(game, plays_of(table), losing)
    check_size(game, cases)
    wanted = np.ones(len(table), bool) if wanted is None else wanted
    walks = [Walk(case, tree, table, wanted) for case in cases]
    deals = np.zeros((2, *table.shape))
    for more in pool.map(partial(_deals_lost, table), (walks[job::JOBS] for job in range(JOBS))):
        deals += more
    deals[0, ~tree.has_choice] = deals[1, ~tree.has_choice]
    deals /= float(perm(game.deck.size, game.players + 1))
    return deals


def _deals_lost(table: ndarray, walks: list[Walk]) -> ndarray:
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
