import pytest

import cardstats as cs
from tests.expecting import ROOT


def test_every_run_and_example_is_found_by_name():
    for path in ROOT.glob("data/runs/*"):
        assert cs.datasets.run(path.stem) == cs.load(path)
    for path in ROOT.glob("data/examples/*"):
        assert cs.datasets.example(path.stem) == cs.datasets.example(path.name) == path


@pytest.mark.parametrize("name", ["nothing", "../README.md", None])
def test_any_other_name_is_told_the_names(name):
    with pytest.raises(ValueError, match="one of 'blog_script', 'three_lives'"):
        cs.datasets.run(name)
