"""``strategy``: best play, as a card for each seat."""

import textwrap
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

import cardstats as cs
from cardstats.cli import output
from cardstats.cli.game_options import built, options_of
from cardstats.cli.options import option
from cardstats.errors import BadValue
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
        option("--watching", is_flag=True, help="Make a sheet for players who watch the table."),
        output.out_option(
            None, "Draw the strategy in this folder.  [default for a sheet: results]"
        ),
        *output.FIGURE_OPTIONS,
        output.JSON,
    ]
)
def strategy(
    against: str,
    watching: bool,
    out: Path | None,
    preset: str,
    kind: str,
    as_json: bool,
    **fields: Any,
) -> None:
    """Print the best play for a hand of Chase the Ace, seat by seat.

    Gains are over the --threshold rule, which by default is the post's: swap a 7 or lower. With
    --watching, write a one-page sheet of short rules for every size of table, by default as a PDF.
    """
    game = built(ChaseTheAce, fields)
    if watching:
        if click.get_current_context().get_parameter_source("kind") == ParameterSource.DEFAULT:
            kind = "pdf"
        _sheet(game, against, (out or Path("results")) / f"strategy_sheet.{kind}", as_json)
    else:
        _by_seat(game, against, out and out / f"strategy.{kind}", preset, as_json)


def _sheet(game: ChaseTheAce, against: str, path: Path, as_json: bool) -> None:
    output.check_folder(path.parent, [path.name])
    sheet = cs.strategy_sheet(game, against="best" if against == "best" else "strategy")
    if as_json:
        output.print_json(sheet)
    else:
        click.echo(sheet)
    click.echo(f"Wrote {cs.plot.save(cs.plot.sheet(sheet), path)}", err=True)


def _by_seat(
    game: ChaseTheAce, against: str, path: Path | None, preset: str, as_json: bool
) -> None:
    if path:
        output.check_folder(path.parent, [path.name])

    from cardstats.best_play._equilibrium import OWN_CARDS, best_responses
    from cardstats.best_play.advice import strategy_in_words

    own = strategy_in_words(game)
    if against == "best":
        found: Any = cs.equilibrium(game)
        rows = list(zip(found.advice, found.chances.probabilities, found.gains, strict=True))
        heading, closing = "every seat plays its best", found.sentence
        play = others = replace(game, strategy=found.strategy)
    else:
        responses: Any = best_responses(game, list(range(game.players)), watching=False)
        rows = [(each.advice, each.probability, each.gain) for each in responses]
        heading, closing = f"one seat plays its best, and the others {own}", OWN_CARDS
        tables = [each.strategy.tables[game.players][seat] for seat, each in enumerate(responses)]
        found, play, others = (
            {"responses": responses},
            replace(game, strategy=cs.Strategy(tables)),
            game,
        )
    if as_json:
        output.print_json(found)
    else:
        click.echo(output.wrapped(f"{game}, when {heading}") + "\n")
        for seat, (advice, chance, gain) in enumerate(rows):
            name = f"seat {seat}{' (dealer)' * (seat == game.players - 1)}"
            click.echo(textwrap.fill(f"{name}: {advice}", output.WIDTH, subsequent_indent="  "))
            saved = f"{100 * gain:.3f} points less than" if round(gain, 5) else "the same as"
            instead = f"if this seat played {own}"
            click.echo(f"  Loses {chance:.3%} of hands, {saved} {instead}")
        click.echo("\n" + output.wrapped(closing))
        click.echo(output.wrapped(_what_watching_gains(others, [row[1] for row in rows])))
    if path:
        output.write_figures(path.parent, preset, {path.name: partial(cs.plot.strategy, play)})
        click.echo(f"Wrote {path}", err=True)


def _what_watching_gains(others: ChaseTheAce, unwatched: list[float]) -> str:
    from cardstats.best_play._equilibrium import best_responses

    try:
        watchers = best_responses(others, list(range(others.players)), watching=True)
    except BadValue as out_of_reach:
        return f"What watching the table would gain is not known: {out_of_reach}."
    gains = [max(0, old - new.probability) for old, new in zip(unwatched, watchers, strict=True)]
    return (
        f"A player who also watched the table would gain up to {100 * max(gains):.2f} points more, "
        f"and the seats {100 * sum(gains):.2f} in all. --watching shows how."
    )
