"""The pack."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

from cardstats import checks, fields
from cardstats.errors import BadType, BadValue

MOST_CARDS, MOST_RANKS = 208, 26
USUAL_NAMES = ("A", *map(str, range(2, 11)), "J", "Q", "K")
IN_FULL = {"A": "ace", "J": "jack", "Q": "queen", "K": "king"}


class Rank(int):
    """A whole number that is known to be a rank, and not a card's name."""


class _Numeral(str):
    """A card's name that was given as a whole number."""


def spelled(name: str) -> str:
    """Return a name in the form in which q, Q and Queen are alike."""
    return IN_FULL.get(name.strip().upper(), name.strip().casefold())


def said(name: str) -> str:
    """Write a card's name as it is said: "a 7", "an ace"."""
    name = IN_FULL.get(name, name)
    return f"{'an' if name[0].lower() in 'aeiou8' or name in ('11', '18') else 'a'} {name}"


def _checked_names(field: str, given: Any) -> tuple[str, ...] | None:
    if given is None:
        return None
    names = fields.words(given) if isinstance(given, str) else checks.in_order(field, given)
    for name in names:
        if type(name) is not int and not (isinstance(name, str) and name.isprintable() and name):
            raise BadType(f"a card's name must be a word or a whole number, not {name!r:.60}")
    checks.whole("the number of names", len(names), 2, MOST_RANKS)
    spellings = [spelled(str(name)) for name in names]
    if twice := [name for name in spellings if spellings.count(name) > 1]:
        raise BadValue(f"each rank needs a name of its own, but {twice[0]} is listed twice")
    return tuple(
        _Numeral(name) if isinstance(name, int | _Numeral) else str(name) for name in names
    )


@dataclass(frozen=True, repr=False)
class Deck:
    """A pack with one card of every rank in every suit.

    Parameters
    ----------
    ranks : int, default 13
        From 2 to 26. Ranks count from 1 (the ace, low) to `ranks` (the king).
    suits : int, default 4
        From 1 to 16, for at most 208 cards. Two packs together have 8 suits.
    names : list of str, optional
        A name for each rank. `named` explains them.

    Examples
    --------
    >>> import cardstats as cs
    >>> cs.Deck(10, 4).size
    40
    """

    ranks: int = fields.whole("Ranks in the pack.", 13, 2, MOST_RANKS)
    suits: int = fields.whole("Suits in the pack; 8 is two packs.", 4, 1, 16)
    _: KW_ONLY
    names: tuple[str, ...] | None = fields.checked(
        "The ranks' names, from the lowest.",
        _checked_names,
        example='"7 8 9 10 J Q K A"',
        parse=fields.words,
    )

    def __post_init__(self) -> None:
        fields.check_fields(self)
        if self.names and len(self.names) != self.ranks:
            raise BadValue(f"there are {len(self.names)} names for {self.ranks} ranks")
        if self.names == USUAL_NAMES:
            vars(self).update(names=None)
        if self.size > MOST_CARDS:
            raise BadValue(
                f"a deck may have at most {MOST_CARDS} cards, "
                f"not {self.size} (ranks={self.ranks}, suits={self.suits})"
            )

    @classmethod
    def named(cls, names: str | Sequence[str], suits: int = 4) -> Self:
        """Make a pack whose ranks have these names, from the lowest up.

        Wherever a card is asked for, a string is then a name, and an int is still a rank from 1.
        But an int that is among `names`, and is not that card's rank, is refused as ambiguous.
        "King" in a rule means the top rank.

        Examples
        --------
        >>> import cardstats as cs
        >>> piquet = cs.Deck.named("7 8 9 10 J Q K A")
        >>> piquet.size, piquet.name(1), piquet.rank_of("9")
        (32, '7', 3)
        """
        checked = _checked_names("names", names) or ()
        return cls(len(checked), suits, names=checked)

    @property
    def size(self) -> int:
        """The number of cards."""
        return self.ranks * self.suits

    def in_order(self) -> list[int]:
        """List the rank of every card, lowest first."""
        return [rank for rank in range(1, self.ranks + 1) for _ in range(self.suits)]

    def name(self, rank: int) -> str:
        """Write a rank as on the card. Without `names`, only a 13-rank pack has A, J, Q and K."""
        names = self.names or (USUAL_NAMES if self.ranks == len(USUAL_NAMES) else None)
        return names[rank - 1] if names else str(rank)

    def find(self, name: str) -> int | None:
        """Return the rank with this name, if there is one. Without `names`, its number will do."""
        for rank in range(1, self.ranks + 1):
            if spelled(name) in (spelled(self.name(rank)), None if self.names else str(rank)):
                return rank
        return None

    def rank_of(self, card: int | str, field: str = "card") -> Rank:
        """Return the rank of a card that is given by rank or by name."""
        if not isinstance(card, str):
            self.check_unambiguous(card, field)
            return Rank(checks.whole(field, card, 1, self.ranks))
        if rank := self.find(card):
            return Rank(rank)
        names = " ".join(map(self.name, range(1, self.ranks + 1)))
        raise BadValue(f"{field} must be one of this pack's cards ({names}), not {card!r}")

    def check_unambiguous(self, number: int, field: str) -> None:
        """Refuse a number that was given as one card's name, and is not that card's rank."""
        for rank, name in enumerate(self.names or (), 1):
            named = isinstance(name, _Numeral) and not isinstance(number, Rank)
            if named and int(name) == number != rank:
                raise BadValue(
                    f"{field}={number} is ambiguous: a whole number is a rank, but this pack's "
                    f"{name} is rank {rank}. Give the card's name as a string, such as '{name}'"
                )

    @property
    def description(self) -> tuple[str, ...]:
        """The pack in plain words, unless it is the usual one."""
        ranks = f"the ranks {' '.join(self.names)}" if self.names else f"{self.ranks} ranks"
        return () if self == Deck() else (f"a {self.size}-card pack of {ranks}",)

    def __repr__(self) -> str:
        if not self.names:
            return f"{type(self).__name__}(ranks={self.ranks}, suits={self.suits})"
        text = " ".join(self.names)
        names = text if tuple(fields.words(text)) == self.names else list(self.names)
        return f"Deck.named({names!r}, suits={self.suits})"
