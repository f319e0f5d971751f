"""Comparisons that stay valid when the seats are chosen by looking at the counts."""

from dataclasses import dataclass
from itertools import combinations
from math import log10
from typing import TYPE_CHECKING

import numpy as np

from cardstats import checks
from cardstats.results.column_kinds import Seat, declared
from cardstats.results.seats import Seats
from cardstats.results.tally import Tally
from cardstats.results.wording import listed
from cardstats.stats.contrasts import between, estimated
from cardstats.stats.verdicts import Significance, as_pvalue

if TYPE_CHECKING:
    import pandas as pd

MOST_LISTED = 6


@dataclass(frozen=True, kw_only=True, eq=False)
class ExtremeSeat(Significance):
    """The `candidates` for the highest or lowest seat, and the `leader` by the counts.

    The statistic and p-value are those of the leader against its closest rival.
    """

    candidates: tuple[int, ...]
    leader: Seat


def pairwise(tally: Tally, *, confidence_level: float = 0.95) -> "pd.DataFrame":
    """Compare every pair of seats, correcting for the number of pairs.

    Parameters
    ----------
    tally : Tally
    confidence_level : float, default 0.95

    Returns
    -------
    DataFrame
        A row for each pair `a`, `b`: the `difference` with simultaneous limits `low` and `high`
        (Bonferroni), the `pvalue` and `log10_pvalue` after Holm's correction, whether that is
        `significant`, and the `raw_pvalue` before it. ``attrs["method"]`` names the test.

    Examples
    --------
    >>> import cardstats as cs
    >>> cs.stats.pairwise(cs.datasets.blog()).query("not significant")[["a", "b"]].values.tolist()
    [[7, 9], [8, 9]]
    """
    checks.instance("tally", tally, Tally)
    alpha = 1 - checks.level("confidence_level", confidence_level)
    pairs, seats = list(combinations(range(tally.players), 2)), tally.frame_of({}).index
    contrasts = [between(tally, a, b) for a, b in pairs]
    import pandas as pd  # It is slow to import, and `highest_seat` does without it.

    each_alpha, rows = alpha / len(pairs), zip(pairs, contrasts, strict=True)
    found = [(seats[a], seats[b], *estimated(each, tally, each_alpha)) for (a, b), each in rows]
    frame = pd.DataFrame(found, columns=["a", "b", "difference", "low", "high"])
    raw = np.array([contrast.test().log10_p for contrast in contrasts])
    # Holm's step-down rule, on logarithms because these p-values can underflow.
    order, adjusted = raw.argsort(), np.empty_like(raw)
    steps = raw[order] + np.log10(np.arange(len(raw), 0, -1))
    adjusted[order] = np.maximum.accumulate(steps).clip(max=0)
    frame["pvalue"], frame["log10_pvalue"] = list(map(as_pvalue, adjusted)), adjusted
    frame["significant"] = adjusted < log10(alpha)
    frame["raw_pvalue"] = list(map(as_pvalue, raw))
    frame.attrs["method"] = f"{contrasts[0].method}, with Holm's correction"
    points, pvalues = ["difference", "low", "high"], ["pvalue", "raw_pvalue"]
    return declared(frame, points=points, pvalue=pvalues, seat=["a", "b"], note=["log10_pvalue"])


def highest_seat(
    tally: Tally, *, confidence_level: float = 0.95, first_seat: int = 0
) -> ExtremeSeat:
    """Find the seats that could have the highest rate.

    The seat with the highest count stands alone if it beats every other in an uncorrected
    two-sided test. Otherwise a seat is ruled out only if another beats it after a correction for
    all its rivals.

    Parameters
    ----------
    tally : Tally
    confidence_level : float, default 0.95
    first_seat : {0, 1}, default 0
        The first seat's number in the sentence. Arguments and attributes still count from 0.

    Returns
    -------
    ExtremeSeat

    Examples
    --------
    >>> import cardstats as cs
    >>> cs.stats.highest_seat(cs.Tally.from_counts([10, 48, 51], trials=100)).candidates
    (1, 2)
    """
    return _extreme_seat(tally, confidence_level, first_seat, "highest", "most")


def lowest_seat(
    tally: Tally, *, confidence_level: float = 0.95, first_seat: int = 0
) -> ExtremeSeat:
    """Find the seats that could have the lowest rate, as `highest_seat` does the highest.

    Parameters
    ----------
    tally : Tally
    confidence_level : float, default 0.95
    first_seat : {0, 1}, default 0
        The first seat's number in the sentence. Arguments and attributes still count from 0.

    Returns
    -------
    ExtremeSeat

    Examples
    --------
    >>> import cardstats as cs
    >>> cs.stats.lowest_seat(cs.Tally.from_counts([10, 48, 51], trials=100)).candidates
    (0,)
    """
    return _extreme_seat(tally, confidence_level, first_seat, "lowest", "least")


def _extreme_seat(
    tally: Tally, confidence_level: float, first_seat: int, end: str, often: str
) -> ExtremeSeat:
    checks.instance("tally", tally, Tally)
    alpha = 1 - checks.level("confidence_level", confidence_level)
    seats, counts = range(tally.players), tally.counts if end == "highest" else -tally.counts
    leader = int(counts.argmax())
    tests = (between(tally, leader, seat).test() for seat in seats if seat != leader)
    closest, corrected = max(tests, key=lambda test: test.log_p), log10(alpha / (tally.players - 1))

    def beaten(seat: int) -> bool:
        ahead = (rival for rival in seats if counts[rival] > counts[seat])
        return any(between(tally, rival, seat).test().log10_p < corrected for rival in ahead)

    alone = closest.log10_p < log10(alpha)
    candidates = (leader,) if alone else tuple(seat for seat in seats if not beaten(seat))
    names = any_of(tally.seats.counted_from(first_seat), candidates)
    does = tally.words.does if alone else f"could be the one that {tally.words.does}"
    sentence = (
        f"With {100 * confidence_level:g}% confidence, {names} {does} {often} often (the {end} "
        f"count against its closest rival: {closest.written})."
    )
    test = closest._replace(method=f"{closest.method}s, allowing for selection")
    return test.as_result(ExtremeSeat, candidates=candidates, leader=leader, sentence=sentence)


def any_of(seats: Seats, some: tuple[int, ...]) -> str:
    """Name some seats as alternatives."""
    if len(some) == len(seats.labels):
        return "any seat"
    if len(some) > MOST_LISTED:
        return f"any of {len(some)} seats"
    return listed(list(map(seats.name, some)), "or")
