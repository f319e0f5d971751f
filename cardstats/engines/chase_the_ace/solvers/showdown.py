"""The showdown, taken apart for the solvers.

A solver counts the deals for one *losing rank* at a time, so that whether a seat may end with a
card can be decided as the seat plays. `turn.DREW_KING` counts as a rank below the ace.

When pairs cancel, a lower card is allowed too, if it turns out to be matched. So the deal is also
checked as a whole, by `losing_ranks_with`.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy import ndarray

from cardstats.compiling import inlined, kernel
from cardstats.games.chase_the_ace import turn
from cardstats.games.chase_the_ace.rules import ChaseTheAce

_standing = inlined(turn.standing)


class Ends(NamedTuple):
    """Marks, by kind of card: those that a seat may stay with, and those that it may take."""

    stays: ndarray
    takes: ndarray


class Roles(NamedTuple):
    """What one seat may end with in each role, in the deals that a given rank loses."""

    lowest: Ends  # If it is the loser.
    safe: Ends  # If it stands above the loser.
    earlier: Ends  # If it sits before the loser, where a tie may be allowed.
    later: Ends  # If it sits after the loser.


def losing_ranks(game: ChaseTheAce) -> list[int]:
    """List the ranks that can lose: those with enough cards at or above them for every seat."""
    ranks, suits = game.deck.ranks, game.deck.suits
    enough = [r for r in range(1, ranks + 1) if (ranks - r + 1) * suits >= game.players]
    possible = list(range(1, ranks + 1)) if game.pairs_cancel else enough
    return [turn.DREW_KING, *possible] if game.deck_king_loses else possible


def counts_pairs(game: ChaseTheAce, losing: int) -> bool:
    """Say whether the deals that this rank loses depend on which cards are matched."""
    return game.pairs_cancel and losing > turn.DREW_KING


def roles(game: ChaseTheAce, losing: int, ranks: ndarray, seat: int) -> Roles:
    """Mark what a seat may end with, given one rank of each kind."""
    fatal = game.deck.ranks if game.deck_king_loses and seat == game.players - 1 else None
    # A row for staying and a row for taking. Any other rank may yet be matched, if pairs cancel.
    standings = np.array(
        [
            [
                turn.standing(rank, counts_pairs(game, losing) and rank != losing, rank == drawn)
                for rank in ranks.tolist()
            ]
            for drawn in (None, fatal)
        ]
    )
    lowest, safe, ties = standings == losing, standings > losing, turn.TIES.index(game.ties)
    earlier = safe | lowest & bool(turn.loses(1, 1, 0, ties))
    later = safe | lowest & bool(turn.loses(1, 0, 1, ties))
    return Roles(Ends(*lowest), Ends(*safe), Ends(*earlier), Ends(*later))


def kinds_of(game: ChaseTheAce, losing: int | None, plays: Sequence[object]) -> ndarray:
    """Number the ranks, alike if no rule, no losing rank and no choice in `plays` parts them."""
    king = game.deck.ranks
    if losing is not None and counts_pairs(game, losing):
        return np.arange(king)
    special = {*map(game.blocking_rank, range(game.players)), king * game.deck_king_loses}
    kinds: dict[tuple[object, ...], int] = {}
    kind_of = []
    for rank, play in enumerate(plays, 1):
        side = 0 if losing is None else np.sign(rank - losing)
        kind_of.append(kinds.setdefault((play, rank * (rank in special), side), len(kinds)))
    return np.array(kind_of)


def shares(kind_of: ndarray, suits: int) -> ndarray:
    """Return each turn's part of its kinds' deals, by [rank lost or 0, rank held - 1].

    Ranks of one kind are interchangeable, so this is exact even if a seat tells them apart.
    """
    of_kind = suits * np.bincount(kind_of)[kind_of]
    same_rank, same_kind = np.eye(len(kind_of)), kind_of[:, None] == kind_of
    held_given_lost = (suits - same_rank) / np.maximum(of_kind - same_kind, 1)
    return np.vstack([suits / of_kind, (suits / of_kind)[:, None] * held_given_lost])


@kernel
def losing_ranks_with(counts: ndarray) -> ndarray:
    """Return the rank that loses if pairs cancel, by [pile, rank - 1] of one more final card.

    `counts` is each pile's cards by rank - 1. If one is still negative, the answer is 0.
    """
    piles, ranks = counts.shape
    losing = np.zeros((piles, ranks), np.int8)
    for pile in range(piles):
        for added in range(ranks):
            lowest = 2 * turn.MATCHED
            for rank in range(ranks):
                count = counts[pile, rank] + (rank == added)
                if count:
                    lowest = min(lowest, _standing(rank + 1, count > 1, False) * (count > 0))
            losing[pile, added] = lowest % turn.MATCHED
    return losing
