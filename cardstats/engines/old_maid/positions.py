"""A position in Old Maid as one integer, for the solver.

Which ranks are still out does not matter, only who holds them. So a position is, for each set of
seats, how many groups have an unpaired card in just those hands; the set that holds the odd group;
and whose turn it is. Sets are bit masks. The odd group's set has an odd size, and the others even.
"""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from math import comb
from typing import NamedTuple

import numpy as np
from numpy import ndarray

from cardstats.compiling import inlined, kernel
from cardstats.games.old_maid.pack import holders_of
from cardstats.games.old_maid.rules import OldMaid


class Code(NamedTuple):
    """A position is its turn, plus `value` for the set of every group.

    From the least digit, that is the turn, the odd set's number, and a count for each even set.
    """

    players: int
    from_right: bool
    base: int
    even_sets: ndarray
    odd_sets: ndarray
    value: ndarray  # By set.


@dataclass(frozen=True)
class Positions:
    """All the positions of a game."""

    game: OldMaid

    @cached_property
    def groups(self) -> tuple[int, int, int]:
        """The number of even groups, the cards in each, and the cards in the odd group."""
        sizes = list(Counter(card.group for card in self.game.pack).values())
        if self.game.hands:  # Only the cards that are not paired at once matter.
            sizes = [seats.bit_count() for seats in holders_of(self.game.given_hands)]
        even = [size for size in sizes if size % 2 == 0]
        return len(even), max(even, default=0), sum(sizes) - sum(even)

    def set_sizes(self, odd: bool) -> range:
        """List how many seats can hold unpaired cards of the odd group, or of an even one."""
        _, even_size, odd_size = self.groups
        return range(1, odd_size + 1, 2) if odd else range(2, even_size + 1, 2)

    def count_sets(self, odd: bool) -> int:
        """Count the sets of seats of those sizes."""
        return sum(comb(self.game.players, size) for size in self.set_sizes(odd))

    def count_holdings(self) -> int:
        """Count the ways for the even groups to be held."""
        return comb(self.groups[0] + self.count_sets(False), self.groups[0])

    def fit_64_bits(self) -> bool:
        """Say whether every position's number fits a signed 64-bit integer."""
        digits = self.count_sets(False)
        return digits < 63 and (
            self.game.players * self.count_sets(True) * (self.groups[0] + 1) ** digits < 2**63
        )

    @cached_property
    def code(self) -> Code:
        """The numbering, as the kernels see it."""
        players, base = self.game.players, self.groups[0] + 1
        seats = [1 << seat for seat in range(players)]

        def sets(odd: bool) -> ndarray:
            masks = [sum(some) for n in self.set_sizes(odd) for some in combinations(seats, n)]
            return np.array(masks, np.int64)

        even, odd = sets(odd=False), sets(odd=True)
        value = np.zeros(2**players, np.int64)
        value[odd] = players * np.arange(len(odd))
        value[even] = players * len(odd) * base ** np.arange(len(even))
        return Code(players, self.game.draw_from == "right", base, even, odd, value)


@inlined
def decode(code: Code, position: int, sets: ndarray, counts: ndarray, hands: ndarray) -> int:
    """List the sets that hold cards and how many groups each holds; fill in the sizes of the hands.

    Returns the length of the list.
    """
    rest = np.uint64(position) // np.uint64(code.players)
    rest, digit = divmod(rest, np.uint64(len(code.odd_sets)))
    sets[0], counts[0], found = code.odd_sets[digit], 1, 1
    for seats in code.even_sets:
        rest, digit = divmod(rest, np.uint64(code.base))
        sets[found], counts[found] = seats, digit
        found += int(digit > 0)
    for seat in range(code.players):
        held = 0
        for entry in range(found):
            held += (sets[entry] >> seat & 1) * counts[entry]
        hands[seat] = held
    return found


@kernel
def hand_sizes(code: Code, positions: ndarray) -> ndarray:
    """Return the size of every seat's hand in each position."""
    sets, counts = np.empty((2, len(code.even_sets) + 2), np.int64)
    hands = np.empty((len(positions), code.players), np.uint8)
    for row, position in enumerate(positions):
        decode(code, position, sets, counts, hands[row])
    return hands
