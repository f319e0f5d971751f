"""What happened in a whole game, and how to tell it."""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from cardstats.games.chase_the_ace.story import Hand
from cardstats.results.wording import ending, listed


class Player(NamedTuple):
    """Someone still in the game."""

    seat: int
    lives: int


Table = tuple[Player, ...]  # In playing order, so the dealer is last.


@dataclass(frozen=True)
class Playthrough:
    """A game. `tables` holds who was playing before each hand, and after the last."""

    event: str
    tables: tuple[Table, ...]
    hands: tuple[Hand, ...]
    seats: tuple[int, ...]

    @property
    def length(self) -> int:
        """The number of hands."""
        return len(self.hands)

    def columns(self) -> dict[str, list[int]]:
        """Return what `records` keeps, with 0 for a place that was not decided."""
        places, hands = [0] * len(self.tables[0]), [0] * len(self.tables[0])
        for table, after in pairwise(self.tables):
            still_in = {player.seat for player in after}
            for player in table:
                hands[player.seat] += 1
                if player.seat not in still_in:
                    places[player.seat] = len(after) + 1
        if len(self.tables[-1]) == 1:
            places[self.tables[-1][0].seat] = 1
        return {"place": places, "hands": hands}

    def __str__(self) -> str:
        lines = []
        for number, hand in enumerate(self.hands):
            table, after = self.tables[number : number + 2]
            seats, lives = zip(*table, strict=True)
            lines.append(f"Hand {number + 1}: seats {_spaced(seats)}, with lives {_spaced(lives)}")
            lines += [f"  {line}" for line in hand.story(seats)]
            if out := sorted(set(seats) - {player.seat for player in after}):
                lines.append(f"  Out: {listed([f'seat {seat}' for seat in out])}")
            elif after == table:
                lines.append("  That would put everyone out, so the hand is dealt again")
        return "\n".join([*lines, ending(self.event, self.seats)])


def _spaced(numbers: tuple[int, ...]) -> str:
    return " ".join(map(str, numbers))
