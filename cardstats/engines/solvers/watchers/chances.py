"""Exact chances for a hand in which the players watch.

Each seat's own chance follows from the values of its choices. For sets of losers, the `walk` goes
forward only, and takes each move twice: with the seat ending safe, and with it standing lowest.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np
from numpy import ndarray

from cardstats.engines.enumeration import as_chances
from cardstats.engines.solvers.hand.chances import check_fractions, count_deals, unwrapped
from cardstats.engines.solvers.showdown import losing_ranks
from cardstats.engines.solvers.watchers.cases import Case, cases_of, plays_of
from cardstats.engines.solvers.watchers.choices import check_size, losses_of, watched_table
from cardstats.engines.solvers.watchers.walk import Batch, Walk
from cardstats.games.chase_the_ace.rules import ChaseTheAce
from cardstats.games.chase_the_ace.sights import sights_of
from cardstats.progress import progress_bar
from cardstats.results.chances import Chances
from cardstats.threads import cores, thread_pool

RULES = {"players", "deck", "ranks", "suits", "names", "king_blocks", "deck_king_blocks", "ties"}
RULES |= {"kings_shown", "deck_king_loses", "pairs_cancel"}
RULES |= {"strategy", "rank", "keep_equal", "tables", "view", "rows", "choices", "function"}
MOST_THREADS = 2  # Each needs memory for a walk of its own.


def chances(game: ChaseTheAce, joint: bool, fractions: bool, progress: bool | None) -> Chances:
    """Solve a hand."""
    if joint or fractions:
        return as_chances(game, loser_sets(game, fractions, progress), joint, fractions)
    table = watched_table(game)
    with thread_pool(min(cores(), MOST_THREADS)) as pool:
        if_asks, if_keeps = losses_of(game, table, pool)
    by_sight = (table * if_asks + (1 - table) * if_keeps).sum(axis=(1, 2))
    return Chances(np.bincount(sights_of(game.players, game.view).seat, by_sight), game=game)


def checked_cases(game: ChaseTheAce) -> list[Case]:
    """List a game's cases, or refuse a game that is too large."""
    cases = cases_of(game, plays_of(watched_table(game)), losing_ranks(game))
    check_size(game, cases)
    return cases


def loser_sets(
    game: ChaseTheAce, fractions: bool, progress: bool | None = False
) -> dict[tuple[int, ...], Any]:
    """Return the chance that just these seats lose, as a float or a `Fraction`."""
    if fractions:
        check_fractions(game)
    tree, table, cases = (
        sights_of(game.players, game.view),
        watched_table(game),
        checked_cases(game),
    )
    everywhere, whole_table = np.ones(len(table), bool), table.astype(np.int64)

    def deals_in(case: Case) -> list[Any]:
        found = _deals_by_lowest(Walk(case, tree, table, everywhere))
        if not fractions:
            return found.tolist()
        wrapping = Walk(replace(case, dtype=np.int64), tree, whole_table, everywhere)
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


def _deals_by_lowest(walk: Walk) -> ndarray:
    """Count a case's deals by the seats that stand lowest, as a bit mask."""
    deals = np.zeros(2**walk.case.game.players, walk.case.dtype)
    for batch in walk.starts():
        for masks, counts in _onward(walk, batch, np.zeros(len(batch.sights), np.int64)):
            np.add.at(deals, masks, counts)
    return deals


def _onward(walk: Walk, batch: Batch, masks: ndarray) -> Iterator[tuple[ndarray, ndarray]]:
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
            sights = np.tile(moves.sights, 2)[reached]
            both = Batch(safe.seat, safe.size, sights, keeping[reached], asking[reached])
            yield from _onward(walk, both, now_lowest[reached])
