"""What one would write without cardstats. Each returns losses by seat, for the default rules."""

import random

import numba
import numpy as np
from llvmlite import binding, ir
from numba import uint64
from numba.core import cgutils
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import intrinsic

from cardstats.compiling import count_bits

PLAYERS, THRESHOLD = 10, 7
PACK = np.repeat(np.arange(1, 14, dtype=np.int32), 4)


def plain_python(hands):
    pack, losses = PACK.tolist(), [0] * PLAYERS
    shuffler = random.Random(1)
    for _ in range(hands):
        cards, safe = shuffler.sample(pack, PLAYERS + 1), False
        for seat in range(PLAYERS):
            if cards[seat] <= THRESHOLD and not safe:
                cards[seat], cards[seat + 1] = cards[seat + 1], cards[seat]
                safe = cards[seat + 1] > cards[seat]
            else:
                safe = False
        lowest = min(cards[:PLAYERS])
        for seat in range(PLAYERS):
            losses[seat] += cards[seat] == lowest
    return np.array(losses)


def vectorised_numpy(hands, batch=20_000):
    rng, losses = np.random.default_rng(1), np.zeros(PLAYERS, int)
    lanes = np.arange(batch)
    cards = np.tile(PACK.astype(np.uint8)[:, None], batch)
    for _ in range(hands // batch):
        for place in range(PLAYERS + 1):
            other = rng.integers(place, len(PACK), batch)
            cards[place], cards[other, lanes] = cards[other, lanes], cards[place].copy()
        table, safe = cards[: PLAYERS + 1].copy(), np.zeros(batch, bool)
        for seat in range(PLAYERS):
            swaps = (table[seat] <= THRESHOLD) & ~safe
            safe = swaps & (table[seat] > table[seat + 1])
            exchange = (table[seat] ^ table[seat + 1]) * swaps
            table[seat : seat + 2] ^= exchange
        losses += (table[:PLAYERS] == table[:PLAYERS].min(axis=0)).sum(axis=1)
    return losses


@numba.njit(inline="always")
def _draw(state, size):
    """Step a SplitMix64 generator, and return its state and a number below `size`."""
    state += uint64(0x9E3779B97F4A7C15)
    mixed = (state ^ state >> uint64(30)) * uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ mixed >> uint64(27)) * uint64(0x94D049BB133111EB)
    return state, (mixed >> uint64(32)) * uint64(size) >> uint64(32)


@numba.njit
def scalar_hands(hands):
    """Shuffle just the cards needed, and play without branches."""
    pack, final = PACK.copy(), np.empty(PLAYERS, np.int32)
    losses, state = np.zeros(PLAYERS, np.int64), uint64(1)
    for _ in range(hands):
        for place in range(PLAYERS + 1):
            state, offset = _draw(state, 52 - place)
            other = uint64(place) + offset
            pack[place], pack[other] = pack[other], pack[place]
        held, safe, lowest = np.int64(pack[0]), False, 99
        for seat in range(PLAYERS):
            found = np.int64(pack[seat + 1])
            swaps = (held <= THRESHOLD) & (not safe)
            exchange, safe = (held ^ found) * swaps, swaps & (held > found)
            final[seat], lowest = held ^ exchange, min(lowest, held ^ exchange)
            held = found ^ exchange
        for seat in range(PLAYERS):
            losses[seat] += final[seat] == lowest
    return losses


@intrinsic
def _deposit(context, bits, mask):
    """x86's `pdep`, which a C programmer would reach for."""

    def emit(context, builder, signature, arguments):
        kind = ir.FunctionType(ir.IntType(64), [ir.IntType(64)] * 2)
        name = "llvm.x86.bmi.pdep.64"
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)

    return numba.int64(numba.int64, numba.int64), emit


HAS_PDEP = bool(binding.get_host_cpu_features().get("bmi2"))


@numba.njit
def _nth_card(hand, nth):
    if HAS_PDEP:
        return _deposit(1 << nth, hand)
    for _ in range(nth):
        hand &= hand - 1
    return hand & -hand


@numba.njit
def scalar_old_maid(games):
    """Play four-handed Old Maid one game at a time, with hands as bit masks."""
    pack = (1 << PACK[1:] - 1).astype(np.uint64)
    losses, state = np.zeros(4, np.int64), uint64(1)
    for _ in range(games):
        hands, holding, place = 0, 0, 0  # Sixteen bits of `hands` for each seat.
        for seat in range(4):
            hand = uint64(0)
            for _ in range(13 if seat < 3 else 12):
                state, offset = _draw(state, 51 - place)
                other = uint64(place) + offset
                pack[uint64(place)], pack[other] = pack[other], pack[uint64(place)]
                hand ^= pack[uint64(place)]
                place += 1
            hands |= np.int64(hand) << 16 * seat
            holding |= (hand != 0) << seat
        turn = 3
        while holding & holding - 1:
            twice = holding | holding << 4
            giver = turn + trailing_zeros(twice >> turn) & 3
            turn = giver + 1 + trailing_zeros(twice >> giver + 1) & 3
            offered, own = hands >> 16 * giver & 0xFFFF, hands >> 16 * turn & 0xFFFF
            state, nth = _draw(state, count_bits(offered))
            card = _nth_card(offered, np.int64(nth))
            hands ^= card << 16 * giver | card << 16 * turn
            holding ^= (offered == card) << giver | (own == card) << turn
        losses[trailing_zeros(holding)] += 1
    return losses
