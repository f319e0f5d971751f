"""Old Maid's pack: which cards there are, and which of them pair."""

from collections import defaultdict
from typing import NamedTuple

from cardstats.cards import Deck
from cardstats.mistakes import BadValue

SUITS = "CSDH"  # Clubs and spades are black. Further packs repeat the four.
JOKER = (0, 0)


class Card(NamedTuple):
    """A card. Any two of one `group` make a pair."""

    group: int
    name: str


def pack_of(deck: Deck, odd_card: str, pairs: str) -> tuple[Card, ...]:
    """List the cards group by group, or refuse a pack that leaves no single odd card.

    The one short group comes last, so that a card's group is its place divided by the first
    group's size.
    """
    if pairs == "colour" and deck.suits % 4:
        raise BadValue(f"pairs by colour need suits in fours, not suits={deck.suits}")
    cards = [(rank, suit) for rank in range(1, deck.ranks + 1) for suit in range(deck.suits)]
    if odd_card == "joker":
        cards.append(JOKER)
    else:
        cards.remove((1 if odd_card == "ace" else deck.ranks - 1, 0))

    groups = defaultdict(list)
    for rank, suit in cards:
        red = pairs == "colour" and suit % 4 >= 2
        groups[rank, red].append(deck.name(rank) + SUITS[suit % 4] if rank else "joker")
    odd = sum(len(names) % 2 for names in groups.values())
    if odd != 1:
        raise BadValue(
            f"{deck} with odd_card={odd_card!r} leaves {odd} cards without a partner, but Old Maid "
            "needs exactly one; use an even number of suits"
        )
    in_order = sorted(groups.values(), key=len, reverse=True)
    return tuple(Card(group, name) for group, names in enumerate(in_order) for name in names)
