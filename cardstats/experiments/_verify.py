"""`verify`: playing a run again, to see that it gives its counts."""

from dataclasses import dataclass, replace

from cardstats import checks
from cardstats.errors import BadValue
from cardstats.experiments._simulate import simulate
from cardstats.games.playable import Playable
from cardstats.results.tally import Tally
from cardstats.results.wording import plural, told_apart
from cardstats.stats.verdicts import Verdict
from cardstats.streams.philox import DEALING_VERSION


@dataclass(frozen=True, kw_only=True, eq=False)
class Verification(Verdict):
    """Whether a run `matches` the `tally` that its trials give. It is true just when it does."""

    matches: bool
    tally: Tally

    def __bool__(self) -> bool:
        return self.matches


def verify(
    tally: Tally, *, game: Playable | None = None, progress: bool | None = None
) -> Verification:
    """Play a run's trials again, and say whether they give its counts.

    Parameters
    ----------
    tally : Tally
        From `simulate` or `load`.
    game : OwnGame, optional
        A saved run holds no code, so for a game of your own, give the game too.
    progress : bool, optional
        As for `simulate`.

    Returns
    -------
    Verification

    Examples
    --------
    >>> import cardstats as cs
    >>> print(cs.verify(cs.simulate(cs.OldMaid(), 1000, rng=1)))
    Verified: played again, the 1,000 games give the very same counts.
    """
    checks.instance("tally", tally, Tally)
    played: object = game or tally.game
    if not tally.runs or not isinstance(played, Playable):
        raise BadValue("these counts were not simulated by cardstats, so there is nothing to play")
    if tally.dealing != DEALING_VERSION:
        raise BadValue(
            f"the run has dealing version {tally.dealing}, but this cardstats has "
            f"{DEALING_VERSION}, so its seeds give other cards here"
        )
    played = played.as_played()
    if played != tally.game:
        raise BadValue(f"the run is of a different game: {told_apart(tally.game, played, ', not')}")
    first, *others = (
        simulate(played, stop - start, rng=seed, start=start, progress=progress)
        for seed, start, stop in tally.runs
    )
    again = sum(others, first)
    # Names cannot be checked, but numbers out of order give one seat's counts to another.
    numbers = [int(label) for label in tally.labels if label.isdecimal()]
    matches = replace(again, labels=tally.labels) == tally and numbers == sorted(numbers)
    trials = f"played again, the {plural(again.trials or 0, tally.trial_name)}"
    if matches:
        sentence = f"Verified: {trials} give the very same counts."
    else:
        sentence = (
            f"NOT verified: {trials} give other counts. The run's seed, game, seats or counts have "
            "been changed since it was played."
        )
    return Verification(matches=matches, tally=again, sentence=sentence)
