"""Real results: who sat where in each trial, and who had the event."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy import ndarray

from cardstats import checks
from cardstats.errors import BadType, BadValue
from cardstats.results.column_kinds import declared
from cardstats.results.seats import Seats
from cardstats.results.tally import Tally
from cardstats.results.wording import EVENTS, Words, trial_name

UNKNOWN = -1
CHUNK = 2**16


class Groups(NamedTuple):
    """Totals for seats that share no trials: how often each had the `event`, out of how many."""

    labels: Sequence[str]
    counts: ndarray
    trials: ndarray
    event: str


@dataclass(frozen=True, eq=False)
class Games:
    """The table that `read_games` gives, as checked arrays with an entry for each row.

    Attributes
    ----------
    trial : ndarray
        Numbered from 0, with no gaps and in the order of play.
    seat, person : ndarray
        Places in `labels` and in `people`, or `UNKNOWN`. With no `people`, `person` is None.
    had : ndarray
        Whether the player had the `event`.
    ordered : bool
        Whether `labels` are known to be in playing order.
    date : ndarray or None
        Any values that tell one sitting from the next.
    """

    trial: ndarray
    seat: ndarray
    had: ndarray
    event: str
    labels: Sequence[str]
    person: ndarray | None = None
    people: Sequence[str] = ()
    ordered: bool = True
    date: ndarray | None = None

    @classmethod
    def of(cls, frame: Any, field: str = "games") -> "Games":
        """Check a user's table of games."""
        if isinstance(frame, Games):
            return frame
        sources = "read_games, read_night or records"
        checks.frame(field, frame, ("trial", "seat"), sources)
        if len(events := [event for event in EVENTS if event in frame]) != 1:
            raise BadType(f"games must have just one of the columns {', '.join(EVENTS)}")
        if frame["trial"].isna().any() or not frame[events[0]].isin([0, 1]).all():
            raise BadValue(f"each row of games needs a trial, and true or false under {events[0]}")
        frame = _in_order_of_play(frame)
        seated = frame["seat"].notna()
        if not (seated.any() and frame["seat"][seated].isin(range(checks.MOST_PLAYERS)).all()):
            raise BadValue(f"the seats in games must be from 0 to {checks.MOST_PLAYERS - 1}")
        given = [name for name in ("seat", "person") if name in frame and frame[name].notna().any()]
        for name in given:
            if frame[["trial", name]].dropna().duplicated().any():
                raise BadValue(f"games has a {name} twice in one trial; number each trial once")
        seat = frame["seat"].to_numpy(np.int8, na_value=UNKNOWN)
        labels = list(Seats.numbered(seat.max() + 1).labels)
        if "label" in frame:
            for number, label in frame[["seat", "label"]].dropna().drop_duplicates().to_numpy():
                labels[int(number)] = str(label)
        person, people = None, []
        if "person" in given:
            person, names = pd.factorize(frame["person"], sort=frame["person"].dtype == "category")
            people = list(map(str, names))
        date = frame["date"].to_numpy() if "date" in frame else None
        had = frame[events[0]].to_numpy(bool)
        return cls(
            frame["trial"].to_numpy(), seat, had, events[0], labels, person, people, date=date
        )

    def to_frame(self) -> pd.DataFrame:
        """Return the table that users see."""
        nowhere = np.full(len(self.trial), UNKNOWN)
        players = nowhere if self.are_separate else self.sizes[self.trial]
        person = nowhere if self.person is None else self.person
        columns = {
            "trial": self.trial.astype(np.int64),
            "players": pd.arrays.IntegerArray(players, players == UNKNOWN),
            "seat": pd.arrays.IntegerArray(self.seat.astype(np.int64), self.seat == UNKNOWN),
            "label": pd.Categorical.from_codes(self.seat, list(self.labels)),
            "person": pd.Categorical.from_codes(person, list(self.people)),
            self.event: self.had,
        }
        if self.date is not None:
            columns["date"] = self.date
        return declared(pd.DataFrame(columns), serial=["trial"], seat=["seat"])

    def to_tally(self) -> Tally:
        """Count the events and their pairs, for games that are `at_one_table`."""
        marks = np.zeros((len(self.sizes), len(self.labels)), bool)
        marks[self.trial, self.seat] = self.had
        joint = np.zeros((len(self.labels),) * 2, np.int64)
        for start in range(0, len(marks), CHUNK):
            chunk = marks[start : start + CHUNK].astype(np.float32)
            joint += (chunk.T @ chunk).astype(np.int64)  # Exact, as a chunk is far short of 2**24.
        return Tally(
            joint.diagonal(), len(marks), joint, self.labels, event=self.event, ordered=self.ordered
        )

    @cached_property
    def starts(self) -> ndarray:
        """Each trial's first row."""
        return np.flatnonzero(np.append(True, self.trial[1:] != self.trial[:-1]))

    @cached_property
    def sizes(self) -> ndarray:
        """How many played in each trial."""
        return np.diff(self.starts, append=len(self.trial))

    @cached_property
    def identities(self) -> ndarray:
        """Each row's person as a number. Someone with no name is taken to play only once."""
        if self.person is None:
            return np.zeros(len(self.trial), np.int64)
        unnamed = self.person == UNKNOWN
        return np.where(unnamed, len(self.people) + unnamed.cumsum() - 1, self.person)

    @cached_property
    def tables(self) -> ndarray:
        """A number for each trial, shared by those among the same people on the same date."""
        date = 0 if self.date is None else pd.factorize(self.date)[0]
        return self._fingerprints(self.identities, date)

    def distinct_trials(self, *marks: ndarray) -> tuple[ndarray, ndarray, ndarray]:
        """Group trials by people, events and marks. Return the rows, size and count of each."""
        kinds = self._fingerprints(self.identities, self.had, *marks)
        _, first, repeats = np.unique(kinds, return_index=True, return_counts=True)
        sizes = self.sizes[first]
        skipped = self.starts[first] - (sizes.cumsum() - sizes)
        return np.arange(sizes.sum()) + skipped.repeat(sizes), sizes, repeats

    def _fingerprints(self, *columns: ndarray | int) -> ndarray:
        """Hash each trial's rows of these columns, whatever order the rows are in."""
        hashes = np.zeros(len(self.trial), np.uint64)
        for column in columns:
            hashes = pd.util.hash_array(hashes + pd.util.hash_array(np.ravel(column) + 2.0))
        return np.add.reduceat(hashes, self.starts)

    @cached_property
    def past_results(self) -> ndarray:
        """For each row, what house rules most often seat people by.

        The columns say whether the person had the event last time, how often they have so far, and
        whether that is the most and the least in this trial. People who are level share those two.
        Each column is measured from the person's own mean.
        """
        events = pd.Series(self.had * 1.0).groupby(self.identities)
        so_far = events.cumsum().to_numpy() - self.had
        limits = (end.reduceat(so_far, self.starts) for end in (np.maximum, np.minimum))
        ends = (so_far == limit[self.trial] for limit in limits)
        shares = (at_end / np.bincount(self.trial, at_end)[self.trial] for at_end in ends)
        past = pd.DataFrame(np.column_stack([events.shift(fill_value=0), so_far, *shares]))
        return (past - past.groupby(self.identities).transform("mean")).to_numpy()

    def by_person(self) -> pd.DataFrame:
        """Count each person's trials and events, and the events expected at a fair table."""
        if self.person is None:
            raise BadValue("these games do not say who played")
        parts: dict[str, object] = {f"{self.trial_name}s": 1}
        if self.seats.dealer is not None:
            parts["dealt"] = self.in_seat(-1)
        parts |= {self.words.plural: self.had, "expected": self.fair}
        people = pd.Categorical.from_codes(self.person, list(self.people))
        return pd.DataFrame(parts).groupby(people, observed=True).sum().rename_axis("person")

    @property
    def at_one_table(self) -> bool:
        """Whether every trial has all the seats, and no others."""
        full = bool((self.sizes == len(self.labels)).all()) and len(self.labels) > 1
        return full and UNKNOWN not in self.seat

    @property
    def are_separate(self) -> bool:
        """Whether each row is a trial of its own, as in one player's log."""
        return len(self.sizes) == len(self.trial)

    @cached_property
    def fair(self) -> ndarray:
        """Each row's chance of the event if all who played were alike."""
        if self.are_separate:
            return np.full(len(self.had), self.had.mean())
        return (np.bincount(self.trial, self.had) / self.sizes)[self.trial]

    def fair_variances(self, group: ndarray) -> ndarray:
        """Return the variance of the events in each group of rows, if all players were alike."""
        stratum = np.zeros(len(self.had), int) if self.are_separate else self.trial
        cell = stratum.astype(np.int64) * (int(group.max()) + 1) + group
        size = np.bincount(stratum)[stratum]
        shrinking = (size - np.bincount(cell)[cell]) / np.maximum(1, size - 1)  # Hypergeometric.
        return np.bincount(group, self.fair * (1 - self.fair) * shrinking)

    @cached_property
    def groups(self) -> tuple[ndarray, pd.arrays.IntegerArray]:
        """Each row's place among the seats that were taken, and those seats, with NA last."""
        seat = pd.arrays.IntegerArray(self.seat, self.seat == UNKNOWN)
        return pd.factorize(seat, sort=True, use_na_sentinel=False)

    def in_seat(self, seat: int) -> ndarray:
        """Say which rows have this seat, which if negative is counted back from a trial's last."""
        if seat >= 0:
            return self.seat == seat
        if UNKNOWN in self.seat:
            raise BadValue("these games do not say who played last; use seat=0 for who went first")
        order, place = np.lexsort((self.seat, self.trial)), np.empty(len(self.seat), int)
        place[order] = np.arange(len(order)) - (self.starts + self.sizes)[self.trial]
        return place == seat

    @property
    def words(self) -> Words:
        """How to speak of the event."""
        return EVENTS[self.event]

    @property
    def trial_name(self) -> str:
        """What one trial is called."""
        return trial_name(self.event)

    @cached_property
    def seats(self) -> Seats:
        """What the seats are called. As in a tally, losses imply that the last seat deals."""
        seats = Seats(tuple(self.labels))
        if self.event != "loses" or seats.named or self.are_separate or UNKNOWN in self.seat:
            return seats
        return replace(seats, dealer=len(self.labels) - 1 if self.at_one_table else -1)


def _in_order_of_play(frame: pd.DataFrame) -> pd.DataFrame:
    """Number the trials by any datetimes, then by their own numbers, or else as they come."""
    if frame["trial"].dtype.kind in "iuf":
        frame = frame.sort_values("trial", kind="stable")
    if "date" in frame and frame["date"].dtype.kind == "M":
        frame = frame.sort_values("date", kind="stable")
        frame = frame.assign(date=frame["date"].dt.normalize())
    return frame.assign(trial=pd.factorize(frame["trial"])[0]).sort_values("trial", kind="stable")
