"""One call of every kind of figure, and the results that they draw."""

from functools import partial

import cardstats as cs
from benchmarks.own_games import choosing
from cardstats.plot._caption import captions_of
from tests.stats.test_seat_effect import NIGHT

GAME = cs.ChaseTheAce(5)
TALLY, EXACT = cs.simulate(GAME, 2000, rng=1), cs.solve(GAME, joint=True)
RATES = cs.sweep({"stated": [cs.ChaseTheAce(n) for n in range(2, 9)]})
FIT, GAPS = cs.stats.fit(TALLY, EXACT), cs.convergence(GAME, -1, 0, 1e5, rng=1)
JOURNEYS, FINALS = cs.bubbling(GAME), cs.final_cards(GAME)
LE_HER = cs.equilibrium(cs.ChaseTheAce.le_her())
OWN_PLAY = cs.equilibrium(cs.OwnGame(choosing, 2, deck=cs.Deck(5)))
CHANGES = cs.contrast(GAME, cs.ChaseTheAce.cuckoo(5), 1e4, rng=1)
TOURNAMENT = cs.tournament(GAME, {f"up to {n}": cs.Threshold(n) for n in (3, 5, 7)})
OLD_MAID = cs.simulate(cs.OldMaid(), 1e4, rng=1)
REPLAY = cs.replay(cs.ChaseTheAce(6), 1, 9)

FIGURES = {
    "hand": partial(cs.plot.hand, REPLAY),
    "seats": partial(cs.plot.seats, TALLY, exact=EXACT),
    "bars": partial(cs.plot.seats, TALLY, bars=True),
    "several": partial(cs.plot.seats, {"simulated": TALLY, "solved": EXACT}),
    "games": partial(cs.plot.seats, NIGHT),
    "round_table": partial(cs.plot.round_table, EXACT),
    "convergence": partial(cs.plot.convergence, GAPS, exact=EXACT),
    "power": partial(cs.plot.power, EXACT, -1, 0),
    "residuals": partial(cs.plot.residuals, FIT),
    "sweep": partial(cs.plot.sweep, RATES),
    "rules": partial(cs.plot.sweep, cs.sweep({"stated": GAME, "cuckoo": cs.ChaseTheAce.cuckoo(5)})),
    "gaps": partial(cs.plot.gaps, RATES),
    "worst_seats": partial(cs.plot.worst_seats, RATES),
    "seat_map": partial(cs.plot.seat_map, RATES),
    "bubbling": partial(cs.plot.bubbling, JOURNEYS),
    "final_cards": partial(cs.plot.final_cards, FINALS),
    "strategy": partial(cs.plot.strategy, LE_HER),
    "own_strategy": partial(cs.plot.strategy, OWN_PLAY),
    "night": partial(cs.plot.night, NIGHT),
    "contrast": partial(cs.plot.contrast, CHANGES),
    "tournament": partial(cs.plot.tournament, TOURNAMENT),
    "lengths": partial(cs.plot.lengths, OLD_MAID),
}


def words(texts):
    return [" ".join(text.get_text().split()) for text in texts]


def labels(ax):
    """Return the labels at the ends of the lines."""
    return words(text for _, text, _ in captions_of(ax).ends)


def subtitle(ax):
    return captions_of(ax).subtitle.get_text()


def footer(ax):
    return captions_of(ax).footer.get_text()


def picked_out(ax):
    return words(label for label in ax.get_xticklabels() if label.get_fontweight() == "bold")


def legend(ax):
    return words(ax.get_legend().get_texts())
