"""The games whose runs, in format_3/own, were saved by that format's first release. Never edit."""

from enum import Enum
from types import ModuleType
from typing import NamedTuple

import cardstats as cs

rules = ModuleType("rules")
rules.bonus, rules.cards = 2, "unused, but named like a local variable"
POINTS = {"low": 1, "high": 3}
VALUES = POINTS.values()


class Side(Enum):
    LEFT, RIGHT = 0, 1


class Turn(NamedTuple):
    seat: int = 0


def capturing(chance):
    cards, bonus = chance.deal(chance.players), rules.bonus + sum(VALUES)
    return max(range(chance.players), key=lambda seat: cards[seat] + bonus * seat)


def looping(chance, state=Turn()):  # noqa: B008
    return Side(state.seat).value if chance.toss(0.3) else chance.again(Turn(1 - state.seat))


def choosing(chance):
    cards = chance.deal(2)
    return int(cards[chance.choose(0, (cards[0],))] > 6)


def up_to(most, least):
    return lambda seat, sees: least <= sees[0] <= most


GAMES = {
    "capturing": cs.OwnGame(capturing, 3),
    "looping": cs.Knockout(cs.OwnGame(looping, 2)),
    "choosing": cs.OwnGame(choosing, 2, strategy=up_to(7, 2)),
}
