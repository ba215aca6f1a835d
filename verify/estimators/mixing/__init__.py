"""Maximum likelihood over all mixing distributions: the solver, and a separate check of it."""
