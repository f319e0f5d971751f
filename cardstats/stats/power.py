"""How many trials it takes to tell two seats apart."""

from math import ceil, sqrt

from scipy.stats import norm

from cardstats import checks
from cardstats.results.chances import Chances
from cardstats.results.tally import Tally
from cardstats.stats.differences import between, two_seats
from cardstats.stats.moments import pairs_of
from cardstats.stats.spread import SAME_RATE
from cardstats.stats.verdicts import evidence


def trials_needed(
    model: Chances | Tally, a: int | str, b: int | str, *, power: float = 0.8, alpha: float = 0.05
) -> int:
    """Return the number of trials at which `compare` finds the difference between two seats.

    This is Connor's formula for McNemar's test, with a continuity correction because the test is
    exact. A model without pair counts gives the larger number that suffices however seats tie.

    Parameters
    ----------
    model : Chances or Tally
        The true chances, or a tally large enough to stand in for them. The answer's relative error
        is twice that of the tally's difference.
    a, b : int or str
        The seats.
    power : float, default 0.8
        The chance of finding the difference.
    alpha : float, default 0.05
        The level of the two-sided test.

    Examples
    --------
    >>> import cardstats as cs
    >>> round(trials_needed(cs.solve(cs.ChaseTheAce(10), joint=True), 8, 9), -3)
    896000
    """
    checks.instance("model", model, Chances, Tally)
    a, b = two_seats(a, b, tuple(model.labels))
    power, alpha = checks.level("power", power), checks.level("alpha", alpha)
    if power <= alpha:
        raise ValueError(f"power must be above alpha ({alpha}), not {power}")
    seats = f"{model.seat_name(a)} and {model.seat_name(b)}"
    pairs = pairs_of(model)
    both = 0 if pairs is None else pairs[a, b]
    if isinstance(model, Tally):
        rates, both = model.rates, both / (model.trials or 1)
        if not evidence(between(model, a, b).log10_pvalue()):
            raise ValueError(
                f"this tally does not show that {seats} differ, so it sets no limit on the trials "
                "needed; use a larger tally, or exact chances"
            )
    else:
        rates = model.probabilities
    difference, discordant = abs(rates[a] - rates[b]), rates[a] + rates[b] - 2 * both
    if difference < SAME_RATE:
        raise ValueError(f"{seats} have the same chance, so no number of trials tells them apart")
    spread = sqrt(max(0.0, discordant - difference**2))
    errors = norm.isf(alpha / 2) * sqrt(discordant) + norm.ppf(power) * spread
    plain = (errors / difference) ** 2
    return ceil(plain / 4 * (1 + sqrt(1 + 4 / (plain * difference))) ** 2)
