"""Is one seat worse off than another, or than the rest?"""

from dataclasses import dataclass

from cardstats import checks
from cardstats.results.column_kinds import Difference
from cardstats.results.tally import Tally
from cardstats.stats import ties
from cardstats.stats.contrasts import chosen, estimated
from cardstats.stats.verdicts import (
    Significance,
    in_points,
    measure_of,
    measured,
    more_or_less,
)


@dataclass(frozen=True, kw_only=True, eq=False)
class Comparison(Significance):
    """A test of two seats, with the `difference` (a minus b) and its interval `low` to `high`.

    Attributes
    ----------
    measure : str
        ``"rate"``, or ``"share"`` if the number of trials is unknown.
    discordant : (int, int) or None
        McNemar's two counts: the trials in which only a, and only b, had the event. They are known
        only for two seats of a tally with pair counts.
    """

    difference: Difference
    low: Difference
    high: Difference
    measure: str
    discordant: tuple[int, int] | None

    def _values(self) -> dict[str, object]:
        only_a, only_b = self.discordant or (None, None)
        return super()._values() | {"only_a": only_a, "only_b": only_b}


def compare(
    tally: Tally,
    a: int | str,
    b: int | str | None = None,
    *,
    confidence_level: float = 0.95,
    first_seat: int = 0,
) -> Comparison:
    """Test whether seat `a` differs from seat `b`, or from the other seats' average.

    Two seats get McNemar's exact test if there are pair counts, and otherwise the conditional
    binomial test, which ties make cautious. A seat against the rest gets a binomial test that
    allows for ties. All are two-sided. Choose the seats before looking at the counts; afterwards,
    use `highest_seat` or `pairwise`.

    Parameters
    ----------
    tally : Tally
    a, b : int or str
        Seats, by number or label. -1 is the dealer.
    confidence_level : float, default 0.95
    first_seat : {0, 1}, default 0
        The first seat's number in the sentence. Arguments and attributes still count from 0.

    Returns
    -------
    Comparison

    Examples
    --------
    >>> import cardstats as cs
    >>> print(cs.stats.compare(cs.datasets.blog(), 8, 9))
    There is some evidence that seat 8 loses more often than the dealer: the rate per hand differs
    by +0.033 percentage points (95% interval +0.001 to +0.065; conditional binomial test,
    p = 0.0446).
    """
    checks.instance("tally", tally, Tally)
    alpha = 1 - checks.level("confidence_level", confidence_level)
    contrast, seat, rival = chosen(tally, a, b, tally.seats.counted_from(first_seat))
    test, (difference, low, high) = contrast.test(), estimated(contrast, tally, alpha)
    paired = ties.pairs_of(tally) is not None and (b is not None or tally.players == 2)
    finding = more_or_less(f"{seat} {tally.words.does}", difference, test, alpha)
    gap, limits = in_points(difference, low, high, confidence_level)
    return test.as_result(
        Comparison,
        difference=difference,
        low=low,
        high=high,
        measure=measure_of(tally),
        discordant=(int(contrast.b), int(contrast.c)) if paired else None,
        sentence=(
            f"{finding} than {rival}: the {measured(tally)} differs by {gap} "
            f"({limits}; {test.written}).{ties.assumption(tally) if b is None else ''}"
        ),
    )
