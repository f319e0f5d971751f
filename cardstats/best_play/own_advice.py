"""The strategy for a user's game, put into words.

One of the numbers that a seat sees is called x, and the rest are a *pattern*, such as (x, 0). A
*rule* says what to do for each x, and patterns that are played alike share one. x is whichever
number most often decides the move by a threshold.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

import numpy as np
import pandas as pd

from cardstats.games.chance import Sees
from cardstats.results.wording import listed, plural

MOST_RULES, MOST_PATTERNS, MOST_RUNS = 10, 3, 6  # Told for a seat, for a rule, and within a rule.
SAMPLED_CHOICES = 2000  # The commonest, which decide what x is.
Pattern = tuple[int | None, ...]
Span = tuple[tuple[int | None, int | None], ...]  # Patterns, as the range of each number.
Play = tuple[float, ...]  # The chance of each move.


class Decided(NamedTuple):
    """A choice that arises often enough to be told."""

    seat: int
    sees: Sees
    play: Play
    reached: float
    is_close: bool


@dataclass
class Rule:
    """The play for each x under some patterns, and each x at which one is too close to call."""

    plays: dict[int, Play] = field(default_factory=dict)
    patterns: list[Pattern] = field(default_factory=list)
    close: set[int] = field(default_factory=set)
    reached: float = 0.0

    def absorbs(self, other: "Rule") -> bool:
        """Take in another rule, if one that is no longer than either can say what both do."""
        if any(self.plays.get(x, play) != play for x, play in other.plays.items()):
            return False
        both = self.plays | other.plays
        if len(_runs(both)) > max(len(_runs(self.plays)), len(_runs(other.plays))):
            return False
        self.plays, self.close = both, self.close | other.close
        self.patterns += other.patterns
        self.reached += other.reached
        return True


def advice_from(choices: pd.DataFrame, players: int) -> tuple[tuple[str, ...], Pattern, str]:
    """Return each seat's advice, the commonest pattern, and a note on how to read the advice."""
    firsts = np.flatnonzero(choices.move == 0)
    chances, sets = choices.probability.tolist(), choices.iloc[firsts]
    plays = [tuple(chances[a:b]) for a, b in zip(firsts, [*firsts[1:], None], strict=True)]
    columns = zip(sets.seat, sets.sees, plays, sets.reached, sets.caveat, strict=True)
    told = [
        Decided(seat, sees, play, reached, bool(caveat))
        for seat, sees, play, reached, caveat in columns
        if caveat in ("", "too close to call")
    ]
    told.sort(key=lambda each: -each.reached)
    places = range(max([1, *(len(each.sees) for each in told)]))
    place = min(places, key=lambda n: -_on_thresholds(told[:SAMPLED_CHOICES], n))
    rules, seen = _rules(told, place), Counter[Pattern]()
    for sees, reached in zip(sets.sees, sets.reached, strict=True):
        seen[_split(sees, place)[1]] += reached
    choosers = set(sets.seat)
    advice = tuple(
        _seat_in_words(rules[seat]) if seat in choosers else "it has no choice"
        for seat in range(players)
    )
    notes = []
    if any(len(_runs(rule.plays)) > 1 for each in rules.values() for rule in each):
        notes.append("Limits are for x, among what the seat ever sees; beyond them, make move 0.")
    if seldom := int((sets.caveat == "seldom reached").sum()):
        notes.append(f"The advice leaves out {plural(seldom, 'seldom reached choice')}.")
    return advice, seen.most_common(1)[0][0], " ".join(notes)


def _split(sees: Sees, place: int) -> tuple[int, Pattern]:
    if place >= len(sees):
        return 0, sees
    return sees[place], (*sees[:place], None, *sees[place + 1 :])


def _by_pattern(told: list[Decided], place: int) -> dict[tuple[int, Pattern], Rule]:
    """Return a rule for each seat and pattern, with x at this place in what is seen."""
    apart: dict[tuple[int, Pattern], Rule] = {}
    for each in told:
        x, pattern = _split(each.sees, place)
        rule = apart.setdefault((each.seat, pattern), Rule(patterns=[pattern]))
        rule.plays[x] = each.play
        rule.reached += each.reached
        if each.is_close:
            rule.close.add(x)
    return apart


def _rules(told: list[Decided], place: int) -> dict[int, list[Rule]]:
    """Return each seat's rules, with those that agree made one."""
    apart = _by_pattern(told, place)
    rules: dict[int, list[Rule]] = defaultdict(list)
    for (seat, _), rule in sorted(apart.items(), key=lambda item: -item[1].reached):
        # Only the commonest can be told, so there is no need to try the rest.
        if not any(other.absorbs(rule) for other in rules[seat][: 5 * MOST_RULES]):
            rules[seat].append(rule)
    return rules


def _on_thresholds(told: list[Decided], place: int) -> float:
    """Say how often the play changes with x, and never changes back."""
    rules = _by_pattern(told, place).values()
    return sum(r.reached for r in rules if 1 < len(_runs(r.plays)) == len(set(r.plays.values())))


def _runs(plays: dict[int, Play]) -> list[tuple[Play, list[int]]]:
    return [(play, list(run)) for play, run in groupby(sorted(plays), plays.__getitem__)]


def _seat_in_words(rules: list[Rule]) -> str:
    if not rules:
        return "its choices are too seldom reached to say"
    first, *others = sorted(rules, key=lambda rule: -rule.reached)[:MOST_RULES]
    others.sort(key=lambda rule: min(map(_order, rule.patterns)))
    parts = [
        f"seeing {_patterns_in_words(rule.patterns)}, {_rule_in_words(rule)}"
        for rule in (first, *others)
    ]
    if len(rules) > MOST_RULES:
        parts.append("see choices for what is rarer")
    return "; ".join(parts)


def _order(pattern: Sequence[int | None]) -> list[int]:
    return [number or 0 for number in pattern]


def _rule_in_words(rule: Rule) -> str:
    runs, parts = _runs(rule.plays), []
    if len(runs) == 1:
        parts.append(_play_in_words(runs[0][0]))
    for number, (play, run) in enumerate(runs):
        if len(runs) == 1 or play[0] == 1:
            continue
        if number == 0:
            where = f"up to {run[-1]}"
        elif number == len(runs) - 1:
            where = f"from {run[0]} up"
        else:
            where = f"from {run[0]} to {run[-1]}" if len(run) > 1 else f"at {run[0]}"
        parts.append(f"{_play_in_words(play)} {where}")
    words = listed(_cut(parts, MOST_RUNS))
    if not rule.close:
        return words
    if None not in rule.patterns[0]:
        return f"{words} (too close to call)"
    close = _cut([str(x) for x in sorted(rule.close)], MOST_RUNS)
    return f"{words} (too close to call at {listed(close)})"


def _play_in_words(play: Play) -> str:
    if 1 in play:
        return f"move {play.index(1)}"
    return listed([f"move {n} with chance {p:.1%}" for n, p in enumerate(play) if n and p])


def _spans(patterns: list[Pattern]) -> list[Span]:
    """Join patterns that differ only by consecutive numbers, keeping the commonest first."""
    spans = {tuple((n, n) for n in pattern): rank for rank, pattern in enumerate(patterns)}
    for place in range(max(map(len, patterns))):
        ending_at: dict[tuple[Span, int], Span] = {}
        for span in sorted(spans, key=lambda span: _order([low for low, _ in span])):
            if place >= len(span) or (number := span[place][0]) is None:
                continue
            rest, joined = (*span[:place], *span[place + 1 :]), span
            if before := ending_at.pop((rest, number - 1), None):
                joined = (*span[:place], (before[place][0], number), *span[place + 1 :])
                spans[joined] = min(spans.pop(before), spans.pop(span))
            ending_at[rest, number] = joined
    return sorted(spans, key=spans.__getitem__)


def _patterns_in_words(patterns: list[Pattern]) -> str:
    """Write ``(x, 0) or (x, 6 to 13)``."""
    words = [
        ", ".join("x" if a is None else f"{a}" if a == b else f"{a} to {b}" for a, b in span)
        for span in _spans(patterns)
    ]
    return listed(_cut([f"({each})" for each in words], MOST_PATTERNS), "or")


def _cut(parts: list[str], most: int) -> list[str]:
    return parts if len(parts) <= most else [*parts[:most], f"{len(parts) - most:,} more"]
