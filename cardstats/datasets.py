"""Published counts."""

from importlib.resources import files

import numpy as np

from cardstats.results.tally import Tally


def blog() -> Tally:
    """Return the table in Jim Mackin's 2015 post on the curse of the dealer.

    It counts losses by seat in 10,000,000 hands with ten players, and has no pair counts. Source:
    http://www.jsmackin.co.uk/games/chase-the-ace-the-curse-of-the-dealer/

    Examples
    --------
    >>> int(blog().counts.sum())
    11996760
    """
    lines = files("cardstats").joinpath("data/blog_table.csv").read_text("utf-8").splitlines()
    _, losses, hands = np.loadtxt(lines, np.int64, delimiter=",", skiprows=1, unpack=True)
    return Tally.from_counts(losses, hands[0])
