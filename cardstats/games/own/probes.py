"""The *probes*: fixed trials that show how a user's game behaves, and whether that ever changes."""

from collections.abc import Hashable, Iterable
from functools import lru_cache
from typing import Any

from cardstats.errors import BadValue
from cardstats.games.chance import USE_AGAIN
from cardstats.games.own.copies import USE_CHANCE, LeftOut
from cardstats.games.own.fingerprints import SAME_CODE, hashed
from cardstats.games.playable import Independent
from cardstats.games.seeded_chance import BatchedChance
from cardstats.streams.batch import Batch

SEED, MOST_TRIALS, MOST_DRAWS = 0, 200, 20_000  # Saved fingerprints depend on these numbers.
EVERY = 64  # During a run, one probe is played again after this many trials.
UNREPEATABLE = (
    "plays one trial in different ways. If it remembers earlier trials, play all that depends on "
    f"them in one trial, and {USE_AGAIN}. If it draws its own random numbers, {USE_CHANCE}"
)
Outcome = tuple[Any, int]  # A probe's seats or the name of its error, and its number of draws.


class CutShort(Exception):
    """A probe has gone on for too long to count in the fingerprint."""


class _ImpatientChance(BatchedChance):
    """Stops a long probe, since `solve` can take a game whose trials last millions of rounds."""

    def again(self, state: Hashable) -> None:
        if self.draws > MOST_DRAWS:
            raise CutShort
        super().again(state)


@lru_cache(maxsize=4)
def _luck(pack: tuple[int, ...]) -> Batch:
    return Batch(SEED, range(MOST_TRIALS), pack)


def _outcome(game: Independent, number: int, may_cut_short: bool) -> Outcome:
    new_chance = _ImpatientChance if may_cut_short else BatchedChance
    chance = new_chance(game.players, _luck(tuple(game.pack)), number)
    try:
        return game.seats_and_length(chance)[0], chance.draws
    except LeftOut:
        raise
    except Exception as error:  # The run itself will report it, with the user's own seed.
        return type(error).__name__, chance.draws


class Probes:
    """How each probe of a game first came out.

    `behaviour` is a hash of their results, and `due_in` counts down the trials to `check_next`.
    """

    compared = 0  # Further trials, which have been compared with compiled code.
    records_agree: bool | None = None  # Whether that code gave Python's `records`, once tried.

    def __init__(self, game: Independent) -> None:
        self._outcomes: list[Outcome] = []
        self.due_in, self._latest = EVERY, 0
        draws, results = 0, []
        while len(self._outcomes) < MOST_TRIALS and draws <= MOST_DRAWS:
            result, drawn = _outcome(game, len(self._outcomes), may_cut_short=True)
            self._outcomes.append((result, drawn))
            if (draws := draws + drawn) <= MOST_DRAWS:
                results.append(result)
        self.behaviour = hashed(results)
        # In the same order, a memory that repeats, such as a moving dealer, could match by luck.
        self._check(game, reversed(range(len(self._outcomes))), UNREPEATABLE)

    def check_next(self, game: Independent) -> None:
        """Play one probe again, to see that a run has not changed the game."""
        self.due_in, self._latest = EVERY, (self._latest + 1) % len(self._outcomes)
        if self._was_cut_short(self._latest):  # A run of such long trials has time to finish it.
            self._outcomes[self._latest] = _outcome(game, self._latest, may_cut_short=False)
        self._check(game, [self._latest], UNREPEATABLE)

    def check_on_arrival(self, game: Independent) -> None:
        """Refuse a fresh copy of the game that plays differently in this process."""
        problem = f"was sent to another process, where {SAME_CODE}"
        self._check(game, range(len(self._outcomes)), problem)

    def _was_cut_short(self, number: int) -> bool:
        return bool(self._outcomes[number][0] == CutShort.__name__)

    def _check(self, game: Independent, numbers: Iterable[int], problem: str) -> None:
        for number in numbers:
            if _outcome(game, number, self._was_cut_short(number)) != self._outcomes[number]:
                raise BadValue(f"{game} {problem}")
