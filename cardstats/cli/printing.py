"""What a command prints: its report, or with ``--json`` its result."""

import dataclasses
import json
import math
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import click

from cardstats.cli.options import option
from cardstats.errors import BadValue
from cardstats.reports.blocks import Report

JSON = option("--json", "as_json", is_flag=True, help="Print one JSON object instead.")
# What results work out on demand, beside their fields.
DERIVED = ("rates", "shares", "nobody", "mean_length", "seed")


def show(result: Any, report: Report, as_json: bool) -> None:
    """Print a result's report, or else the result itself."""
    if as_json:
        print_json(result)
    else:
        print_report(report)


def print_report(report: Report) -> None:
    """Print a report as text."""
    from cardstats.reports.text import as_text

    click.echo(as_text(report))


def print_json(result: Any) -> None:
    """Print a result as strict JSON, under its attributes' names."""
    click.echo(json.dumps(_plain(result), allow_nan=False))


def _plain(value: Any) -> Any:
    from cardstats.results.by_seat import BySeat
    from cardstats.results.known_game import Game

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
