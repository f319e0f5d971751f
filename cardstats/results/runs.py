"""Which trials of which seeds a tally covers."""

from collections.abc import Iterable
from typing import NamedTuple

from cardstats import checks
from cardstats.mistakes import BadValue

MOST_SEED = 2**64 - 1


class Run(NamedTuple):
    """Trials `start` up to but not including `stop`, of one seed."""

    seed: int
    start: int
    stop: int


def joined(runs: Iterable[tuple[int, int, int]]) -> tuple[Run, ...]:
    """Sort runs and fuse those that touch, refusing any trial that is covered twice."""
    fused: list[Run] = []
    for seed, start, stop in sorted(runs):
        seed = checks.whole("seed", seed, 0, MOST_SEED)
        start = checks.whole("a run's start", start, 0, checks.LAST_TRIAL)
        stop = checks.whole("a run's stop", stop, start + 1, checks.LAST_TRIAL + 1)
        if fused and fused[-1].seed == seed and start <= fused[-1].stop:
            last = fused.pop()
            if start < last.stop:
                raise BadValue(
                    f"the tallies share trials {start:,} to {min(stop, last.stop) - 1:,} of seed "
                    f"{seed}, which would be counted twice; use another seed or another start"
                )
            start = last.start
        fused.append(Run(seed, start, stop))
    return tuple(fused)
