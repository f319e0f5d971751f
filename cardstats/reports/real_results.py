"""What ``cardstats test`` finds in a saved run, or in a user's totals, games or games night."""

from dataclasses import dataclass
from functools import partial
from math import isnan
from typing import Any

import pandas as pd

from cardstats import plot, stats
from cardstats.checks import MOST_PLAYERS
from cardstats.experiments._solve import solve
from cardstats.games.chase_the_ace.rules import ChaseTheAce
from cardstats.plot._seats import ratios
from cardstats.plot.subtitles import subtitle_of
from cardstats.reports.answers import GRADES, POINTS, answer, gap_between, gap_row, row, tests_table
from cardstats.reports.blocks import Chart, Grid, Heading, Paragraph, Report, Title
from cardstats.reports.results import SeatVerdicts
from cardstats.results.column_kinds import declared
from cardstats.results.games import FIRST, Games, Groups
from cardstats.results.tally import Tally
from cardstats.results.wording import EVENTS, plural, printable
from cardstats.stats._seat_effect import SeatEffect, Seating, by_person, effect_of, seating_of
from cardstats.stats.multiple_comparisons import any_of
from cardstats.stats.verdicts import Significance, evidence, measure_of, measured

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
    if notes:
        report += [Heading("How the file was read"), *map(Paragraph, notes)]
    return Findings(report, found.data | {"reading": notes}, found.tables)


def _of_a_tally(tally: Tally) -> Findings:
    measure, verdicts = measure_of(tally), SeatVerdicts.on(tally)
    intervals = stats.intervals(tally, measure=measure)
    limits = [f"{low:.3%} to {high:.3%}" for _, low, high in intervals.to_numpy()]
    equal, gap, highest = verdicts.equal_seats, verdicts.largest_gap, verdicts.highest_seat
    differ, size = evidence(equal.log10_pvalue), ""
    if differ:
        size = (
            f" With 95% confidence, the highest and lowest seats differ in their {measured(tally)} "
            f"by {gap_between(gap.low, gap.high)} percentage points."
        )
    report: Report = [
        Paragraph(f"{tally.words.plural.capitalize()} by seat: {subtitle_of([tally])}."),
        Heading(f"Do some seats {tally.words.do} more often than others?"),
        Paragraph(f"{answer(equal)}{size} {equal.caveats}"),
        Chart(partial(plot.seats, tally), "seats"),
    ]
    tests = {
        f"The gap in {measured(tally)}, in points": [gap_row("highest and lowest", gap, equal)]
    }
    if differ:
        report += _about_the_highest(tally, highest.candidates)
        tests["The highest count against its closest rival"] = [
            row(tally.seat_name(highest.leader), "", highest)
        ]
    report += [
        Heading("Every seat"),
        Grid(tally.cells() | {f"95% interval of {measure}": limits}),
        Paragraph(" ".join([*tally.notes(), f"Intervals: {intervals.attrs['method']}."])),
        *tests_table(tests, POINTS, GRADES, GROWING),
    ]
    about = {key: intervals.attrs[key] for key in ("method", "measure", "confidence_level")}
    data = {"tally": tally, "intervals": about | intervals.to_dict("list"), **vars(verdicts)}
    table = intervals.rename(columns={"estimate": measure})
    return Findings(report, data, {"intervals": declared(table, chance=list(table), seat=["seat"])})


def _about_the_highest(tally: Tally, candidates: tuple[int, ...]) -> Report:
    most, who = f"{tally.words.does} most often", any_of(tally, candidates)
    finding = f"{who} {most}" if len(candidates) == 1 else f"it could be {who}"
    return [
        Heading(f"Which seat {most}?"),
        Paragraph(f"With 95% confidence, {finding}."),
        Chart(partial(plot.round_table, tally)),
    ]


def _of_games(games: Games | Groups) -> Findings:
    seating, words = seating_of(games), EVENTS[games.event]
    equal, table = seating.verdict, seating.table
    data: dict[str, Any] = {"by_seat": table.astype(object).replace({pd.NA: None}).to_dict("list")}
    tables = {"by_seat": table.drop(columns="seat").set_index("label")}
    about, allowing = _what_was_compared(games)
    causes = "chance and the players' skill" if allowing else "chance"
    said = answer(equal)
    if not evidence(equal.log10_pvalue):
        said += f" The seats' records differ by no more than {causes} can explain."
    report: Report = [
        Paragraph(about),
        Heading(f"Do some seats {words.do} more often than others{allowing}?"),
        Paragraph(f"{said} {equal.caveats}"),
        Chart(partial(ratios, seating), "seats"),
    ]
    tests = {"Whether the seats differ": [row("all at once", "", equal)]}
    details = _by_seat(seating)
    if isinstance(games, Groups) or games.are_separate:
        data["equal_rates"] = equal
        return Findings([*report, *details, *tests_table(tests, GRADES, GROWING)], data, tables)

    data["equal_seats"] = equal
    if games.at_one_table:
        data["tally"] = games.to_tally()
    if games.has_dealer or list(games.labels) == [FIRST]:
        seat = -1 if games.has_dealer else 0
        effect = data["seat_effect"] = effect_of(games, seat)
        if len(table) == 2:  # Then the two are one test.
            report, tests = [report[0], report[-1]], {}
        report += _about_one_seat(games, seat, effect, equal)
        odds = f"{effect.odds_ratio:.2f} ({effect.low:.2f} to {effect.high:.2f})"
        tests[f"How a seat multiplies a player's odds of {words.doing}"] = [
            row(games.seat_name(seat), "unknown" if isnan(effect.odds_ratio) else odds, effect)
        ]
    if games.people:
        people = tables["people"] = by_person(games)
        data["people"] = people.to_dict("index")
        details += _people(people)
    if games.people and games.has_dealer:
        expected = data["expected_under_the_rules"] = _under_the_rules(games)
        rules = "Under the rules of Chase the Ace, swapping a 7 or lower, the dealer would be"
        report.append(Paragraph(f"{rules} expected to lose {expected:,.1f} of these hands."))
        if len(people) <= MOST_PLAYERS:
            report.append(Chart(partial(plot.night, games), "night"))
    return Findings([*report, *details, *tests_table(tests, GRADES, GROWING)], data, tables)


def _what_was_compared(games: Games | Groups) -> tuple[str, str]:
    """Describe the data, and give any words that qualify a question about it."""
    if isinstance(games, Groups) or games.are_separate:
        return (
            "The seats are compared as separate groups. If some are used only at larger tables, "
            "that alone lowers their rates, and a row for each player is needed."
        ), ""
    trials = f"{games.words.plural.capitalize()} in {plural(len(games.sizes), games.trial_name)}"
    judged = "Each is judged among those who played in it."
    if games.people:
        return f"{trials} among {len(games.people):,} people. {judged}", ", allowing for skill"
    unknown = "The file does not say who sat where, so a seat may owe its record to who took it."
    return f"{trials}. {judged} {unknown}", ""


def _about_one_seat(games: Games, seat: int, effect: SeatEffect, all_seats: Significance) -> Report:
    name, words = games.seat_name(seat), games.words
    record = f"{words.did} {effect.observed:,} of {plural(effect.hands, games.trial_name)}"
    fair = f"{effect.expected:,.1f} were expected at a fair table"
    said = f"{answer(effect)} That seat {record}, and {fair}"
    if games.people:
        said += f" ({effect.adjusted:,.1f}, allowing for who sat there)"
    report: Report = [
        Heading(f"Does {name} {words.do} more or less often than the others?"),
        Paragraph(f"{said}. {effect.caveats}"),
    ]
    if evidence(effect.log10_pvalue) and not evidence(all_seats.log10_pvalue):
        why = "A test of one seat is keener than a test of all."
        when = "Go by it only if you asked about that seat before seeing the results."
        report.append(Paragraph(f"{why} {when}"))
    return report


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
    return [heading, Grid(columns)]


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
