"""What the simulated claims share."""

import math
from functools import cache

import numpy as np

from verify.claims import Estimate, quantity
from verify.claims.quantities import Quantity
from verify.sequence import Balls, Data, Model, from_formula

REPETITIONS = 200

truth = cache(from_formula)


def smooth(beta: float) -> str:
    return f"j^(-{0.5 + beta:g})"


def minimax(beta: float) -> float:
    """The exponent of n in the best rate for smoothness β."""
    return -beta / (1 + 2 * beta)


def observe(formula: str, n: float, rng: np.random.Generator, count: int = REPETITIONS) -> Data:
    return Model(truth(formula), n).observe(count, rng)


def error_slope(first: Balls, last: Balls, growth: float) -> Quantity:
    """The log-log slope of the root mean squared error, as n is multiplied by `growth`."""
    early, late = (Estimate.mean(balls.error**2) for balls in (first, last))
    run = 2 * math.log(growth)
    spread = math.hypot(early.standard_error / early.value, late.standard_error / late.value)
    return quantity("slope", Estimate(math.log(late.value / early.value) / run, spread / run))


def coverage(balls: Balls, inflation: float) -> Quantity:
    return quantity("coverage", Estimate.proportion(balls.cover(inflation)))


def mean(name: str, samples: np.ndarray) -> Quantity:
    """The mean over the simulated data sets."""
    return quantity(f"mean({name})", Estimate.mean(samples))
