"""The headings and other words that the reader knows. Each pattern is for `folded` text."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Any

from pandas.api.types import is_list_like

EVENTS = {
    "loses": re.compile(r"losses|loses|loss|lost|lose"),
    "wins": re.compile(r"wins?|won"),
    "first_out": re.compile(r"first (out|exits)"),
}
# Headings over the names of those who had the event, such as "loser 2".
NAMING = {
    "loses": re.compile(r"(\w+ )?losers?( ?\d+|\(s\))?"),
    "wins": re.compile(r"(\w+ )?winners?( ?\d+|\(s\))?"),
}
NTH = re.compile(r"first |second |third |winner|loser| ?\d+")  # A tie's headings differ only so.
EVENT, NAMES = (re.compile("|".join(p.pattern for p in kind.values())) for kind in (EVENTS, NAMING))
# Headings over seats. If a table has several, the earliest here is taken.
SEATS = [re.compile(words) for words in ("seats?|lane", "positions?", "player|name")]
POSITION = SEATS[1]
SEAT = re.compile("|".join(words.pattern for words in SEATS))
NUMBERED = re.compile(r"(\d+|\d(?:\.\d+)?e\+?0?[01])(?:[.,]0+)?( ?\(?dealer\)?)?")
SEAT_NUMBER = re.compile(f"(?:seat ?)?{NUMBERED.pattern}")
RESULT, COUNT = re.compile(r"result|outcome"), re.compile(r"counts?|freq(uency)?")
COUNTED = re.compile(f"{EVENT.pattern}|{COUNT.pattern}")
TRIALS = re.compile(r"(hands|games)( played)?|trials")
TRIAL = re.compile(r"(hand|trial|game|round|deal|race|match)( ?(#|no|number|id))?|uuid")
DEALER = re.compile(r"dealer|dealt by")
SIZE = re.compile(r"(n |num(ber of)? )?players|(table )?size")
DATE, TIME = re.compile(r"date|day|night"), re.compile(r"[ T]*\d{1,2}:\d\d.*")
PERSON = re.compile(r"person|player( ?(name|id))?|name")
STARTER = re.compile(r"start(er|s|(ing)? ?player)|(went |plays )?first( (?!out|exits)\w+)?|opener")
PERCENT = re.compile(r".*(%|percent|\b(pct|rate|share)\b).*")
# The labels of rows that sum up the others. A name such as "Mean Gene" only begins like one.
OF = rf"\b( (for \w+|of|per|all|hands?|players|{COUNTED.pattern}|{SEAT.pattern}))*"
TOTAL = re.compile(f"((grand )?totals?|sum|overall|all$){OF}")
SUMMARY = re.compile(f"{TOTAL.pattern}|(average|mean){OF}")
# Headings of columns that play no part in any shape.
ASIDE = re.compile(r"#|id|index|unnamed.*|date|time.*|notes?|comments?|seed|tie.?|share.*|rate.*")
DRAWS = re.compile(r"draw[ns]|drew|tie[ds]")
NOBODY = re.compile(r"draw[ns]?|tied?|none|nobody|no ?one|-")
YES = re.compile(r"1(?:[.,]0+)?(?:e[+-]?0+)?|true|yes|y|t")
NO = re.compile(r"0(?:[.,]0+)?(?:e[+-]?0+)?|false|no|n|f")
TRUTH = re.compile(r"true|false|yes|no")
WON, LOST = re.compile(r"w|wins?|won|winner"), re.compile(r"l|loss|loses?|lost|loser")
# How programs write a missing value. Matched against unfolded text, it spares the names Nan and Na.
BLANK = re.compile(r"|NA|na|N/A|n/a|NaN|nan|NULL|null|<NA>|<na>")
WON_OR_LOST = re.compile("|".join(p.pattern for p in (WON, LOST, NOBODY, BLANK)) + "|d")
YES_OR_NO = re.compile("|".join(p.pattern for p in (YES, NO, WON_OR_LOST)))
NUMBER = re.compile(r"[+-]?\d[\d\s.,'\u2019_]*(e[+-]?\d+)? ?%?")
TIE = re.compile(r"\s*[,&]\s*(?:and )?|\s+and\s+", re.IGNORECASE)


def as_text(value: Any) -> str:
    """Write a cell's or an option's value as a user would type it."""
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, float) and value.is_integer():
        return f"{value:.0f}"
    if isinstance(value, float):
        # A fourth decimal keeps the number 1.234 from being taken for 1,234 written with a point.
        return re.sub(r"(\.\d{3})$", r"\g<1>0", str(value))
    return "" if value is None else str(value)


def texts_in(given: Any) -> list[str]:
    """Write one value, or each of several, as text."""
    return list(map(as_text, given if is_list_like(given) else [given]))


def folded(text: str) -> str:
    """Ignore letter case, spacing, underscores, closing punctuation and how accents are encoded."""
    plain = unicodedata.normalize("NFKC", text).casefold().replace("_", " ")
    return " ".join(plain.strip("*").rstrip(":.").split())


def is_among(text: str, values: Iterable[str]) -> bool:
    """Say whether a cell is one of the values that the user gave, taking 2.0 for 2."""
    return any(folded(text).removesuffix(".0") == folded(v).removesuffix(".0") for v in values)


def quoted(texts: Iterable[str], most: int = 12) -> str:
    """List some cells or headings, for a message."""
    shown = [f"{text!r:.60}" for text in texts]
    return ", ".join(shown[:most]) + (f" and {len(shown) - most:,} more" * (len(shown) > most))


def event_in(heading: str) -> str | None:
    """Return the event that a heading speaks of, such as wins for ``win_count``."""
    for event, words in [*EVENTS.items(), *NAMING.items()]:
        if re.search(rf"\b({words.pattern})\b", folded(heading)):
            return event
    return None
