"""The best move at every information set, even one that never arises or where it does not matter.

Such a set gets what would be best if the others' hands trembled, so that they very occasionally
made a wrong move. Arrays are by [move, set].
"""

import numpy as np
from numpy import ndarray

from cardstats.engines.contracts import Decisions

SLIP = 2.0**-20  # The chance of each wrong move.
# Relative differences below these are rounding: without slips, and with them.
TIE, TIE_WITH_SLIPS = 1e-11, 1e-8


def with_slips(table: ndarray, legal: ndarray, slip: float = SLIP) -> ndarray:
    """Return the chances of players who very occasionally make another move."""
    return table * (1 - slip * legal.sum(axis=0)) + slip * legal


def least(losses: ndarray, allowed: ndarray) -> ndarray:
    """Return each set's loss with the best of the moves that are `allowed`."""
    return np.where(allowed, losses, np.inf).min(axis=0)


def regrets(table: ndarray, losses: ndarray, legal: ndarray) -> ndarray:
    """Return what a seat that plays by `table` could gain at each set."""
    return (table * (losses - least(losses, legal))).sum(axis=0)


def saved_by(losses: ndarray, before: ndarray, after: ndarray) -> ndarray:
    """Return how much less a seat loses at each set if it changes from one table to another."""
    # Measuring from move 0 keeps a gain of nothing from being rounded to a loss.
    return ((before - after) * (losses - losses[0])).sum(axis=0) + 0.0


def best_moves(losses: ndarray, allowed: ndarray, tie: float = TIE) -> ndarray:
    """Mark the `allowed` moves that lose least, to within rounding."""
    lowest = least(losses, allowed)
    return allowed & (losses - lowest <= tie * (losses + lowest))


def best_table(game: Decisions, losses: ndarray, losses_with_slips: ndarray) -> ndarray:
    """Return every seat's best unmixed response to the play that gives these losses."""
    best = best_moves(losses_with_slips, best_moves(losses, game.legal), TIE_WITH_SLIPS)
    return unmixed(game.choose_among(best, losses_with_slips), len(losses))


def unmixed(moves: ndarray, options: int) -> ndarray:
    """Return the table that always makes these moves."""
    return (np.arange(options)[:, None] == moves).astype(float)
