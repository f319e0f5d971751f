"""The fast engines of Old Maid. For the solver, start with `positions`."""
