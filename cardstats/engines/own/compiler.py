"""Compiling a user's function, with its helpers, and explaining it if that cannot be done."""

import dis
import inspect
import linecache
import operator
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from threading import Lock
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

import numba
from numba import types
from numba.core import analysis, ir
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.errors import NumbaError, UnsupportedBytecodeError
from numba.core.ir_utils import build_definitions, get_definition, guard
from numba.core.typed_passes import NopythonTypeInference
from numba.core.untyped_passes import LiteralUnroll
from numba.extending import overload

from cardstats.compiling import inlined
from cardstats.engines.own.chance_type import as_chance
from cardstats.engines.own.compiled_chance import (
    MOST_IN_A_STATE,
    SAME_SHAPE,
    STATE_TYPE,
    begin,
    shuffle,
)
from cardstats.errors import BadType
from cardstats.games.knockout import GOES_ON, Knockout, pass_the_deal, seats_counted
from cardstats.games.own.copies import codes_in
from cardstats.games.own.game import OwnGame

_COMPILING = Lock()
_pass_the_deal, _seats_counted = inlined(pass_the_deal), inlined(seats_counted)
PLACE = re.compile(r'File "(.+)", line (\d+)')
OURS = re.compile(r"(^|[/\\])(numba|cardstats[/\\]engines)[/\\]")  # Files that are not the user's.
NOISE = re.compile(r"\x1b\[\d*m|^Failed in \w+ mode.*|^During:.*", re.MULTILINE)


class Inexact(ArithmeticError):
    """Compiled code has met a sum that it cannot do as Python does."""


@dataclass(frozen=True)
class _Source:
    """All that compiled code depends on. numba freezes globals, but the digest covers them."""

    digest: str
    params: tuple[str, ...]
    param_types: Any
    loops: bool
    whole_game: bool
    function: Any = field(compare=False)


def own_part(game: OwnGame | Knockout) -> OwnGame:
    """Return a user's game, or the hand of a whole one."""
    own = game.hand if isinstance(game, Knockout) else game
    assert isinstance(own, OwnGame)
    return own


def values_of(game: OwnGame | Knockout) -> dict[str, Any]:
    """Return the keywords of the function's first call: its params, and any first state."""
    own = own_part(game)
    if not own.loops:
        return dict(own.keywords)
    values = {"state": inspect.signature(own.function).parameters["state"].default, **own.keywords}
    numbers = values["state"] if type(values["state"]) is tuple else [values["state"]]
    if set(map(type, numbers)) != {int} or len(numbers) > MOST_IN_A_STATE:
        raise BadType(f"{SAME_SHAPE}, but the first is {values['state']!r:.60}")
    return values


def values_for(game: OwnGame | Knockout) -> tuple[Any, ...]:
    """Return the `values_of` a game as compiled code takes them."""
    return tuple(values_of(game).values())


def playing(game: OwnGame | Knockout) -> Callable[[Any, int, tuple[Any, ...]], int]:
    """Return compiled code that turns a chance, a trial and the `values_of` into a mask of seats.

    It leaves the trial's length in the chance.
    """
    own, values = own_part(game), values_of(game)
    kinds, whole_game = numba.typeof(tuple(values.values())), own is not game
    source = _Source(own.known.digest, tuple(values), kinds, own.loops, whole_game, own.function)
    with _COMPILING:
        return _playing(source)


@lru_cache(maxsize=32)
def _playing(source: _Source) -> Callable[[Any, int, tuple[Any, ...]], int]:
    function = source.function
    if not isinstance(function, FunctionType):
        raise BadType(
            f"compiled=True needs a plain function, not {function!r:.60}; "
            "give it its settings with params="
        )
    play = _hand(source)

    def trial(state: Any, number: int, values: tuple[Any, ...]) -> int:
        begin(state, number)
        return play(state, values)

    def whole_game(state: Any, number: int, values: tuple[Any, ...]) -> int:
        begin(state, number)
        seats, lives, survived, players = state.seats, state.lives, state.survived, state.starters
        for seat in range(players):
            seats[seat], lives[seat], survived[seat] = seat, state.starting_lives[seat], 0
        size, hands, counted = players, 0, GOES_ON
        while counted == GOES_ON:
            state.players = size
            losers = play(state, values)
            size = _pass_the_deal(seats, lives, size, losers, state.rotate, state.redeal)
            hands, counted = hands + 1, _seats_counted(seats, size, players, state.first_out)
            for place in range(size):
                survived[seats[place]] = hands
            shuffle(state)
        state.length = hands
        return counted

    compiler = numba.njit((STATE_TYPE, types.int64, source.param_types), nogil=True)
    try:
        return compiler(whole_game if source.whole_game else trial)
    except (NumbaError, UnsupportedBytecodeError, TypeError, ValueError) as error:
        raise BadType(_explained(function, error)) from None


def _hand(source: _Source) -> Any:
    """Return code, to be pasted into its caller, that plays the function to its end."""
    # numba has no **keywords, so the call is written out. The names are checked identifiers.
    keywords = "".join(f", {name}=values[{place}]" for place, name in enumerate(source.params))
    names = {"play": _jitted(source.function, {})}
    call = numba.njit(
        eval(f"lambda chance, values: play(chance{keywords})", names), inline="always"
    )

    def once(state: Any, values: tuple[Any, ...]) -> int:
        state.state_size = 0  # No state has this size, so `again` is an error.
        state.length = 1
        return _as_mask(call(as_chance(state), values), state.players)

    if not source.loops:
        return numba.njit(once, inline="always")
    is_tuple = isinstance(source.param_types[0], types.UniTuple)
    size = len(source.param_types[0]) if is_tuple else -1
    onward = "".join(f"onward[{place}], " for place in range(size)) or "onward[0]"
    next_values = inlined(eval(f"lambda onward, values: (({onward}),) + values[1:]"))

    def in_rounds(state: Any, values: tuple[Any, ...]) -> int:
        state.state_size, state.length = size, 0
        while True:
            state.length += 1
            seats = _as_mask(call(as_chance(state), values), state.players)
            if not state.called:
                return seats
            if seats:
                raise ValueError("the game called again, but returned seats")
            state.called, values = 0, next_values(state.onward, values)

    return numba.njit(in_rounds)


def _jitted(function: FunctionType, done: dict[FunctionType, Any]) -> Any:
    """Compile a copy of a function, in which the user's other functions are compiled too."""
    used = {name for code in codes_in(function.__code__) for name in code.co_names}

    def swapped(value: Any, within: tuple[ModuleType, ...] = ()) -> Any:
        if isinstance(value, ModuleType) and not value.__spec__ and value not in within:
            module = ModuleType(value.__name__)  # Only the copy of a user's module has no spec.
            for name in used & vars(value).keys():
                setattr(module, name, swapped(getattr(value, name), (*within, value)))
            return module
        plain = getattr(value, "py_func", value)
        if not isinstance(plain, FunctionType) or plain.__globals__.get("__spec__"):
            return value
        return done.get(plain) or _jitted(plain, done)

    names, cells = dict(function.__globals__), [CellType() for _ in function.__closure__ or ()]
    code, defaults = _without_keyword_only(function)
    copy = FunctionType(code, names, None, defaults, tuple(cells))
    done[function] = numba.njit(copy, boundscheck=True, pipeline_class=_StrictCompiler)
    names.update({name: swapped(names[name]) for name in used & names.keys()})
    for cell, original in zip(cells, function.__closure__ or (), strict=True):
        cell.cell_contents = swapped(original.cell_contents)
    return done[function]


def _without_keyword_only(function: FunctionType) -> tuple[CodeType, tuple[Any, ...] | None]:
    """Return a function's code and defaults as if it had no ``*``, which numba gets wrong."""
    code, defaults = function.__code__, function.__kwdefaults__ or {}
    count = code.co_argcount + code.co_kwonlyargcount
    later = tuple(map(defaults.get, code.co_varnames[code.co_argcount : count]))
    code = code.replace(co_argcount=count, co_kwonlyargcount=0)
    return code, (function.__defaults__ or ()) + later or None


class _StrictCompiler(CompilerBase):
    """numba's compiler, without the liberties by which it would count differently from Python."""

    def define_pipelines(self) -> list[Any]:
        """Add two passes to the usual ones."""
        pipeline = DefaultPassBuilder.define_nopython_pipeline(self.state)
        pipeline.add_pass_after(_CheckStatements, LiteralUnroll)
        pipeline.add_pass_after(_CheckReturns, NopythonTypeInference)
        pipeline.finalize()
        return [pipeline]


@register_pass(mutates_CFG=False, analysis_only=False)
class _CheckStatements(FunctionPass):
    """Refuses unstable sorts, and makes errors of what numba would take for 0."""

    _name = "cardstats_check_statements"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        """Check one function."""
        code = state.func_ir
        code._definitions = build_definitions(code.blocks)
        # From Python 3.12, a comprehension reads any variable that it hides, whether set or not.
        steps = dis.get_instructions(state.func_id.code)
        hidden = {step.argval for step in steps if step.opname == "LOAD_FAST_AND_CLEAR"}
        unset, scope = _maybe_unset(code.blocks) - hidden, code.blocks[min(code.blocks)].scope
        # Each variable that may be read before it is set gets a flag that says if it has been.
        flags = {name: scope.define(f"${name}_is_set", code.loc) for name in unset}
        for label, block in code.blocks.items():
            body = []
            if label == min(code.blocks):
                body = [ir.Assign(ir.Const(False, f.loc), f, f.loc) for f in flags.values()]
            for statement in block.body:
                assigned = statement.target if isinstance(statement, ir.Assign) else None
                for variable in statement.list_vars():
                    if variable.name in unset and variable is not assigned:
                        body += _calling(_check_set, [flags[variable.name]], block, statement.loc)
                if isinstance(value := getattr(statement, "value", None), ir.Expr):
                    _refuse_unstable_sort(code, value)
                    if value.op.endswith("binop") and value.fn in (operator.pow, operator.ipow):
                        body += _calling(_check_power, [value.lhs, value.rhs], block, value.loc)
                body.append(statement)
                if assigned and assigned.name in unset:
                    flag = flags[assigned.name]
                    body.append(ir.Assign(ir.Const(True, block.loc), flag, block.loc))
            block.body = body
        code._definitions = build_definitions(code.blocks)
        return True


def _maybe_unset(blocks: dict[int, Any]) -> set[str]:
    """Return the variables that are live on entry, which some path reads before it sets them."""
    uses, sets = analysis.compute_use_defs(blocks)
    live = {label: set(uses[label]) for label in blocks}
    for _ in blocks:  # No path needs more steps than there are blocks.
        for label, block in blocks.items():
            for successor in block.terminator.get_targets():
                live[label] |= live[successor] - sets[label]
    return {name for name in live[min(blocks)] if not name.startswith("$")}


def _refuse_unstable_sort(code: Any, expression: Any) -> None:
    if expression.op == "call" and "kind" not in dict(expression.kws):
        called = guard(get_definition, code, expression.func)
        function = getattr(called, "value", None)
        name = getattr(called, "attr", None) or getattr(function, "__name__", None)
        if name in ("argsort", "argpartition"):
            problem = f'{name} would put ties in another order, so use argsort(kind="mergesort")'
            raise NumbaError(problem, expression.loc)


def _calling(check: Any, arguments: list[Any], block: Any, place: Any) -> list[Any]:
    """Return the statements that call a check."""
    function, result = (block.scope.redefine(name, place) for name in ("$check", "$checked"))
    return [
        ir.Assign(ir.Global(check.__name__, check, place), function, place),
        ir.Assign(ir.Expr.call(function, arguments, (), place), result, place),
    ]


@inlined
def _check_set(is_set: bool) -> None:
    if not is_set:
        raise UnboundLocalError("a variable is used before it is set")


def _check_power(base: Any, exponent: Any) -> None:
    """Refuse a power that numba would round to 0. Only compiled code calls this."""
    raise NotImplementedError


@overload(_check_power, strict=False)
def _check_power_by_type(base: Any, exponent: Any) -> Any:
    def of_whole_numbers(base: int, exponent: int) -> None:
        if exponent < 0:
            raise Inexact("a whole number to a negative power stays whole, unlike 2.0 ** n")

    if isinstance(base, types.Integer) and isinstance(exponent, types.Integer):
        return of_whole_numbers
    return lambda base, exponent: None


@register_pass(mutates_CFG=False, analysis_only=True)
class _CheckReturns(FunctionPass):
    """Refuses a function that returns both numbers and bools, since False would become seat 0."""

    _name = "cardstats_check_returns"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        """Check one function, by following what it returns back to where that was made."""
        if not isinstance(getattr(state.return_type, "type", state.return_type), types.Integer):
            return False
        blocks = state.func_ir.blocks
        definitions = build_definitions(blocks)
        returned = [each.value for block in blocks.values() for each in block.find_insts(ir.Return)]
        for variable in returned:
            if isinstance(state.typemap[variable.name], types.Boolean):
                raise NumbaError(
                    "it can return a bool as well as a number, so return None for nobody",
                    variable.loc,
                )
            for value in definitions[variable.name]:
                if isinstance(value, ir.Var) or getattr(value, "op", None) in ("cast", "phi"):
                    sources = [value] if isinstance(value, ir.Var) else value.list_vars()
                    returned += [source for source in sources if source not in returned]
        return False


def _explained(function: FunctionType, error: Exception) -> str:
    """Cut numba's pages down to its reason and the user's line."""
    text = NOISE.sub("", str(error))
    reason = next((line.strip() for line in text.splitlines() if line.strip()), "")
    places = [(file, int(line)) for file, line in PLACE.findall(text) if not OURS.search(file)]
    code = function.__code__
    file, line = next(iter(places), (code.co_filename, code.co_firstlineno))
    source = linecache.getline(file, line).strip()
    quoted = f" ({source})" if source else ""
    reason = reason[:200].rstrip(".:")
    return (
        f"numba cannot compile {function.__name__}, at line {line} of {file}{quoted}: {reason}. "
        "Change that line, keeping to numbers, lists and arrays, or leave out compiled=True"
    )


@inlined
def _with_seat(mask: int, seat: int, players: int) -> int:
    if not 0 <= seat < players or mask >> seat & 1:
        raise ValueError("a seat is out of range, or is listed twice")
    return mask | 1 << seat


def _as_mask(seats: Any, players: int) -> int:
    """Turn whatever a game returns into a bit for each seat. Only compiled code calls this."""
    raise NotImplementedError


@overload(_as_mask, strict=False)
def _mask_by_type(seats: Any, players: Any) -> Any:
    def of_several(seats: Any, players: int) -> int:
        mask = 0
        for seat in seats:
            mask = _with_seat(mask, seat, players)
        return mask

    if isinstance(seats, types.NoneType) or (isinstance(seats, types.Tuple) and not seats):
        return lambda seats, players: 0
    if isinstance(seats, types.Optional):
        unwrapped = numba.njit((seats.type, players))(lambda seats, n: _as_mask(seats, n))
        return lambda seats, players: 0 if seats is None else unwrapped(seats, players)
    if isinstance(seats, types.Integer):
        return lambda seats, players: _with_seat(0, seats, players)
    if isinstance(getattr(seats, "dtype", None), types.Integer):
        return of_several
    raise TypeError(f"it must return seats' numbers, not {seats}")
