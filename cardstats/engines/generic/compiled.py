"""Simulating and solving a user's compiled function, as `plain` and `enumeration` do in Python."""

from collections import Counter
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numba
import numpy as np
from numpy import ndarray

from cardstats.compiling import count_bits
from cardstats.engines.contracts import Counted
from cardstats.engines.generic import enumeration, plain
from cardstats.engines.generic.compiled_chance import new_list, new_state, next_path
from cardstats.engines.generic.compiler import ONE, playing
from cardstats.engines.generic.enumeration import PathChance, estimated_paths, follow
from cardstats.errors import BadValue
from cardstats.games.chance import MOST_DRAWS, Endless
from cardstats.games.own_game import OwnGame
from cardstats.progress import progress_bar
from cardstats.results.chances import Chances
from cardstats.threads import DaemonPool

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


MOST_COMPILED_STEPS = 10**9
PATHS_AT_ONCE = 2**16  # Paths explored between one look at Ctrl-C and the next.
EXACT_FLOATS = 2.0**53


def chances(game: Any, joint: bool, fractions: bool, progress: bool | None) -> Chances:
    """Solve a game."""
    expected = estimated_paths(game, MOST_COMPILED_STEPS)
    prepare(game, 0, 0, CHECKED_TRIALS)
    state, explore = new_state(game, exploring=True), _explorer(playing(game.play))
    found: Any = Counter()
    steps, rounded = 0, False
    bar = progress_bar(progress, total=expected, desc="Solving", unit=" paths", unit_scale=True)
    with bar, DaemonPool(1) as pool:
        while state["given"][0] >= 0:
            try:
                sums, paths, forks = pool.submit(explore, state).result()
            except Exception as error:
                failure = error
                break
            for seats, denominator, numerator in sums:
                found[seats] += Fraction(numerator) / Fraction(denominator or 1)
                rounded |= not denominator
            steps += forks
            enumeration.check_steps(game, steps, MOST_COMPILED_STEPS)
            bar.update(paths)
    if state["given"][0] >= 0:  # Python's own error is the clearer, if it has one.
        follow(game, PathChance(game, state["branches"][0, : state["depth"][0]].tolist()))
        raise failure
    if fractions and rounded:
        return enumeration.chances(game, joint, fractions, progress)
    seats_in = {mask: tuple(s for s in range(game.players) if mask >> s & 1) for mask in found}
    endings = {seats_in[mask]: chance for mask, chance in found.items()}
    return enumeration.as_chances(game, endings, joint, fractions)


@lru_cache(maxsize=32)
def _explorer(play: Any) -> Any:
    @numba.njit(nogil=True)
    def explore(state: ndarray) -> tuple[list[tuple[int, float, float]], int, int]:
        """Go down the next paths, and sum their numerators by their seats and denominator.

        Floats hold whole numbers exactly up to a point. Past it, the denominator is given as 0 and
        the sum is of rounded probabilities.
        """
        chance, sums, paths, forks = state[0], {(numba.uint64(0), 1.0): 0.0}, 0, 0
        while paths < PATHS_AT_ONCE and chance.given >= 0:
            key, amount = (play(chance, 0), chance.denominator), chance.numerator
            if chance.rounded or chance.denominator >= EXACT_FLOATS:
                key, amount = (key[0], 0.0), amount / chance.denominator
            sums[key] = sums.get(key, 0.0) + amount
            paths, forks = paths + 1, forks + chance.depth
            next_path(chance)
        return [(key[0], key[1], amount) for key, amount in sums.items()], paths, forks

    return explore
