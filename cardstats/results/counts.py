"""Checking that counts could have come from real trials, and putting keyed ones in seat order."""

from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np
from numpy import ndarray

from cardstats import checks
from cardstats.errors import BadValue
from cardstats.results.known_game import Game


def whole_counts(field: str, values: Any, dimensions: int) -> ndarray:
    """Copy `values` into an int64 array, refusing anything that is not a count."""
    cells = np.array(values, dtype=object)
    if cells.ndim != dimensions:
        shape = "list" if dimensions == 1 else "square table"
        raise BadValue(f"{field} must be a {shape} of whole numbers, not {values!r:.80}")
    for index, cell in np.ndenumerate(cells):
        if type(cell) is not int or not 0 <= cell <= checks.MOST_TRIALS:
            checks.whole(f"{field}{list(index)}", cell, 0, checks.MOST_TRIALS)
    return cells.astype(np.int64)


def check_trials(counts: ndarray, trials: int, game: Game | None) -> None:
    """Refuse counts that are too many, or for a known game too few, for the trials."""
    if counts.max() > trials:
        seat = counts.argmax()
        raise BadValue(f"counts[{seat}] is {counts[seat]:,}, more than the {trials:,} trials")
    if game:
        fewest, most = game.seats_per_trial
        if not fewest * trials <= counts.sum() <= most * trials:
            raise BadValue(
                f"counts add up to {counts.sum():,}, but {trials:,} {game.trial_name}s of this "
                f"game give from {fewest * trials:,} to {most * trials:,}"
            )


def check_joint(counts: ndarray, joint: ndarray, trials: int | None, game: Game | None) -> None:
    """Refuse pair counts that contradict the counts, the trials, the game or one another."""
    if joint.shape != (len(counts), len(counts)):
        raise BadValue(f"joint must be {len(counts)} by {len(counts)}, not {joint.shape}")
    faults = {
        "its diagonal must equal counts": np.diag(joint.diagonal() != counts),
        "it must be symmetric": joint != joint.T,
        "a pair cannot outnumber either of its seats": joint > np.minimum.outer(counts, counts),
    }
    if trials is not None:
        either = np.add.outer(counts, counts) - joint
        faults[f"those two seats would need more than the {trials:,} trials"] = either > trials
    for reason, where in faults.items():
        if where.any():
            a, b = np.argwhere(where)[0]
            raise BadValue(f"joint[{a}, {b}] is {joint[a, b]:,}, but {reason}")
    if game and (joint.sum(axis=1) > game.seats_per_trial[1] * counts).any():
        raise BadValue("joint holds more ties than the game allows")
    # No weighted sum of seats can have a negative variance.
    scatter = joint - (np.outer(counts, counts / trials) if trials else 0.0)
    if np.linalg.eigvalsh(scatter)[0] < -1e-10 * counts.max():
        raise BadValue("joint contradicts itself: no set of trials has these pair counts")


def in_seat_order(
    counts: Any, labels: Sequence[str] | None, joint: Any
) -> tuple[list[Any], Sequence[str], Any]:
    """Return the counts, their labels and any pair counts, all in playing order."""
    keys, values = [_label(key) for key, _ in counts.items()], [n for _, n in counts.items()]
    if len(set(keys)) < len(keys):
        raise BadValue(f"counts must have each seat once, not {keys}")
    seats = keys
    if labels is not None and set(keys) <= set(map(_label, labels)):
        seats = list(map(_label, labels))
    elif keys and all(key.isdecimal() for key in keys):
        seats = sorted(keys, key=int)
        # Counting leaves out a seat that never had the event, so fill the gaps among seat numbers.
        was_counted = isinstance(counts, Mapping) or counts.name == "count"
        if was_counted and int(seats[-1]) <= checks.MOST_PLAYERS:
            seats = list(map(str, range(min(int(seats[0]), 1), int(seats[-1]) + 1)))
    places = [keys.index(seat) if seat in keys else len(keys) for seat in seats]
    if joint is not None and np.shape(joint) == (len(keys), len(keys)):
        joint = np.pad(np.asarray(joint), (0, 1))[np.ix_(places, places)]
    return [[*values, 0][place] for place in places], seats if labels is None else labels, joint


def _label(key: Any) -> str:
    whole = isinstance(key, Real) and not isinstance(key, bool) and float(key).is_integer()
    return str(int(key) if whole else key)
