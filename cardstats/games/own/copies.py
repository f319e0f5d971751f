"""Copying a user's function by value, with all that it reaches.

cloudpickle refers by name to whatever can be imported, and within one process it returns the
original classes. `Copier` pickles all of the user's own code by value, and only libraries by name.
"""

import builtins
import dis
import gc
import marshal
import pickle
import sys
import sysconfig
from array import ArrayType
from collections import Counter, OrderedDict, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cache, cached_property, lru_cache, partial, singledispatch
from importlib.util import find_spec
from inspect import getmembers
from io import BytesIO
from operator import methodcaller
from pathlib import Path
from types import CellType, CodeType, FunctionType, MappingProxyType, ModuleType
from typing import Any
from uuid import uuid4

import cloudpickle
import numpy as np
from cloudpickle.cloudpickle import _dynamic_class_reduce

from cardstats.errors import BadType, BadValue, InputError
from cardstats.games.playable import BaseGame

RANDOM_MODULES = "random", "_random", "secrets", "numpy.random"
USE_CHANCE = "take all luck from chance.deal, chance.below and chance.toss"
ATTRIBUTES = "__name__", "__qualname__", "__module__", "__defaults__", "__kwdefaults__", "__dict__"
LRU_CACHE = type(cache(len))
SINGLEDISPATCH = singledispatch(len).__code__  # type: ignore[attr-defined]
# How each kind of view of a dict is made. cloudpickle would cut it off from its dict.
DICT_VIEWS: dict[type, Any] = {MappingProxyType: MappingProxyType} | {
    type(view(kind())): view
    for view in map(methodcaller, ("keys", "values", "items"))
    for kind in (dict, OrderedDict)
}
VIEWS = np.ndarray, *DICT_VIEWS
SEE_EVERYTHING = {"getattr", "vars", "dir", "__dict__"}  # Code that names one may use any name.
# Through these a function could look for things that were not copied with it.
LOOKUPS = {"globals", "sys.modules", "__import__", "import_module", "importlib.import_module"}
ON_VARIABLES = {*dis.haslocal, *dis.hasfree}


class Copier(cloudpickle.Pickler):
    """Pickles a value as `data`.

    The package called `home` is copied even if it is installed. Of a module, only the attributes
    that some code names are copied, unless `whole_modules` is set. A local variable's name counts
    for that, unless the copier is `nameless`.
    """

    def __init__(
        self, value: Any, home: str = "", *, whole_modules: bool = False, nameless: bool = False
    ) -> None:
        self.home, self.nameless = home, nameless
        self.names = set(SEE_EVERYTHING if whole_modules else ())
        self._shared: dict[int, list[np.ndarray]] = {}  # Arrays with one memory, by its owner.
        # Each pass can find more names and more shared arrays, which change what the next copies.
        while True:
            self.classes: list[type] = []
            self._namespaces: dict[int, _Namespace] = {}
            self._arrays = defaultdict[int, list[np.ndarray]](list)
            self._uses, self._insides = Counter[int](), list[Any]()
            found_before = len(self.names), len(self._shared)
            super().__init__(file := BytesIO())
            self.dump(value)
            self.dump(self.classes)
            self._shared = {owner: each for owner, each in self._arrays.items() if each[1:]}
            if (len(self.names), len(self._shared)) == found_before:
                break
        if any(self._uses[id(inside)] > 1 for inside in self._insides):
            raise BadValue(
                "the game uses an object beside its vars(), or a buffer beside an array made from "
                "it, and their copies would not share their contents; use just one, or a .copy()"
            )
        self.data = file.getvalue()

    def persistent_id(self, value: Any) -> None:
        """Count the uses of each dict and buffer. Pickle reports every use of a value here."""
        if isinstance(value, (dict, bytearray, ArrayType)):
            self._uses[id(value)] += 1

    def is_own(self, module: str | None) -> bool:
        """Say whether the module of this name is the user's."""
        return str(module).partition(".")[0] == self.home or not _is_library(str(module))

    def copies_function(self, value: Any) -> bool:
        """Say whether a value is a function of the user's, which is copied with its code."""
        if not isinstance(value, FunctionType) or value.__code__ is SINGLEDISPATCH:
            return False
        return self.is_own(value.__module__) or self.is_own(value.__globals__.get("__name__"))

    def reducer_override(self, value: Any) -> Any:
        """Say how to make a value again, as `__reduce__` does, unless pickle knows."""
        if isinstance(value, ModuleType):
            _refuse_luck(value.__name__)
            return self._module(value) if self.is_own(value.__name__) else NotImplemented
        if value is _shared_generator():  # SciPy's distributions hold it, and need not use it.
            return _shared_generator, ()
        _refuse_luck(getattr(value, "__module__", type(value).__module__))
        if isinstance(value, CodeType):  # cloudpickle drops the file's name, which errors need.
            return marshal.loads, (marshal.dumps(value),)
        if type(value) in DICT_VIEWS:
            return DICT_VIEWS[type(value)], tuple(gc.get_referents(value))
        if type(value) is memoryview and not value.readonly:
            raise TypeError("a memoryview would be cut off from its memory")
        if isinstance(value, np.ndarray | np.void):
            return self._array(value)
        if self.copies_function(value):
            return self._function(value)
        if isinstance(value, FunctionType):
            if value.__code__ is SINGLEDISPATCH and self.is_own(value.__module__):
                return _dispatcher(value)
        elif isinstance(value, type):
            if self.is_own(value.__module__):
                return self._class(value)
        elif isinstance(value, CellType):  # Functions that share a variable must go on sharing it.
            state = None if value == CellType() else (None, {"cell_contents": value.cell_contents})
            return CellType, (), state
        elif isinstance(value, Enum) and self.is_own(type(value).__module__):
            return type(value), (value._value_,), vars(value)
        elif isinstance(value, LRU_CACHE | cached_property | BaseGame):
            return _without_cache(value)
        elif type(value).__name__ == "CPUDispatcher" and self.is_own(value.__module__):
            return type(value), (value.py_func, value.locals, value.targetoptions)  # From numba.
        elif isinstance(inside := getattr(value, "__dict__", None), dict):
            self._insides.append(inside)  # Unpickling gives the object a dict of its own.
        return super().reducer_override(value)

    def _namespace(self, names: dict[str, Any]) -> "_Namespace":
        return self._namespaces.setdefault(id(names), _Namespace(names.get("__name__")))

    def _array(self, array: Any) -> Any:
        """Keep a view as a view, if the function reaches the same memory in another way too."""
        owner = base = array
        while (base := getattr(base, "base", None)) is not None:
            owner = base if isinstance(base, np.ndarray) else owner
        buffer = owner.base
        if type(buffer) is memoryview and not buffer.readonly and id(owner) not in self._arrays:
            self._insides.append(buffer.obj)
            self._uses[id(buffer.obj)] += 1
        self._arrays[id(owner)].append(array)
        if owner is array or id(owner) not in self._shared:
            return NotImplemented
        if type(array) is not np.ndarray or not owner.flags.forc:
            raise BadValue(
                f"the game uses a {type(array).__name__} that shares its memory with another "
                "array, and its copy would not; give it its own with .copy()"
            )
        offset = array.ctypes.data - owner.ctypes.data
        return np.ndarray, (array.shape, array.dtype, owner, offset, array.strides)

    def _module(self, module: ModuleType) -> Any:
        """Copy the attributes that some code names, and guard the rest."""
        everything, used, left_out = self.names & SEE_EVERYTHING, {}, {}
        named = self.names - {"__builtins__", "__loader__", "__spec__", "__getattr__"}
        for name, value in sorted(vars(module).items()):
            is_special = name.startswith("__") and name != "__getattr__"
            if luck := isinstance(value, ModuleType) and _luck_in(value.__name__):
                left_out[name] = luck  # Code may name `random` and mean something else.
            elif name in named or (everything and not is_special):
                used[name] = value
            elif not is_special:
                left_out[name] = ""
        if left_out:
            used["__getattr__"] = used["__dir__"] = ModuleGuard(module.__name__, left_out)
        return _last, (self._namespace(vars(module)),), used

    def _function(self, function: FunctionType) -> Any:
        code, names = function.__code__, function.__globals__
        steps = [step for each in codes_in(code) for step in dis.get_instructions(each)]
        naming = [step for step in steps if not (self.nameless and step.opcode in ON_VARIABLES)]
        self.names |= {step.argval for step in naming if isinstance(step.argval, str)}
        loaded = [step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")]
        used = {name: names[name] for name in loaded if name in names}
        imported = [step.argval for step in steps if step.opname == "IMPORT_NAME"]
        if own := [name for name in imported if self.is_own(name)]:
            raise BadValue(
                f"{function.__name__} imports {own[0] or 'a module'} as it runs, too late for it "
                "to be copied; move the import to the top of the file"
            )
        taken = sorted(_taken_from_modules(steps, used))
        if lookups := LOOKUPS.intersection(loaded + taken):
            raise BadValue(
                f"{function.__name__} uses {min(lookups)}, which a copy of it cannot follow; "
                "put what it looks up in a dict"
            )
        for name in taken:
            _refuse_luck(name)
        state = {
            "globals": used,
            "attributes": {name: getattr(function, name) for name in ATTRIBUTES},
            # Unpickling these submodules makes a worker import them.
            "_cloudpickle_submodules": [sys.modules[name] for name in taken if name in sys.modules],
        }
        made = code, self._namespace(names), function.__closure__
        return _new_function, made, state, None, None, _fill_function

    def _class(self, kind: type) -> Any:
        if kind not in self.classes:
            self.classes.append(kind)
            # A base may refer to this class. Pickling the bases first stops it being made twice.
            return _last, (*kind.__bases__, kind)
        make, arguments, (attributes, slots), *rest = _dynamic_class_reduce(kind)
        if issubclass(kind, Enum):
            attributes["_copied_members"] = list(kind.__members__.values())
            # cloudpickle lists only one name for each value, and no combination of flags.
            members = {name: member.value for name, member in kind.__members__.items()}
            attributes = {name: each for name, each in attributes.items() if name not in members}
            # Its module moves to the attributes, where a fingerprint knows to pass over it.
            attributes["__module__"] = kind.__module__
            arguments = *arguments[:3], members, "", None, None
        if "__subclasses__" in self.names:
            attributes["_copied_subclasses"] = kind.__subclasses__()
        attributes.pop("__init_subclass__", None)  # Its effects are copied, so it must not run.
        untracked = *arguments[:-2], None, None  # With an id, cloudpickle reuses the original.
        return make, untracked, (dict(sorted(attributes.items())), slots), *rest


def _taken_from_modules(steps: list[dis.Instruction], used: dict[str, Any]) -> Iterator[str]:
    """Yield each ``module.attribute`` in a function's steps, following modules into variables."""
    modules = {name: each.__name__ for name, each in used.items() if type(each) is ModuleType}
    latest = imported = None  # The module that the last step loaded, and the last to be imported.
    for step in steps:
        if step.opname == "IMPORT_NAME":
            latest = imported = step.argval
        elif step.opname in ("IMPORT_FROM", "LOAD_ATTR", "LOAD_METHOD"):
            if source := imported if step.opname == "IMPORT_FROM" else latest:
                yield (latest := f"{source}.{step.argval}")
        elif latest and step.opname.startswith("STORE_"):
            modules[step.argval] = latest
        elif step.opname not in ("COPY", "EXTENDED_ARG"):
            is_variable = step.opname == "LOAD_GLOBAL" or step.opcode in ON_VARIABLES
            # From Python 3.13 a step can name two variables.
            name = step.argval[-1] if is_variable and type(step.argval) is tuple else step.argval
            latest = modules.get(name) if is_variable else None


class _Namespace:
    """Unpickles as an empty module, which the copies of one module's functions have as globals."""

    def __init__(self, name: str | None) -> None:
        self.name = name

    def __reduce__(self) -> Any:
        return ModuleType, ("",), {"__name__": self.name, "__builtins__": builtins}


class LeftOut(BadValue):
    """The function has looked for a part of a module that was not copied."""


@dataclass
class ModuleGuard:
    """The `__getattr__` and `__dir__` of a partly copied module. The rest must not seem absent."""

    module: str
    left_out: dict[str, str]  # Each name, with the module of random numbers that it is, if any.

    def __call__(self, name: str = "") -> Any:
        """Raise the error for a missing attribute, or for a list of all the attributes."""
        _refuse_luck(self.left_out.get(name))
        if name and not self.left_out.keys() & {name, "__getattr__"}:
            raise AttributeError(f"module {self.module!r} has no attribute {name!r}")
        raise LeftOut(
            f"the function looks for {name or 'every name'} in {self.module}, but its copy has "
            "only what the code names; put what it looks up in a dict"
        )


def _last(*values: Any) -> Any:
    return values[-1]


def _new_function(code: CodeType, module: ModuleType, closure: Any) -> FunctionType:
    return FunctionType(code, vars(module), closure=closure)


def _fill_function(function: FunctionType, state: dict[str, Any]) -> None:
    function.__globals__.update(state["globals"])
    for name, value in state["attributes"].items():
        setattr(function, name, value)


def _without_cache(value: Any) -> Any:
    if isinstance(value, cached_property):
        return cached_property, (value.func,), {"attrname": value.attrname}
    if isinstance(value, BaseGame):
        cached = dict(getmembers(type(value), lambda member: type(member) is cached_property))
        state = {name: each for name, each in vars(value).items() if name not in cached}
        return object.__new__, (type(value),), state
    return _new_lru_cache, (value.__wrapped__, value.cache_parameters())


def _new_lru_cache(function: Any, options: dict[str, Any]) -> Any:
    return lru_cache(**options)(function)


def _dispatcher(function: Any) -> Any:
    """Reduce a `singledispatch` function, without the cache of weak references that it keeps."""
    registry = dict(function.registry)
    return singledispatch, (function.__wrapped__,), registry, None, None, _register


def _register(function: Any, registry: dict[type, Any]) -> None:
    for kind, implementation in registry.items():
        function.register(kind, implementation)


def _shared_generator() -> Any:
    return np.random.get_state.__self__  # type: ignore[attr-defined]


def _luck_in(module: str | None) -> str:
    """Return the module of random numbers that a dotted name is in, or else an empty string."""
    return next((each for each in RANDOM_MODULES if f"{module}.".startswith(f"{each}.")), "")


def _refuse_luck(module: str | None) -> None:
    if source := _luck_in(module):
        raise BadValue(f"the game draws its own random numbers, from {source}; {USE_CHANCE}")


def _is_library(module: str) -> bool:
    """Say whether a module is part of Python or of an installed package, or is machine code."""
    package = module.partition(".")[0]
    if package in ("cardstats", *sys.builtin_module_names):
        return True
    if package in ("", "__main__"):
        return False
    if module in sys.modules or package in sys.modules:
        found = sys.modules.get(module) or sys.modules[package]
        file = getattr(found, "__file__", None) or next(iter(getattr(found, "__path__", ())), None)
    else:
        file = getattr(find_spec(package), "origin", None)
    if file in (None, "frozen"):
        return package in sys.stdlib_module_names
    path = Path(str(file))
    if {"site-packages", "dist-packages"} & set(path.parts) or path.suffix in (".so", ".pyd"):
        return True
    return path.is_relative_to(sysconfig.get_path("stdlib"))


def codes_in(code: CodeType) -> Iterator[CodeType]:
    """Yield some code, and that of the functions and comprehensions within it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_in(constant)


def copier_of(function: Callable[..., Any], **options: bool) -> Copier:
    """Pickle a function, or explain what stands in the way."""
    inner = function.func if isinstance(function, partial) else function
    home = str(getattr(inner, "__module__", "")).partition(".")[0]
    home = "" if home in ("cardstats", *sys.stdlib_module_names) else home
    try:
        return Copier(function, home, **options)
    except InputError:
        raise
    except Exception as error:  # An object that will not be pickled may raise anything.
        if isinstance(error.__cause__ or error, RecursionError):
            raise too_deep() from None
        raise BadType(
            f"a run plays a copy of the function, but something that it uses cannot be copied "
            f"({error}); make that inside the function, or keep it out of its globals"
        ) from None


def too_deep() -> BadValue:
    """Make the error for data that takes too much recursion to copy."""
    return BadValue(
        "a run plays a copy of the function, but it uses objects that link to one another in too "
        "long a chain to copy; keep them in a list, and link them by their places in it"
    )


class Copy:
    """A function that later edits cannot change. A worker gets it as it was before any play.

    Attributes
    ----------
    data : bytes
        From a `Copier`.
    classes : list of type
        The user's own classes, as that `Copier` lists them.
    originals : dict
        Those classes and their enum members, by the ids of their copies.
    is_probed : bool
        Whether this copy has played its game's probes in this process.
    """

    is_probed = False

    def __init__(self, data: bytes, classes: Sequence[type] = ()) -> None:
        self.data, self.classes, self._token = data, classes, uuid4()
        unpickler = pickle.Unpickler(BytesIO(data))
        self.function, self._copied_classes = unpickler.load(), unpickler.load()
        self.originals: dict[int, Any] = {}
        for copied, original in zip(self._copied_classes, classes, strict=False):
            self.originals[id(copied)] = original
            if issubclass(original, Enum):
                for name, member in original.__members__.items():
                    self.originals[id(copied[name])] = member

    def __reduce__(self) -> Any:
        return _received, (self.data, self._token)


@lru_cache(maxsize=4)
def _received(data: bytes, token: object) -> Copy:
    """Make one copy for each run, so that a worker keeps its memos from one block to the next."""
    return Copy(data)
