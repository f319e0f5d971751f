"""Random games for the property tests."""

import zlib
from dataclasses import replace

import numpy as np
from hypothesis import strategies as st

import cardstats as cs

seeds = st.integers(0, 2**64 - 1)
starts = st.sampled_from([0, 2040, 2**32 - 5, 10**15 + 1, 9 * 10**18 - 100]) | st.integers(
    0, 10**16
)


@st.composite
def decks(draw, ranks=26, suits=16, fewest_cards=3):
    deck_ranks = draw(st.integers(2, ranks))
    fewest_suits = -(-fewest_cards // deck_ranks)
    return cs.Deck(deck_ranks, draw(st.integers(fewest_suits, min(suits, 208 // deck_ranks))))


@st.composite
def hands(draw, players=51, ranks=26, suits=16, mixed=True, every_size=False):
    deck = draw(decks(ranks, suits))
    size = draw(st.integers(2, min(players, deck.size - 1)))
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    kind = draw(st.sampled_from(["threshold", "by seat", "table"] + ["mixed"] * mixed))
    if kind == "threshold" or (kind == "by seat" and every_size):
        strategy = cs.Threshold(draw(st.integers(0, deck.ranks)), draw(st.booleans()))
    elif kind == "by seat":
        strategy = cs.Threshold(rng.integers(0, deck.ranks + 1, size), draw(st.booleans()))
    else:
        tables = {}
        for seats in range(2 if every_size else size, size + 1):
            shape = (seats, deck.ranks + 1, deck.ranks)
            tables[seats] = rng.integers(0, 2, shape).astype(float)
            if kind == "mixed":
                mixing = rng.random(seats) < 0.6
                tables[seats][mixing] = (rng.integers(0, 9, shape) / 8)[mixing]
        strategy = cs.Strategy(tables)
    kings = draw(st.sampled_from([[], ["king_blocks"], ["king_blocks", "kings_shown"]]))
    pack_king = draw(st.sampled_from([[], ["deck_king_blocks"], ["deck_king_loses"]]))
    return cs.ChaseTheAce(
        size,
        strategy=strategy,
        deck=deck,
        ties=draw(st.sampled_from(["all", "first", "last"])),
        pairs_cancel=draw(st.sampled_from([False, False, True])),
        **dict.fromkeys(kings + pack_king, True),
    )


@st.composite
def watched_hands(draw, **limits):
    """Draw a game whose players choose at random by all that they see, up to some rank."""
    game, seed = draw(hands(**limits)), draw(st.integers(0, 10**6))
    steps, highest = draw(st.sampled_from([1, 4])), draw(st.integers(1, game.deck.ranks))

    def choose(turn):
        seen = seed, turn.moves, turn.kings, turn.held, min(turn.lost or 0, highest + 1)
        return (turn.held <= highest) * (zlib.crc32(repr(seen).encode()) % 97 % (steps + 1)) / steps

    return replace(game, strategy=cs.Watching(choose))


@st.composite
def strategies_by_player(draw, hand, mixed=True):
    """Draw from the hand's own strategy, two thresholds and, at a small table, two watchers."""
    ranks = st.integers(0, hand.deck.ranks)
    pool = [hand.strategy, *(cs.Threshold(draw(ranks), draw(st.booleans())) for _ in range(2))]
    if hand.players <= 4 and hand.deck.ranks <= 13:
        unsure = 0.5 if mixed else 1
        pool += [
            cs.Watching(lambda turn: turn.held <= 1 + turn.moves.count("keep")),
            cs.Watching(lambda turn: unsure if "swap" in turn.moves else turn.held == 1),
        ]
    return [draw(st.sampled_from(pool)) for _ in range(hand.players)]


@st.composite
def knockouts(draw, lives=4, **limits):
    hand = draw(hands(every_size=True, **limits))
    each_player = st.lists(st.integers(1, lives), min_size=hand.players, max_size=hand.players)
    return cs.Knockout(
        hand,
        lives=draw(st.integers(1, lives) | each_player),
        strategies=draw(st.none() | strategies_by_player(hand, limits.get("mixed", True))),
        rotate=draw(st.booleans()),
        all_out=draw(st.sampled_from(["nobody", "redeal"])),
        event=draw(st.sampled_from(["wins", "first_out"])),
    )


@st.composite
def old_maids(draw, players=51, ranks=26, cards=208):
    pairs = draw(st.sampled_from(["rank", "colour"]))
    suits = draw(
        st.sampled_from(range(2 if pairs == "rank" else 4, 17, 2 if pairs == "rank" else 4))
    )
    suits = suits if 2 * suits <= cards else 4
    deck = cs.Deck(draw(st.integers(2, min(ranks, cards // suits))), suits)
    odd_card = draw(st.sampled_from(["queen", "ace", "joker"]))
    size = draw(st.integers(2, min(players, deck.size + (1 if odd_card == "joker" else -1))))
    return cs.OldMaid(
        size,
        odd_card=odd_card,
        pairs=pairs,
        deck=deck,
        first_draw=draw(st.integers(0, size - 1)),
        draw_from=draw(st.sampled_from(["right", "left"])),
        event=draw(st.sampled_from(["loses", "first_out"])),
    )


@st.composite
def positions(draw, players=12, names=12):
    hands = [[] for _ in range(draw(st.integers(2, players)))]
    copies = [draw(st.sampled_from([2, 2, 4])) for _ in range(draw(st.integers(0, names - 1)))]
    for name, count in enumerate([*copies, draw(st.sampled_from([1, 3]))]):
        for _ in range(count):
            hands[draw(st.integers(0, len(hands) - 1))].append(name)
    return cs.OldMaid.from_hands(
        hands,
        first_draw=draw(st.integers(0, len(hands) - 1)),
        draw_from=draw(st.sampled_from(["right", "left"])),
        event=draw(st.sampled_from(["loses", "first_out"])),
    )
