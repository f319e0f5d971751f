"""A table's seats: what each is called, and which one deals."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from cardstats import checks
from cardstats.results.escaping import printable

DEALER_MARK = " (dealer)"
FIRST, OTHERS = "first", "others"  # The labels, if all that is known is who went first.


@dataclass(frozen=True)
class Seats:
    """Each seat's label, in playing order, and the seat that deals, if one is known to.

    Among tables of several sizes, seats may be counted back from the last, which is -1.
    """

    labels: tuple[str, ...]
    dealer: int | None = None

    @classmethod
    def numbered(cls, players: int, last_deals: bool = True) -> "Seats":
        """Return seats that have no names."""
        return cls(tuple(map(str, range(players))), players - 1 if last_deals else None)

    @classmethod
    def labelled(cls, labels: Sequence[str], last_deals: bool = False) -> "Seats":
        """Return some seats, of which the last deals if they are numbered from 0 and `last_deals`.

        A user's file, and so a saved run, names any other dealer by a mark on its label.
        """
        plain = cls(tuple(label.removesuffix(DEALER_MARK) for label in labels))
        marked = [seat for seat, label in enumerate(labels) if label.endswith(DEALER_MARK)]
        if marked:
            return replace(plain, dealer=marked[0])
        return plain if plain.named else cls.numbered(len(labels), last_deals)

    @property
    def named(self) -> bool:
        """Whether the labels are anything but 0, 1, 2 and so on."""
        return self.labels != Seats.numbered(len(self.labels)).labels

    @property
    def are_numbers(self) -> bool:
        """Whether the labels are numbers, from any start."""
        return all(label.isdecimal() for label in self.labels)

    def counted_from(self, first_seat: int) -> "Seats":
        """Number the seats from 0 or 1, unless they have names."""
        first = checks.whole("first_seat", first_seat, 0, 1)
        numbers = tuple(str(first + seat) for seat in range(len(self.labels)))
        return self if self.named else replace(self, labels=numbers)

    def label(self, seat: int) -> str:
        """Write a seat's label for a table, with the dealer's marked."""
        return printable(self.labels[seat]) + DEALER_MARK * (seat == self.dealer)

    def name(self, seat: int) -> str:
        """Name a seat in a sentence."""
        if seat < 0:
            last = "the last seat" if self.dealer is None else "the dealer"
            names = {-1: last, -2: "the second-to-last seat"}
            return names.get(seat, f"the seat {-1 - seat} places before {last}")
        label = printable(self.labels[seat])
        if seat == self.dealer:
            is_clear = label.isdecimal() or "dealer" in label.casefold()
            return "the dealer" if is_clear else f"{label}, the dealer,"
        if self.labels in [(FIRST,), (FIRST, OTHERS)]:
            return "the others" if seat else "the first player"
        return f"seat {label}" if label.isdecimal() else label

    def in_title(self, seat: int) -> str:
        """Name a seat in a title, by its place if that says more than its number."""
        is_before_dealer = self.dealer == len(self.labels) - 1 == seat + 1 >= 3
        return self.name(-2 if self.are_numbers and is_before_dealer else seat)

    def sentence(self, words: str) -> str:
        """Capitalise some words, unless they begin with a user's label."""
        names = tuple(printable(label) for label in self.labels if not label.isdecimal())
        return words if words.startswith(names) else words[0].upper() + words[1:]
