"""The claims of Datta & Polson (2025) and of the notes on adaptive Bayes, a file to a topic."""
