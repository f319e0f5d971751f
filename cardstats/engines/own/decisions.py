"""The value of each move in a user's game: exactly from its paths, or from a sample of trials.

An information set is a seat with what it `sees`. If the event is winning, to lose is not to win.

To sample, a trial is played once, and then again with each choice changed and the same luck. Most
of the luck cancels from the difference between two moves.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from math import prod
from typing import NamedTuple

import numpy as np
from numpy import ndarray

from cardstats.engines.contracts import Decisions
from cardstats.engines.generic.enumeration import listed_paths
from cardstats.engines.own.choice_table import MOST_CELLS, NO_ROOM, ChoiceTable, Question
from cardstats.errors import BadValue
from cardstats.games.chance import Chance, Choice, Sees
from cardstats.games.own.game import OwnGame
from cardstats.games.own.strategy import OwnStrategy, Row
from cardstats.games.playable import each_trial
from cardstats.games.seeded_chance import BatchedChance

NO_CHOICE = -1  # In place of a cell, for a seat that did not choose.
FEWER_SETS = "keep in sees only what the player should go by, or group its values"


class OwnSets:
    """A game's information sets, in the order in which they have been met.

    Attributes
    ----------
    questions : list of Question
    seats : ndarray
        By set.
    cells, legal, start : ndarray
        By [move, set]: the cell in `table`, whether the move exists, and the game's own chance
        of it.
    """

    def __init__(self, game: OwnGame, strategies: Sequence[OwnStrategy]) -> None:
        """Begin with none. `strategies` say what each seat does at a set that is new."""
        self.game, self.table = game, ChoiceTable(strategies)
        self.questions: list[Question] = []
        self.seats, self.start = np.zeros(0, int), np.zeros((2, 0))
        self.cells, self.legal = np.zeros((2, 0), int), np.zeros((2, 0), bool)
        self._options: dict[tuple[int, Sees], int] = {}

    def first_cell(self, seat: int, sees: Sees, options: int) -> int:
        """Find a set in `table`, or add it."""
        first = self.table.first_cell(Question(seat, self.game.players, seat, sees, options))
        if first == NO_ROOM:
            raise self._too_many()
        return first

    def _too_many(self) -> BadValue:
        return BadValue(
            f"the seats in {self.game} see too many different things: best play is for at most "
            f"{MOST_CELLS:,} moves in all, or {MOST_CELLS // 2:,} choices between two; {FEWER_SETS}"
        )

    def update(self) -> None:
        """Take in the sets that have been added to `table`."""
        if self.table.is_full:
            raise self._too_many()
        known = len(self.questions)
        if not (new := list(islice(self.table.firsts, known, None))):
            return
        for _, _, seat, sees, options in new:
            if (other := self._options.setdefault((seat, sees), options)) != options:
                fewer, more = sorted([other, options])
                raise BadValue(
                    f"seat {seat} seeing {sees} has {fewer} options in one trial and {more} in "
                    "another; a player knows their options, so add what decides them to sees"
                )
        self.questions += new
        self.seats = np.append(self.seats, [each.seat for each in new])
        widths = np.append(self.legal.sum(axis=0), [each.options for each in new])
        moves = np.arange(max(2, widths.max()))[:, None]
        self.legal = moves < widths
        self.cells = widths.cumsum() - widths + moves * self.legal
        self.start = widened(self.start, self.legal)
        for number, each in enumerate(new, known):
            chances = self.game.strategies[each.seat].chances(*each[1:])
            self.start[: each.options, number] = chances

    def rows(self, table: ndarray, among: ndarray) -> list[Row]:
        """Write a table's chances at the sets that are marked, as a strategy keeps them."""
        marked = zip(self.questions, table.T.tolist(), among.tolist(), strict=True)
        return sorted(
            (q.seat, q.sees, tuple(chances[: q.options])) for q, chances, kept in marked if kept
        )


def widened(values: ndarray, like: ndarray) -> ndarray:
    """Add zeros to an array by [move, set], for the moves and sets that have been met since."""
    return np.pad(values, [(0, n - m) for n, m in zip(like.shape, values.shape, strict=True)])


class Paths(NamedTuple):
    """Some ways that a trial can go.

    Attributes
    ----------
    cells : ndarray
        By [seat, path]: the cell of the move that was made, or `NO_CHOICE`.
    events : ndarray
        By [seat, path]: whether the seat had the event.
    weights : ndarray
        By path: its probability, if the seats are sure to make those moves.
    """

    cells: ndarray
    events: ndarray
    weights: ndarray


class PlainPlayer:
    """Plays a user's game in Python for best play, and adds each set it meets to `sets.table`."""

    def __init__(self, sets: OwnSets) -> None:
        self.sets, self.game = sets, sets.game

    def paths(self, progress: bool | None) -> Iterator[Paths]:
        """List every path when all choose at random, or raise `Unsolvable`.

        Paths that have the same choices and ending are merged.
        """
        game = replace(self.game, strategy=None)
        found: dict[tuple[tuple[Choice, ...], tuple[int, ...]], float] = defaultdict(float)
        for played, chance in listed_paths(game, progress, "Listing"):
            way = tuple(chance.chosen), played.seats
            if way not in found:
                self._check_once(chance)
            found[way] += chance.numerator / chance.denominator
        cells, weights = np.full((game.players, len(found)), NO_CHOICE, np.int32), []
        for path, ((chosen, _), weight) in enumerate(found.items()):
            for seat, sees, options, move in chosen:
                cells[seat, path] = self.sets.first_cell(seat, sees, options) + move
            weights.append(weight * prod(options for _, _, options, _ in chosen))
        events = [[seat in seats for _, seats in found] for seat in range(game.players)]
        yield Paths(cells, np.array(events), np.array(weights))

    def sample(self, seed: int, trials: range, seats: Sequence[int], counts: ndarray) -> None:
        """Try each move of these seats in some trials, and add to `counts`.

        By cell, it has the trials that reached it, that had the event, and that the move changed.
        """

        def try_each_move(chance: BatchedChance) -> None:
            ending, chosen = self._played(chance)
            for seat, sees, options, made in chosen:
                first = self.sets.first_cell(seat, sees, options)
                for move in range(options if seat in seats else 0):
                    other = ending if move == made else self._played(chance, seat, move)[0]
                    has_event = seat in other
                    counts[first + move] += 1, has_event, has_event != (seat in ending)

        for _ in each_trial(self.game, seed, trials, try_each_move):
            pass

    def _played(
        self, chance: BatchedChance, changed: int = -1, move: int = 0
    ) -> tuple[tuple[int, ...], list[Choice]]:
        """Play a trial by the table, but for one seat that is `changed` to make this move."""

        def policy(seat: int, sees: Sees, options: int) -> Sequence[float]:
            if seat == changed:
                return [option == move for option in range(options)]
            first = self.sets.first_cell(seat, sees, options)
            return self.sets.table.tosses[first : first + options].tolist()

        chance = chance.afresh()
        ending, _ = self.game.seats_and_length(chance, policy)
        self._check_once(chance)
        return ending, chance.chosen

    def _check_once(self, chance: Chance) -> None:
        seats = [seat for seat, _, _, _ in chance.chosen]
        if len(set(seats)) < len(seats):
            raise BadValue(
                f"seat {max(seats, key=seats.count)} can choose more than once in a trial of "
                f"{self.game}. That can be simulated and solved, but best play needs each seat to "
                "choose at most once; make its choices one, with an option for each plan"
            )


class ListedDecisions(Decisions):
    """Exact values, from a list of every path."""

    has_few_sets = True

    def __init__(self, player: PlainPlayer, progress: bool | None) -> None:
        self.sets = sets = player.sets
        self._paths = list(player.paths(progress))
        sets.update()
        self.seats, self.legal, self.subgames = sets.seats, sets.legal, np.zeros_like(sets.seats)

    def losses(self, table: ndarray, subgames: ndarray | None = None) -> ndarray:
        """Return the chance of reaching each set and losing, with each move."""
        return self._sums(table, self.sets.game.event == "loses")

    def reached(self, table: ndarray) -> ndarray:
        """Return the chance of reaching each set."""
        return self._sums(table, True)[0] + self._sums(table, False)[0]

    def probabilities(self, table: ndarray) -> ndarray:
        """Return each seat's chance of the event."""
        by_cell, chances = self._by_cell(table), np.zeros(self.sets.game.players)
        for cells, events, weights in self._paths:
            chances += (events * (weights * by_cell[cells].prod(axis=0))).sum(axis=1)
        return chances

    def _by_cell(self, table: ndarray) -> ndarray:
        by_cell = np.ones(self.sets.table.cells + 1)  # The last is for `NO_CHOICE`.
        by_cell[self.sets.cells[self.legal]] = table[self.legal]
        return by_cell

    def _sums(self, table: ndarray, with_event: bool) -> ndarray:
        """Add up the paths on which a seat has the event or not, by the move that it makes."""
        by_cell = self._by_cell(table)
        sums = np.zeros(len(by_cell))
        for cells, events, weights in self._paths:
            chances, earlier = by_cell[cells], [weights]
            for each in chances[:-1]:
                earlier.append(earlier[-1] * each)
            later = np.ones(len(weights))
            for seat in reversed(range(len(cells))):
                counted = earlier[seat] * later * (events[seat] == with_event)
                sums += np.bincount(cells[seat] + 1, counted, len(sums))
                later *= chances[seat]
        return sums[self.sets.cells + 1] * self.legal
