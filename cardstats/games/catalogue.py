"""The games, found by their folders."""

import pkgutil
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType


@cache
def modules_named(module: str) -> dict[str, ModuleType]:
    """Return this module of every game, by the game's name: its folder's, with hyphens."""
    folders = (found.name for found in pkgutil.iter_modules([Path(__file__).parent]) if found.ispkg)
    return {
        folder.replace("_", "-"): import_module(f"{__package__}.{folder}.{module}")
        for folder in folders
    }
