"""Solving any small game exactly, by playing its definition down every path."""

from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from cardstats.engines.engine import Unsolvable
from cardstats.engines.paths import PathChance, estimated_paths, follow
from cardstats.engines.plain import by_pairs
from cardstats.games.playable import Playable
from cardstats.progress import progress_bar
from cardstats.results.chances import Chances

MOST_STEPS = 10**7  # Forks, added up over all the paths.
ESTIMATE_SLACK = 2  # A tree that proves this much over the limit is given up on.


def chances(game: Playable, joint: bool, fractions: bool, progress: bool | None) -> Chances:
    """Solve a game."""
    expected = estimated_paths(game, MOST_STEPS)
    # The paths' probabilities, as sums of numerators, by their ending, length and denominator.
    found: Counter[tuple[Any, ...]] = Counter()
    branches: list[int] | None = []
    steps = 0
    with progress_bar(progress, total=expected, desc="Solving", unit=" paths") as bar:
        while branches is not None:
            played = follow(game, chance := PathChance(game, branches))
            length = played.length if game.length_name else 0
            found[played.seats, length, chance.denominator] += chance.numerator
            branches = _next_path(chance.branches, chance.widths)
            steps += len(chance.widths)
            check_steps(game, steps, MOST_STEPS)
            bar.update()
    endings: Any = Counter()
    mean_length = Fraction(0)
    for (seats, length, denominator), numerator in found.items():
        endings[seats] += Fraction(numerator, denominator)
        mean_length += length * Fraction(numerator, denominator)
    return as_chances(game, endings, joint, fractions, float(mean_length))


def _next_path(branches: list[int], widths: list[int]) -> list[int] | None:
    """Move on like an odometer: take the next branch at the last fork that has one."""
    while branches and branches[-1] == widths[len(branches) - 1] - 1:
        branches.pop()
    return [*branches[:-1], branches[-1] + 1] if branches else None


def check_steps(game: Playable, steps: int, most: float) -> None:
    """Give up on a tree that has proved far larger than its estimate."""
    if steps > ESTIMATE_SLACK * most:
        raise Unsolvable(game, "some rare draws open up too many ways for it to go")


def as_chances(
    game: Playable,
    endings: Mapping[tuple[int, ...], Fraction],
    joint: bool,
    fractions: bool,
    mean_length: float = 0.0,
) -> Chances:
    """Make the result from the chance of each set of seats."""
    pairs = by_pairs(endings, game.players, object)
    exact = tuple(map(Fraction, pairs.diagonal())) if fractions else None
    length = mean_length if game.length_name else None
    return Chances(pairs.diagonal(), pairs if joint else None, exact, length, game)
