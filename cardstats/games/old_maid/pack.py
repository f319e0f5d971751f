"""Old Maid's pack: which cards there are, and which of them pair."""

from collections import Counter, defaultdict
from collections.abc import Set
from itertools import chain
from numbers import Real
from typing import Any, NamedTuple

from cardstats import checks
from cardstats.cards import MOST_CARDS, Deck, spelled
from cardstats.errors import BadType, BadValue
from cardstats.results.wording import listed

SUITS = "CSDH"  # Clubs and spades are black. Further packs repeat the four.
JOKER = (0, 0)
MOST_NAMES = 53  # In a given position: as many groups as the largest pack has.

Hands = tuple[tuple[str, ...], ...]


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
        usual_rank = 1 if odd_card == "ace" else deck.ranks - 1
        cards.remove((deck.find(odd_card) or usual_rank, 0))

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


def checked_hands(field: str, hands: Any) -> Hands | None:
    """Return a position as names, or refuse one that no game of Old Maid could reach."""
    if hands is None:
        return None
    named = tuple(
        tuple(map(_name, hand if isinstance(hand, Set) else checks.in_order("each hand", hand)))
        for hand in checks.in_order(field, hands)
    )
    # Of q, Q and Queen, the first in alphabetical order stands for them all.
    usual = {spelled(name): name for name in sorted(chain(*named), reverse=True)}
    named = tuple(tuple(usual[spelled(name)] for name in hand) for hand in named)
    checks.whole("the number of hands", len(named), 2, checks.MOST_PLAYERS)
    copies = Counter(name for hand in named for name in hand)
    if len(odd := [name for name in copies if copies[name] % 2]) != 1:
        left = f"{listed(odd)} would be left over" if odd else "every card has a partner"
        raise BadValue(f"exactly one card must be left over once all are paired, but {left}")
    if len(copies) > MOST_NAMES or copies.total() > MOST_CARDS + 1:
        raise BadValue(f"a position may have {MOST_NAMES} names and {MOST_CARDS + 1} cards at most")
    return tuple(tuple(sorted(hand)) for hand in named)


def _name(card: Any) -> str:
    if isinstance(card, bool) or not isinstance(card, str | Real) or card != card or card == "":
        raise BadType(f"a card must be a name or a number, not {card!r:.60}")
    return card if isinstance(card, str) else f"{float(card):.15g}"


def cards_in(hands: Hands) -> tuple[tuple[Card, ...], ...]:
    """Turn a position's names into cards. The odd group comes last, as it does in a pack."""
    copies = Counter(name for hand in hands for name in hand)
    names = sorted(copies, key=lambda name: (copies[name] % 2, name))
    return tuple(tuple(Card(names.index(name), name) for name in hand) for hand in hands)


def holders_of(hands: tuple[tuple[Card, ...], ...]) -> list[int]:
    """Return, for each group with a card left once pairs are discarded, its holders as a mask."""
    holders: dict[int, int] = defaultdict(int)
    for seat, hand in enumerate(hands):
        for card in hand:
            holders[card.group] ^= 1 << seat
    return [seats for seats in holders.values() if seats]
