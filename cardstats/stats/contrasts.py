"""A contrast between seats, reduced to a binomial test.

A contrast gives each trial a score. For two seats A and B, the score is +1 if only A had the event,
-1 if only B did, and 0 otherwise. Let b and c count those two kinds of discordant trial. Then the
difference in rates is (b - c) / n, and McNemar's test asks whether b is binomial with chance 1/2.

Other contrasts have scores of many sizes. They are replaced by b scores of +u and c of -v, chosen
to keep the sums of the positive scores, of the negative scores and of their squares. The mean score
is (bu - cv) / n, and it is 0 when b is binomial with chance v / (u + v). Where the scores really
take only two values, as for partners or teams, that test is exact.
"""

from dataclasses import dataclass, replace
from fractions import Fraction
from math import hypot, log, sqrt

from cardstats import checks
from cardstats.errors import BadValue
from cardstats.results.seats import Seats
from cardstats.results.tally import Tally
from cardstats.stats import ties
from cardstats.stats.tails import clopper_pearson, log_two_sided, normal_quantile
from cardstats.stats.verdicts import Outcome

Number = Fraction | float


@dataclass(frozen=True)
class Contrast:
    """`b` scores of +`u` and `c` scores of -`v`. The counts may be fractional.

    Attributes
    ----------
    per_trial : int
        The most scores that one trial can give. It is 1 unless events stand in for trials.
    unseen : float
        The largest size that a score can have, if some sizes may not have turned up yet.
    """

    method: str
    b: Number
    c: Number
    u: Number = 1
    v: Number = 1
    per_trial: int = 1
    unseen: float = 0.0

    def negated(self) -> "Contrast":
        """Return the contrast with every score's sign changed."""
        return replace(self, b=self.c, c=self.b, u=self.v, v=self.u)

    def total(self) -> float:
        """Return the sum of the scores."""
        return float(self.b * self.u - self.c * self.v)

    def test(self) -> Outcome:
        """Test that the mean score is 0, against either side. The statistic is the score test's."""
        scores, variance = self.b + self.c, float((self.b + self.c) * self.u * self.v)
        statistic = self.total() ** 2 / variance if variance else 0.0
        log_p = log_two_sided(float(self.b), float(scores), float(self.v / (self.u + self.v)))
        return Outcome(self.method, statistic, 1, log_p, from_statistic=False)

    def interval(self, trials: int, alpha: float) -> tuple[float, float, float]:
        """Return the mean score per trial, and limits that exclude 0 just when the test rejects.

        The mean is a product: the frequency of scores that are not 0, times the mean of those.
        Each factor gets a Clopper-Pearson interval, and the method of variance estimates recovery
        (MOVER) combines the two.
        """
        scores, u, v = float(self.b + self.c), float(self.u), float(self.v)
        frequency, room = scores / trials, self.per_trial * trials
        limits = clopper_pearson(min(scores, room), room, alpha)
        frequency_low, frequency_high = (self.per_trial * limit for limit in limits)
        if not scores:
            return 0.0, -min(1.0, frequency_high * v), min(1.0, frequency_high * u)
        estimate = self.total() / trials

        def margin(chance: float, side: int) -> float:
            mean, size = chance * u - (1 - chance) * v, chance * u + (1 - chance) * v
            # A kind of trial that was never seen can still be expected this many times.
            unseen = log(2 / alpha) * self.unseen / (size * trials)
            if mean * side > 0:
                change = hypot(frequency_high - frequency, unseen)
            else:
                change = min(frequency, hypot(frequency - frequency_low, unseen))
            return hypot(frequency * mean - estimate, change * mean)

        chance_low, chance_high = clopper_pearson(float(self.b), scores, alpha)
        low, high = estimate - margin(chance_low, -1), estimate + margin(chance_high, +1)
        return estimate, max(-1.0, low), min(1.0, high)


def estimated(contrast: Contrast, tally: Tally, alpha: float) -> tuple[float, float, float]:
    """Return a contrast of rates with its limits, or of shares if the trials are unknown."""
    if tally.trials:
        return contrast.interval(tally.trials, alpha)
    if not (total := int(tally.counts.sum())):
        raise BadValue(f"there are no {tally.words.plural} and no number of trials to compare by")
    estimate, low, high = contrast.interval(total, alpha)
    if sums := ties.sums_of(tally):
        # Ties make the total itself uncertain, so allow for its relative error in full.
        stretch = 1 + normal_quantile(alpha) * sqrt(sums.tt - total) / total
        low, high = min(low * stretch, low / stretch), max(high * stretch, high / stretch)
    return estimate, max(-1.0, low), min(1.0, high)


def two_seats(a: int | str, b: int | str, labels: tuple[str, ...]) -> tuple[int, int]:
    """Return the indexes of two different seats."""
    first, second = checks.seat("a", a, labels), checks.seat("b", b, labels)
    if first == second:
        raise BadValue(f"a and b must be different seats, but both are seat {first}")
    return first, second


def chosen(
    tally: Tally, a: int | str, b: int | str | None, seats: Seats
) -> tuple[Contrast, str, str]:
    """Contrast the seat `a` with `b`, or else with the rest, and give the two sides' names."""
    if b is None:
        a = checks.seat("a", a, tally.labels)
        return against_the_rest(tally, a), seats.name(a), "the other seats' average"
    a, b = two_seats(a, b, tuple(tally.labels))
    return between(tally, a, b), seats.name(a), seats.name(b)


def between(tally: Tally, a: int, b: int) -> Contrast:
    """Contrast two seats, leaving out the trials that they are known to share."""
    first, second = int(tally.counts[a]), int(tally.counts[b])
    if (pairs := ties.pairs_of(tally)) is not None:
        both = int(pairs[a, b])
        return Contrast("exact McNemar test", first - both, second - both)
    both = max(0, first + second - tally.trials) if tally.trials else 0
    return Contrast("conditional binomial test", first - both, second - both)


def against_the_rest(tally: Tally, seat: int) -> Contrast:
    """Contrast a seat with the other seats' average."""
    if tally.players == 2:
        return between(tally, seat, 1 - seat)
    if sums := ties.sums_of(tally):
        method = "binomial test, adjusted by pair counts"
        contrast = _from_sums(method, sums, seat, tally.trials, tally.can_tie)
        return replace(contrast, unseen=float(tally.can_tie and tally.trials is not None))
    if ties.may_tie_much(tally):
        method, sums = "binomial test, allowing for any ties", ties.worst_sums(tally)
        return replace(_from_sums(method, sums, seat, ties.fewest_decided(tally), True), unseen=1.0)
    sums = ties.untied_sums(ties.rarer_counts(tally))
    contrast = _from_sums("conditional binomial test", sums, seat, None, bool(tally.trials))
    contrast = replace(contrast, per_trial=tally.players if tally.trials else 1)
    return contrast.negated() if ties.mostly_has_event(tally) else contrast


def _from_sums(
    method: str, sums: ties.Sums, seat: int, trials: int | None, can_tie: bool
) -> Contrast:
    """Score a trial (kx - t) / (k - 1), which is the seat's x minus the other seats' average."""
    seats, others = len(sums.x), len(sums.x) - 1
    count, shared = sums.x[seat], sums.xt[seat]
    # Sums of kx - t over the trials in which it is positive, of its size where it is negative,
    # and of its square over all trials.
    above, below = seats * count - shared, sums.t - shared
    squares = seats**2 * count - 2 * seats * shared + sums.tt

    # Pair counts do not say how the squares divide between the two sides. Each side has at least
    # what it would have if its scores were all alike. The rest goes to the side with the smaller
    # sum, as far as it can, because that gives the larger p-value.
    most_above = min(above, count)
    most_below = below if trials is None else min(below, trials - count)
    least_above = Fraction(above**2, most_above or 1)
    least_below = Fraction(below**2, most_below or 1)
    if above > below:
        squares_above = max(least_above, Fraction(squares - others * below))
    else:
        squares_above = min(squares - least_below, Fraction(others * above))
    squares_below = squares - squares_above

    # A side that never scored has not shown how large its scores are, so assume the largest.
    u = squares_above / above if above and squares_above > 0 else Fraction(others)
    v = squares_below / below if below and squares_below > 0 else Fraction(others if can_tie else 1)
    return Contrast(method, above / u, below / v, u / others, v / others)
