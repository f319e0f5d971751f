"""Two players, in fractions.

After the deal each holds one card of k groups, and one of them the odd card too. A draw from the
hand without it always makes a pair; a draw from the other takes it with chance 1 / (k + 1). So
the seat about to offer loses with chance A_k if it has the odd card, and B_k if not, where

    B_k = 1 - A_(k-1),    A_k = k / (k + 1) * (1 - B_(k-1)) + 1 / (k + 1) * (1 - A_k).
"""

from collections import Counter
from fractions import Fraction
from math import comb

from cardstats.games.old_maid.rules import OldMaid


def fractions_of(game: OldMaid) -> tuple[Fraction, Fraction]:
    """Return each seat's chance of the event."""
    # Deals, by the cards that seat 0 gets, the groups that are split, and who has the odd card.
    deals = Counter({(0, 0, 1): 1})
    for size in Counter(card.group for card in game.pack).values():
        earlier, deals = deals, Counter()
        for (cards, split, holder), ways in earlier.items():
            for own in range(size + 1):
                after = (split, 1 - own % 2) if size % 2 else (split + own % 2, holder)
                deals[cards + own, *after] += ways * comb(size, own)

    # By k, the chance that the seat about to offer loses, with the odd card and without it.
    with_odd, without = [Fraction(1)], [Fraction(0)]
    for k in range(1, game.pack[-1].group + 1):
        with_odd.append((k * (1 - without[k - 1]) + 1) / (k + 2))
        without.append(1 - with_odd[k - 1])

    giver = 1 - game.first_draw
    loses = sum(
        ways * (with_odd if holder == giver else without)[split]
        for (cards, split, holder), ways in deals.items()
        if cards == game.dealt[0]
    ) / Fraction(comb(len(game.pack), game.dealt[0]))
    first = loses if (giver == 0) == (game.event == "loses") else 1 - loses
    return first, 1 - first
