"""``strategy``: best play, as a card for each seat."""

import textwrap
from functools import partial
from pathlib import Path
from typing import Any

import click

import cardstats as cs
from cardstats.cli import output
from cardstats.cli.game_options import built, options_of
from cardstats.cli.options import option
from cardstats.games.chase_the_ace.rules import ChaseTheAce


@click.command(
    params=[
        *options_of(ChaseTheAce),
        option(
            "--against",
            type=click.Choice(["best", "threshold"]),
            default="best",
            help="Whether the others play their best too, or keep to --threshold.",
        ),
        output.out_option(None, "Draw the strategy in this folder."),
        *output.FIGURE_OPTIONS,
        output.JSON,
    ]
)
def strategy(
    against: str, out: Path | None, preset: str, kind: str, as_json: bool, **fields: Any
) -> None:
    """Print the best play for a hand of Chase the Ace, seat by seat.

    Gains are over the --threshold rule, which by default is the post's: swap a 7 or lower.
    """
    game, figure = built(ChaseTheAce, fields), f"strategy.{kind}"
    if out:
        output.check_folder(out, [figure])

    from cardstats.questions.best_play import LIMITS, best_responses

    if against == "best":
        found: Any = cs.equilibrium(game)
        rows = list(zip(found.advice, found.chances.probabilities, found.gains, strict=True))
        heading, closing, play = "every seat plays its best", str(found), found.strategy
    else:
        responses = best_responses(game)
        rows = [(each.advice, each.probability, each.gain) for each in responses]
        heading, closing = f"one seat plays its best, and the others {game.strategy}", LIMITS
        play = cs.Strategy([r.strategy.tables[game.players][s] for s, r in enumerate(responses)])
        found = {"responses": responses}
    if as_json:
        output.print_json(found)
    else:
        click.echo(output.wrapped(f"{game}, when {heading}") + "\n")
        for seat, (advice, chance, gain) in enumerate(rows):
            name = f"seat {seat}{' (dealer)' * (seat == game.players - 1)}"
            click.echo(textwrap.fill(f"{name}: {advice}", output.WIDTH, subsequent_indent="  "))
            saved = f"{100 * gain:.3f} points less than" if round(gain, 5) else "the same as"
            instead = f"if this seat played {game.strategy}"
            click.echo(f"  Loses {chance:.3%} of hands, {saved} {instead}")
        click.echo("\n" + output.wrapped(closing))
    if out:
        output.write_figures(out, preset, {figure: partial(cs.plot.strategy, play)})
        click.echo(f"Wrote {out / figure}", err=True)
