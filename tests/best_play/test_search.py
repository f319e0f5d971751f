"""The search, on games that are not Chase the Ace."""

import os

import numpy as np
import pytest
import scipy.optimize
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog

from cardstats.best_play.newton import linear_equilibrium
from cardstats.best_play.search import search
from cardstats.best_play.trembling_hand import unmixed
from cardstats.engines.contracts import Decisions


class MatrixGame(Decisions):
    """Two seats choose at once, and the first loses with the chance at [its move, the other's]."""

    def __init__(self, first_loses, has_few_sets=True):
        self.first_loses, self.has_few_sets = np.array(first_loses, float), has_few_sets
        self.seats, self.subgames = np.arange(2), np.zeros(2, int)
        self.legal = np.arange(max(self.first_loses.shape))[:, None] < self.first_loses.shape

    def losses(self, table, subgames=None):
        (rows, columns), losses = self.first_loses.shape, np.zeros(table.shape)
        losses[:rows, 0] = self.first_loses @ table[:columns, 1]
        losses[:columns, 1] = table[:rows, 0] @ (1 - self.first_loses)
        return losses

    def searched(self):
        return search(self, unmixed(np.zeros(2), len(self.legal)), 60, progress=False)


@pytest.mark.parametrize("has_few_sets", [True, False])
def test_rock_paper_scissors_with_unequal_stakes_has_its_known_solution(has_few_sets):
    # Each move is played in proportion to the stake between the other two.
    stakes = np.array([[0, 1, -2], [-1, 0, 3], [2, -3, 0]])
    table, nash_conv = MatrixGame(0.5 + stakes / 10, has_few_sets).searched()
    np.testing.assert_allclose(table.T, [[3 / 6, 2 / 6, 1 / 6]] * 2, atol=1e-12)
    assert nash_conv < 1e-12


@settings(max_examples=40)
@given(st.integers(1, 5), st.integers(1, 5), st.integers(0, 2**32), st.booleans())
def test_any_matrix_game_has_the_value_that_a_linear_program_gives(rows, columns, seed, few):
    game = MatrixGame(np.random.default_rng(seed).uniform(0.1, 0.9, (rows, columns)), few)
    table, nash_conv = game.searched()
    value = -1 / linprog(-np.ones(rows), game.first_loses.T, np.ones(columns)).fun
    assert nash_conv < 1e-9
    assert not table[~game.legal].any()
    assert table[:, 0] @ game.losses(table)[:, 0] == pytest.approx(value, abs=1e-8)


@pytest.mark.parametrize("sets", [2, 3])
def test_of_equally_near_equilibria_the_latest_set_gives_way(sets):
    # All make move 1, which pays only if some other set does not: any one of them could stop.
    now, jacobian = np.tile([0.0, 1.0], (sets, 1)), np.zeros((sets, 2, sets, 2))
    jacobian[:, 1, :, 0] = np.eye(sets) - 1
    following = linear_equilibrium(now, 0.75 * now, jacobian, np.ones((sets, 2), bool))
    assert following[:, 1].tolist() == [1] * (sets - 1) + [0]


def test_the_optimisers_debugging_lines_are_dropped_and_nothing_else_is(monkeypatch, capfd):
    milp = scipy.optimize.milp

    def noisy(*arguments, **options):
        os.write(1, b"HighsMipSolverData::transformNewIntegerFeasibleSolution\nanother thread\n")
        return milp(*arguments, **options)

    monkeypatch.setattr(scipy.optimize, "milp", noisy)
    MatrixGame([[0.8, 0.2], [0.4, 0.6]]).searched()
    os.write(1, b"afterwards\n")
    assert set(capfd.readouterr().out.splitlines()) == {"another thread", "afterwards"}


class TwoGames(Decisions):
    """Two games side by side, which gives nonsense for one that it was not asked about."""

    def __init__(self, *games):
        self.games, self.has_few_sets, self.asked = games, True, []
        self.seats, self.subgames = np.tile([0, 1], 2), np.repeat([0, 1], 2)
        self.legal = np.ones((2, 4), bool)

    def losses(self, table, subgames=None):
        parts = zip(self.games, np.hsplit(table, 2), strict=True)
        losses = np.hstack([game.losses(part) for game, part in parts])
        if subgames is None:
            return losses
        self.asked.append(subgames.tolist())
        return np.where(np.isin(self.subgames, subgames), losses, np.nan)


def test_a_subgame_that_has_settled_is_not_worked_out_again():
    game = TwoGames(MatrixGame([[0.6, 0.7], [0.3, 0.4]]), MatrixGame([[0.8, 0.2], [0.4, 0.6]]))
    table, nash_conv = search(game, unmixed(np.zeros(4), 2), 60, progress=False)
    np.testing.assert_allclose(table[1], [1, 1, 3 / 4, 1 / 2], atol=1e-12)
    assert nash_conv < 1e-12
    assert game.asked[0] == [0, 1]
    assert set(map(tuple, game.asked[1:])) == {(1,)}
