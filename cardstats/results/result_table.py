"""The DataFrame that cardstats returns, which keeps its meaning when several are joined."""

from typing import Any

import pandas as pd


class DeclaredValues(tuple[float, ...]):
    """The values that a column was made with, which pandas need not copy at every step."""

    def __deepcopy__(self, memo: object) -> "DeclaredValues":
        return self

    def __repr__(self) -> str:
        return f"<{len(self)} values>"


class ResultTable(pd.DataFrame):
    """A DataFrame whose `attrs` outlast `pandas.concat`.

    pandas drops all of them unless they are all the same, which two tables' seeds seldom are.
    """

    @property
    def _constructor(self) -> type:
        return ResultTable

    def __finalize__(self, other: Any, method: str | None = None, **options: Any) -> Any:
        if method != "concat":
            return super().__finalize__(other, method, **options)
        parts = other.objs
        self.attrs = {
            name: value
            for name, value in parts[0].attrs.items()
            if all(part.attrs.get(name) == value for part in parts)
        }
        kinds: dict[Any, str] = {}
        chances: dict[Any, DeclaredValues] = {}
        for part in parts:
            for heading, kind in part.attrs.get("kinds", {}).items():
                kinds[heading] = kind if kinds.get(heading, kind) == kind else "amount"
            for heading, values in part.attrs.get("chances", {}).items():
                chances[heading] = DeclaredValues(chances.get(heading, ()) + values)
        facts = [name for name in kinds if any(name in part.attrs for part in parts)]
        for name in facts:  # A fact that differs from part to part becomes a column.
            if name not in self.attrs and len(self) == sum(map(len, parts)):
                rows = (part.get(name, [part.attrs.get(name)] * len(part)) for part in parts)
                self[name] = [value for each in rows for value in each]
        self.attrs |= {"kinds": kinds, "chances": chances}
        return self
