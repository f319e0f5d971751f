"""Walks that visit only part of the watchers' tree give what the whole would."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from cardstats.engines.chase_the_ace.solvers.move_values import HandDecisions
from cardstats.engines.chase_the_ace.solvers.watchers import arrivals_of, losses_of
from cardstats.engines.contracts import Decisions
from tests.brute_force_watchers import turns_of
from tests.generating import hands, watched_hands

SMALL = {"players": 4, "ranks": 5, "suits": 4}
games, seeds = hands(**SMALL) | watched_hands(**SMALL), st.integers(0, 2**32)


@settings(max_examples=50)
@given(games, seeds, st.sampled_from([0, 0.2, 1]))
def test_any_histories_have_the_values_that_brute_force_gives(game, seed, part):
    sets, table = game.watchers_sets, game.swap_chances(watching=True)
    wanted = np.random.default_rng(seed).random(len(table)) < part
    expected = np.zeros((3, *table.shape))
    for turn, (arrives, if_asks, if_keeps) in turns_of(game)[1].items():
        if wanted[history := sets.history_of(turn)]:
            expected[:, history, turn.lost or 0, turn.held - 1] = arrives, if_keeps, if_asks
    found = np.array([arrivals_of(game, table, wanted), *losses_of(game, table, wanted)])
    np.testing.assert_allclose(found * sets.exists, expected, atol=1e-12)


@settings(max_examples=50)
@given(games, seeds)
def test_a_probe_finds_the_difference_between_two_whole_walks(game, seed):
    decisions, rng = HandDecisions(game, watching=True), np.random.default_rng(seed)
    table, history = (
        decisions.table_of(game),
        decisions.by_history(np.arange(len(game.watchers_sets.seat))),
    )
    sets = np.flatnonzero(rng.random(len(history)) < rng.choice([0.05, 1]))
    probes = [table[:, sets] for _ in range(4)]
    for chances in probes[1:]:  # The first changes nothing, and the rest a history of each subgame.
        order = rng.permutation(sets)
        chosen = history[order[np.unique(decisions.subgames[order], return_index=True)[1]]]
        moved = np.isin(history[sets], chosen) & decisions.legal[1, sets]
        moved &= rng.random(len(sets)) < 0.5
        chances[:, moved] = chances[::-1, moved]
    arguments = table, decisions.losses(table), sets, probes
    np.testing.assert_allclose(
        list(decisions.loss_changes(*arguments)),
        list(Decisions.loss_changes(decisions, *arguments)),
        atol=1e-12,
    )
