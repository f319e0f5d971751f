import cardstats as cs


def test_convergence_follows_the_very_trials_of_simulate():
    game = cs.ChaseTheAce(4)
    gaps = cs.convergence(game, -1, 0, 5000, rng=1)
    for look in gaps.iloc[[0, len(gaps) // 2, -1]].itertuples():
        rates = cs.simulate(game, look.trials, rng=1).rates
        assert look.low < look.difference == rates[3] - rates[0] < look.high
    assert gaps.trials.iloc[-1] == 5000
