"""Simulating a user's compiled function."""

from functools import lru_cache
from typing import Any

import numba
import numpy as np
from numpy import ndarray

from cardstats.engines import plain
from cardstats.engines.compiled.state import new_list, new_state
from cardstats.engines.compiled.translating import ONE, playing
from cardstats.engines.engine import Counted
from cardstats.games.chance import MOST_DRAWS, Endless
from cardstats.games.own_game.rules import OwnGame
from cardstats.mistakes import BadValue
from cardstats.streams.bits import count_bits

CHECKED_TRIALS = 32  # The start of a run is also played in Python, to see that the two agree.


def batch(game: OwnGame) -> int:
    """Any number of trials plays as well as any other."""
    return 1


def prepare(game: OwnGame, seed: int, start: int, stop: int) -> None:
    """Compile the game, and refuse it if that has changed how it plays."""
    stop = min(stop, start + CHECKED_TRIALS)
    for trial in range(start, stop):
        fast, slow = (engine(game, seed, trial, trial + 1).joint for engine in (count, plain.count))
        if not np.array_equal(fast, slow):
            raise BadValue(
                f"trial {trial} of seed {seed} comes out differently once {game} is compiled, as "
                "it can if a whole number passes 64 bits; leave out compiled=True"
            )


def count(game: OwnGame, seed: int, start: int, stop: int) -> Counted:
    """Return the pair counts of trials `start` to `stop` - 1."""
    return Counted(_played(game, seed, start, stop, np.zeros((game.players, 0), np.uint8)))


def events(game: OwnGame, seed: int, start: int, stop: int) -> ndarray:
    """Return 1 for each seat and trial in which the seat had the event."""
    marks = np.zeros((game.players, stop - start), np.uint8)
    _played(game, seed, start, stop, marks)
    return marks


def _played(game: Any, seed: int, start: int, stop: int, marks: ndarray) -> ndarray:
    """Return pair counts, and fill in `marks` if it has room."""
    state, joint = new_state(game, seed), np.zeros((game.players, game.players), np.int64)
    counter = _counter(playing(game.play))
    try:
        counter(state, start, stop, joint, marks)
    except Exception as error:
        trial = int(state["trial"][0])
        where = f"trial {trial} of seed {seed}"
        if state["draws"][0] > MOST_DRAWS:
            raise Endless(f"{where} drew {MOST_DRAWS:,} times, and seems never to end") from None
        error.add_note(f"This was raised in {where} of {game}.")
        failure = error
    else:
        return joint
    plain.count(game, seed, trial, trial + 1)  # Python's own error is the clearer, if it has one.
    raise failure


@lru_cache(maxsize=32)
def _counter(play: Any) -> Any:
    @numba.njit(nogil=True)
    def counter(state: ndarray, start: int, stop: int, joint: ndarray, marks: ndarray) -> int:
        # A thread's cache of small blocks can hold some from another thread's heap. Lists that grow
        # in those would queue for that heap's lock, so take them all out of use until the end.
        set_aside = [new_list(length // 8) for length in range(1024)]
        for trial in range(start, stop):
            firsts = seats = play(state[0], trial)
            while firsts:
                first, seconds = count_bits((firsts & -firsts) - ONE), seats
                if marks.size:
                    marks[first, trial - start] = 1
                while seconds:
                    joint[first, count_bits((seconds & -seconds) - ONE)] += 1
                    seconds &= seconds - ONE
                firsts &= firsts - ONE
        return len(set_aside)

    return counter
