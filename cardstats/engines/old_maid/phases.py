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

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy import ndarray

from cardstats.compiling import inlined, kernel
from cardstats.engines.old_maid.positions import Code, Positions, decode, hand_sizes

Part = tuple[ndarray, ndarray]  # Positions, and their chances.
SIZE_BITS = 48  # A phase's number has the hands' sizes in this many bits, and its priority above.


class Flow(NamedTuple):
    """Chance that has ended, by the set of seats with the event, and the rest, by phase."""

    endings: ndarray
    parts: dict[int, Part]


@dataclass
class Ledger:
    """Where all the chance is."""

    endings: ndarray
    phases: dict[int, list[Part]] = field(default_factory=dict)

    def enter(self, outcome: Flow) -> int:
        """Take in an outcome, and count its positions."""
        self.endings += outcome.endings
        for phase, part in outcome.parts.items():
            self.phases.setdefault(phase, []).append(part)
        return sum(len(found) for found, _ in outcome.parts.values())

    def next_phases(self) -> list[list[Part]]:
        """Hand over the earliest phases, none of which leads to another."""
        earliest = max(self.phases) >> SIZE_BITS
        due = [phase for phase in self.phases if phase >> SIZE_BITS == earliest]
        return [self.phases.pop(phase) for phase in due]


def sorted_out(positions: Positions, found: ndarray, chances: ndarray, after_draw: bool) -> Flow:
    """Pick out the positions in which the game is over, and sort the rest into phases."""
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
    # The seat whose turn it is has one card more than it rests with, or one fewer.
    digits = (max(game.dealt) + 2) ** seats
    sizes = hands @ digits + digits[next_turn] * (-1 if from_right else 1)
    priority = hands @ np.full(game.players, game.players) + np.bitwise_count(holding)
    phases, found = priority << SIZE_BITS | sizes, found - turn + next_turn

    going = np.flatnonzero(~over)
    going = going[phases[going].argsort(kind="stable")]
    numbers, firsts = np.unique(phases[going], return_index=True)
    groups = zip(numbers.tolist(), np.split(going, firsts)[1:], strict=True)
    return Flow(endings, {phase: (found[rows], chances[rows]) for phase, rows in groups})


NEGLIGIBLE = 1e-17
SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)
EXIT = -1


def play_until_change(
    code: Code, positions: ndarray, chances: ndarray
) -> tuple[ndarray, ndarray, float]:
    """Play on until a pair is discarded or a hand empties.

    Returns the positions that follow, their chances, and the expected number of draws.
    """
    bits = (16 * len(positions)).bit_length()
    while True:
        exits, exit_chances, draws = _play(code, positions, chances, bits)
        if len(exits):
            return exits, exit_chances, draws
        bits += 1


@inlined
def _number(position: int, slots: ndarray, bits: int, known: ndarray, count: int) -> int:
    """Return a position's place in `known`, which is `count` if it is new. `slots` is a hash."""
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
    """Do as `play_until_change` with a hash of 2**bits slots; if that is too few, give no exits."""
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
