"""The claims of Datta & Polson (2025) and of the notes on adaptive Bayes, a file to a topic."""

# The order in which the topics are read.
__all__ = ["tweedie", "west", "risk", "polynomial", "convexity", "heat", "estimators", "adaptive"]  # noqa: RUF022
