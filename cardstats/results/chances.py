"""Exact chances by seat."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

import numpy as np
from numpy import ndarray

from cardstats.results.by_seat import BySeat
from cardstats.results.known_game import Game
from cardstats.results.seats import Seats

SAME_RATE = 1e-12  # Exact rates closer than this differ only by rounding.


@dataclass(frozen=True, eq=False, repr=False)
class Chances(BySeat):
    """Each seat's true chance of the event in one trial. Made by `solve`.

    Attributes
    ----------
    probabilities : ndarray
        The chance for each seat.
    joint : ndarray or None
        The chance for each pair of seats together, if asked for. Its diagonal is `probabilities`.
    fractions : tuple of Fraction, or None
        The chances with no rounding at all, if asked for.
    mean_length : float or None
        The mean number of hands or draws in a game.
    game : game
        What was solved.

    Examples
    --------
    >>> import cardstats as cs
    >>> cs.solve(cs.ChaseTheAce(2), fractions=True).fractions
    (Fraction(619, 1275), Fraction(9629, 16575))
    """

    probabilities: ndarray
    joint: ndarray | None = None
    fractions: tuple[Fraction, ...] | None = None
    mean_length: float | None = None
    game: Game | None = None
    labels: Sequence[str] = field(init=False)
    event: str = field(init=False)

    def __post_init__(self) -> None:
        self._set("probabilities", np.array(self.probabilities, dtype=float))
        if self.joint is not None:
            self._set("joint", np.array(self.joint, dtype=float))
        self._set("labels", Seats.numbered(len(self.probabilities)).labels)
        self._set("event", self.game.event if self.game else "loses")

    @property
    def shares(self) -> ndarray:
        """Each seat's fraction of all the events, in the long run."""
        return self.probabilities / (self.probabilities.sum() or 1)

    @property
    def nobody(self) -> float | None:
        """The chance that no seat has the event, for a game where that can happen."""
        if self.game and self.game.seats_per_trial == (0, 1):
            return max(0.0, float(1 - sum(self.fractions or self.probabilities)))
        return None

    def __repr__(self) -> str:
        return f"Chances(probabilities={self.probabilities.round(6).tolist()}, game={self.game})"

    def _columns(self) -> Iterator[tuple[str, Any, str, str]]:
        yield "probability", self.probabilities, f"chance per {self.trial_name}", ".6%"
        yield "share", self.shares, f"share of {self.words.plural}", ".3%"
        if self.fractions:
            yield "fraction", self.fractions, "fraction", ""

    def heading(self) -> str:
        """Say in a line what the result is."""
        heading = f"The exact chance that each seat {self.words.does}"
        return heading + (f" in {self.game}" if self.game else "")

    def notes(self) -> list[str]:
        """List what is said beneath the table."""
        return self._footnotes(self.nobody, self.mean_length)
