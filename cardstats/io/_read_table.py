"""`read_table`, `read_games` and `read_night`: a user's file, with an account of its reading."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import pandas as pd

from cardstats import checks
from cardstats.errors import BadType, BadValue
from cardstats.io import nights
from cardstats.io.files import AnyPath, about, as_path, source_contents
from cardstats.io.tables import cells, words
from cardstats.io.tables.columns import Columns, Options, ask_which_rows, chosen
from cardstats.io.tables.games import games_in, leave_out
from cardstats.io.tables.layout import table_in
from cardstats.io.tables.table import Table
from cardstats.io.tables.totals import totals_in
from cardstats.results.games import Games, Groups
from cardstats.results.tally import Tally
from cardstats.results.wording import EVENTS

Source: TypeAlias = AnyPath | pd.DataFrame | pd.Series


def read_table(
    path: Source,
    trials: float | str | None = None,
    *,
    seat: str | Sequence[str] | None = None,
    count: str | None = None,
    trial: str | None = None,
    event: str | None = None,
    where: Mapping[str, Any] | None = None,
    seating: Sequence[str] | None = None,
    sheet: str | None = None,
    players: int | str | None = None,
    draw: object = None,
) -> Tally:
    """Read your own results from a text file, a workbook or a DataFrame.

    Columns are chosen unasked only if their headings leave one reading. docs/your-tables.md has
    the shapes.

    Parameters
    ----------
    path : path or DataFrame
        A file may be up to 250 MB, and may be a pipe.
    trials : int or str, optional
        The number of hands or games, or its column. Without it there are shares but no rates.
    seat : str or list of str, optional
        The column of seats. For a log with a column for each seat, those columns in playing order.
    count : str, optional
        The column of each seat's total or, with `trial`, of whether it had the event.
    trial : str, optional
        The column that says which hand or game a row belongs to.
    event : {"loses", "wins", "first_out"}, optional
        What is counted. By default it is what the headings say, or else losing.
    where : mapping, optional
        Read only the rows with these values, such as ``{"players": 4}`` or ``{"map!=": "old"}``.
    seating : list of str, optional
        Every seat's name, or at a games night every person's, in playing order.
    sheet : str, optional
        The worksheet, if several hold tables or it is hidden.
    players, draw : optional
        As for `read_games`, which is for trials that do not all have the same seats.

    Returns
    -------
    Tally

    Raises
    ------
    ValueError
        Naming the cell or listing the headings, for anything ambiguous or impossible.

    Examples
    --------
    >>> games = pd.DataFrame({"game": [1, 2, 3], "winner": ["red", "blue", "red"]})
    >>> tally = read_table(games)
    >>> tally.labels, tally.counts.tolist(), tally.event
    (('red', 'blue'), [2, 1], 'wins')
    """
    with about(path):
        options = checked_options(
            trials=trials, seat=seat, count=count, trial=trial, event=event, seating=seating,
            players=players, draw=draw,
        )  # fmt: skip
        table, options = opened(path, options, where, sheet)
        if nights.is_night(table, options):
            night = nights.night_in(table, options.seating, None)
            tally = night.to_tally(options.trials, options.event)
        else:
            tally = _as_tally(table, results_in(table, options))
    for doubt in table.doubts:
        warnings.warn(doubt, stacklevel=2)
    return tally


def _as_tally(table: Table, results: Tally | Games | Groups) -> Tally:
    if isinstance(results, Tally):
        return results
    if isinstance(results, Groups):
        raise BadValue(
            f"its seats played different numbers of hands, {results.trials.tolist()}; "
            "use stats.equal_rates"
        )
    if not results.at_one_table:
        ask_which_rows(table, table.headed(words.SIZE), [])
        raise BadValue("its trials do not all have the same known seats; use read_games")
    return results.to_tally()


def read_games(
    path: Source,
    *,
    trial: str | None = None,
    seat: str | Sequence[str] | None = None,
    first: str | None = None,
    person: str | None = None,
    outcome: str | None = None,
    wins: object = None,
    loses: object = None,
    draw: object = None,
    players: int | str | None = None,
    where: Mapping[str, Any] | None = None,
    seating: Sequence[str] | None = None,
    sheet: str | None = None,
) -> pd.DataFrame:
    """Read real results: who sat where in each game, and how they did.

    Tables may differ in size. Games with a blank seat or outcome are left out, and a warning counts
    them. docs/your-tables.md has the shapes.

    Parameters
    ----------
    path : path or DataFrame
        As for `read_table`, or an export of the BG Stats app, which needs no options.
    trial : str, optional
        The column that says which game a row belongs to. Without one, each row is its own game.
    seat : str or list of str, optional
        The column of seats, or a column for each seat that holds its outcome.
    first : str, optional
        In place of `seat`, the column that says who went first, as true and false or by name.
    person, outcome : str, optional
        The columns of who played, and of how they did.
    wins, loses : optional
        Which outcome counts: a value such as ``"W"``, ``"highest"``, ``"lowest"``, or ``"person"``
        if the outcome names someone. Yes and no need neither.
    draw : optional
        The outcome that means that nobody won.
    players : int or str, optional
        How many played, or its column, where a row is a whole game.
    where : mapping, optional
        Read only the games that have a row with these values, such as ``{"game": "Hearts"}``, or
        that have none, such as ``{"person!=": "Bot"}``. A list stands for any of its values.
    seating, sheet : optional
        As for `read_table`.

    Returns
    -------
    DataFrame
        A row for each player in each game: its `trial`, its number of `players`, the `seat` counted
        from 0, the file's `label` for it, the `person`, and whether that player `wins` or `loses`.
        What the file does not say is missing.

    Examples
    --------
    >>> scores = pd.DataFrame({"game": 7, "turn": [1, 2], "who": ["Red", "Blue"], "vp": [8, 10]})
    >>> read_games(scores, trial="game", seat="turn", person="who", outcome="vp", wins="highest")
       trial  players  seat label person   wins
    0      0        2     0     1    Red  False
    1      0        2     1     2   Blue   True
    """
    with about(path):
        options = checked_options(
            trial=trial, seat=seat, first=first, person=person, outcome=outcome, wins=wins,
            loses=loses, draw=draw, players=players, seating=seating,
        )  # fmt: skip
        table, options = opened(path, options, where, sheet)
        if nights.is_night(table, options):
            games = nights.night_in(table, options.seating, None).to_frame()
            games.insert(3, "label", pd.Categorical(games["seat"].astype(str)))
        elif isinstance(results := results_in(table, options), Games):
            games = results.to_frame()
        else:
            raise table.question("it holds totals, and not games; use read_table")
    for doubt in table.doubts:
        warnings.warn(doubt, stacklevel=2)
    return games


def read_night(
    path: Source, seating: Sequence[str], *, lives: int | None = None, sheet: str | None = None
) -> pd.DataFrame:
    """Read a score sheet that names each hand's dealer and losers, at a table that may change.

    Parameters
    ----------
    path : path or DataFrame
        With columns `dealer` and `loser`. A `playing` column may list who was in each hand.
    seating : list of str
        Everyone's name, in playing order.
    lives : int, optional
        Each player's lives. Those who run out are knocked out, and a new game starts when one
        player or none is left.
    sheet : str, optional
        The worksheet, if several hold tables or it is hidden.

    Returns
    -------
    DataFrame
        A row for each player in each hand: its `trial`, its number of `players`, the `seat` (the
        dealer's is last), the `person`, whether that person `loses`, and any `date` that it gives.

    Examples
    --------
    >>> sheet = pd.DataFrame({"dealer": ["North", "South"], "loser": ["East", "North"]})
    >>> read_night(sheet, ["North", "East", "South"], lives=1).query("loses")
       trial  players  seat person  loses
    0      0        3     0   East   True
    3      1        2     0  North   True
    """
    with about(path):
        seating = nights.checked_seating(seating)
        table, _ = opened(path, Options(), None, sheet)
        return nights.night_in(table, seating, lives).to_frame()


def checked_options(**given: Any) -> Options:
    """Check a reader's options. Headings and outcomes may be numbers, so those become text."""
    given = {name: value for name, value in given.items() if value is not None}
    for event in "wins", "loses":
        if event in given:
            if given.setdefault("event", event) != event:
                raise BadValue("only one event can be counted: give either wins or loses")
            given["rule"] = given.pop(event)
    if "count" in given:
        given["count_column"] = given.pop("count")
    for name, value in given.items():
        if name in ("trials", "players") and not isinstance(value, str):
            limits = (1, checks.MOST_TRIALS) if name == "trials" else (2, checks.MOST_PLAYERS)
            given[name] = checks.whole(name, value, *limits)
        elif name == "event":
            checks.one_of("event", value, EVENTS)
        elif name == "seating":
            given[name] = nights.checked_seating(value)
        elif name == "seat" and pd.api.types.is_list_like(value):
            given[name] = [cells.as_text(each) for each in checks.in_order("seat", value)]
        elif pd.api.types.is_list_like(value):
            raise BadType(f"{name} must be one heading or value, not {value!r:.80}")
        elif name != "separate":
            given[name] = cells.as_text(value)
    return Options(**given)


def opened(
    source: Source | bytes, options: Options, where: Mapping[str, Any] | None, sheet: str | None
) -> tuple[Table, Options]:
    """Find the table in a file, and keep the rows wanted. A known format fills in the options."""
    if not isinstance(where, Mapping | None):
        raise BadType(f"where must be a dict of heading: value, not {where!r:.80}")
    if isinstance(source, pd.Series):
        source = source.to_frame(source.name or "count")
    elif not isinstance(source, pd.DataFrame | bytes):
        source = source_contents(as_path(source), cells.MOST_BYTES)
    if bg_stats := isinstance(source, bytes) and cells.is_bg_stats(source):
        if options.headings():
            raise BadValue("it is a BG Stats export, whose columns need not be named")
        source = cells.bg_stats_plays(source)
        options = options._replace(
            trial="play", first="startPlayer", person="person", outcome="winner"
        )
    named = options.headings()
    table = table_in(cells.sheets_in(source, sheet, named), named)
    if table.body.empty:
        raise table.question("found no table, as there are no rows under the headings")
    for kind in ("ignored", "cooperative") if bg_stats else ():
        plays = table.trial_numbers(table.columns("play"))
        unwanted = (table.body[table.column(kind)] == "True").to_numpy()
        table.body = table.body[leave_out(table, plays, unwanted, f"marked as {kind}")]
    if where:
        table.pick(where, named)
    return table, options


def results_in(table: Table, options: Options) -> Tally | Games | Groups:
    """Choose a table's columns, and read its totals or its games."""
    columns = chosen(table, options)
    read = totals_in if columns.shape == "totals" else games_in
    results = read(table, columns, options, _event(table, columns, options))
    table.note_columns(
        seats=columns.seats,
        counts=columns.counts[:1],
        checked_against=columns.counts[1:],
        trial=columns.trial,
        trials=columns.trials,
        people=columns.person,
        players=table.columns(options.players),
    )
    return results


def _event(table: Table, columns: Columns, options: Options) -> str:
    """Return what is counted: what the user said, or else what the headings say."""
    if options.rule and options.event:
        return options.event
    used = [*columns.counts[:1], *([] if options.first else columns.seats)]
    events = [event for c in used if (event := words.event_in(table.headings[c]))]
    if {"loses", "wins"} <= {options.event, *events}:
        raise table.question(
            f"{table.named(used)} cannot be counted as {options.event or 'one event'}"
        )
    about_winning = options.outcome or options.first or options.draw
    return options.event or next(iter(events), "wins" if about_winning else "loses")
