"""What ``cardstats test`` finds in a saved run, or in a user's totals, games or games night."""

from dataclasses import dataclass
from functools import partial
from math import isnan
from typing import Any

import pandas as pd

from cardstats import plot, stats
from cardstats.checks import MOST_PLAYERS
from cardstats.errors import BadValue
from cardstats.experiments._solve import solve
from cardstats.games.chase_the_ace.rules import ChaseTheAce
from cardstats.plot._seats import ratios
from cardstats.plot.subtitles import subtitle_of
from cardstats.reports.answers import GRADES, POINTS, answer, gap_between, row, tests_table
from cardstats.reports.blocks import Chart, Grid, Heading, Paragraph, Report
from cardstats.results.column_kinds import declared
from cardstats.results.escaping import printable
from cardstats.results.games import Games, Groups
from cardstats.results.seats import FIRST
from cardstats.results.tally import Tally
from cardstats.results.wording import plural
from cardstats.stats.multiple_comparisons import any_of
from cardstats.stats.real_results._by_seat import AllSeats, all_seats, ratio_to_fair
from cardstats.stats.real_results._seat_effect import SeatEffect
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


def findings_in(
    result: Results, name: str, notes: list[str], random_seats: bool = False
) -> Findings:
    """Test some results, whose file has this name and was read as the `notes` say."""
    if random_seats and not (isinstance(result, Games) and result.people):
        raise BadValue("--random-seats is for games that say who sat where, and these do not")
    if isinstance(result, Games) and result.at_one_table and not result.people:
        result = result.to_tally()
    found = _of_a_tally(result) if isinstance(result, Tally) else _of_games(result, random_seats)
    title = Heading("Does the seat matter?", level=1)
    report = [title, Paragraph(name, lead="Data"), *found.report]
    if notes:
        report += [Heading("How the file was read"), *map(Paragraph, notes)]
    return Findings(report, found.data | {"reading": notes}, found.tables)


def _of_a_tally(tally: Tally) -> Findings:
    measure, equal = measure_of(tally), stats.equal_seats(tally)
    gap, highest = stats.largest_gap(tally), stats.highest_seat(tally)
    intervals = stats.intervals(tally, measure=measure)
    limits = [f"{low:.3%} to {high:.3%}" for _, low, high in intervals.to_numpy()]
    claim = f"{tally.seats.name(highest.leader)} {tally.words.does} most often"
    if len(highest.candidates) > 1:
        claim = f"the seats differ, but it is not clear which {tally.words.does} most often"
    differ, size = evidence(equal.log10_pvalue), ""
    if differ:
        size = (
            f" With 95% confidence, the highest and lowest seats differ in their {measured(tally)} "
            f"by {gap_between(gap.low, gap.high)} percentage points."
        )
    report: Report = [
        Paragraph(f"{tally.words.plural.capitalize()} by seat: {subtitle_of([tally])}."),
        Heading(f"Do some seats {tally.words.do} more often than others?"),
        Paragraph(f"{answer(equal, claim)}{size} {equal.caveats}"),
        Chart(partial(plot.seats, tally), "seats"),
    ]
    widest = row("highest and lowest", gap_between(gap.low, gap.high), equal)
    tests = {f"The gap in {measured(tally)}, in points": [widest]}
    if differ:
        report += _about_the_highest(tally, highest.candidates)
        leader = row(tally.seats.name(highest.leader), "", highest)
        tests["The highest count against its closest rival"] = [leader]
    report += [
        Heading("Every seat"),
        Grid(tally.cells() | {f"95% interval of {measure}": limits}),
        Paragraph(" ".join([*tally.notes(), f"Intervals: {intervals.attrs['method']}."])),
        *tests_table(tests, POINTS, GRADES, GROWING),
    ]
    about = {key: intervals.attrs[key] for key in ("method", "measure", "confidence_level")}
    data = {"tally": tally, "intervals": about | intervals.to_dict("list")}
    data |= {"equal_seats": equal, "largest_gap": gap, "highest_seat": highest}
    table = intervals.rename(columns={"estimate": measure})
    return Findings(report, data, {"intervals": declared(table, chance=list(table), seat=["seat"])})


def _about_the_highest(tally: Tally, candidates: tuple[int, ...]) -> Report:
    most, who = f"{tally.words.does} most often", any_of(tally.seats, candidates)
    finding = f"{who} {most}" if len(candidates) == 1 else f"it could be {who}"
    return [
        Heading(f"Which seat {most}?"),
        Paragraph(f"With 95% confidence, {finding}."),
        Chart(partial(plot.round_table, tally)),
    ]


def _of_games(games: Games | Groups, random_seats: bool) -> Findings:
    found = all_seats(games, random_seats)
    equal, table, words = found.verdict, found.table, found.words
    data: dict[str, Any] = {"by_seat": table.astype(object).replace({pd.NA: None}).to_dict("list")}
    tables = {"by_seat": table.drop(columns="seat").set_index("label")}
    allowing = "" if found.adjusted is None else ", allowing for skill"
    name = found.seats.name(found.clearest)
    said = answer(equal, f"most clearly, {name} {found.way} than the others", found.doubt)
    if not (evidence(equal.log10_pvalue) or found.doubt):
        causes = "chance and the players' skill" if allowing else "chance"
        said += f" The seats' records differ by no more than {causes} can explain."
    report: Report = [
        Paragraph(_what_was_compared(games)),
        Heading(f"Do some seats {words.do} more often than others{allowing}?"),
        Paragraph(f"{said} {equal.caveats}"),
        Chart(partial(ratios, found), "seats"),
    ]
    tests = {"Whether the seats differ": [row("all at once", "", equal)]}
    if isinstance(games, Groups) or games.are_separate:
        data["equal_rates"] = equal
        report += [*_by_seat(found), *tests_table(tests, GRADES, GROWING)]
        return Findings(report, data, tables)

    data["equal_seats"] = equal
    if games.at_one_table:
        data["tally"] = games.to_tally()
    has_dealer = games.seats.dealer is not None
    if has_dealer or list(games.labels) == [FIRST]:
        seat = -1 if has_dealer else 0
        effect = data["seat_effect"] = stats.seat_effect(games, seat, random_seats=random_seats)
        if len(table) == 2:  # With two seats, the test of one is the test of both.
            report, tests = [report[0], report[-1]], {}
        report += _about_one_seat(games, seat, effect, equal)
        odds = f"{effect.odds_ratio:.2f} ({effect.low:.2f} to {effect.high:.2f})"
        tests[f"How a seat multiplies a player's odds of {words.doing}"] = [
            row(games.seats.name(seat), "unknown" if isnan(effect.odds_ratio) else odds, effect)
        ]
    details = _by_seat(found, effect if has_dealer else None)
    if games.people:
        people = tables["people"] = games.by_person()
        data["people"] = people.to_dict("index")
        details += _people(people)
    if games.people and has_dealer:
        expected = data["expected_under_the_rules"] = _under_the_rules(games)
        rules = "Under the rules of Chase the Ace, swapping a 7 or lower, the dealer would be"
        report.append(Paragraph(f"{rules} expected to lose {expected:,.1f} of these hands."))
        if len(people) <= MOST_PLAYERS:
            report.append(Chart(partial(plot.night, games, random_seats=random_seats), "night"))
    return Findings([*report, *details, *tests_table(tests, GRADES, GROWING)], data, tables)


def _what_was_compared(games: Games | Groups) -> str:
    if isinstance(games, Groups) or games.are_separate:
        return (
            "The seats are compared as separate groups. If some are used only at larger tables, "
            "that alone lowers their rates, and a row for each player is needed."
        )
    trials = f"{games.words.plural.capitalize()} in {plural(len(games.sizes), games.trial_name)}"
    judged = "Each is judged among those who played in it."
    if games.people:
        return f"{trials} among {len(games.people):,} people. {judged}"
    unknown = "The file does not say who sat where, so a seat may owe its record to who took it."
    return f"{trials}. {judged} {unknown}"


def _about_one_seat(games: Games, seat: int, effect: SeatEffect, equal: Significance) -> Report:
    name, words = games.seats.name(seat), games.words
    claim = f"{name} {words.does} {effect.way} often"
    if games.people:
        claim += ", allowing for each person's usual skill"
    record = f"{words.did} {effect.observed:,} of {plural(effect.hands, games.trial_name)}"
    said = f"That seat {record}, and {effect.expected:,.1f} were expected at a fair table"
    if games.people and not isnan(effect.adjusted):
        said += f" ({effect.adjusted:,.1f}, allowing for skill)"
    report: Report = [
        Heading(f"Does {name} {words.do} more or less often than the others?"),
        Paragraph(f"{answer(effect, claim, effect.doubt)} {said}. {effect.caveats}"),
    ]
    if evidence(effect.log10_pvalue) and not evidence(equal.log10_pvalue):
        why = "A test of one seat is keener than a test of all."
        when = "Go by it only if you asked about that seat before seeing the results."
        report.append(Paragraph(f"{why} {when}"))
    return report


def _by_seat(found: AllSeats, dealer: SeatEffect | None = None) -> Report:
    """Tabulate the seats, and the `dealer`, who has a row even if tables differ in size."""
    table, notes = found.table.drop(columns="seat"), []
    table["label"] = table.index.map(found.seats.label)
    if dealer is not None and found.seats.dealer == -1:  # No one seat's row is the dealer's.
        counts = dealer.hands, dealer.observed, dealer.expected
        table.loc[len(table)] = ["dealer", *counts, *ratio_to_fair(0.95, *counts)]
        notes = [Paragraph("The dealer has the last seat, so is in the other rows too.")]
    columns = {"seat": list(table["label"])} | _written(table[["played", "observed", "expected"]])
    adjusted = [] if found.adjusted is None else list(found.adjusted)
    if adjusted and dealer is not None:
        adjusted[len(table) - 1 :] = [dealer.adjusted]  # The last row is the dealer's.
    if not all(map(isnan, adjusted)):
        columns["allowing for skill"] = ["unknown" if isnan(n) else f"{n:,.1f}" for n in adjusted]
    limits = table[["ratio", "low", "high"]].to_numpy()
    columns["ratio (95% interval)"] = ["{:.2f} ({:.2f} to {:.2f})".format(*row) for row in limits]
    events = found.words.plural.capitalize()
    heading = Heading(f"{events} by seat, against those expected at a fair table")
    return [heading, Grid(columns), *notes]


def _people(people: pd.DataFrame) -> Report:
    notes, more = [], len(people) - MOST_PEOPLE_LISTED
    if more > 0:
        people = people.nlargest(MOST_PEOPLE_LISTED, people.columns[0])
        notes = [Paragraph(f"The table of people has {plural(more, 'more row')}.")]
    columns = {"person": list(map(printable, people.index))} | _written(people)
    return [Heading("How each person did"), Grid(columns), *notes]


def _written(table: pd.DataFrame) -> dict[str, list[str]]:
    return {
        name: [format(value, ",.1f" if name == "expected" else ",") for value in column]
        for name, column in table.items()
    }


def _under_the_rules(games: Games) -> float:
    """Give the dealer each loss with the dealer's share of the losses at a table of that size."""
    losses = pd.Series(games.sizes[games.trial[games.had]]).value_counts().drop(1, errors="ignore")
    return float(losses @ [solve(ChaseTheAce(players)).shares[-1] for players in losses.index])
