"""Figure sizes and formats. This imports nothing, so that ``--help`` can list them cheaply."""

# Width and height in inches, and the size of text in points.
PRESETS = {
    "column": (3.4, 2.8, 8),
    "page": (7.0, 4.2, 9),
    "blog": (7.5, 4.8, 11),
    "slides": (13.33, 7.5, 20),
}
FORMATS = ("png", "pdf", "svg")
