"""`reproduce`, and its report. Every answer is read off a test result or an exact chance."""

from functools import partial
from typing import TYPE_CHECKING

from numpy import ndarray

from cardstats import __version__, datasets, plot
from cardstats.experiments.study import (
    LONG_SCRIPT,
    POST,
    SCRIPT,
    STATED,
    Experiment,
    run_experiment,
)
from cardstats.reports.answers import POINTS, gap_between, gap_row, row, tests_table
from cardstats.reports.blocks import Appendix, Chart, Grid, Heading, Paragraph, Report, Title
from cardstats.reports.text import as_text
from cardstats.results.wording import plural
from cardstats.stats._compare import Comparison
from cardstats.stats._largest_gap import largest_gap
from cardstats.stats.verdicts import evidence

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
        return as_text(study_report(self))

    def _repr_html_(self) -> str:
        from cardstats.reports.html import as_article  # It loads matplotlib.

        return as_article(study_report(self))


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
        `last_two`, are dicts by source. It also has the `exact` chances, and `to_frame()`.

    Examples
    --------
    >>> study = reproduce(hands=1e5)
    >>> study.fits["stated rules"].statistic > 100 * study.fits["the script"].statistic
    True
    """
    return Study(**vars(run_experiment(hands, seed)))


def study_report(study: Experiment) -> Report:
    """Answer the post's questions, for someone who has not read it."""
    post, exact = study.tallies[POST], study.exact
    return [
        Title("Chase the Ace: is the dealer cursed?"),
        Paragraph(GAME),
        Paragraph(BACKGROUND.format(trials=post.trials, players=post.players), link=datasets.POST),
        Heading("Does the dealer lose more than a fair share?"),
        Paragraph(_about_the_dealer(study)),
        Chart(partial(_draw_the_dealer, study), SEATS, _rates(study)),
        Heading("Is the second-to-last seat worse still?"),
        Paragraph(_about_the_last_two(study)),
        Chart(partial(plot.seats, study.side_by_side, exact=exact, only=[-3, -2, -1]), LAST_SEATS),
        Heading("Why does the post's table differ from its rules?"),
        Paragraph(_about_the_script(study)),
        Chart(partial(_draw_the_fits, study), FIT),
        *_tests(study),
        Appendix(_every_seat(study)),
    ]


def _draw_the_dealer(study: Experiment, ax: "Axes") -> "Axes":
    chances = study.exact.probabilities
    plot.seats(study.tallies[STATED], exact=study.exact, highlight=[-1], ax=ax)
    title = f"The dealer loses {chances[-1]:.1%} of hands, against a fair {chances.mean():.1%}"
    return plot.caption(ax, title=title)


def _draw_the_fits(study: Experiment, ax: "Axes") -> "Axes":
    post = study.tallies[POST]
    plot.residuals({f"the {STATED}": study.fits[STATED], SCRIPT: study.fits[SCRIPT]}, ax=ax)
    subtitle = f"Chase the Ace, {post.players} players, the post's {post.trials:,} hands"
    return plot.caption(ax, subtitle=subtitle)


def _about_the_dealer(study: Experiment) -> str:
    chances, played = study.exact.probabilities, study.tallies[STATED]
    return (
        f"{'Yes' if chances[-1] > chances.mean() else 'No'}. Under the post's stated rules the "
        f"dealer loses {chances[-1]:.2%} of hands and the first seat {chances[0]:.2%}, where a "
        f"fair table would give every seat {chances.mean():.2%}, since players who tie all lose. "
        "Those figures are exact. In "
        f"{plural(played.trials or 0, 'new hand')}, the dealer lost {played.rates[-1]:.2%}."
    )


def _about_the_last_two(study: Experiment) -> str:
    second_to_last, dealer = study.exact.probabilities[-2:]
    gap = second_to_last - dealer
    grades = {"clear": "show the gap", "some": "only just show a gap", None: "cannot show a gap"}
    return (
        f"{'Yes' if gap > 0 else 'No'}. It loses {second_to_last:.2%} of hands, "
        f"and the dealer {dealer:.2%}: a gap of one hand in {1 / abs(gap):,.0f}. "
        f"The post's own counts {grades[evidence(study.last_two[POST].log10_pvalue)]}. "
        "New hands were played both by the stated rules and as the post's script played them."
    )


def _about_the_script(study: Experiment) -> str:
    rules, script = study.fits[STATED], study.fits[SCRIPT]
    explained = "That explains nearly all" if 5 * script.high < rules.low else "That leaves much"
    return (
        "Its script had a slip: a player whom nobody swapped with still acted on a card from the "
        f"hand before. {explained} of the difference. Where they differ most, the post's table is "
        f"{gap_between(rules.low, rules.high)} percentage points from the stated rules, and "
        f"{gap_between(0, script.high)} from hands played with the same slip (95% limits)."
    )


def _by_source(study: Experiment) -> dict[str, ndarray]:
    rates = {source: tally.rates for source, tally in study.side_by_side.items()}
    return rates | {EXACT: study.exact.probabilities}


def _rates(study: Experiment) -> Grid:
    """Give the percentage of hands that each seat loses, with the seats across."""
    rates = _by_source(study)
    seats = [*study.exact.labels[:-1], "dealer"]
    columns = {
        label: [f"{100 * each[seat]:.2f}" for each in rates.values()]
        for seat, label in enumerate(seats)
    }
    return Grid({"% lost by seat": list(rates), **columns})


def _every_seat(study: Experiment) -> Report:
    post = study.tallies[POST]
    columns = {
        "seat": [*study.exact.labels[:-1], "dealer", "Total"],
        'the post\'s "Loses"': [f"{count:,}" for count in [*post.counts, post.counts.sum()]],
        'its "% Loses"': [*(f"{share:.2%}" for share in post.shares), f"{post.shares.sum():.0%}"],
    }
    for source, each in _by_source(study).items():
        columns[source] = [*(f"{rate:.2%}" for rate in each), f"{each.sum():.0%}"]
    about = (
        "The first two columns of figures are the post's table: each seat's losses, and its share "
        "of all losses. The others give the percentage of hands that the seat loses. Those add up "
        "to over 100%, because players who tie all lose. Seats count from 0, in playing order."
    )
    return [Heading("Every seat"), Paragraph(about), Grid(columns)]


def _differences(results: dict[str, Comparison], decimals: int) -> list[list[str]]:
    def size(result: Comparison) -> str:
        gap, low, high = (
            f"{100 * value:+.{decimals}f}" for value in (result.difference, result.low, result.high)
        )
        return f"{gap} ({low} to {high})"

    return [row(source, size(result), result) for source, result in results.items()]


def _tests(study: Experiment) -> Report:
    rules, script = study.fits[STATED], study.fits[SCRIPT]
    groups = {
        "The highest seat's rate minus the lowest's, in points": [
            gap_row(source, largest_gap(study.tallies[source]), test)
            for source, test in study.equal_seats.items()
        ],
        "The dealer's rate minus the other seats' average": _differences(study.dealer, 2),
        "The second-to-last seat's rate minus the dealer's": _differences(study.last_two, 3),
        "The post's largest distance, at any seat, from": [
            row(EXACT, gap_between(rules.low, rules.high), rules),
            row(LONG_SCRIPT, gap_between(0, script.high), script),
        ],
    }
    hands, long_run = (study.tallies[source].trials or 0 for source in (STATED, LONG_SCRIPT))
    sources = (
        f'"Stated rules" and "the script" are {plural(hands, "new hand")} each, without the slip '
        f"and with it, and the long run is {long_run:,} (seed {study.seed}, cardstats "
        f"{__version__})."
    )
    return tests_table(groups, sources, POINTS)
