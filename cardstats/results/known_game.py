"""The little that a result knows about its game."""

from typing import Protocol, runtime_checkable


@runtime_checkable
class Game(Protocol):
    """All that a result knows about a game."""

    @property
    def players(self) -> int:
        """The number of seats."""

    @property
    def description(self) -> tuple[str, ...]:
        """Phrases for its name, its number of players, and each rule that is not the default."""

    @property
    def event(self) -> str:
        """What is counted for each seat: a key of `wording.EVENTS`."""

    @property
    def dealer(self) -> bool:
        """Whether the last seat deals."""

    @property
    def seats_per_trial(self) -> tuple[int, int]:
        """Bounds on the number of seats that have the event in one trial."""

    @property
    def trial_name(self) -> str:
        """What one trial is called: ``"hand"`` or ``"game"``."""

    @property
    def length_name(self) -> str | None:
        """What the length of a trial is counted in, if trials have one."""
