"""What ``cardstats test`` finds in a saved run, or in a user's totals, games or games night."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import pandas as pd

from cardstats import plot, stats
from cardstats.checks import MOST_PLAYERS
from cardstats.experiments._solve import solve
from cardstats.games.chase_the_ace.rules import ChaseTheAce
from cardstats.plot._seats import ratios
from cardstats.reports.blocks import Chart, Grid, Heading, Paragraph, Report, Title
from cardstats.reports.results import SeatVerdicts, seats_table
from cardstats.results.games import FIRST, Games, Groups
from cardstats.results.tally import Tally
from cardstats.results.wording import EVENTS, plural, printable
from cardstats.stats._seat_effect import Seating, by_person, effect_of, seating_of
from cardstats.stats.verdicts import Significance, evidence

Results = Tally | Games | Groups
MOST_PEOPLE_LISTED = 30
GROWING = (
    "These p-values are for one look. Testing a growing log again and again, until something "
    "shows, makes them too small."
)


@dataclass(frozen=True)
class Findings:
    """A report, the same as `data` for a program, and its table to write as files, by name."""

    report: Report
    data: dict[str, Any]
    tables: dict[str, pd.DataFrame]


def findings_in(result: Results, name: str, notes: list[str]) -> Findings:
    """Test some results, whose file has this name and was read as the `notes` say."""
    if isinstance(result, Games) and result.at_one_table and not result.people:
        result = result.to_tally()
    found = _of_a_tally(result) if isinstance(result, Tally) else _of_games(result)
    report = [Title("Does the seat matter?"), Paragraph(name, lead="Data"), *found.report]
    report.append(Paragraph(GROWING))
    if notes:
        report += [Heading("How the file was read"), *map(Paragraph, notes)]
    return Findings(report, found.data | {"reading": notes}, found.tables)


def _of_a_tally(tally: Tally) -> Findings:
    measure, verdicts = "rate" if tally.trials else "share", SeatVerdicts.on(tally)
    intervals = stats.intervals(tally, measure=measure)
    limits = [f"{low:.3%} to {high:.3%}" for _, low, high in intervals.to_numpy()]
    report = [
        *verdicts.paragraphs(),
        Chart(partial(plot.seats, tally), "seats"),
        *seats_table(tally, {f"95% interval of {measure}": limits}),
        Paragraph(f"Intervals: {intervals.attrs['method']}."),
        Chart(partial(plot.round_table, tally)),
    ]
    about = {key: intervals.attrs[key] for key in ("method", "measure", "confidence_level")}
    data = {"tally": tally, "intervals": about | intervals.to_dict("list"), **vars(verdicts)}
    return Findings(report, data, {"intervals": intervals.rename(columns={"estimate": measure})})


def _of_games(games: Games | Groups) -> Findings:
    seating = seating_of(games)
    report: Report = [Paragraph(seating.verdict.sentence)]
    data: dict[str, Any] = {
        "by_seat": seating.table.astype(object).replace({pd.NA: None}).to_dict("list")
    }
    tables = {"by_seat": seating.table.drop(columns="seat").set_index("label")}
    if isinstance(games, Groups) or games.are_separate:
        data["equal_rates"] = seating.verdict
        report.append(
            Paragraph(
                "The seats are compared as separate groups. If some are used only at larger "
                "tables, that alone lowers their rates, and a row for each player is needed."
            )
        )
        return Findings(report + _by_seat(seating), data, tables)

    data["equal_seats"] = seating.verdict
    if games.at_one_table:
        data["tally"] = games.to_tally()
    if games.has_dealer or list(games.labels) == [FIRST]:
        effect = data["seat_effect"] = effect_of(games, -1 if games.has_dealer else 0)
        if len(seating.table) == 2:  # Then the two are one test.
            report = []
        report += [Paragraph(effect.sentence), *_reconciled(seating.verdict, effect)]
    if not games.people:
        unknown = "It does not say who sat where, so a seat may owe its record to who took it."
        return Findings([*report, Paragraph(unknown), *_by_seat(seating)], data, tables)

    people = tables["people"] = by_person(games)
    data["people"] = people.to_dict("index")
    charts: Report = []
    if games.has_dealer:
        expected = data["expected_under_the_rules"] = _under_the_rules(games)
        rules = "Under the rules of Chase the Ace, with the post's strategy, the dealer would be"
        report.append(Paragraph(f"{rules} expected to lose {expected:,.1f} of these hands."))
        if len(people) <= MOST_PLAYERS:
            charts = [Chart(partial(plot.night, games), "night")]
    return Findings([*report, *_by_seat(seating), *_people(people), *charts], data, tables)


def _reconciled(all_seats: Significance, one_seat: Significance) -> Report:
    """Explain how the test of one seat can find what the test of all does not."""
    if evidence(all_seats.log10_pvalue) or not evidence(one_seat.log10_pvalue):
        return []
    why = "A test of one seat is keener than a test of all."
    return [
        Paragraph(f"{why} Go by it only if you asked about that seat before seeing the results.")
    ]


def _by_seat(seating: Seating) -> Report:
    table, events = seating.table, EVENTS[seating.event].plural
    columns = _written(table[["played", "observed", "expected"]], "seat", table["label"])
    if seating.dealer is not None:
        columns["seat"][seating.dealer] += " (dealer)"
    if seating.adjusted is not None:
        columns["allowing for skill"] = [f"{count:,.1f}" for count in seating.adjusted]
    limits = table[["ratio", "low", "high"]].to_numpy()
    columns["ratio (95% interval)"] = ["{:.2f} ({:.2f} to {:.2f})".format(*row) for row in limits]
    heading = Heading(f"{events.capitalize()} by seat, against those expected at a fair table")
    return [heading, Grid(columns), Chart(partial(ratios, seating), "seats")]


def _people(people: pd.DataFrame) -> Report:
    listed = people
    if len(people) > MOST_PEOPLE_LISTED:
        listed = people.nlargest(MOST_PEOPLE_LISTED, people.columns[0])
    report: Report = [
        Heading("How each person did"),
        Grid(_written(listed, "person", listed.index)),
    ]
    if more := len(people) - len(listed):
        report.append(Paragraph(f"The table of people has {plural(more, 'more row')}."))
    return report


def _written(table: pd.DataFrame, heading: str, labels: Any) -> dict[str, list[str]]:
    numbers = {
        name: [format(value, ",.1f" if name == "expected" else ",") for value in column]
        for name, column in table.items()
    }
    return {heading: list(map(printable, labels)), **numbers}


def _under_the_rules(games: Games) -> float:
    """Give the dealer each loss with the dealer's share of the losses at a table of that size."""
    losses = pd.Series(games.sizes[games.trial[games.had]]).value_counts().drop(1, errors="ignore")
    return float(losses @ [solve(ChaseTheAce(players)).shares[-1] for players in losses.index])
