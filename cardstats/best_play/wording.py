"""How an equilibrium is told, whether it is of a built-in game or of a user's."""

from collections.abc import Mapping, Sequence

from numpy import ndarray

from cardstats.best_play.search import GOAL
from cardstats.results.chances import Chances
from cardstats.results.tally import Tally
from cardstats.results.wording import as_html, tabulated


def exact_finding(nash_conv: float) -> str:
    """Say whether an exact search has found an equilibrium."""
    if nash_conv <= GOAL:
        return "An equilibrium: no seat can do better by changing alone."
    return (
        "This is NOT an equilibrium, as the search did not converge: by changing alone, the "
        f"seats could still gain {100 * nash_conv:.2g} percentage points in all."
    )


def advice_as_text(sentence: str, advice: Sequence[str]) -> str:
    """Put a line for each seat beneath the finding."""
    return "\n".join([sentence, *(f"seat {seat}: {words}" for seat, words in enumerate(advice))])


def advice_as_html(
    sentence: str,
    chances: Chances | Tally,
    advice: Sequence[str],
    more: Mapping[str, Sequence[str]] | None = None,
) -> str:
    """Put a row for each seat beneath the finding, with any `more` columns before its advice."""
    columns = {
        "seat": chances.cells()["seat"],
        chances.words.does: [f"{chance:.2%}" for chance in rates_of(chances)],
        **(more or {}),
        "how to play": advice,
    }
    return as_html([sentence], tabulated(columns, "html"))


def rates_of(chances: Chances | Tally) -> ndarray:
    """Return each seat's chance of the event, exact or sampled."""
    return chances.probabilities if isinstance(chances, Chances) else chances.rates
