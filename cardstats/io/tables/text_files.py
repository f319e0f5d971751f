"""Decoding a text file, and splitting it into cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import pandas as pd
from bs4.dammit import UnicodeDammit

from cardstats.errors import BadValue
from cardstats.io.tables import words
from cardstats.io.tables.cells import cells_of
from cardstats.io.tables.table import Table

MOST_COLUMNS, SAMPLE_CHARACTERS = 1000, 20_000
# Without a byte-order mark, the first that fits is taken. Detectors garble names with one accent.
ENCODINGS = ["utf-8", "cp1252", "latin-1"]
MARKS = "\t;|,"  # The delimiters besides the space. The first are the least likely within a cell.
RULE = re.compile(r"^[ |:]*-[ |:-]*(?=\r?$)", re.MULTILINE)  # Under Markdown's headings.
QUOTED_CELL = re.compile(rf'(?<![^\s{MARKS}])"(?:[^"]|"")*+(?:"|\Z)')


def text_sheet(data: bytes, named: Sequence[str]) -> Table:
    """Read a text file, in which the user expects the `named` headings."""
    text = UnicodeDammit(data or b"\n", user_encodings=ENCODINGS).unicode_markup or ""
    delimiter = _delimiter(text[:SAMPLE_CHARACTERS], named)
    data = (RULE.sub("", text) if delimiter == "|" else text).encode()
    dialect: dict = {"delimiter": delimiter, "skipinitialspace": True}  # For text that is lined up.
    lines, widths = csv.reader(io.TextIOWrapper(io.BytesIO(data), "utf-8"), **dialect), [0]
    for row, cells in enumerate(lines, 1):  # pandas does not tell how many cells a row has.
        widths.append(len(cells))
        for column, cell in enumerate(cells) if lines.line_num > row else ():
            if any(line.count(delimiter) >= max(1, column) for line in cell.split("\n")[1:]):
                problem = "a quotation mark runs on into the rows below"
                raise Table(pd.DataFrame([cells], [row])).fault(row, column, problem)
    if max(widths) > MOST_COLUMNS:
        raise BadValue(f"it has over {MOST_COLUMNS:,} columns")
    as_it_is = {"names": range(max(1, *widths)), "na_filter": False, "skip_blank_lines": False}
    whole = cells_of(pd.read_csv(io.BytesIO(data), dtype=object, **dialect, **as_it_is))
    if delimiter == " " and text.lstrip("\r\n").startswith(" ") and len(whole) > 1:
        filled = (whole[:2] != "").sum(axis=1).tolist()
        if filled[1] == filled[0] + 1:  # R and pandas print no heading over the rows' names.
            whole.iloc[0] = whole.iloc[0].shift(fill_value="")
            widths[whole.index[0]] += 1
    return Table(whole, delimiter=delimiter, widths=widths)


def _delimiter(sample: str, named: Sequence[str]) -> str:
    """Choose the mark that gives most lines the same number of cells, whatever the prose around."""
    sample = QUOTED_CELL.sub(lambda cell: re.sub(r"\W", "_", cell[0][1:-1]) or "_", sample)
    if re.search(r"\| ?:?-+:? ?\||\| ?:?---", sample):  # The rule of a Markdown table.
        return "|"
    lines = list(filter(None, sample.splitlines()))

    def support(pattern: str) -> int:
        counts = (len(re.findall(pattern, line)) for line in lines)
        return max(Counter(filter(None, counts)).values(), default=0)

    best = max(MARKS, key=lambda mark: support(re.escape(mark)))
    marked = [line for line in lines if best in line]  # Perhaps only in numbers, such as 1,204.
    if 2 * len(marked) < len(lines) and any(_heads_names(*pair, named) for pair in pairwise(lines)):
        return "\t"  # It has one column, whose names may hold spaces and commas.
    spaces = rf"(?<=[^\s{MARKS}]) +(?=[^\s{MARKS}])"
    spaced = support(spaces) > len(marked) and all(re.search(spaces, line) for line in marked)
    return " " if spaced else best


def _heads_names(line: str, below: str, named: Sequence[str]) -> bool:
    """Say whether a whole line is one heading, and not a title or two such as ``game winner``."""
    heading = words.folded(line)
    if named:
        return [heading] == list(map(words.folded, named))
    two = " " in heading and (below[:1].isdigit() or heading.startswith("dealer"))
    title = words.event_in(below) or re.search(rf"\b({words.COUNT.pattern})\b", words.folded(below))
    return bool(words.NAMES.fullmatch(heading) and not two and not title)
