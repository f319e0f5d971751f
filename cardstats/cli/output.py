"""Where results go: JSON, wrapped text, and folders of figures."""

import dataclasses
import json
import math
import textwrap
from collections.abc import Callable, Mapping
from fractions import Fraction
from pathlib import Path
from typing import Any

import click

from cardstats.cli.options import option
from cardstats.errors import BadValue
from cardstats.io.files import as_path, check_writable
from cardstats.plot._preset import FORMATS, PRESETS
from cardstats.results.wording import printable

WIDTH = 100
JSON = option("--json", "as_json", is_flag=True, help="Print one JSON object instead.")
OVERWRITE = option("--overwrite", is_flag=True, help="Let --save or --records replace any file.")
FIGURE_OPTIONS = [
    option(
        "--preset",
        type=click.Choice(list(PRESETS)),
        default="blog",
        help="What the figures are sized for.",
    ),
    option(
        "--format",
        "kind",
        type=click.Choice(FORMATS),
        default="png",
        help="The figures' file type.",
    ),
]
VERDICTS = ("equal_seats", "largest_gap", "highest_seat")
# What results work out on demand, beside their fields.
DERIVED = ("rates", "shares", "nobody", "mean_length", "seed")


class FileName(click.Path):
    """A file that exists. No shell expands the ``~`` in ``--out=~/x``, or any on Windows."""

    def __init__(self, allow_dash: bool = False) -> None:
        super().__init__(exists=True, dir_okay=False, allow_dash=allow_dash, path_type=Path)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        """Check the file."""
        return super().convert(str(as_path(value)), param, ctx)


def out_option(default: str | None, help: str) -> click.Option:
    """Make the ``--out`` option."""
    return option("--out", type=as_path, default=default, metavar="DIR", help=help)


def wrapped(text: object, indent: str = "") -> str:
    """Fold a sentence to the width of a screen."""
    return textwrap.fill(printable(text), WIDTH, initial_indent=indent, subsequent_indent=indent)


def verdicts_on(tally: Any) -> dict[str, Any]:
    """Ask whether the seats differ, by how much, and which is highest."""
    from cardstats import stats

    return {name: getattr(stats, name)(tally) for name in VERDICTS}


def worth_saying(verdicts: Mapping[str, Any]) -> list[Any]:
    """List those verdicts, but name no seat unless the seats differ."""
    from cardstats.stats.verdicts import evidence

    equality = verdicts["equal_seats"]
    return list(verdicts.values()) if evidence(equality.log10_pvalue) else [equality]


def in_words(verdicts: Mapping[str, Any]) -> str:
    """Write the verdicts that are worth saying."""
    return "\n".join(map(wrapped, worth_saying(verdicts)))


def print_json(result: Any) -> None:
    """Print a result as strict JSON, under its attributes' names."""
    click.echo(json.dumps(_plain(result), allow_nan=False))


def _plain(value: Any) -> Any:
    from cardstats.results.by_seat import BySeat, Game

    if isinstance(value, Game | Fraction):
        return str(value)
    if dataclasses.is_dataclass(value):
        names = [field.name for field in dataclasses.fields(value) if field.name != "function"]
        if isinstance(value, BySeat):
            names += [name for name in DERIVED if hasattr(type(value), name)]
        return {name: _plain(_known(value, name)) for name in names}
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if hasattr(value, "tolist"):
        return _plain(value.tolist())
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _known(result: Any, name: str) -> Any:
    try:
        return getattr(result, name)
    except BadValue:  # Rates without trials, or shares of nothing.
        return None


def check_folder(folder: Path, names: list[str]) -> None:
    """Make the ``--out`` folder and see that these files can be written, before any long work."""
    for name in names:
        try:
            check_writable(folder / name)
        except OSError as trouble:
            reason = "it is not a folder" if folder.is_file() else f"{name} {trouble.strerror}"
            raise BadValue(f"cannot write to --out {folder}: {reason}") from None


def write_figures(folder: Path, preset: str, figures: Mapping[str, Callable[..., Any]]) -> None:
    """Draw each figure on axes of its own, needing no display, and save it under its name."""
    from matplotlib.figure import Figure

    from cardstats import plot

    with plot.preset(preset):
        for name, draw in figures.items():
            plot.save(draw(ax=Figure(layout="constrained").add_subplot()), folder / name)
