"""What happened in a game of Old Maid, and how to tell it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from cardstats.games.old_maid.pack import Card
from cardstats.results.display import shown_as_printed
from cardstats.results.seats import Seats
from cardstats.results.wording import ending


@dataclass(frozen=True)
class Draw:
    """A card changing hands, the card that it paired with if any, and the seats that it emptied."""

    giver: int
    drawer: int
    card: Card
    partner: Card | None
    emptied: tuple[int, ...]


@dataclass(frozen=True)
class OldMaidReplay:
    """A game, draw by draw. `kept` is what each seat held once its dealt pairs were discarded."""

    event: str
    dealt: tuple[tuple[Card, ...], ...]
    kept: tuple[tuple[Card, ...], ...]
    draws: tuple[Draw, ...]
    seats: tuple[int, ...]

    @property
    def length(self) -> int:
        """The number of draws."""
        return len(self.draws)

    def columns(self) -> dict[str, list[int]]:
        """Return what `records` keeps, with 0 for a place that was not decided."""
        groups = Counter(card.group for hand in self.kept for card in hand)
        places = [0 if hand else 1 for hand in self.kept]
        draws = [self.length if hand else 0 for hand in self.kept]
        for number, draw in enumerate(self.draws, 1):
            for seat in draw.emptied:
                places[seat], draws[seat] = 1 + sum(map(bool, places)), number
        if places.count(0) == 1:
            places[places.index(0)] = len(places)
        return {
            "cards": list(map(len, self.kept)),
            "odd": [any(groups[card.group] % 2 for card in hand) for hand in self.kept],
            "place": places,
            "draws": draws,
        }

    _repr_pretty_ = shown_as_printed

    def __str__(self) -> str:
        lines = [
            f"Seat {Seats.numbered(len(self.dealt)).label(seat)} is dealt {_names(dealt)}, "
            f"and keeps {_names(kept)}"
            for seat, (dealt, kept) in enumerate(zip(self.dealt, self.kept, strict=True))
        ]
        for number, draw in enumerate(self.draws, 1):
            line = f"{number:>4}. seat {draw.drawer} draws {draw.card.name} from seat {draw.giver}"
            if draw.partner:
                line += f" and discards it with {draw.partner.name}"
            lines.append(line + "".join(f"; seat {seat} is out" for seat in draw.emptied))
        return "\n".join([*lines, ending(self.event, self.seats)])


def _names(cards: Iterable[Card]) -> str:
    return " ".join(card.name for card in sorted(cards)) or "nothing"
