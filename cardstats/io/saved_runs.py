"""`save` and `load`. docs/saved-runs.md describes the format.

Each part of a game is an object with a ``"type"`` and that type's fields.
A part's first fields are always written. A field that is added later is written only where it is
not at its default, and takes its default where it is missing. So a new rule needs no code here, and
a run that does not use it is saved just as before. Such a default must never change.
"""

import json
from collections.abc import Mapping
from dataclasses import Field, fields, is_dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, StringConstraints, ValidationError

from cardstats import __version__, checks
from cardstats.cards import Deck, spelled
from cardstats.errors import BadValue
from cardstats.fields import default_of
from cardstats.games import GAMES
from cardstats.games.chase_the_ace.strategies import Strategy, Threshold, WatchingTables
from cardstats.games.own.fingerprints import Function
from cardstats.games.own.game import OwnGame
from cardstats.games.own.strategy import OwnStrategy
from cardstats.games.playable import built_in, check_game
from cardstats.io.files import AnyPath, about, as_path, contents, locked, write_atomically
from cardstats.results.runs import covers
from cardstats.results.tally import Tally

FORMAT: Literal["cardstats run"] = "cardstats run"
VERSION = 3
MOST_BYTES = 135 * 10**6
_WAY_OUT = "choose another file"  # Never overwriting, which would lose what this one holds.


class Header(BaseModel):
    """The part that every version of the format begins with."""

    model_config = ConfigDict(strict=True)

    format: Literal["cardstats run"]
    version: int


class Version1(Header):
    """Version 1 of the format, in which counts from elsewhere were all losses."""

    model_config = ConfigDict(extra="forbid")

    dealing: int | None
    runs: list[tuple[int, int, int]]
    trials: int | None
    labels: list[str]
    counts: list[int]
    joint: list[list[int]] | None
    lengths: list[int] | None
    game: dict[str, Any] | None


class Version2(Version1):
    """Version 2, which adds the event, and lets a game's later fields be left out."""

    event: Annotated[str, StringConstraints(min_length=1)]


class SavedRun(Version2):
    """Version 3, which adds the version of cardstats that saved the run, and `ordered`."""

    cardstats: str | None
    ordered: bool


def save(tally: Tally, path: AnyPath, *, overwrite: bool = False) -> None:
    """Write a tally as JSON, with its whole game. A crash or a full disk cannot damage the file.

    Parameters
    ----------
    tally : Tally
    path : path
    overwrite : bool, default False
        Replace whatever is there. Otherwise a file is replaced only if it is a run that `tally`
        wholly contains, so that nothing is lost.

    Examples
    --------
    >>> import cardstats as cs
    >>> tally = cs.simulate(cs.OldMaid(), 1000, rng=1)
    >>> cs.save(tally, "run.json")
    >>> cs.load("run.json") == tally
    True
    """
    checks.instance("tally", tally, Tally)
    path = as_path(path)
    overwrite = checks.flag("overwrite", overwrite)
    record = {name: as_record(getattr(tally, name, None)) for name in SavedRun.model_fields}
    record |= {"format": FORMAT, "version": VERSION, "cardstats": __version__}
    text = _laid_out(record) + "\n"
    with locked(path):
        saved = None if overwrite else already_at(path)
        if saved and not _contains(tally, saved):
            raise refusal(path, "holds a different run")
        write_atomically(path, text.encode(errors="backslashreplace"))


def load(path: AnyPath) -> Tally:
    """Read a tally that `save`, a checkpoint or ``--save`` wrote.

    Parameters
    ----------
    path : str or Path

    Returns
    -------
    Tally

    Raises
    ------
    ValueError
        If the file is cut short, is something else, contradicts itself or has a newer format.

    Examples
    --------
    >>> import cardstats as cs
    >>> cs.save(cs.datasets.blog(), "post.json")
    >>> cs.load("post.json").trials
    10000000
    """
    with about(path):
        data = contents(as_path(path), MOST_BYTES)
    return parsed(data, str(path))


def parsed(data: bytes, name: str) -> Tally:
    """Make the tally that a file of this name holds."""
    text = data.decode("utf-8-sig", errors="replace")
    try:
        version = Header.model_validate_json(text).version
    except ValidationError as error:
        if error.errors()[0]["type"] == "json_invalid":
            raise BadValue(f"{name} is cut short or is not a saved run: {_first(error)}") from None
        raise BadValue(f"{name} is not a run saved by cardstats: {_first(error)}") from None
    try:
        if version > VERSION:
            raise TooNew(f"it has format version {version}, and this one reads up to {VERSION}")
        if version < 1:
            raise BadValue(f"there is no format version {version}")
        run = (Version1, Version2, SavedRun)[version - 1].model_validate_json(text)
        # For a field that an older version lacks, a tally's default is what that version meant.
        parts = run.model_dump(exclude={"format", "version", "cardstats"})
        if run.game is not None:
            parts["game"] = from_record(run.game)
            check_game(parts["game"])
            if not (run.runs and run.joint):
                raise BadValue("a simulated run needs its runs and its joint counts")
        return Tally(**parts)
    except TooNew as error:
        raise BadValue(f"{name} needs a newer cardstats: {error}") from None
    except (ValueError, TypeError) as error:  # A damaged file can hand a constructor anything.
        reason = _first(error) if isinstance(error, ValidationError) else error
        raise BadValue(f"{name} is damaged: {reason}") from None


def already_at(path: Path) -> Tally | None:
    """Return the run that saving to `path` would replace, and refuse to replace anything else."""
    if not path.is_file() or not path.stat().st_size:
        return None
    try:
        return load(path)
    except BadValue as error:
        raise BadValue(f"{error}; {_WAY_OUT}") from None


def refusal(path: Path, reason: str) -> BadValue:
    """Make the error for a file that is in the way."""
    return BadValue(f"{path} {reason}; {_WAY_OUT}")


def _contains(tally: Tally, saved: Tally) -> bool:
    if not saved.runs or (saved.game, saved.dealing) != (tally.game, tally.dealing):
        return saved == tally
    return all(covers(tally.runs, run) for run in saved.runs)


def _first(error: ValidationError) -> str:
    fault = error.errors()[0]
    return ": ".join(filter(None, [".".join(map(str, fault["loc"])), fault["msg"]]))


def _laid_out(value: Any, indent: str = "") -> str:
    """Write JSON with a line for each row of a table, where ``indent=`` would give one a number."""
    inner = indent + "  "
    if isinstance(value, dict):
        lines = [
            f"{inner}{json.dumps(key)}: {_laid_out(item, inner)}" for key, item in value.items()
        ]
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(value, list | tuple) and value and isinstance(value[0], list | tuple | dict):
        return "[\n" + ",\n".join(inner + _laid_out(row, inner) for row in value) + f"\n{indent}]"
    return json.dumps(value, ensure_ascii=False)


# All that a saved run may name. Loading makes these and nothing else, so it runs no code.
PARTS = Deck, Threshold, Strategy, WatchingTables, OwnStrategy, Function
KNOWN: dict[str, Any] = {kind.__name__: kind for kind in (*GAMES.values(), OwnGame, *PARTS)}
# The fields that each had when it was first saved. If one is missing, the file is damaged.
FIRST_FIELDS = {
    "ChaseTheAce": {"players", "strategy", "deck", "king_blocks", "deck_king_blocks", "ties"},
    "Knockout": {"hand", "lives", "rotate", "all_out", "event"},
    "OldMaid": {"players", "odd_card", "pairs", "deck", "first_draw", "draw_from", "event"},
    "Deck": {"ranks", "suits"},
    "Threshold": {"rank", "keep_equal"},
    "Strategy": {"tables"},
    "WatchingTables": {"view", "rows", "choices"},
    "OwnGame": {"play", "players", "deck", "event"},
    "Function": {"name", "behaviour"},
}


class TooNew(BadValue):
    """The record names a game or a rule that this version does not have."""


def _saved_fields(kind: Any) -> list[Field[Any]]:
    """List the fields that say what a part is, as against how it happens to be run."""
    return [field for field in fields(kind) if field.compare]


def as_record(part: Any) -> Any:
    """Turn a game, or any part of one, into lists, dicts and scalars."""
    if is_dataclass(part):
        name, record = built_in(type(part)).__name__, {}
        for field in _saved_fields(part):
            value = getattr(part, field.name)
            if field.name in FIRST_FIELDS.get(name, ()) or value != default_of(field):
                record[field.name] = as_record(value)
        return {"type": name, **record}
    if isinstance(part, Mapping):
        return {str(players): as_record(table) for players, table in part.items()}
    if isinstance(part, tuple) and any(map(is_dataclass, part)):
        return list(map(as_record, part))
    return part.tolist() if isinstance(part, np.ndarray) else part


def from_record(record: Any) -> Any:
    """Make the part again through its own constructor, which checks it."""
    if isinstance(record, list) and record and isinstance(record[0], dict):
        if not all(isinstance(each, dict) for each in record):  # None would mean the default.
            raise BadValue("a list of parts holds something else")
        return list(map(from_record, record))
    if not isinstance(record, dict):
        return record
    values = {
        name: value if name == "params" else from_record(value)  # Its keys are the user's.
        for name, value in record.items()
        if name != "type"
    }
    if "type" not in record:
        return {int(players): table for players, table in values.items()}
    if (name := record["type"]) not in KNOWN:
        raise TooNew(f"this version has no game or part called {name!r}")
    if unknown := values.keys() - {field.name for field in _saved_fields(KNOWN[name])}:
        raise TooNew(f"this version's {name} has no field called {', '.join(sorted(unknown))}")
    # To a constructor None can mean the default, which would quietly be another game.
    given = {field for field, value in values.items() if value is not None}
    if missing := (FIRST_FIELDS.get(name, set()) | values.keys()) - given:
        raise BadValue(f"{name} has no value for {', '.join(sorted(missing))}")
    if name == "OldMaid" and "hands" in values:
        values["hands"] = _kept_apart(values["hands"])
    return KNOWN[name](**values)


def _kept_apart(hands: list[list[str]]) -> list[list[str]]:
    """Mark names such as q beside Q, which were different cards when cardstats 0.2 saved them."""
    marked: dict[str, str] = {}
    for name in sorted({name for hand in hands for name in hand}, key=str):
        new = name
        while spelled(str(new)) in map(spelled, map(str, marked.values())):
            new = f"{new}'"
        marked[name] = new
    return [[marked[name] for name in hand] for hand in hands]
