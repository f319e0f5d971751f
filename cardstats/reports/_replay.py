"""`replay`: one trial, card by card."""

import io
from dataclasses import replace

from cardstats import checks, plot
from cardstats.games.playable import Playable, Replay, check_game
from cardstats.results.hand_replay import HandReplay
from cardstats.results.runs import whole_seed

DPI = 100  # In Jupyter.


def replay(game: Playable, seed: int, trial: int) -> Replay:
    """Play again one trial of ``simulate(game, ..., rng=seed)``, card by card.

    Parameters
    ----------
    game : game
    seed : int
    trial : int
        Counted from 0.

    Returns
    -------
    Replay
        Readable when printed. Its `seats` are those that lost, or that won or went out first if
        the game counts that. In Jupyter, a hand of Chase the Ace shows as `plot.hand` draws it.

    Examples
    --------
    >>> import cardstats as cs
    >>> print(cs.replay(cs.ChaseTheAce(3), seed=1, trial=5))
    Dealt: 3 5 A, with 5 on top of the pack
      seat 0 holds 3 and swaps it with seat 1 for 5
      seat 1 lost 5, holds 3 and swaps it with seat 2 for A
      seat 2 (dealer) lost A, holds 3 and keeps it
    Final: 5 A 3, so seat 1 loses with A
    """
    check_game(game)
    trial = checks.whole("trial", trial, 0, checks.LAST_TRIAL)
    seed = whole_seed(seed)
    played = next(game.as_played().replays(seed, trial, trial + 1))
    if isinstance(played, HandReplay):
        about = ", ".join([*game.description, f"hand {trial} of seed {seed}"])
        return replace(played, about=about, picture=_picture)
    return played


def _picture(hand: HandReplay) -> tuple[bytes, dict[str, int]]:
    """Draw a hand for Jupyter, leaving no figure open."""
    from matplotlib.figure import Figure  # It is slow to import.

    picture = io.BytesIO()
    with plot.preset("blog"):
        figure = Figure(layout="constrained")
        plot.hand(hand, figure.add_subplot())
        figure.savefig(picture, format="png", dpi=2 * DPI)  # To be sharp on any screen.
    return picture.getvalue(), {"width": round(DPI * figure.get_figwidth())}
