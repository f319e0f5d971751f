"""The report on best play, seat by seat."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from cardstats import plot
from cardstats.best_play._equilibrium import best_responses, equilibrium
from cardstats.best_play.results import rates_of
from cardstats.best_play.rules_of_thumb import scope, strategy_in_words
from cardstats.errors import BadValue
from cardstats.games.chase_the_ace.rules import ChaseTheAce
from cardstats.games.chase_the_ace.strategies import Strategy
from cardstats.reports.blocks import Chart, Heading, Paragraph, Report
from cardstats.results.seats import Seats

CHART = "strategy"


def equilibrium_report(game: ChaseTheAce) -> tuple[object, Report]:
    """Find how each seat plays when all play their best. Return that, and its report."""
    found = equilibrium(game)
    chances, played = rates_of(found.chances).tolist(), found.game
    return found, [
        Heading(f"{replace(game, strategy=None)}, when every seat plays its best"),
        *_by_seat(game, zip(found.advice, chances, found.gains, strict=True)),
        Heading("How good is it?"),
        Paragraph(found.sentence),
        _what_watching_gains(played, chances),
        _chart(played),
    ]


def responses_report(game: ChaseTheAce) -> tuple[object, Report]:
    """Do the same for each seat's best play when the others keep to the game's strategy."""
    responses = best_responses(game, watching=False)
    tables = [response.game.swap_table[seat] for seat, response in enumerate(responses)]
    return {"responses": responses}, [
        Heading(f"{replace(game, strategy=None)}, when one seat alone plays its best"),
        *_by_seat(game, [(each.advice, each.probability, each.gain) for each in responses]),
        Heading("How good is it?"),
        Paragraph(scope(game, watching=False)),
        _what_watching_gains(game, [each.probability for each in responses]),
        _chart(replace(game, strategy=Strategy(tables))),
    ]


def _chart(game: ChaseTheAce) -> Chart:
    # `plot.strategy` is looked up only if the chart is drawn, since that imports matplotlib.
    return Chart(lambda ax: plot.strategy(game, ax=ax), CHART)


def _by_seat(game: ChaseTheAce, seats: Iterable[tuple[str, float, float]]) -> Report:
    report: Report = [Paragraph(f"Gains are over the rule to {strategy_in_words(game)}.")]
    for seat, (advice, chance, gain) in enumerate(seats):
        saved = f"{100 * gain:.3f} points less than" if round(gain, 5) else "the same as"
        text = f"{advice}. Loses {chance:.3%} of hands, {saved} by that rule."
        report.append(Paragraph(text, lead=f"seat {Seats.numbered(game.players).label(seat)}"))
    return report


def _what_watching_gains(others: ChaseTheAce, unwatched: Sequence[float]) -> Paragraph:
    try:
        watchers = best_responses(others, watching=True)
    except BadValue as out_of_reach:
        return Paragraph(f"What watching the table would gain is not known: {out_of_reach}.")
    gains = [max(0, old - new.probability) for old, new in zip(unwatched, watchers, strict=True)]
    return Paragraph(
        f"A player who also watched the table would gain up to {100 * max(gains):.2f} points more, "
        f"and the seats {100 * sum(gains):.2f} in all. --watching shows how."
    )
