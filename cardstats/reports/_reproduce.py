"""`reproduce`, and its report. Every answer is read off a test result or an exact chance."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from cardstats import __version__, datasets, plot
from cardstats.experiments.study import (
    LONG_SCRIPT,
    POST,
    SCRIPT,
    STATED,
    Experiment,
    Rerun,
    completed,
    rerun,
)
from cardstats.reports.answers import POINTS, gap_between, row, tests_table
from cardstats.reports.blocks import Chart, Grid, Heading, Paragraph, Report
from cardstats.reports.text import as_text
from cardstats.results.wording import listed, plural
from cardstats.stats._compare import Comparison, compare
from cardstats.stats._largest_gap import largest_gap
from cardstats.stats.tails import normal_quantile
from cardstats.stats.verdicts import CONVENTIONAL, evidence, written_pvalue

if TYPE_CHECKING:
    from matplotlib.axes import Axes

CHARTS = SEATS, FIT, LAST_SEATS = "curse_seats", "curse_fit", "curse_last_seats"
EXACT = "rules, exact"
GAME = (
    "In Chase the Ace each player gets one card, and in turn may swap it with the next player. The "
    "dealer goes last, and may swap with the pack. The lowest card loses."
)
BACKGROUND = (
    "In 2015 Jim Mackin simulated {trials:,} hands among {players} players who swap a 7 or lower, "
    "to see whether the dealer is cursed. This report repeats that experiment. His post is at"
)


class Study(Experiment):
    """The experiment, which prints as its report."""

    def __str__(self) -> str:
        return as_text([*answers(self), *details(self)])

    def _repr_html_(self) -> str:
        from cardstats.reports.html import as_article  # It loads matplotlib.

        return as_article([*answers(self), *details(self)])


def reproduce(hands: float = 10**7, seed: int = 2015) -> Study:
    """Repeat the 2015 post's experiment, under its stated rules and as its script behaved.

    Parameters
    ----------
    hands : int, default 10**7
        How many to play each way.
    seed : int, default 2015

    Returns
    -------
    Study
        It prints as a report. Its `tallies`, and the tests `fits`, `equal_seats`, `dealer` and
        `last_two`, are dicts by source. It also has the `exact` chances, the new hands'
        `agreement` with them, the last two seats' `gaps` by threshold, and `to_frame()`.

    Examples
    --------
    >>> import cardstats as cs
    >>> study = cs.reproduce(hands=1e5)
    >>> study.fits["stated rules"].statistic > 100 * study.fits["the script"].statistic
    True
    """
    return Study(**vars(completed(rerun(hands, seed))))


def answers(study: Rerun) -> Report:
    """Answer the post's questions, for someone who has not read it."""
    post = study.tallies[POST]
    return [
        Heading("Chase the Ace: is the dealer cursed?", level=1),
        Paragraph(GAME),
        Paragraph(BACKGROUND.format(trials=post.trials, players=post.players), link=datasets.POST),
        Heading("The post's table, played again"),
        _posts_table(study),
        Paragraph(_about_the_table(study)),
        _rates(study),
        Heading("Does the dealer lose more than a fair share?"),
        Paragraph(_about_the_dealer(study)),
        Paragraph(_about_the_agreement(study)),
        Chart(partial(_draw_the_dealer, study), SEATS),
        Heading("Is the second-to-last seat worse still?"),
        Paragraph(_about_the_last_two(study)),
        Chart(partial(_draw_the_last_seats, study), LAST_SEATS),
        Heading("Is it always so?"),
        *_by_threshold(study),
    ]


def details(study: Experiment) -> Report:
    """Give the rest of the report, which waits for the long run."""
    return [
        Heading("Why does the post's table differ from its rules?"),
        Paragraph(_about_the_script(study)),
        Chart(partial(_draw_the_fits, study), FIT),
        *_tests(study),
    ]


def _draw_the_last_seats(study: Rerun, ax: "Axes") -> "Axes":
    return plot.seats(study.side_by_side, exact=study.exact, only=[-3, -2, -1], ax=ax)


def _draw_the_dealer(study: Rerun, ax: "Axes") -> "Axes":
    chances = study.exact.probabilities
    plot.seats(study.tallies[STATED], exact=study.exact, highlight=[-1], ax=ax)
    title = f"The dealer loses {chances[-1]:.1%} of hands, against a fair {chances.mean():.1%}"
    return plot.caption(ax, title=title)


def _draw_the_fits(study: Experiment, ax: "Axes") -> "Axes":
    post = study.tallies[POST]
    plot.residuals({f"the {STATED}": study.fits[STATED], SCRIPT: study.fits[SCRIPT]}, ax=ax)
    subtitle = f"Chase the Ace, {post.players} players, the post's {post.trials:,} hands"
    return plot.caption(ax, subtitle=subtitle)


def _about_the_dealer(study: Rerun) -> str:
    chances, played = study.exact.probabilities, study.tallies[STATED]
    return (
        f"{'Yes' if chances[-1] > chances.mean() else 'No'}. Under the post's stated rules the "
        f"dealer loses {chances[-1]:.2%} of hands and the first seat {chances[0]:.2%}, where a "
        f"fair table would give every seat {chances.mean():.2%}. Those figures are exact. In "
        f"{plural(played.trials or 0, 'new hand')}, the dealer lost {played.rates[-1]:.2%}."
    )


def _about_the_last_two(study: Rerun) -> str:
    second_to_last, dealer = study.exact.probabilities[-2:]
    gap = second_to_last - dealer
    grades = {"clear": "show the gap", "some": "only just show a gap", None: "cannot show a gap"}
    in_the_post = compare(study.tallies[POST], -2, -1)
    return (
        f"{'Yes' if gap > 0 else 'No'}. Under those rules it loses {second_to_last:.2%} of hands, "
        f"and the dealer {dealer:.2%}: a gap of one hand in {1 / abs(gap):,.0f}. "
        f"The post's own counts {grades[evidence(in_the_post.log10_pvalue)]}."
    )


def _about_the_agreement(study: Rerun) -> str:
    """Judge the run as a whole, since one interval in twenty misses by chance."""
    test, exact = study.agreement, study.exact
    p, furthest = written_pvalue(test.log10_pvalue), int(np.abs(test.residuals).argmax())
    if evidence(test.log10_pvalue):
        return (
            f"As a whole, the new run is further from the exact answer than 19 runs in 20 ({p}). "
            "Try another seed: only a fault would make that happen much more often."
        )
    words = f"As a whole, the new run agrees with the exact answer ({p})."
    if (errors := abs(test.residuals[furthest])) > normal_quantile(CONVENTIONAL):
        words += (
            f" It is furthest for {exact.seats.name(furthest)}, by {errors:.1f} standard errors. "
            "One 95% interval in twenty misses by chance, and the table has ten."
        )
    return words


def _by_threshold(study: Rerun) -> Report:
    dealer, second_to_last = (
        [str(rank) for rank, gap in study.gaps.items() if sign * gap > 0] for sign in (-1, 1)
    )
    words = (
        f"{'No' if dealer and second_to_last else 'Yes'}. At this table the dealer is the worse of "
        f"the two if everyone swaps only up to {listed(dealer, 'or')}, and the second-to-last if "
        f"they swap up to {listed(second_to_last, 'or')}. Here is the second-to-last seat's exact "
        "rate minus the dealer's. The size of the table and the house rules matter too, and "
        "cardstats.stats.gaps compares them."
    )
    columns = {str(rank): [f"{100 * gap:+.3f}"] for rank, gap in study.gaps.items()}
    return [Paragraph(words), Grid({"swap up to": ["gap, in points"], **columns})]


def _about_the_script(study: Experiment) -> str:
    rules, script = study.fits[STATED], study.fits[SCRIPT]
    explained = "That explains nearly all" if 5 * script.high < rules.low else "That leaves much"
    return (
        "Its script had a slip: a player whom nobody swapped with still acted on a card from the "
        f"hand before. {explained} of the difference. Where they differ most, the post's table is "
        f"{gap_between(rules.low, rules.high)} percentage points from the stated rules, and "
        f"{gap_between(0, script.high)} from hands played with the same slip (95% limits)."
    )


def _posts_table(study: Rerun) -> Grid:
    columns = {"seat": [*study.exact.labels[:-1], "dealer", "Total"]}
    for source, tally in study.side_by_side.items():
        columns[f"{source}:\nLoses"] = [f"{n:,}" for n in [*tally.counts, tally.counts.sum()]]
        columns[f"{source}:\n% Loses"] = [f"{100 * share:.3f}" for share in [*tally.shares, 1]]
    return Grid(columns)


def _about_the_table(study: Rerun) -> str:
    post, hands = study.tallies[POST], plural(study.tallies[STATED].trials or 0, "hand")
    return (
        f"Seats count from 0, in playing order. The two new runs are {hands} each: one by "
        'the rules that the post states, and one as its script played them. "% Loses" is a share '
        f"of all losses. Players who tie all lose, so the post's dealer, with "
        f"{post.shares[-1]:.3%} of the losses, lost {post.rates[-1]:.2%} of the hands. From here "
        "on we give such rates."
    )


def _rates(study: Rerun) -> Grid:
    rates = {source: tally.rates for source, tally in study.side_by_side.items()}
    rates[EXACT] = study.exact.probabilities
    columns = {
        label: [f"{100 * each[seat]:.2f}" for each in rates.values()]
        for seat, label in enumerate([*study.exact.labels[:-1], "dealer"])
    }
    return Grid({"% of hands lost": list(rates), **columns})


def _differences(results: dict[str, Comparison], decimals: int) -> list[list[str]]:
    def size(result: Comparison) -> str:
        gap, low, high = (
            f"{100 * value:+.{decimals}f}" for value in (result.difference, result.low, result.high)
        )
        return f"{gap} ({low} to {high})"

    return [row(source, size(result), result) for source, result in results.items()]


def _tests(study: Experiment) -> Report:
    rules, script = study.fits[STATED], study.fits[SCRIPT]
    gaps = {source: largest_gap(study.tallies[source]) for source in study.equal_seats}
    groups = {
        "The highest seat's rate minus the lowest's, in points": [
            row(source, gap_between(gap.low, gap.high), study.equal_seats[source])
            for source, gap in gaps.items()
        ],
        "The dealer's rate minus the other seats' average": _differences(study.dealer, 2),
        "The second-to-last seat's rate minus the dealer's": _differences(study.last_two, 3),
        "The post's largest distance, at any seat, from": [
            row(EXACT, gap_between(rules.low, rules.high), rules),
            row(LONG_SCRIPT, gap_between(0, script.high), script),
        ],
    }
    sources = (
        f"The long run is {study.tallies[LONG_SCRIPT].trials:,} hands. All the new hands are from "
        f"seed {study.seed}, with cardstats {__version__}."
    )
    return tests_table(groups, sources, POINTS)
