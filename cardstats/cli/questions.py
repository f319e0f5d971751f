"""Putting a question about a user's table, with a whole command to paste for each answer."""

import csv
import io
import shlex
import subprocess
import sys
from pathlib import Path
from typing import Any, NoReturn

import click

from cardstats.checks import MOST_PLAYERS
from cardstats.io.tables import words
from cardstats.io.tables.columns import ANY, SHAPES
from cardstats.io.tables.options import Answers, Unclear
from cardstats.io.tables.table import Table
from cardstats.results.escaping import printable

GLANCE = 200  # The rows that are looked at, to choose which answers to show.
LEGEND = {
    ANY: "a heading, or in a list of seats with one for each",
    "VALUE": "the outcome that wins, or highest or lowest",
    "N": "a number",
    "NAME": "each name, in playing order",
}
HEADINGS = {
    "trial": [words.TRIAL],
    "seat": words.SEATS,
    "first": [words.STARTER],
    "outcome": [words.NAMES, words.RESULT, words.EVENT],
    "count": [words.EVENT],
}
TWINS = {"wins": "loses", "players": "seating", "outcome": "count"}  # Either of a pair will do.


def ask(file: Path, given: dict[str, Any], question: Unclear) -> NoReturn:
    """Stop with a question, and the command for each answer."""
    join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    lines, answers, used = [f"Error: {file}: {question.problem}"], question.answers, set()
    if answers.keys() <= {f"each row is {row}" for row, *_ in SHAPES.values()} and answers:
        answers = _likely_shapes(question.table, given, answers)
    for case, answer in answers.items():
        options = given | dict(answer)
        if "where" in answer:
            options["where"] = given.get("where", {}) | answer["where"]
        typed = [word for name, value in options.items() for word in _typed(name, value)]
        lines += [f"If {case}:", f"  {join(['cardstats', 'test', str(file), *typed])}"]
        used |= {part for word in typed for part in word.split(",")}
    if blanks := [f"{blank} with {what}" for blank, what in LEGEND.items() if blank in used]:
        lines.append(f"Replace {'; '.join(blanks)}.")
    click.echo("\n".join(map(printable, lines)), err=True)
    sys.exit(2)


def _likely_shapes(table: Table, given: dict[str, Any], answers: Answers) -> Answers:
    """Keep the shapes that a table's first rows do not rule out, and fill in their headings."""
    top = table.body[:GLANCE]
    trial = table.columns(given.get("trial")) or table.headed(words.TRIAL)[:1]
    shared = bool(trial) and top.duplicated(trial).any()
    aside = table.headed(words.TRIAL, words.TRIALS, words.ASIDE, words.PERCENT)
    others = [c for c in top if table.headings[c] and c not in aside]
    numbers = [c for c in others if top[c].map(words.NUMBER.fullmatch).any()]
    flags = [c for c in others if table.is_all(c, words.YES_OR_NO)]
    ones = top[flags].map(lambda text: bool(words.YES.fullmatch(text.lower()))).sum(axis=1)
    named = table.headed(words.NAMES, words.RESULT, words.STARTER)
    # Columns of players have names in common, but never the same one in a row.
    texts = [
        c for c in others if c not in numbers + named and not words.event_in(table.headings[c])
    ]
    players = [a for a in texts if any(top[a].isin(top[b]).any() for b in texts if b != a)]
    totals = not trial and len(top) <= 2 * MOST_PLAYERS and len(others) > 1
    totals = totals and any(top[c].is_unique for c in others) and bool(set(numbers) - set(flags))
    fits = {
        "players": shared or not (trial or totals or players or len(others) < 3 or len(flags) > 1),
        "separate": "outcome" in given or (len(flags) == 1 and not table.headed(words.NAMES)),
        "winners": not (shared or players or flags[1:] or table.headed(words.STARTER, words.SEAT)),
        "starter": not shared and (table.headed(words.STARTER) or "first" in given),
        "log": not (shared or named or table.headed(words.SEAT, words.COUNTED)),
        "people": not shared and players and players != others,
        "totals": totals,
    }
    likely = {}
    for shape, (row, *_) in SHAPES.items():
        if fits.get(shape) and (answer := dict(answers.get(case := f"each row is {row}", {}))):
            if shape == "people" and top[players].nunique(axis=1).min() == len(players):
                answer["seat"] = table.names(players)
            if shape == "log" and (players == others or (flags == others and (ones == 1).all())):
                answer["seat"] = table.names(others)
            if shape == "log" and len(flags) > 1:
                for event in "loses", "wins":
                    likely[f"{case}, and 1 {event}"] = {"seat": answer["seat"], "event": event}
            else:
                likely[case] = _filled(table, given, answer, others)
    return likely


def _filled(table: Table, given: dict[str, Any], answer: dict, columns: list[int]) -> dict:
    """Fill in an answer from the options, the documented headings, and any one column left."""
    by_starter = "first" in given or (table.headed(words.STARTER) and "seat" not in given)
    if by_starter and answer.get("seat") == ANY and "outcome" in answer:
        answer["first"] = answer.pop("seat")
    usual = HEADINGS | ({"seat": [words.NAMES, words.RESULT]} if "players" in answer else {})
    answer = {name: v for name, v in answer.items() if not {name, TWINS.get(name)} & given.keys()}
    for name in [name for name, value in answer.items() if value == ANY]:
        found = next(filter(None, map(table.headed, usual[name])), [])
        answer[name] = min(table.names(found), key=len, default=ANY)  # "winner", not "toss winner".
    named = [text for value in (given | answer).values() for text in words.texts_in(value)]
    spare = [h for h in table.names(columns) if not words.is_among(h, named)]
    if named.count(ANY) == len(spare) == 1:
        answer = {name: spare[0] if value == ANY else value for name, value in answer.items()}
    if "wins" in answer and (outcome := answer.get("outcome", ANY)) != ANY:
        (column,), rule, top = table.columns(outcome), answer.pop("wins"), table.body[:GLANCE]
        if rule == "person" or not table.is_all(column, words.YES_OR_NO):
            is_person = top.drop(columns=column).eq(top[column], axis=0).any(axis=None)
            rule = "person" if is_person and column in table.headed(words.NAMES) else rule
            answer["loses" if words.event_in(outcome) == "loses" else "wins"] = rule
    return answer


def _typed(name: str, value: Any) -> list[str]:
    """Write a reader's keyword as it is typed on the command line."""
    if value is None or isinstance(value, bool):
        return [f"--{name}"] if value else []
    values = words.texts_in(value)
    if name == "where":
        values = [f"{key.removesuffix('=')}={each}" for key in value for each in value[key]]
    elif name in ("trial", "seat", "seating"):
        csv.writer(line := io.StringIO(), lineterminator="").writerow(values)
        values = [line.getvalue()]
    return [word for each in values for word in (f"--{name}", each)]
