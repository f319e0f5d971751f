"""The rules of Old Maid."""

import re
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Any, ClassVar, Self

from cardstats import checks, fields
from cardstats.cards import Deck
from cardstats.errors import BadValue
from cardstats.games.chance import Chance
from cardstats.games.old_maid.pack import Card, Hands, cards_in, checked_hands, pack_of
from cardstats.games.old_maid.replay import Draw, OldMaidReplay
from cardstats.games.playable import BaseGame, Column

MOST = checks.MOST_PLAYERS


def _parsed_hands(text: str) -> list[list[str]]:
    """Read hands from the command line: ``3 7 Q / 3 9``, ``3,7,Q/3,9`` or ``3 7 Q, 3 9``."""
    return list(map(fields.words, re.split("[/;|]" if re.search("[/;|]", text) else ",", text)))


def _hands_in_words(hands: Hands) -> str:
    return "from the hands " + " / ".join(" ".join(map(str, hand)) or "none" for hand in hands)


def _first_draw_in_words(seat: int) -> str:
    return f"player {seat + 1} in the order of play draws first"


@dataclass(frozen=True, repr=False)
class OldMaid(BaseGame):
    """A game of Old Maid.

    All the cards are dealt, from seat 0, and everyone discards pairs. The dealer offers their hand
    face down to the next seat with cards, who draws one, discards a pair if that makes one, and
    offers in turn. A seat with no cards is safe. The last holder loses.

    Parameters
    ----------
    players : int, default 4
        From 2 to 51, and no more than the cards.
    odd_card : {"queen", "ace", "joker"}, default "queen"
        Remove the queen or the ace of clubs, or add a joker. In a pack that has no card of that
        name, the queen is rank ``ranks - 1`` and the ace rank 1.
    pairs : {"rank", "colour"}, default "rank"
        Two cards of a rank make a pair, or only two of the same rank and colour.
    deck : Deck, default Deck()
    first_draw : int, default 0
        The seat that draws first.
    draw_from : {"right", "left"}, default "right"
        With ``"left"``, the French and German order, a seat draws from the next seat with cards,
        which then draws.
    event : {"loses", "first_out"}, default "loses"
        With ``"first_out"``, count all the seats emptied by the deal, or else the first to empty,
        the giver before the drawer. The game then ends there.
    hands : list of lists, optional
        A position to start from. `from_hands` explains it.

    Examples
    --------
    >>> import cardstats as cs
    >>> cs.solve(cs.OldMaid(3)).probabilities.round(4)
    array([0.3936, 0.4022, 0.2042])
    """

    players: int = fields.whole("Seats at the table; the last is the dealer.", 4, 2, MOST)
    _: KW_ONLY
    odd_card: str = fields.choice(
        "Removed, or added.",
        "queen",
        "ace",
        "joker",
        phrase={"ace": "an ace removed", "joker": "a joker added"}.get,
    )
    pairs: str = fields.choice(
        "What makes a pair.",
        "rank",
        "colour",
        spellings={"color": "colour"},
        phrase="pairs match in colour",
    )
    deck: Deck = fields.part(Deck)
    first_draw: int = fields.whole(
        "The seat that draws first.", 0, -MOST, MOST - 1, phrase=_first_draw_in_words
    )
    draw_from: str = fields.choice(
        "Which neighbour offers.", "right", "left", phrase="drawing from the left"
    )
    event: str = fields.choice(
        "What to count.", "loses", "first_out", phrase="ending when the first player is out"
    )
    hands: Hands | None = fields.checked(
        "Start from these hands, and deal nothing.",
        checked_hands,
        example='"3 7 Q / 3 9 / 7 9"',
        parse=_parsed_hands,
        phrase=_hands_in_words,
    )

    trial_name = "game"
    length_name = "draws"
    columns: ClassVar = {
        "cards": Column("int8"),
        "odd": Column("bool"),
        "place": Column("int8", missing_if_0=True),
        "draws": Column("int32"),
    }

    def __post_init__(self) -> None:
        super().__post_init__()
        players = self.players
        first_draw = checks.whole("first_draw", self.first_draw, -players, players - 1)
        vars(self).update(first_draw=first_draw % players)
        if self.hands:
            if len(self.hands) != players:
                raise BadValue(f"there are {len(self.hands)} hands for {players} players")
            if (self.odd_card, self.pairs, self.deck) != ("queen", "rank", Deck()):
                raise BadValue(
                    "given hands are not dealt, so odd_card, pairs and deck do not apply"
                )
        elif len(self.pack) < players:
            raise BadValue(
                f"{players} players need at least {players} cards, but {self.deck} with "
                f"odd_card={self.odd_card!r} has {len(self.pack)}"
            )

    @property
    def description(self) -> tuple[str, ...]:
        """The game in plain words."""
        return "Old Maid", f"{self.players} players", *self.deck.description, *fields.phrases(self)

    @classmethod
    def from_hands(
        cls, hands: Any, *, first_draw: int = 0, draw_from: str = "right", event: str = "loses"
    ) -> Self:
        """Make the game that starts from a position.

        Parameters
        ----------
        hands : list of lists
            Each seat's cards, as any names or numbers. Two alike are a pair, as are q, Q and
            Queen, and exactly one card must be left over. An empty hand is a seat that is out.
        first_draw : int, default 0
            The seat that draws first or, if it is out, the next that is in.
        draw_from, event
            As for `OldMaid`.

        Examples
        --------
        >>> import cardstats as cs
        >>> cs.solve(cs.OldMaid.from_hands([["3", "7"], ["3", "7", "Q"]]), fractions=True).fractions
        (Fraction(1, 4), Fraction(3, 4))
        """
        hands = checked_hands("hands", checks.in_order("hands", hands))
        assert hands is not None
        return cls(len(hands), first_draw=first_draw, draw_from=draw_from, event=event, hands=hands)

    @cached_property
    def given_hands(self) -> tuple[tuple[Card, ...], ...]:
        """The cards that each seat starts with, if they are given and not dealt."""
        return cards_in(self.hands or ())

    @cached_property
    def pack(self) -> tuple[Card, ...]:
        """The cards in play."""
        if self.hands:
            return tuple(sorted(card for hand in self.given_hands for card in hand))
        return pack_of(self.deck, self.odd_card, self.pairs)

    @property
    def dealt(self) -> tuple[int, ...]:
        """The number of cards dealt to each seat."""
        if self.hands:
            return tuple(map(len, self.hands))
        return tuple(len(self.pack[seat :: self.players]) for seat in range(self.players))

    @property
    def opener(self) -> int:
        """The seat whose turn comes first. A turn is to offer, or with ``"left"`` to draw."""
        if self.draw_from == "left":
            return self.first_draw
        before = [(self.first_draw - step) % self.players for step in range(1, self.players + 1)]
        if self.hands:  # Whoever is named must draw first, so pass back over seats that are out.
            return next(seat for seat in before if without_pairs(self.given_hands[seat]))
        return before[0]

    @property
    def seats_per_trial(self) -> tuple[int, int]:
        """The fewest and most seats that can have the event in one game."""
        return 1, 1 if self.event == "loses" else self.players - 1

    def __repr__(self) -> str:
        if not self.hands:
            return fields.written(self)
        others = fields.keywords(self, players=self.players, hands=self.hands)
        return f"OldMaid.from_hands({', '.join([str(list(map(list, self.hands))), *others])})"

    def play(self, chance: Chance) -> OldMaidReplay:
        """Deal and play one game."""
        seats = range(self.players)
        if not (dealt := self.given_hands):
            shuffled = chance.deal(len(self.pack))
            dealt = tuple(tuple(shuffled[seat :: self.players]) for seat in seats)
        hands = list(map(without_pairs, dealt))
        kept = tuple(map(tuple, hands))

        draws: list[Draw] = []
        first_out = tuple(seat for seat in seats if not hands[seat])
        turn = self.opener
        while sum(map(bool, hands)) > 1 and not (first_out and self.event == "first_out"):
            turn = next_with_cards(hands, turn)
            neighbour = next_with_cards(hands, turn + 1)
            giver, drawer = (turn, neighbour) if self.draw_from == "right" else (neighbour, turn)
            hands[giver].sort()
            card = hands[giver].pop(chance.below(len(hands[giver])))
            partner = take(hands[drawer], card)
            emptied = tuple(seat for seat in (giver, drawer) if not hands[seat])
            draws.append(Draw(giver, drawer, card, partner, emptied))
            first_out = first_out or emptied[:1]
            turn = neighbour

        counted = first_out if self.event == "first_out" else (next_with_cards(hands, 0),)
        return OldMaidReplay(self.event, dealt, kept, tuple(draws), counted)


def without_pairs(cards: tuple[Card, ...]) -> list[Card]:
    """Return what is left of some cards once their pairs are discarded."""
    hand: list[Card] = []
    for card in cards:
        take(hand, card)
    return hand


def take(hand: list[Card], card: Card) -> Card | None:
    """Add a card to a hand, unless it makes a pair: then discard both, and return the partner."""
    partner = next((held for held in hand if held.group == card.group), None)
    if partner:
        hand.remove(partner)
    else:
        hand.append(card)
    return partner


def next_with_cards(hands: list[list[Card]], seat: int) -> int:
    """Return this seat if it has cards, or else the next that has."""
    round_the_table = (each % len(hands) for each in range(seat, seat + len(hands)))
    return next(each for each in round_the_table if hands[each])
