"""The 2015 post's experiment, played again under its stated rules and as its script behaved."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from cardstats import checks, datasets
from cardstats.experiments._simulate import simulate
from cardstats.experiments._solve import solve
from cardstats.games.blog_script import BlogScript
from cardstats.games.chase_the_ace.strategies import Threshold
from cardstats.results.chances import Chances
from cardstats.results.column_kinds import declared
from cardstats.results.tally import Tally
from cardstats.stats._compare import Comparison, compare
from cardstats.stats._equal_seats import equal_seats
from cardstats.stats.goodness_of_fit import Fit, fit
from cardstats.stats.verdicts import Significance

if TYPE_CHECKING:
    import pandas as pd

# Judged against a run only as long as itself, the post's fit would hang on that run's seed.
LONG_RUN = 5 * 10**8
STATED_RULES = BlogScript().stated_rules
THRESHOLDS = range(1, 8)  # Up to the post's. Higher ones are slower to solve.
POST, STATED, SCRIPT, LONG_SCRIPT = "the post", "stated rules", "the script", "script, long run"


@dataclass(frozen=True)
class Rerun:
    """The part of the experiment that takes no time. Its `tallies` are keyed by their source.

    `agreement` tests the new hands of the stated rules against the `exact` chances. `gaps` is the
    second-to-last seat's exact chance minus the dealer's, by the highest rank that everyone swaps.
    """

    seed: int
    tallies: dict[str, Tally]
    exact: Chances
    agreement: Fit
    gaps: dict[int, float]

    @property
    def side_by_side(self) -> dict[str, Tally]:
        """The post's table and its two reproductions."""
        return {source: self.tallies[source] for source in (POST, STATED, SCRIPT)}

    def to_frame(self) -> "pd.DataFrame":
        """Return losses, shares and rates by seat, with the exact rate under the stated rules."""
        columns: dict[str, object] = {}
        for name, t in zip(("post", "stated", "script"), self.side_by_side.values(), strict=True):
            parts = {"losses": t.counts, "share": t.shares, "rate": t.rates, "hands": t.trials}
            columns |= {f"{name}_{part}": values for part, values in parts.items()}
        frame = self.exact.frame_of(columns | {"exact_rate": self.exact.probabilities})
        return declared(frame, chance=list(frame.select_dtypes(float)), seat=["seat"])


@dataclass(frozen=True)
class Experiment(Rerun):
    """A rerun with a long run of the script, and every test, each keyed by its source."""

    fits: dict[str, Fit]
    equal_seats: dict[str, Significance]
    dealer: dict[str, Comparison]
    last_two: dict[str, Comparison]


def rerun(hands: float, seed: int) -> Rerun:
    """Play the post's hands again, and solve its rules."""
    hands = checks.whole("hands", hands, 1, checks.MOST_TRIALS - LONG_RUN)
    tallies = {
        POST: datasets.blog(),
        STATED: simulate(STATED_RULES, hands, rng=seed),
        SCRIPT: simulate(BlogScript(), hands, rng=seed),
    }
    exact, gaps = solve(STATED_RULES, joint=True), {}
    for rank in THRESHOLDS:
        game = replace(STATED_RULES, strategy=Threshold(rank))
        chances = (exact if game == STATED_RULES else solve(game)).probabilities
        gaps[rank] = float(chances[-2] - chances[-1])
    return Rerun(seed, tallies, exact, fit(tallies[STATED], exact), gaps)


def completed(first: Rerun) -> Experiment:
    """Play the long run, and test every tally."""
    post, played = first.tallies[POST], first.tallies[SCRIPT].runs[0].stop
    long_run = simulate(BlogScript(), LONG_RUN, rng=first.seed, start=played)
    tallies = first.tallies | {LONG_SCRIPT: long_run}
    return Experiment(
        **vars(replace(first, tallies=tallies)),
        fits={STATED: fit(post, first.exact), SCRIPT: fit(post, long_run)},
        equal_seats={source: equal_seats(tally) for source, tally in first.tallies.items()},
        dealer={source: compare(tally, -1) for source, tally in first.tallies.items()},
        last_two={source: compare(tally, -2, -1) for source, tally in tallies.items()},
    )
