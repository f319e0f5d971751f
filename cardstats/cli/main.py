"""The ``cardstats`` command, and how it reports mistakes."""

import atexit
import gc
import io
import signal
import sys
from typing import NoReturn

import click

from cardstats import __version__
from cardstats.cli.advise import advise
from cardstats.cli.explore import explore
from cardstats.cli.game_commands import simulate, solve
from cardstats.cli.reproduce import reproduce
from cardstats.cli.saved_runs import merge, verify
from cardstats.cli.strategy import strategy
from cardstats.cli.test import test
from cardstats.errors import InputError
from cardstats.results.escaping import printable

MISTAKE = 2


@click.group(
    commands=[reproduce, explore, simulate, solve, strategy, advise, test, merge, verify],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="cardstats")
def cardstats() -> None:
    """Does my seat matter? Simulate card games, solve them exactly, and test the counts."""


def main() -> None:
    """Run a command. A user's mistake gets a message and exit status 2, and a bug its traceback."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # For names that the console lacks.
    # Importing and compiling make many objects that last. Searching them for garbage, on the way
    # and at the end, would only slow a short command down.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    try:
        cardstats.main(prog_name="cardstats", standalone_mode=False)
    except click.exceptions.NoArgsIsHelpError as bare:
        bare.show()
        sys.exit(MISTAKE)
    except click.ClickException as mistake:
        _refuse(mistake.format_message())
    except InputError as mistake:
        _refuse(str(mistake))
    except OSError as trouble:
        _refuse(f"{trouble.filename}: {trouble.strerror}" if trouble.filename else str(trouble))
    except MemoryError:
        _refuse("this machine ran out of memory")
    except click.Abort as abort:
        if isinstance(abort.__cause__, EOFError):  # click takes any such error for Ctrl-D.
            raise abort.__cause__ from None
        click.echo("Interrupted.", err=True)
        # Dying of the signal tells a calling script to stop too, and waits for no thread.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        signal.raise_signal(signal.SIGINT)


def _refuse(message: str) -> NoReturn:
    click.echo(f"Error: {printable(' '.join(message.split()))}", err=True)
    sys.exit(MISTAKE)
