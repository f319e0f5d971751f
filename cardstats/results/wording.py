"""The words in which a result describes itself, chosen by the event that it counts."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Words:
    """How to speak of an event."""

    does: str
    do: str
    plural: str


EVENTS = {
    "loses": Words("loses", "lose", "losses"),
    "wins": Words("wins", "win", "wins"),
    "first_out": Words("goes out first", "go out first", "first exits"),
}


def numbered(players: int) -> tuple[str, ...]:
    """Return the labels of seats that have no names."""
    return tuple(map(str, range(players)))


def listed(names: Sequence[str], joiner: str = "and") -> str:
    """Write ``a, b and c``."""
    return f"{', '.join(names[:-1])} {joiner} {names[-1]}" if len(names) > 1 else names[0]
