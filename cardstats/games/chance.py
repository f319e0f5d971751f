"""Where a game gets its cards and its luck."""

from collections.abc import Callable, Hashable, Mapping, Sequence, Set
from copy import deepcopy
from operator import index
from typing import Any, NamedTuple

from cardstats.errors import BadType, BadValue
from cardstats.streams.philox import CHOICES, DRAWS, MORE_CHOICES, WORD, WORDS_PER_STAGE, Stream

MOST_DRAWS = 10**6  # A trial that takes more draws and cards than this is taken never to end.
USE_AGAIN = "pass the state on with chance.again(state)"
RETURN_AGAIN = "end the round with: return chance.again(state)"
MOST_OPTIONS = 100
Sees = tuple[int, ...]
Choice = tuple[int, Sees, int, int]  # A seat, what it saw, its options, and the move that it made.
# Given the first three, a chance for each move: that it is made, if no higher move is.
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
    onward: tuple[Hashable, ...] = ()
    steps: Sequence["Call"] = ()  # Only a `RecordedChance` keeps any.

    def __init__(self, players: int, pack: Sequence[Any]) -> None:
        self.players = players
        self._pack, self.left = pack, list(pack)
        self.draws = self._cards = 0
        self.notes: dict[str, list[Any]] = {}
        self.chosen: list[Choice] = []

    def deal(self, n: int) -> list[Any]:
        """Return the next `n` cards from the pack, as a new list."""
        n = _whole("deal", n)
        if not 0 <= n <= len(self.left):
            raise BadValue(
                f"deal({n}) needs that many cards, but the pack has {len(self.left)} left; "
                "shuffle() gathers them all again"
            )
        self._cards += n
        self._count_a_draw()
        return self._deal(n)

    def shuffle(self) -> None:
        """Gather all the cards into the pack again."""
        self._count_a_draw()
        self.left = list(self._pack)

    def below(self, n: int) -> int:
        """Return a whole number from 0 to `n` - 1, each as likely as the others."""
        n = _whole("below", n)
        if not 1 <= n <= WORD:
            raise BadValue(f"below needs a number from 1 to 2**32, not {n}")
        self._count_a_draw()
        return self._below(n)

    def toss(self, p: float) -> bool:
        """Return True with chance `p`."""
        if not 0 <= p <= 1:
            raise BadValue(f"toss needs a chance from 0 to 1, not {p}")
        self._count_a_draw()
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
        self._count_a_draw()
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
        self._count_a_draw()
        self.onward = (state,)

    def note(self, name: str, values: Sequence[Any] | Mapping[int, Any]) -> None:
        """Keep a value for each seat, for `records` and `replay`. A name's latest values stand."""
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
        self._note(name, list(values))

    def _note(self, name: str, values: list[Any]) -> None:
        self.notes[name] = values

    def _count_a_draw(self) -> None:
        self.draws += 1
        if self.draws + self._cards > self.most_draws:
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


class SeededChance(Chance):
    """The luck of one trial of one seed. With `streams.philox`, this defines what a seed deals.

    Each shuffle begins a new stage. Cards and tosses take their purpose's words in order within the
    stage. `below`, and any toss past the stage's last word, take theirs four to a stage.
    """

    def __init__(
        self, players: int, pack: Sequence[Any], seed: int, trial: int, stage: int = 0
    ) -> None:
        super().__init__(players, pack)
        self._stream = Stream(seed, trial, stage)
        self._card_words = self._tosses = self._more_tosses = self._belows = 0

    def shuffle(self) -> None:
        """Gather all the cards into the pack again."""
        super().shuffle()
        self._stream = self._stream._replace(stage=self._stream.stage + 1)
        self._card_words = self._tosses = 0

    def _deal(self, n: int) -> list[Any]:
        cards, self._card_words = self._stream.take(self.left, n, self._card_words)
        return cards

    def _below(self, n: int) -> int:
        stage, number = divmod(self._belows, 4)
        self._belows += 1
        return self._stream._replace(stage=stage).indexes(DRAWS, number, [n])[0]

    def _toss(self, p: float) -> bool:
        stream, purpose, number = self._stream, CHOICES, self._tosses
        if number < WORDS_PER_STAGE:
            self._tosses += 1
        else:
            stage, number = divmod(self._more_tosses, 4)
            stream, purpose = stream._replace(stage=stage), MORE_CHOICES
            self._more_tosses += 1
        return bool(p) if p in (0, 1) else stream.word(purpose, number) < round(p * WORD)


class Call(NamedTuple):
    """A call on chance: the `method`, any `argument`, and the values that it `gave`."""

    method: str
    argument: Any
    gave: tuple[Any, ...]

    def __str__(self) -> str:
        call = self.argument if self.method == "note" else f"{self.method}({self.argument})"
        return f"{call}: {' '.join(map(str, self.gave))}" if self.gave else call


class RecordedChance(SeededChance):
    """The same luck, with a list of its `steps`, and with notes that later play cannot alter.

    A note gets back the user's own classes, which `originals` gives by the ids of their copies.
    """

    def __init__(
        self, players: int, pack: Sequence[Any], seed: int, trial: int, originals: dict[int, Any]
    ) -> None:
        super().__init__(players, pack, seed, trial)
        self.steps: list[Call] = []
        self._originals = originals

    def again(self, state: Hashable) -> None:
        """Play on, by having the function called again with `state`."""
        super().again(state)
        self.steps.append(Call("again", repr(state), ()))

    def choose(self, seat: int, sees: Sees, options: int = 2) -> int:
        """Return a seat's move, which is listed in place of its tosses."""
        earlier_steps = len(self.steps)
        super().choose(seat, sees, options)
        seat, sees, options, move = self.chosen[-1]
        asked = f"{seat}, {sees}" if options == 2 else f"{seat}, {sees}, {options}"
        self.steps[earlier_steps:] = [Call("choose", asked, (move,))]
        return move

    def shuffle(self) -> None:
        """Gather all the cards into the pack again."""
        super().shuffle()
        self.steps.append(Call("shuffle", "", ()))

    def _deal(self, n: int) -> list[Any]:
        cards = super()._deal(n)
        self.steps.append(Call("deal", n, tuple(cards)))
        return cards

    def _below(self, n: int) -> int:
        number = super()._below(n)
        self.steps.append(Call("below", n, (number,)))
        return number

    def _toss(self, p: float) -> bool:
        heads = super()._toss(p)
        self.steps.append(Call("toss", p, (heads,)))
        return heads

    def _note(self, name: str, values: list[Any]) -> None:
        if not set(map(type, values)) <= {bool, int, float, str}:
            values = deepcopy(values, dict(self._originals))
        super()._note(name, values)
        self.steps.append(Call("note", name, tuple(values)))
