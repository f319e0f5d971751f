"""Seeds, and which trials of which seeds a tally covers."""

from bisect import bisect
from collections.abc import Iterable, Sequence
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np

from cardstats import checks
from cardstats.errors import BadType, BadValue

MOST_SEED = 2**64 - 1


class Run(NamedTuple):
    """Trials `start` up to but not including `stop`, of one seed."""

    seed: int
    start: int
    stop: int


def joined(runs: Iterable[tuple[int, int, int]]) -> tuple[Run, ...]:
    """Check runs, sort them and fuse those that touch, refusing any trial that is covered twice."""
    checked = []
    for seed, start, stop in runs:
        seed = checks.whole("seed", seed, 0, MOST_SEED)
        start = checks.whole("a run's start", start, 0, checks.LAST_TRIAL)
        stop = checks.whole("a run's stop", stop, start + 1, checks.LAST_TRIAL + 1)
        checked.append(Run(seed, start, stop))
    return merged((), sorted(checked))


def merged(runs: Sequence[Run], more: Sequence[Run]) -> tuple[Run, ...]:
    """Do the same for more runs beside some that are already `joined`, without going over those."""
    fused = list(runs)
    for run in more:
        place = bisect(fused, run)
        fused.insert(place, run)
        for first in place, place - 1:
            if 0 <= first < len(fused) - 1:
                fused[first : first + 2] = _fused(fused[first], fused[first + 1])
    return tuple(fused)


def _fused(first: Run, second: Run) -> list[Run]:
    if first.seed != second.seed or first.stop < second.start:
        return [first, second]
    if second.start < first.stop:
        raise BadValue(
            f"the tallies share trials {second.start:,} to {min(first.stop, second.stop) - 1:,} of "
            f"seed {first.seed}, which would be counted twice; use another seed or another start"
        )
    return [first._replace(stop=second.stop)]


def covers(runs: Sequence[Run], run: Run) -> bool:
    """Say whether some `joined` runs include all the trials of another."""
    place = bisect(runs, (run.seed, run.start), key=lambda each: each[:2])
    return place > 0 and runs[place - 1].seed == run.seed and run.stop <= runs[place - 1].stop


def seed_from(rng: Any) -> int:
    """Return a 64-bit int as it is, and draw one seed from anything else that numpy accepts."""
    if isinstance(rng, Integral) and int(rng) <= MOST_SEED:
        return checks.whole("the seed", rng, 0, MOST_SEED)
    try:
        generator = np.random.default_rng(rng)
    except (TypeError, ValueError):
        raise BadType(f"rng must be an int, a numpy Generator or None, not {rng!r}") from None
    return int(generator.integers(2**53))  # So that every JSON reader holds it exactly.


def whole_seed(seed: Any) -> int:
    """Return the seed that this whole number gives as `rng`."""
    return (
        seed_from(seed) if isinstance(seed, Integral) else checks.whole("seed", seed, 0, MOST_SEED)
    )
