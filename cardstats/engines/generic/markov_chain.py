"""How an absorbing Markov chain ends, and how long it takes.

Every state that can be reached is listed. In floats, the chance of being at each state is then
passed on, step after step, until too little is left to matter; a chain that is slow to end is
finished by a sparse LU solve, if that is affordable. In fractions, each state in turn is
substituted into those that lead to it (Gaussian elimination).
"""

from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from fractions import Fraction
from graphlib import TopologicalSorter
from itertools import count
from typing import Any, TypeVar

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from cardstats.engines.contracts import Unsolvable
from cardstats.errors import BadValue
from cardstats.progress import progress_bar

State = TypeVar("State", bound=Hashable)
Seats = tuple[int, ...]
NEGLIGIBLE = 1e-17
STEPS = -1  # In a row of the elimination, this holds the mean number of steps.
PATIENCE = 1000  # Steps of iteration before a direct solve is tried.
WIDEST_FOR_LU = 2500  # States at one distance from the start. The factors fill in with its square.
MOST_LU_ERROR = 1e-12  # For each state, in the total chance of ending, which is then scaled to 1.
MOST_WORK = 10**7  # A limit for elimination, in sums of short fractions.
LONG_FRACTION = 700  # A sum of fractions with this many bits counts as four.


class MarkovChain:
    """The states that a game can reach from `start`, numbered from 0, and the steps between them.

    `outcome` gives the seats that have the event if a state ends the game, and otherwise None.
    `steps` gives each state that can follow, with its chance: a `Fraction` if the chain is to be
    solved in `fractions`. A refusal uses `named` for a state, and ends with any `advice` on size.
    """

    def __init__(
        self,
        game: object,
        start: State,
        outcome: Callable[[State], Seats | None],
        steps: Callable[[State], Iterable[tuple[State, Any]]],
        fractions: bool,
        progress: bool | None = None,
        most_states: float = np.inf,
        named: Callable[[State], str] = str,
        advice: str = "",
    ) -> None:
        self._game, self._fractions = game, fractions
        self.endings: dict[int, Seats] = {}
        self.sources, self.targets, self._progress = array("i"), array("i"), progress
        self.chances: list[Any] = []
        states, numbers = [start], {start: 0}
        # The list grows as it is read.
        bar = progress_bar(progress, iterable=iter(states), desc="Solving", unit=" states")
        if (seats := outcome(start)) is not None:
            self.endings[0] = seats
        for number, state in enumerate(bar):
            if number in self.endings:
                continue
            for after, chance in steps(state):
                if (target := numbers.setdefault(after, len(states))) == len(states):
                    states.append(after)
                    if (seats := outcome(after)) is not None:
                        self.endings[target] = seats
                self.sources.append(number)
                self.targets.append(target)
                self.chances.append(chance)
            if len(states) - len(self.endings) > most_states:
                reason = f"it has over {most_states:,} states{advice}"
                raise too_long(game, reason) if fractions else Unsolvable(game, reason)
        self.size = len(states)
        entries = np.array(self.chances, float), (self.targets, self.sources)
        self._matrix = sparse.csr_array(entries, (self.size, self.size))  # By [target, source].
        # That order makes this a search backwards from the endings.
        steps_to_end = csgraph.dijkstra(
            self._matrix, indices=list(self.endings), unweighted=True, min_only=True
        )
        if np.isinf(steps_to_end).any():
            stuck = named(states[steps_to_end.argmax()])
            raise BadValue(f"{game} can go on for ever: from {stuck}, no luck can end it")

    def solved(self, most_work: float = np.inf) -> tuple[dict[Seats, Any], float]:
        """Return the chance of ending with each set of seats, and the mean number of steps."""
        by_state, steps = (
            self._by_elimination(most_work) if self._fractions else self._by_iteration()
        )
        by_seats: dict[Seats, Any] = defaultdict(int)
        for state, seats in self.endings.items():
            by_seats[seats] += by_state[state]
        return by_seats, float(steps)

    def _by_iteration(self) -> tuple[Any, float]:
        flow, visits = np.zeros(self.size), np.zeros(self.size)
        flow[0] = 1
        for taken in progress_bar(self._progress, iterable=count(), desc="Solving", unit=" steps"):
            if flow.sum() <= NEGLIGIBLE:
                break
            if taken == PATIENCE and self._width() <= WIDEST_FOR_LU:
                return self._directly()
            visits += flow
            flow = self._matrix @ flow
        return visits, np.delete(visits, list(self.endings)).sum()

    def _width(self) -> int:
        """States are numbered breadth first, so the longest step forward spans about one level."""
        return int(np.subtract(self.targets, self.sources).max())

    def _directly(self) -> tuple[Any, Any]:
        """Solve for the visits to each state, or eliminate if rounding spoils that."""
        from scipy.sparse.linalg import splu

        start, ends = np.zeros(self.size), list(self.endings)
        start[0] = 1
        with suppress(RuntimeError):  # A tiny chance of ending can make the matrix singular.
            # The diagonal dominates, so it needs no pivoting, and a symmetric order fills in less.
            system = (sparse.identity(self.size) - self._matrix).tocsc()
            visits = splu(system, "MMD_AT_PLUS_A", diag_pivot_thresh=0).solve(start)
            if abs(visits[ends].sum() - 1) < MOST_LU_ERROR * self.size:
                return visits / visits[ends].sum(), np.delete(visits, ends).sum()
        return self._by_elimination(np.inf)

    def _by_elimination(self, most_work: float) -> tuple[Any, Any]:
        before = self.size  # One more state, which leads to the start and is never eliminated.
        rows: dict[int, Any] = defaultdict(lambda: Counter({STEPS: 1}))
        rows[before], leading_to = Counter({0: Fraction(1)}), defaultdict(set, {0: {before}})
        for source, target, chance in zip(self.sources, self.targets, self.chances, strict=True):
            rows[source][target] += chance
            leading_to[target].add(source)
        work, states = 0.0, self._earliest_first()
        for state in progress_bar(self._progress, iterable=states, desc="Solving", unit=" states"):
            row = rows.pop(state)
            row.pop(state, 0)
            # Adding up the ways to leave, where 1 - staying would do, loses no digits of a float.
            leaves = sum(chance for target, chance in row.items() if target != STEPS)
            for source in leading_to.pop(state) & rows.keys():
                visits = rows[source].pop(state) / leaves
                bits = visits.as_integer_ratio()[1].bit_length()
                if (work := work + len(row) * (1 + bits / LONG_FRACTION) ** 2) > most_work:
                    raise too_long(self._game, "they have too many digits")
                for target, chance in row.items():
                    rows[source][target] += visits * chance
                    leading_to[target].add(source)
        return rows[before], rows[before][STEPS]

    def _earliest_first(self) -> list[int]:
        """Order the states so that chance flows only forward, or round within one loop.

        Eliminating them in that order keeps the rows short.
        """
        loops = csgraph.connected_components(self._matrix, connection="strong")[1].tolist()
        sorter: TopologicalSorter[int] = TopologicalSorter({loops[0]: []})
        for source, target in zip(self.sources, self.targets, strict=True):
            if loops[source] != loops[target]:
                sorter.add(loops[target], loops[source])
        place = {loop: place for place, loop in enumerate(sorter.static_order())}
        return sorted(set(self.sources), key=lambda state: (place[loops[state]], state))


def too_long(game: object, reason: str) -> BadValue:
    """Make the error for a chain that is too large for fractions."""
    return BadValue(f"the fractions for {game} take too long, as {reason}; solve without them")
