"""The search for an equilibrium of any game that gives its `Decisions`.

In an equilibrium, each information set gives its chance only to the moves that lose least there.
Best responses settle almost every set in a few rounds, but a few flip from move to move for ever.
Those are *contested*, and `newton` finds chances for them.
"""

from collections import defaultdict

import numpy as np
from numpy import ndarray

from cardstats.best_play.newton import newton_step
from cardstats.best_play.trembling_hand import best_moves, best_table, regrets, unmixed, with_slips
from cardstats.engines.contracts import Decisions
from cardstats.progress import progress_bar

GOAL = 1e-9
NEGLIGIBLE = 1e-13  # A set with less to gain is left as it is.
OPENING_ROUNDS = 4  # With many sets, those that never arise are left alone after these.
FLIPS_TO_CONTEST = 3
WORTH_A_ROUND = 0.1  # Simple changes come before Newton's step if they have this much of the gain.


def search(
    game: Decisions, table: ndarray, rounds: int, progress: bool | None
) -> tuple[ndarray, float]:
    """Return the least exploitable table found in so many rounds, and its `nash_conv`."""
    flips, found = np.zeros(len(game.seats), np.int16), (table, np.inf)
    losses, earlier = game.losses(table), table
    bar = progress_bar(progress, iterable=range(rounds), total=np.inf, unit=" rounds")
    for number in bar:
        losses, earlier = _updated(game, losses, earlier, table), table
        gains = regrets(table, losses, game.legal)
        nash_conv = float(gains.sum())
        bar.set_description(f"nash_conv {nash_conv:.0e}", refresh=False)
        if nash_conv < max(found[1], GOAL):
            found = table, nash_conv
        if game.has_few_sets or number < OPENING_ROUNDS:
            wanted = best_table(game, losses, game.losses(with_slips(table, game.legal)))
            if not game.has_few_sets:
                table = wanted
                continue
            restless = (wanted != table).any(axis=0)
        else:
            best = best_moves(losses, game.legal)
            wanted = unmixed(best.argmax(axis=0), len(table))
            restless = (gains > NEGLIGIBLE) & ((table > 0) & ~best).any(axis=0)
        flips += restless
        contested = flips >= FLIPS_TO_CONTEST
        simple = restless & ~contested
        # A set that never arises gains nothing by changing, but it alters what others could gain.
        settling = (simple & (gains <= NEGLIGIBLE)).any()
        if nash_conv < GOAL and not settling:
            break
        if gains[simple].sum() < WORTH_A_ROUND * nash_conv and not settling:
            unknowns = _unknowns(game, table, contested & losses.any(axis=0), gains, wanted)
            table = newton_step(game, table, losses, unknowns)
        table = np.where(simple, wanted, table)
    return found


def _updated(game: Decisions, losses: ndarray, earlier: ndarray, table: ndarray) -> ndarray:
    """Return a table's losses, given an `earlier` table's. Only changed subgames are worked out."""
    changed = np.bincount(game.subgames, (table != earlier).any(axis=0)) > 0
    if not changed.any():
        return losses
    return np.where(changed[game.subgames], game.losses(table, np.flatnonzero(changed)), losses)


def _unknowns(
    game: Decisions, table: ndarray, contested: ndarray, gains: ndarray, wanted: ndarray
) -> list[list[list[int]]]:
    """List the contested sets of each unsettled subgame, in groups that are to play alike."""
    unsettled, alike = np.bincount(game.subgames, gains) > NEGLIGIBLE, game.alike(table)
    groups: dict[int, dict[object, list[int]]] = defaultdict(lambda: defaultdict(list))
    for each in np.flatnonzero(contested & unsettled[game.subgames]).tolist():
        wish = wanted[:, each].argmax() if gains[each] > GOAL / 10 else None
        groups[game.subgames[each]][alike[each], wish].append(each)
    return [list(subgame.values()) for subgame in groups.values()]
