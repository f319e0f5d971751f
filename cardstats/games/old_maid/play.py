"""One game of Old Maid, card by card."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from cardstats.games.old_maid.pack import Card
from cardstats.results.wording import ending
from cardstats.streams.philox import DRAWS, Stream

if TYPE_CHECKING:
    from cardstats.games.old_maid.rules import OldMaid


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


def take(hand: list[Card], card: Card) -> Card | None:
    """Add a card to a hand, unless it makes a pair: then discard both, and return the partner."""
    partner = next((held for held in hand if held.group == card.group), None)
    if partner:
        hand.remove(partner)
    else:
        hand.append(card)
    return partner


def play_game(game: "OldMaid", seed: int, trial: int) -> Playthrough:
    """Deal and play a game."""
    seats = range(game.players)
    shuffled = Stream(seed, trial).deal(game.pack, len(game.pack))
    dealt = tuple(tuple(shuffled[seat :: game.players]) for seat in seats)
    hands: list[list[Card]] = [[] for _ in seats]
    for seat in seats:
        for card in dealt[seat]:
            take(hands[seat], card)
    kept = tuple(map(tuple, hands))

    def with_cards(seat: int) -> int:
        """Return this seat if it has cards, or else the next that has."""
        return next(
            s % game.players for s in range(seat, seat + game.players) if hands[s % game.players]
        )

    draws: list[Draw] = []
    first_out = tuple(seat for seat in seats if not hands[seat])
    turn = game.opener
    while sum(map(bool, hands)) > 1 and not (first_out and game.event == "first_out"):
        turn = with_cards(turn)
        neighbour = with_cards(turn + 1)
        giver, drawer = (turn, neighbour) if game.draw_from == "right" else (neighbour, turn)
        stage, word = divmod(len(draws), 4)
        (place,) = Stream(seed, trial, stage).indexes(DRAWS, word, [len(hands[giver])])
        hands[giver].sort()
        card = hands[giver].pop(place)
        partner = take(hands[drawer], card)
        emptied = tuple(seat for seat in (giver, drawer) if not hands[seat])
        draws.append(Draw(giver, drawer, card, partner, emptied))
        first_out = first_out or emptied[:1]
        turn = neighbour

    counted = first_out if game.event == "first_out" else (with_cards(0),)
    return Playthrough(game.event, dealt, kept, tuple(draws), counted)
