"""The record of a trial's luck that `replay` and `records` show for a user's game."""

from collections.abc import Hashable
from copy import deepcopy
from typing import Any, NamedTuple

from cardstats.games.chance import Sees
from cardstats.games.seeded_chance import BatchedChance
from cardstats.streams.batch import Batch


class Call(NamedTuple):
    """A call on chance: the `method`, any `argument`, and the values that it `gave`."""

    method: str
    argument: Any
    gave: tuple[Any, ...]

    def __str__(self) -> str:
        call = self.argument if self.method == "note" else f"{self.method}({self.argument})"
        return f"{call}: {' '.join(map(str, self.gave))}" if self.gave else call


class RecordedChance(BatchedChance):
    """A seed's luck, with a list of its `steps`, and with notes that later play cannot alter.

    A note gets back the user's own classes, which `originals` gives by the ids of their copies.
    """

    def __init__(self, players: int, batch: Batch, lane: int, originals: dict[int, Any]) -> None:
        super().__init__(players, batch, lane)
        self.steps: list[Call] = []
        self._originals = originals

    def deal(self, n: int) -> list[Any]:
        """Return the next `n` cards from the pack, as a new list."""
        cards = super().deal(n)
        self.steps.append(Call("deal", len(cards), tuple(cards)))
        return cards

    def shuffle(self) -> None:
        """Gather all the cards into the pack again."""
        super().shuffle()
        self.steps.append(Call("shuffle", "", ()))

    def below(self, n: int) -> int:
        """Return a whole number from 0 to `n` - 1, each as likely as the others."""
        number = super().below(n)
        self.steps.append(Call("below", int(n), (number,)))
        return number

    def toss(self, p: float) -> bool:
        """Return True with chance `p`."""
        heads = super().toss(p)
        self.steps.append(Call("toss", p, (heads,)))
        return heads

    def choose(self, seat: int, sees: Sees, options: int = 2) -> int:
        """Return the move, from 0 to `options` - 1, of a seat that goes by what it `sees`."""
        super().choose(seat, sees, options)
        seat, sees, options, move = self.chosen[-1]
        asked = f"{seat}, {sees}" if options == 2 else f"{seat}, {sees}, {options}"
        self.steps.append(Call("choose", asked, (move,)))
        return move

    def again(self, state: Hashable) -> None:
        """Play on, by having the function called again with `state`."""
        super().again(state)
        self.steps.append(Call("again", repr(state), ()))

    def _note(self, name: str, values: list[Any]) -> None:
        if not set(map(type, values)) <= {bool, int, float, str}:
            values = deepcopy(values, dict(self._originals))
        self.steps.append(Call("note", name, tuple(values)))
