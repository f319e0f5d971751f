"""A games night in words."""

from typing import Any

import pandas as pd
from tabulate import tabulate

import cardstats as cs
from cardstats.cli.output import wrapped
from cardstats.results.wording import printable
from cardstats.stats._seat_effect import by_person


def findings(night: pd.DataFrame) -> dict[str, Any]:
    """Test the dealer's seat, and count how each person did."""
    losers = night[night["loses"]].groupby("players").size()
    # Each loss is the dealer's with the dealer's share of the losses at a table of that size.
    shares = [cs.solve(cs.ChaseTheAce(players)).shares[-1] for players in losers.index]
    return {
        "seat_effect": cs.stats.seat_effect(night),
        "expected_under_the_rules": float(losers @ shares),
        "people": by_person(night),
    }


def under_the_rules(found: dict[str, Any]) -> str:
    """Say what the rules would lead one to expect."""
    return (
        f"Under the rules of Chase the Ace, with the post's strategy, the dealer would be expected "
        f"to lose {found['expected_under_the_rules']:,.1f} of these hands."
    )


def report(found: dict[str, Any]) -> str:
    """Lay the findings out."""
    people = found["people"].rename(index=printable)
    headings = ["person", "hands", "dealt", "losses", "expected at a fair table"]
    rows = list(people.itertuples())
    table = tabulate(rows, headings, floatfmt=",.1f", intfmt=",", disable_numparse=[0])
    return "\n".join([table, "", wrapped(found["seat_effect"]), wrapped(under_the_rules(found))])
