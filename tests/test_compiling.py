import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import cardstats as cs
from tests.cli.running import run


@pytest.mark.slow
def test_kernels_run_where_no_cache_can_be_written():
    Path("file").touch()  # Nothing can be made inside a file, even by root.
    nowhere = str(Path("file/home").absolute())
    homes = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], nowhere)
    done = run("simulate chase-the-ace -n 1000 --seed 1 --json", env=os.environ | homes)
    assert done.stderr == ""
    assert str(cs.simulate(cs.ChaseTheAce(), 1000, rng=1).counts.tolist()) in done.stdout


def test_a_cached_kernel_follows_an_edit_in_another_file():
    ignored = shutil.ignore_patterns("__pycache__")
    shutil.copytree(Path(cs.__file__).parent, "cardstats", ignore=ignored)
    before, _ = run_kernel()
    assert list(Path("cache").rglob("*.nbc"))
    source = Path("cardstats/streams/philox.py")
    source.write_bytes(source.read_bytes().replace(b"0xD2511F53", b"0xD2511F55"))
    assert run_kernel()[0] != before


KERNEL = """
from cardstats.compiling import kernel
from cardstats.streams import rows
block_of = kernel(rows.block_of)
print(block_of(1, 2, 3, 4), len(block_of.stats.cache_hits))
"""


def run_kernel(before="", **variables):
    """Return a kernel's result, and whether it came from the cache."""
    env = os.environ | {"NUMBA_CACHE_DIR": "cache"} | variables
    shown = subprocess.check_output(
        [sys.executable, "-B", "-c", before + KERNEL], env=env, text=True
    )
    result, hits = shown.rsplit(maxsplit=1)
    return result, hits == "1"


@pytest.mark.slow
def test_a_damaged_cache_is_a_miss_and_is_then_mended():
    result, _ = run_kernel()
    for ending, kept in ("nbi", 0), ("nbc", 50):
        for path in Path("cache").rglob(f"*.{ending}"):
            path.write_bytes(path.read_bytes()[:kept])
        assert run_kernel() == (result, False)
    assert run_kernel() == (result, True)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no limit on the size of a file")
@pytest.mark.slow
def test_a_full_quota_only_keeps_kernels_out_of_the_cache():
    full = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100));"
    assert run_kernel(full) == run_kernel()


@pytest.mark.slow
def test_each_kind_of_cpu_has_its_own_cache():
    assert run_kernel() == run_kernel(NUMBA_CPU_NAME="generic")
    assert len(list(Path("cache").iterdir())) == 2


@pytest.mark.slow
def test_if_numbas_private_parts_move_kernels_still_run():
    moved = (
        "import numba, numba.core.caching as caching, numba.core.cpu as cpu;"
        "numba.njit(lambda: 0)();"  # So that numba has taken what it needs itself.
        "del caching.FunctionCache;"
        "[delattr(each, '_nrt') for each in cpu.CPUTargetOptions.__mro__ if '_nrt' in vars(each)];"
    )
    assert run_kernel(moved) == (run_kernel()[0], False)


def test_with_compiling_switched_off_the_answers_are_the_same():
    env, game = os.environ | {"NUMBA_DISABLE_JIT": "1"}, cs.ChaseTheAce(3)
    done = run("simulate chase-the-ace --players 3 -n 100 --seed 1 --json", env=env)
    assert str(cs.simulate(game, 100, rng=1).counts.tolist()) in done.stdout
    solved = run("solve chase-the-ace --players 3", env=env).stdout
    assert solved.startswith(f"{cs.solve(game)}\n")  # A verdict follows the table.


ENDS_WHILE_COMPILING = """
import threading, time
from numba.extending import overload
from cardstats.compiling import kernel
from cardstats.threads import DaemonPool

begun = threading.Event()
def slow(): ...

@overload(slow)
def compile_slowly():
    begun.set()
    time.sleep(1)
    print("compiled", flush=True)
    return lambda: 0

DaemonPool(1).submit(kernel(lambda: slow()))
begun.wait()
"""


def test_a_program_does_not_end_in_the_middle_of_compiling():
    shown = subprocess.check_output([sys.executable, "-c", ENDS_WHILE_COMPILING], text=True)
    assert "compiled" in shown
