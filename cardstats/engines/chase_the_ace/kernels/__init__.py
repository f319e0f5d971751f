"""Vector kernels, which play thousands of trials side by side. `streams.rows` has the idiom."""
