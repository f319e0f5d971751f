"""A game as JSON: each part is an object with a ``"type"`` and that type's fields.

A part's first fields are always written. A field that is added later is written only where it is
not at its default, and takes its default where it is missing. So a new rule needs no code here, and
a run that does not use it is saved just as before. Such a default must never change.
"""

from collections.abc import Mapping
from dataclasses import Field, fields, is_dataclass
from typing import Any

import numpy as np

from cardstats.cards import Deck
from cardstats.fields import default_of
from cardstats.games.catalogue import GAMES
from cardstats.games.chase_the_ace.strategies import Strategy, Threshold
from cardstats.games.chase_the_ace.watching import WatchingTables
from cardstats.games.own_game.fingerprints import Function
from cardstats.games.own_game.rules import OwnGame
from cardstats.games.playable import built_in
from cardstats.mistakes import BadValue

# All that a saved run may name. Loading makes these and nothing else, so it runs no code.
KNOWN: dict[str, Any] = {
    kind.__name__: kind
    for kind in [*GAMES.values(), OwnGame, Function, Deck, Threshold, Strategy, WatchingTables]
}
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
    "Function": {"name", "behaviour", "recipe"},
}


class TooNew(BadValue):
    """The record names a game or a rule that this version does not have."""


def _saved_fields(kind: Any) -> list[Field[Any]]:
    """List the fields that say what a part is, as against how it happens to be run."""
    return [field for field in fields(kind) if field.compare or field.metadata.get("saved")]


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
    return part.tolist() if isinstance(part, np.ndarray) else part


def from_record(record: Any) -> Any:
    """Make the part again through its own constructor, which checks it."""
    if not isinstance(record, dict):
        return record
    values = {name: from_record(value) for name, value in record.items() if name != "type"}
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
    return KNOWN[name](**values)
