"""``advise``: keep or swap, at one turn."""

from typing import Any

import click

import cardstats as cs
from cardstats.cli.game_options import built, options_of
from cardstats.cli.options import option
from cardstats.cli.printing import JSON, show
from cardstats.errors import BadValue
from cardstats.fields import words
from cardstats.games.chase_the_ace.rules import ChaseTheAce
from cardstats.reports.blocks import Paragraph


@click.command(
    params=[
        option("--held", required=True, metavar="CARD", help="Your card, by name: 5, Q, A."),
        option(
            "--moves",
            type=words,
            default="",
            metavar="MOVE,...",
            help="What each earlier seat did: keep, swap or blocked.",
        ),
        option("--lost", metavar="CARD", help="The card just taken from you, after a swap."),
        option(
            "--kings",
            type=words,
            default="",
            metavar="SEAT,...",
            help="The seats with a king face up, from 0.",
        ),
        option(
            "--against",
            type=click.Choice(["best", "threshold"]),
            help="How the others play.  [default: their watching best, or any --threshold]",
        ),
        *options_of(ChaseTheAce),
        JSON,
    ]
)
def advise(
    held: str,
    moves: list[str],
    lost: str | None,
    kings: list[str],
    against: str | None,
    as_json: bool,
    **fields: Any,
) -> None:
    """Say whether to keep or swap a card in Chase the Ace, given what you have seen."""
    from cardstats.best_play._advise import possible_turn
    from cardstats.best_play._equilibrium import with_best_play
    from cardstats.best_play.rules_of_thumb import strategy_in_words

    told = fields["threshold"] is not None or fields["keep_equal"]
    game = built(ChaseTheAce, fields)
    if not all(seat.removeprefix("-").isdecimal() for seat in kings):
        raise BadValue(f"--kings must list seats by number, such as 0,4, not {','.join(kings)}")
    moves = [move.lower() for move in moves]
    turn = possible_turn(game, held, moves, lost, list(map(int, kings)))  # Before any long work.
    others = f"The others {strategy_in_words(game)}."
    if against == "best" or not (against or told):
        game, others = with_best_play(game, watching=True), "The others watch, and play their best."
    advice = cs.advise(game, turn.held, moves=turn.moves, lost=turn.lost, kings=turn.kings)
    show(advice, [Paragraph(f"{advice} {others}")], as_json)
