import sys

import pytest

from cardstats.cli.main import main


@pytest.fixture
def command(monkeypatch, capsys):
    """Run a command line in this process, returning its status, output and errors."""

    def run(line):
        monkeypatch.setattr(sys, "argv", ["cardstats", *line.split()])
        try:
            main()
        except SystemExit as exit:
            return exit.code, *capsys.readouterr()
        return 0, *capsys.readouterr()

    return run
