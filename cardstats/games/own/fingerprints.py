"""Telling whether a user's function still plays as it did, without saving any code.

A fingerprint has two halves. The *behaviour* is a hash of some fixed trials' results. That would
miss a change in a rare rule, so the *digest* is a hash of all that was copied with the function.
"""

import dis
import hashlib
import reprlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from types import CodeType, FunctionType, ModuleType
from typing import Any, TypeVar

from cardstats.errors import BadValue
from cardstats.games.own.copies import Copier, Copy

# What is copied with a function or a class, but only describes it or says where it was written.
INCIDENTAL = {
    *("__name__", "__qualname__", "__module__", "__doc__", "__annotations__", "__firstlineno__"),
    *("__file__", "__path__", "__slotnames__", "_abc_impl", "_cloudpickle_submodules"),
}


@dataclass(frozen=True, eq=False)
class Function:
    """A user's function as a result knows it. One from a saved run has no `copy`.

    A run saved by cardstats 0.2 has a `recipe` in place of a `digest`. That hash is no longer
    worked out, so it can be compared only with another of its kind.
    """

    name: str
    behaviour: str
    digest: str = ""
    recipe: str = ""
    loops: bool = False  # Whether it takes a state.
    copy: Copy | None = field(default=None, compare=False)

    def __post_init__(self) -> None:
        if not (self.digest or self.recipe):
            raise BadValue("Function has no value for digest")

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Function):
            return False
        if (self.behaviour, self.loops) != (other.behaviour, other.loops):
            return False
        pairs = (self.digest, other.digest), (self.recipe, other.recipe)
        return all(ours == theirs for ours, theirs in pairs if ours and theirs)

    def __hash__(self) -> int:
        return hash(self.behaviour)


def name_of(function: Any) -> str:
    """Return what a function is called, with any arguments that are bound to it."""
    if isinstance(function, Function):
        return function.name
    if isinstance(function, partial):
        keywords = [f"{name}={reprlib.repr(value)}" for name, value in function.keywords.items()]
        parts = [name_of(function.func), *map(reprlib.repr, function.args), *keywords]
        return f"partial({', '.join(parts)})"
    return getattr(function, "__name__", type(function).__name__)


def hashed(value: Any) -> str:
    """Hash a value by its `repr`."""
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]


def digest_of(function: Any, copier: Copier) -> str:
    """Hash all that the copier pickled.

    The pickle itself will not do. It holds line numbers and local names, and it depends on the
    order of sets and on which equal strings are one object, which vary from process to process.
    """
    found: dict[int, tuple[Any, str]] = {}  # Holding each value keeps its id from being reused.
    path: list[Any] = []

    def digest(value: Any) -> Any:
        if value is None or type(value) in (bool, int, float, complex, str):
            return value
        if type(value) in (bytes, bytearray):
            return hashlib.sha256(value).digest()
        if type(value) is tuple:
            return tuple(map(digest, value))
        if id(value) not in found:
            found[id(value)] = value, f"cycle {len(path)}"
            path.append(value)
            found[id(value)] = value, hashed((type(value).__name__, *parts(value)))
            path.pop()
        return [found[id(value)][1]]

    def parts(value: Any) -> Any:
        if type(value) is list:
            return map(digest, value)
        if type(value) is dict:
            kept = (item for item in value.items() if not _is_incidental(item[0]))
            return map(digest, kept)
        if type(value) in (set, frozenset):
            kinds = digest(tuple(sorted(set(map(type, value)), key=name_of)))
            return kinds, sorted(repr(digest(item)) for item in value)
        return map(
            digest, _steps(value) if isinstance(value, CodeType) else _reduced(value, copier)
        )

    return hashed(digest(function))


def _is_incidental(key: Any) -> bool:
    return type(key) is str and key in INCIDENTAL


def _steps(code: CodeType) -> Iterator[Any]:
    """Yield what some code does, without its place in a file, its docstring or its local names."""
    arguments = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    yield arguments, code.co_exceptiontable
    for step in dis.get_instructions(code):
        if step.opcode in dis.hasconst:
            yield step.opname, code.co_consts[step.arg or 0]
        else:
            yield step.opname, step.argval if step.opcode in dis.hasname else step.arg


def _reduced(value: Any, copier: Copier) -> list[Any]:
    """Return the parts from which pickle would make a value again, or the name that it goes by."""
    reduced = copier.reducer_override(value)
    if reduced is NotImplemented:
        if isinstance(value, ModuleType | TypeVar):
            return [value.__name__]
        if isinstance(value, type | FunctionType):
            return [value.__module__.partition(".")[0], value.__qualname__]
        reducer = copier.dispatch_table.get(type(value))
        reduced = reducer(value) if reducer else value.__reduce_ex__(4)
    if isinstance(reduced, str):
        return [reduced]
    return [list(part) if isinstance(part, Iterator) else part for part in reduced]
