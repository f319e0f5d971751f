"""Step 3, for any table with rows of trials: it becomes an entry for each player in each trial."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from math import inf, isnan, nan

import numpy as np
import pandas as pd
from numpy import ndarray

from cardstats import checks
from cardstats.errors import BadValue
from cardstats.io.tables import summaries, words
from cardstats.io.tables.columns import (
    NAME_THE_GAMES,
    SLIPS,
    WHICH_WINS,
    Columns,
    Options,
    ask_which_rows,
)
from cardstats.io.tables.table import Table
from cardstats.io.tables.totals import SUMMARIES, all_seats, enough, in_playing_order, seat_labels
from cardstats.io.tables.words import folded
from cardstats.results.games import FIRST, UNKNOWN, Games
from cardstats.results.wording import are_numbers, plural

GLANCE = 50
DRAWN = inf  # The score of an outcome that means that nobody won. A blank one's is NaN.
RANKED = ("highest", "lowest")


def games_in(table: Table, columns: Columns, options: Options, event: str) -> Games:
    """Read a table of any shape but totals."""
    read = {"players": _players, "log": _log, "names": _names, "starter": _starter}[columns.shape]
    games = read(table, columns, options, event)
    if options.trials not in (None, len(games.sizes)):
        raise BadValue(
            f"it has {len(games.sizes):,} rows of hands, but trials is {options.trials!r}"
        )
    if options.separate and not games.are_separate:
        raise BadValue("its seats share their games, so they are not --separate")
    return games


def leave_out(table: Table, trial: ndarray, faulty: ndarray, why: str) -> ndarray:
    """Say which rows are in trials with no faulty row, and count the other trials for the user."""
    lost = np.bincount(trial, faulty) > 0
    if lost[trial].all():
        raise table.question(f"nothing is left without the games {why}")
    if lost.any():
        table.doubts.append(f"Left out {plural(int(lost.sum()), 'game')} {why}.")
    return ~lost[trial]


def _scorer(table: Table, options: Options, event: str) -> Callable[[str], float]:
    """Make the reader of outcomes. It gives a rank, higher for the event, or else 1 or 0."""
    numerals, rule = table.numerals(), options.rule

    def score(text: str) -> float:
        plain = folded(text)
        if options.draw is not None and _same(text, options.draw):
            return DRAWN
        if words.BLANK.fullmatch(plain):
            return nan
        if rule in RANKED:
            if isnan(number := numerals.roughly(plain.removesuffix("st").rstrip("ndrth"))):
                raise BadValue(f"a number is needed here, to find the {rule}")
            return number if rule == "highest" else -number
        if rule is not None:
            return _same(text, rule)
        if not words.OUTCOME.fullmatch(plain):
            raise BadValue(
                f"it must be 0 or 1, or yes or no; for other outcomes, give {WHICH_WINS}"
            )
        return any(
            each.fullmatch(plain)
            for each in (words.YES, words.LOST if event == "loses" else words.WON)
        )

    return score


def _same(text: str, value: str) -> bool:
    return folded(text).removesuffix(".0") == folded(value).removesuffix(".0")


def _fill_blanks(score: ndarray, trial: ndarray, options: Options) -> None:
    """Take a blank beside a yes for a no, in a file that has no other way of saying no."""
    if options.rule not in RANKED and not (score == 0).any():
        score[np.isnan(score) & (np.bincount(trial, score == 1) > 0)[trial]] = 0


def _had(table: Table, score: ndarray, trial: ndarray, options: Options) -> ndarray:
    """Say who had the event. Those who share the best rank tie."""
    best = np.full(trial.max() + 1, -inf)
    np.maximum.at(best, trial, score)
    if options.rule in RANKED:
        return (score == best[trial]) & (score != DRAWN)
    if options.rule and not (score == 1).any():
        named = "names someone who played" if options.rule == "person" else f"is {options.rule!r}"
        raise table.question(f"no outcome {named}; give {WHICH_WINS}")
    return (score == 1) & (best[trial] != DRAWN)


def _coded(cells: pd.Series) -> tuple[ndarray, pd.Series]:
    """Number the different names in a column, and give each as it is first written, by row."""
    codes, texts = pd.factorize(cells)
    plain = [None if words.BLANK.fullmatch(name) else name for name in map(folded, texts)]
    codes = pd.factorize(pd.Series(plain, dtype=object))[0][codes]
    return codes, cells[(codes != UNKNOWN) & ~pd.Series(codes).duplicated().to_numpy()]


def _labelled(table: Table, column: int, cells: pd.Series, event: str) -> pd.Categorical:
    """Turn the names in some rows of a column into seats' labels."""
    codes, names = _coded(cells)
    labels = seat_labels(
        names.tolist(), event, lambda place, why: table.fault(names.index[place], column, why)
    )
    return pd.Categorical.from_codes(codes, labels)


def _splitter(table: Table, columns: Sequence[int], options: Options) -> Callable[[str], list[str]]:
    """Make the reader of cells that name nobody, someone, or several who tie."""
    known = set(map(folded, options.seating or ()))
    for column in table.columns(options.first) + table.columns(options.person):
        known |= set(map(folded, table.body[column].unique()))
    texts = set(map(folded, pd.unique(table.body[list(columns)].to_numpy().ravel())))
    mentions = Counter(name for text in texts for name in words.BETWEEN_NAMES.split(text))

    def names_in(text: str) -> list[str]:
        whole, names = folded(text), words.BETWEEN_NAMES.split(text)
        drawn = options.draw is not None and _same(text, options.draw)
        if drawn or words.BLANK.fullmatch(whole):
            return []
        if whole in known or len(names) == 1:
            return [] if words.NOBODY.fullmatch(whole) and whole not in known else [text]
        if not (known or any(n.isdecimal() or mentions[n] > 1 for n in map(folded, names))):
            raise BadValue("this could be one name or a tie; list the seats with --seating")
        return names

    return names_in


def _is_blank(table: Table, column: int) -> ndarray:
    return table.read(column, lambda text: bool(words.BLANK.fullmatch(folded(text))), bool)


def _named_in(table: Table, outcome: int, people: Sequence[int], options: Options) -> ndarray:
    """Score each of these columns' people by whether the row's outcome names them."""
    split = _splitter(table, [outcome], options)
    named = table.read(outcome, lambda text: set(map(folded, split(text))))
    scores = [list(map(set.__contains__, named, table.read(c, folded))) for c in people]
    return np.where(_is_blank(table, outcome), nan, np.array(scores, float))


def _check_named(
    table: Table, outcome: int, had: ndarray, trial: ndarray, options: Options
) -> None:
    """Refuse an outcome that names someone who was not in that trial, as a misspelling does."""
    split = _splitter(table, [outcome], options)
    named = table.read(outcome, lambda text: len(split(text)), int)
    if (strangers := named > np.bincount(trial, had)[trial]).any():
        problem = "it must name someone who played that game, or be the --draw (draw=)"
        raise table.fault(table.body.index[strangers.argmax()], outcome, problem)


def _players(table: Table, columns: Columns, options: Options, event: str) -> Games:
    """Read a row for each player in each trial, or for one player in each."""
    (seat,), (outcome,) = columns.seats, columns.counts
    if columns.trial:
        if options.players:
            raise BadValue("it has a row for each player, so --players (players=) is not needed")
        _keep_whole_trials(table, columns, options)
        table.skip(summaries.summary_rows(table, list(columns.trial)), SUMMARIES)
    elif options.rule in RANKED or (columns.person and table.body[columns.person[0]].nunique() > 1):
        raise table.question("to compare players, name the column of games with --trial (trial=)")
    else:  # Each seat wins less often at a larger table.
        ask_which_rows(table, table.columns(options.players) or table.headed(words.SIZE), [])
    trial = table.trial_numbers(columns.trial)
    if options.rule != "person":
        score = table.read(outcome, _scorer(table, options, event), float)
        _fill_blanks(score, trial, options)
    elif columns.person:
        (score,) = _named_in(table, outcome, columns.person, options)
        _check_named(table, outcome, score == 1, trial, options)
    else:
        raise table.question("name the column of people with --person (person=)")

    if options.first:
        labels, seats = [FIRST], np.where(_went_first(table, columns, options), 0, UNKNOWN)
        faulty = (np.bincount(trial, seats == 0) != 1)[trial]
        faulty = faulty if columns.trial else _is_blank(table, seat)
        why = "with no one starter, or a blank outcome"
    else:
        named = _labelled(table, seat, table.body[seat], event)
        labels = in_playing_order(list(named.categories))
        if options.seating:
            labels = all_seats(table, labels, options.seating, None)
        seats = named.set_categories(enough(labels)).codes
        faulty, why = seats == UNKNOWN, "with a blank seat or outcome"
        _check_once(table, columns, trial, seat, seats)
    person, people = None, pd.Series([], dtype=object)
    if columns.person and columns.trial:
        person, people = _coded(table.body[columns.person[0]])
        _check_once(table, columns, trial, columns.person[0], person)
    if np.bincount(trial).max() > checks.MOST_PLAYERS:
        raise table.question(f"a game can have at most {checks.MOST_PLAYERS} rows; check --trial")
    rows = np.flatnonzero(leave_out(table, trial, faulty | np.isnan(score), why))
    if columns.trial:  # A lone row is a solo game or a slip, and would always be the highest.
        alone = np.bincount(trial)[trial[rows]] == 1
        rows = rows[leave_out(table, trial[rows], alone, "with only one player")]
    rows = rows[np.lexsort((seats[rows] % (len(labels) + 1), trial[rows]))]
    trial = pd.factorize(trial[rows])[0]
    games = Games(trial, seats[rows], _had(table, score[rows], trial, options), event, labels)
    return replace(
        games,
        person=None if person is None else person[rows],
        people=people.tolist(),
        ordered=bool(options.seating) or are_numbers(labels),
    )


def _went_first(table: Table, columns: Columns, options: Options) -> ndarray:
    (first,) = columns.seats
    if columns.person and not table.is_all(first, words.OUTCOME):
        return table.read(first, folded) == table.read(columns.person[0], folded)
    if not table.is_all(first, words.OUTCOME):
        raise table.question(
            f"{table.named([first])} is not true or false; if it holds names, give --person, or "
            "for a row for each game, --wins person and --players"
        )
    return table.read(first, lambda text: bool(words.YES.fullmatch(folded(text))), bool)


def _check_once(
    table: Table, columns: Columns, trial: ndarray, column: int, codes: ndarray
) -> None:
    twice = pd.Series(trial * (int(codes.max()) + 2) + codes).duplicated() & (codes != UNKNOWN)
    if twice.any():
        others = [c for c in table.headings.index if c not in (*columns.counts, *columns.person)]
        if twice.mean() > SLIPS:  # Then the trials' numbers start again.
            ask_which_rows(table, others, [*columns.trial, column])
        raise table.fault(table.body.index[twice.argmax()], column, "it is twice in one trial")


def _keep_whole_trials(table: Table, columns: Columns, options: Options) -> None:
    """Make a pick of rows into a pick of trials, unless trials that differ share their numbers."""
    if table.unpicked is None:
        return
    rows, key = table.unpicked.body, list(columns.person if options.first else columns.seats)
    filled = rows[(rows[key] != "").all(axis=1)]
    if key and filled.duplicated([*columns.trial, *key]).mean() > SLIPS:
        return
    trial = pd.Series(table.unpicked.trial_numbers(columns.trial), rows.index)
    kept = trial.isin(trial[table.body.index]) & ~trial.isin(trial[table.vetoed])
    if not kept.any():
        raise BadValue("--where (where=) picks whole games, and leaves none")
    if not kept.index[kept].equals(table.body.index):
        table.notes.append(f"That picks {plural(trial[kept].nunique(), 'whole game')}.")
        table.body = rows.loc[kept, table.body.columns]


def _sizes(table: Table, options: Options) -> ndarray | None:
    """Return how many played in each row's trial, if the user or a column says."""
    if isinstance(options.players, int):
        return np.full(len(table.body), options.players)
    whole = table.unpicked or table
    sizes = whole.columns(options.players) or [
        column
        for column in whole.headed(words.SIZE)
        if whole.is_all(column, words.NUMBER) and whole.headings[column] != options.seat
    ]
    if not sizes:
        return None
    count, picked = table.numerals().count, replace(whole, body=whole.body.loc[table.body.index])
    return picked.read(
        sizes[0], lambda n: checks.whole("players", count(n), 2, checks.MOST_PLAYERS), int
    )


def _from_rows(had: ndarray, sizes: ndarray | None, event: str, labels: Sequence[str]) -> Games:
    """Make games from a row for each, of which the first `sizes` seats were taken."""
    trials, seats = had.shape
    trial = np.arange(trials, dtype=np.int32).repeat(seats)
    seat = np.tile(np.arange(seats, dtype=np.int8), trials)
    taken = slice(None) if sizes is None else seat < sizes[trial]
    return Games(trial[taken], seat[taken], had.ravel()[taken], event, labels)


def _log(table: Table, columns: Columns, options: Options, event: str) -> Games:
    """Read a column for each seat, which holds its outcome or else who sat there."""
    seats, row = columns.seats, table.headings.name
    names = table.headings[seats].tolist()
    labels = seat_labels(names, event, lambda place, why: table.fault(row, seats[place], why))
    found = summaries.summary_rows(table, [c for c in table.headings.index if c < min(seats)])
    table.skip(found, SUMMARIES)
    if options.person or bool(columns.counts) != (options.rule == "person"):
        raise BadValue(
            "with a column for each seat, each holds its outcome; if they hold people, name the "
            "column of winners with --outcome, and give --wins person and no --person"
        )
    if options.rule is None and options.draw is None:
        marks = _marks(table, seats, found, options, event).set_axis(labels, axis=1)
        labels = enough(labels if options.seat else in_playing_order(labels))
        return _from_rows(marks[labels].to_numpy(bool), None, event, labels)

    sizes = _sizes(table, options) if options.players else None
    if sizes is not None and sizes.max() > len(seats):
        raise BadValue(f"{sizes.max()} played, but only {len(seats)} seats' columns are named")
    games = _from_rows(np.zeros((len(table.body), len(seats)), bool), sizes, event, enough(labels))
    person, people = None, []
    if columns.counts:
        scores = _named_in(table, columns.counts[0], seats, options)
        cells = table.body[seats].to_numpy()[games.trial, games.seat]
        person, named = _coded(pd.Series(cells))
        people, rows = named.tolist(), np.arange(len(table.body))
        _check_named(table, columns.counts[0], (scores == 1).sum(axis=0), rows, options)
    else:
        scores = np.array([table.read(c, _scorer(table, options, event), float) for c in seats])
    score = scores[games.seat, games.trial]
    _fill_blanks(score, games.trial, options)
    blank = np.isnan(score) if person is None else np.isnan(score) | (person == UNKNOWN)
    kept = leave_out(table, games.trial, blank, "with a blank; if a seat was empty, give --players")
    trial = pd.factorize(games.trial[kept])[0]
    had, person = _had(table, score[kept], trial, options), None if person is None else person[kept]
    return Games(trial, games.seat[kept], had, event, labels, person, people)


def _marks(
    table: Table, seats: list[int], found: dict[int, str], options: Options, event: str
) -> pd.DataFrame:
    """Read a log's 0s and 1s, and check them against its totals."""
    last = table.body[seats][1:].tail(1)  # Totals may go unlabelled, if plainly not a hand.
    numeric = len(last) and all(map(words.NUMBER.fullmatch, last.iloc[0]))
    if numeric and max(map(table.numerals().roughly, last.iloc[0])) > 1:
        found[last.index[0]] = "total"
        table.skip(last.index, "totals")
    if table.body.empty:
        raise BadValue("the log has no hands")
    for column in table.headings.index[table.headings == ""]:
        if not options.seat and len(table.body) > 2 and table.is_all(column, words.MARK):
            raise table.fault(
                table.headings.name, column, "the 0s and 1s below it need a seat's name"
            )

    glance, score = table.body[seats][:GLANCE].to_numpy().flat, _scorer(table, options, event)
    blank_is_0 = all(
        score(text) == 1 for text in glance if words.OUTCOME.fullmatch(folded(text)) and text
    )

    def mark(text: str) -> float:
        if isnan(value := score(text or "0" if blank_is_0 else text)):
            raise BadValue("a log needs 0 or 1 for every seat in every hand")
        return value

    marks = pd.DataFrame({c: table.read(c, mark, np.uint8) for c in seats}, table.body.index)
    for summary, label in found.items():
        for column in seats:
            summaries.check_summary(table, summary, column, label, marks[column])
    for column in [] if options.seat else table.headed(words.TOTAL)[:1]:
        wrong = marks.sum(axis=1) != table.read(column, table.numerals().count, np.int64)
        if wrong.any():
            at = wrong.idxmax()
            raise table.fault(at, column, f"that row adds up to {marks.loc[at].sum()}")
    return marks


def _without_blanks(table: Table, trial: Sequence[int], needed: Sequence[int]) -> None:
    blank = np.any([_is_blank(table, column) for column in needed], axis=0)
    table.body = table.body[leave_out(table, table.trial_numbers(trial), blank, "with a blank")]


def _names(table: Table, columns: Columns, options: Options, event: str) -> Games:
    """Read the seats that had the event in each trial."""
    labels = summaries.summary_rows(table, list(table.headings.index[:1]))
    seating = set(map(folded, options.seating or ()))
    last = [row for row in table.body.index[-1:] if row in labels and labels[row] not in seating]
    table.skip([row for row in last if words.SURELY_SUMMARY.fullmatch(labels[row])], SUMMARIES)
    first = columns.seats[0]
    _without_blanks(table, columns.trial, [first])

    def seats_in(rows: Table) -> pd.Series:
        split = _splitter(rows, columns.seats, options)
        lists = [rows.read(column, split) for column in columns.seats]
        names = pd.Series(sum(lists[1:], lists[0]), rows.body.index).explode().dropna()
        return pd.Series(_labelled(rows, first, names, event), names.index)

    seats, sizes = seats_in(table), _sizes(table, options)
    named = list(seats.cat.categories)
    if sizes is not None and not options.players and not are_numbers(named):
        ask_which_rows(table, table.headed(words.SIZE), [])
        sizes = None
    most = None if sizes is None else int(sizes.max())
    if table.unpicked:
        everywhere = seats_in(table.unpicked)
        if _picks_winners(table, table.unpicked, first, everywhere):
            named = list(everywhere.cat.categories)
        elif (unseen := set(everywhere) - set(named)) and not (most or options.seating):
            raise BadValue(
                f"only the rows left out name {sorted(unseen)}; say who played in the others with "
                "--players or --seating (players=, seating=)"
            )
    order = enough(all_seats(table, named, options.seating, most))
    trial = pd.Series(table.trial_numbers(columns.trial), table.body.index)
    at, place = trial[seats.index].to_numpy(), seats.cat.set_categories(order).cat.codes.to_numpy()
    if sizes is not None:
        sizes = sizes[~trial.duplicated().to_numpy()]
        if (beyond := place >= sizes[at]).any():
            raise table.fault(seats.index[beyond.argmax()], first, "that game had no such seat")
    had = np.zeros((trial.max() + 1, len(order)), bool)
    had[at, place] = True
    ordered = bool(options.seating) or are_numbers(order)
    return replace(_from_rows(had, sizes, event, order), ordered=ordered)


def _picks_winners(kept: Table, whole: Table, seat: int, seats: pd.Series) -> bool:
    """Say whether the rows left out are the other players. If so, all seats must play alike."""
    if words.NAMES.fullmatch(folded(whole.headings[seat])):
        return False
    if seats.value_counts().nunique() == 1:
        return True
    rest = whole.body.drop(kept.body.index)
    for column in whole.headings.index.drop(seat):  # Could this one number the games?
        shared = whole.body.loc[kept.body.index, column].isin(rest[column]).all()
        if shared and not whole.body.duplicated([column, seat]).any():
            break
    else:
        if not set(whole.headed(words.PLACE)) - set(kept.headings.index):
            return False
    raise whole.question(
        f"the rows left out show that its seats played unequal games; {NAME_THE_GAMES}"
    )


def _starter(table: Table, columns: Columns, options: Options, event: str) -> Games:
    """Read who went first in each trial, and who had the event."""
    (first,), (outcome,) = columns.seats, columns.counts
    _without_blanks(table, [], [first, outcome])
    if (sizes := _sizes(table, options)) is None:
        raise table.question("say how many played each game with --players (players=)")
    split = _splitter(table, [outcome], options)
    winners = pd.Series(table.read(outcome, split)).explode().dropna()
    codes, people = _coded(pd.concat([table.body[first], winners]))
    (starter, winner), won_in = np.split(codes, [len(sizes)]), winners.index.to_numpy()
    if known := (sizes == len(people)).all():  # Then everybody played every game.
        places = (winner - starter[won_in]) % len(people)
    else:  # Naming only the others who won would make them all look strong.
        other = winner != starter[won_in]
        places = pd.Series(other).groupby(won_in).cumsum().to_numpy() * other
    if (beyond := places >= sizes[won_in]).any():
        raise table.fault(table.body.index[won_in[beyond.argmax()]], outcome, "too few played")
    had = np.zeros((len(sizes), sizes.max()), bool)
    had[won_in, places] = True
    games = _from_rows(had, sizes, event, [FIRST])
    if known:
        person = (starter[games.trial] + games.seat) % len(people)
        games = replace(games, person=person, people=people.tolist())
    return replace(games, seat=np.where(games.seat == 0, 0, UNKNOWN))
