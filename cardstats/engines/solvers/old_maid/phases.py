"""Sorting positions into phases, which can be played out one at a time.

Until a pair is discarded or a hand empties, the sizes of the hands come back the same each time
round the table. A phase is the positions that share those sizes. Phases with more cards, or more
seats holding them, go first, so that each has received all its chance before it is played.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy import ndarray

from cardstats.engines.solvers.old_maid.positions import Positions, hand_sizes

Part = tuple[ndarray, ndarray]  # Positions, and their chances.
SIZE_BITS = 48  # A phase's number has the hands' sizes in this many bits, and its priority above.


class Outcome(NamedTuple):
    """Chance that has ended, by the set of seats with the event, and the rest, by phase."""

    endings: ndarray
    parts: dict[int, Part]


@dataclass
class Ledger:
    """Where all the chance is."""

    endings: ndarray
    phases: dict[int, list[Part]] = field(default_factory=dict)

    def enter(self, outcome: Outcome) -> int:
        """Take in an outcome, and count its positions."""
        self.endings += outcome.endings
        for phase, part in outcome.parts.items():
            self.phases.setdefault(phase, []).append(part)
        return sum(len(found) for found, _ in outcome.parts.values())

    def next_phases(self) -> list[list[Part]]:
        """Hand over the earliest phases, none of which leads to another."""
        earliest = max(self.phases) >> SIZE_BITS
        due = [phase for phase in self.phases if phase >> SIZE_BITS == earliest]
        return [self.phases.pop(phase) for phase in due]


def sorted_out(positions: Positions, found: ndarray, chances: ndarray, after_draw: bool) -> Outcome:
    """Pick out the positions in which the game is over, and sort the rest into phases."""
    game = positions.game
    seats, everyone = np.arange(game.players), 2**game.players - 1
    from_right = game.draw_from == "right"
    hands, turn = hand_sizes(positions.code, found).astype(np.int64), found % game.players
    holding = (hands > 0) @ (1 << seats)
    if game.event == "loses":
        over, counted = np.bitwise_count(holding) == 1, holding
    else:
        over, counted = holding != everyone, everyone ^ holding
        if after_draw:  # If two hands emptied, the giver's was first.
            giver = 1 << (turn - from_right) % game.players
            counted = np.where(counted & giver, giver, counted)
    endings = np.bincount(counted[over], chances[over], everyone + 1)

    onward = holding >> turn << turn  # An empty seat passes the turn on.
    onward = np.where(onward, onward, holding)
    next_turn = np.bitwise_count((onward & -onward) - 1).astype(np.int64)
    # The seat whose turn it is has one card more than it rests with, or one fewer.
    digits = (max(game.dealt) + 2) ** seats
    sizes = hands @ digits + digits[next_turn] * (-1 if from_right else 1)
    priority = hands @ np.full(game.players, game.players) + np.bitwise_count(holding)
    phases, found = priority << SIZE_BITS | sizes, found - turn + next_turn

    going = np.flatnonzero(~over)
    going = going[phases[going].argsort(kind="stable")]
    numbers, firsts = np.unique(phases[going], return_index=True)
    groups = zip(numbers.tolist(), np.split(going, firsts)[1:], strict=True)
    return Outcome(endings, {phase: (found[rows], chances[rows]) for phase, rows in groups})
