"""One seat's record, such as "the dealer lost 5 of 12"."""

from dataclasses import dataclass
from math import exp, isinf

from cardstats import checks
from cardstats.results.chances import Chances
from cardstats.results.column_kinds import Probability, PValue
from cardstats.stats.tails import log_at_least, log_two_sided
from cardstats.stats.verdicts import Outcome, Significance, evidence

FINDINGS = {"clear": "very surprising", "some": "surprising", None: "not surprising"}


@dataclass(frozen=True, kw_only=True, eq=False)
class Record(Significance):
    """A two-sided test of a count (the `statistic`) against a `chance` per trial.

    `at_least` is the one-sided chance of that count or more.
    """

    chance: Probability
    at_least: PValue


@dataclass(frozen=True, kw_only=True, eq=False)
class OneSeat(Significance):
    """Tests against a `fair` table and against the `rules`. The p-value is the first one's."""

    fair: Record
    rules: Record


def one_seat(
    count: int, trials: int, chances: Chances, seat: int = -1, *, first_seat: int = 0
) -> OneSeat:
    """Test how surprising one seat's record is, at a fair table and under the rules.

    A fair table shares out the same number of events equally, so with ties each seat's chance is
    more than one in the number of players.

    Parameters
    ----------
    count, trials : int
        The seat had the event in `count` of `trials` trials.
    chances : Chances
        From `solve`.
    seat : int, default -1
        The dealer by default.
    first_seat : {0, 1}, default 0
        The first seat's number in the sentence. Arguments and attributes still count from 0.

    Returns
    -------
    OneSeat

    Examples
    --------
    >>> import cardstats as cs
    >>> result = cs.stats.one_seat(5, 12, cs.solve(cs.ChaseTheAce(10)))
    >>> round(result.fair.pvalue, 3), round(result.rules.pvalue, 3)
    (0.019, 0.027)
    """
    checks.instance("chances", chances, Chances)
    trials = checks.whole("trials", trials, 1, checks.MOST_TRIALS)
    count = checks.whole("count", count, 0, trials)
    seat = checks.seat("seat", seat, chances.labels)
    name = chances.seats.counted_from(first_seat).name(seat)

    def against(chance: float, setting: str) -> tuple[Outcome, Record]:
        test = Outcome("exact binomial test", count, 1, log_two_sided(count, trials, chance), False)
        finding = f"{FINDINGS[evidence(test.log10_p)]} (two-sided {test.written})"
        sentence = (
            f"{setting}, {name} {chances.words.does} in {chance:.1%} of {chances.trial_name}s, so "
            f"{count:,} of {trials:,} is {'impossible' if isinf(test.log_p) else finding}."
        )
        at_least = exp(log_at_least(count, trials, chance))
        return test, test.as_result(Record, chance=chance, at_least=at_least, sentence=sentence)

    test, fair = against(float(chances.probabilities.mean()), "At a fair table")
    _, rules = against(float(chances.probabilities[seat]), "Under the rules")
    return test.as_result(OneSeat, fair=fair, rules=rules, sentence=f"{fair} {rules}")
