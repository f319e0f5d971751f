"""What a tally and exact chances have in common: a game, its seats, and a table of them."""

from collections.abc import Iterator, Sequence
from dataclasses import fields
from typing import TYPE_CHECKING, Any

import numpy as np

from cardstats.results.column_kinds import declared
from cardstats.results.display import as_html, tabulated
from cardstats.results.known_game import Game
from cardstats.results.seats import Seats
from cardstats.results.wording import EVENTS, Words, trial_name


class ArrayValue:
    """Makes a frozen dataclass that holds arrays compare, hash and pickle as a value."""

    def _key(self: Any) -> tuple[Any, ...]:
        parts = (getattr(self, field.name) for field in fields(self) if field.compare)
        return tuple(part.tobytes() if isinstance(part, np.ndarray) else part for part in parts)

    def _set(self, field: str, value: Any) -> None:
        if isinstance(value, np.ndarray):
            value.flags.writeable = False
        object.__setattr__(self, field, value)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def __setstate__(self, state: dict[str, Any]) -> None:
        for field, value in state.items():
            self._set(field, value)  # Unpickled arrays would otherwise be writable.


if TYPE_CHECKING:
    import pandas as pd


class BySeat(ArrayValue):
    """A result with a number for each seat."""

    game: Game | None
    labels: Sequence[str]
    event: str  # What is counted: "loses", "wins" or "first_out".

    @property
    def players(self) -> int:
        """The number of seats."""
        return len(self.labels)

    @property
    def words(self) -> Words:
        """How to speak of the event."""
        return EVENTS[self.event]

    @property
    def trial_name(self) -> str:
        """What one trial is called."""
        return self.game.trial_name if self.game else trial_name(self.event)

    @property
    def can_tie(self) -> bool:
        """Whether several seats can have the event in one trial; assumed, with no known game."""
        return self.game is None or self.game.seats_per_trial[1] > 1

    @property
    def seats(self) -> Seats:
        """What the seats are called. With no known game, only losses imply a dealer."""
        return Seats.labelled(self.labels, self.game.dealer if self.game else self.event == "loses")

    def to_frame(self) -> "pd.DataFrame":
        """Return the numbers as a table, with a row for each seat."""
        frame = self.frame_of({name: values for name, values, _, _ in self._columns()})
        return declared(frame, chance=["share", "rate", "probability"], seat=["seat"])

    def frame_of(self, data: Any, columns: Sequence[str] | None = None) -> "pd.DataFrame":
        """Make a table with a row for each seat. ``attrs["dealer"]`` lets a printed one name it."""
        import pandas as pd

        named = Seats(tuple(self.labels)).named  # With any dealer's mark, which a CSV must keep.
        seats = pd.Index(self.labels if named else range(self.players), name="seat")
        frame = pd.DataFrame(data, seats, columns)
        frame.attrs["dealer"] = None if named else self.seats.dealer
        return frame

    def _columns(self) -> Iterator[tuple[str, Any, str, str]]:
        """Yield each column's name and values, and its heading and format in print."""
        raise NotImplementedError

    def heading(self) -> str:
        """Say in a line what the result is."""
        raise NotImplementedError

    def _footnotes(self, nobody: float | None, mean_length: float | None) -> list[str]:
        notes = []
        if nobody is not None:
            notes.append(f"Nobody {self.words.does} in {nobody:.4%} of {self.trial_name}s.")
        if self.game and mean_length is not None:
            notes.append(
                f"A {self.trial_name} lasts {mean_length:.4f} {self.game.length_name} on average."
            )
        return notes

    def notes(self) -> list[str]:
        """List what is said beneath the table."""
        raise NotImplementedError

    def cells(self) -> dict[str, list[str]]:
        """Return the table as it is printed, by heading."""
        cells = {"seat": list(map(self.seats.label, range(self.players)))}
        for _, values, heading, form in self._columns():
            cells[heading] = [format(value, form) for value in values]
        return cells

    def __str__(self) -> str:
        return "\n".join([self.heading(), tabulated(self.cells(), "simple"), *self.notes()])

    def _repr_html_(self) -> str:
        return as_html([self.heading(), *self.notes()], tabulated(self.cells(), "html"))
