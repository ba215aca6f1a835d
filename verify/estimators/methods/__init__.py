"""The estimators: each is a function from a checked sample to a rule."""
