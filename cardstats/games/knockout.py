"""`Knockout`: a whole game of Chase the Ace, in which hands repeat until one player is left."""

from collections.abc import Collection
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import ClassVar, NamedTuple

from cardstats import fields
from cardstats.errors import BadValue
from cardstats.games.chance import Chance
from cardstats.games.chase_the_ace.replay import HandReplay
from cardstats.games.chase_the_ace.rules import ChaseTheAce
from cardstats.games.playable import BaseGame, Column
from cardstats.results.wording import ending, listed


class Player(NamedTuple):
    """Someone still in the game."""

    seat: int
    lives: int


Survivors = tuple[Player, ...]  # In playing order, so the dealer is last.


@dataclass(frozen=True)
class KnockoutReplay:
    """A game. `tables` holds who was playing before each hand, and after the last."""

    event: str
    tables: tuple[Survivors, ...]
    hands: tuple[HandReplay, ...]
    seats: tuple[int, ...]

    @property
    def length(self) -> int:
        """The number of hands."""
        return len(self.hands)

    def columns(self) -> dict[str, list[int]]:
        """Return what `records` keeps, with 0 for a place that was not decided."""
        places, hands = [0] * len(self.tables[0]), [0] * len(self.tables[0])
        for table, after in pairwise(self.tables):
            still_in = {player.seat for player in after}
            for player in table:
                hands[player.seat] += 1
                if player.seat not in still_in:
                    places[player.seat] = len(after) + 1
        if len(self.tables[-1]) == 1:
            places[self.tables[-1][0].seat] = 1
        return {"place": places, "hands": hands}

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


MOST_LIVES = 100


@dataclass(frozen=True, repr=False)
class Knockout(BaseGame):
    """A whole game of Chase the Ace, with results by starting seat.

    Hands repeat among the seats that have lives left, and each loser of a hand loses a life.

    Parameters
    ----------
    hand : ChaseTheAce, default ChaseTheAce()
        The rules and the starting table. Its strategy sees the shrunken table, with seats counted
        from the current dealer, so it must cover every size.
    lives : int, default 1
        From 1 to 100.
    rotate : bool, default True
        Pass the deal to the left after every hand. Otherwise it passes only when the dealer is out.
    all_out : {"nobody", "redeal"}, default "nobody"
        If all who are left go out together, nobody wins; or no life is lost and the same dealer
        deals again. A hand that is dealt again still adds to the game's length.
    event : {"wins", "first_out"}, default "wins"
        With ``"first_out"`` the game ends at the first elimination.

    Examples
    --------
    >>> import cardstats as cs
    >>> cs.solve(Knockout(cs.ChaseTheAce(2)), fractions=True).fractions
    (Fraction(656, 1275), Fraction(6946, 16575))
    """

    hand: ChaseTheAce = fields.part(ChaseTheAce)
    _: KW_ONLY
    lives: int = fields.whole("Each player's lives.", 1, 1, MOST_LIVES)
    rotate: bool = fields.flag("Pass the deal after every hand.", True)
    all_out: str = fields.choice("If the last all go out.", "nobody", "redeal")
    event: str = fields.choice("What to count.", "wins", "first_out")

    trial_name = "game"
    length_name = "hands"
    columns: ClassVar = {"place": Column("int8", missing_if_0=True), "hands": Column("int32")}

    def __post_init__(self) -> None:
        super().__post_init__()
        try:
            self.hands  # noqa: B018 (making them checks the strategy)
        except BadValue as error:
            raise BadValue(
                f"a Knockout's table shrinks, so its strategy must cover 2 to {self.players} "
                f"players: {error}"
            ) from None

    @property
    def players(self) -> int:
        """The number of seats at the start."""
        return self.hand.players

    @cached_property
    def hands(self) -> dict[int, ChaseTheAce]:
        """The hand at every size of table that the game can pass through."""
        sizes = range(2 if self.event == "wins" else self.players, self.players + 1)
        return {size: replace(self.hand, players=size) for size in sizes}

    @property
    def seats_per_trial(self) -> tuple[int, int]:
        """The fewest and most seats that can have the event in one game."""
        most = self.hand.seats_per_trial[1]
        if self.event == "first_out":
            return 1, most
        return (0 if most > 1 and self.all_out == "nobody" else 1), 1

    @property
    def pack(self) -> list[int]:
        """The rank of every card."""
        return self.hand.pack

    def play(self, chance: Chance) -> KnockoutReplay:
        """Play hands until the game is over."""
        tables = [self.first_table()]
        hands: list[HandReplay] = []
        while (seats := self.outcome(tables[-1])) is None:
            hands.append(self.hands[len(tables[-1])].play(chance))
            tables.append(self.after_hand(tables[-1], hands[-1].seats))
            chance.shuffle()
        return KnockoutReplay(self.event, tuple(tables), tuple(hands), seats)

    def first_table(self) -> Survivors:
        """Seat the players."""
        return tuple(Player(seat, self.lives) for seat in range(self.players))

    def after_hand(self, table: Survivors, losers: Collection[int]) -> Survivors:
        """Take a life from the players at these places, and pass the deal."""
        lives = [player.lives - (place in losers) for place, player in enumerate(table)]
        left = tuple(Player(player.seat, n) for player, n in zip(table, lives, strict=True) if n)
        if not left and self.all_out == "redeal":
            return table
        # The next survivor on the dealer's left is first in the order, and the dealer plays last.
        return left[1:] + left[:1] if self.rotate or not lives[-1] else left

    def outcome(self, table: Survivors) -> tuple[int, ...] | None:
        """Return the seats that had the event, or None if the game goes on."""
        if self.event == "wins":
            return tuple(player.seat for player in table) if len(table) < 2 else None
        return tuple(sorted(set(range(self.players)) - {player.seat for player in table})) or None
