"""Poisson and binomial noise, under which a marginal or a rule is a sequence of moments."""
