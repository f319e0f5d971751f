"""Where a game gets its cards and its luck."""

from collections.abc import Callable, Hashable, Mapping, Sequence, Set
from operator import index
from typing import Any

from cardstats.errors import BadType, BadValue
from cardstats.streams.philox import WORD

MOST_DRAWS = 10**6  # A trial that takes more draws and cards than this is taken never to end.
USE_AGAIN = "pass the state on with chance.again(state)"
RETURN_AGAIN = "end the round with: return chance.again(state)"
MOST_OPTIONS = 100
Sees = tuple[int, ...]
Choice = tuple[int, Sees, int, int]  # A seat, what it saw, its options, and the move that it made.
# Maps a seat, what it sees and its options to each move's chance if no higher one is made.
Policy = Callable[[int, Sees, int], Sequence[float]]


class Chance:
    """The one source of luck in a trial. A game that uses nothing else can be replayed and solved.

    Attributes
    ----------
    players : int
        The number of seats.
    left : list
        The cards that are still in the pack.
    onward : tuple
        The state that `again` was given, alone in a tuple, until the next round begins.
    policy : function
        How the players choose. A game that calls `choose` sets it.
    chosen : list
        Each choice that has been made.
    """

    policy: Policy
    most_draws = MOST_DRAWS

    def __init__(self, players: int, pack: Sequence[Any]) -> None:
        self.players = players
        self._pack, self.left = pack, list(pack)
        # Each draw and card uses up the allowance. Calls of `below` are counted apart, for speed.
        self._allowance, self._belows, self._cards = self.most_draws, 0, 0
        self.onward: tuple[Hashable, ...] = ()
        self.chosen: list[Choice] = []

    @property
    def draws(self) -> int:
        """The number of calls so far, other than notes."""
        return self.most_draws - self._allowance + self._belows - self._cards

    @property
    def cards_left(self) -> int:
        """The number of cards that are still in the pack."""
        return len(self.left)

    def deal(self, n: int) -> list[Any]:
        """Return the next `n` cards from the pack, as a new list."""
        n = _whole("deal", n)
        if not 0 <= n <= len(self.left):
            raise BadValue(
                f"deal({n}) needs that many cards, but the pack has {len(self.left)} left; "
                "shuffle() gathers them all again"
            )
        self._cards += n
        self._spend(1 + n)
        return self._deal(n)

    def shuffle(self) -> None:
        """Gather all the cards into the pack again."""
        self._spend(1)
        self.left = list(self._pack)

    def below(self, n: int) -> int:
        """Return a whole number from 0 to `n` - 1, each as likely as the others."""
        n = _whole("below", n)
        if not 1 <= n <= WORD:
            raise BadValue(f"below needs a number from 1 to 2**32, not {n}")
        self._belows += 1
        self._spend(0)
        return self._below(n)

    def toss(self, p: float) -> bool:
        """Return True with chance `p`."""
        if not 0 <= p <= 1:
            raise BadValue(f"toss needs a chance from 0 to 1, not {p}")
        self._spend(1)
        return self._toss(p)

    def choose(self, seat: int, sees: Sees, options: int = 2) -> int:
        """Return the move, from 0 to `options` - 1, of a seat that goes by what it `sees`."""
        try:
            if not isinstance(sees, tuple):
                raise TypeError
            seat, sees, options = index(seat), tuple(map(index, sees)), index(options)
        except TypeError:
            raise BadType(
                "choose needs a seat, a tuple of whole numbers such as (held,), and a number of "
                f"options, not {seat!r:.60}, {sees!r:.60} and {options!r:.60}"
            ) from None
        if not (0 <= seat < self.players and 1 <= options <= MOST_OPTIONS):
            raise BadValue(
                f"choose needs a seat from 0 to {self.players - 1} and 1 to {MOST_OPTIONS} "
                f"options, not seat {seat} and {options}"
            )
        self._spend(1)
        tosses, move = self.policy(seat, sees, options), 0
        # The number of tosses is fixed, so that later luck does not depend on the strategy.
        for option in range(options - 1, 0, -1):
            if self._toss(0 if move else tosses[option]):
                move = option
        self.chosen.append((seat, sees, options, move))
        return move

    def again(self, state: Hashable) -> None:
        """Play on, by having the function called again with `state`. Return what this returns."""
        if self.onward:
            raise BadValue(f"again was called twice in one round; {RETURN_AGAIN}")
        try:
            hash(state)
        except TypeError:
            raise BadType(
                f"again needs a state that cannot change, such as a number or a tuple, "
                f"not {state!r:.60}"
            ) from None
        self._spend(1)
        self.onward = (state,)

    def note(self, name: str, values: Sequence[Any] | Mapping[int, Any]) -> None:
        """Keep a value for each seat, for `records` and `replay`. A name's latest values stand."""
        if type(name) is not str or type(values) is not list or len(values) != self.players:
            values = self._by_seat(name, values)
        self._note(name, values)

    def _by_seat(self, name: str, values: Sequence[Any] | Mapping[int, Any]) -> list[Any]:
        if not isinstance(name, str) or not hasattr(values, "__len__") or isinstance(values, Set):
            raise BadType(
                f"note needs a name and a list of values, not {name!r} and {values!r:.60}"
            )
        if len(values) != self.players:
            raise BadValue(
                f"note({name!r}) needs a value for each of {self.players} seats, not {len(values)}"
            )
        if isinstance(values, Mapping):
            if set(values) != set(range(self.players)):
                raise BadValue(f"note({name!r}) needs seats as its keys, not {list(values)!r:.60}")
            values = [values[seat] for seat in range(self.players)]
        return list(values)

    def _note(self, name: str, values: list[Any]) -> None:
        """Only a `RecordedChance` has any use for a note."""

    def _spend(self, draws_and_cards: int) -> None:
        self._allowance -= draws_and_cards
        if self._allowance < self._belows:
            raise Endless(f"it took {self.most_draws:,} draws and cards, and seems never to end")

    def _deal(self, n: int) -> list[Any]:
        raise NotImplementedError

    def _below(self, n: int) -> int:
        raise NotImplementedError

    def _toss(self, p: float) -> bool:
        raise NotImplementedError


class Endless(BadValue):
    """A trial goes on and on."""


def _whole(method: str, n: Any) -> int:
    try:
        return index(n)
    except TypeError:
        raise BadType(f"{method} needs a whole number, not {n!r:.60}") from None
