"""Old Maid as a Markov chain: from given hands at any table, or from the deal for two players.

State: for each group that is still in play, the set of seats that hold one of its cards, as a bit
mask; and whose turn it is. Groups are interchangeable, so the masks are sorted. A draw has the
recurrence given in `phases`. Only the positions that can be reached are listed, which for a few
cards is far fewer than `positions` numbers.
"""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from functools import reduce
from math import comb
from operator import or_
from typing import Any

from cardstats.engines.generic.enumeration import as_chances
from cardstats.engines.generic.markov_chain import MarkovChain
from cardstats.games.old_maid.pack import holders_of
from cardstats.games.old_maid.rules import OldMaid
from cardstats.results.chances import Chances

MOST_POSITIONS, MOST_FOR_FRACTIONS = 200_000, 1000

Position = tuple[tuple[int, ...], int]
Ending = int  # The seats that have the event, as a bit mask.
BEFORE_THE_DEAL: Position = (), 0


def chances(game: OldMaid, joint: bool, fractions: bool, progress: bool | None = None) -> Chances:
    """Solve a game that starts from given hands, or that has two players."""
    start: Position | Ending = BEFORE_THE_DEAL
    if game.hands:
        start = _settled(game, holders_of(game.given_hands), game.opener, giver=None)

    def steps(position: Any) -> Iterator[tuple[Position | Ending, Any]]:
        return _deals(game) if position == BEFORE_THE_DEAL else _draws(game, fractions, position)

    most = MOST_FOR_FRACTIONS if fractions else MOST_POSITIONS
    chain = MarkovChain(game, start, _outcome, steps, fractions, progress, most)
    endings, mean_steps = chain.solved()
    draws = mean_steps if game.hands else mean_steps - 1  # The deal is a step too.
    return as_chances(game, endings, joint, fractions, draws)


def _next_seat(holding: int, seat: int) -> int:
    """Return this seat if it has cards, or else the next that has."""
    onward = holding >> seat << seat or holding
    return (onward & -onward).bit_length() - 1


def _settled(game: OldMaid, holders: list[int], turn: int, giver: int | None) -> Position | Ending:
    """Return how the game ends, if it is over, and otherwise the position."""
    holding = reduce(or_, holders)
    out = (1 << game.players) - 1 ^ holding
    if game.event == "first_out" and out:
        return 1 << giver if giver is not None and out >> giver & 1 else out
    if holding.bit_count() == 1:
        return holding
    return tuple(sorted(filter(None, holders))), _next_seat(holding, turn)


def _deals(game: OldMaid) -> Iterator[tuple[Position | Ending, Fraction]]:
    """Yield each position that a deal to two players can leave, and its chance."""
    # The ways to deal the groups so far, by the cards that seat 0 gets and the groups' holders.
    deals: Counter[tuple[int, tuple[int, ...]]] = Counter({(0, ()): 1})
    for size in Counter(card.group for card in game.pack).values():
        earlier, deals = deals, Counter()
        for (cards, holders), ways in earlier.items():
            for own in range(size + 1):
                seats = own % 2 + 2 * ((size - own) % 2)
                deals[cards + own, tuple(sorted([*holders, seats]))] += ways * comb(size, own)
    for (cards, holders), ways in deals.items():
        if cards == game.dealt[0]:
            position = _settled(game, list(holders), game.opener, giver=None)
            yield position, Fraction(ways, comb(len(game.pack), cards))


def _draws(
    game: OldMaid, fractions: bool, position: Any
) -> Iterator[tuple[Position | Ending, Any]]:
    """Yield where each draw from a position leads, and its chance."""
    holders, turn = position
    neighbour = _next_seat(reduce(or_, holders), turn + 1)
    giver, drawer = (turn, neighbour) if game.draw_from == "right" else (neighbour, turn)
    offered = Counter(seats for seats in holders if seats >> giver & 1)
    for seats, cards in offered.items():
        after = list(holders)
        after[holders.index(seats)] ^= 1 << giver | 1 << drawer
        chance = Fraction(cards, offered.total()) if fractions else cards / offered.total()
        yield _settled(game, after, neighbour, giver), chance


def _outcome(state: Position | Ending) -> tuple[int, ...] | None:
    if isinstance(state, Ending):
        return tuple(seat for seat in range(state.bit_length()) if state >> seat & 1)
    return None
