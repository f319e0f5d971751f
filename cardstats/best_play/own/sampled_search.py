"""The search for best play where the losses can only be sampled.

Newton's step would chase the noise. So the best responses are to a fading sum of all the samples so
far, which is fictitious play, and a set that keeps flipping is given its average play.
"""

from math import ceil, fsum, sqrt

import numpy as np
from numpy import ndarray

from cardstats.best_play.own.sampler import Sampler
from cardstats.best_play.trembling_hand import best_moves, regrets, unmixed, with_slips
from cardstats.engines.own.decisions import OwnSets, widened

# From the first sampled round to the last: how much longer they get, how much of the first is
# still counted, and the chance of a slip, which keeps the sets off the beaten path up to date.
LENGTHENING, KEPT, FIRST_SLIP, LAST_SLIP = 200, 0.08, 0.1, 0.002
COMPARING = 0.05  # The part of the trials that tries the last best response, and the average.
WORTH_MIXING = 3.0  # The average is used if it is the better by this many standard errors.


def sampled_search(sampler: Sampler, trials: int, rounds: int) -> ndarray:
    """Return the table found with about so many trials. One round gives a best response."""
    sets, comparing = sampler.sets, ceil(COMPARING * trials) if rounds > 1 else 0
    lengths = np.geomspace(1, LENGTHENING, rounds)
    lengths = np.floor(lengths / lengths.sum() * (trials - 2 * comparing)).clip(1)
    table, sums, played = sets.start, np.zeros((0, 0)), np.zeros((0, 0))
    for number, slip in enumerate(np.geomspace(FIRST_SLIP, LAST_SLIP, rounds)):
        slipping = with_slips(table, sets.legal, slip / len(table))
        losses = sampler.sample(slipping, int(lengths[number])).losses
        sums = KEPT ** (1 / rounds) * widened(sums, losses) + losses
        # Where the moves have done alike, the game's own strategy stands.
        best = np.where(best_moves(sums, sets.legal), sets.start, -1)
        table, played = unmixed(best.argmax(axis=0), len(best)), widened(played, losses)
        if number >= rounds // 2:
            played += lengths[number] * table
    if not comparing:
        return table
    return _better(sampler, table, played / played.sum(axis=0), comparing)


def _better(sampler: Sampler, last: ndarray, average: ndarray, trials: int) -> ndarray:
    """Return the last best response, unless the average play clearly leaves less to gain."""
    sets, left, variance = sampler.sets, [], 0
    for table in last, average:
        sample = sampler.sample(table, trials)
        left.append(fsum(regrets(completed(sets, table), sample.losses, sets.legal)))
        contested = np.flatnonzero((last != average).any(axis=0))
        variance += sample.differed[:, contested].sum()
    return average if left[0] - left[1] > WORTH_MIXING * sqrt(variance) else last


def completed(sets: OwnSets, table: ndarray) -> ndarray:
    """Extend a table with the game's own strategy, at the sets that have been met since."""
    is_new = np.arange(sets.start.shape[1]) >= table.shape[1]
    return np.where(is_new, sets.start, widened(table, sets.start))
