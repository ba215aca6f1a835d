"""Is this shrinkage rule Bayes? A prior, or a certificate that none exists."""
