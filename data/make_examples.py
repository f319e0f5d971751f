"""Write the example tables in data/examples, from the post's counts and from simulated hands.

Run ``python data/make_examples.py``.
"""

from pathlib import Path

import numpy as np

import cardstats as cs

SEED = 1
CHAIRS = ["North", "East", "South", "West"]
COLOURS = ["Red", "Orange", "Yellow", "Green", "Blue", "Purple", "Black", "White"]


def knockout_night(games):
    """Return the score sheet of some games with two lives each. The first deal passes round."""
    game = cs.Knockout(cs.ChaseTheAce(len(CHAIRS)), lives=2)
    lines = [f"# Simulated: Knockout(ChaseTheAce({len(CHAIRS)}) with 2 lives); seed {SEED}"]
    lines.append("game,dealer,loser")
    for number in range(games):
        names = [CHAIRS[(number + 1 + seat) % len(CHAIRS)] for seat in range(len(CHAIRS))]
        played = cs.replay(game, SEED, number)
        for table, hand in zip(played.tables, played.hands, strict=False):
            losers = " & ".join(names[table[place].seat] for place in hand.seats)
            lines.append(f"{number + 1},{names[table[-1].seat]},{losers}")
    return lines


def scores(games):
    """Return games for three to five, at which seats do not matter, but the better often start."""
    rng, skills = np.random.default_rng(SEED), np.linspace(8, -8, len(COLOURS))
    lines = [f"# Simulated: no seat is better, but better players tend to go first; seed {SEED}"]
    lines.append("game,seat,player,score")
    for game in range(1, games + 1):
        people = rng.choice(len(COLOURS), rng.integers(3, 6), replace=False)
        order = people[np.argsort(rng.normal(0, 6, len(people)) - skills[people])]
        for seat, person in enumerate(order, 1):
            lines.append(
                f"{game},{seat},{COLOURS[person]},{rng.normal(60 + skills[person], 10):.0f}"
            )
    return lines


def examples():
    """Return each example's lines, by file name."""
    post, game = cs.datasets.blog(), cs.ChaseTheAce(len(CHAIRS))
    tally = cs.simulate(cs.ChaseTheAce.cuckoo(6), 20_000, rng=SEED)
    losers = [cs.replay(game, SEED, hand).seats for hand in range(200)]
    note = f"# Simulated: {game}; seed {SEED}"
    return {
        "simulated_scores.csv": scores(games=200),
        "simulated_by_seat.csv": [
            f"# Simulated: ChaseTheAce.cuckoo(6); seed {SEED}",
            "seat,losses,hands",
            *(f"{seat},{count},{tally.trials}" for seat, count in enumerate(tally.counts)),
        ],
        "post_layout.txt": [
            "# The counts in Jim Mackin's 2015 post",
            "\t".join(["Position", *post.labels, "Total"]),
            "\t".join(map(str, ["Loses", *post.counts, post.counts.sum()])),
            "\t".join(["% Loses", *(f"{100 * share:.2f}" for share in post.shares)]),
        ],
        "simulated_log.csv": [
            note,
            "hand,0,1,2,3",
            *(
                ",".join([str(hand), *(str(int(seat in lost)) for seat in range(4))])
                for hand, lost in enumerate(losers, 1)
            ),
        ],
        "simulated_knockout_night.csv": knockout_night(games=20),
        "simulated_games_night.csv": [
            note,
            "hand,dealer,loser",
            *(
                f"{hand + 1},{CHAIRS[hand % 4]},"
                + " & ".join(CHAIRS[(hand + 1 + seat) % 4] for seat in lost)
                for hand, lost in enumerate(losers[:40])
            ),
        ],
    }


if __name__ == "__main__":
    for name, lines in examples().items():
        Path(__file__).with_name("examples").joinpath(name).write_text("\n".join(lines) + "\n")
