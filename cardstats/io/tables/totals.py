"""Reading a table of totals, which has a row for each seat."""

import numpy as np
import pandas as pd

from cardstats.io.tables import seats, words
from cardstats.io.tables.columns import Columns, which_shape
from cardstats.io.tables.options import Answers, Options
from cardstats.io.tables.table import Table
from cardstats.results.games import Groups
from cardstats.results.tally import Tally
from cardstats.results.wording import EVENTS

NO_COINCIDENCE = 50  # A last seat with this many losses is unlikely to equal the rest by chance.


def totals_in(table: Table, columns: Columns, options: Options) -> Tally | Groups:
    """Read each seat's count. Seats that played different trials are separate groups."""
    (seat,), (count,), event = columns.seats, columns.counts, options.event
    counts = _counts(table, seat, count, options)
    labels = seats.labels_of(table, table.body[seat], event)
    trials, counts = _trials(table, count, options, counts), counts.set_axis(labels)
    table.notes.append(f"The numbers under {table.headings[count]!r} are {EVENTS[event].plural}.")
    order = seats.in_order(labels, options)
    if trials is not None and (options.separate or trials.nunique() > 1):
        played = trials.set_axis(labels).reindex(order).dropna().astype(np.int64)
        return Groups(list(played.index), counts[played.index].to_numpy(), played.to_numpy(), event)
    # Counted results may include a draw, and counted winners omit any seat that never won.
    ask = seat in table.headed(words.RESULT) and not table.doubts
    if ask or options.players or words.event_in(table.headings[seat]):
        order = seats.all_seats(table, counts, options, options.players, ask)
    hands = None if trials is None else int(trials.iloc[0])
    counts = counts.reindex(order, fill_value=0).to_numpy()
    return Tally(
        counts, hands, labels=order, event=event, ordered=seats.are_ordered(order, options)
    )


def _counts(table: Table, seat: int, count: int, options: Options) -> pd.Series:
    """Read the counts, check them against any total, and leave out the rows of draws."""
    labels = [c for c in table.headings.index if c == seat or c < count]
    totals = [row for c in labels for row in table.rows_with(c, words.TOTAL)]
    table.skip_summaries(labels, [seat, count])
    if table.body.duplicated(seat).any():
        if table.is_all(count, words.YES_OR_NO):
            raise which_shape(table, options, "its seats come again and again")
        table.check_one_table(table.headed(words.SIZE))
    counts = table.counts(count)
    for row, total in table.whole[count][totals].items():
        if total and float(table.number(total)) != counts.sum():
            raise table.fault(row, count, f"the counts add up to {counts.sum():,}, not to this")
    last_is_sum = len(counts) > 2 and NO_COINCIDENCE <= counts.iloc[-1] == counts.iloc[:-1].sum()
    if last_is_sum and not totals and not table.body[seat].iloc[-1].isdigit():
        problem = "its count is the sum of the others; label a total Total, or add one below"
        raise table.fault(counts.index[-1], seat, problem)
    for row, name in zip(table.body.index, table.read(seat, str), strict=True):
        if options.is_draw(name):
            table.doubts.append(f"Left out {name!r} ({counts.pop(row):,}), which is a draw.")
        elif words.SUMMARY.match(words.folded(name)) and not options.seating:
            answers: dict[str, dict] = {"it is a name": {"seating": table.body[seat].tolist()}}
            answers["it is not"] = {"where": {f"{table.headings[seat]}!=": [name]}}
            raise table.fault(row, seat, "this could be a name, or a total or an average", answers)
        elif words.BLANK.fullmatch(name) and seat not in table.headed(words.PERSON, words.NAMES):
            raise table.fault(row, seat, "a seat's name or number is needed here")
    table.body = table.body.loc[counts.index]
    return counts


def _trials(table: Table, count: int, options: Options, counts: pd.Series) -> pd.Series | None:
    """Return each seat's number of trials: as given, or else its wins, losses and draws."""
    trials = pd.Series(options.trials, counts.index) if isinstance(options.trials, int) else None
    for column in table.columns(options.trials) or table.headed(words.TRIALS):
        played = table.counts(column)
        if trials is not None and (differs := played != trials).any():
            raise table.fault(differs.idxmax(), column, "--trials or another column disagrees")
        trials = played
    both = table.headed(words.EVENTS["loses"])[:1] + table.headed(words.EVENTS["wins"])[:1]
    same_games: Answers = {"they all played the same N games": {"trials": "N"}}
    if trials is None and len(both) == 2 and count in both:
        losses, wins, *draws = map(table.counts, both + table.headed(words.DRAWS))
        trials = sum(draws, losses + wins)
        shared = trials.nunique() == 1 and (len(wins) != 2 or wins.iloc[0] == losses.iloc[1])
        if not (shared or options.separate):
            answers = {"each played games of its own": {"separate": True}, **same_games}
            raise table.question("its wins and losses do not fit one set of games", answers)
    if trials is not None:
        for row in counts.index[(counts > trials) | (trials == 0)][:1]:
            raise table.fault(row, count, f"that cannot be so, in {trials[row]:,} hands")
        return trials
    for column, other in table.headings.drop([*table.used, *table.headed(words.ASIDE)]).items():
        values = table.body[column].map(table.number).astype(float)
        if other and values.nunique() > 1 and not (values < counts).any():
            answers = {"it is": {"trials": other}, **same_games}
            raise table.question(f"{other!r} could be each seat's number of games", answers)
    if options.separate:
        raise table.question("separate groups need their numbers of games; give --trials")
    return None
