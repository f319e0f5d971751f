"""The showdown, taken apart for the solvers, and the kinds of card that they need to tell apart.

A solver counts the deals for one *losing rank* at a time, so that whether a seat may end with a
card can be decided as the seat plays. `turn.DREW_KING` counts as a rank below the ace.

When pairs cancel, a lower card is allowed too, if it turns out to be matched. So the deal is also
checked as a whole, by `losing_ranks_with`.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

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


def plays_of(table: Iterable[ndarray]) -> list[int]:
    """Give each rank a number, which is the same for ranks that a table's rows never tell apart."""
    numbers: dict[object, int] = {}
    rows = np.array(list({row.tobytes(): row for row in table}.values()))
    return [
        numbers.setdefault((rows[:, :, rank - 1].tobytes(), rows[:, rank].tobytes()), len(numbers))
        for rank in range(1, rows.shape[2] + 1)
    ]


def kinds_of(game: ChaseTheAce, losing: int | None, plays: Sequence[object]) -> ndarray:
    """Give each rank the number of its kind.

    Two ranks are one kind if they have the same `plays`, no rule singles either out, and they lie
    on the same side of the losing rank.
    """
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


@dataclass(frozen=True)
class Kinds:
    """A pack in which the ranks that play alike are merged, for the deals that one rank loses.

    Deals are counted in the `dtype`. Integers wrap silently past 64 bits, and suit only unmixed
    strategies.
    """

    game: ChaseTheAce
    losing: int
    kind_of: ndarray  # By rank - 1. Kinds are numbered in order of their lowest rank.
    dtype: Any = np.float64

    @cached_property
    def ranks(self) -> ndarray:
        """One rank of each kind."""
        return np.unique(self.kind_of, return_index=True)[1] + 1

    @cached_property
    def sizes(self) -> ndarray:
        """The cards of each kind."""
        return (np.bincount(self.kind_of) * self.game.deck.suits).astype(np.uint8)

    @cached_property
    def shares(self) -> ndarray:
        """Each turn's part of its kinds' deals, by [rank lost or 0, rank held - 1].

        Ranks of one kind are interchangeable, so this is exact even if a seat tells them apart.
        """
        kind_of, suits = self.kind_of, self.game.deck.suits
        of_kind = suits * np.bincount(kind_of)[kind_of]
        same_rank, same_kind = np.eye(len(kind_of)), kind_of[:, None] == kind_of
        held_given_lost = (suits - same_rank) / np.maximum(of_kind - same_kind, 1)
        return np.vstack([suits / of_kind, (suits / of_kind)[:, None] * held_given_lost])

    def blocker(self, seat: int) -> int:
        """Return the kind that refuses a seat's swap, or -1."""
        rank = self.game.blocking_rank(seat)
        return int(self.kind_of[rank - 1]) if rank else -1

    def roles(self, seat: int) -> Roles:
        """Mark what a seat may end with."""
        game, losing, ranks = self.game, self.losing, self.ranks.tolist()
        fatal = game.deck.ranks if game.deck_king_loses and seat == game.players - 1 else None
        pairs = counts_pairs(game, losing)  # If so, any other rank may yet be matched.
        standings = np.array(  # A row for staying and a row for taking.
            [
                [turn.standing(rank, pairs and rank != losing, rank == drawn) for rank in ranks]
                for drawn in (None, fatal)
            ]
        )
        lowest, safe, ties = standings == losing, standings > losing, turn.TIES.index(game.ties)
        earlier = safe | lowest & bool(turn.loses(1, 1, 0, ties))
        later = safe | lowest & bool(turn.loses(1, 0, 1, ties))
        return Roles(Ends(*lowest), Ends(*safe), Ends(*earlier), Ends(*later))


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
