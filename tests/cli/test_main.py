"""What shows only in a process of its own."""

import os
import signal
import subprocess
import sys

import pytest

from tests.cli.running import run

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("line", ["--help", "simulate chase-the-ace --help", "reproduce --help"])
def test_help_loads_no_heavy_library(line):
    done = run(line, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    loaded = {row.split("|")[-1].strip().split(".")[0] for row in done.stderr.splitlines()}
    assert done.stdout.startswith("Usage: cardstats")
    assert "click" in loaded
    assert not loaded & {"numpy", "numba", "scipy", "pandas", "matplotlib", "pydantic"}


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process")
def test_ctrl_c_ends_a_run_that_would_take_years():
    script = (
        "import sys, threading, cardstats as cs; from cardstats.cli.main import main;"
        "cs.simulate(cs.ChaseTheAce(), 1);"
        "threading.Timer(0.3, print, ['playing'], {'flush': True}).start();"
        "sys.argv[1:] = 'simulate chase-the-ace -n 1e16'.split(); main()"
    )
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    # A test runner started in the background ignores SIGINT, and children would inherit that.
    restore = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with subprocess.Popen([sys.executable, "-c", script], **pipes, **restore) as process:
        try:
            process.stdout.readline()
            process.send_signal(signal.SIGINT)
            _, err = process.communicate(timeout=60)
        finally:
            process.kill()
    assert (process.returncode, err.strip()) == (-signal.SIGINT, "Interrupted.")
