"""Solving any small game exactly, by playing it down every path.

Each call on chance is a fork, with a branch for each distinct thing that it can give. A *path* is
the branch taken at every fork of one trial. Playing the game with a `PathChance` follows one path
and works out its probability.
"""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import prod
from typing import Any

import numpy as np

from cardstats.engines.contracts import Solver, Unsolvable
from cardstats.games.chance import USE_AGAIN, Chance, Endless
from cardstats.games.playable import Independent, Playable, Tree
from cardstats.progress import progress_bar
from cardstats.results.chances import Chances

MOST_FORKS, MOST_PATH_DRAWS = 200, 10**5  # On one path.
PROBES, TRIES_TO_DEEPEN, TRIES_PER_PATH = 300, 1500, 10
LARGEST_DENOMINATOR = 10**9
Endings = dict[tuple[int, ...], Any]  # The chance that just these seats have the event.


def as_ratio(chance: float) -> tuple[Any, int]:
    """Return the simple fraction that a float stands for, such as 1/3, or else itself over 1.

    These are the convergents of its continued fraction. numba compiles this too.
    """
    numerator, denominator, earlier_numerator, earlier_denominator = 0, 1, 1, 0
    rest = chance
    while numerator / denominator != chance:
        if rest * LARGEST_DENOMINATOR < denominator:
            return chance, 1
        term = int(1 / rest)
        rest = 1 / rest - term
        numerator, earlier_numerator = term * numerator + earlier_numerator, numerator
        denominator, earlier_denominator = term * denominator + earlier_denominator, denominator
    return numerator, denominator


class PathChance(Chance):
    """Takes the given `branches`, and after those the first at each fork, or one at random.

    Attributes
    ----------
    widths : list of int
        How many branches each fork had.
    numerator, denominator : int
        The path's probability.
    """

    most_draws = MOST_PATH_DRAWS

    def __init__(
        self, game: Tree, branches: Sequence[int], rng: random.Random | None = None
    ) -> None:
        super().__init__(game.players, game.pack)
        self.branches, self._rng = list(branches), rng
        self.widths: list[int] = []
        self.numerator = self.denominator = 1

    def _fork(self, width: int) -> int:
        if width == 1:
            return 0
        depth = len(self.widths)
        if depth == MOST_FORKS:
            raise Endless(f"one trial can make over {MOST_FORKS} random choices, or never end")
        if depth == len(self.branches):
            self.branches.append(self._rng.randrange(width) if self._rng else 0)
        self.widths.append(width)
        return self.branches[depth]

    def _deal(self, n: int) -> list[Any]:
        cards, alike = [], Counter(self.left)
        for _ in range(n):
            card = list(alike)[self._fork(len(alike))]
            self.numerator *= alike[card]
            self.denominator *= len(self.left)
            self.left.remove(card)
            alike[card] -= 1
            if not alike[card]:
                del alike[card]
            cards.append(card)
        return cards

    def _below(self, n: int) -> int:
        self.denominator *= n
        return self._fork(n)

    def _toss(self, p: float) -> bool:
        if p in (0, 1):
            return bool(p)
        yes, out_of = (p, 1) if isinstance(p, Fraction) else as_ratio(float(p))
        if out_of == 1:
            yes, out_of = yes.as_integer_ratio()
        heads = bool(self._fork(2))
        self.numerator *= yes if heads else out_of - yes
        self.denominator *= out_of
        return heads


def _too_large(game: Tree, reason: str) -> Unsolvable:
    return Unsolvable(game, f"{reason} (in place of any loop, {USE_AGAIN})")


def follow(game: Tree, chance: Chance) -> Any:
    """Play one path."""
    try:
        return game.trial(chance)
    except Endless as endless:
        raise _too_large(game, str(endless)) from None
    except Exception as error:
        error.add_note(f"This was raised while solving {game}, which tries every possible draw.")
        raise


def estimated_paths(game: Tree, most_steps: float) -> int:
    """Estimate the number of paths, or refuse a game whose paths have too many forks in all.

    On a path taken at random, the product of the forks' widths is an unbiased estimate of the
    number of paths (Knuth's method). That overlooks a rare branch that goes on for ever, such as a
    redeal. So the longest path found is then varied near its end, for as long as it grows.
    """
    rng = random.Random(0)
    paths, longest = _estimate(game, [], most_steps, rng)
    failures = 0
    while longest and failures < min(TRIES_TO_DEEPEN, TRIES_PER_PATH * paths):
        changed = round(len(longest) ** rng.random())
        follow(game, chance := PathChance(game, longest[:-changed], rng))
        failures = 0 if len(chance.branches) > len(longest) else failures + 1
        longest = max(chance.branches, longest, key=len)
    check_size(game, longest, 0, most_steps)
    return paths


def _estimate(
    game: Tree, start: list[int], most_steps: float, rng: random.Random
) -> tuple[int, list[int]]:
    """Estimate the paths that begin with these branches, and return the longest one seen too."""
    paths, steps, longest = 0, 0, list[int]()
    for _ in range(PROBES):
        follow(game, chance := PathChance(game, start, rng))
        ways = prod(chance.widths[len(start) :])
        paths, steps = paths + ways, steps + ways * len(chance.widths)
        longest = max(longest, chance.branches, key=len)
        if steps > most_steps * PROBES:
            digits = len(str(paths // PROBES)) - 1
            raise _too_large(game, f"it can go in 10**{digits} ways or more, which is too many")
    return paths // PROBES, longest


def check_size(game: Tree, path: list[int], steps: int, most_steps: float) -> None:
    """Give up on a tree that has taken too many `steps`, or has too many below a fork of `path`.

    A search that is lost in a rare but huge part of the tree has that part's root on its path.
    """
    most_steps, rng = ESTIMATE_SLACK * most_steps, random.Random(steps)
    if steps > most_steps:
        raise _too_large(game, "some rare draws open up too many ways for it to go")
    for depth in range(1, len(path)):
        follow(game, chance := PathChance(game, path[:depth], rng))
        if prod(chance.widths[depth:]) * len(chance.widths) > most_steps:
            _estimate(game, path[:depth], most_steps, rng)


MOST_STEPS = 10**7  # Forks, added up over all the paths.
ESTIMATE_SLACK = 2  # A tree that proves this much over the limit is given up on.
SIZE_CHECKS = 50  # On the way to the limit.


def move_on(branches: list[int], widths: list[int], depth: int) -> int:
    """Take the next branch at the last fork that has one, like an odometer. numba compiles this.

    Return how many of the branches begin the next path, or -1 if there are no more paths.
    """
    for fork in range(depth - 1, -1, -1):
        if branches[fork] + 1 < widths[fork]:
            branches[fork] += 1
            return fork + 1
    return -1


def every_path(game: Tree) -> Iterator[tuple[Any, PathChance]]:
    """Yield what each path gives, with the chance that followed it."""
    branches: list[int] = []
    given = steps = checked = 0
    while given >= 0:
        yield follow(game, chance := PathChance(game, branches[:given])), chance
        steps += len(chance.widths)
        if steps > checked + MOST_STEPS / SIZE_CHECKS:
            check_size(game, chance.branches, checked := steps, MOST_STEPS)
        branches = chance.branches
        given = move_on(branches, chance.widths, len(branches))


def listed_paths(game: Tree, progress: bool | None, task: str) -> Iterable[tuple[Any, PathChance]]:
    """Go down `every_path` with a progress bar, unless the game is plainly too large."""
    total = estimated_paths(game, MOST_STEPS)
    return progress_bar(progress, iterable=every_path(game), total=total, desc=task, unit=" paths")


class EndingsSolver(Solver):
    """A solver that finds the chance of every set of seats, and so can serve a whole game too."""

    game: Playable

    def endings(self, fractions: bool, progress: bool | None) -> tuple[Endings, float]:
        """Return those chances, and the mean length."""
        raise NotImplementedError

    def chances(self, joint: bool, fractions: bool, progress: bool | None) -> Chances:
        """Solve a game."""
        endings, mean_length = self.endings(fractions, progress)
        return as_chances(self.game, endings, joint, fractions, mean_length)


@dataclass(frozen=True)
class Enumerator(EndingsSolver):
    """Plays a game's definition once for each path."""

    game: Independent

    def endings(self, fractions: bool, progress: bool | None) -> tuple[Endings, float]:
        """Solve a game, always in fractions."""
        # The paths' probabilities, as sums of numerators, by their ending, length and denominator.
        found: Counter[tuple[Any, ...]] = Counter()
        for played, chance in listed_paths(self.game, progress, "Solving"):
            found[played.seats, played.length, chance.denominator] += chance.numerator
        endings: Any = Counter()
        mean_length = Fraction(0)
        for (seats, length, denominator), numerator in found.items():
            endings[seats] += Fraction(numerator, denominator)
            mean_length += length * Fraction(numerator, denominator)
        return endings, float(mean_length)


def as_chances(
    game: Playable,
    endings: Mapping[tuple[int, ...], Fraction],
    joint: bool,
    fractions: bool,
    mean_length: float = 0.0,
) -> Chances:
    """Make the result from the chance of each set of seats."""
    pairs = np.zeros((game.players, game.players), object)
    for seats, chance in endings.items():
        pairs[np.ix_(seats, seats)] += chance
    exact = tuple(map(Fraction, pairs.diagonal())) if fractions else None
    length = mean_length if game.length_name else None
    return Chances(pairs.diagonal(), pairs if joint else None, exact, length, game)
