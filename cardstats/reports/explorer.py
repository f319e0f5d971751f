"""A page on which a reader can play with Chase the Ace.

Every number, hand and verdict is worked out here, for every setting of the page's controls. The
script in ``explorer_page`` only looks them up and draws them, so it knows no rule of the game.
"""

import base64
import gzip
import json
from dataclasses import replace
from html import escape
from importlib.resources import files
from itertools import product
from string import Template
from typing import Any, cast

import numpy as np

from cardstats import __version__
from cardstats.best_play._equilibrium import with_best_play
from cardstats.cards import Deck, said
from cardstats.experiments._simulate import simulate
from cardstats.experiments._solve import solve
from cardstats.games.chase_the_ace.replay import HandReplay, Move
from cardstats.games.chase_the_ace.rules import ChaseTheAce
from cardstats.games.chase_the_ace.strategies import Threshold
from cardstats.progress import progress_bar
from cardstats.results.runs import whole_seed
from cardstats.results.wording import listed
from cardstats.stats.confidence_sequences import anytime_interval
from cardstats.threads import cores, thread_pool

DECK = Deck()
POSTS_THRESHOLD = 7
# `pairs_cancel` and `deck_king_loses` are left out, as their best play takes too long.
HOUSE_RULES: dict[str, dict[str, Any]] = {
    "None": {},
    "Held kings block": {"king_blocks": True},
    "All kings block": {"king_blocks": True, "deck_king_blocks": True},
    "Earliest seat loses ties": {"ties": "first"},
}
THRESHOLDS = range(DECK.ranks + 1)
HANDS_SHOWN = 12
RUN_LENGTHS = [step * 10**power for power in range(1, 6) for step in (10, 15, 20, 30, 50, 70)]
RUN_LENGTHS.append(10**7)
ALPHA = 0.05
EQUAL_WITHIN = 1e-9  # Chances that differ by less than this differ only by rounding.
MOST_THREADS = 2  # Best play for ten needs about 700 MB on each.


def explorer_page(players: int, seed: int) -> str:
    """Make the page, for tables of 2 to `players`. It opens on the largest."""
    seed = whole_seed(seed)
    game = ChaseTheAce(players, strategy=Threshold(POSTS_THRESHOLD))
    chances = solve(game).probabilities
    content = {
        "thresholds": [_threshold_name(rank) for rank in THRESHOLDS],
        "run": _run(game, chances, seed),
        "tables": _tables(players, seed),
    }
    # The hands repeat one another's sentences, so they pack to a small part of their size.
    packed = gzip.compress(json.dumps(content, separators=(",", ":")).encode(), mtime=0)
    parts = files(__package__) / "explorer_page"
    return Template((parts / "page.html").read_text("utf-8")).substitute(
        style=(parts / "style.css").read_text("utf-8"),
        script=(parts / "script.js").read_text("utf-8"),
        content=base64.b64encode(packed).decode(),
        answer=escape(_verdict(chances)),
        rules="".join(f"<option>{escape(name)}</option>" for name in HOUSE_RULES),
        players=players,
        threshold=POSTS_THRESHOLD,
        highest_threshold=THRESHOLDS[-1],
        last_look=len(RUN_LENGTHS) - 1,
        rival=players - 2,
        seed=seed,
        version=__version__,
    )


def _tables(most_players: int, seed: int) -> dict[str, Any]:
    """Work out every setting, under the key "players/house rule/threshold or best"."""
    # The largest tables come first, so that no thread is left with a long job at the end.
    sizes = range(most_players, 1, -1)
    settings = list(product(sizes, range(len(HOUSE_RULES)), ["best", *THRESHOLDS]))
    with thread_pool(min(cores(), MOST_THREADS)) as pool:
        found = pool.map(lambda setting: _table(_game(*setting), seed), settings)
        tables = list(progress_bar(None, iterable=found, total=len(settings), unit=" tables"))
    return {"/".join(map(str, key)): table for key, table in zip(settings, tables, strict=True)}


def _game(players: int, rule: int, threshold: Any) -> ChaseTheAce:
    game = ChaseTheAce(players, **list(HOUSE_RULES.values())[rule])
    if threshold == "best":
        return with_best_play(game, watching=False)
    return replace(game, strategy=Threshold(threshold))


def _table(game: ChaseTheAce, seed: int) -> dict[str, Any]:
    chances = solve(game, progress=False).probabilities
    return {
        "seats": [_seat_label(seat, game.players) for seat in range(game.players)],
        "chances": [_percent(chance) for chance in chances],
        "fair": _percent(chances.mean()),
        "worst": _seats_at(chances.max(), chances) if np.ptp(chances) > EQUAL_WITHIN else [],
        "verdict": _verdict(chances),
        "hands": [_steps(cast(HandReplay, hand)) for hand in game.replays(seed, 0, HANDS_SHOWN)],
    }


def _percent(chance: float) -> float:
    return round(100 * float(chance), 2)


def _seats_at(chance: float, chances: np.ndarray) -> list[int]:
    return np.flatnonzero(abs(chances - chance) <= EQUAL_WITHIN).tolist()


def _verdict(chances: np.ndarray) -> str:
    """Say which seats lose most and least, and how the dealer fares."""
    players, highest, lowest = len(chances), chances.max(), chances.min()
    if highest - lowest <= EQUAL_WITHIN:
        return f"Every seat is alike, and loses {highest:.2%} of hands."
    worst, best = _seats_at(highest, chances), _seats_at(lowest, chances)
    verdict = (
        f"The worst off is {_seat_names(worst, players, 'or')}, who loses {highest:.2%} of hands. "
        f"The best off is {_seat_names(best, players, 'or')}, at {lowest:.2%}."
    )
    if players - 1 not in worst + best:
        verdict += f" The dealer loses {chances[-1]:.2%}."
    return verdict


def _seat_label(seat: int, players: int) -> str:
    return "Dealer" if seat == players - 1 else f"Seat {seat}"


def _seat_names(seats: Any, players: int, joiner: str = "and") -> str:
    return listed(["the dealer" if s == players - 1 else f"seat {s}" for s in seats], joiner)


def _threshold_name(rank: int) -> str:
    if rank == THRESHOLDS[0]:
        return "nothing"
    if rank == THRESHOLDS[-1]:
        return "any card"
    return "only an ace" if rank == 1 else f"{_card(rank)} or lower"


def _card(rank: int) -> str:
    return said(DECK.name(rank))


def _steps(hand: HandReplay) -> list[dict[str, Any]]:
    """Tell a hand as the deal, each turn and the showdown.

    A step has the cards as they then lie, ending with the top of the pack, and the places to mark.
    """
    players, cards = len(hand.final), list(hand.dealt)

    def step(says: str, marked: list[int]) -> dict[str, Any]:
        names = [DECK.name(card) for card in cards]
        return {"cards": names, "marked": marked, "says": says[0].upper() + says[1:]}

    steps = [step("Each player is dealt one card. You can see them all, but they cannot.", [])]
    for seat, move in enumerate(hand.moves):
        if move.name == "swap":
            cards[seat], cards[seat + 1] = cards[seat + 1], cards[seat]
        marked = [seat] if move.name == "keep" else [seat, seat + 1]
        steps.append(step(_turn(move, seat, players), marked))
    losers = _seat_names(hand.seats, players)
    verb = "loses" if len(hand.seats) == 1 else "lose"
    showdown = f"{losers} {verb}, with {_card(hand.final[hand.seats[0]])}."
    return [*steps, step(showdown, list(hand.seats))]


def _turn(move: Move, seat: int, players: int) -> str:
    holds = f"holds {_card(move.held)}"
    if move.lost:
        holds = f"has been handed {_card(move.held)} for {_card(move.lost)}"
    opening = f"{_seat_names([seat], players)} {holds}"
    if move.found is None:
        return f"{opening}, and keeps it."
    neighbour = "the pack" if seat == players - 1 else _seat_names([seat + 1], players)
    if move.blocked:
        return f"{opening}, and tries to swap with {neighbour}, but {_card(move.found)} blocks it."
    return f"{opening}, and swaps it with {neighbour} for {_card(move.found)}."


def _run(game: ChaseTheAce, chances: np.ndarray, seed: int) -> dict[str, Any]:
    """Follow the second-to-last seat's rate minus the dealer's through one run, in points."""
    rival, dealer = game.players - 2, game.players - 1
    looks = []
    for hands in RUN_LENGTHS:
        tally = simulate(game, hands, rng=seed, progress=False)
        gap = 100 * float(tally.rates[rival] - tally.rates[dealer])
        low, high = (100 * limit for limit in anytime_interval(tally, rival, dealer, ALPHA))
        if low <= 0 <= high:
            verdict = "Too soon to tell."
        else:
            verdict = f"Seat {rival} is worse off." if low > 0 else "The dealer is worse off."
        says = (
            f"Seat {rival} has lost {tally.counts[rival]:,} hands and the dealer "
            f"{tally.counts[dealer]:,}. The gap is {gap:+.2f} points, and the true gap could be "
            f"anywhere from {low:+.2f} to {high:+.2f}."
        )
        limits = {"gap": round(gap, 4), "low": round(low, 4), "high": round(high, 4)}
        looks.append({"hands": hands, **limits, "verdict": verdict, "says": says})
    return {"exact": _percent(chances[rival] - chances[dealer]), "looks": looks}
