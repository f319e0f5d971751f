"""Checks that a set of counts could have come from real trials."""

from typing import Any

import numpy as np
from numpy import ndarray

from cardstats import checks
from cardstats.mistakes import BadValue
from cardstats.results.seating import Game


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
