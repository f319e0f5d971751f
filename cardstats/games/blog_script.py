"""The 2015 script's hand, in which players remember the hand before."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count, islice

from cardstats.games.chase_the_ace.rules import ChaseTheAce
from cardstats.games.chase_the_ace.turn import Turn
from cardstats.games.playable import BaseGame, SeatsAndLength
from cardstats.games.seeded_chance import SeededChance
from cardstats.results.hand_replay import HandReplay

PLAYERS = 10
CHAIN = 1024
WARM_UP = 32
COUNTED, UNCOUNTED = 0, 1  # The streams' stages.


@dataclass(frozen=True, repr=False)
class BlogScript(BaseGame):
    """The hand that the script behind the 2015 post really played.

    It is ``ChaseTheAce(10)``, except that a seat that nobody swapped with takes its own final card
    of the previous hand as the card it lost, and so keeps a low card that beats it.

    Hands therefore form chains. Trial k is hand ``k % 1024`` of chain ``k // 1024``, and each chain
    begins with 32 uncounted hands, so that its empty memory at the start leaves no bias.

    Examples
    --------
    >>> import cardstats as cs
    >>> cs.replay(cs.BlogScript(), 1, 8).moves[0].lost == cs.replay(cs.BlogScript(), 1, 7).final[0]
    True
    """

    players = PLAYERS
    event = "loses"
    trial_name = "hand"
    length_name = None
    columns = ChaseTheAce.columns
    description = "Chase the Ace", f"{PLAYERS} players", "as the 2015 post's script played it"

    @cached_property
    def stated_rules(self) -> ChaseTheAce:
        """The hand as the post describes it."""
        return ChaseTheAce(PLAYERS)

    @property
    def seats_per_trial(self) -> tuple[int, int]:
        """The fewest and most seats that can lose one hand."""
        return self.stated_rules.seats_per_trial

    def play_remembering(self, chance: SeededChance, memory: Sequence[int]) -> HandReplay:
        """Play one hand, in which a seat that lost no card takes it that it lost its `memory`."""

        def remembering(turn: Turn) -> float:
            lost = turn.lost or memory[turn.seat] or None
            return self.stated_rules.strategy_table(replace(turn, lost=lost))

        hand = self.stated_rules.play(chance, remembering)
        moves = (
            replace(move, lost=card, remembered=True) if card and not move.lost else move
            for move, card in zip(hand.moves, memory, strict=True)
        )
        return replace(hand, moves=tuple(moves))

    def trials(self, seed: int, start: int, stop: int) -> Iterator[SeatsAndLength]:
        """Play hands `start` to `stop` - 1 of a seed."""
        return ((hand.seats, hand.length) for hand in self.replays(seed, start, stop))

    def replays(self, seed: int, start: int, stop: int) -> Iterator[HandReplay]:
        """Play hands `start` to `stop` - 1, from the beginning of the first one's chain."""
        hands = (hand for chain in count(start // CHAIN) for hand in self._chain(seed, chain))
        return islice(hands, start % CHAIN, start % CHAIN + stop - start)

    def _chain(self, seed: int, chain: int) -> Iterator[HandReplay]:
        memory: Sequence[int] = [0] * PLAYERS
        for stage, hands in (UNCOUNTED, WARM_UP), (COUNTED, CHAIN):
            for trial in range(chain * CHAIN, chain * CHAIN + hands):
                chance = SeededChance(PLAYERS, self.stated_rules.pack, seed, trial, stage)
                hand = self.play_remembering(chance, memory)
                memory = hand.final
                if stage == COUNTED:
                    yield hand
