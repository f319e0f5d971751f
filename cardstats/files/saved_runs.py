"""Saving and loading a tally. docs/saved-runs.md describes the format."""

import json
from os import PathLike
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, ValidationError

from cardstats import checks
from cardstats.files.atomic import write_atomically
from cardstats.files.game_records import as_record, from_record
from cardstats.games.playable import check_game
from cardstats.mistakes import BadValue
from cardstats.results.tally import Tally

FORMAT: Literal["cardstats run"] = "cardstats run"
VERSION = 1
MOST_BYTES = 2**27
_WAYS_OUT = "choose another file, or replace it with overwrite=True (--overwrite)"


class Header(BaseModel):
    """The part that every version of the format begins with."""

    model_config = ConfigDict(strict=True)

    format: Literal["cardstats run"]
    version: int


class SavedRun(Header):
    """Version 1 of the format."""

    model_config = ConfigDict(extra="forbid")

    dealing: int | None
    runs: list[tuple[int, int, int]]
    trials: int | None
    labels: list[str]
    counts: list[int]
    joint: list[list[int]] | None
    lengths: list[int] | None
    game: dict[str, Any] | None


def save(tally: Tally, path: str | PathLike[str], *, overwrite: bool = False) -> None:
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
    >>> save(tally, "run.json")
    >>> load("run.json") == tally
    True
    """
    checks.instance("tally", tally, Tally)
    path = Path(path)
    saved = None if checks.flag("overwrite", overwrite) else already_at(path)
    if saved and not _contains(tally, saved):
        raise refusal(path, "holds a different run")
    record = {name: as_record(getattr(tally, name, None)) for name in SavedRun.model_fields}
    write_atomically(path, _laid_out(record | {"format": FORMAT, "version": VERSION}) + "\n")


def load(path: str | PathLike[str]) -> Tally:
    """Read a tally that `save`, a checkpoint or ``--save`` wrote.

    Raises
    ------
    ValueError
        If the file is cut short, is something else, contradicts itself or has a newer format.

    Examples
    --------
    >>> import cardstats as cs
    >>> save(cs.datasets.blog(), "post.json")
    >>> load("post.json").trials
    10000000
    """
    path = Path(path)
    if path.stat().st_size > MOST_BYTES:
        raise BadValue(f"{path} is not a saved run: those are under {MOST_BYTES >> 20} MB")
    text = path.read_text("utf-8-sig", errors="replace")
    try:
        version = Header.model_validate_json(text).version
    except ValidationError as error:
        if error.errors()[0]["type"] == "json_invalid":
            raise BadValue(f"{path} is cut short or is not a saved run: {_first(error)}") from None
        raise BadValue(f"{path} is not a run saved by cardstats: {_first(error)}") from None
    if version != VERSION:
        raise BadValue(
            f"{path} has format version {version}, but this cardstats reads version {VERSION}"
            + "; it needs a newer cardstats" * (version > VERSION)
        )
    try:
        parts = SavedRun.model_validate_json(text).model_dump(exclude={"format", "version"})
        if parts["game"] is not None:
            parts["game"] = from_record(parts["game"])
            check_game(parts["game"])
            if not (parts["runs"] and parts["joint"]):
                raise BadValue("a simulated run needs its runs and its joint counts")
        return Tally(**parts)
    except (ValueError, TypeError) as error:
        reason = _first(error) if isinstance(error, ValidationError) else error
        raise BadValue(f"{path} is damaged: {reason}") from None


def already_at(path: Path) -> Tally | None:
    """Return the run that saving to `path` would replace, and refuse to replace anything else."""
    if not path.exists() or (path.is_file() and not path.stat().st_size):
        return None
    try:
        return load(path)
    except ValueError as error:
        raise BadValue(f"{error}; {_WAYS_OUT}") from None


def refusal(path: Path, reason: str) -> BadValue:
    """Make the error for a file that is in the way."""
    return BadValue(f"{path} {reason}; {_WAYS_OUT}")


def _contains(tally: Tally, saved: Tally) -> bool:
    if not saved.runs or (saved.game, saved.dealing) != (tally.game, tally.dealing):
        return saved == tally
    return all(
        any(run.seed == seed and run.start <= start and stop <= run.stop for run in tally.runs)
        for seed, start, stop in saved.runs
    )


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
    if isinstance(value, list | tuple) and value and isinstance(value[0], list | tuple):
        return "[\n" + ",\n".join(inner + _laid_out(row, inner) for row in value) + f"\n{indent}]"
    return json.dumps(value, ensure_ascii=False)
