"""Exact chances for Old Maid, by following the chance of every position to the end of the game.

`positions` defines the state. `deals` gives the chance of each first position, and `phases`
passes that chance on, draw by draw. For fractions, and for small or wide positions that are given,
`reachable` does the same in plain Python.
"""

from dataclasses import dataclass
from math import comb, prod

import numpy as np

from cardstats.engines.contracts import Solver, Unsolvable
from cardstats.engines.old_maid import reachable
from cardstats.engines.old_maid.deals import dealt_positions, most_rooms
from cardstats.engines.old_maid.phases import played_out
from cardstats.engines.old_maid.positions import Positions
from cardstats.errors import BadValue
from cardstats.games.old_maid.pack import holders_of
from cardstats.games.old_maid.rules import OldMaid
from cardstats.results.chances import Chances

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
            return reachable.chances(game, joint, fractions, progress)
        if fractions and game.players > 2 and not game.hands:
            raise BadValue(
                f"Old Maid has fractions for 2 players, not {game.players}; solve without"
            )
        if fractions or (game.hands and positions.groups[0] < FEW_GROUPS):
            return reachable.chances(game, joint, fractions, progress)
        if game.hands:
            start = game.opener + positions.code.value[holders_of(game.given_hands)].sum()
            endings, draws = played_out(positions, [(np.array([start]), np.ones(1))], progress)
        else:
            endings, draws = played_out(positions, dealt_positions(positions), progress)
        members = np.arange(2**game.players)[:, None] >> np.arange(game.players) & 1
        pairs = members.T * endings @ members
        return Chances(pairs.diagonal(), pairs if joint else None, None, draws, game)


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
