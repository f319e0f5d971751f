"""Playing out positions a phase at a time.

Until a pair is discarded or a hand empties, the sizes of the hands come back the same each time
round the table. A phase is the positions that share those sizes. Phases with more cards, or more
seats holding them, go first, so that each has received all its chance before it is played.

Within a phase, draws can go round the table any number of times.
In a position p, the giver has g cards, of which n_H belong to groups held by the set of seats H.
With chance n_H / g the drawer takes one of those, and the group's holders become H with the giver
and the drawer both toggled. Unless that discards a pair or empties a hand, it leads to another
position of the same phase. So the expected visits v solve the linear system

    v(p') = start(p') + sum over p of v(p) * chance(p to p').

It is solved by passing the chance on, round after round (Gauss-Seidel), until too little is left to
matter. The sum of v is the expected number of draws.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from typing import Any

import numpy as np
from numpy import ndarray

from cardstats.compiling import inlined, kernel
from cardstats.engines.old_maid.positions import Code, Positions, decode, hand_sizes
from cardstats.progress import progress_bar
from cardstats.threads import in_threads

Part = tuple[ndarray, ndarray]  # Positions, and their chances.
SIZE_BITS = 48  # A phase's number has the hands' sizes in this many bits, and its priority above.
THREADS = 4  # At most. Each needs memory for a phase of its own.
NEGLIGIBLE = 1e-17
SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)
EXIT = -1  # In place of a turn, for a position that belongs to a later phase.


def played_out(
    positions: Positions, starts: Iterable[Part], progress: bool | None
) -> tuple[ndarray, float]:
    """Return the chance that each mask of seats has the event, and the mean number of draws."""
    endings, draws = np.zeros(2**positions.game.players), 0.0
    waiting: dict[int, list[Part]] = defaultdict(list)
    arrivals: Iterable[Any] = ((*_sorted_out(positions, *part, False), 0) for part in starts)
    with progress_bar(progress, desc="Solving", unit=" positions", unit_scale=True) as bar:
        while True:
            for ended, by_phase, more_draws in arrivals:
                endings, draws = endings + ended, draws + more_draws
                for phase, part in by_phase.items():
                    waiting[phase].append(part)
                    bar.update(len(part[0]))
            if not waiting:
                return endings, draws
            # Of the phases with the highest priority, none leads to another.
            priority = max(waiting) >> SIZE_BITS
            due = [phase for phase in waiting if phase >> SIZE_BITS == priority]
            arrivals = in_threads(partial(_play_phase, positions), map(waiting.pop, due), THREADS)


def _play_phase(positions: Positions, parts: list[Part]) -> tuple[ndarray, dict[int, Part], float]:
    """Play on until a pair is discarded or a hand empties, and count the expected draws."""
    starts, chances = map(np.concatenate, zip(*parts, strict=True))
    parts.clear()  # This frees their memory while the phase is played.
    bits = (16 * len(starts)).bit_length()
    while True:
        exits, exit_chances, draws = _play(positions.code, starts, chances, bits)
        if len(exits):
            return *_sorted_out(positions, exits, exit_chances, after_draw=True), draws
        bits += 1


def _sorted_out(
    positions: Positions, found: ndarray, chances: ndarray, after_draw: bool
) -> tuple[ndarray, dict[int, Part]]:
    """Add up the positions in which the game is over, and sort the rest into phases."""
    game = positions.game
    seats, everyone = np.arange(game.players), 2**game.players - 1
    from_right = game.draw_from == "right"
    hands, turn = hand_sizes(positions.code, found).astype(np.int64), found % game.players
    holding = (hands > 0) @ (1 << seats)
    if game.event == "loses":
        over, counted = np.bitwise_count(holding) == 1, holding
    else:
        over, counted = holding != everyone, everyone ^ holding
        if after_draw:  # If two hands emptied, the giver's was first.
            giver = 1 << (turn - from_right) % game.players
            counted = np.where(counted & giver, giver, counted)
    endings = np.bincount(counted[over], chances[over], everyone + 1)

    onward = holding >> turn << turn  # An empty seat passes the turn on.
    onward = np.where(onward, onward, holding)
    next_turn = np.bitwise_count((onward & -onward) - 1).astype(np.int64)
    # The seat whose turn it is has just drawn a card, or given one. Undoing that makes the sizes
    # the same all the way round the table.
    digits = (max(game.dealt) + 2) ** seats
    sizes = hands @ digits + digits[next_turn] * (-1 if from_right else 1)
    priority = hands @ np.full(game.players, game.players) + np.bitwise_count(holding)
    phases, found = priority << SIZE_BITS | sizes, found - turn + next_turn

    going = np.flatnonzero(~over)
    going = going[phases[going].argsort(kind="stable")]
    numbers, firsts = np.unique(phases[going], return_index=True)
    groups = zip(numbers.tolist(), np.split(going, firsts)[1:], strict=True)
    return endings, {phase: (found[rows], chances[rows]) for phase, rows in groups}


@inlined
def _number(position: int, slots: ndarray, bits: int, known: ndarray, count: int) -> int:
    """Return a position's place in `known`, adding it at `count` if it is new.

    `slots` is a hash table of those places, with linear probing.
    """
    slot = np.uint64(position) * SCRAMBLE >> np.uint64(64 - bits)
    while slots[slot] >= 0 and known[slots[slot]] != position:
        slot = (slot + np.uint64(1)) & np.uint64(len(slots) - 1)
    if slots[slot] < 0:
        slots[slot], known[count] = count, position
    return slots[slot]


@inlined
def _next_with_cards(hands: ndarray, seat: int) -> int:
    while True:
        seat = seat + 1 if seat + 1 < len(hands) else 0
        if hands[seat]:
            return seat


@kernel
def _play(
    code: Code, starts: ndarray, chances: ndarray, bits: int
) -> tuple[ndarray, ndarray, float]:
    """Return the positions that follow a phase, their chances, and the expected number of draws.

    If a hash table of 2**bits slots proves too small, no positions are returned.
    """
    room, most_moves = 1 << bits - 1, len(code.even_sets) + 1
    slots, known = np.full(2 * room, -1, np.int32), np.empty(room, np.int64)
    flow, turns, count = np.zeros(room), np.full(room, EXIT, np.int8), 0
    for row, start in enumerate(starts):
        number = _number(start, slots, bits, known, count)
        flow[number] += chances[row]
        turns[number] = start % code.players
        count = max(count, number + 1)

    first = np.zeros(room + 1, np.int64)
    target, share = np.empty(room * most_moves, np.uint32), np.empty(room * most_moves)
    sets, counts = np.empty((2, len(code.even_sets) + 2), np.int64)
    hands, done, moves = np.empty(code.players, np.uint8), 0, 0
    while done < count:
        if count + most_moves > room:
            return known[:0], flow[:0], 0.0
        turn = np.int64(turns[done])
        if turn != EXIT:
            found = decode(code, known[done], sets, counts, hands)
            neighbour = _next_with_cards(hands, turn)
            giver, drawer = (turn, neighbour) if code.from_right else (neighbour, turn)
            for entry in range(found):
                seats = sets[entry]
                if seats >> giver & 1:
                    change = code.value[seats ^ 1 << giver ^ 1 << drawer] - code.value[seats]
                    number = _number(
                        known[done] + change + neighbour - turn, slots, bits, known, count
                    )
                    count = max(count, number + 1)
                    if not seats >> drawer & 1 and hands[giver] > 1:
                        turns[number] = neighbour
                    target[moves], share[moves] = number, counts[entry] / hands[giver]
                    moves += 1
        done += 1
        first[done] = moves

    inside = np.flatnonzero(turns[:count] != EXIT)
    draws = _circulate(
        inside[np.argsort(turns[inside], kind="mergesort")], first, target, share, flow
    )
    exits = np.flatnonzero(turns[:count] == EXIT)
    return known[exits], flow[exits], draws


@kernel
def _circulate(
    order: ndarray, first: ndarray, target: ndarray, share: ndarray, flow: ndarray
) -> float:
    """Pass `flow` along the moves until it has left the phase, and return the expected draws."""
    draws, passed = 0.0, 1.0
    while passed > NEGLIGIBLE:
        passed = 0.0
        for number in order:
            chance, flow[number] = flow[number], 0
            passed += chance
            for move in range(np.uint64(first[number]), np.uint64(first[number + 1])):
                flow[target[move]] += chance * share[move]
        draws += passed
    return draws
