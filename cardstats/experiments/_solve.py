"""`solve`: exact chances for any game that is small enough, or has a solver of its own."""

from cardstats import checks
from cardstats.engines.selection import solver_for
from cardstats.games.playable import Playable, check_game
from cardstats.results.chances import Chances


def solve(
    game: Playable, *, joint: bool = False, fractions: bool = False, progress: bool | None = None
) -> Chances:
    """Work out each seat's exact chance of the event.

    Parameters
    ----------
    game : game
    joint : bool, default False
        Also find the chance for each pair of seats together.
    fractions : bool, default False
        Also give the chances as `Fraction` objects.
    progress : bool, optional
        As for `simulate`.

    Returns
    -------
    Chances

    Raises
    ------
    ValueError
        At once, if the game has no exact solution or is too large. Use `simulate` for those.

    Examples
    --------
    >>> import cardstats as cs
    >>> cs.solve(cs.ChaseTheAce(10)).probabilities[-2:].round(6)
    array([0.131643, 0.130148])
    """
    check_game(game)
    joint, fractions = checks.flag("joint", joint), checks.flag("fractions", fractions)
    return solver_for(game.as_played()).chances(joint, fractions, progress)
