"""The choices that a user's game has met so far, in a table that compiled code can read.

No strategy is ever compiled. When compiled code meets a choice that is not in the table, it calls
back to Python, which asks the strategy and adds the answer. So any function will do, and a new
strategy needs no compiling.

Each move of each choice has a *cell*, and a choice's cells are consecutive.
"""

import ctypes
from collections.abc import Sequence
from threading import Lock
from typing import NamedTuple

import numpy as np

from cardstats.games.chance import MOST_OPTIONS, Sees
from cardstats.games.own.strategy import OwnStrategy, as_tosses

MOST_CELLS, SLOTS = 10**6, 2**21
# A hash table with linear probing. A slot has 1 more than a choice's first cell, at which `keys`
# has its hash. Two choices in a full table have one hash with a chance of under 1 in 10**7.
LOOKUP = np.dtype(
    [("slots", np.int32, SLOTS), ("keys", np.int64, MOST_CELLS), ("tosses", float, MOST_CELLS)],
    align=True,
)
# Compiled code asks with a key, strategy, players, length of `sees`, seat and options, then `sees`.
HEADER = 6
MOST_SEEN = MOST_OPTIONS  # So that there is room to write the answer over the question.
NO_ROOM, FAILED = -1, -2  # In place of a cell.
Callback = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.POINTER(ctypes.c_int64))


class Question(NamedTuple):
    """A choice, with the number of the `strategy` that is asked about it."""

    strategy: int
    players: int
    seat: int
    sees: Sees
    options: int


class ChoiceTable:
    """Some strategies' answers. It only grows, so threads can read it while one adds to it.

    Attributes
    ----------
    firsts : dict
        The first cell of each `Question`, in the order in which they were met.
    tosses : ndarray
        By cell, as `Chance.choose` takes them.
    is_full : bool
        Whether a choice has been turned away. Compiled code then asks about it every time.
    """

    def __init__(self, strategies: Sequence[OwnStrategy]) -> None:
        self.strategies, self.lookup, self._lock = strategies, np.zeros(1, LOOKUP), Lock()
        self._slots, self._keys, self.tosses = (self.lookup[name][0] for name in LOOKUP.names or ())
        self.firsts: dict[Question, int] = {}
        self.cells, self.is_full = 0, False
        self.callback = Callback(self._answer)

    def chances(self, question: Question) -> tuple[float, ...]:
        """Ask a strategy for the chance of each move."""
        return self.strategies[question.strategy].chances(*question[1:])

    def first_cell(self, question: Question) -> int:
        """Find a choice or add it, or else return `NO_ROOM`."""
        with self._lock:
            if (first := self.firsts.get(question)) is not None:
                return first
            first, stop = self.cells, self.cells + question.options
            if stop > MOST_CELLS:
                self.is_full = True
                return NO_ROOM
            self.tosses[first:stop] = as_tosses(self.chances(question))
            self.firsts[question], self.cells = first, stop
            return first

    def _answer(self, asked: "ctypes._Pointer[ctypes.c_int64]") -> int:
        """Return the first cell for compiled code, and let it find the choice from now on."""
        key, strategy, players, seen, seat, options = asked[:HEADER]
        sees = tuple(asked[HEADER : HEADER + seen])
        question = Question(strategy, players, seat, sees, options)
        try:
            if (first := self.first_cell(question)) == NO_ROOM:
                answer = ctypes.cast(asked, ctypes.POINTER(ctypes.c_double))
                with self._lock:
                    for move, toss in enumerate(as_tosses(self.chances(question))):
                        answer[move] = toss
                return NO_ROOM
        except BaseException:  # The trial is played again in Python, which raises it properly.
            return FAILED
        self._keys[first], slot = key, key % SLOTS
        with self._lock:  # The slot is written last, so no reader finds half an entry.
            while self._slots[slot] not in (0, first + 1):
                slot = (slot + 1) % SLOTS
            self._slots[slot] = first + 1
        return first
