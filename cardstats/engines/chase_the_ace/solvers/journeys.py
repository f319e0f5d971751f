"""Where cards travel during a hand, exactly.

The state is that of `seat_walk`, with no losing rank. A card moves back a place if the seat before
takes it. Otherwise it moves on for as long as its holders swap, so the part of the walk in which a
seat still has its dealt card is carried forward through swaps alone. What that part loses at each
later seat is the chance that the card stops there.
"""

from math import perm
from typing import NamedTuple

import numpy as np
from numpy import ndarray

from cardstats.engines.chase_the_ace.solvers.non_watchers import (
    RULES,
    check_size,
    count_deals,
    deals_lost,
    walks,
)
from cardstats.engines.chase_the_ace.solvers.seat_walk import Weights, walk_for
from cardstats.engines.chase_the_ace.solvers.showdown import Ends
from cardstats.engines.contracts import check_implemented
from cardstats.errors import BadValue
from cardstats.games.chase_the_ace.rules import ChaseTheAce
from cardstats.games.chase_the_ace.turn import DREW_KING
from cardstats.progress import progress_bar


class Journeys(NamedTuple):
    """Chances by ``[seat, rank - 1]``: of ending with the rank, and where it goes if dealt there.

    The last axis of `destinations` is the seat that ends with the card, and then the pack.
    """

    final: ndarray
    destinations: ndarray


def _check(game: ChaseTheAce) -> None:
    if game.watching:
        raise BadValue(
            "cards are not followed exactly for a watching strategy; use records instead"
        )
    check_implemented(game, RULES, "following its cards")


def losing_cards(game: ChaseTheAce) -> ndarray:
    """Return the chance of ending with a rank and losing, by ``[seat, rank - 1]``."""
    _check(game)
    deals = np.zeros((game.players, game.deck.ranks))
    for walk in walks(game):
        rank = game.deck.ranks if walk.losing == DREW_KING else walk.losing
        deals[:, rank - 1] += deals_lost(walk, joint=False).diagonal()
    return deals / float(count_deals(game))


def journeys(game: ChaseTheAce, *, follow: bool = True) -> Journeys:
    """Walk over every deal. Without `follow`, cards are not followed forward, which is quicker."""
    _check(game)
    walk = walk_for(game, None)
    check_size(walk)
    players, kinds = game.players, len(walk.ranks)
    every, none = np.ones(kinds, bool), np.zeros(kinds, bool)

    def by_kind_held(weights: Weights, seat: int) -> ndarray:
        return (weights.keeping + weights.asking).sum(axis=0) / float(
            perm(game.deck.size, seat + 1)
        )

    final, goes = np.zeros((players, kinds)), np.zeros((players + 1, kinds, players + 1))
    reach = own = walk.start()  # `own` is the part in which the seat still has its dealt card.
    for seat, step in enumerate(progress_bar(None, iterable=walk.steps, unit=" seats")):
        for kind, only in enumerate(np.eye(kinds, dtype=bool)):
            taken = by_kind_held(walk.forward(step, reach, Ends(none, only)), seat + 1).sum()
            stayed = by_kind_held(walk.forward(step, reach, Ends(only, none)), seat + 1).sum()
            final[seat, kind], goes[seat + 1, kind, seat] = taken + stayed, taken
        if follow:
            reached = [by_kind_held(own, seat)]
            for later in range(seat, players):
                own = walk.forward(walk.steps[later], own, Ends(none, every))
                reached.append(by_kind_held(own, later + 1))
            goes[seat, :, seat:] = -np.diff(reached, axis=0, append=0).T
        own = walk.forward(step, reach, Ends(every, none))
        reach = walk.forward(step, reach, Ends(every, every))

    # Ranks of one kind play alike, so they share its chance equally.
    per_rank = (game.deck.suits / walk.sizes)[walk.kind_of]
    given_dealt = goes[:players, walk.kind_of] * (per_rank * game.deck.ranks)[:, None]
    return Journeys(final[:, walk.kind_of] * per_rank, given_dealt.clip(0, 1) + 0.0)
