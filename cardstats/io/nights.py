"""A score sheet with a row for each hand, naming its dealer and its losers.

People are not seats, because the deal moves. Nor is the table always full: players are knocked out,
arrive and leave. Counting someone who is out as if they were seated invents a curse of the dealer,
who is always in. So who played each hand is followed, and checked against the way the deal passes.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from cardstats import checks
from cardstats.errors import BadValue
from cardstats.games.knockout import MOST_LIVES
from cardstats.io.tables import summaries, words
from cardstats.io.tables.cells import as_text
from cardstats.io.tables.columns import Options
from cardstats.io.tables.table import Table
from cardstats.results.column_kinds import declared
from cardstats.results.games import Games
from cardstats.results.tally import Tally

PLAYING, DATE = re.compile(r"playing|players in|still in"), re.compile(r"date|day|night")
GAME = re.compile(r"game( ?(#|no\.?|number|id))?")
TIME_OF_DAY = re.compile(r"[ T]*\d{1,2}:\d\d.*")
WAYS_OUT = "give --lives (lives=) if losers are knocked out, or add a playing column"

People = frozenset[int]  # By their places in the seating order.


class ScoredHand(NamedTuple):
    """A hand as the sheet gives it. `playing` is empty if the sheet does not say."""

    row: int
    dealer: int
    losers: People
    playing: People
    date: str
    new_date: bool
    new_game: bool


@dataclass(frozen=True)
class Night:
    """The hands of a night, each with everyone who was `playing`.

    `unlike_a_tally` says why losses cannot simply be added up by seat, if they cannot.
    """

    seating: Sequence[str]
    hands: Sequence[ScoredHand]
    unlike_a_tally: str | None

    def to_frame(self) -> pd.DataFrame:
        """Return a row for each player in each hand."""
        chairs = len(self.seating)
        dealers = np.array([hand.dealer for hand in self.hands])
        order = (dealers[:, None] + 1 + np.arange(chairs)) % chairs  # The dealer plays last.
        playing, loses = (
            np.take_along_axis(_as_rows(groups, chairs), order, axis=1)
            for groups in ([h.playing for h in self.hands], [h.losers for h in self.hands])
        )
        trial = playing.nonzero()[0]
        columns = {
            "trial": trial,
            "players": playing.sum(axis=1)[trial],
            "seat": playing.cumsum(axis=1)[playing] - 1,
            "person": pd.Categorical.from_codes(order[playing], list(self.seating)),
            "loses": loses[playing],
        }
        if any(dates := [hand.date for hand in self.hands]):
            columns["date"] = pd.Categorical(dates)[trial]
        return declared(pd.DataFrame(columns), serial=["trial"], seat=["seat"])

    def to_tally(self, trials: object = None, event: str | None = None) -> Tally:
        """Add up the losses by seat, at a full table round which the deal passes."""
        if self.unlike_a_tally:
            raise BadValue(
                f"{self.unlike_a_tally}, so its seats cannot be compared by their counts; "
                "use read_night and stats.seat_effect"
            )
        self.check(trials, event)
        return replace(Games.of(self.to_frame()).to_tally(), event=event or "loses")

    def check(self, trials: object, event: str | None) -> None:
        """Refuse options that contradict the sheet."""
        if trials not in (None, len(self.hands)):
            raise BadValue(f"it has {len(self.hands):,} rows of hands, but trials is {trials!r}")
        if event == "wins":
            raise BadValue("it names losers, which cannot be counted as wins")


def _as_rows(groups: Sequence[People], chairs: int) -> np.ndarray:
    """Return a row for each group, which is True for those in it."""
    codes, kinds = pd.factorize(pd.Series(groups, dtype=object))
    return np.array([[chair in kind for chair in range(chairs)] for kind in kinds])[codes]


def checked_seating(seating: Any) -> list[str]:
    """Return the names in a seating order."""
    names = [as_text(name) for name in checks.in_order("seating", seating)]
    different = set(map(words.folded, names)) - {""}
    if not 2 <= len(different) == len(names) <= checks.MOST_PLAYERS:
        raise BadValue(f"seating must be 2 to {checks.MOST_PLAYERS} different names, not {names}")
    return names


def is_night(table: Table, options: Options) -> bool:
    """Say whether a table names dealers and losers, and the user asks for no other reading."""
    seated = options.seat or options.first or table.headed(words.SEATS[0])
    return bool(table.headed(words.DEALER) and table.headed(words.NAMING["loses"]) and not seated)


def night_in(table: Table, seating: Sequence[str] | None, lives: int | None) -> Night:
    """Read the hands, and work out who played each."""
    if not is_night(table, Options()):
        raise table.question("a games night needs columns headed dealer and loser")
    if seating is None:
        raise BadValue(
            "it names dealers and losers, so it needs the order in which people sit: "
            "seating=[...], or --seating with the names in playing order, separated by commas"
        )
    hands, everyone = list(_hands(table, seating)), frozenset(range(len(seating)))
    if not hands:
        raise BadValue("the sheet has no hands")
    listed = table.headed(PLAYING)
    if lives is not None:
        lives = checks.whole("lives", lives, 1, MOST_LIVES)
        hands = list(_knocked_out(table, hands, seating, lives))
    elif not listed:
        hands = [hand._replace(playing=everyone) for hand in hands]
    for hand in hands:
        if len(hand.playing) < 2:
            raise table.fault(hand.row, listed[0], "it must list at least two who played that hand")
        if absent := sorted({hand.dealer, *hand.losers} - hand.playing):
            column = table.headed(words.DEALER if hand.dealer in absent else words.NAMES)[0]
            why = "is not listed as playing" if lives is None else f"is out by then, with {lives=}"
            raise table.fault(hand.row, column, f"{seating[absent[0]]} {why}")

    if any(hand.playing != everyone for hand in hands):
        return Night(seating, hands, "its table changes from hand to hand")
    try:
        return Night(seating, hands, _how_the_deal_passes(table, hands, seating))
    except BadValue:
        if lives is None and not listed:
            raise
        return Night(seating, hands, "its deal does not pass round the table")


def _hands(table: Table, seating: Sequence[str]) -> Iterator[ScoredHand]:
    chairs = {words.folded(name): chair for chair, name in enumerate(seating)}

    def chair(text: str) -> int:
        if words.folded(text) not in chairs:
            raise BadValue(f"it must name someone in the seating order ({', '.join(seating)})")
        return chairs[words.folded(text)]

    def people(text: str) -> list[int]:
        names = [text] if words.folded(text) in chairs else words.BETWEEN_NAMES.split(text)
        if " " in text and len(names) == 1 and words.folded(text) not in chairs:
            names = text.split()
        return list(map(chair, names)) if text else []

    def column(found: list[int], reader: Any, otherwise: Any) -> Any:
        return table.read(found[0], reader) if found else [otherwise] * len(table.body)

    totals = summaries.summary_rows(table, list(table.headings.index[:2]))
    totals = {row: label for row, label in totals.items() if words.SURELY_SUMMARY.fullmatch(label)}
    table.skip([row for row, label in totals.items() if label not in chairs], "totals")
    losers, numbering = table.headed(words.NAMING["loses"]), table.headed(words.TRIAL)
    table.note_columns(
        dealer=table.headed(words.DEALER)[:1],
        losers=losers,
        playing=table.headed(PLAYING)[:1],
        hand=numbering + table.headed(DATE)[:1],
    )
    games = [column for column in table.headed(GAME) if _spans_hands(table, column)]
    numbering = [] if numbering == games else numbering  # Only a hand's number shows a tie.
    rows = zip(
        table.body.index,
        column(table.headed(words.DEALER), chair, None),
        sum((table.read(each, people) for each in losers[1:]), table.read(losers[0], people)),
        column(table.headed(PLAYING), lambda text: frozenset(people(text)), frozenset()),
        column(table.headed(DATE), lambda text: TIME_OF_DAY.sub("", text), ""),
        column(games, str, ""),
        map(tuple, table.body[numbering].to_numpy()),
        strict=True,
    )
    hand, last_date, last_game, last_number = None, "", "", ()
    for row, dealer, lost, playing, date, game, number in rows:
        new_date, new_game = date not in ("", last_date), game not in ("", last_game)
        if not lost:
            raise table.fault(row, losers[0], "it must name that hand's loser")
        if hand and any(number) and (number, dealer) == (last_number, hand.dealer) and not new_date:
            lost = [*lost, *hand.losers]  # Neighbouring rows for one hand are its tie.
            hand = hand._replace(losers=frozenset(lost))
        else:
            yield from [hand] if hand else []
            hand = ScoredHand(
                row, dealer, frozenset(lost), playing, date or last_date, new_date, new_game
            )
        if len(hand.losers) < len(lost):
            raise table.fault(row, losers[0], "someone loses that hand twice")
        last_date, last_game, last_number = date or last_date, game or last_game, number
    yield from [hand] if hand else []


def _spans_hands(table: Table, game: int) -> bool:
    """Say whether a column headed "game" numbers games of several hands, or just single hands."""
    dealers = table.body.groupby(game)[table.headed(words.DEALER)[0]]
    return bool(dealers.nunique().max() > 1 or dealers.size().median() >= 2)


def _next_in(people: People, after: int, chairs: int) -> int:
    """Return the first of these people to the left of a chair."""
    return min(people, key=lambda chair: (chair - after - 1) % chairs)


def _knocked_out(
    table: Table, hands: Sequence[ScoredHand], seating: Sequence[str], lives: int
) -> Iterator[ScoredHand]:
    """Follow everyone's lives, and refuse a deal that passes over someone who should be in."""
    chairs, dealer_column = len(seating), table.headed(words.DEALER)[0]
    present = frozenset(range(chairs))
    left: dict[int, int] = {}  # The lives of those who have played in this game.
    previous = None
    for hand in hands:
        alive = frozenset(chair for chair in present if left.get(chair))
        if len(alive) < 2 or hand.new_date or hand.new_game:
            left, previous, present = {}, None, hand.playing or present
            alive = present
        if hand.playing:  # Those who are in but not listed have gone, and the new have arrived.
            present = (present - alive) | hand.playing
            alive = frozenset(chair for chair in hand.playing if left.get(chair, lives))
        left = dict.fromkeys(alive, lives) | left
        if previous and not hand.playing and hand.dealer in alive:
            # The deal may pass to the left, stay, or go to a loser or a loser's neighbour.
            usual = _next_in(alive, previous.dealer, chairs)
            by_loss = {_next_in(alive, loser - 1, chairs) for loser in previous.losers}
            if hand.dealer not in {usual, previous.dealer, *by_loss}:
                problem = f"the deal skips {seating[usual]}, who is still in if {lives=}"
                raise table.fault(hand.row, dealer_column, f"{problem}; or add a playing column")
        yield hand._replace(playing=alive)
        for loser in hand.losers & alive:
            left[loser] -= 1
        previous = hand


def _how_the_deal_passes(
    table: Table, hands: Sequence[ScoredHand], seating: Sequence[str]
) -> str | None:
    """Describe a deal that is not shared evenly. Refuse one that suggests that someone was out."""
    steps = [(before, hand) for before, hand in pairwise(hands) if not hand.new_date]
    broken = [(a, b) for a, b in steps if b.dealer != (a.dealer + 1) % len(seating)]
    if len(hands) > 1 and len({hand.dealer for hand in hands}) == 1:
        return "one person always deals"
    if not broken:
        deals = np.bincount([hand.dealer for hand in hands], minlength=len(seating))
        return "its people did not deal equally often" if np.ptp(deals) > 1 else None
    if all(hand.dealer == before.dealer for before, hand in steps):
        return "one person deals all night"
    if all(hand.dealer in before.losers for before, hand in steps):
        return "the loser deals"
    before, hand = broken[0]
    skipped = seating[(before.dealer + 1) % len(seating)]
    how = (
        f"stays with {seating[hand.dealer]}" if hand.dealer == before.dealer else f"skips {skipped}"
    )
    raise table.fault(hand.row, table.headed(words.DEALER)[0], f"the deal {how}; {WAYS_OUT}")
