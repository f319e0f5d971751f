"""No write loses anything, and users' text stays text."""

import csv
import errno
import multiprocessing
import os
import shutil
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pytest

import cardstats as cs
from cardstats.io import files as atomic

RUN = cs.simulate(cs.ChaseTheAce(3), 100, rng=1)
WRITERS = {
    "run.json": lambda path: cs.save(RUN, path, overwrite=True),
    "check.json": lambda path: cs.simulate(RUN.game, 100, checkpoint=path, overwrite=True),
    "table.csv": lambda path: cs.write_table(RUN, path),
    "figure.svg": lambda path: cs.plot.save(cs.plot.seats(RUN), path),
}
every_writer = pytest.mark.parametrize("name", WRITERS)


@every_writer
@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="Windows has no named pipes among files")
def test_a_pipe_is_never_replaced(name):
    os.mkfifo(name)
    with pytest.raises(OSError, match="not a regular file"):
        WRITERS[name](name)
    assert Path(name).is_fifo()


@every_writer
def test_a_read_only_file_is_never_replaced(name):
    Path(name).write_text("mine")
    Path(name).chmod(0o444)
    with pytest.raises(PermissionError, match="read-only"):
        WRITERS[name](name)
    assert Path(name).read_text() == "mine"


@every_writer
@pytest.mark.parametrize("link", [Path.hardlink_to, Path.symlink_to])
def test_a_table_that_was_read_is_never_replaced_under_any_name(name, link):
    if link is Path.symlink_to and sys.platform == "win32":
        pytest.skip("Windows lets few users make symbolic links")
    Path("mine.txt").write_text("seat,losses\n0,1\n1,2\n")
    link(Path(name), "mine.txt")
    tally = cs.read_table("mine.txt")
    with pytest.raises(OSError, match="the file that was read"):
        WRITERS[name](name)
    assert cs.read_table("mine.txt") == tally


def test_a_programs_own_output_can_be_read_and_written_again():
    cs.read_table(cs.write_table(RUN, "table.csv"))
    cs.write_table(cs.datasets.blog(), "table.csv")
    assert cs.read_table("table.csv").players == 10


@every_writer
def test_a_tilde_is_the_home_folder(name, monkeypatch):
    for variable in "HOME", "USERPROFILE":
        monkeypatch.setenv(variable, str(Path("home").absolute()))
    WRITERS[name](f"~/{name}")
    assert [path for path in Path().rglob("*") if name in path.name] == [Path("home", name)]
    if not name.endswith("svg"):
        assert (cs.load if name.endswith("json") else cs.read_table)(f"~/{name}").players == 3


def save_at_once(tally, barrier, paths):
    saved = []
    for path in paths:
        barrier.wait()
        try:
            cs.save(tally, path)
            saved.append(path)
        except ValueError:
            pass
    return saved


@pytest.mark.slow
def test_of_two_processes_that_save_different_runs_to_one_path_one_is_refused():
    spawning, paths = multiprocessing.get_context("spawn"), [f"{n}.json" for n in range(20)]
    for path in paths[:10]:  # Each run contains what is there, but not the other.
        cs.save(RUN, path)
    runs = [RUN + cs.simulate(RUN.game, 10, rng=seed) for seed in (2, 3)]
    with spawning.Manager() as manager, ProcessPoolExecutor(2, spawning) as pool:
        saved = list(pool.map(save_at_once, runs, [manager.Barrier(2)] * 2, [paths] * 2))
    assert sorted(saved[0] + saved[1]) == sorted(paths)
    assert all(cs.load(path) == run for run, own in zip(runs, saved, strict=True) for path in own)


def test_a_lock_left_by_a_killed_process_holds_nothing_up():
    Path(".cardstats-run.json.lock").touch()
    cs.save(RUN, "run.json")
    assert [path.name for path in Path().iterdir()] == ["run.json"]


def hold_open(monkeypatch, refusals):
    """Refuse so many renames onto run.json, as Windows does while a program has it open."""
    replace, left = Path.replace, iter(range(refusals))

    def refusing(draft, target):
        if target.name == "run.json" and next(left, None) is not None:
            raise PermissionError(13, "Access is denied")
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", refusing)
    monkeypatch.setattr(atomic, "RETRY_SECONDS", (0,))


def test_a_checkpoint_that_is_open_for_a_while_does_not_end_the_run(monkeypatch):
    hold_open(monkeypatch, 3)
    assert cs.simulate(RUN.game, 1e6, checkpoint="run.json") == cs.load("run.json")


def test_a_checkpoint_that_stays_open_is_saved_beside_it(monkeypatch):
    hold_open(monkeypatch, 10**6)
    with pytest.warns(UserWarning, match="saved as run-1-1000.json"):
        tally = cs.simulate(RUN.game, 1000, rng=1, checkpoint="run.json")
    assert cs.load("run-1-1000.json") == tally


ODD_LABELS = [("a_b", "50%"), cs.ChaseTheAce(2, king_blocks=True), "a\rb", "\x1b[2J\x00", "\t=1"]
ODD_LABELS += ["[x] & #1 -- {$^~\\}", "<i>|`q`"]
ODD_TABLE = pd.DataFrame({("x_1", "y%"): range(7), ("x_1", "z&"): ODD_LABELS})


def test_any_label_stays_one_cell_of_text():
    with cs.write_table(ODD_TABLE, "t.csv").open(newline="") as file:
        rows = list(csv.reader(file))
    assert [row[1] for row in rows[3:6]] == ["a b", r"\x1b[2J\x00", "' =1"]
    markdown, latex = (cs.write_table(ODD_TABLE, name).read_text() for name in ("t.md", "t.tex"))
    assert len(markdown.splitlines()) == 9
    for text in markdown, latex:
        assert all(part in text for part in [r"a\_b", r"king\_blocks", r"x\_1 y"])
        assert text.replace("\n", "").isprintable()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="LaTeX is not installed")
def test_latex_compiles_an_exported_table():
    cs.write_table(ODD_TABLE, "t.tex")
    Path("page.tex").write_text(r"\documentclass{article}\begin{document}\input{t}\end{document}")
    subprocess.run(["pdflatex", "-halt-on-error", "page.tex"], check=True, capture_output=True)
    assert Path("page.pdf").stat().st_size


def test_control_characters_reach_neither_the_terminal_nor_an_svg():
    tally = cs.Tally.from_counts([90, 5, 5], labels=["\x1b[2Ja", "b\rc", "\x00\x9b"])
    for text in map(str, [tally, cs.stats.highest_seat(tally), tally._repr_html_()]):
        assert text.replace("\n", "").isprintable()
    rates = cs.sweep({"\x07": cs.ChaseTheAce(2)})
    for ax in cs.plot.seats({"\x08": tally}), cs.plot.sweep(rates), cs.plot.worst_seats(rates):
        assert "\\x" in "".join(ElementTree.parse(cs.plot.save(ax, "f.svg")).getroot().itertext())


@pytest.mark.parametrize("call", ["os.chmod", "fcntl.flock"])
@pytest.mark.parametrize("code", [errno.EPERM, errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP])
def test_a_disk_that_refuses_permissions_or_locks_still_keeps_a_run(monkeypatch, call, code):
    def refuse(*_, **__):
        raise OSError(code, os.strerror(code))

    pytest.importorskip(call.split(".")[0])
    monkeypatch.setattr(call, refuse)
    cs.simulate(cs.OldMaid(), 10, rng=1, checkpoint="run.json")
    assert cs.simulate(cs.OldMaid(), 20, checkpoint="run.json") == cs.load("run.json")
    assert [path.name for path in Path().iterdir()] == ["run.json"]
