"""Which engine runs a game: a fast one if it implements all the game's rules, or else a plain one.

A simulator is a module with these functions, of which the first three take a game, a seed, and the
start and stop of some trials:

    count     their pair counts and lengths
    events    0 or 1 by [seat, trial]
    record    the columns of `records`, each by [trial, seat], with 0 for a missing value
    batch     of a game: a number of trials on whose multiples blocks are best begun

A solver has `chances(game, joint, fractions, progress)`. If several threads may each run it on a
game, it also has `most_at_once(game)`.

Each fast one lists its `RULES`. They are imported only when needed, since most bring in numba.
"""

from importlib import import_module
from types import ModuleType

from cardstats.engines.contracts import Unsolvable, rules_beyond
from cardstats.engines.generic import enumeration, plain
from cardstats.games.blog_script import BlogScript
from cardstats.games.chase_the_ace.rules import ChaseTheAce
from cardstats.games.knockout import Knockout
from cardstats.games.old_maid.rules import OldMaid
from cardstats.games.playable import Playable, built_in

KERNELS = {
    BlogScript: "chase_the_ace.kernels.blog_script",
    ChaseTheAce: "chase_the_ace.kernels.hand",
    Knockout: "chase_the_ace.kernels.knockout",
    OldMaid: "old_maid.kernel",
}
SOLVERS = {
    ChaseTheAce: "chase_the_ace.solvers.own_cards",
    Knockout: "chase_the_ace.solvers.knockout",
    OldMaid: "old_maid.solver",
}
SLOWER_SOLVERS: dict[type, str] = {ChaseTheAce: "chase_the_ace.solvers.watchers"}


def simulator_for(game: Playable) -> ModuleType:
    """Return the engine that plays a game."""
    if getattr(game, "compiled", False):
        return _engine("generic.compiled")
    return _accelerator(game, KERNELS) or plain


def recorder_for(game: Playable) -> ModuleType:
    """Return the engine that records a game's trials. Compiled code keeps no notes."""
    return _accelerator(game, KERNELS) or plain


def prepare(game: Playable, seed: int, trials: range) -> None:
    """Compile a user's code, if that is asked for, before any thread or worker needs it."""
    if getattr(game, "compiled", False):
        simulator_for(game).prepare(game, seed, trials.start, trials.stop)


def solver_for(game: Playable) -> ModuleType:
    """Return the engine that solves a game."""
    if isinstance(game, BlogScript):
        raise Unsolvable(game, "each hand depends on the hands before it")
    if getattr(game, "compiled", False):
        return _engine("generic.compiled")
    return _accelerator(game, SOLVERS) or _accelerator(game, SLOWER_SOLVERS) or enumeration


def most_solved_at_once(game: Playable) -> int:
    """Return how many such games may be solved side by side, or else 0."""
    solver = _accelerator(game, SOLVERS)
    return solver.most_at_once(game) if solver and hasattr(solver, "most_at_once") else 0


def _accelerator(game: Playable, engines: dict[type, str]) -> ModuleType | None:
    if name := engines.get(built_in(type(game))):
        engine = _engine(name)
        return None if rules_beyond(game, engine.RULES) else engine
    return None


def _engine(name: str) -> ModuleType:
    return import_module(f"cardstats.engines.{name}")
