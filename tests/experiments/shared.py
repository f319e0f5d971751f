import cardstats as cs
from benchmarks.own_games import chase_the_ace

OWN = [cs.OwnGame(chase_the_ace, 4, compiled=compiled) for compiled in (False, True)]
