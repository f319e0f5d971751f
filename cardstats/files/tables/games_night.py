"""A score sheet with a row for each hand, naming its dealer and its losers.

The deal rotates, so a person is a different seat from hand to hand.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from cardstats import checks
from cardstats.files.tables.sheet import HAND_NUMBER, TOTAL, Row, folded, under
from cardstats.mistakes import BadType, BadValue
from cardstats.results.tally import Tally

DEALER = ("dealer", "dealt by")
LOSER = re.compile(r"(\w+ )?losers?( ?\d+|\(s\))?")
BETWEEN_NAMES = re.compile(r"\s*[,;/&+|]\s*(?:and )?|\s+and\s+")


def read_night(header: Row, rows: Iterable[Row], seating: Sequence[str] | None) -> Tally:
    """Count losses by place after the dealer."""
    chairs = _chairs(seating)
    players, dealer, losers = len(chairs), header.columns(DEALER)[0], header.columns(LOSER)
    numbering = header.columns(HAND_NUMBER)

    def chair(row: Row, column: int, name: str) -> int:
        if name not in chairs:
            raise row.fault(
                column, f"it must name someone in the seating order ({', '.join(seating or ())})"
            )
        return chairs[name]

    hands: Counter[frozenset[int]] = Counter()
    lost: frozenset[int] = frozenset()
    previous = None
    for row in under(header, rows):
        if TOTAL.fullmatch(first := row.word(row.filled()[0])) and first not in chairs:
            continue
        first_seat = chair(row, dealer, row.word(dealer)) + 1
        seats = []
        for column in [column for column in losers if row.text(column)] or losers:
            text = row.word(column)
            for name in [text] if text in chairs else BETWEEN_NAMES.split(text):
                seats.append((chair(row, column, name) - first_seat) % players)
        # Neighbouring rows with one hand's number and dealer are that hand's tie.
        number = tuple(map(row.word, numbering))
        this = (number, first_seat) if any(number) else None
        if this and this == previous:
            hands[lost] -= 1
            seats += lost
        if len(lost := frozenset(seats)) < len(seats):
            raise row.fault(losers[0], "someone loses that hand twice")
        hands[lost] += 1
        previous = this

    if not hands:
        raise BadValue("the sheet has no hands")
    joint = np.zeros((players, players), np.int64)
    for lost, times in hands.items():
        joint[np.ix_(list(lost), list(lost))] += times
    return Tally.from_counts(joint.diagonal(), hands.total(), joint=joint)


def _chairs(seating: Sequence[str] | None) -> dict[str, int]:
    if seating is None:
        raise BadValue(
            "it names dealers and losers, so it needs the order in which people sit: "
            "seating=[...], or --seating with the names in playing order, separated by commas"
        )
    if isinstance(seating, str):
        raise BadType(f"seating must be a list of names, not {seating!r}")
    chairs = {folded(str(name)): place for place, name in enumerate(seating)}
    if len(chairs) != len(seating) or "" in chairs or not 2 <= len(chairs) <= checks.MOST_PLAYERS:
        raise BadValue(f"seating must be 2 to {checks.MOST_PLAYERS} different names, not {seating}")
    return chairs
