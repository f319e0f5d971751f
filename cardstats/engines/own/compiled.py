"""Simulating and solving a user's compiled function, as `plain` and `enumeration` do in Python."""

import random
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any, TypeVar

import numba
import numpy as np
from numpy import ndarray

from cardstats.engines.contracts import Counted, Events, Simulator
from cardstats.engines.generic.enumeration import (
    SIZE_CHECKS,
    Endings,
    EndingsSolver,
    Enumerator,
    PathChance,
    check_size,
    estimated_paths,
    follow,
)
from cardstats.engines.generic.plain import PlainSimulator
from cardstats.engines.own.compiled_chance import new_state, next_path
from cardstats.engines.own.compiled_trials import begin_with, compiled_columns, played
from cardstats.engines.own.compiler import Inexact, own_part, playing, values_for
from cardstats.errors import BadValue
from cardstats.games.chance import MOST_DRAWS, Endless
from cardstats.games.knockout import Knockout
from cardstats.games.own.game import OwnGame
from cardstats.games.playable import each_trial
from cardstats.progress import progress_bar
from cardstats.threads import interruptibly

# Trials or paths that are also played in Python, to see that the two agree. A game that is run
# again and again, as by `settle`, has only a few more checked each time.
CHECKED, CHECKED_AGAIN, MOST_CHECKING_SECONDS = 3000, 32, 5.0
CAUSES = (
    "compiled whole numbers overflow at 64 bits, sets have another order, and floats can round "
    "differently, as in sums and round()"
)
Played = TypeVar("Played")


def _differs(game: OwnGame | Knockout, where: str, causes: object = CAUSES) -> BadValue:
    return BadValue(
        f"{where} comes out differently once {game} is compiled: {causes}. "
        "Avoid that, or leave out compiled=True"
    )


def _in_time(results: Iterable[Played]) -> list[Played]:
    """List as many trials or paths as there is time to play in Python."""
    deadline, kept = time.monotonic() + MOST_CHECKING_SECONDS, []
    for each in results:
        kept.append(each)
        if time.monotonic() > deadline:
            break
    return kept


@dataclass(frozen=True)
class CompiledSimulator(Simulator):
    """Plays a user's function through numba, alone or as the hand of a whole game."""

    game: OwnGame | Knockout

    def prepare(self, seed: int, start: int, stop: int) -> None:
        """Compile the game, and refuse it if that has changed how it plays."""
        game, probes = self.game, own_part(self.game).probes
        playing(game)
        if start == stop:
            return
        hands = _hands_in_a_trial(game)
        wanted = max(CHECKED_AGAIN, (CHECKED - (probes.compared if probes else 0)) // hands)
        trials = range(start, stop, max(1, (stop - start) // wanted))[:wanted]
        slow = _in_time(seats for seats, _ in each_trial(game, seed, trials, game.seats_and_length))
        trials = trials[: len(slow)]
        _, trace = interruptibly(_played, game, seed, trials, True)
        for trial, seats, fast in zip(trials, slow, trace.marks.tolist(), strict=True):
            if seats != tuple(seat for seat, mark in enumerate(fast) if mark):
                raise _differs(game, f"trial {trial} of seed {seed}")
        if probes:
            probes.compared += len(trials) * hands

    def count(self, seed: int, start: int, stop: int) -> Counted:
        """Return the pair counts, and any lengths, of trials `start` to `stop` - 1."""
        counted, _ = _played(self.game, seed, range(start, stop), traced=False)
        return counted if self.game.length_name else Counted(counted.joint)

    def events(self, seed: int, start: int, stop: int) -> Events:
        """Return how each trial ended."""
        _, trace = _played(self.game, seed, range(start, stop), traced=True)
        marks = np.ascontiguousarray(trace.marks.T, np.uint8)
        return Events(marks, trace.lengths if self.game.length_name else None)

    def record(self, seed: int, start: int, stop: int) -> dict[str, ndarray]:
        """Return the columns of `records`, from compiled code if that gives what Python does."""
        game, probes = self.game, own_part(self.game).probes
        in_python = partial(PlainSimulator(game).record, seed, start)
        if stop - start <= CHECKED or not probes or probes.records_agree is False:
            return in_python(stop)
        columns = compiled_columns(game, seed, start, stop)
        if columns is not None and probes.records_agree is None:
            sample = in_python(start + CHECKED // _hands_in_a_trial(game))
            probes.records_agree = begin_with(columns, sample)
        return columns if columns is not None and probes.records_agree else in_python(stop)


def _hands_in_a_trial(game: OwnGame | Knockout) -> int:
    """Return roughly how often a trial calls the user's function, unless that loops."""
    return game.players - 1 if isinstance(game, Knockout) else 1


def _played(game: OwnGame | Knockout, seed: int, trials: range, traced: bool) -> Any:
    state = new_state(game, seed)
    compiled = partial(played, game, state, trials, traced)
    return explaining(game, state, compiled, lambda k: next(game.trials(seed, k, k + 1)))


def explaining(
    game: OwnGame | Knockout, state: ndarray, compiled: Callable[[], Any], in_python: Callable
) -> Any:
    """Call compiled code. If a trial fails, play that one `in_python`, whose error is clearer."""
    try:
        return compiled()
    except Exception as error:
        failure = error
    trial = int(state["trial"][0])
    where = f"trial {trial} of seed {state['seed'][0]}"
    if state["draws"][0] > MOST_DRAWS:
        raise Endless(f"{where} took {MOST_DRAWS:,} draws and cards, and seems never to end")
    failure.add_note(f"This was raised in {where} of {game}.")
    in_python(trial)
    raise _differs(game, where, failure) if isinstance(failure, Inexact) else failure


MOST_COMPILED_STEPS = 10**9
PATHS_AT_ONCE = 2**16  # Paths explored between one look at Ctrl-C and the next.
Sum = tuple[int, float, float]  # A mask of seats, a denominator, and the sum of their numerators.


@dataclass(frozen=True)
class CompiledEnumerator(EndingsSolver):
    """Plays a user's function through numba, once for each path."""

    game: OwnGame

    def endings(self, fractions: bool, progress: bool | None) -> tuple[Endings, float]:
        """Solve a game."""
        game = self.game
        state, rounded = new_state(game, exploring=True), False
        found: Any = Counter()
        for sums in explored_paths(game, state, _summed_paths, MOST_COMPILED_STEPS, progress):
            for seats, denominator, numerator in sums:
                found[seats] += Fraction(numerator) / Fraction(denominator or 1)
                rounded |= not denominator
        if fractions and rounded:
            return Enumerator(game).endings(fractions, progress)
        seats_in = {mask: tuple(s for s in range(game.players) if mask >> s & 1) for mask in found}
        return {seats_in[mask]: chance for mask, chance in found.items()}, 1.0


def explored_paths(
    game: OwnGame, state: ndarray, explore: Callable, most_steps: int, progress: bool | None
) -> Iterator[Any]:
    """Go down every path, and yield what `explore` finds in each batch."""
    expected = estimated_paths(game, most_steps)
    CompiledSimulator(game).prepare(0, 0, CHECKED)
    _check_paths(game)
    play, steps, checked = playing(game), 0, 0
    bar = progress_bar(progress, total=expected, desc="Solving", unit=" paths", unit_scale=True)
    with bar:
        while state["given"][0] >= 0:
            found, paths, forks = _explored(game, state, explore, play, state, values_for(game))
            yield found
            steps += forks
            if steps > checked + most_steps / SIZE_CHECKS:
                path = state["branches"][0, : max(0, state["given"][0])].tolist()
                check_size(game, path, checked := steps, most_steps)
            bar.update(paths)


def _explored(game: OwnGame, state: ndarray, function: Any, *arguments: Any) -> Any:
    """Call something that goes down paths with this state, and explain any error."""
    try:
        return interruptibly(function, *arguments)
    except Exception as error:
        failure = error
    # Python's own error is the clearer, if it has one.
    follow(game, PathChance(game, state["branches"][0, : state["depth"][0]].tolist()))
    raise _differs(game, "a path", failure) if isinstance(failure, Inexact) else failure


def _check_paths(game: OwnGame) -> None:
    """Refuse a game if compiling has changed any of some paths, which are taken at random."""
    rng, state, play = random.Random(1), new_state(game, exploring=True), playing(game)
    chances = (PathChance(game, [], rng) for _ in range(CHECKED))
    slow = _in_time((chance, follow(game, chance).seats) for chance in chances)

    def agrees(chance: PathChance, seats: tuple[int, ...]) -> bool:
        state["given"] = depth = len(chance.branches)
        state["branches"][0, :depth] = chance.branches
        mask = play(state[0], 0, values_for(game))
        widths = state["widths"][0, : state["depth"][0]].tolist()
        return (mask, widths) == (sum(1 << seat for seat in seats), chance.widths)

    if not _explored(game, state, all, (agrees(*path) for path in slow)):
        raise _differs(game, "a path")


@numba.njit(nogil=True)
def _summed_paths(play: Any, state: ndarray, values: Any) -> tuple[list[Sum], int, int]:
    """Go down the next paths, and sum their numerators by their seats and denominator.

    Floats hold whole numbers exactly up to a point. Past it, the denominator is given as 0 and
    the sum is of rounded probabilities.
    """
    chance, sums, paths, forks = state[0], {(0, 1.0): 0.0}, 0, 0
    while paths < PATHS_AT_ONCE and chance.given >= 0:
        key, amount = (play(chance, 0, values), chance.denominator), chance.numerator
        if chance.rounded:
            key, amount = (key[0], 0.0), amount / chance.denominator
        sums[key] = sums.get(key, 0.0) + amount
        paths, forks = paths + 1, forks + chance.depth
        chance.given = next_path(chance.branches, chance.widths, chance.depth)
    return [(key[0], key[1], amount) for key, amount in sums.items()], paths, forks
