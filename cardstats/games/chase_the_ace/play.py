"""One hand of Chase the Ace, played as plainly as the rule book tells it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from cardstats.cards import Deck
from cardstats.results.wording import listed
from cardstats.streams.philox import Stream

if TYPE_CHECKING:
    from cardstats.games.chase_the_ace.rules import ChaseTheAce


@dataclass(frozen=True)
class Move:
    """One seat's turn. `found` is the rank that it asked for, or None if it kept its card."""

    held: int
    lost: int | None
    remembered: bool
    found: int | None
    blocked: bool


@dataclass(frozen=True)
class Hand:
    """A hand, card by card. `dealt` ends with the top card of the pack; `seats` lost."""

    deck: Deck
    dealt: tuple[int, ...]
    moves: tuple[Move, ...]
    final: tuple[int, ...]
    seats: tuple[int, ...]

    def story(self, seats: Sequence[int]) -> list[str]:
        """Tell the hand line by line, calling the players, in playing order, by these numbers."""
        name = self.deck.name
        players = [f"seat {seat}" for seat in seats] + ["the pack"]
        *dealt, top = map(name, self.dealt)
        lines = [f"Dealt: {' '.join(dealt)}, with {top} on top of the pack"]
        for place, move in enumerate(self.moves):
            line = f"  {players[place]}{' (dealer)' * (place == len(seats) - 1)}"
            if move.lost:
                line += f" {'remembers' if move.remembered else 'lost'} {name(move.lost)},"
            line += f" holds {name(move.held)}"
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


def play_hand(game: "ChaseTheAce", stream: Stream, memory: Sequence[int] | None = None) -> Hand:
    """Deal and play a hand.

    With `memory`, a seat that nobody swapped with acts as if it had lost ``memory[seat]``.
    """
    dealt = stream.deal(game.deck.in_order(), game.players + 1)
    cards = list(dealt)  # The top of the pack sits after the dealer, like one more seat.
    moves = []
    taken = None
    for seat in range(game.players):
        held, next_card = cards[seat], cards[seat + 1]
        lost = taken or (memory[seat] if memory else None)
        asks = stream.chooses(seat, game.swap_table[seat, lost or 0, held - 1])
        blocked = asks and next_card == game.blocking_rank(seat)
        moves.append(Move(held, lost, lost != taken, next_card if asks else None, blocked))
        if asks and not blocked:
            cards[seat], cards[seat + 1] = next_card, held
            taken = next_card
        else:
            taken = None

    final = cards[:-1]
    lowest = [seat for seat, rank in enumerate(final) if rank == min(final)]
    losers = {"all": lowest, "first": lowest[:1], "last": lowest[-1:]}[game.ties]
    return Hand(game.deck, tuple(dealt), tuple(moves), tuple(final), tuple(losers))
