"""What the user says about a table, and the questions that ask for more."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from pandas.api.types import is_list_like

from cardstats import checks
from cardstats.errors import BadType, BadValue
from cardstats.io.tables.words import NOBODY, as_text, folded, is_among, texts_in
from cardstats.results.wording import EVENTS

Answers = Mapping[str, Mapping[str, Any]]


class Unclear(BadValue):
    """A refusal that the user can answer. `answers` gives the options to add in each case."""

    def __init__(self, problem: str, answers: Answers | None = None, table: Any = None) -> None:
        self.problem, self.answers, self.table = problem, answers or {}, table
        for case, options in self.answers.items():
            keywords = ", ".join(f"{name}={value!r}" for name, value in options.items())
            for_games = options.keys() & {"first", "person", "outcome", "wins", "loses"}
            problem += f"\nIf {case}, give {'read_games ' if for_games else ''}{keywords}"
        super().__init__(problem)


@dataclass(frozen=True)
class Options:
    """The readers' keywords, checked. `wins` and `loses` become an `event` and its `rule`."""

    trials: int | str | None = None
    seat: str | Sequence[str] | None = None
    count: str | None = None
    trial: Sequence[str] = ()
    event: str = ""
    seating: Sequence[str] = ()
    first: str | None = None
    person: str | None = None
    outcome: str | None = None
    rule: Sequence[str] = ()
    draw: Sequence[str] = ()
    players: int | str | None = None
    separate: bool = False
    lives: int | None = None
    where: Mapping[str, Any] = field(default_factory=dict)
    sheet: str | None = None

    @classmethod
    def of(cls, **given: Any) -> "Options":
        """Check the keywords. Headings and outcomes may be numbers, so those become text."""
        given = {name: value for name, value in given.items() if value is not None}
        for event in given.keys() & {"wins", "loses"}:
            if given.setdefault("event", event) != event:
                raise BadValue("only one event can be counted: give either wins or loses")
            given["rule"] = given.pop(event)
        return cls(**{name: _checked(name, value) for name, value in given.items()})

    def headings(self) -> list[str]:
        """List the headings that were named."""
        others = self.count, self.first, self.person, self.outcome, self.players
        return [h for h in (*texts_in(self.seat), *self.trial, *others) if h and isinstance(h, str)]

    @property
    def method(self) -> str | None:
        """The rule, if it is ``highest``, ``lowest`` or ``person`` and not a list of outcomes."""
        return self.rule[0] if self.rule in (["highest"], ["lowest"], ["person"]) else None

    def is_draw(self, name: str) -> bool:
        """Say whether a cell that could name a winner says instead that there was none."""
        usual = NOBODY.fullmatch(folded(name)) and not is_among(name, self.seating)
        return bool(usual) or is_among(name, self.draw)


def _checked(name: str, value: Any) -> Any:
    most = {"trials": checks.MOST_TRIALS, "players": checks.MOST_PLAYERS}
    if name in most and not isinstance(value, str):
        return checks.whole(name, value, 1 if name == "trials" else 2, most[name])
    if name == "event":
        return checks.one_of(name, value, EVENTS)
    if name in ("where", "separate", "lives"):
        checks.instance(name, value, {"where": Mapping, "separate": bool}.get(name, object))
        return value
    if name == "seating" or (name == "seat" and is_list_like(value)):
        names = texts_in(checks.in_order(name, value))
        if not 2 <= len(set(map(folded, names)) - {""}) == len(names) <= most["players"]:
            raise BadValue(f"{name} must be 2 to {most['players']} different names, not {names}")
        return names
    if name in ("trial", "rule", "draw"):
        return texts_in(value)
    if is_list_like(value):
        raise BadType(f"{name} must be one heading or value, not {value!r:.80}")
    return as_text(value)
