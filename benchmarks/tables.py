"""Tables whose truth is known, from which the calibration draws its tallies."""

from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

import cardstats as cs


@dataclass(frozen=True)
class Ties:
    """A table at which each hand is lost by one of these groups of seats."""

    players: int
    groups: tuple[tuple[int, ...], ...]
    chances: tuple[float, ...]

    @classmethod
    def of(cls, players, groups, weights=None):
        groups = tuple(map(tuple, groups))
        weights = np.ones(len(groups)) if weights is None else np.array(weights)
        return cls(players, groups, tuple(weights / weights.sum()))

    def pair_sums(self, amounts):
        """Add up an amount for each group into a table by pair of seats."""
        members = np.array([np.isin(range(self.players), group) for group in self.groups], int)
        return (members.T * amounts) @ members


def teams(players, size, weights=None):
    """Seat equal teams of neighbours, of which one loses each hand."""
    return Ties.of(players, np.arange(players).reshape(-1, size), weights)


def dealer_against_the_table(players, weights=None):
    return Ties.of(players, [range(players - 1), [players - 1]], weights)


def one_winner(players, weights=None):
    return Ties.of(players, [np.delete(range(players), seat) for seat in range(players)], weights)


def with_draws(table, share):
    """Let nobody lose this `share` of the hands."""
    weights = [*(np.array(table.chances) * (1 - share)), share]
    return Ties.of(table.players, [*table.groups, ()], weights)


def dealer_never_loses(players):
    """One other seat loses each hand, or in one hand of five two neighbours do."""
    others = players - 1
    groups = [[seat] for seat in range(others)]
    groups += [[seat, (seat + 1) % others] for seat in range(others)]
    return Ties.of(players, groups, [4] * others + [1] * others)


@cache
def truth(table, joint=True):
    """Return the exact chances of a game, or of a table of `Ties`."""
    if not isinstance(table, Ties):
        return cs.solve(table, joint=joint)
    pairs = table.pair_sums(table.chances)
    return cs.Chances(pairs.diagonal(), pairs if joint else None)


@lru_cache(maxsize=64)
def tallies(table, hands, repeats, seed=1):
    """Play independent runs of a game, or of a table of `Ties`."""
    if not isinstance(table, Ties):
        return cs.repeat(table, hands, repeats, rng=seed)
    losses = np.random.default_rng(seed).multinomial(hands, table.chances, repeats)
    joints = map(table.pair_sums, losses)
    return [cs.Tally.from_counts(joint.diagonal(), hands, joint=joint) for joint in joints]


def bare(tally):
    """Keep what a published table would give: counts and hands."""
    return cs.Tally.from_counts(tally.counts, tally.trials)
