"""Counts by seat."""

from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy import ndarray
from numpy.typing import ArrayLike

from cardstats import checks
from cardstats.errors import BadValue
from cardstats.results.by_seat import BySeat
from cardstats.results.counts import check_joint, check_trials, in_seat_order, whole_counts
from cardstats.results.known_game import Game
from cardstats.results.runs import Run, joined, merged
from cardstats.results.seats import Seats
from cardstats.results.wording import EVENTS, listed, plural, told_apart

MOST_SEEDS_LISTED = 5


class Source(NamedTuple):
    """Who published some counts, and the name of their game."""

    credit: str
    game: str


@dataclass(frozen=True, eq=False, repr=False)
class Tally(BySeat):
    """How often each seat had the event. Made by `simulate`, or by `Tally.from_counts`.

    Tallies of one game add up with ``+`` or `sum`, unless they share trials.

    Attributes
    ----------
    counts : ndarray
        The number of trials in which each seat had the event.
    trials : int or None
        The number of hands or games, if known.
    joint : ndarray or None
        How often each pair of seats had the event together, if known. Its diagonal is `counts`.
    labels : tuple of str
        The seats' names; by default their numbers.
    game : game or None
        What was played, if known.
    runs : tuple of (seed, start, stop)
        The simulated trials that are covered.
    lengths : ndarray or None
        ``lengths[k]`` games lasted k hands or draws.
    dealing : int or None
        The version of the dealing that played the runs. Under another, a seed gives other cards.
    event : {"loses", "wins", "first_out"}
        What is counted: the game's event, and by default losing.
    ordered : bool
        Whether the seats are known to be in playing order, which `stats.trend` needs.
    source : (credit, game) or None
        For published counts, what a figure says of them.

    Examples
    --------
    >>> import cardstats as cs
    >>> tally = cs.Tally.from_counts([3, 4, 8], trials=12)
    >>> print(tally)
    Losses in 12 hands
    seat          losses    share    rate per hand
    ----------  --------  -------  ---------------
    0                  3  20.000%          25.000%
    1                  4  26.667%          33.333%
    2 (dealer)         8  53.333%          66.667%
    """

    counts: ndarray
    trials: int | None = None
    joint: ndarray | None = None
    labels: Sequence[str] = ()
    game: Game | None = None
    runs: tuple[Run, ...] = ()
    lengths: ndarray | None = None
    dealing: int | None = None
    event: str = ""
    ordered: bool = field(default=True, compare=False)
    source: Source | None = field(default=None, compare=False)

    def __post_init__(self) -> None:
        self._set("counts", whole_counts("counts", self.counts, 1))
        seats = checks.whole("the number of counts", len(self.counts), 2, checks.MOST_PLAYERS)
        if self.game and self.game.players != seats:
            raise BadValue(f"there are {seats} counts for a game of {self.game.players} players")
        event = self.event or (self.game.event if self.game else "loses")
        possible = [self.game.event] if self.game else EVENTS
        self._set("event", checks.one_of("event", event, possible))
        self._set("labels", tuple(map(str, self.labels)) or Seats.numbered(seats).labels)
        if not len(set(self.labels)) == len(self.labels) == seats:
            raise BadValue(f"labels must be {seats} different names, not {self.labels}")
        if self.trials is not None:
            self._set("trials", checks.whole("trials", self.trials, 1, checks.MOST_TRIALS))
            check_trials(self.counts, self.trials, self.game)
        if self.joint is not None:
            self._set("joint", whole_counts("joint", self.joint, 2))
            check_joint(self.counts, self.joint, self.trials, self.game)
        self._set("runs", joined(self.runs))
        if self.runs and (covered := sum(r.stop - r.start for r in self.runs)) != self.trials:
            raise BadValue(f"runs cover {covered} trials, but trials is {self.trials}")
        if bool(self.runs) != (self.dealing is not None):
            raise BadValue("runs and a dealing version go together")
        if self.game and bool(self.game.length_name) != (self.lengths is not None):
            raise BadValue(f"lengths {'are missing' if self.lengths is None else 'do not belong'}")
        if self.lengths is not None:
            lengths = whole_counts("lengths", self.lengths, 1)
            if lengths.sum() != self.trials:
                raise BadValue(f"lengths add up to {lengths.sum()}, but trials is {self.trials}")
            self._set("lengths", np.trim_zeros(lengths, "b"))

    @classmethod
    def from_counts(
        cls,
        counts: ArrayLike | Mapping[Any, int],
        trials: float | None = None,
        *,
        joint: ArrayLike | None = None,
        labels: Sequence[str] | None = None,
        event: str = "loses",
    ) -> "Tally":
        """Make a tally of counts from elsewhere.

        Parameters
        ----------
        counts : array_like, Series or Counter
            By seat, in playing order, so that the dealer is last. The keys of a Series or a mapping
            are the seats: numbers are sorted, and names become the labels.
        trials : int, optional
            The number of hands or games. Without it there are shares but no rates.
        joint : array_like, optional
            How often each pair of seats had the event together, with `counts` on its diagonal.
        labels : sequence of str, optional
            A name for each seat. If they include all the keys of `counts`, they give the order,
            and a seat that is not a key has a count of 0.
        event : {"loses", "wins", "first_out"}, default "loses"

        Examples
        --------
        >>> import cardstats as cs
        >>> cs.Tally.from_counts([1, 3], labels=["North", "South"]).shares
        array([0.25, 0.75])
        >>> from collections import Counter
        >>> cs.Tally.from_counts(Counter([2, 0, 2]), 3, event="wins").counts
        array([1, 0, 2])
        """
        labels = None if labels is None else checks.in_order("labels", labels)
        ordered = True
        if hasattr(counts, "items") and getattr(counts, "ndim", 1) == 1:
            ordered = labels is not None
            counts, labels, joint = in_seat_order(counts, labels, joint)
            ordered = ordered or Seats.labelled(labels).are_numbers
        parts: Any = {"counts": counts, "trials": trials, "joint": joint, "ordered": ordered}
        return cls(**parts, labels=labels or (), event=checks.one_of("event", event, EVENTS))

    @property
    def rates(self) -> ndarray:
        """The fraction of trials in which each seat had the event. With ties these sum past 1."""
        if self.trials is None:
            raise BadValue("rates are unknown without the number of trials; use shares")
        return self.counts / self.trials

    @property
    def shares(self) -> ndarray:
        """Each seat's fraction of all the events. These sum to 1."""
        if not self.counts.any():
            raise BadValue(f"there are no {self.words.plural} at all, so no shares of them")
        return self.counts / self.counts.sum()

    @property
    def nobody(self) -> int | None:
        """The trials in which no seat had the event, for a game where that can happen."""
        if self.game and self.trials and self.game.seats_per_trial == (0, 1):
            return self.trials - int(self.counts.sum())
        return None

    @property
    def mean_length(self) -> float | None:
        """The mean number of hands or draws in a game."""
        if self.lengths is None:
            return None
        return float(np.average(np.arange(len(self.lengths), dtype=float), weights=self.lengths))

    @property
    def seed(self) -> int | None:
        """The seed that replays every trial, if there is just one."""
        seeds = {run.seed for run in self.runs}
        return seeds.pop() if len(seeds) == 1 else None

    def __add__(self, other: "Tally") -> "Tally":
        if not isinstance(other, Tally):
            return NotImplemented
        if self.game != other.game:
            games = told_apart(self.game, other.game, " and")
            raise BadValue(f"cannot add tallies of different games: {games}")
        if self.dealing != other.dealing:
            raise BadValue(
                f"cannot add runs of dealing versions {self.dealing} and {other.dealing}, "
                "under which one seed gives different cards"
            )
        if self.event != other.event:
            raise BadValue(f"cannot add {self.words.plural} to {other.words.plural}")
        if self.labels != other.labels:
            raise BadValue(f"cannot add tallies of seats {self.labels} and {other.labels}")
        # A sum of sound tallies is sound, so only its size is checked. That keeps merging fast.
        total = copy(self)
        total._set("runs", merged(*sorted([self.runs, other.runs], key=len, reverse=True)))
        total._set("counts", self.counts + other.counts)
        total._set("trials", self.trials + other.trials if self.trials and other.trials else None)
        checks.whole("trials", total.trials or int(total.counts.max()), 0, checks.MOST_TRIALS)
        total._set("ordered", self.ordered or other.ordered)
        total._set("source", None)
        total._set("joint", None)
        if self.joint is not None and other.joint is not None:
            total._set("joint", self.joint + other.joint)
        if self.lengths is not None and other.lengths is not None:
            shorter, longer = sorted([self.lengths, other.lengths], key=len)
            total._set("lengths", longer + np.pad(shorter, (0, len(longer) - len(shorter))))
        return total

    def of_another_run(self, run: Run, joint: ndarray, lengths: ndarray | None) -> "Tally":
        """Make the tally of some other trials of the game, from an engine's sound counts."""
        other = copy(self)
        other._set("runs", (run,))
        other._set("trials", run.stop - run.start)
        other._set("counts", joint.diagonal())
        other._set("joint", joint)
        other._set("lengths", lengths)
        return other

    def __radd__(self, other: int) -> "Tally":
        return self if other == 0 else NotImplemented  # `sum` starts from 0.

    def __repr__(self) -> str:
        return f"Tally(counts={self.counts.tolist()}, trials={self.trials}, game={self.game})"

    def _columns(self) -> Iterator[tuple[str, Any, str, str]]:
        yield "count", self.counts, self.words.plural, ","
        if self.counts.any():
            yield "share", self.shares, "share", ".3%"
        if self.trials:
            yield "rate", self.rates, f"rate per {self.trial_name}", ".3%"

    def heading(self) -> str:
        """Say in a line what the result is."""
        name = self.trial_name
        trials = plural(self.trials, name) if self.trials else f"an unknown number of {name}s"
        heading = f"{self.words.plural.capitalize()} in {trials}"
        heading += f" of {self.game}" if self.game else ""
        seeds = list(dict.fromkeys(str(run.seed) for run in self.runs))
        if len(seeds) > MOST_SEEDS_LISTED:
            return f"{heading}, from {len(seeds):,} seeds"
        noun = "seeds" if len(seeds) > 1 else "seed"
        return f"{heading}, {noun} {listed(seeds)}" if seeds else heading

    def notes(self) -> list[str]:
        """List what is said beneath the table."""
        if self.trials is None:
            trial = self.trial_name
            return [f"Rates per {trial} are unknown without the number of {trial}s."]
        nobody = None if self.nobody is None else self.nobody / self.trials
        return self._footnotes(nobody, self.mean_length)
