"""What the simulated claims share."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from verify.claims import Claim, Estimate, claim, notes
from verify.claims.model import Check
from verify.sequence import Balls, Data, Model, from_formula

REPETITIONS = 200
CAVEAT = "The simulation is evidence on this model, and no proof of an asymptotic theorem."

truth = cache(from_formula)


def simulated(
    id: str, section: str, uses: Sequence[str] = (), by_example: bool = False
) -> Callable[[Check], Claim]:
    """A claim of the notes that rests on a simulation, and says what that is worth."""

    def declare(check: Check) -> Claim:
        plain = claim(id, source=notes(section), uses=uses, by_example=by_example)(check)
        return replace(plain, commentary=f"{plain.commentary}\n\n{CAVEAT}".strip())

    return declare


def smooth(beta: float) -> str:
    return f"j^(-{0.5 + beta:g})"


def minimax(beta: float) -> float:
    """The exponent of n in the best rate for smoothness β."""
    return -beta / (1 + 2 * beta)


def observe(formula: str, n: float, rng: np.random.Generator, count: int = REPETITIONS) -> Data:
    return Model(truth(formula), n).observe(count, rng)


def error_slope(first: Balls, last: Balls, growth: float) -> Estimate:
    """The log-log slope of the root mean squared error, as n is multiplied by `growth`."""
    early, late = (Estimate.mean(balls.error**2) for balls in (first, last))
    run = 2 * math.log(growth)
    spread = math.hypot(early.standard_error / early.value, late.standard_error / late.value)
    return Estimate(math.log(late.value / early.value) / run, spread / run)


def coverage(balls: Balls, inflation: float) -> Estimate:
    return Estimate.proportion(balls.cover(inflation))
