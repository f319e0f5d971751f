"""What an engine gives back, and how it says what it implements."""

from collections.abc import Callable, Collection
from dataclasses import fields
from typing import Any, NamedTuple

import numpy as np
from numpy import ndarray

from cardstats.errors import BadValue
from cardstats.fields import default_of
from cardstats.games.playable import check_game, parts_of

# The built-in games' columns in `records`.
COLUMN_TYPES = dict.fromkeys(["dealt", "held", "lost", "move", "final", "place", "cards"], "int8")
COLUMN_TYPES |= {"odd": "bool", "hands": "int32", "draws": "int32"}


class Counted(NamedTuple):
    """What a block of trials gives: pair counts, and a histogram of lengths if there are any."""

    joint: ndarray
    lengths: ndarray | None = None


class Unsolvable(BadValue):
    """The game has no exact solution, or none within the limits on time and memory."""

    def __init__(self, game: object, reason: str) -> None:
        super().__init__(game, reason)

    def __str__(self) -> str:
        return "{} cannot be solved exactly: {}; use simulate instead".format(*self.args)


def rules_beyond(game: Any, implemented: Collection[str]) -> list[str]:
    """List the rules that a game sets and an engine does not implement.

    A fast engine names the fields that it knows. So a rule that is added to a game makes the engine
    decline that game until it has been taught the rule, and is never ignored.
    """
    return [
        field.name
        for part in parts_of(game)
        for field in fields(part)
        if field.name not in implemented and getattr(part, field.name) != default_of(field)
    ]


def check_implemented(game: Any, implemented: Collection[str], job: str) -> None:
    """Refuse a game for a job that only one engine does, if it has rules that the engine lacks."""
    check_game(game)
    if beyond := rules_beyond(game, implemented):
        raise BadValue(f"{job} is not available for {game}, because of {', '.join(beyond)}")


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
