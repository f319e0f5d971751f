"""What each choice in a hand is worth.

A seat chooses once, and cannot affect what it sees beforehand. So its chance of losing is a sum
over the turns that it can meet, of its losses there if it asks or if it keeps, and each turn can
be decided on its own.

Tables here are by [place, lost or 0, held - 1]. A *place* is a seat or, if players watch, a sight.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy import ndarray


class Values(NamedTuple):
    """The chance of meeting each turn and then losing."""

    if_asks: ndarray
    if_keeps: ndarray

    @property
    def saving(self) -> ndarray:
        """What asking saves over keeping."""
        return self.if_keeps - self.if_asks

    def losses(self, table: ndarray) -> ndarray:
        """Return the chance of losing at each place, if its seat alone played by `table`."""
        return (table * self.if_asks + (1 - table) * self.if_keeps).sum(axis=(1, 2))

    def regrets(self, table: ndarray) -> ndarray:
        """Return what a seat that plays by `table` could gain at each turn."""
        return np.maximum(self.saving * (1 - table), -self.saving * table)


# Given the table of chances by which the others play, this values every choice.
Valuer = Callable[[ndarray], Values]
