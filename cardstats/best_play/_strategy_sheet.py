"""`strategy_sheet`: best play among watchers, cut down to what a person can use at the table."""

import textwrap
from dataclasses import dataclass, field, replace
from math import floor

import numpy as np
import pandas as pd
from tabulate import tabulate

from cardstats import checks
from cardstats.best_play._equilibrium import with_best_play
from cardstats.best_play.rules_of_thumb import (
    EQUAL,
    HIGHER,
    STOPPED,
    Limits,
    Situations,
    stopping,
    strategy_in_words,
)
from cardstats.best_play.search import GOAL
from cardstats.best_play.trembling_hand import regrets
from cardstats.engines.chase_the_ace.solvers.move_values import HandDecisions
from cardstats.games.chase_the_ace.rules import ChaseTheAce
from cardstats.games.chase_the_ace.strategies import strategy_over
from cardstats.games.chase_the_ace.strategy_table import StrategyTable
from cardstats.games.chase_the_ace.turn import SWAP
from cardstats.games.knockout import Knockout
from cardstats.results.display import as_html
from cardstats.stats.verdicts import Verdict

KEEPS = ("Nobody kept", "1 kept", "2 kept", "3 or more kept")
HEADINGS = ("Higher card", "Equal card", "Low card stopped", *KEEPS)
WIDTH = 100


@dataclass(frozen=True, kw_only=True, eq=False)
class StrategySheet(Verdict):
    """A few rules for each size of table, and what they give up against perfect play.

    Attributes
    ----------
    strategy : Watching
        The sheet as a strategy, for every size of table.
    players : tuple of int
        The sizes, from the largest.
    limits : tuple of tuples
        For each size, the highest rank to swap after being handed a higher card; or an equal one;
        once a low card has stopped; and otherwise if 0, 1, 2, or more have kept. It is None for a
        situation that never arises, or that the sheet does not set apart.
    given_up, most_given_up : tuple of float
        For each size, how much more often one player loses by the sheet than by perfect play: on
        average over the seats, and at the seat where it matters most.
    title, rules, cells, notes
        The sheet's words. `cells` is its table, with the headings first.
    """

    strategy: StrategyTable
    players: tuple[int, ...]
    limits: tuple[Limits, ...]
    given_up: tuple[float, ...]
    most_given_up: tuple[float, ...]
    title: str = field(repr=False)
    rules: tuple[str, ...] = field(repr=False)
    cells: tuple[tuple[str, ...], ...] = field(repr=False)
    notes: tuple[str, ...] = field(repr=False)

    def to_frame(self) -> pd.DataFrame:
        """Return the sheet's table, as it is printed."""
        headings, *rows = self.cells
        return pd.DataFrame(rows, columns=headings).set_index(headings[0])

    def __str__(self) -> str:
        rules = [
            textwrap.fill(f"{number}. {rule}", WIDTH, subsequent_indent="   ")
            for number, rule in enumerate(self.rules, 1)
        ]
        headings = [textwrap.fill(heading, 9) for heading in self.cells[0]]
        table = tabulate(self.cells[1:], headings, disable_numparse=True, stralign="right")
        notes = [textwrap.fill(note, WIDTH) for note in self.notes]
        opening = f"{self.title}\n{textwrap.fill(self.sentence, WIDTH)}"
        return "\n\n".join([opening, "\n".join(rules), table, "\n".join(notes)])

    def _repr_html_(self) -> str:
        rules = [f"{number}. {rule}" for number, rule in enumerate(self.rules, 1)]
        table = tabulate(self.cells[1:], self.cells[0], "html", disable_numparse=True)
        return as_html([f"{self.title}. {self.sentence}", *rules, *self.notes], table)


def strategy_sheet(game: ChaseTheAce, *, against: str = "best") -> StrategySheet:
    """Find a few short rules for watching players, at each size from the game's table down to two.

    Parameters
    ----------
    game : ChaseTheAce
        For at most 10 players.
    against : {"best", "strategy"}, default "best"
        Whether the others play their watching best, or keep to the game's strategy.

    Returns
    -------
    StrategySheet
        Print it, or draw it with `plot.sheet`.

    Examples
    --------
    >>> import cardstats as cs
    >>> cs.strategy_sheet(cs.ChaseTheAce(3)).players
    (3, 2)
    """
    checks.instance("game", game, ChaseTheAce)
    against_best = checks.one_of("against", against, ("best", "strategy")) == "best"
    limits, tables, given_up = {}, {}, {}
    # Refuse a game that is out of reach by its own name.
    HandDecisions(game, watching=True, searched=against_best)
    whole = Knockout(replace(game, strategy=None) if against_best else game)
    whole = with_best_play(whole, watching=True) if against_best else whole
    for size, hand in reversed(whole.hands.items()):
        decisions = HandDecisions(hand, watching=True)
        losses, situations = decisions.losses(decisions.table_of(hand)), Situations(decisions)
        limits[size] = situations.best_limits(losses)
        table = situations.table([limits[size]] * size)
        tables[decisions.sets] = decisions.as_grid(table[SWAP])
        given_up[size] = np.bincount(decisions.seats, regrets(table, losses, decisions.legal))

    by_situation = list(zip(*limits.values(), strict=True))
    # Under most rules a higher card is simply kept, and needs no column.
    shown = [n for n, each in enumerate(by_situation) if any(each) or (n >= STOPPED and 0 in each)]
    cells = [("Players", *(HEADINGS[n] for n in shown))]
    for size, row in limits.items():
        cells.append((str(size), *(_limit_in_words(game, row[n]) for n in shown)))
    reading = (
        "Each card in the table means: swap this card or lower. Use the row for the players who "
        "are still in."
    )
    if any(row[n] is None for row in limits.values() for n in shown):
        reading += " A dash is a case that never arises."
    others = "play perfectly" if against_best else strategy_in_words(game)
    names = " ".join(map(game.deck.name, range(1, game.deck.ranks + 1)))
    pack = f"For a pack of {game.deck.size} cards, ranked {names} from the lowest."
    return StrategySheet(
        strategy=strategy_over(tables),
        players=tuple(limits),
        limits=tuple(limits.values()),
        given_up=tuple(float(each.mean()) for each in given_up.values()),
        most_given_up=tuple(float(each.max()) for each in given_up.values()),
        title="Chase the Ace: when to swap",
        sentence=" ".join([pack, *game.house_rules]),
        rules=_rules(game, by_situation),
        cells=tuple(cells),
        notes=(reading, _cost(max(each.max() for each in given_up.values()), others)),
    )


def _cost(most: float, others: str) -> str:
    """Say what the sheet gives up, at the seat and the size of table where that is greatest."""
    if most <= GOAL:
        return f"If the others {others}, no strategy does better than this sheet."
    return (
        f"If the others {others}, you lose at most one hand in {floor(1 / most):,} more by "
        "this sheet than by perfect play."
    )


def _limit_in_words(game: ChaseTheAce, limit: int | None) -> str:
    return "-" if limit is None else game.deck.name(limit) if limit else "never"


def _rules(game: ChaseTheAce, by_situation: list[tuple[int | None, ...]]) -> tuple[str, ...]:
    rules = []
    for situation, compares in (HIGHER, "beats"), (EQUAL, "equals"):
        limits, column = by_situation[situation], HEADINGS[situation]
        choice = f'swap up to the card under "{column}"' if any(limits) else "keep it"
        if set(limits) != {None}:
            rules.append(f"If you were just handed a card that {compares} the one taken, {choice}.")
    column = HEADINGS[STOPPED]
    forced = ", even if a face-up card left them no choice" if game.kings_shown else ""
    if set(by_situation[STOPPED]) != {None}:
        choice = f'swap up to the card under "{column}"'
        rules.append(f"Otherwise, if a low card has stopped, {choice}. {stopping(game)}")
    return (
        *rules,
        f"Otherwise count those who have kept{forced}, and swap up to the card in that column.",
    )
