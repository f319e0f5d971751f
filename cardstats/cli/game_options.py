"""A game's options, which follow from its declared fields."""

from dataclasses import fields
from typing import Any

import click

from cardstats.cli.options import option, words
from cardstats.cli.out_folder import was_given
from cardstats.errors import BadValue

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
    metavar="CARD,...",
    help="A threshold for each player, by starting seat, which stays with them as the deal moves.",
)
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
    """Make a game from its options, and take those out of `given`."""
    values, by_player = {}, None
    if "strategies" in kind.__dataclass_fields__:
        by_player, keep_equal = given.pop("strategies"), given["keep_equal"]
        if by_player is not None and given["threshold"] is not None:
            raise BadValue("choose a --threshold or --strategies, not both")
        for listing in words(by_player or ""), given["lives"]:
            if isinstance(listing, list | tuple) and listing and not was_given("players"):
                given["players"] = len(listing)
    for field in fields(kind):
        if part := field.metadata.get("part"):
            values[field.name] = built(part, given)
        elif "choices" in field.metadata:
            values[field.name] = given.pop(field.name).replace("-", "_")
        elif "about" in field.metadata:
            values[field.name] = given.pop(field.name)
    if values.get("hands") and values["players"] == kind.players:  # That is, at its default.
        values["players"] = len(values["hands"])
    if values.get("names") and values["ranks"] == kind.ranks:
        values["ranks"] = len(values["names"])
    if "strategy" in kind.__dataclass_fields__:
        values["strategy"] = _threshold(
            given.pop("threshold"), given.pop("keep_equal"), values["deck"]
        )
    if by_player is not None:
        deck = values["hand"].deck
        values["strategies"] = [_threshold(card, keep_equal, deck) for card in words(by_player)]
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
