"""Is one seat worse off than another, or than the rest?

Every comparison here comes down to a binomial one. Of the `events` that bear on it, `count` went to
seat a, which would get the fraction `fair` of them if nothing were amiss. The difference in rates
is then the product of how often such events happen and how far they lean towards a. Its interval
combines an exact interval for each factor, in such a way that it excludes 0 just when the test
rejects.
"""

from dataclasses import dataclass
from fractions import Fraction
from math import hypot

from cardstats import checks
from cardstats.results.tally import Tally
from cardstats.stats.moments import pairs_of, sums_of
from cardstats.stats.tails import clopper_pearson, log_two_sided
from cardstats.stats.verdicts import Significance, as_log10, evidence, in_points, written_pvalue


@dataclass(frozen=True, kw_only=True, eq=False)
class Comparison(Significance):
    """A test of two seats, with the `difference` (a minus b) and its interval `low` to `high`.

    `measure` is ``"rate"``, or ``"share"`` if the number of trials is unknown.
    """

    difference: float
    low: float
    high: float
    measure: str


@dataclass(frozen=True)
class Contest:
    """A comparison as binomial counts. Each trial could add up to `most` to `events`."""

    method: str
    count: float
    events: float
    fair: float
    most: int
    # With a design effect, the lean's interval already carries all of the difference's variance.
    effect: float | None = None

    def log10_pvalue(self) -> float:
        """Test for a lean either way."""
        effect = self.effect or 1
        return as_log10(log_two_sided(self.count / effect, self.events / effect, self.fair))

    def statistic(self) -> float:
        """Return the lean in standard errors, squared."""
        variance = self.events * self.fair * (1 - self.fair) * (self.effect or 1)
        return (self.count - self.fair * self.events) ** 2 / variance if variance else 0.0

    def interval(self, trials: int, alpha: float) -> tuple[float, float, float]:
        """Return the difference per trial, and its limits."""
        often = self.events / trials
        rarest, oftenest = often, often
        if self.effect is None:
            limits = clopper_pearson(self.events, self.most * trials, alpha)
            rarest, oftenest = (self.most * limit for limit in limits)
        if not self.events:
            return 0.0, -min(1.0, oftenest), min(1.0, oftenest)
        effect = self.effect or 1
        limits = clopper_pearson(self.count / effect, self.events / effect, alpha)
        lean, least, most = (
            (fraction - self.fair) / (1 - self.fair)
            for fraction in (self.count / self.events, *limits)
        )
        below = hypot(often * (lean - least), least * (often - (rarest if least > 0 else oftenest)))
        above = hypot(often * (most - lean), most * (often - (oftenest if most > 0 else rarest)))
        difference = often * lean
        return difference, max(-1.0, difference - below), min(1.0, difference + above)


def between(tally: Tally, a: int, b: int) -> Contest:
    """Set two seats against each other, leaving out the trials that they are known to share."""
    first, second = int(tally.counts[a]), int(tally.counts[b])
    if (pairs := pairs_of(tally)) is None:
        most = 2 if tally.trials else 1
        return Contest("conditional binomial test", first, first + second, 0.5, most)
    both = int(pairs[a, b])
    return Contest("exact McNemar test", first - both, first + second - 2 * both, 0.5, 1)


def _against_the_rest(tally: Tally, seat: int) -> Contest:
    count, total, fair = int(tally.counts[seat]), int(tally.counts.sum()), 1 / tally.players
    sums = sums_of(tally)
    if sums is None or not total:
        if tally.trials:
            return Contest("conditional binomial test", count, total, fair, tally.players)
        return Contest("conditional binomial test", count, total, fair, 1, 1.0)
    share = Fraction(1, tally.players) if tally.trials else Fraction(count, total)
    scatter = sums.squares_about(seat, share) - (count - share * total) ** 2 / (tally.trials or 1)
    effect = sums.design_effect(seat, scatter)
    return Contest("binomial test, adjusted by pair counts", count, total, fair, 1, effect)


def two_seats(a: int | str, b: int | str, labels: tuple[str, ...]) -> tuple[int, int]:
    """Return the indexes of two different seats."""
    first, second = checks.seat("a", a, labels), checks.seat("b", b, labels)
    if first == second:
        raise ValueError(f"a and b must be different seats, but both are seat {first}")
    return first, second


def denominator(tally: Tally) -> int:
    """Return what a difference is a fraction of: the trials, or else all the events."""
    if not tally.trials and not tally.counts.any():
        raise ValueError(f"there are no {tally.words.plural} and no number of trials to compare by")
    return tally.trials or int(tally.counts.sum())


def compare(
    tally: Tally, a: int | str, b: int | str | None = None, *, confidence_level: float = 0.95
) -> Comparison:
    """Test whether seat `a` differs from seat `b`, or from the other seats' average.

    Two seats get McNemar's exact test if there are pair counts, and otherwise the conditional
    binomial test, which ties make cautious. Both are two-sided. Choose the seats before looking at
    the counts; afterwards, use `highest_seat` or `pairwise`.

    Parameters
    ----------
    tally : Tally
    a, b : int or str
        Seats, by number or label. -1 is the dealer.
    confidence_level : float, default 0.95

    Returns
    -------
    Comparison

    Examples
    --------
    >>> import cardstats as cs
    >>> print(compare(cs.datasets.blog(), 8, 9))
    There is some evidence that seat 8 loses more often than the dealer: the rate per hand differs
    by +0.033 percentage points (95% interval +0.001 to +0.065; conditional binomial test,
    p = 0.0446).
    """
    checks.instance("tally", tally, Tally)
    alpha = 1 - checks.level("confidence_level", confidence_level)
    if b is None:
        a = checks.seat("a", a, tally.labels)
        contest = between(tally, a, 1 - a) if tally.players == 2 else _against_the_rest(tally, a)
        rival = "the other seats' average"
    else:
        a, b = two_seats(a, b, tuple(tally.labels))
        contest, rival = between(tally, a, b), tally.seat_name(b)
    difference, low, high = map(float, contest.interval(denominator(tally), alpha))
    log10_p = contest.log10_pvalue()

    seat = f"{tally.seat_name(a)} {tally.words.does}"
    if grade := evidence(log10_p, alpha):
        side = "more" if difference > 0 else "less"
        finding = f"There is {grade} evidence that {seat} {side} often than {rival}"
    else:
        finding = f"These counts cannot tell whether {seat} more or less often than {rival}"
    measured = f"rate per {tally.trial_name}" if tally.trials else f"share of {tally.words.plural}"
    gap, limits = in_points(difference, low, high, confidence_level)
    return Comparison(
        statistic=contest.statistic(),
        df=1,
        log10_pvalue=log10_p,
        method=contest.method,
        difference=difference,
        low=low,
        high=high,
        measure="rate" if tally.trials else "share",
        sentence=(
            f"{finding}: the {measured} differs by {gap} ({limits}; {contest.method}, "
            f"{written_pvalue(log10_p)})."
        ),
    )
