"""Which engine runs a game: a fast one if it implements all the game's rules, or a generic one.

Engines are imported only when they are needed, since most bring in numba.
"""

import os

from cardstats.engines.contracts import Simulator, Solver, Unsolvable, rules_beyond
from cardstats.engines.generic.enumeration import EndingsSolver, Enumerator
from cardstats.engines.generic.plain import PlainSimulator
from cardstats.engines.own.decisions import OwnSets, PlainPlayer
from cardstats.games.blog_script import CHAIN, BlogScript
from cardstats.games.chase_the_ace.rules import ChaseTheAce
from cardstats.games.knockout import Knockout
from cardstats.games.old_maid.rules import OldMaid
from cardstats.games.own.game import OwnGame
from cardstats.games.playable import Independent, Playable


def _compiling_is_off() -> bool:
    """Say whether numba is switched off. The solvers then run as Python, but kernels cannot."""
    return os.environ.get("NUMBA_DISABLE_JIT", "0") not in ("", "0")


def simulator_for(game: Playable) -> Simulator:
    """Return the engine that plays a game."""
    if _compiling_is_off() or rules_beyond(game):
        return PlainSimulator(game)
    match game:
        case ChaseTheAce():
            from cardstats.engines.chase_the_ace.kernels import hand

            return hand.HandKernel(game)
        case BlogScript():
            from cardstats.engines.chase_the_ace.kernels import hand

            return hand.HandKernel(game.stated_rules, CHAIN)
        case Knockout(hand=ChaseTheAce()):
            from cardstats.engines.chase_the_ace.kernels import knockout

            return knockout.KnockoutKernel(game)
        case OldMaid():
            from cardstats.engines.old_maid import kernel

            return kernel.OldMaidKernel(game)
        case OwnGame(compiled=True) | Knockout(hand=OwnGame(compiled=True)):
            from cardstats.engines.own import compiled

            return compiled.CompiledSimulator(game)
    return PlainSimulator(game)


def solver_for(game: Playable) -> Solver:
    """Return the engine that solves a game."""
    match game:
        case OwnGame():
            return _own_solver(game)
        case _ if rules_beyond(game):
            pass
        case ChaseTheAce(watching=False):
            from cardstats.engines.chase_the_ace.solvers.non_watchers import NonWatchersSolver

            return NonWatchersSolver(game)
        case ChaseTheAce():
            from cardstats.engines.chase_the_ace.solvers.watchers import WatchersSolver

            return WatchersSolver(game)
        case Knockout():
            from cardstats.engines.knockout_solver import KnockoutSolver

            return KnockoutSolver(game, _own_solver)
        case OldMaid():
            from cardstats.engines.old_maid.solver import OldMaidSolver

            return OldMaidSolver(game)
    if not isinstance(game, Independent):
        name = game.trial_name
        raise Unsolvable(game, f"each {name} depends on the {name}s before it")
    return Enumerator(game)


def player_for(sets: OwnSets) -> PlainPlayer:
    """Return the engine that lists or samples a user's game for best play."""
    if sets.game.compiled and not _compiling_is_off():
        from cardstats.engines.own.compiled_decisions import CompiledPlayer

        return CompiledPlayer(sets)
    return PlainPlayer(sets)


def _own_solver(game: OwnGame) -> EndingsSolver:
    if game.loops:
        from cardstats.engines.own.loops import LoopSolver

        return LoopSolver(game)
    if game.compiled and not _compiling_is_off():
        from cardstats.engines.own.compiled import CompiledEnumerator

        return CompiledEnumerator(game)
    return Enumerator(game)
