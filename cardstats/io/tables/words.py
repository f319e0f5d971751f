"""The headings and other words that the reader knows. Each pattern is for `folded` text."""

import re
import unicodedata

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
EVENT, NAMES = (re.compile("|".join(p.pattern for p in kind.values())) for kind in (EVENTS, NAMING))
SEATS = [
    re.compile(words) for words in ("seats?|lane", "positions?", "players?|name")
]  # Best first.
SEAT = re.compile("|".join(words.pattern for words in SEATS))
COUNT = re.compile(r"counts?|freq(uency)?")
COUNTED = re.compile(f"{EVENT.pattern}|{COUNT.pattern}")
TRIALS = re.compile(r"(hands|games)( played)?|trials")
TRIAL = re.compile(
    r"(hand|trial|game|round|deal|race|match)s?( ?(#|no\.?|number|id))?|uuid|#|no\.?"
)
DEALER = re.compile(r"dealer|dealt by")
SIZE = re.compile(r"(n |num |number of )?players|(table )?size")
PLACE = re.compile(r"(finish(ing)? )?(place|position)|rank|finish")
PERSON = re.compile(r"person|player( ?(name|id))?|name")
STARTER = re.compile(r"start(er|s|(ing)? ?player)|(went |plays )?first( (?!out|exits)\w+)?|opener")
ASIDE = re.compile(r"id|index|unnamed: \d+|date|time(stamp)?|notes?|comments?|seed|tie[sd]?")
PERCENT = re.compile(r".*(%|percent|\bpct\b).*")
TOTAL = re.compile(r"((grand )?totals?|sum)( .*)?|overall|all")
AVERAGE = re.compile(r"(average|mean)( .*)?")
SUMMARY = re.compile(f"{TOTAL.pattern}|{AVERAGE.pattern}")
# A label that can be nobody's name, as "Mean Gene" can.
SURELY_SUMMARY = re.compile(
    rf"(grand )?\w+( (of|per|all|hands?|{COUNTED.pattern}|{SEAT.pattern}))*"
)
NOBODY = re.compile(r"draw[ns]?|tied?|none|nobody|no ?one|-")
MARK = re.compile(r"[01](?:[.,]0+)?(?:e[+-]?0+)?|false|no|true|yes")
YES, NO = re.compile(r"1(?:[.,]0+)?(?:e[+-]?0+)?|true|yes|y|t"), re.compile(r"false|no|n|f")
WON, LOST = re.compile(r"w|wins?|won|winner"), re.compile(r"l|loss|loses?|lost|loser")
TRUTH, BLANK = re.compile(r"true|false|yes|no"), re.compile(r"|na|n/a|nan|null|<na>")
ZERO = re.compile(r"0(?:[.,]0+)?(?:e[+-]?0+)?|false|no")
OUTCOME = re.compile("|".join(p.pattern for p in (YES, NO, ZERO, WON, LOST, NOBODY, BLANK)) + "|d")
NUMBER = re.compile(r"[+-]?\d[\d\s.,'\u2019_]*(e[+-]?\d+)? ?%?")
BETWEEN_NAMES = re.compile(r"\s*[,;/&+|]\s*(?:and )?|\s+and\s+", re.IGNORECASE)


def folded(text: str) -> str:
    """Ignore letter case, spacing, underscores, closing punctuation and how accents are encoded."""
    plain = unicodedata.normalize("NFKC", text).casefold().replace("_", " ")
    return " ".join(plain.strip("*").rstrip(":.").split())


def event_in(heading: str) -> str | None:
    """Return the event that a heading speaks of, such as wins for ``win_count``."""
    for event, words in [*EVENTS.items(), *NAMING.items()]:
        if re.search(rf"\b({words.pattern})\b", folded(heading)):
            return event
    return None
