"""Random streams: a plain one for a single trial, and the same numbers in rows for the kernels."""
