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
from cardstats.cli.options import OVERWRITE, count, option, was_given
from cardstats.cli.out_folder import USUAL_FOLDER, OutFolder, out_options
from cardstats.cli.printing import JSON, print_json, print_report
from cardstats.errors import BadValue
from cardstats.games import GAMES
from cardstats.io.files import as_path
from cardstats.reports.blocks import Chart

SHOWING = [
    JSON,
    option(
        "--chart",
        type=click.Choice(["points", "bars", "table"]),
        help="What to draw, in --out or else in results.  [default: points]",
    ),
    *out_options("Draw the result in this folder."),
]


def _command(name: str, run: Callable[..., Any], options: list[Any]) -> click.Command:
    """Make the command that gives one game, and the values of these options, to `run`."""
    kind = GAMES[name]

    def play(out: Path | None, preset: str, chart: str | None, as_json: bool, **given: Any) -> None:
        best = given.get("best_play") or given.get("watching")
        if best and was_given("threshold", "keep_equal"):
            raise BadValue("choose a --threshold or best play, not both")
        game, chart, folder = built(kind, given), chart or "points", None
        if was_given("out", "preset", "kind", "chart"):
            folder = OutFolder(out or USUAL_FOLDER, preset, given["kind"], [chart], f"{name}_")
        if best:
            from cardstats.best_play._equilibrium import with_best_play

            game = with_best_play(game, given["watching"])
        result = run(game, **{each.name: given[each.name] for each in options})
        if as_json:
            print_json(result)
        else:
            from cardstats.reports.results import report_on

            print_report(report_on(result))
        if folder and chart == "table":
            folder.write([Chart(partial(cs.plot.round_table, result), chart)])
        elif folder:
            folder.write([Chart(partial(cs.plot.seats, result, bars=chart == "bars"), chart)])

    rules = options_of(kind)
    params: list[Any] = [*rules, *(BEST_PLAY if STRATEGY[0] in rules else []), *options, *SHOWING]
    return click.Command(name, callback=play, params=params, help=str(kind.__doc__).splitlines()[0])


class GameGroup(click.Group):
    """A group with a command for each game, so that its first word is a game."""

    def __init__(self, name: str, run: Callable[..., Any], options: list[Any], about: str) -> None:
        commands, usage = [_command(game, run, options) for game in GAMES], "GAME [OPTIONS]"
        epilog = f"Each game lists its options: cardstats {name} GAME --help"
        super().__init__(name, commands, help=about, subcommand_metavar=usage, epilog=epilog)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Say that the game is missing, where click would only refuse the game's options."""
        if args and args[0].startswith("-") and args[0] not in ctx.help_option_names:
            example = f"cardstats {self.name} chase-the-ace {shlex.join(args)}"
            raise BadValue(f"name a game first ({', '.join(self.commands)}), as in: {example}")
        return super().parse_args(ctx, args)


SIMULATING = [
    option("-n", "--trials", type=count, default="1e6", help="Hands or games to play."),
    option("--seed", type=int, help="The same seed gives the same counts.  [default: a fresh one]"),
    option("--start", type=count, default="0", help="The first trial, to split a run."),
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
]
SOLVING = [
    option("--joint", is_flag=True, help="Also give the chance for each pair of seats."),
    option("--fractions", is_flag=True, help="Also give the chances as fractions."),
]


def _simulated(
    game: Any, trials: int, seed: int | None, scheduler: str, records: Path | None, **how: Any
) -> Any:
    if records:
        from cardstats.experiments.records_file import RecordsFile

        file = RecordsFile(records, how["overwrite"])
        file.check(game, trials, how["start"], seed, how["checkpoint"])
    with playing_on(scheduler, how.pop("workers")) as where:
        tally = cs.simulate(game, trials, rng=seed, **where, **how)
    if records:
        file.write(tally)
    return tally


def _solved(game: Any, **wanted: bool) -> Any:
    return cs.solve(game, **wanted)  # It is imported only now.


simulate = GameGroup(
    "simulate", _simulated, SIMULATING, "Play a game many times, and count by seat."
)
solve = GameGroup("solve", _solved, SOLVING, "Work out each seat's exact chance.")
