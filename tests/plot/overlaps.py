"""Finding words that lie on other words, on the data, or off the page."""

from io import BytesIO
from itertools import combinations
from unittest import mock

import numpy as np
from matplotlib.image import imread
from matplotlib.text import Text

SLACK = 1  # In points: the box of a text is a little larger than its letters.


def overlaps(figure):
    """Save a figure without its words, and list those whose places are not plain and their own.

    Words may lie wholly within a card or a cell, but not across any edge, line or marker.
    """
    places = {}

    def note_its_place(text, renderer):
        if text.get_visible() and text.get_text().strip():
            box = text.get_window_extent(renderer).padded(-SLACK * figure.dpi / 72)
            places[text] = text.get_text(), box

    picture = BytesIO()
    with mock.patch.object(Text, "draw", note_its_place):
        figure.savefig(picture, format="png", dpi=figure.dpi, pil_kwargs={"compress_level": 0})
    picture.seek(0)
    pixels, boxes = imread(picture)[::-1], places.values()
    found = [
        f"{a!r} is on {b!r}"
        for (a, one), (b, other) in combinations(boxes, 2)
        if one.overlaps(other)
    ]
    for words, box in boxes:
        left, bottom, right, top = box.extents.round().astype(int)
        beneath = pixels[bottom:top, left:right]
        if figure.bbox.count_contains(box.corners()) < 4:
            found.append(f"{words!r} is off the page")
        elif beneath.size and np.ptp(beneath, axis=(0, 1)).max() > 0.06:
            found.append(f"{words!r} is on the data")
    return found
