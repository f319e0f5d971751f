"""The study in words. Every verdict is read off a test result or an exact chance."""

from collections.abc import Mapping, Sequence
from typing import Any

from tabulate import tabulate

from cardstats.cli import page
from cardstats.cli.output import wrapped
from cardstats.experiments._reproduce import LONG_SCRIPT, POST, SCRIPT, STATED, Study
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

EXACT = "stated, exact"


def report(study: Study) -> str:
    """Lay the study out on one screen."""
    long_run = study.tallies[LONG_SCRIPT].trials
    return "\n".join(
        [
            f"The curse of the dealer: {study.exact.players} players, seed {study.seed}",
            *_table(study),
            'Share is of all losses (the post\'s "% Loses") and rate is per hand; ties all lose.',
            "",
            f"Is the post's table off its rules (exact), or its script ({long_run:,} hands)?",
            _rows([_fit(source, result) for source, result in study.fits.items()]),
            "Are all seats alike?",
            _rows([_equality(source, result) for source, result in study.equal_seats.items()]),
            "Does the dealer lose more than a fair share? Its rate minus the others', in points:",
            _differences(study.dealer, study.exact_dealer, 2),
            "Does the second-to-last seat lose more than the dealer? Its rate minus the dealer's:",
            _differences(study.last_two, study.exact_last_two, 3),
            f'"Yes" and "no" need p < {CLEAR}, and "probably" p < {CONVENTIONAL}. '
            "Limits in points are at 95% confidence.",
            "",
            wrapped(_conclusion(study)),
        ]
    )


def page_parts(study: Study, seats: Any, fits: Any, last_seats: Any) -> list[str]:
    """Lay the study out for a web page, with these three figures."""
    rates = {source: tally.rates for source, tally in study.side_by_side.items()}
    by_seat = study.exact.frame_of(rates | {"exact": study.exact.probabilities})
    hands = "; ".join(f"{tally.trials:,} for {name}" for name, tally in study.side_by_side.items())
    questions: dict[str, tuple[Mapping[str, object], Any]] = {
        "Are all seats alike?": (study.equal_seats, None),
        "Does the dealer lose more than the others?": (study.dealer, None),
        "Is second-to-last worse than the dealer?": (study.last_two, last_seats),
        "Does the post's table follow from its rules?": (
            {f"against {name}": result for name, result in study.fits.items()},
            fits,
        ),
    }
    parts = [
        page.paragraph(_conclusion(study)),
        page.figure(seats),
        page.heading("Losses per hand"),
    ]
    parts.append(page.table(by_seat, percent=list(by_seat)))
    parts.append(page.paragraph(f"{hands}. The seed is {study.seed}.", "Hands played"))
    for question, (answers, draw) in questions.items():
        parts.append(page.heading(question))
        parts += [page.paragraph(answer, source.capitalize()) for source, answer in answers.items()]
        parts += [page.figure(draw)] if draw else []
    parts.append(page.heading("The post's table"))
    parts.append(page.paragraph("From Jim Mackin's 2015 post on the curse of the dealer."))
    return [*parts, page.table(study.tallies[POST], layout="post", digits=4)]


def _table(study: Study) -> list[str]:
    seats = [*study.exact.labels[:-1], "dealer"]
    lines = [f"{cell:<6}" for cell in ["", "seat", *seats, "total"]]
    for source, tally in study.side_by_side.items():
        columns = [
            ["losses", *(f"{count:,}" for count in [*tally.counts, tally.counts.sum()])],
            ["share", *(f"{share:.2%}" for share in tally.shares), ""],
            ["rate", *(f"{rate:.3%}" for rate in tally.rates), ""],
        ]
        if source == STATED:
            columns.append(["exact", *(f"{p:.3%}" for p in study.exact.probabilities), ""])
        widths = [max(map(len, column)) for column in columns]
        block = [" ".join(map(str.rjust, row, widths)) for row in zip(*columns, strict=True)]
        block.insert(0, f"{source}: {tally.trials:,}")
        width = max(map(len, block))
        lines = [f"{line} | {cell:<{width}}" for line, cell in zip(lines, block, strict=True)]
    lines[0] = "hands" + lines[0][5:]
    return [line.rstrip() for line in lines]


def _rows(rows: Sequence[Sequence[str]]) -> str:
    padded = [[f"{source:<16}", *cells] for source, *cells in rows]
    text = tabulate(padded, tablefmt="plain", disable_numparse=True, preserve_whitespace=True)
    return "\n".join(f"  {line}" for line in text.splitlines())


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
        f"chi-square {result.statistic:,.1f} on {result.df} df",
        written_pvalue(result.log10_pvalue),
    ]


def _equality(source: str, result: Significance) -> list[str]:
    return [
        source,
        {"clear": "no", "some": "probably not", None: "cannot tell"}[evidence(result.log10_pvalue)],
        f"{result.method.split(' with ')[0]} {result.statistic:,.1f} on {result.df} df",
        written_pvalue(result.log10_pvalue),
    ]


def _answer(result: Comparison) -> str:
    sure, probable = ("yes", "probably") if result.difference > 0 else ("no", "probably not")
    return {"clear": sure, "some": probable, None: "cannot tell"}[evidence(result.log10_pvalue)]


def _differences(results: dict[str, Comparison], exact: float, decimals: int) -> str:
    def points(value: float) -> str:
        return f"{100 * value:+.{decimals}f}"

    rows = [
        [
            source,
            _answer(result),
            f"{points(result.difference)} (95%: {points(result.low)} to {points(result.high)})",
            written_pvalue(result.log10_pvalue),
            "counts alone" if "conditional" in result.method else "with pair counts",
        ]
        for source, result in results.items()
    ]
    return _rows([*rows, [EXACT, "yes" if exact > 0 else "no", points(exact), "", ""]])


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
