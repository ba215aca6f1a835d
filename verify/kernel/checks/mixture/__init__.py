"""Priors that are integrals or infinite sums of normal priors and atoms."""
