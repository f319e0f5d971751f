import pytest

import cardstats as cs
from cardstats.engines import counting


@pytest.mark.parametrize("game", [cs.OldMaid(), cs.Knockout(lives=3)], ids=repr)
def test_games_that_outlast_the_room_for_lengths_are_counted_in_full(game, monkeypatch):
    tally, rows = cs.simulate(game, 3000, rng=1), cs.records(game, 50, rng=1)
    monkeypatch.setattr(counting, "USUAL_ROOM", 2)
    assert cs.simulate(game, 3000, rng=1) == tally
    assert cs.records(game, 50, rng=1).equals(rows)
