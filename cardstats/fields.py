"""Declaring a field once. Its check, option, `repr`, saved form and words all follow.

`about` is a sentence for the option's help. `phrase` goes into the game's description, and so into
subtitles, whenever the field is not at its default. It is a string, or a function of the value.
"""

from collections.abc import Callable, Mapping
from dataclasses import MISSING, Field, field, fields
from functools import partial
from typing import Any

from cardstats import checks

Phrase = str | Callable[[Any], str | None] | None


def words(text: str) -> list[str]:
    """Read a list that is parted by commas or spaces."""
    return text.replace(",", " ").split()


def checked(
    about: str,
    check: Callable[[str, Any], Any],
    default: Any = None,
    phrase: Phrase = None,
    compare: bool = True,
    **option: Any,
) -> Any:
    """Declare a field with a check. Its `option` may have an `example` and a way to `parse` it."""
    metadata = {"check": check, "about": about, "phrase": phrase, **option}
    return field(default=default, compare=compare, metadata=metadata)


def flag(about: str, default: bool = False, **options: Any) -> Any:
    """Declare a field that is true or false."""
    return checked(about, checks.flag, default, **options)


def whole(about: str, default: Any, low: int, high: int, **options: Any) -> Any:
    """Declare a field that is a whole number within limits."""
    return checked(about, partial(checks.whole, low=low, high=high), default, **options)


def choice(
    about: str, *choices: str, spellings: Mapping[str, str] | None = None, phrase: Phrase = None
) -> Any:
    """Declare a field that is one of some words, by default the first."""

    def check(name: str, value: Any) -> str:
        spelled = (spellings or {}).get(value, value) if isinstance(value, str) else value
        return checks.one_of(name, spelled, choices)

    return checked(about, check, choices[0], phrase, choices=choices)


def part(kind: type) -> Any:
    """Declare a field that has declared fields of its own, such as the deck."""

    def check(name: str, value: Any) -> Any:
        checks.instance(name, value, kind)
        return value

    return field(default_factory=kind, metadata={"check": check, "part": kind})


def optional_part(kind: type) -> Any:
    """Declare a part that its game fills in and checks. Its options are those of `kind`."""
    return field(default=None, metadata={"part": kind})


def check_fields(value: Any) -> None:
    """Check each declared field of a frozen dataclass, and keep it in its plain form."""
    for each in fields(value):
        if check := each.metadata.get("check"):
            vars(value)[each.name] = check(each.name, getattr(value, each.name))


def default_of(declared: Field[Any]) -> Any:
    """Return a field's default, or MISSING if it has none."""
    return declared.default if declared.default_factory is MISSING else declared.default_factory()


def phrases(game: Any) -> list[str]:
    """List the phrase of each rule that is not at its default."""
    found = []
    for each in fields(game):
        phrase, value = each.metadata.get("phrase"), getattr(game, each.name)
        if phrase and value != default_of(each):
            found.append(phrase(value) if callable(phrase) else phrase)
    return found


def sentences(game: Any) -> list[str]:
    """List the `about` of each flag that is set."""
    return [each.metadata["about"] for each in fields(game) if getattr(game, each.name) is True]


def keywords(value: Any, **defaults: Any) -> list[str]:
    """Write ``name=value`` for each field that differs from its default, or from the one given."""
    return [
        f"{each.name}={getattr(value, each.name)!r}"
        for each in fields(value)
        if getattr(value, each.name) != defaults.get(each.name, default_of(each))
    ]


def written(value: Any, **defaults: Any) -> str:
    """Write a value as the call that makes it, with its first field and any that aren't default."""
    always = {first.name: MISSING for first in fields(value)[:1]}
    return f"{type(value).__name__}({', '.join(keywords(value, **defaults | always))})"
