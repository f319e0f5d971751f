"""The search for best play where a user's game can only be sampled, and what it can vouch for.

Newton's step would chase the noise. So the best responses are to a fading sum of all the samples so
far, which is fictitious play, and a set that keeps flipping is given its average play.
"""

from collections.abc import Sequence
from contextlib import closing
from math import ceil, fsum, log, sqrt
from typing import Any, NamedTuple

import numpy as np
from numpy import ndarray

from cardstats.best_play.trembling_hand import best_moves, regrets, unmixed, with_slips
from cardstats.engines.own.choice_table import MOST_CELLS
from cardstats.engines.own.decisions import FEWER_SETS, OwnSets, widened
from cardstats.engines.selection import player_for
from cardstats.errors import BadValue
from cardstats.experiments.blocks import Pool, played_blocks
from cardstats.games.own.game import OwnGame
from cardstats.stats.tails import normal_quantile
from cardstats.stats.verdicts import CONVENTIONAL

# From the first sampled round to the last: how much longer they get, how much of the first is
# still counted, and the chance of a slip, which keeps the sets off the beaten path up to date.
LENGTHENING, KEPT, FIRST_SLIP, LAST_SLIP = 200, 0.08, 0.1, 0.002
COMPARING = 0.05  # The part of the trials that tries the last best response, and the average.
WORTH_MIXING = 3.0  # The average is used if it is the better by this many standard errors.
# A game is refused if, in so many of one seat's choices, more than this part were all different.
ENOUGH_CHOICES, MOSTLY_DIFFERENT = 10_000, 0.95
COMPILED_BATCH = 1024
SELDOM = 30  # A set that is reached fewer times than this is marked.
CLOSE = 2.0  # So is one whose move is ahead by fewer standard errors.
RULED_OUT = 3.0  # A move that is behind by more is taken not to be the best.


class Sample(NamedTuple):
    """Counts from some trials, in each of which every move was tried with the same luck.

    Attributes
    ----------
    reached : ndarray
        By set.
    losses, differed : ndarray
        By [move, set]: the trials that the move lost, and those in which its result was not that
        of the move that the strategy made.
    """

    trials: int
    reached: ndarray
    losses: ndarray
    differed: ndarray


class Sampler:
    """Plays the trials of one seed in turn, trying every move of some `seats`."""

    def __init__(
        self, game: OwnGame, seats: Sequence[int], seed: int, pool: Pool, bar: Any
    ) -> None:
        self.sets, self.played = OwnSets(game, game.strategies), 0
        self._player, self._seats, self._seed = player_for(self.sets), seats, seed
        self._pool, self._bar, self._reached = pool, bar, np.zeros(0, np.int64)

    def sample(self, table: ndarray, trials: int) -> Sample:
        """Play fresh trials by a table. Other seats, and new sets, go by the game's strategy."""
        sets, table = self.sets, widened(table, self.sets.legal)
        up_to = table.cumsum(axis=0)
        tosses = np.divide(table, up_to, out=np.zeros_like(table), where=up_to > 0)
        changed = sets.legal & np.isin(sets.seats, self._seats) & (up_to[-1] > 0)
        sets.table.tosses[sets.cells[changed]] = tosses[changed]
        counts = self._counted(range(self.played, self.played + trials))
        self.played += trials
        sets.update()
        reached, events, differed = (each[sets.cells] * sets.legal for each in counts.T)
        self._check_repeats(reached[0])
        losses = events if sets.game.event == "loses" else reached - events
        return Sample(trials, reached[0], losses, differed)

    def _counted(self, trials: range) -> ndarray:
        """Return the counts by cell. They are whole, so the order of adding makes no difference."""
        spare: list[ndarray] = []  # Counts to which no thread is adding just now.

        def work(start: int, stop: int) -> None:
            try:
                counts = spare.pop()
            except IndexError:
                counts = np.zeros((MOST_CELLS, 3), np.int64)  # Only the part in use takes memory.
            self._player.sample(self._seed, range(start, stop), self._seats, counts)
            spare.append(counts)

        batch = COMPILED_BATCH if self.sets.game.compiled else 1
        with closing(played_blocks(work, batch, trials, self._pool)) as done:
            for block, _ in done:
                self._bar.update(len(block))
        return np.sum([counts[: self.sets.table.cells] for counts in spare], axis=0)

    def _check_repeats(self, reached: ndarray) -> None:
        self._reached = widened(self._reached, reached) + reached
        choices = np.bincount(self.sets.seats, self._reached)
        different = np.bincount(self.sets.seats, self._reached > 0)
        hopeless = (choices >= ENOUGH_CHOICES) & (different > MOSTLY_DIFFERENT * choices)
        for seat in np.flatnonzero(hopeless):
            raise BadValue(
                f"seat {seat} saw {different[seat]:,.0f} different things in {choices[seat]:,.0f} "
                f"choices, so sampling cannot learn what to do at each (the limit is "
                f"{MOSTLY_DIFFERENT:.0%}); {FEWER_SETS}"
            )


def _behind(table: ndarray, sample: Sample) -> ndarray:
    """Return how many more trials each move lost than the table's play."""
    return sample.losses - (table * sample.losses).sum(axis=0)


def most_to_gain(table: ndarray, sample: Sample, sets: OwnSets) -> float:
    """Return an upper 95% confidence limit for `nash_conv`, from trials that are new to `table`.

    In the sample, the moves that did best gain at least as much as the truly best ones. What those
    gain is a mean of independent trials, so a margin for its error gives the limit. Its variance
    is bounded without knowing them, by taking at each set the noisiest move that is not ruled out.
    The seats' standard errors are added, which allows for any correlation between them.
    """
    in_doubt = sets.legal & (_behind(table, sample) < RULED_OUT * np.sqrt(sample.differed))
    variances = np.bincount(sets.seats, (sample.differed * in_doubt).max(axis=0))
    seats = len(set(sets.seats[sample.reached > 0]))
    margin = normal_quantile(2 * CONVENTIONAL) * fsum(map(sqrt, variances))
    unseen = -log(CONVENTIONAL) * max(1, seats)  # The rule of three, for what is too rare to show.
    return (fsum(regrets(table, sample.losses, sets.legal)) + margin + unseen) / sample.trials


def caveats(table: ndarray, sample: Sample, legal: ndarray) -> ndarray:
    """Say for each set whether it was seldom reached, or is too close to call."""
    rivals = legal & (table < 1) & (sample.differed > 0)
    close = (rivals & (_behind(table, sample) < CLOSE * np.sqrt(sample.differed))).any(axis=0)
    return np.select([sample.reached < SELDOM, close], ["seldom reached", "too close to call"], "")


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
