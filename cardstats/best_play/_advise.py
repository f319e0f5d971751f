"""`advise`: should this player keep or swap?"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from cardstats import checks
from cardstats.best_play.rules_of_thumb import card_in_words
from cardstats.best_play.trembling_hand import TIE, with_slips
from cardstats.engines.chase_the_ace.solvers.watchers import arrivals_of, losses_of
from cardstats.engines.contracts import check_implemented
from cardstats.errors import BadValue
from cardstats.games.chase_the_ace.rules import ChaseTheAce
from cardstats.games.chase_the_ace.turn import SWAP, Turn, has_choice, watched_turn
from cardstats.results.column_kinds import Probability, Seat
from cardstats.stats.verdicts import Verdict


@dataclass(frozen=True, kw_only=True, eq=False)
class Advice(Verdict):
    """The better move at one turn.

    Attributes
    ----------
    move : {"keep", "swap"}
        It is ``"keep"`` if there is no choice, or no difference.
    keep, swap : float
        The chance of losing the hand with each move.
    seat : int
    assumes_slips : bool
        Whether the others' strategy never leads here, so that they are taken to have slipped.
    """

    move: str
    keep: Probability
    swap: Probability
    seat: Seat
    assumes_slips: bool


def advise(
    game: ChaseTheAce,
    held: int | str,
    *,
    moves: Sequence[str] = (),
    lost: int | str | None = None,
    kings: Collection[int] = (),
) -> Advice:
    """Work out exactly whether the seat after `moves` should keep or swap.

    Parameters
    ----------
    game : ChaseTheAce
        For at most 10 players. The other seats play its strategy.
    held : int or str
        The card in hand, by rank or by name.
    moves : list of str
        ``"keep"``, ``"swap"`` or ``"blocked"`` for each earlier seat.
    lost : int or str, optional
        The card just taken, if the last move was a swap.
    kings : list of int
        The seats with a king face up, if the game has `kings_shown`.

    Returns
    -------
    Advice

    Examples
    --------
    >>> import cardstats as cs
    >>> print(cs.advise(cs.ChaseTheAce(4), 6, moves=("swap", "keep")))
    Keep. With a 6 at seat 2, you lose 3.06% of hands if you keep, and 19.06% if you swap.
    """
    turn = possible_turn(game, held, moves, lost, kings)
    sets = game.watchers_sets
    at = sets.history_of(turn), turn.lost or 0, turn.held - 1
    table, wanted = game.swap_chances(watching=True), np.arange(len(sets.seat)) == at[0]
    arrives = arrivals_of(game, table, wanted)[at]
    if assumes_slips := bool(arrives == 0):
        earlier = table[sets.seat < turn.seat]
        either_move = np.array([1 - earlier, earlier])
        table[sets.seat < turn.seat] = with_slips(either_move, either_move >= 0)[SWAP]
        table *= sets.choices
        arrives = arrivals_of(game, table, wanted)[at]
    if arrives == 0:
        raise BadValue(f"that cannot happen: {game.deck} does not have the cards for it")
    keep, swap = (min(1.0, float(each[at] / arrives)) for each in losses_of(game, table, wanted))
    move = "swap" if keep - swap > TIE * (keep + swap) else "keep"
    you = "as dealer" if turn.seat == game.players - 1 else f"at seat {turn.seat}"
    sentence = f"With {card_in_words(game.deck, turn.held)} {you}, you lose {keep:.2%} of hands"
    if has_choice(turn.seat, turn.kings):
        sentence = f"{move.capitalize()}. {sentence} if you keep, and {swap:.2%} if you swap."
    else:
        sentence = f"Keep: a face-up card leaves you no choice. {sentence}."
    if assumes_slips:
        sentence += " The others' strategy never leads here, so this assumes that they"
        sentence += " occasionally slip."
    return Advice(
        move=move,
        keep=keep,
        swap=swap,
        seat=turn.seat,
        assumes_slips=assumes_slips,
        sentence=sentence,
    )


def possible_turn(
    game: ChaseTheAce,
    held: int | str,
    moves: Sequence[str],
    lost: int | str | None,
    kings: Collection[int],
) -> Turn:
    """Return the turn that is described, or say which rule makes it impossible."""
    checks.instance("game", game, ChaseTheAce)
    check_implemented(game, "advice")
    deck, king, moves = game.deck, game.watchers_sets.blocker, checks.in_order("moves", moves)
    if len(moves) >= game.players:
        raise BadValue(
            f"with {game.players} players, at most {game.players - 1} moves come before a turn, "
            f"not {len(moves)}"
        )
    ranks = deck.rank_of(held, "held"), None if lost is None else deck.rank_of(lost, "lost")
    turn = watched_turn(Turn(game.players, len(moves), *ranks, moves, kings), deck.ranks)  # type: ignore[arg-type]
    forced = [seat for seat in range(turn.seat) if not has_choice(seat, turn.kings)]
    blocker = card_in_words(deck, king or deck.ranks)
    faults = {
        "no card is face up unless the game has kings_shown": turn.kings and not game.kings_shown,
        "no swap is blocked without a rule such as king_blocks": "blocked" in moves and not king,
        f"nobody is blocked when {blocker} is shown: the seat before it is seen to keep": (
            "blocked" in moves and game.kings_shown
        ),
        f"a seat with {blocker} face up, and the seat before it, must keep": any(
            moves[seat] != "keep" for seat in forced
        ),
        f"seat {turn.seat} has a card face up if, and only if, it holds {blocker}": (
            game.kings_shown and (turn.held == king) != (turn.seat in turn.kings)
        ),
        f"you blocked the last swap, so you must hold {blocker}": (
            moves[-1:] == ["blocked"] and turn.held != king
        ),
        f"{blocker} blocks, so it cannot be taken": turn.lost == king,
        f"the pack has only {deck.suits} of each rank": (
            max(len(turn.kings), moves.count("blocked"), 1 + (turn.held == turn.lost)) > deck.suits
        ),
    }
    for reason, broken in faults.items():
        if broken:
            raise BadValue(f"that cannot happen: {reason}")
    return turn
