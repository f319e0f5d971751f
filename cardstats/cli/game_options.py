"""A game's options, which follow from its declared fields."""

from dataclasses import fields
from typing import Any

import click

from cardstats.cli.options import option, was_given
from cardstats.errors import BadValue
from cardstats.fields import words

# A strategy is not a declared field, and on the command line it is always a threshold.
STRATEGY = [
    option(
        "--threshold",
        metavar="CARD[,...]",
        help="Swap this card or lower, or 0 for none; or one for each seat.  [default: the middle "
        "rank, 7]",
    ),
    option("--keep-equal", is_flag=True, help="Keep a card equal to the one just lost."),
]
STRATEGIES = option(
    "--strategies",
    type=words,
    metavar="CARD,...",
    help="A threshold for each player, by starting seat, which stays with them as the deal moves.",
)
# Each of these options is a list, whose length is the default for another.
SIZED_BY = {"strategies": "players", "lives": "players", "hands": "players", "names": "ranks"}
BEST_PLAY = [
    option("--best-play", is_flag=True, help="All play their best, going by their own cards."),
    option("--watching", is_flag=True, help="All play their best, and watch the table."),
]


def options_of(kind: Any) -> list[click.Option]:
    """Make an option for each field of a game, and of its parts."""
    options = []
    for field in fields(kind):
        name, about = f"--{field.name.replace('_', '-')}", field.metadata.get("about", "")
        if part := field.metadata.get("part"):
            options += options_of(part)
        elif field.name == "strategy":
            options += STRATEGY
        elif field.name == "strategies":
            options.append(STRATEGIES)
        elif isinstance(field.default, bool):
            names = f"{name}/--no-{name[2:]}" if field.default else name
            options.append(option(names, is_flag=True, default=field.default, help=about))
        elif about:
            shown = "|".join(field.metadata.get("choices", ())) or field.metadata.get("example")
            parse = field.metadata.get("parse")
            options.append(
                option(name, default=field.default, type=parse, metavar=shown, help=about)
            )
    return options


def built(kind: Any, given: dict[str, Any]) -> Any:
    """Make a game from the options that were `given`."""
    for listing, size in SIZED_BY.items():
        if isinstance(given.get(listing), list | tuple) and given[listing] and not was_given(size):
            given[size] = len(given[listing])
    values: dict[str, Any] = {}
    for field in fields(kind):
        if part := field.metadata.get("part"):
            values[field.name] = built(part, given)
        elif "choices" in field.metadata:
            values[field.name] = given[field.name].replace("-", "_")
        elif "about" in field.metadata:
            values[field.name] = given[field.name]
    if "strategy" in kind.__dataclass_fields__:
        values["strategy"] = _threshold(given["threshold"], given["keep_equal"], values["deck"])
    if "strategies" in kind.__dataclass_fields__ and (cards := given["strategies"]) is not None:
        if given["threshold"] is not None:
            raise BadValue("choose a --threshold or --strategies, not both")
        deck = values["hand"].deck
        values["strategies"] = [_threshold(card, given["keep_equal"], deck) for card in cards]
    return kind(**values)


def _threshold(ranks: str | None, keep_equal: bool, deck: Any) -> Any:
    from cardstats.games.chase_the_ace.strategies import Threshold, middle_threshold

    if ranks is None:
        return Threshold(middle_threshold(deck).rank, keep_equal)
    by_seat = [
        deck.rank_of(card, "threshold") if card != "0" or deck.find(card) else 0
        for card in words(ranks) or [ranks]
    ]
    return Threshold(by_seat if len(by_seat) > 1 else by_seat[0], keep_equal)
