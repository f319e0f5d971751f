"""Sampling a user's game on all cores, and what a sample can vouch for."""

from collections.abc import Sequence
from contextlib import closing
from math import fsum, log, sqrt
from typing import Any, NamedTuple

import numpy as np
from numpy import ndarray

from cardstats.best_play.trembling_hand import regrets
from cardstats.engines.own.choice_table import MOST_CELLS
from cardstats.engines.own.decisions import FEWER_SETS, OwnSets, widened
from cardstats.engines.selection import player_for
from cardstats.errors import BadValue
from cardstats.experiments.blocks import Pool, played_blocks
from cardstats.games.own.game import OwnGame
from cardstats.stats.tails import normal_quantile
from cardstats.stats.verdicts import CONVENTIONAL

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
