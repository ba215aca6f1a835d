"""The James–Stein rule: Tweedie's formula for a normal marginal, with an unbiased 1/V."""

import math

import numpy as np
from numpy.polynomial import Polynomial

from verify.errors import BadInput
from verify.estimators.rules.polynomial import PolynomialRule
from verify.estimators.sample import Sample


def james_stein(sample: Sample, toward_mean: bool = False) -> PolynomialRule:
    """δ = (1 − (n − 2)σ²/Σy²)·y, or Efron and Morris's form, toward the mean with n − 3."""
    centre, freedom = 0.0, sample.n - 2
    if toward_mean:
        sample.require_spread()
        centre, freedom = float(sample.y.mean()), sample.n - 3
    if freedom < 1:
        raise BadInput(f"James–Stein needs at least {sample.n - freedom + 1} values")
    squares = float(np.sum(((sample.y - centre) / sample.sigma) ** 2))
    if squares < 1e-200:
        raise BadInput("this method needs values with some spread about 0, and all are 0")
    precision = freedom / squares
    level = math.log(precision / math.tau) / 2 - math.log(sample.sigma)
    log_marginal = Polynomial([level, 0, -precision / 2])
    return PolynomialRule(log_marginal, centre, sample.sigma, sample.sigma)
