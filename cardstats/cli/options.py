"""The pieces that options are made of."""

import re
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from cardstats.io.files import as_path


def count(value: object) -> Decimal:
    """Read a number written as ``10000000``, ``10,000,000`` or ``1e7``, with no rounding.

    The library checks that it is whole and in range.
    """
    digits = str(value).strip()
    if re.fullmatch(r"\d{1,3}\.\d{3}", digits):
        whole = digits.replace(".", "")
        raise click.BadParameter(f"{value!r} could be thousands or a fraction; write {whole}.")
    if re.fullmatch(r"\d+(,\d{3})+|\d{1,3}(\.\d{3}){2,}", digits):
        digits = re.sub("[,.]", "", digits)
    try:
        return Decimal(digits)
    except InvalidOperation:
        raise click.BadParameter(f"{value!r} is not a number such as 1000000 or 1e6.") from None


def existing_file(name: str) -> Any:
    """Read a file's name, or ``-``. No shell expands a ``~`` in quotes, or any on Windows."""
    check = click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path)
    return check(str(as_path(name)))


def option(*names: str, help: str, **settings: Any) -> click.Option:
    """Make an option whose help shows its default."""
    return click.Option(names, help=help, show_default=True, **settings)


def was_given(*options: str) -> bool:
    """Say whether the user typed any of these options."""
    source = click.get_current_context().get_parameter_source
    return any(source(name) != ParameterSource.DEFAULT for name in options)


OVERWRITE = option("--overwrite", is_flag=True, help="Start afresh, and lose what the files held.")
