"""``simulate`` and ``solve``: each has a subcommand for every game."""

import shlex
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import click

import cardstats as cs
from cardstats.cli.cluster import playing_on
from cardstats.cli.game_options import BEST_PLAY, STRATEGY, built, options_of
from cardstats.cli.options import OVERWRITE, Count, option
from cardstats.cli.out_folder import USUAL_FOLDER, OutFolder, out_options, was_given
from cardstats.cli.printing import JSON, print_json, print_report
from cardstats.errors import BadValue
from cardstats.games import GAMES
from cardstats.io.files import as_path
from cardstats.reports.blocks import Chart

DRAWING = [
    option(
        "--chart",
        type=click.Choice(["points", "bars", "table"]),
        help="What to draw, in --out or else in results.  [default: points]",
    ),
    *out_options("Draw the result in this folder."),
]


def _game_options(kind: type) -> list[click.Option]:
    options = options_of(kind)
    return options + BEST_PLAY if STRATEGY[0] in options else options


def _chart(result: Any, name: str) -> Chart:
    if name == "table":
        return Chart(partial(cs.plot.round_table, result), name)
    return Chart(partial(cs.plot.seats, result, bars=name == "bars"), name)


class GameGroup(click.Group):
    """A command whose first word is a game."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Say that the game is missing, where click would only refuse the game's options."""
        if args and args[0].startswith("-") and args[0] not in ctx.help_option_names:
            example = f"cardstats {self.name} chase-the-ace {shlex.join(args)}"
            raise BadValue(f"name a game first ({', '.join(self.commands)}), as in: {example}")
        return super().parse_args(ctx, args)


def _for_every_game(*options: click.Option) -> Callable[[Callable[..., Any]], click.Group]:
    """Turn a function of a game and these options into a group with a command for each game."""

    def group(run: Callable[..., Any]) -> click.Group:
        def play(name: str, kind: type, /, **given: Any) -> None:
            out, preset, ending, chart = map(given.pop, ("out", "preset", "kind", "chart"))
            folder = OutFolder(out or USUAL_FOLDER, preset, ending, prefix=f"{name}_")
            chart, drawing = chart or "points", was_given("out", "preset", "kind", "chart")
            best, watching = given.pop("best_play", False), given.pop("watching", False)
            if (best or watching) and (given["threshold"] is not None or given["keep_equal"]):
                raise BadValue("choose a --threshold or best play, not both")
            game = built(kind, given)
            if drawing:
                folder.check([chart])
            if best or watching:
                from cardstats.best_play._equilibrium import with_best_play

                game = with_best_play(game, watching)
            result = run(game, **given)
            if drawing:
                folder.write_charts([_chart(result, chart)])
                folder.announce([chart])

        commands = [
            click.Command(
                name,
                callback=partial(play, name, kind),
                params=[*_game_options(kind), *options, *DRAWING],
                help=str(kind.__doc__).splitlines()[0],
            )
            for name, kind in GAMES.items()
        ]
        return GameGroup(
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
        from cardstats.experiments.records_file import RecordsFile

        file = RecordsFile(records, how["overwrite"])
        file.check(game, trials, how["start"], seed, how["checkpoint"])
    with playing_on(scheduler, workers) as where:
        tally = cs.simulate(game, trials, rng=seed, **where, **how)
    if records:
        file.write(tally)
    if as_json:
        print_json(tally)
    else:
        from cardstats.reports.results import simulation_report

        print_report(simulation_report(tally))
    return tally


@_for_every_game(
    option("--joint", is_flag=True, help="Also give the chance for each pair of seats."),
    option("--fractions", is_flag=True, help="Also give the chances as fractions."),
    JSON,
)
def solve(game: Any, joint: bool, fractions: bool, as_json: bool) -> Any:
    """Work out each seat's exact chance."""
    chances = cs.solve(game, joint=joint, fractions=fractions)
    if as_json:
        print_json(chances)
    else:
        from cardstats.reports.results import chances_report

        print_report(chances_report(chances))
    return chances
