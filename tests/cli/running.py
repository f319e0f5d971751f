"""Running the command as a user would."""

import subprocess
import sys

COMMAND = [sys.executable, "-m", "cardstats"]


def run(line, **options):
    return subprocess.run([*COMMAND, *line.split()], capture_output=True, text=True, **options)
