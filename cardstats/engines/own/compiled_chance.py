"""The `chance` that a compiled function sees: `SeededChance` and `PathChance` in one record.

numba passes a record by its address and counts no references to it, which makes it cheap. An error
here needs no detail, because the trial is then played again in Python to explain it.
"""

import ctypes
from functools import lru_cache
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import int64, types, uint8, uint64
from numba.extending import intrinsic

from cardstats.checks import MOST_PLAYERS
from cardstats.compiling import inlined, kernel, row_kernel
from cardstats.engines.generic.enumeration import MOST_FORKS, as_ratio, move_on
from cardstats.engines.own.choice_table import (
    FAILED,
    HEADER,
    LOOKUP,
    MOST_SEEN,
    NO_ROOM,
    SLOTS,
    Callback,
    ChoiceTable,
)
from cardstats.games.chance import MOST_DRAWS, MOST_OPTIONS
from cardstats.games.knockout import Knockout
from cardstats.streams.philox import (
    CARDS,
    CARDS_PER_WORD,
    CHOICES,
    DRAWS,
    MORE_CHOICES,
    PURPOSES,
    WHOLE_TRIAL,
    WORD,
    WORDS_PER_STAGE,
)
from cardstats.streams.rows import HALF, LOW_HALF, block_of, fair_word

EXACT_FLOATS = 2.0**53  # Floats hold whole numbers exactly up to here.
ROOM = 32  # For the ranks: one vector of bytes.
MOST_IN_A_STATE, MOST_NOTES = 100, 32
SAME_SHAPE = (
    "when compiled, the default of state and every later state must all be whole numbers, or all "
    f"tuples of equally many, up to {MOST_IN_A_STATE}"
)
_WHOLE = "players cards trial stage left draws card_words tosses more_tosses belows length"
STATE = np.dtype(
    [(name, np.int64) for name in _WHOLE.split()]
    # Each purpose's latest block of words, and its number, or -1.
    + [("seed", np.uint64), ("blocks", np.uint32, 4 * PURPOSES), ("numbers", np.int64, PURPOSES)]
    # The cards of each rank or lower, from rank 0: those that are left, and in the full pack.
    + [("up_to", np.uint8, ROOM), ("full", np.uint8, ROOM)]
    # When `exploring`, it follows the first `given` of its `branches`, as `PathChance` does.
    + [(name, np.int64) for name in ("exploring", "given", "depth")]
    + [("branches", np.int64, MOST_FORKS), ("widths", np.int64, MOST_FORKS)]
    + [("numerator", np.float64), ("denominator", np.float64), ("rounded", np.int64)]
    # What `again` was given, if it has been `called`. A bare number has a `state_size` of -1.
    + [("called", np.int64), ("state_size", np.int64), ("onward", np.int64, MOST_IN_A_STATE)]
    # A whole game's rules, and its table as `pass_the_deal` takes it.
    + [(name, np.int64) for name in ("starters", "rotate", "redeal", "first_out")]
    + [(name, np.int64, MOST_PLAYERS) for name in ("starting_lives", "seats", "lives")]
    + [("survived", np.int64, MOST_PLAYERS)]  # By seat: the hands after which it was still in.
    # If it is `noting`: how many `notes` it has met, a mask of those `noted` in this trial, and
    # each one's code and values.
    + [(name, np.int64) for name in ("noting", "notes", "noted")]
    + [("note_codes", np.int64, MOST_NOTES), ("note_values", np.int64, (MOST_NOTES, MOST_PLAYERS))]
    # The addresses of a `ChoiceTable`'s parts, a question for it, and each player's strategy there.
    + [("lookup", np.int64), ("callback", np.int64), ("asked", np.int64, HEADER + MOST_SEEN)]
    + [("follows", np.int64, MOST_PLAYERS)]
    # For best play: a seat whose move is `changed`, or -1; a mask of the seats that have chosen;
    # whether one has chosen twice or found the table full; and each choice of an unchanged trial.
    + [(name, np.int64) for name in ("changed", "changed_to", "choosers", "amiss")]
    + [(name, np.int64, MOST_PLAYERS) for name in ("firsts", "options", "moves")],
    align=True,
)
_as_ratio, next_path = kernel(as_ratio), inlined(move_on)


_shared_table = lru_cache(maxsize=4)(ChoiceTable)  # The blocks of a run share their answers.


class _Memory(bytearray):
    """The bytes of a state, which keep alive the table that they point into."""

    table: ChoiceTable


def new_state(
    game: Any, seed: int = 0, exploring: bool = False, table: ChoiceTable | None = None
) -> np.ndarray:
    """Make an array whose one record is a game's chance. A `table` has a strategy for each seat."""
    state = np.ndarray(1, STATE, memory := _Memory(STATE.itemsize))
    follows: Any = range(game.players)
    if not table:
        by_seat = game.strategies or game.hand.strategies
        strategies = tuple(dict.fromkeys(by_seat))
        table, follows = _shared_table(strategies), list(map(strategies.index, by_seat))
    memory.table, state["lookup"] = table, table.lookup.ctypes.data
    state["callback"] = ctypes.cast(table.callback, ctypes.c_void_p).value
    state["follows"][0, : game.players] = follows
    state["seats"], state["changed"] = np.arange(MOST_PLAYERS), -1
    if isinstance(game, Knockout):
        state["starters"], state["rotate"] = game.players, game.rotate
        state["redeal"], state["first_out"] = game.all_out == "redeal", game.event == "first_out"
        state["starting_lives"][0, : game.players] = game.starting_lives
        game = game.hand
    state["players"], state["cards"] = game.players, game.deck.size
    state["full"] = np.arange(ROOM).clip(max=game.deck.ranks) * game.deck.suits
    state["seed"], state["exploring"] = seed, exploring
    return state


@inlined
def begin(chance: Any, trial: int) -> None:
    """Start a trial, or a path."""
    chance.trial = trial
    chance.stage = chance.draws = chance.choosers = chance.noted = 0
    chance.more_tosses = chance.belows = chance.depth = chance.rounded = chance.called = 0
    chance.numerator = chance.denominator = 1.0
    chance.numbers[DRAWS] = chance.numbers[MORE_CHOICES] = -1
    _gather(chance)


@inlined
def _gather(chance: Any) -> None:
    up_to, full = chance.up_to.view(np.uint64), chance.full.view(np.uint64)
    for eight in range(ROOM // 8):
        up_to[eight] = full[eight]
    chance.left, chance.card_words, chance.tosses = chance.cards, 0, 0
    chance.numbers[CARDS] = chance.numbers[CHOICES] = -1


@inlined
def _count_a_draw(chance: Any, allowed: bool, cards: int = 0) -> None:
    chance.draws += 1 + cards
    if not allowed or chance.draws > MOST_DRAWS:
        raise ValueError("chance was asked for something that it cannot give")


@intrinsic
def _step_down(context: Any, up_to: Any, place: Any) -> Any:
    """Take 1 from each count that is above `place`, and return how many are not.

    This is four vector instructions. numba makes scalar code of so short a loop, five times slower.
    """

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        row = ir.VectorType(ir.IntType(8), ROOM)
        array = context.make_array(signature.args[0])(context, builder, arguments[0])
        address = builder.bitcast(array.data, row.as_pointer())
        counts = builder.load(address, align=1)
        first = builder.insert_element(row(None), arguments[1], ir.IntType(32)(0))
        places = builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), ROOM)(None))
        above = builder.icmp_unsigned(">", counts, places)
        builder.store(builder.add(counts, builder.sext(above, row)), address, align=1)
        return builder.ctpop(builder.not_(builder.bitcast(above, ir.IntType(ROOM))))

    return types.int32(up_to, types.uint8), emit


@inlined
def _take(chance: Any, index: int) -> int:
    """Take out the card at this place among those left, and return its rank."""
    chance.left -= 1
    return int64(_step_down(chance.up_to, uint8(index)))


@inlined
def _fork(chance: Any, width: int) -> int:
    if width == 1:
        return 0
    depth = chance.depth
    if depth == MOST_FORKS:
        raise ValueError("the path is too long")
    if depth >= chance.given:
        chance.branches[depth] = 0
    chance.widths[depth], chance.depth = width, depth + 1
    return chance.branches[depth]


@inlined
def _weigh(chance: Any, ways: float, out_of: float) -> None:
    """Multiply the path's probability by a fraction, which is rounded before it can overflow."""
    chance.numerator *= ways
    chance.denominator *= out_of
    if chance.denominator >= EXACT_FLOATS:
        chance.numerator /= chance.denominator
        chance.denominator, chance.rounded = 1.0, 1


@inlined
def _explored_card(chance: Any) -> int:
    up_to, width = chance.up_to, 0
    for rank in range(1, ROOM):
        width += up_to[rank] > up_to[rank - 1]
    skip, rank = _fork(chance, width), 0
    while skip >= 0:
        rank += 1
        skip -= up_to[rank] > up_to[rank - 1]
    _weigh(chance, up_to[rank] - up_to[rank - 1], chance.left)
    return _take(chance, up_to[rank - 1])


@inlined
def _address(chance: Any, purpose: int, block: int) -> tuple[int, int]:
    """Return the stage and the block within it, as `block_at` does."""
    return (block, 0) if purpose in WHOLE_TRIAL else (chance.stage, block)


# These two are not inlined, so that the rest of a draw is small enough to be.
@row_kernel
def _next_block(chance: Any, purpose: int, number: int) -> None:
    chance.numbers[purpose] = number
    stage, block = _address(chance, purpose, number)
    words = block_of(chance.seed, chance.trial, stage, purpose + (block << 8))
    for place in range(4):
        chance.blocks[uint64(4 * purpose + place)] = words[place]


@row_kernel
def _fair_word(chance: Any, purpose: int, number: int, outcomes: int) -> int:
    stage, block = _address(chance, purpose, number >> 2)
    return fair_word(chance.seed, chance.trial, stage, purpose, 4 * block + number % 4, outcomes)


@inlined
def _word(chance: Any, purpose: int, number: int) -> int:
    """Do as `Stream.word`, for a first attempt."""
    if chance.numbers[purpose] != number >> 2:
        _next_block(chance, int64(purpose), number >> 2)
    return uint64(chance.blocks[uint64(4 * purpose + (number & 3))])


@inlined
def _accepted_word(chance: Any, purpose: int, number: int, outcomes: int) -> int:
    word = _word(chance, purpose, number)
    if word * uint64(outcomes) & LOW_HALF >= uint64(outcomes):  # It cannot be rejected.
        return word
    return _fair_word(chance, int64(purpose), number, outcomes)


@intrinsic
def new_list(context: Any, length: Any) -> Any:
    """Make a list to be filled with whole numbers. ``[0] * length`` would make two."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        try:
            from numba.cpython.listobj import ListInstance
        except ImportError:  # It is private, and only gains speed.
            return context.compile_internal(builder, lambda n: [0] * n, signature, arguments)
        made = ListInstance.allocate(context, builder, signature.return_type, arguments[0])
        made.size = arguments[0]
        return made.value

    return types.List(types.int64)(types.intp), emit


@kernel
def deal(chance: Any, n: int) -> list[int]:
    """Do as `Chance.deal`."""
    _count_a_draw(chance, 0 <= n <= chance.left, n)
    cards = new_list(n)
    if chance.exploring:
        for place in range(n):
            cards[place] = _explored_card(chance)
        return cards
    for first in range(0, n, CARDS_PER_WORD):
        last = min(n, first + CARDS_PER_WORD)
        outcomes = 1
        for taken in range(last - first):
            outcomes *= chance.left - taken
        word = _accepted_word(chance, CARDS, chance.card_words, outcomes)
        chance.card_words += 1
        for place in range(first, last):
            word = (word & LOW_HALF) * uint64(chance.left)
            cards[place] = _take(chance, word >> HALF)
    return cards


@inlined
def shuffle(chance: Any) -> None:
    """Do as `Chance.shuffle`."""
    _count_a_draw(chance, True)
    chance.stage += 1
    _gather(chance)


@inlined
def below(chance: Any, n: int) -> int:
    """Do as `Chance.below`."""
    _count_a_draw(chance, 1 <= n <= WORD)
    if chance.exploring:
        _weigh(chance, 1, n)
        return _fork(chance, n)
    word = _accepted_word(chance, DRAWS, chance.belows, n)
    chance.belows += 1
    return int64(word * uint64(n) >> HALF)


@inlined
def toss(chance: Any, p: float) -> bool:
    """Do as `Chance.toss`."""
    _count_a_draw(chance, 0 <= p <= 1)
    return _tossed(chance, p)


@inlined
def _tossed(chance: Any, p: float) -> bool:
    if chance.exploring:
        return p == 1 or (p > 0 and _explored_toss(chance, p))
    number, purpose = chance.tosses, CHOICES
    if number < WORDS_PER_STAGE:
        chance.tosses += 1
    else:
        number, purpose = chance.more_tosses, MORE_CHOICES
        chance.more_tosses += 1
    if p == 0 or p == 1:
        return p == 1
    return _word(chance, purpose, number) < np.rint(p * WORD)


@inlined
def _explored_toss(chance: Any, p: float) -> bool:
    heads, (yes, out_of) = _fork(chance, 2) == 1, _as_ratio(p)
    _weigh(chance, yes if heads else out_of - yes, out_of)
    chance.rounded |= out_of == 1  # It is no simple fraction.
    return heads


def pointing_to(wanted: Any) -> Any:
    """Make a compiled function that casts a pointer, or an address, to the `wanted` type."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = builder.ptrtoint(arguments[0], ir.IntType(64))
        return builder.inttoptr(address, context.get_value_type(wanted))

    return intrinsic(lambda context, given: (wanted(given), emit))


_lookup_at = pointing_to(numba.from_dtype(LOOKUP))
_callback_at = pointing_to(numba.typeof(Callback()))


@inlined
def _mixed(key: Any, number: int) -> Any:
    """Stir a number into a hash, with SplitMix64's multiplier."""
    key = (uint64(key) ^ uint64(number)) * uint64(0xBF58476D1CE4E5B9)
    return key ^ key >> HALF


@inlined
def choose(chance: Any, numbers: tuple[int, ...]) -> int:
    """Do as `Chance.choose`, given the seat, the options and what is seen."""
    seat, options = numbers[0], numbers[1]
    _count_a_draw(chance, 0 <= seat < chance.players and 1 <= options <= MOST_OPTIONS)
    strategy = chance.follows[chance.seats[seat]]
    small = strategy | chance.players << 8 | len(numbers) << 16 | seat << 24 | options << 32
    key = _mixed(0, small)
    for place in range(2, len(numbers)):
        key = _mixed(key, numbers[place])
    key = int64(_mixed(key, 0))
    lookup, slot = _lookup_at(chance.lookup), key & (SLOTS - 1)
    first = lookup.slots[slot] - 1
    while first >= 0 and lookup.keys[first] != key:
        slot = (slot + 1) & (SLOTS - 1)
        first = lookup.slots[slot] - 1
    if first < 0:
        question = (key, strategy, chance.players, len(numbers) - 2) + numbers  # noqa: RUF005
        for place in range(len(question)):
            chance.asked[place] = question[place]
        first = _callback_at(chance.callback)(chance.asked.ctypes)
    return _move(chance, seat, options, first)


@row_kernel
def _move(chance: Any, seat: int, options: int, first: int) -> int:
    """Toss for the move at a choice that has been looked up, and note it for best play."""
    if first == FAILED:
        raise ValueError("the strategy gave no answer")
    tosses, move = _lookup_at(chance.lookup).tosses, 0
    for option in range(options - 1, 0, -1):
        if move or seat == chance.changed:
            p = 0.0
        elif first == NO_ROOM:
            p = chance.asked.view(np.float64)[option]
        else:
            p = tosses[first + option]
        if _tossed(chance, p):
            move = option
    chance.amiss |= (chance.choosers >> seat & 1) | (first == NO_ROOM)
    chance.choosers |= 1 << seat
    if chance.changed < 0:
        chance.firsts[seat], chance.options[seat], chance.moves[seat] = first, options, move
    return chance.changed_to if seat == chance.changed else move


@inlined
def again(chance: Any, numbers: tuple[int, ...], size: int) -> None:
    """Do as `Chance.again`."""
    _count_a_draw(chance, not chance.called)
    if size != chance.state_size:
        raise TypeError(SAME_SHAPE)
    chance.called = 1
    for place in range(len(numbers)):
        chance.onward[place] = numbers[place]


@inlined
def note_slot(chance: Any, code: int) -> int:
    """Find where to keep a note. Each has a place of its own, in the order that they are met."""
    slot = 0
    while slot < chance.notes and chance.note_codes[slot] != code:
        slot += 1
    if slot == MOST_NOTES:
        raise ValueError("there are too many notes, so they are left to Python")
    chance.note_codes[slot], chance.notes = code, max(chance.notes, slot + 1)
    chance.noted |= 1 << slot
    return slot


STATE_TYPE = numba.from_dtype(STATE)
