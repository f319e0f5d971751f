"""Exact chances for Old Maid, by following the chance of every position to the end of the game.

`positions` defines the state. `deals` gives the chance of each first position, and `phases`
passes that chance on, draw by draw.
"""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from math import comb, prod

import numpy as np

from cardstats.engines.contracts import ANY_DECK, Rules, Solver, Unsolvable
from cardstats.engines.old_maid import given_position
from cardstats.engines.old_maid.deals import dealt_positions, most_rooms
from cardstats.engines.old_maid.phases import Part, played_out
from cardstats.engines.old_maid.positions import Positions
from cardstats.errors import BadValue
from cardstats.games.old_maid.pack import holders_of
from cardstats.games.old_maid.rules import OldMaid
from cardstats.results.chances import Chances

RULES: Rules = {
    **ANY_DECK,
    OldMaid: {"players", "odd_card", "pairs", "first_draw", "draw_from", "event", "hands"},
}
MOST_PLAYERS = 8
MOST_POSITIONS = 10**8
MOST_DEALING_STEPS = 2 * 10**11
MOST_ROOMS = 10**7
FEW_GROUPS = 6  # A given position with fewer is solved sooner than the kernels here compile.


@dataclass(frozen=True)
class OldMaidSolver(Solver):
    """Solves Old Maid, from the deal or from given hands."""

    game: OldMaid

    def chances(self, joint: bool, fractions: bool, progress: bool | None) -> Chances:
        """Solve a game."""
        game = self.game
        positions = Positions(game)
        try:
            _check_size(positions)
        except Unsolvable:
            if not game.hands:
                raise
            return given_position.chances(game, joint, fractions, progress)
        if game.hands and (fractions or positions.groups[0] < FEW_GROUPS):
            return given_position.chances(game, joint, fractions, progress)
        if fractions and game.players > 2:
            raise BadValue(
                f"Old Maid has fractions for 2 players, not {game.players}; solve without"
            )
        starts = _given(positions) if game.hands else dealt_positions(positions)
        endings, draws = played_out(positions, starts, progress)
        members = np.arange(2**game.players)[:, None] >> np.arange(game.players) & 1
        pairs = members.T * endings @ members
        exact = fractions_of(game) if fractions else None
        return Chances(pairs.diagonal(), pairs if joint else None, exact, draws, game)


def _given(positions: Positions) -> list[Part]:
    """Return the one position from which a game with given hands starts."""
    game = positions.game
    start = game.opener + positions.code.value[holders_of(game.given_hands)].sum()
    return [(np.array([start]), np.ones(1))]


def _check_size(positions: Positions) -> None:
    game = positions.game
    if game.players > MOST_PLAYERS:
        raise Unsolvable(game, f"it has more than {MOST_PLAYERS} players")
    # Given the turn, the parity of each hand is known, and with it the odd group's set.
    holdings = positions.count_holdings()
    count = holdings * game.players * positions.count_sets(True) // 2 ** (game.players - 1)
    if count > MOST_POSITIONS:
        raise Unsolvable(
            game, f"it has about {count:.0e} positions, and the limit is {MOST_POSITIONS:.0e}"
        )
    if not positions.fit_64_bits():
        raise Unsolvable(game, "its seats can share cards in too many combinations")
    # Two seats are left holding a card of a group, and the rest of it is dealt in pairs.
    splits = comb(max(1, positions.groups[1] // 2) + game.players - 2, game.players - 1)
    rooms = prod(cards + 1 for cards in game.dealt)
    steps = holdings * most_rooms(positions) * splits
    if not game.hands and (rooms > MOST_ROOMS or steps > MOST_DEALING_STEPS):
        raise Unsolvable(game, "there are too many ways to deal its cards")


def fractions_of(game: OldMaid) -> tuple[Fraction, Fraction]:
    """Return each seat's chance of the event, for two players.

    After the deal each holds one card of k groups, and one of them the odd card too. A draw from
    the hand without it always makes a pair; one from the other takes it with chance 1 / (k + 1). So
    the seat about to offer loses with chance A_k if it has the odd card, and B_k if not, where

        B_k = 1 - A_(k-1),    A_k = k / (k + 1) * (1 - B_(k-1)) + 1 / (k + 1) * (1 - A_k).
    """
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
