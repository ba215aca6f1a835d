"""A prior on the prior: a dictionary of components, Dirichlet weights, and their posterior."""
