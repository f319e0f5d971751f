"""What happened in a hand, and how to tell it."""

from collections.abc import Sequence
from dataclasses import dataclass

from cardstats.cards import Deck
from cardstats.games.chase_the_ace import turn
from cardstats.results.wording import listed


@dataclass(frozen=True)
class Move:
    """One seat's turn. `found` is the rank that it asked for, or None if it kept its card."""

    held: int
    lost: int | None
    found: int | None
    blocked: bool

    def knew(self, deck: Deck) -> str:
        """Tell what the seat knew, besides its own card."""
        return f" lost {deck.name(self.lost)}," if self.lost else ""


@dataclass(frozen=True)
class Hand:
    """A hand, card by card. `dealt` ends with the top card of the pack; `seats` lost."""

    deck: Deck
    dealt: tuple[int, ...]
    moves: tuple[Move, ...]
    final: tuple[int, ...]
    seats: tuple[int, ...]

    def columns(self) -> dict[str, Sequence[int]]:
        """Return what `records` keeps, with 0 for no card lost."""
        asked = [(move.found is not None, move.blocked) for move in self.moves]
        return {
            "dealt": self.dealt[:-1],
            "held": [move.held for move in self.moves],
            "lost": [move.lost or 0 for move in self.moves],
            "move": [turn.move(asks, asks and not blocked) for asks, blocked in asked],
            "final": self.final,
        }

    def story(self, seats: Sequence[int]) -> list[str]:
        """Tell the hand line by line, calling the players, in playing order, by these numbers."""
        name = self.deck.name
        players = [f"seat {seat}" for seat in seats] + ["the pack"]
        *dealt, top = map(name, self.dealt)
        lines = [f"Dealt: {' '.join(dealt)}, with {top} on top of the pack"]
        for place, move in enumerate(self.moves):
            line = f"  {players[place]}{' (dealer)' * (place == len(seats) - 1)}"
            line += f"{move.knew(self.deck)} holds {name(move.held)}"
            if move.found is None:
                line += " and keeps it"
            elif move.blocked:
                line += f" and asks {players[place + 1]}, but {name(move.found)} blocks"
            else:
                line += f" and swaps it with {players[place + 1]} for {name(move.found)}"
            lines.append(line)
        losers = listed([players[place] for place in self.seats])
        verb = "loses" if len(self.seats) == 1 else "lose"
        final = " ".join(map(name, self.final))
        return [*lines, f"Final: {final}, so {losers} {verb} with {name(min(self.final))}"]

    def __str__(self) -> str:
        return "\n".join(self.story(range(len(self.final))))
