"""The study's report. Every verdict is read off a test result or an exact chance."""

from functools import partial

from cardstats import plot
from cardstats.experiments._reproduce import LONG_SCRIPT, POST, SCRIPT, STATED, Study
from cardstats.reports.blocks import (
    Answers,
    Appendix,
    Chart,
    Columns,
    Grid,
    Heading,
    Paragraph,
    Report,
    SideBySide,
    Title,
)
from cardstats.stats._compare import Comparison
from cardstats.stats.goodness_of_fit import Fit
from cardstats.stats.verdicts import (
    CLEAR,
    CONVENTIONAL,
    Significance,
    bound_in_points,
    evidence,
    written_pvalue,
)

CHARTS = SEATS, FIT, LAST_SEATS = "curse_seats", "curse_fit", "curse_last_seats"


def study_report(study: Study) -> Report:
    """Answer the post's questions, in few enough lines for one screen."""
    seats = partial(plot.seats, study.side_by_side, exact=study.exact)
    fits = {f"the {STATED}": study.fits[STATED], SCRIPT: study.fits[SCRIPT]}
    long_run = study.tallies[LONG_SCRIPT].trials
    return [
        Title(f"The curse of the dealer: {study.exact.players} players, seed {study.seed}"),
        Paragraph(_conclusion(study)),
        Chart(seats, SEATS),
        Heading(
            'Losses by seat, counting ties: per hand, and as a share of all (the post\'s "% Loses")'
        ),
        _losses(study),
        Heading(f"Is the post's table off its rules (exact), or its script ({long_run:,} hands)?"),
        Answers([_fit(source, result) for source, result in study.fits.items()]),
        Chart(partial(plot.residuals, fits), FIT),
        Heading("Are all seats alike?"),
        Answers([_equality(source, result) for source, result in study.equal_seats.items()]),
        Heading(
            "Does the dealer lose more than a fair share? Its rate minus the others', in points"
        ),
        _differences(study, study.dealer, study.exact_dealer, decimals=2),
        Heading(
            "Does the second-to-last seat lose more than the dealer? Its rate minus the dealer's"
        ),
        _differences(study, study.last_two, study.exact_last_two, decimals=3),
        Paragraph(
            f'"Yes" and "no" need p < {CLEAR}, and "probably" p < {CONVENTIONAL}. '
            "Limits in points are at 95% confidence."
        ),
        Chart(partial(seats, only=[-3, -2, -1]), LAST_SEATS),
        Appendix(_as_posted(study)),
    ]


def _losses(study: Study) -> SideBySide:
    tables: dict[str, Columns] = {"hands": {"seat": [*study.exact.labels[:-1], "dealer", "total"]}}
    for source, tally in study.side_by_side.items():
        columns = {
            "losses": [f"{count:,}" for count in [*tally.counts, tally.counts.sum()]],
            "share": [*(f"{share:.2%}" for share in tally.shares), ""],
            "rate": [*(f"{rate:.3%}" for rate in tally.rates), ""],
        }
        if source == STATED:
            columns["exact"] = [*(f"{p:.3%}" for p in study.exact.probabilities), ""]
        tables[f"{source}: {tally.trials:,}"] = columns
    return SideBySide(tables)


def _as_posted(study: Study) -> Report:
    post = study.tallies[POST]
    by_seat = zip(post.cells()["seat"], post.counts, post.shares, strict=True)
    columns = {seat: [f"{count:,}", f"{share:.2%}"] for seat, count, share in by_seat}
    columns["Total"] = [f"{post.counts.sum():,}", f"{post.shares.sum():.2%}"]
    return [
        Heading("The post's table"),
        Paragraph("From Jim Mackin's 2015 post on the curse of the dealer."),
        Grid({"Position": ["Loses", "% Loses"], **columns}),
    ]


def _distance(result: Fit) -> str:
    """Say by how much the post's worst seat can be off a model."""
    least, most = bound_in_points(result.low, result.high)
    clear = evidence(result.log10_pvalue) == "clear"
    return f"{least} to {most} points" if clear else f"at most {most} points"


def _fit(source: str, result: Fit) -> list[str]:
    return [
        source,
        {"clear": "yes", "some": "probably", None: "cannot tell"}[evidence(result.log10_pvalue)],
        f"by {_distance(result)}",
        f"chi-square {result.statistic:,.1f} on {result.df:.3g} df",
        written_pvalue(result.log10_pvalue),
    ]


def _equality(source: str, result: Significance) -> list[str]:
    return [
        source,
        {"clear": "no", "some": "probably not", None: "cannot tell"}[evidence(result.log10_pvalue)],
        f"{result.method}: {result.statistic:,.1f} on {result.df} df",
        written_pvalue(result.log10_pvalue),
    ]


def _answer(result: Comparison) -> str:
    sure, probable = ("yes", "probably") if result.difference > 0 else ("no", "probably not")
    return {"clear": sure, "some": probable, None: "cannot tell"}[evidence(result.log10_pvalue)]


def _differences(
    study: Study, results: dict[str, Comparison], exact: float, decimals: int
) -> Answers:
    def points(value: float) -> str:
        return f"{100 * value:+.{decimals}f}"

    rows = [
        [
            source,
            _answer(result),
            f"{points(result.difference)} (95%: {points(result.low)} to {points(result.high)})",
            written_pvalue(result.log10_pvalue),
            "counts alone" if study.tallies[source].joint is None else "with pair counts",
        ]
        for source, result in results.items()
    ]
    return Answers([*rows, ["stated, exact", "yes" if exact > 0 else "no", points(exact), "", ""]])


def _origin(result: Fit, model: str) -> str:
    least, most = bound_in_points(result.low, result.high)
    if evidence(result.log10_pvalue) == "clear":
        return f"does not follow from {model}, which it misses by at least {least} points"
    return f"is within {most} points of {model} at every seat"


def _conclusion(study: Study) -> str:
    exact = study.exact
    worst, chances = int(exact.probabilities.argmax()), exact.probabilities
    return (
        f"The post's table {_origin(study.fits[STATED], 'its stated rules')}, and "
        f"{_origin(study.fits[SCRIPT], 'its script')}. "
        "Under the stated rules the dealer loses exactly "
        f"{chances[-1]:.4%} of hands, {'more' if study.exact_dealer > 0 else 'no more'} than a "
        f"fair {chances.mean():.4%}, and the worst place is {exact.seat_name(worst)}, with "
        f"{chances[worst]:.4%}."
    )
