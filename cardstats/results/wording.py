"""The words in which a result describes itself, chosen by the event that it counts."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

# Control characters, overrides of the writing direction, and what XML or UTF-8 cannot hold.
UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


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


def printable(label: object) -> str:
    """Write a label on one line, with any character that could command a terminal spelled out."""
    text = " ".join(str(label).replace("\t", " ").splitlines())
    return UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def numbered(players: int) -> tuple[str, ...]:
    """Return the labels of seats that have no names."""
    return tuple(map(str, range(players)))


def are_numbers(labels: Sequence[str]) -> bool:
    """Say whether seats are numbered, though the last may be marked as the dealer's."""
    return all(label.removesuffix(" (dealer)").isdecimal() for label in labels)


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


def seat_label(seat: int, players: int) -> str:
    """Write a seat's number, and mark the dealer's."""
    return f"{seat} (dealer)" if seat == players - 1 else str(seat)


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


def tabulated(columns: Mapping[str, Sequence[str]], style: str) -> str:
    """Lay out a column of labels and some of numbers, in one of tabulate's styles."""
    from tabulate import tabulate

    align = ["left"] + ["right"] * (len(columns) - 1)
    return tabulate(columns, "keys", style, colalign=align, disable_numparse=True)


def shown_as_printed(result: object, printer: Any, _in_a_cycle: bool) -> None:
    """Serve as a class's `_repr_pretty_`, so that IPython shows what `print` would."""
    printer.text(str(result))


def as_html(lines: Sequence[str], table: str) -> str:
    """Put a line of text above a table and any others below, with nothing taken for mathematics."""
    heading, *notes = (f"<p>{escape(line, quote=False)}</p>" for line in lines)
    return f'<div class="tex2jax_ignore mathjax_ignore">{heading}{table}{"".join(notes)}</div>'
