"""What happened in a game of Old Maid, and how to tell it."""

from collections.abc import Iterable
from dataclasses import dataclass

from cardstats.games.old_maid.pack import Card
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
class Playthrough:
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

    def __str__(self) -> str:
        lines = [
            f"Seat {seat}{' (dealer)' * (seat == len(self.dealt) - 1)} is dealt {_names(dealt)}, "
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
