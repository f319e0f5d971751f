"""The 2015 script's hand, in which players remember the hand before."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import ClassVar

from cardstats.games.chase_the_ace.play import Hand, play_hand
from cardstats.games.chase_the_ace.rules import ChaseTheAce
from cardstats.games.playable import Counted, Unsolvable
from cardstats.results.chances import Chances
from cardstats.streams.philox import Stream

STATED_RULES = ChaseTheAce(10)
CHAIN = 1024
WARM_UP = 32
COUNTED, UNCOUNTED = 0, 1  # The streams' stages.


@dataclass(frozen=True)
class BlogScript:
    """The hand that the script behind the 2015 post really played.

    It is ``ChaseTheAce(10)``, except that a seat that nobody swapped with takes its own final card
    of the previous hand as the card it lost, and so keeps a low card that beats it.

    Hands therefore form chains. Trial k is hand ``k % 1024`` of chain ``k // 1024``, and each chain
    begins with 32 uncounted hands, so that its empty memory at the start leaves no bias.

    Examples
    --------
    >>> import cardstats as cs
    >>> cs.replay(BlogScript(), 1, 8).moves[0].lost == cs.replay(BlogScript(), 1, 7).final[0]
    True
    """

    players: ClassVar[int] = STATED_RULES.players
    event: ClassVar[str] = STATED_RULES.event
    seats_per_trial: ClassVar[tuple[int, int]] = STATED_RULES.seats_per_trial
    trial_name: ClassVar[str] = "hand"
    length_name: ClassVar[None] = None
    batch: ClassVar[int] = 2048 * CHAIN  # A chain in every lane.

    def play(self, seed: int, trial: int) -> Hand:
        """Play a chain in plain Python, as far as this hand."""
        chain, place = divmod(trial, CHAIN)
        return next(islice(play_chain(seed, chain), place, None))

    def count(self, seed: int, start: int, stop: int) -> Counted:
        """Play a block of hands with the kernel."""
        from cardstats.games.blog_script.kernel import count

        return Counted(count(seed, start, stop))

    def exact(self, joint: bool, fractions: bool) -> Chances:
        """Refuse, as there is no exact solution."""
        raise Unsolvable(self, "each hand depends on the hands before it")


def play_chain(seed: int, chain: int) -> Iterator[Hand]:
    """Play the counted hands of one chain."""
    memory = None
    for stage, hands in (UNCOUNTED, WARM_UP), (COUNTED, CHAIN):
        for place in range(hands):
            hand = play_hand(STATED_RULES, Stream(seed, chain * CHAIN + place, stage), memory)
            memory = hand.final
            if stage == COUNTED:
                yield hand


SAVED = (BlogScript,)  # What a saved run may name.
