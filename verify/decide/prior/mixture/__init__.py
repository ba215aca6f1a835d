"""The search for a prior that is an integral or an infinite sum of normal priors and atoms."""

from verify.decide.prior.mixture.witness import search
from verify.formula.gaussians import NoMixture

__all__ = ["NoMixture", "search"]
