"""`equilibrium` and `best_response`: check what was asked, have it searched for, and word it."""

from dataclasses import replace
from typing import Any

from cardstats import checks
from cardstats.best_play import built_in
from cardstats.best_play.results import BestResponse, Equilibrium, Found
from cardstats.best_play.search import GOAL
from cardstats.errors import BadValue
from cardstats.games.chase_the_ace.rules import ChaseTheAce
from cardstats.games.knockout import Knockout
from cardstats.games.own.game import OwnGame
from cardstats.games.playable import check_game
from cardstats.results.seats import Seats
from cardstats.results.wording import EVENTS

ROUNDS = 60
NEAR_ENOUGH = 1e-6  # To be played as the best.


def equilibrium(
    game: ChaseTheAce | OwnGame | Knockout,
    trials: float | None = None,
    rng: Any = None,
    *,
    watching: bool = False,
    max_rounds: int = ROUNDS,
    progress: bool | None = None,
) -> Equilibrium:
    """Work out a strategy, mixed if need be, that no seat can improve on alone.

    A game may have several equilibria. This finds one, starting from the game's own strategy.

    Parameters
    ----------
    game : ChaseTheAce, OwnGame or Knockout
        In an `OwnGame`, each seat must call ``chance.choose`` at most once in a trial.
        For a `Knockout`, the strategy covers every size of table that the game passes through. It
        is best for each hand, which need not be best for the whole game.
    trials : int, optional
        For an `OwnGame`: sample about this many, at each size of table. Without it the answer is
        exact if the game's paths can be listed, and is otherwise sampled.
    rng
        As for `simulate`, if the game is sampled.
    watching : bool, default False
        Let players use the moves and kings that they see, and not only their own cards.
    max_rounds : int, default 60
        Give up after this many rounds of improvement, and return the best found. A sampled
        search shares its trials among just this many.
    progress : bool, optional
        As for `simulate`.

    Returns
    -------
    Equilibrium

    Examples
    --------
    >>> import cardstats as cs
    >>> found = cs.equilibrium(cs.ChaseTheAce.le_her())
    >>> found.strategy.tables[2][:, 0, 5:9].round(6)
    array([[1.   , 0.375, 0.   , 0.   ],
           [1.   , 1.   , 0.625, 0.   ]])

    In a game of your own, seat 0 hides a coin in one hand and seat 1 guesses which:

    >>> def hiding(chance):
    ...     return int(chance.choose(0, ()) == chance.choose(1, ()))
    >>> cs.equilibrium(cs.OwnGame(hiding, players=2, event="wins")).strategy(0, ())
    0.5
    """
    rounds = checks.whole("max_rounds", max_rounds, 1, 10_000)
    found = _best_play(game, None, trials, rng, watching, rounds, progress)
    assert found.chances is not None
    found.gains.flags.writeable = False
    if found.sampling:
        finding = found.sampling
    elif found.nash_conv <= GOAL:
        finding = "An equilibrium: no seat can do better by changing alone."
    else:
        finding = (
            "This is NOT an equilibrium, as the search did not converge: by changing alone, the "
            f"seats could still gain {100 * found.nash_conv:.2g} percentage points in all."
        )
    return Equilibrium(
        strategy=found.game.strategy,
        game=found.game,
        chances=found.chances,
        nash_conv=found.nash_conv,
        converged=found.nash_conv <= GOAL,
        exact=not found.sampling,
        gains=found.gains,
        advice=found.advice,
        choices=found.choices,
        sentence=f"{finding} {found.note}",
    )


def best_response(
    game: ChaseTheAce | OwnGame,
    seat: int,
    trials: float | None = None,
    rng: Any = None,
    *,
    watching: bool = False,
) -> BestResponse:
    """Work out one seat's best strategy, while the others keep to the game's.

    Parameters
    ----------
    game : ChaseTheAce or OwnGame
    seat : int
        -1 is the dealer.
    trials, rng
        As for `equilibrium`.
    watching : bool, default False
        Let the seat use the moves and kings that it sees, and not only its own cards.

    Returns
    -------
    BestResponse

    Examples
    --------
    >>> import cardstats as cs
    >>> round(cs.best_response(cs.ChaseTheAce(3), seat=1).probability, 6)
    0.372859
    """
    checks.instance("game", game, ChaseTheAce, OwnGame)
    seat = checks.seat("seat", seat, Seats.numbered(game.players).labels)
    return _response(_best_play(game, seat, trials, rng, watching), seat)


def best_responses(game: ChaseTheAce, watching: bool) -> list[BestResponse]:
    """Work out every seat's `best_response`, which costs little more than one."""
    seats = range(game.players)
    return list(map(_response, built_in.responses(game, seats, watching), seats))


def with_best_play(game: Any, watching: bool) -> Any:
    """Return the built-in game in which all play its `equilibrium`, or refuse if none is found."""
    played, nash_conv = built_in.in_equilibrium(_hands_of(game), watching, ROUNDS, None)
    if nash_conv > NEAR_ENOUGH:
        raise BadValue(f"no best play was found for {game}: nash_conv is {nash_conv:.1e}")
    return replace(game, hand=played) if isinstance(game, Knockout) else played


def _best_play(
    game: ChaseTheAce | OwnGame | Knockout,
    seat: int | None,
    trials: float | None,
    rng: Any,
    watching: bool,
    rounds: int = 1,
    progress: bool | None = None,
) -> Found:
    """Find one seat's best response, or with no `seat` an equilibrium."""
    hands, watching = _hands_of(game), checks.flag("watching", watching)
    if isinstance(hands[-1], ChaseTheAce):
        if trials is not None:
            raise BadValue(f"best play for {hands[-1]} is exact, so leave out trials")
        if seat is None:
            return built_in.equilibrium(hands, watching, rounds, progress)
        return built_in.responses(hands[-1], [seat], watching)[0]
    if watching:
        raise BadValue(
            "the players of an OwnGame go by what they see in choose; leave out watching"
        )
    from cardstats.best_play.own import finding  # It needs pandas, which is slow to import.

    seats = range(game.players) if seat is None else [seat]
    return finding.best_play(hands, seats, trials, rng, rounds, progress)


def _hands_of(game: ChaseTheAce | OwnGame | Knockout) -> list[Any]:
    """List a game's hand at each size of table that it passes through, the largest last."""
    checks.instance("game", game, ChaseTheAce, Knockout, OwnGame)
    check_game(game)
    if not isinstance(game, Knockout):
        return [game]
    if game.strategies:
        raise BadValue("best play finds every player's strategy, so leave out strategies")
    return list(game.hands.values())


def _response(found: Found, seat: int) -> BestResponse:
    probability, gain = float(found.probabilities[seat]), float(found.gains[seat])
    advice, event = found.advice[seat], found.game.event
    digits, about = (2, "about ") if found.sampling else (4, "")
    better, worse = ("cut", "lose more") if event == "loses" else ("raise", "win less")
    # A watcher that gives up watching may do worse, and a sample may make any seat seem to.
    improves = f"can {better} its chance of {EVENTS[event].doing}"
    change = improves if gain > -GOAL else f"would {worse}"
    words = f": {advice}" if isinstance(advice, str) else ""
    finding = (
        f"Seat {seat} {change} by {about}{100 * abs(gain):.{digits}f} percentage points, to "
        f"{probability:.{digits}%}{words}."
    )
    return BestResponse(
        strategy=found.game.strategy,
        probability=probability,
        gain=gain,
        advice=advice,
        game=found.game,
        nash_conv=found.nash_conv,
        exact=not found.sampling,
        chances=found.chances,
        choices=found.choices,
        sentence=" ".join(filter(None, [finding, found.sampling, found.note])),
    )
