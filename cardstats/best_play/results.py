"""What best play gives: an `Equilibrium`, or one seat's `BestResponse`."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from numpy import ndarray

from cardstats.results.chances import Chances
from cardstats.results.column_kinds import Probability, declared
from cardstats.results.display import as_html, tabulated
from cardstats.results.tally import Tally
from cardstats.stats.verdicts import Verdict

if TYPE_CHECKING:
    import pandas as pd

ROWS_SHOWN = 30  # Of a table of advice, when a result is printed.


class Found(NamedTuple):
    """What a search of either kind of game finds, before it is worded as one of the results."""

    game: Any
    nash_conv: float
    probabilities: ndarray
    gains: ndarray
    advice: Any  # Indexed by seat.
    note: str  # On how far the advice holds, or how to read it.
    chances: Chances | Tally | None = None
    choices: "pd.DataFrame | None" = None
    sampling: str = ""  # A sentence on the sample, unless all is exact.


@dataclass(frozen=True, kw_only=True, eq=False)
class Equilibrium(Verdict):
    """A strategy from which no seat gains by straying alone.

    Attributes
    ----------
    strategy
        The whole table's, to be passed as a game's `strategy`, or called.
    game : ChaseTheAce or OwnGame
        One hand at the full table, played with it.
    chances : Chances or Tally
        Of the event in `game`. If they were sampled, they are a tally of fresh trials.
    nash_conv : float
        The sum of what each seat could still gain alone; the largest, if there are several tables.
        If sampled, an upper 95% confidence limit for it.
    converged : bool
        Whether that is at most 1e-9.
    exact : bool
        Whether nothing was sampled.
    gains : ndarray
        How much worse each seat would do if it alone went back to the game's own strategy.
    advice : tuple of str, or DataFrame
        Each seat's part, in words; a watcher's begins "roughly" if the words leave anything out.
        For an `OwnGame` it is a table of moves, with a row for each `sees` and a column for each
        seat.
    choices : DataFrame or None
        For an `OwnGame`, a row for each `move` of each `seat` and `sees`: its `probability`, its
        `value` (the seat's chance of the event if it makes the move there), the chance that the
        choice is `reached`, and any `caveat`.
    """

    strategy: Any
    game: Any = field(repr=False)
    chances: Chances | Tally
    nash_conv: float
    converged: bool
    exact: bool
    gains: ndarray
    advice: Any = field(compare=False)
    choices: "pd.DataFrame | None" = field(compare=False, repr=False)

    def to_frame(self) -> "pd.DataFrame":
        """Return each seat's chance of the event and its gain, and any advice in words."""
        words = {"advice": self.advice} if self.choices is None else {}
        rates = rates_of(self.chances)
        frame = self.chances.frame_of({"probability": rates, "gain": self.gains, **words})
        return declared(frame, chance=["probability", "gain"], seat=["seat"])

    def __str__(self) -> str:
        if self.choices is not None:
            return f"{self.sentence}\n{_laid_out(self.advice, 'simple')}"
        return "\n".join([self.sentence, *(f"seat {s}: {w}" for s, w in enumerate(self.advice))])

    def _repr_html_(self) -> str:
        columns = {
            "seat": self.chances.cells()["seat"],
            self.chances.words.does: [f"{chance:.2%}" for chance in rates_of(self.chances)],
            "points better than the game's own strategy": [f"{100 * g:z.2f}" for g in self.gains],
        }
        if self.choices is None:
            columns["how to play"] = self.advice
        moves = "" if self.choices is None else _laid_out(self.advice, "html")
        return as_html([self.sentence], tabulated(columns, "html") + moves)


@dataclass(frozen=True, kw_only=True, eq=False)
class BestResponse(Verdict):
    """One seat's best play against the rest.

    Attributes
    ----------
    strategy, game
        The whole table's strategy with that seat changed, and the game played with it.
    probability : float
        The seat's chance of the event.
    gain : float
        How much better that is than before.
    advice : str or Series
        The seat's part: in words, or for an `OwnGame` its move for each `sees`.
    nash_conv, exact, chances, choices
        As in an `Equilibrium`, but `nash_conv` and `choices` are for that seat alone. The last two
        are None unless the game is an `OwnGame`.
    """

    strategy: Any
    probability: Probability
    gain: Probability
    advice: Any = field(compare=False)
    game: Any
    nash_conv: Probability
    exact: bool
    chances: Chances | Tally | None = field(repr=False)
    choices: "pd.DataFrame | None" = field(compare=False, repr=False)

    def __str__(self) -> str:
        if self.choices is None:
            return self.sentence
        return f"{self.sentence}\n{_laid_out(self.advice.to_frame(), 'simple')}"

    def _repr_html_(self) -> str:
        table = "" if self.choices is None else _laid_out(self.advice.to_frame(), "html")
        return as_html([self.sentence], table)


def rates_of(chances: Chances | Tally) -> ndarray:
    """Return each seat's chance of the event, exact or sampled."""
    return chances.probabilities if isinstance(chances, Chances) else chances.rates


def _laid_out(advice: "pd.DataFrame", style: str) -> str:
    """Lay out the top of a table of advice, as text or HTML."""
    shown = advice.head(ROWS_SHOWN)
    more = [f"and {len(advice) - ROWS_SHOWN:,} more"] if len(advice) > ROWS_SHOWN else []
    moves = {f"seat {seat}": [*shown[seat], *[""] * len(more)] for seat in shown}
    return tabulated({"sees": [*map(str, shown.index), *more], **moves}, style)
