"""The games' definitions: fields, and a plain play of one trial. Nothing here is compiled."""

from cardstats.games.blog_script import BlogScript
from cardstats.games.chase_the_ace.rules import ChaseTheAce
from cardstats.games.knockout import Knockout
from cardstats.games.old_maid.rules import OldMaid
from cardstats.games.playable import Playable

# The built-in games, by their names on the command line.
GAMES: dict[str, type[Playable]] = {
    "blog-script": BlogScript,
    "chase-the-ace": ChaseTheAce,
    "knockout": Knockout,
    "old-maid": OldMaid,
}
