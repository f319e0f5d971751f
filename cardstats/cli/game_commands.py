"""``simulate`` and ``solve``: each has a subcommand for every game."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import click

import cardstats as cs
from cardstats import checks
from cardstats.cli.cluster import playing_on
from cardstats.cli.drawing import DRAWING, Drawing
from cardstats.cli.game_options import BEST_PLAY, STRATEGY, built, options_of
from cardstats.cli.options import Count, option
from cardstats.cli.output import JSON, OVERWRITE, in_words, print_json, verdicts_on
from cardstats.cli.records_file import check_records, write_records
from cardstats.errors import BadValue
from cardstats.games.catalogue import GAMES
from cardstats.io.files import as_path


def _game_options(kind: type) -> list[click.Option]:
    options = options_of(kind)
    return options + BEST_PLAY if STRATEGY[0] in options else options


def _for_every_game(*options: click.Option) -> Callable[[Callable[..., Any]], click.Group]:
    """Turn a function of a game and these options into a group with a command for each game."""

    def group(run: Callable[..., Any]) -> click.Group:
        def play(name: str, kind: type, /, **given: Any) -> None:
            drawing = Drawing(name, *map(given.pop, ("out", "chart", "preset", "kind")))
            best, watching = given.pop("best_play", False), given.pop("watching", False)
            if (best or watching) and (given["threshold"] is not None or given["keep_equal"]):
                raise BadValue("choose a --threshold or best play, not both")
            game = built(kind, given)
            drawing.check()
            if best or watching:
                from cardstats.best_play._equilibrium import with_best_play

                game = with_best_play(game, watching)
            drawing.draw(run(game, **given))

        commands = [
            click.Command(
                name,
                callback=partial(play, name, kind),
                params=[*_game_options(kind), *options, *DRAWING],
                help=str(kind.__doc__).splitlines()[0],
            )
            for name, kind in GAMES.items()
        ]
        return click.Group(
            run.__name__,
            commands,
            help=run.__doc__,
            subcommand_metavar="GAME [OPTIONS]",
            epilog=f"Each game lists its options: cardstats {run.__name__} GAME --help",
        )

    return group


@_for_every_game(
    option("-n", "--trials", type=Count(), default="1e6", help="Hands or games to play."),
    option("--seed", type=int, help="The same seed gives the same counts.  [default: a fresh one]"),
    option("--start", type=Count(), default="0", help="The first trial, to split a run."),
    option("--workers", type=int, help="Threads.  [default: one for each core]"),
    option("--scheduler", metavar="ADDRESS", help="Play on the Dask cluster at this address."),
    option(
        "--save",
        "checkpoint",
        type=click.Path(dir_okay=False),
        metavar="FILE",
        help="Keep the run here as it goes. The same command carries on from it.",
    ),
    option("--records", type=as_path, metavar="FILE", help="Also write every trial, as CSV."),
    OVERWRITE,
    JSON,
)
def simulate(
    game: Any,
    trials: int,
    seed: int | None,
    workers: int | None,
    scheduler: str | None,
    records: Path | None,
    as_json: bool,
    **how: Any,
) -> Any:
    """Play a game many times, and count by seat."""
    if records:
        rows = checks.whole("trials", trials, 1, checks.MOST_TRIALS) * game.players
        check_records(records, rows, how["checkpoint"], how["overwrite"])
    with playing_on(scheduler, workers) as where:
        tally = cs.simulate(game, trials, rng=seed, **where, **how)
    if records:
        write_records(records, tally)
    if as_json:
        print_json(tally)
    else:
        click.echo(f"{tally}\n\n{in_words(verdicts_on(tally))}")
    return tally


@_for_every_game(
    option("--joint", is_flag=True, help="Also give the chance for each pair of seats."),
    option("--fractions", is_flag=True, help="Also give the chances as fractions."),
    JSON,
)
def solve(game: Any, joint: bool, fractions: bool, as_json: bool) -> Any:
    """Work out each seat's exact chance."""
    from tabulate import tabulate

    chances = cs.solve(game, joint=joint, fractions=fractions)
    if as_json:
        print_json(chances)
        return chances
    click.echo(chances)
    if chances.joint is not None:
        table = tabulate(chances.joint, ["seat", *chances.labels], floatfmt=".4%", showindex=True)
        click.echo(f"\nThe chance that both of two seats {chances.words.do}\n{table}")
    return chances
