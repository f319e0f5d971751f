"""What a figure says beneath its title, and beneath itself: its game, its sample and its source."""

from collections import defaultdict
from collections.abc import Sequence

import pandas as pd
from numpy import ndarray

from cardstats import __version__
from cardstats.results.chances import Chances
from cardstats.results.column_kinds import facts_of
from cardstats.results.tally import Tally
from cardstats.results.wording import listed, shared_phrases

SOURCE = f"Made with cardstats {__version__}."


def subtitle_of(results: Sequence[Tally | Chances]) -> str:
    """Say what game some results share, and how many trials they rest on."""
    shared = shared_phrases(map(_phrases, results))
    return ", ".join([*shared, _samples(results)])


def source_of(results: Sequence[Tally | Chances]) -> str:
    """Credit any published counts among some results, and give the seed that replays them."""
    tallies = [each for each in results if isinstance(each, Tally)]
    seeds = {run.seed for tally in tallies for run in tally.runs}
    credit = "".join(sorted({f"Data: {t.source.credit}. " for t in tallies if t.source}))
    return credit + _with_seed(seeds.pop() if len(seeds) == 1 else None)


def seeded_source(table: pd.DataFrame) -> str:
    """Give the seed that replays a table, unless none of it was simulated."""
    is_exact = "exact" in table and table["exact"].all()
    return _with_seed(None if is_exact else facts_of(table).get("seed"))


def _with_seed(seed: int | None) -> str:
    return SOURCE if seed is None else f"{SOURCE[:-1]}, seed {seed}."


def about_ties(*rates: ndarray) -> list[str]:
    """Explain, if it is so, why a fair table's rate is above one over the number of seats."""
    return ["Ties make the rates add up to over 100%."] if max(map(sum, rates)) > 1.005 else []


def _phrases(result: Tally | Chances) -> tuple[str, ...]:
    players = f"{result.players} players"
    if isinstance(result, Tally) and result.source:
        return result.source.game, players
    return result.game.description if result.game else (players,)


def _samples(results: Sequence[Tally | Chances]) -> str:
    """Say how many trials some results rest on, or if that is not known how many events."""
    sizes = defaultdict(set)
    for tally in (each for each in results if isinstance(each, Tally)):
        unit = f"{tally.trial_name}s" if tally.trials else tally.words.plural
        sizes[unit].add(tally.trials or int(tally.counts.sum()))
    samples = []
    for unit, own in sizes.items():
        span = " to ".join(f"{size:,}" for size in sorted({min(own), max(own)}))
        samples.append(f"{span} {unit}")
    if any(isinstance(each, Chances) for each in results):
        samples.append("exact")
    return listed(samples, "or")
