"""``explore``: a page to play with, as one file."""

from pathlib import Path

import click

from cardstats import checks
from cardstats.cli.options import option
from cardstats.cli.out_folder import USUAL_FOLDER
from cardstats.io.files import as_path, check_writable, write_atomically

PAGE = "explore.html"
MOST_PLAYERS = 10  # Best play is found for no more than 11, and slowly for those.


@click.command(
    params=[
        option("--out", type=as_path, default=USUAL_FOLDER, metavar="DIR", help="Where to put it."),
        option("--players", default=MOST_PLAYERS, help="The largest table, on which it opens."),
        option("--seed", default=2015, help="Fixes the hands that it shows."),
    ]
)
def explore(out: Path, players: int, seed: int) -> None:
    """Write a web page for playing with Chase the Ace.

    It is one file, explore.html, which works offline, on a phone and in an iframe.
    """
    checks.whole("players", players, 2, MOST_PLAYERS)
    check_writable(out / PAGE)

    from cardstats.reports.explorer import explorer_page

    write_atomically(out / PAGE, explorer_page(players, seed).encode())
    click.echo(f"Wrote {out / PAGE}", err=True)
