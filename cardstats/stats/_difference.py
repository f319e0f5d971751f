"""Two sets of counts, compared seat by seat."""

from math import hypot, log

import pandas as pd

from cardstats import checks
from cardstats.errors import BadValue
from cardstats.results.chances import Chances
from cardstats.results.column_kinds import declared
from cardstats.results.runs import joined
from cardstats.results.tally import Tally
from cardstats.stats.tails import clopper_pearson, log_fisher
from cardstats.stats.verdicts import as_pvalue

COLUMNS = ["a", "b", "difference", "low", "high", "pvalue"]
METHOD = "Fisher's exact test, with Newcombe's hybrid of Clopper-Pearson intervals"


def difference(a: Tally, b: Tally, *, confidence_level: float = 0.95) -> pd.DataFrame:
    """Compare each seat's rate in two independent tallies.

    Each row stands alone, so with many seats one may differ by chance. `fit` tests all at once.

    Parameters
    ----------
    a, b : Tally
        With the same seats and event, known numbers of trials, and no trials in common.
    confidence_level : float, default 0.95

    Returns
    -------
    DataFrame
        By seat: the rates `a` and `b`, their `difference` (a minus b) with limits `low` and
        `high`, and the `pvalue` of Fisher's exact test. Its `attrs` say what was compared.

    Examples
    --------
    >>> import cardstats as cs
    >>> ours = cs.simulate(cs.ChaseTheAce(10), 1e6, rng=1)
    >>> bool(cs.stats.difference(cs.datasets.blog(), ours).loc[0, "high"] < 0)
    True
    """
    checks.instance("a", a, Tally)
    checks.instance("b", b, Tally)
    alpha = 1 - checks.level("confidence_level", confidence_level)
    check_comparable(a, b)
    if a.trials is None or b.trials is None:
        raise BadValue("rates are unknown without the number of trials; fit compares shares")
    rows = []
    for first, second in zip(a.counts.tolist(), b.counts.tolist(), strict=True):
        rates = first / a.trials, second / b.trials
        low, high = newcombe(first, a.trials, second, b.trials, alpha)
        pvalue = as_pvalue(log_fisher(first, a.trials, second, b.trials) / log(10))
        if pvalue >= alpha:  # With small counts the test is the more cautious, and it decides.
            low, high = min(low, 0.0), max(high, 0.0)
        rows.append((*rates, rates[0] - rates[1], low, high, pvalue))
    frame = (a if a.seats.named else b).frame_of(rows, COLUMNS)
    frame.attrs["method"] = METHOD
    return described(frame, event=a.event, level=confidence_level)


def described(frame: pd.DataFrame, **facts: object) -> pd.DataFrame:
    """Declare the columns of a `difference` or a `contrast`, and the facts that a figure needs."""
    facts["players"] = len(frame)
    frame.attrs.update(facts)
    numbers = {"chance": ["a", "b"], "points": ["difference", "low", "high"], "pvalue": ["pvalue"]}
    return declared(frame, **numbers, seat=["seat", "dealer"], note=list(facts))


def newcombe(
    count: float, trials: float, other_count: float, other_trials: float, alpha: float
) -> tuple[float, float]:
    """Return limits for one proportion minus another, by adding their margins in quadrature."""
    first, second = count / trials, other_count / other_trials
    first_low, first_high = clopper_pearson(count, trials, alpha)
    second_low, second_high = clopper_pearson(other_count, other_trials, alpha)
    return (
        first - second - hypot(first - first_low, second_high - second),
        first - second + hypot(first_high - first, second - second_low),
    )


def check_comparable(tally: Tally, other: Tally | Chances) -> None:
    """Refuse results that count different things, at different seats, or on the same trials."""
    # Counts from elsewhere are losses unless told otherwise, so that default contradicts nothing.
    stated = {side.event for side in (tally, other) if side.game or side.event != "loses"}
    if tally.players != other.players or len(stated) > 1:
        raise BadValue(
            f"one result counts {tally.words.plural} at {tally.players} seats, "
            f"but the other {other.words.plural} at {other.players}"
        )
    if tally.labels != other.labels and set(tally.labels) == set(other.labels):
        raise BadValue(f"the seats are in different orders: {tally.labels} and {other.labels}")
    if isinstance(other, Tally):
        joined(tally.runs + other.runs)  # Refuses shared trials.
