"""The search for an equilibrium of any game that gives its `Decisions`.

In an equilibrium, each information set gives its chance only to the moves that lose least there.
Best responses settle almost every set in a few rounds, but a few flip from move to move for ever.
Those are *contested*, and `newton` finds chances for them.

Where the losses can only be sampled, Newton's step would chase the noise. The best responses are
then to a fading sum of all the samples so far, which is fictitious play, and a contested set is
given its average play.
"""

from collections import defaultdict
from collections.abc import Callable
from math import ceil, fsum, sqrt

import numpy as np
from numpy import ndarray

from cardstats.best_play.newton import newton_step
from cardstats.best_play.trembling_hand import best_moves, best_table, regrets, unmixed, with_slips
from cardstats.engines.contracts import Decisions, SampledDecisions
from cardstats.engines.own.decisions import widened

GOAL = 1e-9
NEGLIGIBLE = 1e-13  # A set with less to gain is left as it is.
OPENING_ROUNDS = 4  # With many sets, those that never arise are left alone after these.
FLIPS_TO_CONTEST = 3
WORTH_A_ROUND = 0.1  # Simple changes come before Newton's step if they have this much of the gain.
# From the first sampled round to the last: how much longer they get, how much of the first is
# still counted, and the chance of a slip, which keeps the sets off the beaten path up to date.
LENGTHENING, KEPT, FIRST_SLIP, LAST_SLIP = 200, 0.08, 0.1, 0.002
COMPARING = 0.05  # The part of the trials that tries the last best response, and the average.
WORTH_MIXING = 3.0  # The average is used if it is the better by this many standard errors.


def search(
    game: Decisions, table: ndarray, rounds: int, report: Callable[[float], None]
) -> tuple[ndarray, float]:
    """Return the least exploitable table found in so many rounds, and its `nash_conv`."""
    flips, found = np.zeros(len(game.seats), np.int16), (table, np.inf)
    losses, earlier = game.losses(table), table
    for number in range(rounds):
        losses, earlier = _updated(game, losses, earlier, table), table
        gains = regrets(table, losses, game.legal)
        nash_conv = float(gains.sum())
        report(nash_conv)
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


def sampled_search(game: SampledDecisions, trials: int, rounds: int) -> ndarray:
    """Return the table found with about so many trials. One round gives a best response."""
    comparing = ceil(COMPARING * trials) if rounds > 1 else 0
    lengths = np.geomspace(1, LENGTHENING, rounds)
    lengths = np.floor(lengths / lengths.sum() * (trials - 2 * comparing)).clip(1)
    table, sums, played = game.start, np.zeros((0, 0)), np.zeros((0, 0))
    for number, slip in enumerate(np.geomspace(FIRST_SLIP, LAST_SLIP, rounds)):
        slipping = with_slips(table, game.legal, slip / len(table))
        losses = game.sample(slipping, int(lengths[number])).losses
        sums = KEPT ** (1 / rounds) * widened(sums, losses) + losses
        # Where the moves have done alike, the game's own strategy stands.
        best = np.where(best_moves(sums, game.legal), game.start, -1)
        table, played = unmixed(best.argmax(axis=0), len(best)), widened(played, losses)
        if number >= rounds // 2:
            played += lengths[number] * table
    if not comparing:
        return table
    return _better(game, table, played / played.sum(axis=0), comparing)


def _better(game: SampledDecisions, last: ndarray, average: ndarray, trials: int) -> ndarray:
    """Return the last best response, unless the average play clearly leaves less to gain."""
    left, variance = [], 0
    for table in last, average:
        sample = game.sample(table, trials)
        left.append(fsum(regrets(completed(game, table), sample.losses, game.legal)))
        contested = np.flatnonzero((last != average).any(axis=0))
        variance += sample.differed[:, contested].sum()
    return average if left[0] - left[1] > WORTH_MIXING * sqrt(variance) else last


def completed(game: SampledDecisions, table: ndarray) -> ndarray:
    """Extend a table with the game's own strategy, at the sets that have been met since."""
    is_new = np.arange(game.start.shape[1]) >= table.shape[1]
    return np.where(is_new, game.start, widened(table, game.start))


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
