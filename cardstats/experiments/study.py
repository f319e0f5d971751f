"""The 2015 post's experiment, played again under its stated rules and as its script behaved."""

from dataclasses import dataclass

import pandas as pd

from cardstats import checks, datasets
from cardstats.experiments._simulate import simulate
from cardstats.experiments._solve import solve
from cardstats.games.blog_script import BlogScript
from cardstats.results.chances import Chances
from cardstats.results.column_kinds import declared
from cardstats.results.tally import Tally
from cardstats.stats._compare import Comparison, compare
from cardstats.stats._equal_seats import equal_seats
from cardstats.stats.goodness_of_fit import Fit, fit
from cardstats.stats.verdicts import Significance

# Judged against a run only as long as itself, the post's fit would hang on that run's seed.
LONG_RUN = 5 * 10**8
STATED_RULES = BlogScript().stated_rules
POST, STATED, SCRIPT, LONG_SCRIPT = "the post", "stated rules", "the script", "script, long run"


@dataclass(frozen=True)
class Experiment:
    """The tallies of the experiment and every test on them, each keyed by where it comes from."""

    seed: int
    tallies: dict[str, Tally]
    exact: Chances
    fits: dict[str, Fit]
    equal_seats: dict[str, Significance]
    dealer: dict[str, Comparison]
    last_two: dict[str, Comparison]

    @property
    def side_by_side(self) -> dict[str, Tally]:
        """The post's table and its two reproductions."""
        return {source: self.tallies[source] for source in (POST, STATED, SCRIPT)}

    def to_frame(self) -> pd.DataFrame:
        """Return losses, shares and rates by seat, with the exact rate under the stated rules."""
        parts = [
            tally.to_frame()
            .rename(columns={"count": "losses"})
            .assign(hands=tally.trials)
            .add_prefix(prefix)
            for prefix, tally in zip(
                ("post_", "stated_", "script_"), self.side_by_side.values(), strict=True
            )
        ]
        frame = self.exact.frame_of(
            pd.concat(parts, axis=1).assign(exact_rate=self.exact.probabilities)
        )
        return declared(frame, chance=list(frame.select_dtypes(float)), seat=["seat"])


def run_experiment(hands: float, seed: int) -> Experiment:
    """Do the work of `reproduce`."""
    hands = checks.whole("hands", hands, 1, checks.MOST_TRIALS - LONG_RUN)
    post, exact = datasets.blog(), solve(STATED_RULES, joint=True)
    tallies = {
        POST: post,
        STATED: simulate(STATED_RULES, hands, rng=seed),
        SCRIPT: simulate(BlogScript(), hands, rng=seed),
    }
    long_run = {LONG_SCRIPT: simulate(BlogScript(), LONG_RUN, rng=seed, start=hands)}
    return Experiment(
        seed,
        tallies | long_run,
        exact,
        fits={STATED: fit(post, exact), SCRIPT: fit(post, long_run[LONG_SCRIPT])},
        equal_seats={source: equal_seats(tally) for source, tally in tallies.items()},
        dealer={source: compare(tally, -1) for source, tally in tallies.items()},
        last_two={source: compare(tally, -2, -1) for source, tally in (tallies | long_run).items()},
    )
