"""Settings shared by the tests and by the examples in docstrings."""

import os
import sys
from tempfile import TemporaryDirectory

import pytest
from hypothesis import HealthCheck, settings

# The first example of a property waits for a kernel to compile.
settings.register_profile(
    "seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# Equilibria stay out of the user's cache. This folder is for those that no one test asks for.
EQUILIBRIA = TemporaryDirectory()
os.environ["CARDSTATS_EQUILIBRIA_DIR"] = EQUILIBRIA.name


@pytest.fixture(autouse=True)
def in_a_scratch_folder_with_no_display(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")
    monkeypatch.setenv("CARDSTATS_EQUILIBRIA_DIR", f"{tmp_path}-equilibria")
    yield
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")


def pytest_collection_modifyitems(items):
    """Run each docstring's example as if it had been pasted, with none of its module's names."""
    for item in items:
        if isinstance(item, pytest.DoctestItem):
            item.dtest.globs = {"__name__": "__main__"}
