"""The `prior` test, which is the proof of a `bayes` or a `generalized-bayes` verdict."""
