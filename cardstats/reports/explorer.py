"""A page on which a reader can play with Chase the Ace.

Every number, move and verdict is worked out here, for every setting of the page's controls. The
script in ``explorer_page`` looks them up, draws them and narrates the hands. It decides nothing.
"""

import json
from collections.abc import Callable
from importlib.resources import files
from itertools import product
from string import Template
from typing import Any, cast

import numpy as np

from cardstats import __version__
from cardstats.best_play import cache
from cardstats.best_play._equilibrium import with_best_play
from cardstats.best_play.rules_of_thumb import card_in_words, up_to
from cardstats.cards import Deck
from cardstats.experiments._simulate import simulate
from cardstats.experiments._solve import solve
from cardstats.games.chase_the_ace.rules import ChaseTheAce
from cardstats.games.chase_the_ace.strategies import Threshold
from cardstats.games.chase_the_ace.turn import Turn
from cardstats.io.saved_runs import as_record
from cardstats.progress import progress_bar
from cardstats.results.hand_replay import HandReplay
from cardstats.results.runs import whole_seed
from cardstats.results.wording import listed
from cardstats.stats.confidence_sequences import anytime_interval
from cardstats.threads import in_threads

DECK = Deck()
SAID = {rank: card_in_words(DECK, rank) for rank in range(1, DECK.ranks + 1)}
THRESHOLDS = range(DECK.ranks + 1)
POSTS_THRESHOLD = 7
# `pairs_cancel` and `deck_king_loses` are left out, as their best play takes too long.
HOUSE_RULES: dict[str, dict[str, Any]] = {
    "None": {},
    "Held kings block": {"king_blocks": True},
    "All kings block": {"king_blocks": True, "deck_king_blocks": True},
    "Earliest seat loses ties": {"ties": "first"},
}
HANDS_SHOWN = 12
RUN_LENGTHS = [step * 10**power for power in range(1, 6) for step in (10, 15, 20, 30, 50, 70)]
RUN_LENGTHS.append(10**7)
ALPHA = 0.05
EQUAL_WITHIN = 1e-9  # Chances that differ by less than this differ only by rounding.
MOST_THREADS = 2  # Each needs memory of its own, and more would mostly wait for the GIL.


def explorer_page(players: int, seed: int) -> str:
    """Make the page, for tables of 2 to `players`. It opens on the largest."""
    seed = whole_seed(seed)
    game = ChaseTheAce(players, strategy=Threshold(POSTS_THRESHOLD))
    chances = solve(game).probabilities
    settings = list(product(["best", *THRESHOLDS], HOUSE_RULES))  # The slowest come first.
    found = in_threads(
        lambda pair: _setting(pair[0], pair[1], players, seed), settings, MOST_THREADS
    )
    shown = progress_bar(None, iterable=found, total=len(settings), unit=" settings")
    by_setting = {f"{r}/{play}": each for (play, r), each in zip(settings, shown, strict=True)}
    content = {
        "cards": {rank: {"face": DECK.name(rank), "said": said} for rank, said in SAID.items()},
        # Rules and strategies never change the cards that a seed deals.
        "deals": {
            size: [hand.dealt for hand in _hands(ChaseTheAce(size), seed)]
            for size in range(2, players + 1)
        },
        "settings": by_setting,
        "run": _run(game, chances, seed),
    }
    worse_still = f"The player just before the dealer does worse still, at {chances[-2]:.2%}."
    parts = files(__package__) / "explorer_page"
    return Template((parts / "page.html").read_text("utf-8")).substitute(
        style=(parts / "style.css").read_text("utf-8"),
        script=(parts / "script.js").read_text("utf-8"),
        content=json.dumps(content, separators=(",", ":")),
        answer="Yes: the dealer is cursed." if _is_cursed(chances) else "The dealer is not cursed.",
        dealer=f"{chances[-1]:.2%}",
        first=f"{chances[0]:.2%}",
        worse_still=worse_still if _dealer_beats_seat_before(chances) else "",
        by_size=by_setting[f"None/{POSTS_THRESHOLD}"]["bySize"],
        rules="".join(f"<option>{name}</option>" for name in HOUSE_RULES),
        players=players,
        threshold=POSTS_THRESHOLD,
        highest_threshold=THRESHOLDS[-1],
        last_look=len(RUN_LENGTHS) - 1,
        rival=players - 2,
        seed=seed,
        version=__version__,
    )


def _setting(play: Any, rule: str, most_players: int, seed: int) -> dict[str, Any]:
    """Work out every size of table, for one house rule and one way of playing."""
    games = [_game(players, rule, play) for players in range(2, most_players + 1)]
    by_size = cache.kept(
        ["chances", *map(as_record, games)],
        lambda: [solve(game, progress=False).probabilities.tolist() for game in games],
        lambda entry: {len(chances): np.array(chances) for chances in entry},
    )
    cursed = _when(_is_cursed, "cursed", by_size)
    worse = _when(_dealer_beats_seat_before, "worse off than the dealer", by_size)
    return {
        "houseRules": games[0].house_rules,
        "bySize": f"the dealer is {cursed}, and the seat before is {worse}.",
        "tables": {game.players: _table(game, by_size[game.players], seed) for game in games},
    }


def _game(players: int, rule: str, play: Any) -> ChaseTheAce:
    if play == "best":
        return with_best_play(ChaseTheAce(players, **HOUSE_RULES[rule]), watching=False)
    return ChaseTheAce(players, strategy=Threshold(play), **HOUSE_RULES[rule])


def _table(game: ChaseTheAce, chances: np.ndarray, seed: int) -> dict[str, Any]:
    return {
        "chances": [_percent(chance) for chance in chances],
        "fair": _percent(chances.mean()),
        "losersPerHand": round(float(chances.sum()), 3),
        "worst": _seats_at(chances.max(), chances) if np.ptp(chances) > EQUAL_WITHIN else [],
        "verdict": _verdict(chances),
        "seatRules": list(map(_seat_rule, game.swap_table[:, 0])),
        "keepsEqual": not game.strategy_table(Turn(game.players, seat=1, held=1, lost=1)),
        # A hand is the initial of each seat's move ("keep", "swap" or "blocked"), and who lost.
        "hands": [("".join(m.name[0] for m in h.moves), h.seats) for h in _hands(game, seed)],
    }


def _hands(game: ChaseTheAce, seed: int) -> list[HandReplay]:
    return cast(list[HandReplay], list(game.replays(seed, 0, HANDS_SHOWN)))


def _seat_rule(swap_chances: np.ndarray) -> str:
    """Say what a seat does with the card that it was dealt, given its chance for each rank."""
    always = int(np.sum(swap_chances == 1))
    sometimes = [f"{p:.1%} of the time {SAID[r]}" for r, p in enumerate(swap_chances, 1) if p % 1]
    return ", and ".join([up_to(DECK, always), *sometimes])


def _percent(chance: float) -> float:
    return round(100 * float(chance), 2)


def _seats_at(chance: float, chances: np.ndarray) -> list[int]:
    return np.flatnonzero(abs(chances - chance) <= EQUAL_WITHIN).tolist()


def _is_cursed(chances: np.ndarray) -> bool:
    return chances[-1] > chances.mean() + EQUAL_WITHIN


def _dealer_beats_seat_before(chances: np.ndarray) -> bool:
    return chances[-2] > chances[-1] + EQUAL_WITHIN


def _when(holds: Callable[[Any], bool], finding: str, by_size: dict[int, np.ndarray]) -> str:
    """Say at which sizes of table a finding holds."""
    sizes = [size for size, chances in by_size.items() if holds(chances)]
    if len(sizes) in (0, len(by_size)):
        return f"{'always' if sizes else 'never'} {finding}"
    if len(sizes) > 2 and sizes[-1] - sizes[0] == len(sizes) - 1:
        return f"{finding} with {sizes[0]} to {sizes[-1]} players"
    return f"{finding} with {listed(list(map(str, sizes)), 'or')} players"


def _verdict(chances: np.ndarray) -> str:
    """Say how the dealer fares, and which seats lose most and least."""
    dealer, highest, lowest = len(chances) - 1, chances.max(), chances.min()
    verdict = "The dealer is cursed." if _is_cursed(chances) else "The dealer is not cursed."
    if highest - lowest <= EQUAL_WITHIN:
        return f"{verdict} Every seat is alike, and loses {highest:.2%} of hands."
    for which, chance in ("worst", highest), ("best", lowest):
        seats = ["the dealer" if s == dealer else f"seat {s}" for s in _seats_at(chance, chances)]
        verdict += f" The {which} off is {listed(seats, 'or')}, who loses {chance:.2%} of hands."
    return verdict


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
