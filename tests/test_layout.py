"""The habits that make a name easy to find."""

import ast
from collections import Counter
from operator import attrgetter

import pytest

import cardstats as cs
from tests.expecting import ROOT

SOURCES = sorted(ROOT.glob("cardstats/**/*.py"))


def test_no_two_classes_share_a_name():
    nodes = (node for path in SOURCES for node in ast.parse(path.read_text("utf-8")).body)
    names = Counter(node.name for node in nodes if isinstance(node, ast.ClassDef))
    assert [name for name, classes in names.items() if classes > 1] == []


@pytest.mark.parametrize(
    "path", [p for p in SOURCES if p.name[0] == "_" != p.name[1]], ids=lambda p: p.stem
)
def test_a_module_with_an_underscore_holds_the_public_function_of_its_name(path):
    package, name = path.relative_to(ROOT / "cardstats").parts[0], path.stem[1:]
    function = attrgetter(f"{package}.{name}" if package in ("stats", "plot") else name)(cs)
    assert function.__module__.endswith(f".{path.parent.name}.{path.stem}")
