"""One file for each estimator: a function from a checked sample to a rule."""
