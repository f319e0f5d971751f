"""Compiling a game takes seconds, so most tests of compiled games are slow ones."""

import pytest

both_ways = pytest.mark.parametrize(
    "compiled", [False, pytest.param(True, marks=pytest.mark.slow)], ids=["plain", "compiled"]
)
