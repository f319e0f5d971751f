"""Where cards travel during a hand, exactly.

The state is that of `seat_walk`, with no losing rank. A card moves back a place if the seat before
takes it. Otherwise it moves on for as long as its holders swap, so the part of the walk in which a
seat still has its dealt card is carried forward through swaps alone. What that part loses at each
later seat is the chance that the card stops there.
"""

from math import perm

import numpy as np
from numpy import ndarray

from cardstats.engines.chase_the_ace.solvers.non_watchers import (
    check_size,
    count_deals,
    deals_lost,
    walks,
)
from cardstats.engines.chase_the_ace.solvers.seat_walk import SeatWalk, Weights, walk_for
from cardstats.engines.chase_the_ace.solvers.showdown import Ends
from cardstats.engines.contracts import check_implemented
from cardstats.errors import BadValue
from cardstats.games.chase_the_ace.rules import ChaseTheAce
from cardstats.games.chase_the_ace.turn import DREW_KING
from cardstats.progress import progress_bar


def final_chances(game: ChaseTheAce) -> tuple[ndarray, ndarray]:
    """Return the chances of ending with a rank, and of losing with it, by ``[seat, rank - 1]``."""
    walk, loses = _every_deal(game), np.zeros((game.players, game.deck.ranks))
    for each in walks(game):
        rank = game.deck.ranks if each.losing == DREW_KING else each.losing
        loses[:, rank - 1] += deals_lost(each, joint=False).diagonal() / float(count_deals(game))

    # A seat's final card joins the pile, so its chances are what it adds to the average pile.
    every, reach = np.ones(len(walk.ranks), bool), walk.start()
    average_piles = [np.zeros(len(every))]
    for seat, step in enumerate(walk.steps[:-1]):
        reach = walk.forward(step, reach, Ends(every, every))
        average_piles.append(
            _chances(game, reach, seat + 1).sum(axis=1) @ (walk.sizes - step.next_left)
        )
    # There is no pile after the dealer, whose turn is taken once for each kind.
    turns = (walk.forward(walk.steps[-1], reach, Ends(only, only)) for only in np.diag(every))
    dealers = [_chances(game, turn, game.players).sum() for turn in turns]
    by_kind = np.vstack([np.diff(average_piles, axis=0), dealers]).clip(0)
    return by_kind[:, walk.kind_of] * walk.shares[0], loses


def destinations(game: ChaseTheAce) -> ndarray:
    """Return where a card goes, by ``[seat dealt, rank - 1, final seat or else the pack]``."""
    walk = _every_deal(game)
    players, kinds = game.players, len(walk.ranks)
    every, none = np.ones(kinds, bool), np.zeros(kinds, bool)
    goes = np.zeros((players + 1, kinds, players + 1))
    # `unmoved` is the part of `reach` in which the seat still has its dealt card.
    reach = unmoved = walk.start()
    for seat, step in enumerate(progress_bar(None, iterable=walk.steps, unit=" seats")):
        for kind, only in enumerate(np.diag(every)):
            taken = walk.forward(step, reach, Ends(none, only))
            goes[seat + 1, kind, seat] = _chances(game, taken, seat + 1).sum()
        reached = [_chances(game, unmoved, seat).sum(axis=0)]
        for later in range(seat, players):
            unmoved = walk.forward(walk.steps[later], unmoved, Ends(none, every))
            reached.append(_chances(game, unmoved, later + 1).sum(axis=0))
        goes[seat, :, seat:] = -np.diff(reached, axis=0, append=0).T
        unmoved = walk.forward(step, reach, Ends(every, none))
        reach = walk.forward(step, reach, Ends(every, every))
    given_dealt = goes[:players, walk.kind_of] * (walk.shares[0] * game.deck.ranks)[:, None]
    return given_dealt.clip(0, 1) + 0.0


def _every_deal(game: ChaseTheAce) -> SeatWalk:
    if game.watching:
        raise BadValue(
            "cards are not followed exactly for a watching strategy; use records instead"
        )
    check_implemented(game, "following its cards")
    walk = walk_for(game, None)
    check_size(walk)
    return walk


def _chances(game: ChaseTheAce, deals: Weights, seat: int) -> ndarray:
    """Turn the deals that reach a seat into chances, by ``[pile, kind held]``."""
    return (deals.keeping + deals.asking) / float(perm(game.deck.size, seat + 1))
