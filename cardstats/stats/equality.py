"""Are all seats alike?

With k seats, counts c and t events in each trial, Cochran's Q is (k - 1)(k sum c^2 - (sum c)^2)
over sum t(k - t). Without ties every t is 1, and Q is Pearson's statistic. With ties Pearson's is
the smaller, so its test merely loses power. For both, "alike" means interchangeable.
"""

from functools import lru_cache
from math import factorial, floor, lgamma, log

import numpy as np

from cardstats import checks
from cardstats.results.tally import Tally
from cardstats.stats.moments import sums_of
from cardstats.stats.tails import log_chi_square, log_two_sided
from cardstats.stats.verdicts import Significance, as_log10, evidence, written_pvalue

FEW_EVENTS = 100


def equal_seats(tally: Tally, *, method: str = "auto") -> Significance:
    """Test whether the seats are alike.

    Seats with equal rates but very uneven ties also count as unalike. `pairwise` compares rates
    whatever the ties.

    Parameters
    ----------
    tally : Tally
    method : {"auto", "pearson"}, default "auto"
        By default Cochran's Q if there are pair counts and otherwise Pearson's chi-square, with an
        exact tail for two seats or up to 100 events. ``"pearson"`` forces the textbook test.

    Returns
    -------
    Significance

    Examples
    --------
    >>> import cardstats as cs
    >>> print(equal_seats(cs.datasets.blog()))
    There is clear evidence that the seats do not all lose equally often (Pearson's chi-square:
    219,789.6 on 9 degrees of freedom, p = 8e-47711).
    """
    checks.instance("tally", tally, Tally)
    textbook = checks.one_of("method", method, ("auto", "pearson")) == "pearson"
    seats, counts = tally.players, tally.counts.tolist()
    df, total = seats - 1, sum(counts)
    sums = None if textbook else sums_of(tally)
    name = "Cochran's Q" if sums else "Pearson's chi-square"
    # The number of untied events that would tell the seats apart equally well.
    events = (seats * total - sums.tt) / df if sums else total
    statistic = (seats * sum(c * c for c in counts) - total**2) / events if events else 0.0

    if textbook or not events or (seats > 2 and events > FEW_EVENTS):
        log_p = log_chi_square(statistic, df)
    else:
        name += " with a small-sample tail" if seats > 2 else " with an exact tail"
        if seats == 2:
            log_p = log_two_sided((events + counts[0] - counts[1]) / 2, events, 0.5)
        else:
            untied = max(1, round(events))
            coincidences = (untied * (statistic + untied) / seats - untied) / 2
            log_p = _log_coincidences(untied, seats, floor(coincidences + 1e-9))

    log10_p = as_log10(log_p)
    if grade := evidence(log10_p):
        finding = f"There is {grade} evidence that the seats do not all {tally.words.do}"
    else:
        finding = f"As far as these counts can tell, all seats may {tally.words.do}"
    sentence = (
        f"{finding} equally often ({name}: {statistic:,.1f} on {df} "
        f"degree{'s' * (df > 1)} of freedom, {written_pvalue(log10_p)})."
    )
    return Significance(
        statistic=statistic, df=df, log10_pvalue=log10_p, method=name, sentence=sentence
    )


@lru_cache(maxsize=4096)
def _log_coincidences(events: int, seats: int, at_least: int) -> float:
    """Return the log chance that `at_least` pairs of events share a seat, if all fall at random.

    Pearson's statistic rises with that number of pairs, so this is its exact tail.
    """
    at_least = min(at_least, events * (events - 1) // 2)
    if at_least <= 0:
        return 0.0
    # ways[events placed, pairs so far], over the factorials of the counts. The last column gathers
    # every number of pairs that is high enough.
    ways = np.zeros((events + 1, at_least + 1))
    ways[0, 0] = 1
    for _ in range(seats):
        enough = ways[:, ::-1].cumsum(axis=1)
        following = np.zeros_like(ways)
        for count in range(events + 1):
            pairs, rows = min(count * (count - 1) // 2, at_least), events + 1 - count
            weight = 1 / factorial(count)
            following[count:, pairs:-1] += weight * ways[:rows, : at_least - pairs]
            following[count:, -1] += weight * enough[:rows, pairs]
        ways = following
    return min(0.0, log(ways[-1, -1]) + lgamma(events + 1) - events * log(seats))
