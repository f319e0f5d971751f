"""How an absorbing Markov chain ends, and how long it takes.

Every state that can be reached is listed. In floats, the chance of being at each state is then
passed on, step after step, until too little is left to matter. In fractions, each state in turn is
substituted into those that lead to it (Gaussian elimination).
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from fractions import Fraction
from graphlib import TopologicalSorter
from typing import Any, TypeVar

import numpy as np
from scipy import sparse

from cardstats.progress import progress_bar

State = TypeVar("State", bound=Hashable)
Seats = tuple[int, ...]
NEGLIGIBLE = 1e-17
STEPS = -1  # In a row of the elimination, this holds the mean number of steps.


class TooManyStates(Exception):
    """The chain has more states than were allowed."""


class MarkovChain:
    """The states that can be reached from `start`, numbered from 0, and the steps between them.

    `outcome` gives the seats that have the event if a state ends the game, and otherwise None.
    `steps` gives each state that can follow, with its chance as a float or a `Fraction`.
    """

    def __init__(
        self,
        start: State,
        outcome: Callable[[State], Seats | None],
        steps: Callable[[State], Iterable[tuple[State, Any]]],
        most_states: float = np.inf,
        progress: bool | None = None,
    ) -> None:
        self.endings: dict[int, Seats] = {}
        self.sources: list[int] = []
        self.targets: list[int] = []
        self.chances: list[Any] = []
        states, numbers = [start], {start: 0}
        # The list grows as it is read.
        bar = progress_bar(progress, iterable=iter(states), desc="Solving", unit=" states")
        for number, state in enumerate(bar):
            if (seats := outcome(state)) is not None:
                self.endings[number] = seats
                continue
            if number - len(self.endings) == most_states:
                raise TooManyStates
            for after, chance in steps(state):
                if (target := numbers.setdefault(after, len(states))) == len(states):
                    states.append(after)
                self.sources.append(number)
                self.targets.append(target)
                self.chances.append(chance)
        self.size = len(states)

    def solved(self, fractions: bool) -> tuple[dict[Seats, Any], float]:
        """Return the chance of ending with each set of seats, and the mean number of steps."""
        by_state, steps = self._by_elimination() if fractions else self._by_iteration()
        by_seats: dict[Seats, Any] = defaultdict(int)
        for state, seats in self.endings.items():
            by_seats[seats] += by_state[state]
        return by_seats, float(steps)

    def _matrix(self) -> Any:
        entries = np.array(self.chances, float), (self.targets, self.sources)
        return sparse.csr_array(entries, (self.size, self.size))

    def _by_iteration(self) -> tuple[Any, float]:
        step, flow, visits = self._matrix(), np.zeros(self.size), np.zeros(self.size)
        flow[0] = 1
        while flow.sum() > NEGLIGIBLE:
            visits += flow
            flow = step @ flow
        return visits, np.delete(visits, list(self.endings)).sum()

    def _by_elimination(self) -> tuple[Any, Fraction]:
        before = self.size  # One more state, which leads to the start and is never eliminated.
        rows: dict[int, Any] = defaultdict(lambda: Counter({STEPS: 1}))
        rows[before], leading_to = Counter({0: Fraction(1)}), defaultdict(set, {0: {before}})
        for source, target, chance in zip(self.sources, self.targets, self.chances, strict=True):
            rows[source][target] += chance
            leading_to[target].add(source)
        for state in self._earliest_first():
            row = rows.pop(state)
            leaves = 1 - row.pop(state, 0)
            for source in leading_to.pop(state) & rows.keys():
                visits = rows[source].pop(state) / leaves
                for target, chance in row.items():
                    rows[source][target] += visits * chance
                    leading_to[target].add(source)
        return rows[before], rows[before][STEPS]

    def _earliest_first(self) -> list[int]:
        """Order the states so that chance flows only forward, or round within one loop.

        Eliminating them in that order keeps the rows short.
        """
        from scipy.sparse.csgraph import connected_components

        loops = connected_components(self._matrix(), connection="strong")[1].tolist()
        sorter: TopologicalSorter[int] = TopologicalSorter({loops[0]: []})
        for source, target in zip(self.sources, self.targets, strict=True):
            if loops[source] != loops[target]:
                sorter.add(loops[target], loops[source])
        place = {loop: place for place, loop in enumerate(sorter.static_order())}
        return sorted(set(self.sources), key=lambda state: (place[loops[state]], state))
