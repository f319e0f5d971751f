"""An export of the BG Stats app, as a table with a row for each player in each play."""

import json
from collections import Counter

import pandas as pd

from cardstats.errors import BadValue
from cardstats.io.tables import words
from cardstats.results.wording import plural

HEADINGS = ["play", "date", "game", "players", "person", "startPlayer", "winner"]
OPTIONS: dict = {"trial": ["play"], "first": "startPlayer", "outcome": "winner"}


def is_export(data: bytes) -> bool:
    """Say whether a file is an export of the BG Stats app."""
    return b"{" in data[:8] and b'"playerScores"' in data


def plays_in(data: bytes) -> tuple[pd.DataFrame, list[str]]:
    """Return a row for each player in each play of such an export, and notes on those left out."""
    try:
        export = json.loads(data)
        games = {game["id"]: game for game in export["games"]}
        namesakes = Counter(words.folded(player["name"]) for player in export["players"])
        names = {}
        for player in export["players"]:
            name, unique = player["name"], namesakes[words.folded(player["name"])] == 1
            if not player.get("isAnonymous"):  # That one entry stands for any stranger.
                names[player["id"]] = name if unique else f"{name} #{player['id']}"
        rows, uncounted = [], Counter[str]()
        for number, play in enumerate(export["plays"], 1):
            game, scores = games[play["gameRefId"]], play["playerScores"]
            if play.get("ignored") or game.get("cooperative"):
                uncounted["ignored" if play.get("ignored") else "cooperative"] += 1
                continue
            about = number, play.get("playDate"), game["name"], len(scores)
            for score in scores:
                marks = bool(score.get("startPlayer")), bool(score.get("winner"))
                rows.append((*about, names.get(score["playerRefId"]), *marks))
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise BadValue(f"it is a damaged BG Stats export ({error!r:.100})") from None
    notes = [f"Left out {plural(n, 'game')} marked as {kind}." for kind, n in uncounted.items()]
    return pd.DataFrame(rows, columns=HEADINGS), notes
