"""Does the rate rise or fall along the table?

Give seat i the weight w = i - (k - 1) / 2, and score each trial by the sum of the weights of the
seats that had the event. The least-squares slope of the rates is the mean score over sum w^2.
"""

from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate

import numpy as np

from cardstats import checks
from cardstats.errors import BadValue
from cardstats.results.column_kinds import Difference
from cardstats.results.tally import Tally
from cardstats.stats import ties
from cardstats.stats.contrasts import Contrast, estimated
from cardstats.stats.verdicts import (
    Significance,
    in_points,
    measure_of,
    measured,
    more_or_less,
)


@dataclass(frozen=True, kw_only=True, eq=False)
class Trend(Significance):
    """A test of the `slope`, which is the change in rate per seat, with limits `low` and `high`.

    `measure` is ``"rate"``, or ``"share"`` if the number of trials is unknown.
    """

    slope: Difference
    low: Difference
    high: Difference
    measure: str


def trend(tally: Tally, *, confidence_level: float = 0.95) -> Trend:
    """Test whether the rate rises or falls from the first seat to the last.

    This is the score test for a linear trend (Cochran-Armitage), with a variance that allows for
    ties. It finds a steady slope in fewer trials than `equal_seats` does, and can miss a hump.

    Parameters
    ----------
    tally : Tally
        Its seats must be numbered, or have been given in playing order.
    confidence_level : float, default 0.95

    Returns
    -------
    Trend

    Examples
    --------
    >>> import cardstats as cs
    >>> print(cs.stats.trend(cs.simulate(cs.ChaseTheAce(4), 1e4, rng=1)))
    There is clear evidence that later seats tend to lose more often: the rate per hand changes by
    +... percentage points a seat (95% interval +... to +...; score test for trend, p = ...).
    """
    checks.instance("tally", tally, Tally)
    if not tally.ordered:  # Names often come sorted by their counts, which would make a trend.
        raise BadValue(
            f"nobody gave the playing order of the seats {list(tally.labels)}; list them in order "
            "with labels= (Tally.from_counts) or seating= (read_table)"
        )
    alpha = 1 - checks.level("confidence_level", confidence_level)
    contrast = _contrast(tally)
    test, (slope, low, high) = contrast.test(), estimated(contrast, tally, alpha)
    finding = more_or_less(f"later seats tend to {tally.words.do}", slope, test, alpha)
    change, limits = in_points(slope, low, high, confidence_level)
    said = (
        f"{finding}: the {measured(tally)} changes by {change} a seat ({limits}; {test.written})."
        f"{ties.assumption(tally)}"
    )
    measure = measure_of(tally)
    return test.as_result(Trend, slope=slope, low=low, high=high, measure=measure, sentence=said)


def _contrast(tally: Tally) -> Contrast:
    """Replace the trials' scores by scores of one size, with the same sum and sum of squares."""
    weights = np.array(range(1 - tally.players, tally.players, 2), dtype=object)  # Doubled.
    per_seat = Fraction(2, weights @ weights)  # This turns a score into a slope.
    largest = float(per_seat * sum(weights[weights > 0]))
    total = weights @ tally.counts.astype(object)
    rarer = np.array(ties.rarer_counts(tally), dtype=object)
    decided = tally.trials and ties.fewest_decided(tally)
    if (pairs := ties.pairs_of(tally)) is not None:
        method, squares = "score test for trend", weights @ pairs.astype(object) @ weights
    else:
        method = "score test for trend, allowing for ties"
        squares = _most_squares(weights, rarer, decided)
    if not squares:
        return Contrast(method, 0, 0, largest, largest)
    scores = min(sum(rarer), decided or sum(rarer))  # No more trials than this can score.
    size = (squares / scores) ** 0.5
    lead = max(-scores, min(scores, total / size))
    slope = float(per_seat) * size
    unseen = largest if tally.trials else 0.0
    return Contrast(method, (scores + lead) / 2, (scores - lead) / 2, slope, slope, unseen=unseen)


def _most_squares(weights: np.ndarray, counts: np.ndarray, trials: int | None) -> float:
    """Bound the sum of the squared scores, whichever seats tie."""
    untied = weights**2 @ counts
    extra_events = max(0, sum(counts) - trials) if trials else 0
    # A tie adds most when it is among the seats at one end of the table.
    end = weights[::-1]
    added = [
        (score**2 - alone) / more
        for more, (score, alone) in enumerate(zip(accumulate(end), accumulate(end**2), strict=True))
        if more
    ]
    largest = sum(weights[weights > 0])
    return min(untied + extra_events * max(0, *added), largest * (abs(weights) @ counts))
