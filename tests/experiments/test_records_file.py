from pathlib import Path

import pytest

import cardstats as cs

LINE = "simulate chase-the-ace --players 2 --records h.csv"


def test_extending_a_saved_run_extends_its_records(command):
    assert command(f"{LINE} --save run.json -n 100")[0] == 0
    seed = cs.load("run.json").seed
    assert command(f"{LINE} --save run.json -n 33000")[0] == 0
    assert cs.load("run.json").runs == ((seed, 0, 33_000),)
    expected = cs.records(cs.ChaseTheAce(2), 33_000, rng=seed)
    assert Path("h.csv").read_text() == expected.to_csv(index=False, lineterminator="\n")


@pytest.mark.parametrize(
    "other", ["-n 200", "-n 200 --seed 2", "-n 50 --seed 1", "-n 200 --seed 1 --threshold 3"]
)
def test_rows_that_the_new_run_lacks_are_never_lost(command, other):
    command(f"{LINE} -n 100 --seed 1")
    before = Path("h.csv").read_bytes()
    status, _, err = command(f"{LINE} {other}")
    assert (status, "holds rows that this run does not" in err) == (2, True)
    assert "overwrite" not in err
    assert Path("h.csv").read_bytes() == before
