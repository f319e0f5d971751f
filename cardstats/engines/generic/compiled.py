"""Simulating and solving a user's compiled function, as `plain` and `enumeration` do in Python."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numba
import numpy as np
from numpy import ndarray

from cardstats.compiling import count_bits
from cardstats.engines.contracts import Counted, Simulator, Solver, Threads
from cardstats.engines.generic.compiled_chance import new_list, new_state, next_path
from cardstats.engines.generic.compiler import ONE, playing
from cardstats.engines.generic.enumeration import (
    Enumerator,
    PathChance,
    as_chances,
    check_steps,
    estimated_paths,
    follow,
)
from cardstats.engines.generic.plain import PlainSimulator
from cardstats.errors import BadValue
from cardstats.games.chance import MOST_DRAWS, Endless
from cardstats.games.own_game import OwnGame
from cardstats.progress import progress_bar
from cardstats.results.chances import Chances
from cardstats.threads import DaemonPool

CHECKED_TRIALS = 32  # The start of a run is also played in Python, to see that the two agree.


@dataclass(frozen=True)
class CompiledSimulator(Simulator):
    """Plays a user's function through numba."""

    game: OwnGame

    threads = Threads.DAEMON

    def prepare(self, seed: int, start: int, stop: int) -> None:
        """Compile the game, and refuse it if that has changed how it plays."""
        stop = min(stop, start + CHECKED_TRIALS)
        for trial in range(start, stop):
            engines = self, PlainSimulator(self.game)
            fast, slow = (engine.count(seed, trial, trial + 1).joint for engine in engines)
            if not np.array_equal(fast, slow):
                raise BadValue(
                    f"trial {trial} of seed {seed} comes out differently once {self.game} is "
                    "compiled, as it can if a whole number passes 64 bits; leave out compiled=True"
                )

    def count(self, seed: int, start: int, stop: int) -> Counted:
        """Return the pair counts of trials `start` to `stop` - 1."""
        no_marks = np.zeros((self.game.players, 0), np.uint8)
        return Counted(_played(self.game, seed, start, stop, no_marks))

    def events(self, seed: int, start: int, stop: int) -> ndarray:
        """Return 1 for each seat and trial in which the seat had the event."""
        marks = np.zeros((self.game.players, stop - start), np.uint8)
        _played(self.game, seed, start, stop, marks)
        return marks

    def record(self, seed: int, start: int, stop: int) -> dict[str, ndarray]:
        """Play in Python, since compiled code keeps no notes."""
        return PlainSimulator(self.game).record(seed, start, stop)


def _played(game: OwnGame, seed: int, start: int, stop: int, marks: ndarray) -> ndarray:
    """Return pair counts, and fill in `marks` if it has room."""
    state, joint = new_state(game, seed), np.zeros((game.players, game.players), np.int64)
    counter = _counter(playing(game.known))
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
    # Python's own error is the clearer, if it has one.
    PlainSimulator(game).count(seed, trial, trial + 1)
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


@dataclass(frozen=True)
class CompiledEnumerator(Solver):
    """Plays a user's function through numba, once for each path."""

    game: OwnGame

    def chances(self, joint: bool, fractions: bool, progress: bool | None) -> Chances:
        """Solve a game."""
        game = self.game
        expected = estimated_paths(game, MOST_COMPILED_STEPS)
        CompiledSimulator(game).prepare(0, 0, CHECKED_TRIALS)
        state, explore = new_state(game, exploring=True), _explorer(playing(game.known))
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
                check_steps(game, steps, MOST_COMPILED_STEPS)
                bar.update(paths)
        if state["given"][0] >= 0:  # Python's own error is the clearer, if it has one.
            follow(game, PathChance(game, state["branches"][0, : state["depth"][0]].tolist()))
            raise failure
        if fractions and rounded:
            return Enumerator(game).chances(joint, fractions, progress)
        seats_in = {mask: tuple(s for s in range(game.players) if mask >> s & 1) for mask in found}
        endings = {seats_in[mask]: chance for mask, chance in found.items()}
        return as_chances(game, endings, joint, fractions)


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
