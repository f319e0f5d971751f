"""What happened in a hand of Chase the Ace, and how to tell it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from cardstats.cards import Deck
from cardstats.results.display import shown_as_printed
from cardstats.results.wording import listed


@dataclass(frozen=True)
class Move:
    """One seat's turn. `found` is the rank that it asked for, or None if it kept its card."""

    held: int
    lost: int | None
    found: int | None
    blocked: bool
    had_choice: bool
    remembered: bool = False  # In `BlogScript`, the card `lost` may be from the hand before.

    @property
    def name(self) -> str:
        """What the table saw: "keep", "swap" or "blocked"."""
        return "keep" if self.found is None else "blocked" if self.blocked else "swap"


@dataclass(frozen=True)
class HandReplay:
    """A hand, card by card. `dealt` ends with the top card of the pack; `seats` lost.

    `kings` are the seats with a king face up, and `drew_king` says that the dealer lost for that.
    `about` says, for a figure, which hand of which game it is, and `picture` draws it for Jupyter.
    """

    deck: Deck
    dealt: tuple[int, ...]
    moves: tuple[Move, ...]
    final: tuple[int, ...]
    seats: tuple[int, ...]
    kings: tuple[int, ...]
    drew_king: bool
    about: str = field(default="", compare=False, repr=False, kw_only=True)
    picture: Callable[..., object] | None = field(default=None, compare=False, repr=False)

    length = 1

    def columns(self) -> dict[str, Sequence[int | str]]:
        """Return what `records` keeps, with 0 for no card lost."""
        return {
            "dealt": self.dealt[:-1],
            "held": [move.held for move in self.moves],
            "lost": [move.lost or 0 for move in self.moves],
            "move": [move.name for move in self.moves],
            "final": self.final,
        }

    def story(self, seats: Sequence[int]) -> list[str]:
        """Tell the hand line by line, calling the players, in playing order, by these numbers."""
        name = self.deck.name
        players = [f"seat {seat}" for seat in seats] + ["the pack"]
        *dealt, top = map(name, self.dealt)
        lines = [f"Dealt: {' '.join(dealt)}, with {top} on top of the pack"]
        for place, move in enumerate(self.moves):
            line = f"  {players[place]}" + (" (dealer)" if place == len(seats) - 1 else "")
            if move.lost:
                line += f" {'remembers' if move.remembered else 'lost'} {name(move.lost)},"
            line += f" holds {name(move.held)}"
            if not move.had_choice:
                line += " face up" if place in self.kings else ""
                line += " and must keep it"
            elif move.found is None:
                line += " and keeps it"
            elif move.blocked:
                line += f" and asks {players[place + 1]}, but {name(move.found)} blocks"
            else:
                line += f" and swaps it with {players[place + 1]} for {name(move.found)}"
            lines.append(line)
        losers = listed([players[place] for place in self.seats])
        verb = "loses" if len(self.seats) == 1 else "lose"
        final = " ".join(map(name, self.final))
        card = self.final[self.seats[0]]
        reason = f"for drawing {name(card)}" if self.drew_king else f"with {name(card)}"
        if card > min(self.final) and not self.drew_king:
            reason += ", as pairs cancel"
        return [*lines, f"Final: {final}, so {losers} {verb} {reason}"]

    def __str__(self) -> str:
        return "\n".join(self.story(range(len(self.final))))

    _repr_pretty_ = shown_as_printed

    def _repr_png_(self) -> object:
        return self.picture(self) if self.picture else None
