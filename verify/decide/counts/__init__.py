"""The searches under Poisson and binomial noise."""
