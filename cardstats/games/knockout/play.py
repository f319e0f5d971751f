"""One whole game, hand by hand."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from cardstats.games.chase_the_ace.play import Hand, play_hand
from cardstats.results.wording import ending, listed
from cardstats.streams.philox import Stream

if TYPE_CHECKING:
    from cardstats.games.knockout.rules import Knockout, Table


@dataclass(frozen=True)
class Playthrough:
    """A game. `tables` holds who was playing before each hand, and after the last."""

    event: str
    tables: tuple["Table", ...]
    hands: tuple[Hand, ...]
    seats: tuple[int, ...]

    @property
    def length(self) -> int:
        """The number of hands."""
        return len(self.hands)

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


def play_game(game: "Knockout", seed: int, trial: int) -> Playthrough:
    """Play hands until the game is over. The n-th hand is stage n of the trial's stream."""
    tables = [game.first_table()]
    hands: list[Hand] = []
    while (seats := game.outcome(tables[-1])) is None:
        hands.append(play_hand(game.hands[len(tables[-1])], Stream(seed, trial, len(hands))))
        tables.append(game.after_hand(tables[-1], hands[-1].seats))
    return Playthrough(game.event, tuple(tables), tuple(hands), seats)
