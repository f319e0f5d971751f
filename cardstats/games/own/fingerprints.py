"""Telling whether a user's function still plays as it did, without saving any code.

A fingerprint has two halves. The *behaviour* is a hash of some fixed trials' results. That would
miss a change in a rare rule, so the *digest* is a hash of all that was copied with the function.
"""

import dis
import hashlib
import reprlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from types import CodeType, FunctionType, ModuleType
from typing import Any, TypeVar

from cardstats.errors import BadValue, InputError
from cardstats.games.own.copies import VIEWS, Copier, Copy, ModuleGuard, copier_of, too_deep

# What is copied with a function or a class, but only describes it or says where it was written.
INCIDENTAL = {
    *("__name__", "__qualname__", "__module__", "__doc__", "__annotations__", "__firstlineno__"),
    *("__file__", "__path__", "__slotnames__", "_abc_impl", "_cloudpickle_submodules"),
}
SAME_CODE = (
    "the same code gives other results for the same luck. Most likely it goes through a set of "
    "strings or objects, whose order differs in each process: write sorted(the_set). Or else it "
    "uses a file, an environment variable or a library that has changed"
)
Variables = Callable[[str], Any]  # Gives what a digest has in place of a captured variable's name.


@dataclass(frozen=True, eq=False)
class Function:
    """A user's function as a result knows it. One from a saved run has no `copy`.

    The `digest` can change if a local variable is renamed, and the `nameless_digest` cannot. That
    is empty if the two are the same, or if a run was saved without it. Either one may match.

    A run saved by cardstats 0.2 has a `recipe` in place of a `digest`. That hash is no longer
    worked out, so it can be compared only with another of its kind.
    """

    name: str
    behaviour: str
    digest: str = ""
    recipe: str = ""
    loops: bool = False  # Whether it takes a state.
    nameless_digest: str = ""
    copy: Copy | None = field(default=None, compare=False)

    def __post_init__(self) -> None:
        if not (self.digest or self.recipe):
            raise BadValue("Function has no value for digest")

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Function):
            return False
        if (self.behaviour, self.loops) != (other.behaviour, other.loops):
            return False
        if self.digest and other.digest:
            return self.has_code_of(other)
        return self.recipe == other.recipe or not (self.recipe and other.recipe)

    def has_code_of(self, other: "Function") -> bool:
        """Say whether the two are known to be copies of the same code and data."""
        ours, theirs = ({each.digest, each.nameless_digest} for each in (self, other))
        return bool(ours & theirs - {""})

    def __hash__(self) -> int:
        return hash(self.behaviour)


def copied(function: Any, whole_modules: bool = False) -> Function:
    """Copy a user's function as it is just now, and work out its digests."""
    copier = copier_of(function, whole_modules=whole_modules, nameless=True)
    digest = nameless = digest_of(function, copier)
    with suppress(InputError):  # A variable's name may lead to something that cannot be copied.
        digest = digest_of(function, copier_of(function, whole_modules=whole_modules))
    copy, nameless = Copy(copier.data, copier.classes), "" if nameless == digest else nameless
    return Function(name_of(function), "", digest, nameless_digest=nameless, copy=copy)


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
    """Hash all that the copier pickled. Saved runs depend on every detail of this.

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
            kept = (item for item in value.items() if not _is_incidental(*item))
            return map(digest, kept)
        if type(value) in (set, frozenset):
            kinds = digest(tuple(sorted(set(map(type, value)), key=name_of)))
            return kinds, sorted(repr(digest(item)) for item in value)
        if isinstance(value, CodeType):
            return map(digest, _steps(value, str if copier.nameless else None))
        reduced = _reduced(value, copier)
        if copier.nameless and copier.copies_function(value) and value.__closure__:
            # Each variable that it has captured counts by its contents, wherever it is used.
            cells = dict(zip(value.__code__.co_freevars, value.__closure__, strict=True))
            reduced[1] = tuple(_steps(value.__code__, cells.get))
        return map(digest, reduced)

    try:
        return hashed(digest(function))
    except RecursionError:
        raise too_deep() from None


def _is_incidental(key: Any, value: Any) -> bool:
    return (type(key) is str and key in INCIDENTAL) or type(value) is ModuleGuard


def _steps(code: CodeType, outer: Variables | None) -> Iterator[Any]:
    """Yield what some code does, without its place in a file, its docstring or its local names.

    Python numbers captured variables in alphabetical order. If `outer` is given, for those from
    further out, they are numbered in order of use instead.
    """
    arguments = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    numbers = {name: number for number, name in enumerate(code.co_varnames)}

    def variable(name: str) -> Any:
        if outer and name in code.co_freevars:
            return "outer", outer(name)
        return numbers.setdefault(name, len(numbers))

    yield arguments, code.co_exceptiontable
    for step in _without_closures(code) if outer else dis.get_instructions(code):
        if outer and step.opcode in dis.hasfree:
            yield step.opname, variable(step.argval)
        elif outer and isinstance(step.argval, CodeType) and step.argval.co_freevars:
            yield tuple(_steps(step.argval, variable))
        elif step.opcode in dis.hasconst:
            yield step.opname, code.co_consts[step.arg or 0]
        else:
            yield step.opname, step.argval if step.opcode in dis.hasname else step.arg


def _without_closures(code: CodeType) -> list[dis.Instruction]:
    """List some code's steps, but not those that hand its variables to an inner function."""
    steps: list[dis.Instruction] = []
    for step in dis.get_instructions(code):
        if isinstance(step.argval, CodeType) and (captured := step.argval.co_freevars):
            del steps[-len(captured) - 1 :]  # Each was loaded, and then they were made a tuple.
        if step.opname not in ("MAKE_CELL", "EXTENDED_ARG"):
            steps.append(step)
    return steps


def _reduced(value: Any, copier: Copier) -> list[Any]:
    """Return the parts from which pickle would make a value again, or the name that it goes by."""
    # A view counts by what it shows, and not by all of the array or dict that it is a view of.
    reduced = NotImplemented if isinstance(value, VIEWS) else copier.reducer_override(value)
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
