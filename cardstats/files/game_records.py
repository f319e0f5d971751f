"""A game as JSON: each part is an object with a ``"type"`` and that type's fields."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np

from cardstats.games.catalogue import modules_named
from cardstats.mistakes import BadValue


def as_record(part: Any) -> Any:
    """Turn a game, or any part of one, into lists, dicts and scalars."""
    if is_dataclass(part):
        values = {field.name: as_record(getattr(part, field.name)) for field in fields(part)}
        return {"type": type(part).__name__, **values}
    if isinstance(part, Mapping):
        return {str(players): as_record(table) for players, table in part.items()}
    return part.tolist() if isinstance(part, np.ndarray) else part


def from_record(record: Any) -> Any:
    """Make the part again through its own constructor, which checks it."""
    if not isinstance(record, dict):
        return record
    values = {name: from_record(value) for name, value in record.items() if name != "type"}
    if "type" not in record:
        return {int(players): table for players, table in values.items()}
    known = {
        kind.__name__: kind for rules in modules_named("rules").values() for kind in rules.SAVED
    }
    if record["type"] not in known:
        raise BadValue(f"this version of cardstats has no game or part called {record['type']!r}")
    kind = known[record["type"]]
    # A missing field must not quietly take its default, which would be another game.
    if wrong := values.keys() ^ {field.name for field in fields(kind)}:
        raise BadValue(f"{kind.__name__} has missing or unknown fields: {', '.join(sorted(wrong))}")
    return kind(**values)
