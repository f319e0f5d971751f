"""Solving a user's compiled function, by going down every path as `enumeration` does."""

from collections import Counter
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numba
from numpy import ndarray

from cardstats.engines import enumeration
from cardstats.engines.compiled import counting
from cardstats.engines.compiled.state import new_state, next_path
from cardstats.engines.compiled.translating import playing
from cardstats.engines.paths import PathChance, estimated_paths, follow
from cardstats.progress import progress_bar
from cardstats.results.chances import Chances
from cardstats.threads import DaemonPool

MOST_STEPS = 10**9
CHUNK = 2**16  # Paths explored between one look at Ctrl-C and the next.
EXACT_FLOATS = 2.0**53


def chances(game: Any, joint: bool, fractions: bool, progress: bool | None) -> Chances:
    """Solve a game."""
    expected = estimated_paths(game, MOST_STEPS)
    counting.prepare(game, 0, 0, counting.CHECKED_TRIALS)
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
            enumeration.check_steps(game, steps, MOST_STEPS)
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
        while paths < CHUNK and chance.given >= 0:
            key, amount = (play(chance, 0), chance.denominator), chance.numerator
            if chance.rounded or chance.denominator >= EXACT_FLOATS:
                key, amount = (key[0], 0.0), amount / chance.denominator
            sums[key] = sums.get(key, 0.0) + amount
            paths, forks = paths + 1, forks + chance.depth
            next_path(chance)
        return [(key[0], key[1], amount) for key, amount in sums.items()], paths, forks

    return explore
