"""Priors with exact parameters: marginals from closed forms, posteriors from Bayes' rule.

Hypothesis strategies that draw them are in `verify.priors.strategies`.
"""

from verify.priors.candidate import Candidate
from verify.priors.families import (
    Atom,
    Cauchy,
    Gaussian,
    Laplace,
    Mixture,
    Student3,
    Undersmoothed,
    Uniform,
    atoms,
)
from verify.priors.prior import Prior
from verify.priors.quadrature import integral
