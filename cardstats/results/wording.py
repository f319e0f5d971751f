"""The words in which a result describes itself, chosen by the event that it counts."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Words:
    """How to speak of an event."""

    does: str
    do: str
    plural: str
    did: str
    doing: str


EVENTS = {
    "loses": Words("loses", "lose", "losses", "lost", "losing"),
    "wins": Words("wins", "win", "wins", "won", "winning"),
    "first_out": Words(
        "goes out first", "go out first", "first exits", "went out first in", "going out first"
    ),
}
ANY_EVENT = Words("has the event", "have the event", "events", "had it in", "having it")


def words_for(events: Iterable[str]) -> Words:
    """Speak of several results' event, in neutral words unless they all count the same one."""
    kinds = set(events)
    return EVENTS.get(kinds.pop(), ANY_EVENT) if len(kinds) == 1 else ANY_EVENT


def trial_name(event: str) -> str:
    """Say what one trial is called, in results of no known game."""
    return "hand" if event == "loses" else "game"


def listed(names: Sequence[str], joiner: str = "and") -> str:
    """Write ``a, b and c``."""
    return f"{', '.join(names[:-1])} {joiner} {names[-1]}" if len(names) > 1 else names[0]


def shared_phrases(descriptions: Iterable[Sequence[str]]) -> list[str]:
    """List the phrases that are in every description, in the first one's order."""
    first, *others = descriptions
    return [phrase for phrase in first if all(phrase in other for other in others)]


def plural(count: float, noun: str) -> str:
    """Write ``1 hand`` or ``1,000 hands``."""
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def told_apart(first: Any, second: Any, between: str) -> str:
    """Name two games that differ, though two games of a user's own may be written alike."""
    names = [str(game or "counts from elsewhere") for game in (first, second)]
    both = f"{names[0]}{between} {names[1]}"
    if names[0] != names[1]:
        return both
    return f"{both}, as {first.hidden_difference(second)}" if first else both


def ending(event: str, seats: Sequence[int]) -> str:
    """Write how a game came out."""
    names, words = [f"seat {seat}" for seat in seats] or ["nobody"], EVENTS[event]
    return f"So {listed(names)} {words.do if len(names) > 1 else words.does}"
