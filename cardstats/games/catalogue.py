"""The built-in games, by their names on the command line."""

from cardstats.games.blog_script import BlogScript
from cardstats.games.chase_the_ace.rules import ChaseTheAce
from cardstats.games.knockout import Knockout
from cardstats.games.old_maid.rules import OldMaid

GAMES = {
    "blog-script": BlogScript,
    "chase-the-ace": ChaseTheAce,
    "knockout": Knockout,
    "old-maid": OldMaid,
}
