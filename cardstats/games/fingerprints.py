"""Telling whether a user's function still plays as it did, without saving any code.

A fingerprint has two halves. The *behaviour* is a hash of some trials' results. That would miss a
change in a rare rule, so the *recipe* is a hash of the function's bytecode and of all that it can
reach: constants, globals, closures and helper functions. Comments and local names are in neither.
"""

import dis
import hashlib
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field
from functools import partial
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from cardstats.errors import BadValue
from cardstats.games.chance import Chance, Endless, SeededChance

PROBE_SEED, PROBE_TRIALS, PROBE_DRAWS = 0, 200, 20_000
LIBRARIES = {*sys.stdlib_module_names, "cardstats", "numba", "numpy", "pandas", "scipy"}
RANDOM_MODULES = ("random", "_random", "secrets", "numpy.random")
USE_CHANCE = "take all luck from chance.deal, chance.below and chance.toss"

Trial = Callable[[Chance], Any]


@dataclass(frozen=True)
class Function:
    """A user's function as a result knows it. One from a saved run has no `function`."""

    behaviour: str
    recipe: str
    name: str = field(default="", compare=False, metadata={"saved": True})
    function: Trial | None = field(default=None, compare=False)

    @staticmethod
    def name_of(function: Any) -> str:
        """Return what a function is called."""
        named = function.func if isinstance(function, partial) else function
        return getattr(named, "__name__", type(named).__name__)

    def __call__(self, chance: Chance) -> Any:
        """Play one trial."""
        if self.function is None:
            raise BadValue(f"{self.name} comes from a saved run, which holds no code")
        return self.function(chance)


def fingerprinted(function: Trial, players: int, pack: Sequence[int], trial: Trial) -> Function:
    """Take a function's fingerprint, refusing one whose luck does not all come from its chance."""
    name, before = Function.name_of(function), dict(ingredients(function))
    first, second = (behaviour(players, pack, trial) for _ in range(2))
    if first != second:
        raise BadValue(
            f"{name} plays one trial in different ways, so it draws its own random numbers or "
            f"remembers earlier trials; {USE_CHANCE}"
        )
    # What playing changes, such as a log that the function keeps, is not part of the rules.
    after = dict(ingredients(function))
    kept = [value for path, value in before.items() if after.get(path) == value]
    return Function(first, _hashed(kept), name, function)


def behaviour(players: int, pack: Sequence[int], trial: Trial) -> str:
    """Hash the results of the first few trials of one seed."""
    results: list[Any] = []
    draws_left = PROBE_DRAWS  # However long its trials are, this must not take long.
    for number in range(PROBE_TRIALS):
        chance = SeededChance(players, pack, PROBE_SEED, number)
        chance.most_draws = draws_left
        try:
            results.append(trial(chance).seats)
        except Endless:
            break
        except Exception as error:  # The run itself will report it, with the user's own seed.
            results.append(type(error).__name__)
        draws_left -= chance._draws
    return _hashed(results)


def _hashed(value: Any) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]


def ingredients(
    value: Any, path: str = "", names: Set[str] = frozenset(), within: Set[int] = frozenset()
) -> Iterator[tuple[str, str]]:
    """Yield a hash of each thing that a value can reach, with the path by which it does.

    Of a module, only the attributes in `names` are followed. `within` holds the ids of the things
    on the path, so that a function that calls itself is followed only once.
    """
    value = getattr(value, "py_func", value) if callable(value) else value  # Compiled by numba.
    if isinstance(value, int | float | str | bytes | None):
        yield path, repr(value)
        return
    if id(value) in within:
        return
    home, within = _home(value), {*within, id(value)}
    if any(f"{home}.".startswith(f"{module}.") for module in RANDOM_MODULES):
        raise BadValue(f"the game draws its own random numbers, through {path[1:]}; {USE_CHANCE}")
    if isinstance(value, np.ndarray) and value.dtype != object:
        yield path, _hashed((value.dtype, value.shape, hashlib.sha256(value.tobytes()).digest()))
    elif isinstance(value, list | tuple | Set | Mapping | np.ndarray):
        items = sorted(value, key=repr) if isinstance(value, Set) else value
        items = list(value.items()) if isinstance(value, Mapping) else items
        yield (
            path,
            _hashed([each for i in items for _, each in ingredients(i, path, names, within)]),
        )
    elif inside := _inside(value, names, foreign=home.split(".")[0] in LIBRARIES):
        if isinstance(value, FunctionType):
            names = {name for code in codes_in(value) for name in code.co_names}
        for name, part in inside.items():
            yield from ingredients(part, f"{path}.{name}", names, within)
    else:
        text = value.to_csv() if hasattr(value, "iloc") else repr(value)  # pandas abridges.
        anywhere = " at 0x" in text or isinstance(value, ModuleType) or callable(value)
        yield path, _hashed(Function.name_of(value) if anywhere else text)


def _home(value: Any) -> str:
    """Return the name of the module that a value is, or comes from."""
    if isinstance(value, ModuleType):
        return value.__name__
    owner = getattr(value, "__self__", None)  # As of random.random, a hidden object's method.
    home = getattr(value, "__module__", None) or type(value if owner is None else owner).__module__
    return home if isinstance(home, str) else ""


def _inside(value: Any, names: Set[str], foreign: bool) -> dict[str, Any] | None:
    """Return the parts of a value that could decide how it plays, or None if it has none."""
    if isinstance(value, ModuleType):
        used = sorted(names & {*vars(value), "random"} if value is np else names & set(vars(value)))
        return {name: getattr(value, name) for name in used}
    if isinstance(value, partial):
        return {"func": value.func, "args": value.args, "keywords": value.keywords}
    if isinstance(value, MethodType):
        return {"func": value.__func__, "self": value.__self__}
    if isinstance(value, FunctionType) and not foreign:
        return _inside_function(value)
    if wrapped := getattr(value, "__wrapped__", None) or getattr(value, "fget", None):
        return {"wrapped": wrapped}
    if (foreign and callable(value)) or hasattr(value, "iloc") or not hasattr(value, "__dict__"):
        return None
    own = {k: v for k, v in vars(value).items() if k == "__call__" or not k.startswith("__")}
    return own if isinstance(value, type) else own | {"class": type(value)}


def _inside_function(function: FunctionType) -> dict[str, Any]:
    steps = [step for code in codes_in(function) for step in dis.get_instructions(code)]
    inside: dict[str, Any] = {
        "code": [
            (step.opname, None if isinstance(step.argval, CodeType) else step.argval)
            if step.opcode in dis.hasconst or step.opcode in dis.hasname
            else (step.opname, step.arg)
            for step in steps
        ],
        "defaults": (function.__defaults__, function.__kwdefaults__),
    }
    for step in steps:
        if step.opname == "LOAD_GLOBAL" and step.argval in function.__globals__:
            inside[step.argval] = function.__globals__[step.argval]
        elif step.opname == "IMPORT_NAME" and step.argval in sys.modules:
            inside[step.argval] = sys.modules[step.argval]
    cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    return inside | {name: cell.cell_contents for name, cell in cells}


def codes_in(value: Any) -> Iterator[CodeType]:
    """Yield a function's code, and that of the functions and comprehensions within it."""
    code = value if isinstance(value, CodeType) else getattr(value, "__code__", None)
    if isinstance(code, CodeType):
        yield code
        for constant in code.co_consts:
            yield from codes_in(constant)
