"""The data that comes with the package: the post's counts, long runs and example tables."""

from pathlib import Path

import numpy as np

from cardstats import checks
from cardstats.results.tally import Source, Tally

__all__ = ["blog", "example", "run"]

_PACKAGED = Path(__file__).with_name("data")
POST = "http://www.jsmackin.co.uk/games/chase-the-ace-the-curse-of-the-dealer/"


def blog() -> Tally:
    """Return the table in Jim Mackin's 2015 post on the curse of the dealer.

    It counts losses by seat in 10,000,000 hands with ten players, and has no pair counts. Source:
    http://www.jsmackin.co.uk/games/chase-the-ace-the-curse-of-the-dealer/

    Examples
    --------
    >>> import cardstats as cs
    >>> int(cs.datasets.blog().counts.sum())
    11996760
    """
    lines = (_PACKAGED / "blog_table.csv").read_text("utf-8").splitlines()
    _, losses, hands = np.loadtxt(lines, np.int64, delimiter=",", skiprows=1, unpack=True)
    return Tally(losses, hands[0], source=Source("Jim Mackin's 2015 post", "Chase the Ace"))


def run(name: str) -> Tally:
    """Return one of the long runs that the essays cite.

    Parameters
    ----------
    name : {"blog_script", "three_lives", "three_lives_fixed_dealer"}

    Examples
    --------
    >>> import cardstats as cs
    >>> cs.datasets.run("blog_script").trials
    100000000000
    """
    from cardstats.io.saved_runs import load  # It brings in pydantic.

    return load(_file("runs", name))


def example(name: str) -> Path:
    """Return the path of an example table, given its name with or without its ending.

    Examples
    --------
    >>> import cardstats as cs
    >>> cs.datasets.example("simulated_log").name
    'simulated_log.csv'
    """
    return _file("examples", name)


def _file(folder: str, name: str) -> Path:
    # A wheel has these inside the package, and a clone has them beside it.
    data = _PACKAGED if (_PACKAGED / folder).is_dir() else _PACKAGED.parents[1] / "data"
    files = {file.name: file for file in sorted((data / folder).iterdir())}
    stems = {file.stem: file for file in files.values()}
    return files[name] if name in list(files) else stems[checks.one_of("name", name, stems)]
