"""Results are immutable values, although they hold arrays."""

from dataclasses import fields
from typing import Any

import numpy as np


class ArrayValue:
    """Makes a frozen dataclass that holds arrays compare, hash and pickle as a value."""

    def _key(self: Any) -> tuple[Any, ...]:
        parts = (getattr(self, field.name) for field in fields(self))
        return tuple(part.tobytes() if isinstance(part, np.ndarray) else part for part in parts)

    def _set(self, field: str, value: Any) -> None:
        if isinstance(value, np.ndarray):
            value.flags.writeable = False
        object.__setattr__(self, field, value)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def __setstate__(self, state: dict[str, Any]) -> None:
        for field, value in state.items():
            self._set(field, value)  # Unpickled arrays would otherwise be writable.
