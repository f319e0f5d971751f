"""Do all seats have the same rate?

With k seats, counts c and t events in each trial, Cochran's Q is (k - 1)(k sum c^2 - (sum c)^2)
over sum t(k - t). Without ties every t is 1, and Q is Pearson's statistic. Both are chi-square on
k - 1 degrees of freedom only if every two seats tie equally often. Partners and teams leave fewer
degrees of freedom, and so a longer tail.
"""

from math import ceil, floor, sqrt
from typing import NamedTuple

import numpy as np

from cardstats import checks
from cardstats.results.tally import Tally
from cardstats.results.wording import plural
from cardstats.stats import ties
from cardstats.stats._largest_gap import largest_gap
from cardstats.stats.tails import log_chi_square, log_coincidences, log_two_sided
from cardstats.stats.verdicts import (
    Significance,
    as_log10,
    bound_in_points,
    evidence,
    measured,
    written_pvalue,
)

FEW_EVENTS = 100
TWO_SIDES = 1.5  # With fewer degrees of freedom than this, a table is nearest to two teams.
PEARSON, COCHRAN = "Pearson's chi-square", "Cochran's Q"


class Outcome(NamedTuple):
    """A test's name, its statistic, and the natural logarithm of its p-value."""

    method: str
    statistic: float
    log_p: float


def equal_seats(tally: Tally, *, method: str = "auto") -> Significance:
    """Test whether all seats have the same rate.

    If it finds no difference, the sentence says how large a gap the counts still allow.

    Parameters
    ----------
    tally : Tally
    method : {"auto", "pearson"}, default "auto"
        By default Cochran's Q if there are pair counts, and otherwise Pearson's chi-square on the
        rarer outcome, each with a tail that allows for ties and small counts. ``"pearson"`` forces
        the textbook test, which allows for neither.

    Returns
    -------
    Significance

    Examples
    --------
    >>> import cardstats as cs
    >>> print(equal_seats(cs.datasets.blog()))
    There is clear evidence that the seats do not all lose equally often (Pearson's chi-square:
    219,789.6 on 9 degrees of freedom, p = 8e-47711). From counts alone, this assumes that in each
    hand some seat loses, but not every seat.
    """
    checks.instance("tally", tally, Tally)
    df, counts, assumed = tally.players - 1, tally.counts.tolist(), ""
    if checks.one_of("method", method, ("auto", "pearson")) == "pearson":
        statistic = _statistic(counts, sum(counts))
        outcome = Outcome(PEARSON, statistic, log_chi_square(statistic, df))
    elif sums := ties.sums_of(tally):
        outcome = _with_pair_counts(tally, sums)
    else:
        outcome, assumed = _with_counts_alone(tally), ties.assumption(tally)

    log10_p, bound = as_log10(outcome.log_p), ""
    if grade := evidence(log10_p):
        finding = f"There is {grade} evidence that the seats do not all {tally.words.do}"
    else:
        finding = f"As far as these counts can tell, all seats may {tally.words.do}"
        if tally.trials or any(counts):
            _, most = bound_in_points(0, largest_gap(tally).high)
            bound = (
                f" Two seats could still differ in their {measured(tally)} by up to {most} "
                "percentage points (95% confidence)."
            )
    sentence = (
        f"{finding} equally often ({outcome.method}: {outcome.statistic:,.1f} on "
        f"{plural(df, 'degree')} of freedom, {written_pvalue(log10_p)}).{bound}{assumed}"
    )
    return Significance(
        statistic=outcome.statistic,
        df=df,
        log10_pvalue=log10_p,
        method=outcome.method,
        sentence=sentence,
    )


def _statistic(counts: list[int], events: float) -> float:
    """Return Pearson's statistic, if the counts vary as this many untied events would."""
    spread = len(counts) * sum(count**2 for count in counts) - sum(counts) ** 2
    return spread / events if events else 0.0


def _as_if_untied(method: str, counts: list[int], events: float) -> Outcome:
    """Test the counts as if `events` had each fallen on a seat at random."""
    seats, statistic = len(counts), _statistic(counts, events)
    if not events or (seats > 2 and events > FEW_EVENTS):
        return Outcome(method, statistic, log_chi_square(statistic, seats - 1))
    if seats == 2:
        log_p = log_two_sided((events + counts[0] - counts[1]) / 2, events, 0.5)
        return Outcome(f"{method} with an exact tail", statistic, log_p)
    whole = max(1, round(events))
    coincidences = (whole * (statistic + whole) / seats - whole) / 2
    log_p = log_coincidences(whole, seats, floor(coincidences + 1e-9))
    return Outcome(f"{method} with a small-sample tail", statistic, log_p)


def _with_pair_counts(tally: Tally, sums: ties.Sums) -> Outcome:
    seats, df = tally.players, tally.players - 1
    # The number of untied events that would tell the seats apart equally well.
    events = (seats * sums.t - sums.tt) / df
    plain = _as_if_untied(COCHRAN, sums.x, events)
    if seats == 2 or not events or events == sum(ties.rarer_counts(tally)):  # No ties were seen.
        return plain

    discordant = ties.discordant_counts(tally)
    freedom = _huynh_feldt_df(discordant, tally.trials or events)
    scaled = plain.statistic * freedom / df
    log_p = log_chi_square(scaled, freedom)
    if freedom < TWO_SIDES:
        log_p = max(log_p, _log_two_teams(scaled, int(discordant.max())))
    if log_p <= plain.log_p:
        return plain
    return Outcome(f"{COCHRAN} with the Huynh-Feldt correction", plain.statistic, log_p)


def _huynh_feldt_df(discordant: np.ndarray, trials: float) -> float:
    """Estimate the degrees of freedom that the ties leave, from 1 to one fewer than the seats."""
    most = len(discordant) - 1
    centring = np.eye(len(discordant)) - 1 / len(discordant)
    # This equals the pair counts, centred; working from discordant counts avoids cancellation.
    scatter = centring @ discordant @ centring / -2
    greenhouse_geisser = float(scatter.trace() ** 2 / np.sum(scatter**2))
    if greenhouse_geisser >= trials - 1e-9:
        return most
    unbiased = (trials - 1) * greenhouse_geisser / (trials - greenhouse_geisser)
    return min(max(unbiased, 1), most)


def _log_two_teams(statistic: float, trials: float) -> float:
    """Return the exact tail of a chi-square between two teams, or -inf if it is out of reach."""
    lead = sqrt(statistic * trials)
    if lead > trials * (1 + 1e-9):
        return -np.inf
    return log_two_sided(min(trials, (trials + lead) / 2), trials, 0.5)


def _with_counts_alone(tally: Tally) -> Outcome:
    counts, method = ties.rarer_counts(tally), PEARSON
    seats, total = tally.players, sum(counts)
    if ties.mostly_has_event(tally):
        method += " on the rarer outcome"
    if not ties.may_tie_much(tally):
        return _as_if_untied(method, counts, total)

    # The longest tail comes when the table is split into equal teams, and at most one team has the
    # event in each trial. For g teams, the statistic times g / k is on g - 1 degrees of freedom.
    assert tally.trials is not None
    statistic, most_teams = _statistic(counts, total), ceil(seats * tally.trials / total)
    tails = [log_chi_square(statistic * g / seats, g - 1) for g in range(2, most_teams + 1)]
    tails.append(_log_two_teams(statistic * 2 / seats, total * 2 / seats))
    return Outcome(f"{method}, allowing for any ties", statistic, max(tails))
