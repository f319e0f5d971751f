"""Where a game gets its cards and its luck."""

from collections.abc import Sequence
from operator import index
from typing import Any

from cardstats.errors import BadType, BadValue
from cardstats.streams.philox import CHOICES, DRAWS, MORE_CHOICES, WORD, WORDS_PER_STAGE, Stream

MOST_DRAWS = 10**8  # A trial that calls on chance more often than this is taken never to end.


class Chance:
    """The one source of luck in a trial. A game that uses nothing else can be replayed and solved.

    Attributes
    ----------
    players : int
        The number of seats.
    """

    most_draws = MOST_DRAWS

    def __init__(self, players: int, pack: Sequence[Any]) -> None:
        self.players = players
        self._pack, self._left, self._draws = pack, list(pack), 0
        self.notes: dict[str, list[Any]] = {}

    def deal(self, n: int) -> list[Any]:
        """Return the next `n` cards from the pack, as a new list."""
        n = _whole("deal", n)
        if not 0 <= n <= len(self._left):
            raise BadValue(
                f"deal({n}) needs that many cards, but the pack has {len(self._left)} left; "
                "shuffle() gathers them all again"
            )
        self._count_a_draw()
        return self._deal(n)

    def shuffle(self) -> None:
        """Gather all the cards into the pack again."""
        self._count_a_draw()
        self._left = list(self._pack)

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

    def note(self, name: str, values: Sequence[Any]) -> None:
        """Keep a value for each seat, for `records` and `replay`. A name's latest values stand."""
        if not isinstance(name, str) or not hasattr(values, "__len__"):
            raise BadType(
                f"note needs a name and a list of values, not {name!r} and {values!r:.60}"
            )
        if len(values) != self.players:
            raise BadValue(
                f"note({name!r}) needs a value for each of {self.players} seats, not {len(values)}"
            )
        self.notes[name] = list(values)

    def _count_a_draw(self) -> None:
        self._draws += 1
        if self._draws > self.most_draws:
            raise Endless(f"it drew {self.most_draws:,} times in one trial, and seems never to end")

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
        cards, self._card_words = self._stream.take(self._left, n, self._card_words)
        return cards

    def _below(self, n: int) -> int:
        stage, number = divmod(self._belows, 4)
        self._belows += 1
        return self._stream._replace(stage=stage).indexes(DRAWS, number, [n])[0]

    def _toss(self, p: float) -> bool:
        if self._tosses < WORDS_PER_STAGE:
            word = self._stream.word(CHOICES, self._tosses)
            self._tosses += 1
        else:
            stage, number = divmod(self._more_tosses, 4)
            word = self._stream._replace(stage=stage).word(MORE_CHOICES, number)
            self._more_tosses += 1
        return word < round(p * WORD)
