"""The exact chance of every set of losers in one hand, which a whole game is built from.

The state is that of `walk`, and also the set of earlier seats that ended with the losing rank. Each
step forward is taken twice: with the seat ending higher, and with it joining that set.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from cardstats.engines.solvers.hand.chances import (
    chances,
    count_deals,
    deals_lost,
    unwrapped,
    walks,
)
from cardstats.engines.solvers.hand.walk import Walk, Weights
from cardstats.engines.solvers.piles import piles
from cardstats.games.chase_the_ace import turn
from cardstats.games.chase_the_ace.rules import ChaseTheAce


def loser_sets(game: ChaseTheAce, fractions: bool) -> dict[tuple[int, ...], Any]:
    """Return the chance that just these seats lose, as a float or a `Fraction`."""
    if game.ties != "all":
        by_seat = chances(game, False, fractions, False)
        return {(s,): p for s, p in enumerate(by_seat.fractions or by_seat.probabilities.tolist())}
    deals: Any = Counter()
    for walk in walks(game):
        found = dict(_deals_by_losers(walk))
        if fractions:
            wrapped = _deals_by_losers(replace(walk, dtype=np.int64))
            found = {losers: unwrapped(count, found[losers]) for losers, count in wrapped}
        deals.update(found)
    total = Fraction(count_deals(game)) if fractions else float(count_deals(game))
    return {losers: count / total for losers, count in deals.items() if count}


def _deals_by_losers(walk: Walk) -> Iterator[tuple[tuple[int, ...], Any]]:
    """Walk the table, branching at each seat on whether it ends with the losing rank.

    A branch knows how many losing cards have been used, so piles need count only the other kinds.
    """
    players, suits = walk.game.players, walk.game.deck.suits
    if walk.losing == turn.DREW_KING:
        yield (players - 1,), deals_lost(walk, joint=False)[-1, -1].item()
        return
    loses, endings = walk.ranks == walk.losing, list(map(walk.endings, range(players)))
    by_size = list(piles(walk.sizes, walk.in_piles & ~loses, players - 1))

    def left(seat: int, losers: int) -> Any:
        return by_size[seat - losers][0] - (losers * loses).astype(np.uint8)

    def onward(seat: int, losers: tuple[int, ...], reach: Weights) -> Iterator[Any]:
        if seat == players:
            if losers:
                yield losers, (reach.keeping + reach.asking).sum().item()
            return
        own, after = left(seat, len(losers)), by_size[seat - len(losers)][1]
        branches = [(endings[seat].safe, losers, after)]
        if len(losers) < suits:
            same_pile = np.where(loses, np.arange(len(own), dtype=np.int32)[:, None], -1)
            branches.append((endings[seat].lowest, (*losers, seat), same_pile))
        for ends, now_losing, leads in branches:
            if seat == players - 1:
                step = walk.step(seat, own, leads.clip(max=0), None)
            else:
                step = walk.step(seat, own, leads, left(seat + 1, len(now_losing)))
            yield from onward(seat + 1, now_losing, walk.forward(step, reach, ends))

    yield from onward(0, (), walk.start())
